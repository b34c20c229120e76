package service

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"baton/backend/artifact"
	"baton/backend/task"
	"baton/backend/workflow"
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

func (l *ledger) commitMessage() string {
	if l.Archive != "" {
		return "Archive " + l.Slug
	}
	return l.Title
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

// mixedGate closes if some of the task's uncommitted files already held uncommitted edits when it
// changed them. Its diff does not show those edits, and a commit of the files would take them along.
func (l *ledger) mixedGate(ctx context.Context, own []string) *task.Gate {
	files, err := l.changedFiles(ctx)
	program, missing := git.Find(l.service.env())
	var head branch.Tree
	if err = errors.Join(err, missing); err == nil {
		head, err = branch.HeadTree(ctx, program, l.Project)
	}
	if err != nil {
		return gitFailed(err)
	}
	// A file is the task's alone if HEAD has a version of it that the task found or left.
	unexplained := map[string]bool{}
	for _, file := range files {
		_, inScope := slices.BinarySearch(l.Scope, file.Path)
		unexplained[file.Path] = inScope
	}
	for _, file := range files {
		inHead := func(hash string) bool {
			content, err := l.service.store.Contents.Text(hash)
			return err == nil && head.Holds(file.Path, content)
		}
		if unexplained[file.Path] && (file.Change == workflow.Added && !head.Has(file.Path) || inHead(file.Was) || inHead(file.Hash)) {
			unexplained[file.Path] = false
		}
	}
	mixed := slices.DeleteFunc(slices.Clone(own), func(path string) bool { return !unexplained[path] })
	if len(mixed) == 0 {
		return nil
	}
	return &task.Gate{
		Name: task.GateMixed, Items: mixed, Message: "Some files had uncommitted edits before the task changed them.",
		Remedy: "Commit those edits first, with `git add -p`, or commit the whole files with git.",
	}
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

// CommitTask commits a task's own files and no others, having first merged its branch if it has one.
// If nothing else stands in the way, the same commit completes the task.
func (s *Service) CommitTask(ctx context.Context, id, message string) (TaskOutcome, error) {
	if err := vetText("message", message); err != nil {
		return TaskOutcome{}, err
	}
	return s.askOfTask(ctx, id, func(l *ledger) (*task.Gate, error) {
		message = cmp.Or(strings.TrimSpace(message), l.commitMessage())
		if l.Edited != nil || l.Branch != "" && l.ClosingGate() != nil {
			return l.ClosingGate(), nil
		}
		if !branch.InRepository(l.Project) {
			return nil, refuse("%s is not in a git repository, so there is nothing to commit to.", l.Project)
		}
		if l.Branch != "" {
			if gate, err := l.complete(ctx, false); gate != nil || err != nil {
				return gate, err
			}
			if err := s.MergeBranch(ctx, l.Execution); err != nil {
				return nil, err
			}
			l.note("merged", l.Branch, "")
			l.Branch, message = "", "Complete "+l.Slug
		}
		return l.commit(ctx, message)
	})
}

func (l *ledger) commit(ctx context.Context, message string) (*task.Gate, error) {
	s := l.service
	strict, err := l.strict(ctx, false)
	program, missing := git.Find(s.env())
	if err = errors.Join(err, refusal(missing)); err != nil {
		return nil, err
	}
	release, err := s.lockDir(ctx, l.Project)
	if err != nil {
		return nil, err
	}
	defer release()
	paths, gate := l.uncommitted(ctx, l.Project)
	if gate != nil {
		return gate, nil
	}
	own, others := l.divide(paths)
	if gate := l.mixedGate(ctx, own); gate != nil {
		return gate, nil
	}
	before := l.Card
	if l.Status != task.Completed && l.Finished() {
		if gate = cmp.Or(l.ClosingGate(), l.GitGate(others, strict)); gate == nil {
			l.Complete()
		}
	}
	var commit string
	if err = l.WriteFile(); err == nil {
		commit, err = l.commitOwn(ctx, program, message)
	}
	switch {
	case err != nil:
		l.Card = before
		return nil, refusal(err)
	case commit != "":
		l.note("committed", commit, "")
	}
	if l.Status != before.Status {
		l.Commit, err = branch.Head(ctx, program, l.Project)
	}
	return gate, err
}

func (l *ledger) commitOwn(ctx context.Context, program *git.Program, message string) (string, error) {
	paths, err := branch.Uncommitted(ctx, program, l.Project)
	if own, _ := l.divide(paths); err == nil && len(own) > 0 {
		return branch.CommitFiles(context.WithoutCancel(ctx), program, l.Project, own, message)
	}
	return "", err
}
