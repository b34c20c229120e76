package service

import (
	"cmp"
	"context"
	"time"

	"baton/backend/task"
	"baton/backend/workspace/branch"
	"baton/backend/workspace/git"
)

// gitPatience is how long the git check waits for an answer before it fails.
const gitPatience = 30 * time.Second

func gitFailed(err error) *task.Gate {
	return &task.Gate{Name: task.GateGitFailed, Message: "Git cannot say what is uncommitted: " + err.Error() + ".", Remedy: "Mend that, and try again."}
}

// uncommitted lists a folder's uncommitted files, or gives the gate that closes when git cannot.
// A folder that is in no repository has none.
func (l *ledger) uncommitted(ctx context.Context, dir string) (paths []string, gate *task.Gate) {
	if !branch.InRepository(dir) {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, gitPatience)
	defer cancel()
	program, err := git.Find(l.service.env())
	if err == nil {
		paths, err = branch.Uncommitted(ctx, program, dir)
	}
	if err != nil {
		return nil, gitFailed(err)
	}
	return paths, nil
}

func (l *ledger) strict(ctx context.Context, asked bool) (bool, error) {
	settings, err := l.service.taskSettings(ctx, l.Project)
	return asked || settings.Strict || l.Strict(), err
}

// closingGate runs the audit and then the git check.
func (l *ledger) closingGate(ctx context.Context, strict bool) (*task.Gate, error) {
	if gate := l.ClosingGate(); gate != nil {
		return gate, nil
	}
	strict, err := l.strict(ctx, strict)
	if err != nil {
		return nil, err
	}
	if l.Branch != "" {
		// The driver commits too, but may not have got there yet.
		execution, err := findExecution(ctx, l.service.store.Queries(), l.Execution)
		if err == nil {
			err = l.service.requireCommitted(ctx, execution)
		}
		if err != nil {
			return &task.Gate{Name: task.GateBranch, Message: "Its work is not all on its branch.", Remedy: err.Error()}, nil
		}
	}
	paths, gate := l.uncommitted(ctx, l.workDir(ctx))
	return cmp.Or(gate, l.GitGate(paths, strict)), nil
}

func (l *ledger) complete(ctx context.Context, strict bool) (*task.Gate, error) {
	gate, err := l.closingGate(ctx, strict)
	if gate != nil || err != nil || l.Status == task.Completed {
		return gate, err
	}
	if dir := l.workDir(ctx); branch.InRepository(dir) {
		program, err := git.Find(l.service.env())
		if err == nil {
			l.Commit, err = branch.Head(ctx, program, dir)
		}
		if err != nil {
			return gitFailed(err), nil
		}
	}
	l.Complete()
	return nil, nil //nolint:nilnil // nothing forbade it
}

func (l *ledger) archive(ctx context.Context, strict bool) (*task.Gate, error) {
	if l.Branch != "" && l.ClosingGate() == nil {
		return &task.Gate{Name: task.GateBranch, Message: "Its work is still on the branch " + l.Branch + ".", Remedy: "Merge that, or close its worktree."}, nil
	}
	if gate, err := l.complete(ctx, strict); gate != nil || err != nil {
		return gate, err
	}
	// It is stored as completed first, so that after a crash a scan finds it in the archive.
	if err := l.save(ctx); err != nil {
		return nil, err
	}
	to := task.Folder{Archive: task.Month(l.Slug, l.CreatedAt), Slug: l.Slug}
	if l.Track() != nil {
		if err := l.Folder().Move(l.Project, to); err != nil {
			return nil, refuse("%s cannot be archived: %v.", l.Slug, err)
		}
	}
	l.Archive = to.Archive
	l.note("archived", l.Archive, "")
	return nil, nil //nolint:nilnil // nothing forbade it
}
