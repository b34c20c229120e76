package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"baton/backend/artifact"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// Validate reports every problem of a workflow.
func (s *Service) Validate(ctx context.Context, ref string) (Validation, error) {
	o, err := s.open(ctx, ref, 0)
	if unreadable, ok := errors.AsType[*InputError](err); ok && len(unreadable.Problems) > 0 {
		return Validation{Problems: unreadable.Problems, Hints: []workflow.Problem{}}, nil
	}
	if err != nil {
		return Validation{}, err
	}
	return Validation{OK: len(o.problems) == 0, Problems: orEmpty(o.problems), Hints: orEmpty(o.hints())}, nil
}

// Workflow returns a workflow to draw. A revision of 0 is the current one.
func (s *Service) Workflow(ctx context.Context, ref string, revision int) (Workflow, error) {
	o, err := s.open(ctx, ref, revision)
	if err != nil {
		return Workflow{}, err
	}
	return o.view(), nil
}

func (o *opened) view() Workflow {
	flow := cmp.Or(o.flow, &workflow.Workflow{})
	source, _ := artifact.Decode(o.definition.Source.Text) // the problems say why, if it is not text
	return Workflow{
		Ref: o.ref, Name: cmp.Or(flow.Name, o.ref), Description: flow.Description, Revision: int(o.revision.Number), Workdir: flow.Workdir,
		Source: source, Inputs: orEmpty(flow.Inputs), Problems: orEmpty(o.problems),
		Nodes: listOf(flow.Nodes, func(n *workflow.Node) Node { return nodeView(n, flow.Layout) }),
		Edges: edgeViews(flow),
	}
}

func nodeView(n *workflow.Node, layout map[string]workflow.Point) Node {
	view := Node{
		ID: n.ID, Type: string(n.Type), Name: n.Name, Role: n.Role, Model: n.Model,
		Summary:  cmp.Or(n.Identity, n.Run, n.RunFrom.String(), n.Instructions, n.Over.String(), n.Workflow),
		ReadOnly: n.Access.ReadOnly, Review: n.Review != nil, Disabled: n.Disabled,
	}
	if n.Each != nil { // who does the work says more than how the list is worked out
		view.Summary = cmp.Or(n.Each.Identity, view.Summary)
	}
	if position, ok := layout[n.ID]; ok {
		view.Position = &position
	}
	return view
}

func edgeViews(flow *workflow.Workflow) []Edge {
	namer := workflow.EdgeNamer{}
	return listOf(flow.Edges, func(e *workflow.Edge) Edge {
		name := namer.Next(e.From.ID, e.To.ID)
		return Edge{
			Name: name, From: e.From.ID, To: e.To.ID, When: e.When.String(), Route: e.Route, Review: e.Review != nil,
			MaxIterations: e.MaxIterations, Bends: flow.Bends[name],
		}
	})
}

// Workflows lists the saved workflows, by name.
func (s *Service) Workflows(ctx context.Context) ([]WorkflowSummary, error) {
	saved, err := s.store.Queries().SavedWorkflows(ctx)
	unseen, unlisted := s.store.Queries().UnseenWorkflows(ctx)
	return listOf(saved, func(w db.Workflow) WorkflowSummary {
		summary := workflowSummary(w)
		summary.Unseen = slices.Contains(unseen, w.ID)
		return summary
	}), errors.Join(err, unlisted)
}

func workflowSummary(w db.Workflow) WorkflowSummary {
	return WorkflowSummary{ID: w.ID, Name: w.Name, Revision: int(w.Revision), Enabled: w.Enabled}
}

// Import saves a workflow file, with what it includes. Importing the same file again after a
// change gives the saved workflow its next revision, which keeps what was edited in it meanwhile.
func (s *Service) Import(ctx context.Context, path string) (WorkflowSummary, error) {
	o, err := s.openRunnable(ctx, path, 0)
	if err != nil {
		return WorkflowSummary{}, err
	}
	if o.foreign != nil {
		report, err := s.ImportDsh(ctx, ImportRequest{Path: path}, nil)
		return *cmp.Or(report.Workflow, &WorkflowSummary{}), err
	}
	revision, err := s.saveImported(ctx, o)
	if err != nil {
		return WorkflowSummary{}, err
	}
	saved, err := s.store.Queries().Workflow(ctx, revision.Workflow)
	return workflowSummary(saved), err
}

func (s *Service) openRunnable(ctx context.Context, ref string, revision int) (*opened, error) {
	o, err := s.open(ctx, ref, revision)
	if err != nil {
		return nil, err
	}
	return o, o.runnable()
}

// Revisions lists a workflow's revisions, newest first.
func (s *Service) Revisions(ctx context.Context, ref string) ([]Revision, error) {
	owner, err := s.stored(ctx, ref)
	if err != nil {
		return nil, err
	}
	rows, err := s.store.Queries().Revisions(ctx, owner.ID)
	return listOf(rows, func(r db.RevisionsRow) Revision {
		return Revision{Number: int(r.Number), Name: r.Name, SavedAt: time.UnixMicro(r.SavedAt)}
	}), err
}
