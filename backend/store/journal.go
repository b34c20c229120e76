package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"baton/backend/engine"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// Journal is one execution's log, with the state that it folds to. It is not safe for concurrent use.
type Journal struct {
	Execution db.Execution // only the columns that never change are kept current
	Flow      *workflow.Workflow
	State     *engine.State

	store     *Store
	span      Span
	entries   int
	artifacts int             // how many rows there are, or 0 when that must be looked up
	owed      []engine.Effect // commands that no driver has taken up
	meters    map[int]engine.AttemptMetered
	watches   stopwatches
	witness   func(engine.Event, []engine.Effect) // set by a Chronicle
}

// Plan is an execution that does not exist yet.
type Plan struct {
	ID         string
	Flow       *workflow.Workflow
	Revision   Revision // zero to keep Definition as the next revision of an unsaved workflow
	Definition Definition
	Title      string
	Dir        string
	Project    string
	Branch     *string      // its id
	NewBranch  string       // its name, if this execution is its first
	Restored   *engine.Span // by the restore that it begins with
	Agent      string
	Rehearsal  bool
	Started    engine.Started
	Delivery   string                  // that it works for
	Also       func(*db.Queries) error // unless nil, is committed with the execution

	Parent     *db.Execution // of a rework
	ParentNode string
	Continues  bool // it resumes its parent, which only one rework may
}

// ErrContinued is Create's error for a plan that resumes an execution which has been resumed before.
var ErrContinued = errors.New("the execution has already been resumed")

func (s *Store) newJournal(execution db.Execution, flow *workflow.Workflow) *Journal {
	return &Journal{
		Execution: execution, Flow: flow, State: engine.New(flow),
		store: s, span: SpanOf(execution.Seq), meters: map[int]engine.AttemptMetered{}, watches: stopwatches{},
	}
}

// Create stores an execution with its first event.
func (s *Store) Create(ctx context.Context, plan Plan) (*Journal, error) {
	entry := &Entry{at: time.Now().UnixMicro()}
	defer entry.close()
	err := s.writer.transact(ctx, false, func(q *db.Queries) error {
		execution, err := addExecution(ctx, q, plan, entry.at)
		if err != nil {
			return err
		}
		if plan.Also != nil {
			err = plan.Also(q)
		}
		if err == nil && plan.Delivery != "" {
			err = q.MarkDelivery(ctx, db.MarkDeliveryParams{ID: plan.Delivery, Live: true})
		}
		if err != nil {
			return err
		}
		entry.q, entry.journal = q, s.newJournal(execution, plan.Flow)
		if err := entry.Apply(ctx, plan.Started); err != nil {
			return err
		}
		return entry.seal(ctx)
	})
	return entry.journal, err
}

func addExecution(ctx context.Context, q *db.Queries, plan Plan, at int64) (execution db.Execution, err error) {
	if plan.Revision == (Revision{}) {
		if plan.Revision, err = revise(ctx, q, false, plan.Flow.Name, plan.Definition); err != nil {
			return execution, err
		}
	}
	if plan.NewBranch != "" {
		if err := q.AddBranch(ctx, db.AddBranchParams{ID: *plan.Branch, Name: plan.NewBranch}); err != nil {
			return execution, err
		}
	}
	row := db.AddExecutionParams{
		ID: plan.ID, Workflow: plan.Revision.Workflow, Revision: plan.Revision.Number, Name: plan.Flow.Name,
		Title: plan.Title, Dir: plan.Dir, Project: plan.Project, Branch: plan.Branch, Agent: plan.Agent, Rehearsal: plan.Rehearsal,
		ParentNode: plan.ParentNode, Continues: plan.Continues, StartedAt: at, Delivery: plan.Delivery,
	}
	if plan.Parent == nil {
		return q.AddExecution(ctx, row)
	}
	row.Parent = &plan.Parent.ID
	if _, err := q.Execution(ctx, plan.Parent.ID); err != nil {
		return execution, fmt.Errorf("find the execution to rework: %w", err)
	}
	if _, err := q.Continuation(ctx, row.Parent); plan.Continues && err == nil {
		return execution, ErrContinued
	}
	if execution, err = q.AddExecution(ctx, row); err != nil {
		return execution, err
	}
	if span := plan.Restored; span != nil {
		if err := q.PutRestore(ctx, db.PutRestoreParams{Execution: execution.Seq, Base: span.From, Tip: span.To}); err != nil {
			return execution, err
		}
	}
	// A rework has its own copy of every version, so that it stays whole when its parent is deleted.
	from := SpanOf(plan.Parent.Seq)
	return execution, errors.Join(
		q.InheritArtifacts(ctx, db.InheritArtifactsParams{Shift: SpanOf(execution.Seq).Low - from.Low, Low: from.Low, High: from.High}),
		q.InheritContents(ctx, db.InheritContentsParams{Heir: execution.Seq, Parent: plan.Parent.Seq}),
	)
}

