package runner

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"baton/backend/contract"
	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workspace"
	"baton/backend/workspace/isolation"
	"baton/backend/workspace/snapshot"
)

const removalWorkers = 4

// isolated is a node's own copy of the working directory. Its attempts share it, so a retry goes on
// from where the last one got to, and only work that succeeded is merged.
type isolated struct {
	*attempt
	project  *snapshot.Project
	copy     *isolation.Copy
	tenancy  *sync.Mutex
	controls isolation.Fingerprint
	stamps   map[string]string
	written  []string
	kept     snapshot.ID // the copy, as the work left it
}

func (r *Runner) copiesOf(id string) string { return filepath.Join(r.Home(id), "copies") }

func (r *Runner) copyHome(id, path string) string {
	digest := sha256.Sum256([]byte(path))
	return filepath.Join(r.copiesOf(id), fmt.Sprintf("%x", digest[:6]))
}

// CopyOf returns the copy of the node at path, which need not exist.
func (r *Runner) CopyOf(project *snapshot.Project, id, path string) *isolation.Copy {
	return isolation.At(project, r.copyHome(id, path))
}

func (a *attempt) enterCopy(project *snapshot.Project) (place, error) {
	// A rejected visit's attempt may still be winding down there.
	tenancy, _ := a.driver.tenancies.LoadOrStore(a.Path, &sync.Mutex{})
	c := &isolated{attempt: a, project: project, copy: a.driver.CopyOf(project, a.execution.ID, a.Path)}
	c.tenancy, _ = tenancy.(*sync.Mutex)
	c.tenancy.Lock()
	a.driver.spares.withdraw(c.tenancy)
	if err := c.prepare(); err != nil {
		c.leave()
		return nil, err
	}
	a.dir = c.copy.Dir()
	c.controls, c.stamps = isolation.Controls(a.execution.Dir), stampContract(a.Node, a.dir)
	return c, nil
}

func (c *isolated) prepare() error {
	visit := strconv.Itoa(c.Visit)
	if c.copy.Filled(visit) {
		if c.Merge == nil || c.Merge.Side == engine.SideEdited {
			return nil
		}
		return c.copy.Resolve(c.ctx, map[string]isolation.Side{engine.SideProject: isolation.Ours, engine.SideNode: isolation.Theirs}[c.Merge.Side])
	}
	if c.Merge != nil {
		return errors.New("the copy in which the conflict was to be settled is gone. Terminate the execution, and land its unmerged work or rework the node")
	}
	from, err := c.snapshot(c.ctx, c.project)
	if err != nil {
		return err
	}
	setup, err := c.allowedSetup()
	if err != nil {
		return err
	}
	if err := c.fill(isolation.FillOptions{Owner: c.execution.ID, Visit: visit, From: from, Setup: setup, Run: c.runSetup}); err != nil {
		return fmt.Errorf("make a copy of %s: %w", c.execution.Dir, err)
	}
	return c.noteUnmerged(c.ctx, snapshot.Span{}) // so that a crash leaves word of the copy
}

func (c *isolated) noteUnmerged(ctx context.Context, span snapshot.Span) error {
	if c.Node.Access.ReadOnly {
		return nil
	}
	return c.driver.Store.Write(ctx, func(q *db.Queries) error {
		return q.PutUnmerged(ctx, db.PutUnmergedParams{
			Execution: c.execution.Seq, Node: c.Path, Visit: int64(c.Visit), Base: span.From, Tip: span.To,
			Access: strings.Join(c.Node.Access.Globs, "\n"),
		})
	})
}

func (c *isolated) observe(*engine.Finished) ([]string, error) {
	ctx := context.WithoutCancel(c.ctx)
	c.reportControls(c.controls)
	span, err := c.copy.Keep(ctx, c.execution.ID, contract.Files(c.Node))
	if err != nil {
		return nil, fmt.Errorf("take a snapshot of the copy: %w", err)
	}
	c.kept = span.To
	changes, err := c.project.Changes(ctx, span.From, span.To)
	for _, change := range changes {
		c.written = append(c.written, change.Path)
	}
	return append(rewritten(c.stamps, c.dir), c.written...), errors.Join(err, c.noteUnmerged(ctx, span))
}

