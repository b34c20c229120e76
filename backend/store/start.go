package store

import (
	"context"
	"fmt"

	"baton/backend/engine"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// Start returns the command that began an attempt, by folding the log as far as that. An inherited
// attempt has none, and gives the zero value.
func (s *Store) Start(ctx context.Context, execution db.Execution, flow *workflow.Workflow, number int) (engine.Start, error) {
	j := s.newJournal(execution, flow)
	entries, err := s.Queries().Entries(ctx, db.EntriesParams(j.span))
	if err != nil {
		return engine.Start{}, fmt.Errorf("read the log: %w", err)
	}
	for _, entry := range entries {
		j.owed, entry.Driven = nil, false // so that what is owed is this entry's commands
		if err := j.replay(entry); err != nil {
			return engine.Start{}, fmt.Errorf("read entry %d of execution %s: %w", Number(entry.ID), execution.ID, err)
		}
		for _, command := range j.owed {
			if start, ok := command.(engine.Start); ok && start.Number == number {
				return start, nil
			}
		}
	}
	return engine.Start{}, nil
}