// Replay reads an execution's log. The error for one that does not exist is sql.ErrNoRows.
func (s *Store) Replay(ctx context.Context, id string) (*Journal, error) {
	execution, err := s.Queries().Execution(ctx, id)
	if err != nil {
		return nil, err
	}
	definition, err := s.Definition(ctx, Revision{execution.Workflow, execution.Revision})
	if err != nil {
		return nil, err
	}
	flow, problems := definition.Load()
	if len(problems) > 0 {
		return nil, fmt.Errorf("the workflow of execution %s no longer loads: %s", id, problems[0].Message)
	}
	j := s.newJournal(execution, flow)
	_, err = j.CatchUp(ctx)
	return j, err
}

// CatchUp folds in what others have appended, and reports whether there was anything.
func (j *Journal) CatchUp(ctx context.Context) (bool, error) {
	before := j.entries
	err := j.catchUp(context.WithoutCancel(ctx), j.store.Queries())
	return j.entries > before, err
}

func (j *Journal) catchUp(ctx context.Context, q *db.Queries) error {
	entries, err := q.Entries(ctx, db.EntriesParams{Low: j.span.Row(j.entries), High: j.span.High})
	if err != nil {
		return fmt.Errorf("read the log: %w", err)
	}
	for _, entry := range entries {
		if err := j.replay(entry); err != nil {
			return fmt.Errorf("read entry %d of execution %s: %w", Number(entry.ID), j.Execution.ID, err)
		}
	}
	return nil
}

func (j *Journal) replay(entry db.Entry) error {
	var records []record
	if err := json.Unmarshal(entry.Events, &records); err != nil {
		return err
	}
	for _, r := range records {
		if err := r.rewrite(j.store.unshelve); err != nil {
			return err
		}
		event, err := r.event()
		if err != nil {
			return err
		}
		if effects := j.fold(event); j.witness != nil {
			j.witness(event, effects)
		}
	}
	if entry.Driven {
		j.owed = nil
	}
	j.entries, j.artifacts = Number(entry.ID), 0
	return nil
}

func (j *Journal) fold(event engine.Event) []engine.Effect {
	effects := j.State.Apply(event)
	j.watches.observe(event, effects)
	for _, effect := range effects {
		switch e := effect.(type) {
		case engine.Start, engine.Halt, engine.Sleep, engine.Reply, engine.Relay:
			j.owed = append(j.owed, effect)
		case engine.AttemptMetered:
			j.meters[e.Attempt] = e
		}
	}
	return effects
}

// Fresh reports whether the log holds nothing but its first entry.
func (j *Journal) Fresh() bool { return j.entries == 1 }

// Owes reports whether the log holds commands that no driver has taken up.
func (j *Journal) Owes() bool { return len(j.owed) > 0 }

// CutOff lists the live attempts that a driver took up. To a new driver, they died with the last.
func (j *Journal) CutOff() []int {
	unstarted := map[int]bool{}
	for _, command := range j.owed {
		if start, ok := command.(engine.Start); ok {
			unstarted[start.Number] = true
		}
	}
	var cutOff []int
	for _, number := range j.State.Live() {
		if !unstarted[number] {
			cutOff = append(cutOff, number)
		}
	}
	return cutOff
}

// Append commits one entry. fill sees the state with every earlier entry folded in, and nobody can
// append while it runs. If it fails before its first Apply, the Journal can be used again; after any
// other error the Journal is ahead of the log, and must be dropped.
func (j *Journal) Append(ctx context.Context, synced bool, fill func(*Entry) error) error {
	entry := &Entry{journal: j}
	defer entry.close()
	return j.store.writer.transact(ctx, synced, func(q *db.Queries) error {
		if err := j.catchUp(ctx, q); err != nil {
			return err
		}
		entry.q, entry.at = q, time.Now().UnixMicro()
		if err := fill(entry); err != nil {
			return err
		}
		return entry.seal(ctx)
	})
}

func (j *Journal) nextArtifact(ctx context.Context, q *db.Queries) (int64, error) {
	if j.artifacts == 0 {
		last, err := q.LastArtifact(ctx, db.LastArtifactParams(j.span))
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return 0, err
		}
		j.artifacts = Number(last)
	}
	j.artifacts++
	return j.span.Row(j.artifacts), nil
}
