package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workspace"
	"baton/backend/workspace/branch"
	"baton/backend/workspace/git"
)

// The values of Branch.Status.
const (
	branchOpen   = "open"
	branchMerged = "merged"
	branchClosed = "closed"
)

// notCommitted opens the note of a branch whose execution completed, but whose commit failed.
const notCommitted = "Nothing was committed: "

// The values of BranchRequest.From.
const (
	FromHead  = "head"
	FromEdits = "edits"
)

// Repository says whether executions in a folder can work on a branch, and from what.
func (s *Service) Repository(ctx context.Context, dir string) (Repository, error) {
	dir, err := workspace.Resolve(dir)
	if err != nil {
		return Repository{}, refusal(err)
	}
	var repo branch.Repo
	program, err := git.Find(s.env())
	if err == nil {
		repo, err = branch.Inspect(ctx, program, dir)
	}
	if err != nil {
		return Repository{Problem: refusal(err).Error(), Dirty: []string{}}, nil
	}
	return Repository{Current: repo.Current, Dirty: orEmpty(repo.Dirty)}, nil
}

func (s *Service) branchHome(id string) string {
	return filepath.Join(s.options.Dirs.Data, "branches", id)
}

// startOnBranch starts an execution in the worktree of a new branch.
func (s *Service) startOnBranch(ctx context.Context, plan store.Plan, request BranchRequest) (string, error) {
	repo, err := s.Repository(ctx, plan.Project)
	switch {
	case err != nil:
		return "", err
	case repo.Problem != "":
		return "", refuse("%s", repo.Problem)
	case !slices.Contains([]string{"", FromHead, FromEdits}, request.From):
		return "", refuse("A branch starts from %q or from %q, not from %q.", FromHead, FromEdits, request.From)
	case request.From == "" && len(repo.Dirty) > 0:
		return "", refuseWithUsage("Add --from edits, or --from head.",
			"%s has uncommitted edits, in %d files. Say whether the branch starts from them or without them. Either way they stay uncommitted, and yours.", plan.Project, len(repo.Dirty))
	}
	plan.Branch, plan.NewBranch = &plan.ID, cmp.Or(request.Name, "baton/"+plan.ID)
	if err := s.ready(ctx, &plan); err != nil {
		return "", err
	}
	program, err := git.Find(s.env())
	if err != nil {
		return "", err
	}
	project, err := s.vault.Project(plan.Project)
	if err != nil {
		return "", err
	}
	settle, err := s.unsettle(ctx, plan.ID, plan.Project)
	if err != nil {
		return "", err
	}
	defer settle() // which takes the branch back unless the execution was stored
	made, err := branch.Create(ctx, branch.CreateOptions{
		Git: program, Project: project, Owner: plan.ID, Name: plan.NewBranch, Base: request.Base, Home: s.branchHome(plan.ID), FromEdits: request.From == FromEdits,
	})
	if err != nil {
		return "", refusal(err)
	}
	if plan.Dir = made.Dir(); request.vet != nil {
		err = request.vet(plan.Dir)
	}
	if err == nil {
		err = s.launch(ctx, plan, nil)
	}
	if err != nil {
		return "", err
	}
	return plan.ID, nil
}

func (s *Service) openBranch(execution db.Execution) (*branch.Branch, error) {
	program, err := git.Find(s.env())
	if err != nil {
		return nil, refusal(err)
	}
	project, err := s.vault.Project(execution.Project)
	if err != nil {
		return nil, refusal(err)
	}
	return branch.Open(program, project, s.branchHome(*execution.Branch))
}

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

func (s *Service) moveBranch(ctx context.Context, execution db.Execution, status, note string) error {
	return s.store.Write(ctx, func(q *db.Queries) error {
		return errors.Join(q.MoveBranch(ctx, db.MoveBranchParams{ID: *execution.Branch, Status: status, Note: note}),
			q.MarkDelivery(ctx, db.MarkDeliveryParams{ID: execution.Delivery, Live: true}))
	})
}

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

func (s *Service) requireOpenBranch(ctx context.Context, execution db.Execution) error {
	if execution.Branch == nil {
		return nil
	}
	row, err := s.store.Queries().Branch(ctx, *execution.Branch)
	if err == nil && row.Status != branchOpen {
		err = refuse("The branch %s has been %s, and its worktree is gone. Run the workflow anew.", row.Name, row.Status)
	}
	return err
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

// tidyUp follows the end of an execution. Whatever fails here is tried again by the request that needs it.
func (s *Service) tidyUp(ctx context.Context, execution *db.Execution, status engine.Status) {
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
