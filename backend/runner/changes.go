package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"baton/backend/artifact"
	"baton/backend/engine"
	"baton/backend/workflow"
	"baton/backend/workspace/snapshot"
)

const (
	// Of one attempt's changes this much goes into its artifact. The rest is listed, and is still in the snapshots.
	maxChangedBytes = 256 << 20

	// Files up to this size are stored side by side, so that their syncs overlap.
	smallFile    = 1 << 20
	storeWorkers = 8
)

// allowance counts down what may still be stored.
type allowance struct{ contents, bytes int64 }

func newAllowance() *allowance { return &allowance{2 * artifact.MaxFiles, maxChangedBytes} }

func (a *allowance) admits(size int64) bool {
	if a.contents == 0 || size > a.bytes {
		return false
	}
	a.contents, a.bytes = a.contents-1, a.bytes-size
	return true
}

// describe fills in what an attempt changed between two snapshots. earlier is what its node had changed before.
func (r *Runner) describe(ctx context.Context, project *snapshot.Project, span engine.Span, earlier *workflow.Artifact, f *engine.Finished) error {
	files, err := r.ChangedFiles(ctx, project, span.From, span.To)
	if err != nil {
		return err
	}
	f.Span = &span
	return r.accumulate(earlier, files, f)
}

func (r *Runner) accumulate(earlier *workflow.Artifact, files []workflow.File, f *engine.Finished) (err error) {
	if len(files) == 0 {
		return nil
	}
	for i := range files {
		files[i].Path = validText(files[i].Path)
		f.Files = append(f.Files, files[i].Path)
	}
	if earlier != nil {
		files = slices.Concat(earlier.Files, files)
	}
	changed := workflow.Artifact{Name: workflow.FilesName, Files: workflow.Accumulate(files)}
	if changed.Kind, err = r.Store.Contents.KindOf(changed.Files); err == nil {
		f.Changed = &changed
	}
	return err
}

// ChangedFiles lists what differs between two snapshots, with both sides put in the content store.
// The caller holds that store.
func (r *Runner) ChangedFiles(ctx context.Context, project *snapshot.Project, from, to string) ([]workflow.File, error) {
	changes, err := project.Changes(ctx, from, to)
	if err != nil {
		return nil, fmt.Errorf("compare snapshots: %w", err)
	}
	changes = slices.DeleteFunc(changes, func(change snapshot.Change) bool { return r.Unattributed(change.Path) })
	files, room := make([]workflow.File, len(changes)), newAllowance()
	var entries []snapshot.Entry
	var hashes []*string
	keep := func(entry *snapshot.Entry, hash *string) {
		if !entry.Omitted && room.admits(entry.Size) {
			entries, hashes = append(entries, *entry), append(hashes, hash)
		}
	}
	for i, change := range changes {
		file := &files[i]
		file.Path, file.Change = change.Path, workflow.Modified
		if after := change.After; after == nil {
			file.Change = workflow.Removed
		} else {
			file.Size, file.Executable, file.Link = after.Size, after.Executable, after.Link
			keep(after, &file.Hash)
		}
		if before := change.Before; before == nil {
			file.Change = workflow.Added
		} else {
			file.WasSize = before.Size
			keep(before, &file.Was)
		}
	}
	if len(entries) == 0 {
		return files, nil
	}

	var storing errgroup.Group
	storing.SetLimit(storeWorkers)
	err = project.Read(ctx, entries, func(i int, content io.Reader) error {
		put := func() (err error) {
			*hashes[i], _, err = r.Store.Contents.Put(content)
			return err
		}
		if entries[i].Size > smallFile {
			return put()
		}
		data, err := io.ReadAll(content)
		if content = bytes.NewReader(data); err == nil {
			storing.Go(put)
		}
		return err
	})
	return files, errors.Join(err, storing.Wait())
}

// snapshotStart records the folder as a new execution finds it. A writer that starts at once does
// that itself; otherwise this also spares the first writer the wait for a first snapshot.
func (d *driver) snapshotStart(ctx context.Context) {
	execution, writes := &d.journal.Execution, false
	d.journal.Flow.Walk(func(n *workflow.Node) {
		writes = writes || (n.Type == workflow.Agent || n.Type == workflow.Check) && !n.Access.ReadOnly
	})
	for _, a := range d.attempts {
		writes = writes && a.Node.Access.ReadOnly
	}
	if !writes || execution.Rehearsal {
		return
	}
	d.working.Go(func() {
		// The first writer meets any error again, and reports it.
		if project, err := d.Snapshots(ctx, execution); err == nil {
			if id, err := project.Take(ctx, snapshot.TakeOptions{Owner: execution.ID}); err == nil {
				d.inbox.note(engine.Snapshotted{Span: engine.Span{From: id}})
			}
		}
	})
}
