package service

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"baton/backend/delivery"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

const originalUsage = "Add --original for that."

// Rework starts a new execution at a node of an ended one, and returns its id.
func (s *Service) Rework(ctx context.Context, request ReworkRequest) (string, error) {
	if strings.TrimSpace(request.Reason) == "" {
		return "", refuse("A rework needs a reason, which goes to the agent.")
	}
	if request.Overwrite && !request.Restore {
		return "", refuse("Overwriting goes only with a restore.")
	}
	if err := vetText("reason", request.Reason); err != nil {
		return "", err
	}
	parent, err := s.replayEnded(ctx, request.Execution)
	if err != nil {
		return "", err
	}
	plan := planAfter(parent, request.Node)
	if !request.Original {
		current, err := s.currentRevision(ctx, parent.Execution.Workflow)
		if err != nil {
			return "", err
		}
		if len(current.problems) > 0 {
			return "", &InputError{Message: "The workflow is no longer valid. Mend it, or rework with the original revision.", Usage: originalUsage, Problems: current.problems}
		}
		if !plan.Rehearsal {
			if err := s.vetSeen(ctx, current); err != nil {
				return "", err
			}
		}
		plan.Flow, plan.Revision, plan.Definition = current.flow, current.revision, current.definition
	}
	if plan.Started, err = parent.State.Rework(plan.Flow, request.Node, request.Reason); err != nil {
		return "", refusal(err)
	}
	if err := s.fillNewInputs(&plan); err != nil {
		return "", err
	}
	if request.Restore && wasImported(parent.Execution) {
		return "", refuse(nothingToRestore)
	}
	if request.Restore && !plan.Rehearsal {
		if plan.Delivery != "" && !delivery.Mends(request.Node) {
			delete(plan.Started.Legacy.Nodes, delivery.Check) // it passed with fixes that the restore undoes
		}
		return s.startRestored(ctx, parent, plan, request.Overwrite)
	}
	return s.start(ctx, plan)
}

// fillNewInputs gives the inputs that only a later revision has their defaults.
func (s *Service) fillNewInputs(plan *store.Plan) error {
	added := slices.DeleteFunc(slices.Clone(plan.Flow.Inputs), func(input *workflow.RunInput) bool {
		return slices.ContainsFunc(plan.Started.Given, func(given workflow.Artifact) bool { return given.Name == input.Name })
	})
	inputs, err := s.runInputs(added, nil, *plan)
	if err != nil {
		return refuseWithUsage(originalUsage, "The workflow has gained an input that a rework cannot fill.\n%s\nRun it anew, or rework with the original revision.", messageOf(err))
	}
	plan.Started.Given = slices.Concat(plan.Started.Given, inputs)
	return nil
}

// currentRevision is a saved workflow's latest revision, or the file or template as it is now.
func (s *Service) currentRevision(ctx context.Context, id string) (*opened, error) {
	owner, err := s.store.Queries().Workflow(ctx, id)
	if err != nil {
		return nil, err
	}
	if owner.Saved {
		return s.open(ctx, id, 0)
	}
	_, err = s.source(owner.Origin)
	if _, refused := errors.AsType[*InputError](err); !refused && !errors.Is(err, fs.ErrNotExist) {
		return s.open(ctx, owner.Origin, 0)
	}
	// The file is gone, so the last that was seen of it stands.
	revisions, err := s.store.Queries().Revisions(ctx, id)
	if err != nil || len(revisions) == 0 {
		return nil, errors.Join(err, sql.ErrNoRows)
	}
	return s.open(ctx, id, int(revisions[0].Number))
}

func (s *Service) replayEnded(ctx context.Context, id string) (*store.Journal, error) {
	execution, err := s.find(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case execution.EndedAt == nil:
		return nil, refuse("Execution %s has not ended. Let it finish or stop it, then rework it.", id)
	case s.options.Rehearse && !execution.Rehearsal:
		return nil, refuse("This Baton only rehearses, and execution %s was real.", id)
	}
	if err := s.vetDeliveryGoesOn(ctx, execution); err != nil {
		return nil, err
	}
	return s.store.Replay(ctx, id)
}

// planAfter plans a rework with its parent's revision, agent and folder.
func planAfter(parent *store.Journal, node string) store.Plan {
	execution := &parent.Execution
	return store.Plan{
		ID: store.NewID(), Flow: parent.Flow, Revision: store.Revision{Workflow: execution.Workflow, Number: execution.Revision},
		Title: execution.Title, Dir: execution.Dir, Project: execution.Project, Branch: execution.Branch, Agent: execution.Agent, Rehearsal: execution.Rehearsal,
		Parent: execution, ParentNode: node, Delivery: execution.Delivery,
	}
}

// resumeEnded starts the one rework that continues a failed or stopped execution, or joins it.
func (s *Service) resumeEnded(ctx context.Context, execution db.Execution) (string, error) {
	heir, err := s.store.Queries().Continuation(ctx, &execution.ID)
	switch {
	case err == nil && heir.EndedAt != nil:
		return "", refuse("Execution %s has been resumed as %s, which ended as %s. Resume or rework that one.", execution.ID, heir.ID, heir.Status)
	case err == nil:
		return s.Resume(ctx, heir.ID)
	case !errors.Is(err, sql.ErrNoRows):
		return "", err
	}
	parent, err := s.replayEnded(ctx, execution.ID)
	if err != nil {
		return "", err
	}
	started, node := parent.State.Remainder()
	plan := planAfter(parent, node)
	plan.Started, plan.Continues = started, true
	id, err := s.start(ctx, plan)
	if errors.Is(err, store.ErrContinued) {
		heir, err = s.store.Queries().Continuation(ctx, &execution.ID)
		id = heir.ID
	}
	return id, err
}
