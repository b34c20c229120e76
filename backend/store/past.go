package store

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"baton/backend/engine"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// Past is an ended execution that another tool ran. That tool's rules were not the engine's, so no
// log could fold to its history: the projections are written as they are given, and the log holds
// only Plan.Started and a stop, from which a rework takes the results.
type Past struct {
	Plan
	ParentID           string // which need not exist
	Status             engine.Status
	Reason             string
	StartedAt, EndedAt time.Time
	Nodes              []engine.NodeMoved
	Attempts           []PastAttempt
	Artifacts          []PastArtifact // the request first
	Reviews            []PastReview
}

// PastAttempt is one run of an agent.
type PastAttempt struct {
	Node                  *workflow.Node
	Visit                 int
	Status                engine.Status
	Error                 string
	Output                int // the version that it gave, or 0
	Inherited, Superseded bool
	Tokens                *workflow.Tokens
	Notices               []string
	StartedAt, EndedAt    time.Time
}

// PastArtifact is one version of an output.
type PastArtifact struct {
	engine.ArtifactAdded
	At time.Time
}

// PastReview is a review that is closed.
type PastReview struct {
	engine.Review
	End                engine.ReviewEnd
	Decision           engine.Decided
	OpenedAt, ClosedAt time.Time
}

// WriteRepeatable is Write without the wait for the disk, for work that can be done again after a power cut.
func (s *Store) WriteRepeatable(ctx context.Context, write func(*db.Queries) error) error {
	return s.writer.transact(ctx, false, write)
}

// AddPast stores an execution within the caller's transaction, and returns its row. The caller holds the Contents.
func (s *Store) AddPast(ctx context.Context, q *db.Queries, past Past) (db.Execution, error) {
	execution, err := addExecution(ctx, q, past.Plan, past.StartedAt.UnixMicro())
	if err != nil {
		return execution, err
	}
	e := &Entry{journal: s.newJournal(execution, past.Flow), q: q}
	defer e.close()
	for _, a := range past.Artifacts {
		e.at = a.At.UnixMicro()
		err = errors.Join(err, e.addArtifact(ctx, a.ArtifactAdded))
	}
	for i, r := range past.Reviews {
		r.Number, e.at = i+1, r.OpenedAt.UnixMicro()
		err = errors.Join(err, e.addReview(ctx, r.Review))
		e.at = r.ClosedAt.UnixMicro()
		err = errors.Join(err, e.closeReview(ctx, engine.ReviewClosed{Review: r.Number, End: r.End}, r.Decision))
	}
	var total workflow.Tokens
	metered := false
	for i, a := range past.Attempts {
		err = errors.Join(err, e.addPastAttempt(ctx, i+1, a))
		if a.Tokens != nil {
			total.Input, total.Output, metered = total.Input+a.Tokens.Input, total.Output+a.Tokens.Output, true
		}
	}
	for _, n := range past.Nodes {
		err = errors.Join(err, q.PutNode(ctx, db.PutNodeParams{Execution: execution.Seq, Path: n.Path, Status: string(n.Status), Taken: encode(n.Taken, n.Taken != nil)}))
	}
	e.at = past.EndedAt.UnixMicro()
	return execution, errors.Join(err, e.addPastLog(ctx, past.Started),
		q.AdoptExecution(ctx, db.AdoptExecutionParams{Seq: execution.Seq, Parent: optional(past.ParentID)}),
		q.MoveExecution(ctx, db.MoveExecutionParams{Seq: execution.Seq, Status: string(past.Status), Reason: past.Reason, Tokens: encode(total, metered), EndedAt: &e.at}))
}

func (e *Entry) addPastAttempt(ctx context.Context, number int, a PastAttempt) error {
	id, row := e.journal.span.Row(number), attemptRow(engine.Key{Number: number, Path: a.Node.ID, Visit: a.Visit, Try: 1}, a.Node)
	row.Model, row.Inherited, e.at = "", a.Inherited, a.StartedAt.UnixMicro()
	return errors.Join(e.addAttempt(ctx, row), e.q.EndPastAttempt(ctx, db.EndPastAttemptParams{
		ID: id, Status: string(a.Status), Superseded: a.Superseded, Output: int64(a.Output), Tokens: encode(a.Tokens, a.Tokens != nil),
		Notices: encode(a.Notices, a.Notices != nil), Error: optional(a.Error), EndedAt: new(a.EndedAt.UnixMicro()), Worked: a.EndedAt.Sub(a.StartedAt).Microseconds(),
	}))
}

func (e *Entry) addPastLog(ctx context.Context, started engine.Started) error {
	started.Paused = true // so that no attempt begins before the stop
	records := []record{recordOf(started), recordOf(engine.Controlled{Control: engine.Stop})}
	if err := records[0].rewrite(func(a workflow.Artifact) (workflow.Artifact, error) { return e.shelve(ctx, a) }); err != nil {
		return err
	}
	events, err := json.Marshal(records)
	if err != nil {
		return err
	}
	return e.q.AddEntry(ctx, db.AddEntryParams{ID: e.journal.span.Row(1), At: e.at, Driven: true, Events: events})
}
