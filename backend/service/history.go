package service

import (
	"context"
	"errors"
	"slices"
	"strings"

	"baton/backend/store/db"
)

const maxHistoryPage = 1000

// HistoryRequest asks for any stretch of the executions that match, newest first.
type HistoryRequest struct {
	Text   string `json:"text,omitempty"`   // in the title, the workflow's name or the id
	Status string `json:"status,omitempty"` // as it is stored, so running includes interrupted
	Offset int    `json:"offset"`
	Limit  int    `json:"limit"`
}

// History is a stretch of executions, and how many match in all.
type History struct {
	Total      int                `json:"total"`
	Executions []ExecutionSummary `json:"executions"`
}

// History serves a list that can be searched, and scrolled to any place.
func (s *Service) History(ctx context.Context, request HistoryRequest) (history History, err error) {
	if request.Offset < 0 || request.Limit < 1 || request.Limit > maxHistoryPage {
		return history, refuse("The offset must be 0 or more, and the limit from 1 to %d.", maxHistoryPage)
	}
	var rows []db.Execution
	err = s.store.Read(ctx, func(q *db.Queries) (err error) {
		history.Total, rows, err = matching(ctx, q, request)
		return err
	})
	if err == nil {
		history.Executions, err = s.summaries(ctx, rows)
	}
	return history, err
}

func matching(ctx context.Context, q *db.Queries, request HistoryRequest) (total int, rows []db.Execution, err error) {
	text := strings.TrimSpace(request.Text)
	if text == "" && request.Status == "" { // the common case reads no row that it does not return
		count, err := q.CountExecutions(ctx)
		if err == nil {
			rows, err = q.ExecutionsFrom(ctx, db.ExecutionsFromParams{Limit: int64(request.Limit), Offset: int64(request.Offset)})
		}
		return int(count), rows, err
	}
	all, err := q.MatchingExecutions(ctx, db.MatchingExecutionsParams{Status: request.Status, Text: text})
	if err == nil {
		rest := all[min(request.Offset, len(all)):]
		rows, err = q.ExecutionsAmong(ctx, rest[:min(request.Limit, len(rest))])
	}
	return len(all), rows, err
}

// LastResults lists the latest few executions of a workflow, which has none if it was never stored.
func (s *Service) LastResults(ctx context.Context, ref string) ([]ExecutionSummary, error) {
	const few = 5
	owner, err := s.stored(ctx, ref)
	if _, unknown := errors.AsType[*InputError](err); unknown {
		return []ExecutionSummary{}, nil
	}
	if err != nil {
		return nil, err
	}
	return s.Executions(ctx, ListRequest{Workflow: owner.ID, Limit: few})
}

// Driving counts the executions that closing this Service would interrupt.
func (s *Service) Driving(ctx context.Context) (int, error) {
	busy, err := s.store.Queries().BusyExecutions(ctx)
	now, cancel := context.WithCancel(ctx)
	cancel()
	return len(slices.DeleteFunc(busy, func(row db.BusyExecutionsRow) bool {
		_, err := s.runner.Wait(now, row.ID) // it would have to wait only for a driver in this process
		return !errors.Is(err, context.Canceled)
	})), err
}
