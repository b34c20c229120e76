package service

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"baton/backend/engine"
	"baton/backend/store/db"
)

// Pause lets the running attempts finish, and starts no other.
func (s *Service) Pause(ctx context.Context, id string) error {
	return s.control(ctx, id, engine.Pause)
}

// Step pauses, and lets one more attempt start.
func (s *Service) Step(ctx context.Context, id string) error { return s.control(ctx, id, engine.Step) }

// Stop halts what is running and ends the execution.
func (s *Service) Stop(ctx context.Context, id string) error { return s.control(ctx, id, engine.Stop) }

func (s *Service) control(ctx context.Context, id string, control engine.Control) error {
	if _, err := s.find(ctx, id); err != nil {
		return err
	}
	return s.runner.Submit(ctx, id, func(state *engine.State) (engine.Event, error) {
		if state.Status().Ended() {
			return nil, refuse("Execution %s has ended as %s, so there is nothing to %s.", id, state.Status(), control)
		}
		return engine.Controlled{Control: control}, nil
	})
}

// Resume goes on with a paused or interrupted execution. For a failed or stopped one it starts a
// rework of what was unfinished. It returns the id of the execution that goes on.
func (s *Service) Resume(ctx context.Context, id string) (string, error) {
	execution, err := s.find(ctx, id)
	switch status := engine.Status(execution.Status); {
	case err != nil:
		return "", err
	case status == engine.Completed:
		return "", refuse("Execution %s has completed, so there is nothing to resume. Rework it from a node instead.", id)
	case status.Ended():
		return s.resumeEnded(ctx, execution)
	}
	return id, s.runner.Submit(ctx, id, func(*engine.State) (engine.Event, error) {
		return engine.Controlled{Control: engine.Resume}, nil
	})
}

// Tell sends a person's message to a running agent. With no node, there must be only one.
func (s *Service) Tell(ctx context.Context, id, node, text string) error {
	if strings.TrimSpace(text) == "" {
		return refuse("The message is empty.")
	}
	if err := vetText("message", text); err != nil {
		return err
	}
	if _, err := s.find(ctx, id); err != nil {
		return err
	}
	if undriven, err := s.runner.IfUndriven(id, func() error {
		return refuse("No agent of execution %s is running, so none can be told anything.", id)
	}); undriven || err != nil {
		return err
	}
	return s.runner.Submit(ctx, id, func(state *engine.State) (engine.Event, error) {
		attempt, err := state.Listener(node)
		return engine.Told{Attempt: attempt, Text: text}, refusal(err)
	})
}

// find reads an execution's row, once any review whose time is up has been dealt with.
func (s *Service) find(ctx context.Context, id string) (db.Execution, error) {
	if err := s.expire(ctx); err != nil {
		return db.Execution{}, err
	}
	return findExecution(ctx, s.store.Queries(), id)
}

func findExecution(ctx context.Context, q *db.Queries, id string) (db.Execution, error) {
	execution, err := q.Execution(ctx, id)
	if errors.Is(err, sql.ErrNoRows) {
		err = refuseWithUsage("`baton list` shows them.", "There is no execution %q.", id)
	}
	return execution, err
}
