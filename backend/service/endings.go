package service

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"baton/backend/store/db"
)

// Endings finds the executions that end after it is made, in this process or another, each once.
type Endings struct {
	service *Service
	newest  int64
	unended []int64
}

// Endings starts to look for executions that end.
func (s *Service) Endings(ctx context.Context) (*Endings, error) {
	e := &Endings{service: s}
	return e, s.store.Read(ctx, func(q *db.Queries) (err error) {
		if e.newest, err = q.NthLatestExecution(ctx, 0); err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		e.unended, err = q.UnendedExecutions(ctx)
		return err
	})
}

// Take returns those that have ended since the last call, oldest first.
func (e *Endings) Take(ctx context.Context) ([]ExecutionSummary, error) {
	q := e.service.store.Queries()
	started, err := q.ExecutionsAfter(ctx, e.newest)
	if err != nil {
		return nil, err
	}
	for _, seq := range started {
		e.newest, e.unended = seq, append(e.unended, seq)
	}
	rows, err := q.ExecutionsAmong(ctx, e.unended)
	if err != nil {
		return nil, err
	}
	var ended []db.Execution
	e.unended = e.unended[:0]
	for _, row := range slices.Backward(rows) {
		if row.EndedAt == nil {
			e.unended = append(e.unended, row.Seq)
		} else {
			ended = append(ended, row)
		}
	}
	return e.service.summaries(ctx, ended)
}
