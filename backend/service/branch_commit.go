package service

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"baton/backend/engine"
	"baton/backend/store/db"
	"baton/backend/workspace/branch"
)

// notCommitted opens the note of a branch whose execution completed, but whose commit failed.
const notCommitted = "Nothing was committed: "

// commitBranch commits what has changed in an execution's worktree. It can be repeated.
func (s *Service) commitBranch(ctx context.Context, execution db.Execution, subject string) error {
	worktree, err := s.openBranch(execution)
	if err != nil {
		return err
	}
	release, err := s.lockDir(ctx, execution.Dir)
	if err != nil {
		return err
	}
	defer release()
	if err := s.vetSubmodules(ctx, execution, worktree); err != nil {
		return err
	}
	if execution.Delivery != "" && execution.Status == string(engine.Completed) {
		if err := s.leaveFootprint(ctx, execution); err != nil {
			return err
		}
	}
	if _, err = worktree.Commit(ctx, fmt.Sprintf("%s\n\nMade by the Baton workflow %q, in execution %s.\n", subject, execution.Name, execution.ID)); err != nil {
		return err
	}
	if execution.Status == string(engine.Completed) {
		if err := s.markChecked(ctx, execution, worktree); err != nil {
			return err
		}
	}
	_, now, err := s.runner.CloseSpan(ctx, &execution, engine.Span{})
	if err != nil {
		return err
	}
	return s.store.Write(ctx, func(q *db.Queries) error {
		return q.CommitBranch(ctx, db.CommitBranchParams{ID: *execution.Branch, CommittedBy: execution.ID, CommittedAs: now.To, Note: fmt.Sprintf("Its work is in commit %.10s.", worktree.Tip())})
	})
}

// vetSubmodules refuses a commit that would silently leave out what nodes wrote inside a submodule.
func (s *Service) vetSubmodules(ctx context.Context, execution db.Execution, worktree *branch.Branch) error {
	submodules, err := worktree.Submodules(ctx)
	if err != nil || len(submodules) == 0 {
		return err
	}
	timeline, err := s.Timeline(ctx, execution.ID)
	for _, attempt := range timeline.Attempts {
		for _, path := range attempt.Files {
			inside := slices.ContainsFunc(submodules, func(submodule string) bool { return strings.HasPrefix(path, submodule+"/") })
			if _, gone := os.Lstat(filepath.Join(execution.Dir, path)); inside && gone == nil {
				return refuse("%s lies in a submodule, which Baton does not commit to. Move it out of %s, and try again.", path, execution.Dir)
			}
		}
	}
	return err
}

func subjectOf(execution db.Execution) string { return cmp.Or(execution.Title, execution.Name) }

// requireCommitted sees that a branch holds a completed execution's work, and that its worktree holds nothing else.
func (s *Service) requireCommitted(ctx context.Context, execution db.Execution) error {
	row, err := s.store.Queries().Branch(ctx, *execution.Branch)
	if err != nil {
		return err
	}
	if row.CommittedBy != execution.ID {
		return refusal(s.commitBranch(ctx, execution, subjectOf(execution)))
	}
	project, since, err := s.runner.CloseSpan(ctx, &execution, engine.Span{From: row.CommittedAs})
	if err != nil {
		return refusal(err)
	}
	changes, err := project.Changes(ctx, since.From, since.To)
	if err != nil || len(changes) == 0 {
		return err
	}
	repo, err := s.Repository(ctx, execution.Dir)
	for _, change := range changes {
		if slices.ContainsFunc(repo.Dirty, func(path string) bool { return strings.HasSuffix("/"+path, "/"+change.Path) }) {
			return refuse("%s has changed in %s since the execution completed. Commit that there with git, or undo it, and merge again.", change.Path, execution.Dir)
		}
	}
	return err
}

// tidyUp follows the end of an execution. Whatever fails here is tried again by the request that needs it.
func (s *Service) tidyUp(ctx context.Context, execution *db.Execution, status engine.Status) {
	defer s.doing("Finishing up in %s", execution.Dir)()
	_ = s.runner.RemoveCopies(ctx, execution)
	ended := *execution
	if ended.Status = string(status); ended.Branch != nil && status == engine.Completed {
		if err := s.commitBranch(ctx, ended, subjectOf(ended)); err != nil {
			_ = s.moveBranch(ctx, ended, branchOpen, notCommitted+strings.TrimPrefix(err.Error(), strings.ToLower(notCommitted)))
		}
	}
	if ended.Delivery != "" {
		s.afterDelivering(ctx, ended)
	}
}
