package service

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/store/db"
)

const (
	defaultPage = 50
	maxNotices  = 20 // the rest are on their attempts only
)

// Executions lists a page of executions, newest first.
func (s *Service) Executions(ctx context.Context, request ListRequest) ([]ExecutionSummary, error) {
	if request.Limit < 0 {
		return nil, refuse("The limit must be 1 or more.")
	}
	q, limit := s.store.Queries(), int64(cmp.Or(request.Limit, defaultPage))
	before, err := db.Execution{StartedAt: math.MaxInt64}, s.expire(ctx)
	if err == nil && request.Before != "" {
		before, err = findExecution(ctx, q, request.Before)
	}
	var rows []db.Execution
	switch {
	case err != nil:
	case request.Workflow != "":
		rows, err = q.ExecutionsOf(ctx, db.ExecutionsOfParams{Workflow: request.Workflow, StartedAt: before.StartedAt, Seq: before.Seq, Limit: limit})
	default:
		rows, err = q.Executions(ctx, db.ExecutionsParams{StartedAt: before.StartedAt, Seq: before.Seq, Limit: limit})
	}
	if err != nil {
		return nil, err
	}
	return s.summaries(ctx, rows)
}

func (s *Service) summaries(ctx context.Context, rows []db.Execution) ([]ExecutionSummary, error) {
	summaries := make([]ExecutionSummary, len(rows))
	for i, row := range rows {
		err := s.observe(ctx, row, func(_ *db.Queries, row db.Execution, abandoned bool) (err error) {
			summaries[i], err = summary(row, abandoned)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return summaries, nil
}

// observe reads an execution at one moment, knowing whether it is abandoned: in need of a driver
// that it does not have.
func (s *Service) observe(ctx context.Context, row db.Execution, read func(q *db.Queries, row db.Execution, abandoned bool) error) error {
	if row.EndedAt != nil {
		return read(s.store.Queries(), row, false) // it never changes again
	}
	snapshot := func(undriven bool) error {
		return s.store.Read(ctx, func(q *db.Queries) error {
			row, err := findExecution(ctx, q, row.ID)
			if err != nil {
				return err
			}
			return read(q, row, undriven && row.Busy)
		})
	}
	if row.Busy {
		if undriven, err := s.runner.IfUndriven(row.ID, func() error { return snapshot(true) }); undriven || err != nil {
			return err
		}
	}
	return snapshot(false)
}

func summary(row db.Execution, abandoned bool) (ExecutionSummary, error) {
	view := ExecutionSummary{
		ID: row.ID, Workflow: row.Name, WorkflowID: row.Workflow, Revision: int(row.Revision), Dir: row.Dir, Project: row.Project, Agent: row.Agent,
		Rehearsal: row.Rehearsal, Status: seen(row.Status, abandoned), Title: row.Title, Delivery: row.Delivery,
		StartedAt: time.UnixMicro(row.StartedAt), EndedAt: moment(row.EndedAt),
	}
	if row.Reason != "" {
		view.Error = &row.Reason
	}
	if row.Parent != nil {
		view.Parent = &Parent{Execution: *row.Parent, Node: row.ParentNode}
	}
	return view, store.Decode(row.Tokens, &view.Tokens)
}

// seen is a stored status as a person sees it: nothing is running that nobody drives.
func seen(status string, abandoned bool) string {
	if abandoned && status == string(engine.Running) {
		return string(engine.Interrupted)
	}
	return status
}

func moment(micros *int64) *time.Time {
	if micros == nil {
		return nil
	}
	return new(time.UnixMicro(*micros))
}

// Execution returns an execution in full.
func (s *Service) Execution(ctx context.Context, id string) (Execution, error) {
	return s.execution(ctx, id, true)
}

// Timeline is Execution without the attempts' outputs.
func (s *Service) Timeline(ctx context.Context, id string) (Execution, error) {
	return s.execution(ctx, id, false)
}

func (s *Service) execution(ctx context.Context, id string, withOutputs bool) (view Execution, err error) {
	row, err := s.find(ctx, id)
	if err != nil {
		return view, err
	}
	err = s.observe(ctx, row, func(q *db.Queries, row db.Execution, abandoned bool) (err error) {
		if view.ExecutionSummary, err = summary(row, abandoned); err != nil {
			return err
		}
		if fault := s.runner.Fault(id); abandoned && fault != nil {
			view.Error = new(messageOf(fault))
		}
		r := reading{s, q, row, store.SpanOf(row.Seq), abandoned}
		return errors.Join(r.request(ctx, &view), r.reviews(ctx, &view), r.nodes(ctx, &view), r.folder(ctx, &view), r.attempts(ctx, &view, withOutputs))
	})
	if err != nil {
		return view, err
	}
	reworks, err := s.store.Queries().Reworks(ctx, &id)
	if err == nil {
		view.Reworks, err = s.summaries(ctx, reworks)
	}
	return view, err
}
