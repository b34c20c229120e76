package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"baton/backend/task"
	"baton/backend/workflow"
	"baton/backend/workspace/branch"
	"baton/backend/workspace/git"
)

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

func (l *ledger) commitMessage() string {
	if l.Archive != "" {
		return "Archive " + l.Slug
	}
	return l.Title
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
