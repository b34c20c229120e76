package service

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"baton/backend/store/db"
)

// ReworkTree lists an execution's whole family, depth first from the earliest that has not been deleted.
func (s *Service) ReworkTree(ctx context.Context, id string) ([]ExecutionSummary, error) {
	q := s.store.Queries()
	root, err := findExecution(ctx, q, id)
	if err != nil {
		return nil, err
	}
	for root.Parent != nil {
		parent, err := q.Execution(ctx, *root.Parent)
		if errors.Is(err, sql.ErrNoRows) {
			break
		}
		if err != nil {
			return nil, err
		}
		root = parent
	}
	family := []db.Execution{root}
	for i := 0; i < len(family); i++ {
		reworks, err := q.Reworks(ctx, &family[i].ID)
		if err != nil {
			return nil, err
		}
		family = slices.Insert(family, i+1, reworks...)
	}
	return s.summaries(ctx, family)
}