func (c *isolated) deliver(f *engine.Finished) error {
	refused := c.written
	if !c.Node.Access.ReadOnly {
		var err error
		if refused, err = c.merge(f); err != nil {
			return err
		}
	}
	if len(refused) > 0 {
		c.warn("It wrote outside its access, and that was kept out of the project: " + some(refused) + ".")
	}
	ctx := context.WithoutCancel(c.ctx)
	err := c.driver.Store.Write(ctx, func(q *db.Queries) error {
		return q.DropUnmerged(ctx, db.DropUnmergedParams{Execution: c.execution.Seq, Node: c.Path, Visit: int64(c.Visit)})
	})
	if err == nil {
		c.offer(ctx)
	}
	return err
}

func (c *isolated) merge(f *engine.Finished) (refused []string, err error) {
	release, err := c.lockDir()
	if err != nil {
		return nil, err
	}
	defer release()
	ctx := context.WithoutCancel(c.ctx) // half a merge is worse than a whole one
	merged, err := c.copy.Merge(ctx, isolation.MergeOptions{Owner: c.execution.ID, Force: contract.Files(c.Node), Allows: c.Node.Access.Allows})
	if conflict, ok := errors.AsType[*isolation.Conflict](err); ok {
		return nil, &stop{Cause: engine.CauseConflict, Message: validText(fmt.Sprintf(
			"The changes of %s conflict with the project's in %s. Nothing has been merged. Its copy, %s, now has both, "+
				"with conflict markers where they differ: settle them there, and leave no marker.", c.Path, some(conflict.Paths), c.dir))}
	}
	if err != nil {
		return nil, fmt.Errorf("merge the copy: %w", err)
	}
	span := engine.Span{From: merged.Span.From, To: merged.Span.To, At: cmp.Or(merged.Earlier, time.Now()).UnixMicro()}
	c.inbox.post(engine.Snapshotted{Attempt: c.Number, Span: span})
	if err = c.driver.describe(ctx, c.project, span, c.Changed, f); err == nil && !merged.Earlier.IsZero() {
		err = c.bringUpToDate(f)
	}
	if err == nil && len(merged.Skipped) > 0 {
		err = fmt.Errorf("%s could not be merged, as no snapshot could keep what it would replace. Move it from %s yourself, then retry", some(merged.Skipped), c.dir)
	}
	return merged.Refused, err
}

// bringUpToDate is for a merge that a crash kept off the record. Others may have merged into its files
// since, and a review takes the newest version of a file for the one that is on disk.
func (c *isolated) bringUpToDate(f *engine.Finished) error {
	if f.Changed == nil {
		return nil
	}
	root, err := os.OpenRoot(c.execution.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for i, file := range f.Changed.Files {
		if file.Hash != "" {
			if f.Changed.Files[i], err = c.driver.Store.Contents.Observe(root, file); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *isolated) leave() { c.tenancy.Unlock() }

// RemoveCopies removes an ended execution's copies. Unmerged work stays, as snapshots.
func (r *Runner) RemoveCopies(ctx context.Context, execution *db.Execution) error {
	if _, err := os.Stat(r.copiesOf(execution.ID)); err != nil {
		return nil //nolint:nilerr // it had none
	}
	project, err := r.Vault.Project(execution.Dir)
	if err != nil {
		return err
	}
	attempts, err := r.Store.Queries().Attempts(ctx, db.AttemptsParams(store.SpanOf(execution.Seq)))
	if err != nil {
		return err
	}
	unmerged, err := r.Store.Queries().Unmerged(ctx, execution.Seq)
	if err != nil {
		return err
	}
	var removing errgroup.Group
	removing.SetLimit(removalWorkers)
	removed := map[string]bool{}
	for _, attempt := range slices.Backward(attempts) {
		home := r.copyHome(execution.ID, attempt.Node)
		if _, err := os.Stat(home); err != nil || removed[home] {
			continue
		}
		removed[home] = true
		c := isolation.At(project, home)
		// The copy holds the node's last visit, with whatever a person or a dead agent did there last.
		at := slices.IndexFunc(unmerged, func(u db.Unmerged) bool {
			return u.Node == attempt.Node && u.Visit == attempt.Visit && u.LandedAt == nil
		})
		removing.Go(func() error {
			span, err := c.Remove(ctx, execution.ID)
			if err != nil || at < 0 {
				return err
			}
			row := unmerged[at]
			row.Base, row.Tip = span.From, span.To
			return r.Store.Write(ctx, func(q *db.Queries) error { return q.PutUnmerged(ctx, db.PutUnmergedParams(row)) })
		})
	}
	if err := removing.Wait(); err != nil {
		return err
	}
	return workspace.RemoveTree(r.copiesOf(execution.ID))
}
