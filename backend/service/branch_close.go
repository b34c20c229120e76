package service

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"baton/backend/engine"
	"baton/backend/store/db"
	"baton/backend/workspace/branch"
)

// idleBranch finds an execution whose branch is open and not being worked on, and the latest execution on that branch.
func (s *Service) idleBranch(ctx context.Context, id string) (latest db.Execution, err error) {
	execution, err := s.find(ctx, id)
	if err != nil {
		return latest, err
	}
	if execution.Branch == nil {
		return latest, refuse("Execution %s did not work on a branch.", id)
	}
	if err := s.requireOpenBranch(ctx, execution); err != nil {
		return latest, err
	}
	sharing, err := s.store.Queries().ExecutionsOnBranch(ctx, execution.Branch)
	if err != nil {
		return latest, err
	}
	if at := slices.IndexFunc(sharing, func(e db.Execution) bool { return e.EndedAt == nil }); at >= 0 {
		return latest, refuse("Execution %s is still at work on that branch. Let it finish, or stop it.", sharing[at].ID)
	}
	return sharing[0], nil
}

// MergeBranch merges a completed execution's branch into the one that it started from, and removes
// its worktree. A conflict changes nothing.
func (s *Service) MergeBranch(ctx context.Context, id string) error {
	latest, err := s.idleBranch(ctx, id)
	if err != nil {
		return err
	}
	if latest.Status != string(engine.Completed) {
		return refuse("The last execution on that branch, %s, ended as %s, so its work is not merged. Resume or rework it first.", latest.ID, latest.Status)
	}
	if err := s.requireCommitted(ctx, latest); err != nil {
		return err
	}
	worktree, err := s.openBranch(latest)
	if err != nil {
		return err
	}
	defer s.doing("Merging the branch %s", worktree.Name())()
	return s.changeFolder(ctx, latest.Project, func(ctx context.Context) error {
		if latest.Delivery != "" {
			if stale, err := worktree.Stale(ctx); err != nil {
				return refusal(err)
			} else if stale {
				return refuseWithUsage("`baton reviews` lists it.", "%s has moved on, so the check must run again first. Merge from the delivery's review, which does that.", worktree.Into())
			}
		}
		outcome, err := worktree.Merge(ctx)
		if conflict, ok := errors.AsType[*branch.Conflict](err); ok {
			return refuse("The branch conflicts with your work in %s, so nothing was changed. Merge it with git, or rework the execution.", strings.Join(conflict.Paths, ", "))
		}
		if err != nil {
			return refusal(err)
		}
		settle, err := s.unsettle(ctx, *latest.Branch, latest.Project)
		if err != nil {
			return err
		}
		defer settle()
		if err := s.moveBranch(ctx, latest, branchMerged, "Merged into "+outcome.Into+"."); err != nil {
			return err
		}
		return worktree.Remove(ctx)
	})
}

// CloseBranch removes the worktree of an execution's branch. Whatever was left there is committed
// first, and the branch stays unless nothing is on it.
func (s *Service) CloseBranch(ctx context.Context, id string) error {
	latest, err := s.idleBranch(ctx, id)
	if err != nil {
		return err
	}
	defer s.doing("Removing the worktree %s", latest.Dir)()
	if _, gone := os.Stat(latest.Dir); gone == nil {
		if err := s.commitBranch(ctx, latest, "Unfinished: "+subjectOf(latest)); err != nil {
			return refusal(err)
		}
	}
	settle, err := s.unsettle(ctx, *latest.Branch, latest.Project)
	if err != nil {
		return err
	}
	defer settle()
	worktree, err := s.openBranch(latest)
	if err == nil {
		err = worktree.Remove(ctx)
	}
	if err != nil {
		return err
	}
	return s.moveBranch(ctx, latest, branchClosed, worktreeRemoved)
}
