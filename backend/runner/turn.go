package runner

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"baton/backend/contract"
	"baton/backend/workspace"
)

// turn is an attempt's hold on the working directory. A reader's holds nothing and sees no changes.
type turn struct {
	attempt *attempt
	release func()
	before  *workspace.Listing // nil when changes cannot be followed
	stamps  map[string]string  // of the contract's files, which a listing may leave out
}

// takeTurn waits until a writer has the working directory to itself, and notes what is in it.
func (a *attempt) takeTurn() (*turn, error) {
	dir := a.execution.Dir
	t := &turn{attempt: a, release: func() {}}
	if a.Node.Access.ReadOnly {
		return t, nil
	}
	var err error
	t.release, err = workspace.Lock(a.ctx, filepath.Join(a.runner.DataDir, "writers"), dir, func() {
		a.notice("Waiting for another execution to finish writing in " + dir + ".")
	})
	if err != nil {
		return nil, err
	}
	t.stamps = map[string]string{}
	for _, path := range contract.Files(a.Node) {
		t.stamps[path] = workspace.Stamp(dir, path)
	}
	t.before = t.scan(a.ctx)
	return t, nil
}

func (t *turn) scan(ctx context.Context) *workspace.Listing {
	a := t.attempt
	listing, err := workspace.Scan(ctx, a.execution.Dir, a.runner.DataDir)
	if err == nil {
		return &listing
	}
	if !errors.Is(err, context.Canceled) {
		a.notice("The files that this attempt changes cannot be listed: " + err.Error() + ".")
	}
	return nil
}

// changes lists the paths that have changed since the turn began, even if the attempt was halted.
func (t *turn) changes() (changed []string) {
	a := t.attempt
	if t.before != nil {
		if after := t.scan(context.WithoutCancel(a.ctx)); after != nil {
			changed = t.before.Changed(*after)
		}
	}
	for path, stamp := range t.stamps {
		if workspace.Stamp(a.execution.Dir, path) != stamp {
			changed = append(changed, path)
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}
