package service

import (
	"cmp"
	"context"
	"os"
	"slices"

	"baton/backend/artifact"
	"baton/backend/task"
	"baton/backend/workflow"
	"baton/backend/workspace/branch"
)

// TaskChanges says what a task has changed, what of that is uncommitted, and whether it could close.
func (s *Service) TaskChanges(ctx context.Context, id string) (changes TaskChanges, err error) {
	_, err = s.withTask(ctx, id, func(l *ledger) (err error) {
		changes = TaskChanges{Repository: branch.InRepository(l.Project), Message: l.commitMessage()}
		paths, failed := l.uncommitted(ctx, l.Project)
		changes.Uncommitted, changes.Others = l.divide(paths)
		if changes.Gate = failed; failed == nil && l.Archive == "" {
			if changes.Gate, err = l.closingGate(ctx, false); err != nil {
				return err
			}
			if changes.Gate != nil && changes.Gate.Name == task.GateDirty {
				changes.Gate = cmp.Or(l.mixedGate(ctx, changes.Uncommitted), changes.Gate)
			}
		}
		changes.Diff, err = l.diff(ctx)
		return err
	})
	return changes, err
}

// divide parts the project's uncommitted files into the task's and the rest.
func (l *ledger) divide(paths []string) (own, others []string) {
	own, others = []string{}, []string{}
	// Once its work is in a commit, on its branch or here, an edit of the same path is somebody else's.
	committed := l.Branched || l.Commit != "" || l.Archive != ""
	for _, path := range paths {
		if l.Owns(path) && (task.IsFile(path) || !committed || !slices.Contains(l.Scope, path)) {
			own = append(own, path)
		} else {
			others = append(others, path)
		}
	}
	return own, others
}

// changedFiles lists each change that the task's nodes made to a file.
func (l *ledger) changedFiles(ctx context.Context) (files []workflow.File, err error) {
	executions, err := l.executions(ctx)
	if err != nil {
		return nil, err
	}
	for _, execution := range executions {
		versions, err := l.service.Artifacts(ctx, execution.ID)
		if err != nil {
			return nil, err
		}
		for _, version := range versions {
			if version.Name == workflow.FilesName {
				files = append(files, version.Files...)
			}
		}
	}
	return slices.DeleteFunc(files, func(file workflow.File) bool { return file.Change == "" || !l.Owns(file.Path) }), nil
}

// diff compares the files that the task's nodes changed, from before the first of them to now.
func (l *ledger) diff(ctx context.Context) (artifact.Diff, error) {
	s := l.service
	files, err := l.changedFiles(ctx)
	if err != nil {
		return artifact.Diff{}, err
	}
	release, err := s.store.Contents.Hold()
	if err != nil {
		return artifact.Diff{}, err
	}
	defer release()
	root, err := os.OpenRoot(l.workDir(ctx))
	if err != nil {
		return artifact.Diff{}, refusal(err)
	}
	defer func() { _ = root.Close() }()
	if files = workflow.Accumulate(files); l.Status != task.Completed {
		for _, file := range files {
			now, err := s.store.Contents.Observe(root, file)
			if err != nil {
				return artifact.Diff{}, err
			}
			files = append(files, now)
		}
	}
	return s.store.Contents.Changes(workflow.Artifact{Files: workflow.Accumulate(files)})
}
