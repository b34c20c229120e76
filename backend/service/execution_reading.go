package service

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// reading fills in the parts of an Execution.
type reading struct {
	*Service
	q         *db.Queries
	row       db.Execution
	span      store.Span
	abandoned bool
}

func (r reading) request(ctx context.Context, view *Execution) error {
	first, err := r.q.FirstArtifact(ctx, db.FirstArtifactParams(r.span))
	if err != nil {
		return err
	}
	request, err := r.store.Content(first.Name, first.Kind, first.Text, first.Files)
	view.Request = request.Text
	return err
}

func (r reading) reviews(ctx context.Context, view *Execution) error {
	rows, err := r.q.Reviews(ctx, db.ReviewsParams(r.span))
	view.Waiting, view.Decided = []Review{}, []Review{}
	for _, row := range rows {
		review, err := reviewView(row, r.row.ID, r.row.Name)
		switch {
		case err != nil:
			return err
		case row.ClosedAt == nil:
			view.Waiting = append(view.Waiting, review)
		default:
			view.Decided = append(view.Decided, review)
		}
	}
	return err
}

func (r reading) folder(ctx context.Context, view *Execution) error {
	unmerged, err := unmergedWork(ctx, r.q, r.row)
	view.Unmerged = listOf(unmerged, func(work db.Unmerged) Unmerged { return Unmerged{work.Node, int(work.Visit)} })
	if err == nil && r.row.Branch != nil {
		var row db.Branch
		row, err = r.q.Branch(ctx, *r.row.Branch)
		view.Branch = &Branch{row.Name, row.Status, row.Note}
	}
	if err != nil || r.row.Parent == nil {
		return err
	}
	restore, err := r.q.Restore(ctx, r.row.Seq)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	view.Restore = &Restore{restore.Undone}
	return err
}

func (r reading) nodes(ctx context.Context, view *Execution) error {
	rows, err := r.q.Nodes(ctx, r.row.Seq)
	view.Nodes = make(map[string]NodeState, len(rows))
	for _, row := range rows {
		state := NodeState{Status: seen(row.Status, r.abandoned), Taken: []int{}}
		if err := store.Decode(row.Taken, &state.Taken); err != nil {
			return err
		}
		view.Nodes[row.Path] = state
	}
	return err
}

func (r reading) attempts(ctx context.Context, view *Execution, withOutputs bool) error {
	rows, err := r.q.Attempts(ctx, db.AttemptsParams(r.span))
	if err != nil {
		return err
	}
	var outputs map[ArtifactRef]db.OutputsRow
	if withOutputs {
		if outputs, err = r.outputs(ctx); err != nil {
			return err
		}
	}
	view.Attempts = make([]Attempt, len(rows))
	for i, row := range rows {
		attempt := &view.Attempts[i]
		if *attempt, err = attemptView(row, r.abandoned); err != nil {
			return err
		}
		if attempt.Status == string(engine.Running) && view.Nodes[row.Node].Status == string(engine.Waiting) {
			attempt.Status = string(engine.Waiting)
		}
		if output, ok := outputs[ArtifactRef{row.Node, workflow.OutputName, int(row.Output)}]; ok {
			content, err := r.store.Content(workflow.OutputName, output.Kind, output.Text, output.Files)
			if err != nil {
				return err
			}
			attempt.Output = content.Text
		}
	}
	view.TokensIncomplete, view.Notices = slices.ContainsFunc(rows, store.Unmetered), []string{}
	said := map[string]bool{}
	for _, attempt := range view.Attempts {
		for _, notice := range attempt.Notices {
			if !said[notice] && len(said) < maxNotices {
				said[notice], view.Notices = true, append(view.Notices, attempt.Node+": "+notice)
			}
		}
	}
	if at := slices.IndexFunc(rows, func(a db.Attempt) bool { return store.Unmetered(a) && a.Output > 0 }); at >= 0 {
		view.Notices = append(view.Notices, "The agent of "+rows[at].Node+
			" reports no token usage, so its cost is unknown and no budget can be enforced for it. Its timeout and the other guards still apply.")
	}
	return nil
}

func (r reading) outputs(ctx context.Context) (map[ArtifactRef]db.OutputsRow, error) {
	rows, err := r.q.Outputs(ctx, db.OutputsParams(r.span))
	outputs := make(map[ArtifactRef]db.OutputsRow, len(rows))
	for _, row := range rows {
		outputs[ArtifactRef{row.Node, workflow.OutputName, int(row.Version)}] = row
	}
	return outputs, err
}
