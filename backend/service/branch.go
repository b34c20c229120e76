package service

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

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

// The values of BranchRequest.From.
const (
	FromHead  = "head"
	FromEdits = "edits"
)

// Repository is what a Run form must know of a folder to offer a branch.
type Repository struct {
	Problem string   `json:"problem"` // why it cannot have one; empty if it can
	Current string   `json:"current"`
	Dirty   []string `json:"dirty"` // the files with uncommitted edits
}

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
	defer s.doing("Making a worktree for the branch %s", plan.NewBranch)()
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

func (s *Service) moveBranch(ctx context.Context, execution db.Execution, status, note string) error {
	return s.store.Write(ctx, func(q *db.Queries) error {
		return errors.Join(q.MoveBranch(ctx, db.MoveBranchParams{ID: *execution.Branch, Status: status, Note: note}),
			q.MarkDelivery(ctx, db.MarkDeliveryParams{ID: execution.Delivery, Live: true}))
	})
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
