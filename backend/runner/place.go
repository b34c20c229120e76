package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"baton/backend/contract"
	"baton/backend/engine"
	"baton/backend/store/db"
	"baton/backend/workflow"
	"baton/backend/workspace/snapshot"
)

// place is where an attempt works: the working directory itself, or a copy of it.
type place interface {
	// observe returns the paths written there. It is called however the work ended.
	observe(f *engine.Finished) (written []string, err error)
	// deliver brings work that succeeded to the working directory.
	deliver(f *engine.Finished) error
	leave()
}

// LargePermission is a person's leave to take snapshots of a folder that is over the limits.
const LargePermission = "Take snapshots of this folder, although it is very large"

// ErrNoSnapshots wraps the reason why an execution's changes are only listed, and cannot be undone.
var ErrNoSnapshots = errors.New("no snapshots are taken")

// Snapshots returns the snapshots of the folder that an execution works in.
func (r *Runner) Snapshots(ctx context.Context, execution *db.Execution) (*snapshot.Project, error) {
	if execution.Rehearsal {
		return nil, fmt.Errorf("%w of a rehearsal", ErrNoSnapshots)
	}
	project, err := r.Vault.Project(execution.Dir)
	if errors.Is(err, snapshot.ErrNoGit) {
		return nil, fmt.Errorf("%w: %w", ErrNoSnapshots, err)
	}
	if err != nil {
		return nil, err
	}
	survey, err := project.Survey(ctx)
	if err != nil || !survey.TooLarge {
		return project, err
	}
	if allowed, err := r.Permitted(ctx, execution.Project, LargePermission); allowed || err != nil {
		return project, err
	}
	return nil, fmt.Errorf("%w, as the folder is very large", ErrNoSnapshots)
}

// Permitted reports whether a person has given a permission for the whole project.
func (r *Runner) Permitted(ctx context.Context, project, permission string) (bool, error) {
	standing, err := r.Store.Queries().Permissions(ctx, project)
	return slices.Contains(standing, permission), err
}

// NeedsCopy reports whether a node works in a copy: because it asks to, or because nothing else
// would hold it to its access.
func (r *Runner) NeedsCopy(n *workflow.Node, executionAgent string) bool {
	if n.Access.ReadOnly && !n.Isolate {
		return n.Type == workflow.Agent && !r.Sandboxed(cmp.Or(n.Agent, executionAgent))
	}
	return n.Isolate || len(n.Access.Globs) > 0
}

// enter waits until the attempt has a place to work, and sets its dir.
func (a *attempt) enter() (place, error) {
	a.dir = a.execution.Dir
	if err := a.setUpWorktree(); err != nil {
		return nil, err
	}
	copied := !a.execution.Rehearsal && a.driver.NeedsCopy(a.Node, a.execution.Agent)
	if a.Node.Access.ReadOnly && !copied {
		return reading{}, nil
	}
	project, err := a.driver.Snapshots(a.ctx, a.execution)
	switch {
	case err == nil && copied:
		return a.enterCopy(project)
	case err == nil || a.execution.Rehearsal:
	case !errors.Is(err, ErrNoSnapshots):
		return nil, err
	case len(a.Node.Access.Globs) > 0:
		return nil, fmt.Errorf("%s can be held to its `access` only in a copy, and %w", a.Path, err)
	case copied:
		a.warn(fmt.Sprintf("It worked in the project itself and not in a copy, because %v.", err))
	case a.driver.first("no snapshots"):
		a.warn(fmt.Sprintf("Changed files are listed but cannot be restored, because %v.", err))
	}
	return a.takeTurn(project)
}

// reading is the working directory, for an attempt that cannot write there.
type reading struct{}

func (reading) observe(*engine.Finished) ([]string, error) { return nil, nil }
func (reading) deliver(*engine.Finished) error             { return nil }
func (reading) leave()                                     {}

// snapshot records the working directory, with a word on its progress if that is slow.
func (a *attempt) snapshot(ctx context.Context, project *snapshot.Project) (snapshot.ID, error) {
	var mu sync.Mutex
	last := time.Now()
	id, err := project.Take(ctx, snapshot.TakeOptions{Owner: a.execution.ID, Force: contract.Files(a.Node), Progress: func(done, total int) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(last) >= time.Second {
			last = time.Now()
			a.notice(fmt.Sprintf("Taking a snapshot of the folder: %d of %d files.", done, total))
		}
	}})
	if err != nil {
		return "", fmt.Errorf("take a snapshot of %s: %w", a.execution.Dir, err)
	}
	return id, nil
}

// some names the first few of a list.
func some(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
