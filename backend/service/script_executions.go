package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"baton/backend/compat/dshevents"
	"baton/backend/compat/dshworkflow"
	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// Rehearses reports whether every execution that this process starts is a rehearsal.
func (s *Service) Rehearses() bool { return s.options.Rehearse }

// Unpause is Resume, but it starts no rework of an execution that has ended.
func (s *Service) Unpause(ctx context.Context, id string) error {
	return s.control(ctx, id, engine.Resume)
}

// ScriptNames returns the ids by which a script knows the parts of an execution, and the definition that it runs.
func (s *Service) ScriptNames(ctx context.Context, id string) (*dshevents.Names, json.RawMessage, error) {
	execution, err := findExecution(ctx, s.store.Queries(), id)
	if err != nil {
		return nil, nil, err
	}
	return s.namesOf(ctx, execution)
}

func (s *Service) namesOf(ctx context.Context, execution db.Execution) (*dshevents.Names, json.RawMessage, error) {
	flow, err := s.flowOf(ctx, execution)
	if err != nil {
		return nil, nil, err
	}
	view, err := s.DshRevision(ctx, execution.Workflow, int(execution.Revision))
	if err != nil {
		return nil, nil, err
	}
	var def struct{ Loops []dshworkflow.Loop }
	err = json.Unmarshal(view.Definition, &def)
	return dshevents.NewNames(view.ID, flow, view.Names, def.Loops), view.Definition, err
}

// Output is a version of an artifact, with its text.
type Output struct {
	Artifact
	Attempt int // that gave it, or 0 if none of this execution did
}

// Outputs lists all of an execution's, oldest first.
func (s *Service) Outputs(ctx context.Context, id string) (outputs []Output, err error) {
	err = s.store.Read(ctx, func(q *db.Queries) error {
		execution, err := findExecution(ctx, q, id)
		if err != nil {
			return err
		}
		span := store.SpanOf(execution.Seq)
		attempts, err := q.Attempts(ctx, db.AttemptsParams(span))
		if err != nil {
			return err
		}
		givers := map[ArtifactRef]int{}
		for _, a := range attempts {
			if !a.Inherited {
				givers[ArtifactRef{a.Node, workflow.OutputName, int(a.Output)}] = store.Number(a.ID)
			}
		}
		rows, err := q.WholeArtifacts(ctx, db.WholeArtifactsParams(span))
		outputs = make([]Output, len(rows))
		for i := 0; i < len(rows) && err == nil; i++ {
			outputs[i].Artifact, _, err = s.wholeArtifact(rows[i])
			outputs[i].Attempt = givers[outputs[i].ArtifactRef]
		}
		return err
	})
	return outputs, err
}

// RankedExecution is an execution as a script lists it.
type RankedExecution struct {
	ExecutionSummary
	Rank      int    // among those of its workflow, from 1
	Request   string // its first 120 characters
	UpdatedAt time.Time
}

// RankedExecutions lists what Executions does.
func (s *Service) RankedExecutions(ctx context.Context, request ListRequest) ([]RankedExecution, error) {
	summaries, err := s.Executions(ctx, request)
	if err != nil {
		return nil, err
	}
	q := s.store.Queries()
	rows, err := q.Glimpses(ctx, listOf(summaries, func(e ExecutionSummary) string { return e.ID }))
	glimpses, ranks := make(map[string]db.GlimpsesRow, len(rows)), map[string]int64{}
	for _, row := range rows {
		glimpses[row.ID] = row
	}
	return listOf(summaries, func(e ExecutionSummary) RankedExecution {
		glimpse := glimpses[e.ID]
		if ranks[e.WorkflowID]--; ranks[e.WorkflowID] < 0 {
			var failure error
			ranks[e.WorkflowID], failure = q.RankOfExecution(ctx, db.RankOfExecutionParams{Workflow: e.WorkflowID, StartedAt: e.StartedAt.UnixMicro(), Seq: glimpse.Seq})
			err = errors.Join(err, failure)
		}
		// A long request is kept in the content store.
		return RankedExecution{e, int(ranks[e.WorkflowID]), cmp.Or(glimpse.Request, e.Title), time.UnixMicro(glimpse.UpdatedAt)}
	}), err
}

// stopPatience is how long the deletion of a workflow waits for its agents to halt.
const stopPatience = 30 * time.Second

// PurgeWorkflow stops a saved workflow's executions, and deletes them with it. It says how many there were.
func (s *Service) PurgeWorkflow(ctx context.Context, id string) (int, error) {
	var ids []string
	for deadline := time.Now().Add(stopPatience); ; time.Sleep(busyPoll) {
		rows, err := s.store.Queries().ExecutionsOf(ctx, db.ExecutionsOfParams{Workflow: id, StartedAt: 1 << 62, Limit: -1})
		if err != nil {
			return 0, err
		}
		live := false
		for _, row := range rows {
			if row.EndedAt == nil {
				live = true
				_ = s.Stop(ctx, row.ID) // Delete says what is wrong with one that does not end
			}
		}
		if ids = listOf(rows, func(row db.Execution) string { return row.ID }); !live || time.Now().After(deadline) {
			break
		}
	}
	for _, id := range ids {
		_, _ = s.Wait(ctx, id) // its driver may still be tidying up
	}
	if err := s.Delete(ctx, ids); err != nil {
		return 0, err
	}
	return len(ids), s.DeleteWorkflow(ctx, id)
}

// Cancelled reports whether a person stopped an execution that has stopped. An imported one then has no reason.
func (e ExecutionSummary) Cancelled() bool {
	return e.Error == nil || *e.Error == engine.StoppedByPerson
}

// TimedOut reports whether an execution ended because the time for a review ran out.
func (e ExecutionSummary) TimedOut() bool { return e.Error != nil && engine.EndedByExpiry(*e.Error) }
