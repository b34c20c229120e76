package store

import (
	"context"
	"encoding/json"
	"fmt"

	"baton/backend/engine"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// Entry is one commit to an execution's log, while it is being made.
type Entry struct {
	journal *Journal
	q       *db.Queries
	at      int64
	records []record
	driven  bool
	before  standing

	// Only the last word on each node and each meter is written.
	moves   map[string]engine.NodeMoved
	metered map[int]bool

	shelved map[string]workflow.File
	release func()
}

// standing is the part of an execution's row that changes.
type standing struct {
	status  engine.Status
	busy    bool
	metered bool
	tokens  workflow.Tokens
}

func standingOf(state *engine.State) standing {
	s := standing{status: state.Status(), busy: state.Busy()}
	if tokens := state.Tokens(); tokens != nil {
		s.metered, s.tokens = true, *tokens
	}
	return s
}

// Apply folds an event into the state, and adds it and its projections to the entry. An ended
// execution takes no event.
func (e *Entry) Apply(ctx context.Context, event engine.Event) error {
	j := e.journal
	if j.State.Status().Ended() {
		return nil
	}
	if e.records == nil {
		e.moves, e.metered = map[string]engine.NodeMoved{}, map[int]bool{}
		if j.entries > 0 {
			e.before = standingOf(j.State)
		}
	}
	r := recordOf(event)
	err := r.rewrite(func(a workflow.Artifact) (workflow.Artifact, error) { return e.shelve(ctx, a) })
	if err == nil {
		e.records = append(e.records, r)
		err = e.project(ctx, event, j.fold(event))
	}
	if err != nil {
		return fmt.Errorf("record an event: %w", err)
	}
	return nil
}

// TakeUp returns the commands that are owed, which the caller must carry out once the entry is
// committed. prompt gives what each attempt will be told.
func (e *Entry) TakeUp(ctx context.Context, prompt func(engine.Start) string) ([]engine.Effect, error) {
	j := e.journal
	commands := j.owed
	j.owed, e.driven = nil, len(commands) > 0
	for _, command := range commands {
		if start, ok := command.(engine.Start); ok {
			if !j.Execution.Rehearsal {
				j.watches.start(start.Number)
			}
			if err := e.q.AddPrompt(ctx, db.AddPromptParams{ID: j.span.Row(start.Number), Text: prompt(start)}); err != nil {
				return nil, fmt.Errorf("record a prompt: %w", err)
			}
		}
	}
	return commands, nil
}

func (e *Entry) seal(ctx context.Context) error {
	if e.records == nil && !e.driven {
		return nil
	}
	j := e.journal
	events, err := json.Marshal(e.records)
	if err == nil && e.records != nil {
		err = e.flush(ctx)
	}
	if err == nil {
		j.entries++
		err = e.q.AddEntry(ctx, db.AddEntryParams{ID: j.span.Row(j.entries), At: e.at, Driven: e.driven, Events: events})
	}
	if err == nil && e.records != nil && !e.before.busy {
		err = e.q.AddWake(ctx, j.span.Row(j.entries))
	}
	if err != nil {
		return fmt.Errorf("append to the log: %w", err)
	}
	return nil
}

func (e *Entry) flush(ctx context.Context) error {
	j := e.journal
	for _, moved := range e.moves {
		row := db.PutNodeParams{Execution: j.Execution.Seq, Path: moved.Path, Status: string(moved.Status), Taken: encode(moved.Taken, moved.Taken != nil)}
		if err := e.q.PutNode(ctx, row); err != nil {
			return err
		}
	}
	for number := range e.metered {
		meter := j.meters[number]
		if err := e.q.MeterAttempt(ctx, db.MeterAttemptParams{ID: j.span.Row(number), Tokens: encode(meter.Tokens, true), Calls: int64(meter.Calls)}); err != nil {
			return err
		}
	}
	now := standingOf(j.State)
	if now == e.before {
		return nil
	}
	row := db.MoveExecutionParams{Seq: j.Execution.Seq, Status: string(now.status), Busy: now.busy, Tokens: encode(now.tokens, now.metered)}
	if now.status.Ended() {
		row.Reason, row.EndedAt = j.State.Reason(), &e.at
	}
	return e.q.MoveExecution(ctx, row)
}

func (e *Entry) close() {
	if e.release != nil {
		e.release()
	}
}
