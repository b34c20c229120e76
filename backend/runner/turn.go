package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"baton/backend/contract"
	"baton/backend/engine"
	"baton/backend/workflow"
	"baton/backend/workspace"
	"baton/backend/workspace/isolation"
	"baton/backend/workspace/snapshot"
)

// turn is a writer's hold on the working directory itself.
type turn struct {
	*attempt
	release  func()
	controls isolation.Fingerprint
	stamps   map[string]string // of the contract's files, which count as written even with the same content

	project *snapshot.Project // nil when changes are only listed
	span    engine.Span
	listing *workspace.Listing
}

// LockDir makes the caller the only writer of a folder. It calls waiting if it has to wait.
func (r *Runner) LockDir(ctx context.Context, dir string, waiting func()) (release func(), err error) {
	if release, err = workspace.Lock(ctx, filepath.Join(r.DataDir, "writers"), dir, waiting); err == nil {
		r.closeOrphans(ctx, dir)
	}
	return release, err
}

func (a *attempt) lockDir() (release func(), err error) {
	dir := a.execution.Dir
	return a.driver.LockDir(a.ctx, dir, func() {
		rivals := slices.DeleteFunc(a.driver.busyIn(a.ctx, dir), func(id string) bool { return id == a.execution.ID })
		if len(rivals) == 0 {
			a.notice("Waiting for another writer to finish in " + dir + ".")
		} else {
			a.warn(fmt.Sprintf("It has to wait its turn to write in %s, which it shares with execution %s.", dir, some(rivals)))
		}
	})
}

// busyIn lists the busy executions that work in dir, or in a folder within or around it. Its callers
// can do without them, so an error gives none.
func (r *Runner) busyIn(ctx context.Context, dir string) (ids []string) {
	busy, _ := r.Store.Queries().BusyExecutions(ctx)
	for _, execution := range busy {
		if workspace.Nested(dir, execution.Dir) {
			ids = append(ids, execution.ID)
		}
	}
	return ids
}

// takeTurn waits until the attempt has the working directory to itself, and notes what is in it.
func (a *attempt) takeTurn(project *snapshot.Project) (_ place, err error) {
	t := &turn{attempt: a, project: project}
	if t.release, err = a.lockDir(); err != nil {
		return nil, err
	}
	t.controls, t.stamps = isolation.Controls(a.dir), stampContract(a.Node, a.dir)
	if project == nil {
		t.listing = t.scan(a.ctx)
		return t, nil
	}
	if t.span = (engine.Span{At: time.Now().UnixMicro(), Forced: contract.Files(a.Node)}); a.Open != nil {
		t.span = *a.Open
	} else {
		t.span.From, err = a.snapshot(a.ctx, project)
	}
	if err == nil {
		err = a.inbox.commit(a.ctx, engine.Snapshotted{Attempt: a.Number, Span: t.span})
	}
	if err != nil {
		t.release()
		return nil, err
	}
	return t, nil
}

func stampContract(node *workflow.Node, dir string) map[string]string {
	stamps := map[string]string{}
	for _, path := range contract.Files(node) {
		stamps[path] = workspace.Stamp(dir, path)
	}
	return stamps
}

// rewritten lists the files whose stamps have moved on.
func rewritten(stamps map[string]string, dir string) (paths []string) {
	for path, stamp := range stamps {
		if workspace.Stamp(dir, path) != stamp {
			paths = append(paths, path)
		}
	}
	return paths
}

func (t *turn) observe(f *engine.Finished) (written []string, err error) {
	ctx := context.WithoutCancel(t.ctx)
	t.reportControls(t.controls)
	written = rewritten(t.stamps, t.dir)
	if t.project == nil {
		err = t.list(ctx, f, written)
		return append(written, f.Files...), err
	}
	span := t.span
	if span.To, err = t.snapshot(ctx, t.project); err == nil {
		err = t.driver.describe(ctx, t.project, span, t.Changed, f)
	}
	if err != nil {
		f.Span, f.Files = &t.span, nil // left open, for the next attempt or a restore to close
	}
	return append(written, f.Files...), err
}

func (a *attempt) reportControls(before isolation.Fingerprint) {
	if changed := before.Changed(isolation.Controls(a.execution.Dir)); len(changed) > 0 {
		a.warn("Git's hooks or settings changed while it worked: " + some(changed) + ". Baton runs none of them, but your own git will: look before you use it.")
	}
}

// list describes the changes where there are no snapshots to compare.
func (t *turn) list(ctx context.Context, f *engine.Finished, rewritten []string) error {
	paths := slices.Clone(rewritten)
	if t.listing != nil {
		if after := t.scan(ctx); after != nil {
			paths = append(paths, t.listing.Changed(*after)...)
		}
	}
	if slices.Sort(paths); len(paths) == 0 {
		return nil
	}
	root, err := os.OpenRoot(t.dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	var files []workflow.File
	room := newAllowance()
	for _, path := range slices.Compact(paths) {
		file := workflow.File{Path: path, Change: workflow.Added}
		if t.stamps[path] != "" || t.listing != nil && t.listing.Has(path) {
			file.Change = workflow.Modified
		}
		if info, err := root.Lstat(path); err == nil && !room.admits(info.Size()) {
			file.Size = info.Size()
		} else if file, err = t.driver.Store.Contents.Observe(root, file); err != nil {
			return err
		}
		files = append(files, file)
	}
	return t.driver.accumulate(t.Changed, files, f)
}

func (t *turn) scan(ctx context.Context) *workspace.Listing {
	listing, err := workspace.Scan(ctx, t.dir, t.driver.DataDir)
	if err == nil {
		return &listing
	}
	if !errors.Is(err, context.Canceled) {
		t.warn("The files that it changes cannot be listed: " + err.Error() + ".")
	}
	return nil
}

func (t *turn) deliver(*engine.Finished) error { return nil }
func (t *turn) leave()                         { t.release() }
