package store

import (
	"context"
	"fmt"
	"time"

	"baton/backend/engine"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// Chronicle follows an execution's log from outside, for whoever retells it. It is not safe for concurrent use.
type Chronicle struct{ journal *Journal }

// Witness is told of each event in a log, with what followed from it and the state after it.
type Witness func(at time.Time, event engine.Event, effects []engine.Effect, after *engine.State)

// DamageError is a log that cannot be read, however often that is tried.
type DamageError struct{ error }

// Chronicle returns a Chronicle that stands before the first entry.
func (s *Store) Chronicle(execution db.Execution, flow *workflow.Workflow) Chronicle {
	return Chronicle{s.newJournal(execution, flow)}
}

// Read folds in the entries since the last call. After each it says whether that left the execution at rest,
// in which case the next one with an event is listed in the table of wakes.
func (c Chronicle) Read(ctx context.Context, witness Witness, sealed func(resting bool)) error {
	j := c.journal
	entries, err := j.store.Queries().Entries(ctx, db.EntriesParams{Low: j.span.Row(j.entries), High: j.span.High})
	if err != nil {
		return fmt.Errorf("read the log: %w", err)
	}
	for _, entry := range entries {
		j.witness = func(event engine.Event, effects []engine.Effect) {
			witness(time.UnixMicro(entry.At), event, effects, j.State)
		}
		if err := j.replay(entry); err != nil {
			return &DamageError{err}
		}
		sealed(!j.State.Busy())
	}
	return nil
}

// SeqOf returns the sequence number of the execution that a row belongs to.
func SeqOf(id int64) int64 { return id >> numberBits }
