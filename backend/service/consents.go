package service

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"baton/backend/engine"
	"baton/backend/runner"
	"baton/backend/store"
	"baton/backend/workflow"
	"baton/backend/workspace/isolation"
	"baton/backend/workspace/snapshot"
)

// consents lists what Baton must ask a person before this execution's work begins.
func (s *Service) consents(ctx context.Context, plan *store.Plan) ([]engine.Consent, error) {
	writes, copies, limited := false, plan.Branch != nil, ""
	plan.Flow.Walk(func(n *workflow.Node) {
		if !n.Disabled && (n.Type == workflow.Agent || n.Type == workflow.Check) {
			writes, copies = writes || !n.Access.ReadOnly, copies || s.runner.NeedsCopy(plan.Started.Cast.Staff(n), plan.Agent)
			if len(n.Access.Globs) > 0 {
				limited = n.ID
			}
		}
	})
	if !writes && !copies {
		return nil, nil
	}
	project, err := s.vault.Project(plan.Project)
	switch {
	case errors.Is(err, snapshot.ErrNoGit) && limited != "":
		return nil, refuse("%s can be held to its `access` only in a copy, which takes git: %v. Install git.", limited, err)
	case errors.Is(err, snapshot.ErrNoGit):
		return nil, nil
	case err != nil:
		return nil, refusal(err)
	}

	var wanted []engine.Consent
	survey, err := project.Survey(ctx)
	if survey.TooLarge {
		wanted = append(wanted, engine.Consent{Permission: runner.LargePermission, Message: fmt.Sprintf(
			"%s holds at least %s files and %s that are not ignored. Snapshots would copy them all once, to Baton's data directory. "+
				"Accept to take snapshots. Reject to go on without: no change can then be undone, and no node works in a copy.",
			plan.Project, humanize.Comma(int64(survey.Files)), humanize.Bytes(uint64(survey.Bytes)))}) //nolint:gosec // a size is not negative
	}
	var setup isolation.Setup
	if err == nil && copies {
		setup, err = isolation.Propose(ctx, project)
	}
	if !setup.Empty() {
		wanted = append(wanted, engine.Consent{Permission: setup.String(), Message: "Work will be done in copies of the project, which lack its ignored files. " +
			"Accept to allow this for the project from now on, or reject to go on without it.\n\n" + setup.String()})
	}

	var consents []engine.Consent
	for i := 0; i < len(wanted) && err == nil; i++ {
		var given bool
		if given, err = s.runner.Permitted(ctx, plan.Project, wanted[i].Permission); !given {
			consents = append(consents, wanted[i])
		}
	}
	return consents, err
}
