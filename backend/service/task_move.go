package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"baton/backend/engine"
	"baton/backend/task"
	"baton/backend/workflow"
)

// MoveTask asks that a task go to a column or, with none, up to its next gate. It never decides a
// review. A move that a gate forbids is no error: the outcome names the gate.
func (s *Service) MoveTask(ctx context.Context, move TaskMove) (TaskOutcome, error) {
	if move.To != "" && move.To != task.Archived && !slices.Contains(task.Columns, move.To) {
		return TaskOutcome{}, refuse("%q is not a column. Use %s or %s.", move.To, strings.Join(task.Columns, ", "), task.Archived)
	}
	return s.askOfTask(ctx, move.Task, func(l *ledger) (*task.Gate, error) { return l.move(ctx, move) })
}

func (s *Service) askOfTask(ctx context.Context, id string, ask func(*ledger) (*task.Gate, error)) (outcome TaskOutcome, err error) {
	outcome.Task, err = s.changeTask(ctx, id, func(l *ledger) (err error) {
		l.Settle(len(l.waiting) > 0)
		if outcome.Gate, err = ask(l); outcome.Gate == nil {
			if err == nil && !l.Finished() {
				outcome.Execution = l.Execution
			}
		} else if outcome.Gate.Review == "" && len(l.waiting) > 0 && outcome.Gate.Name != task.GateOrder {
			outcome.Gate.Review = l.waiting[0].ID
		}
		return err
	})
	return outcome, err
}

func (l *ledger) move(ctx context.Context, move TaskMove) (*task.Gate, error) {
	if gate := l.Obstacle(); gate != nil {
		return gate, nil
	}
	from, to := slices.Index(task.Columns, l.Column), slices.Index(task.Columns, move.To)
	switch {
	case move.SkipPlanning && l.PlanGate() == nil:
		return nil, refuse("%s has no planning to skip.", l.Slug)
	case move.To == task.Archived:
		return l.archive(ctx, move.Strict)
	case move.To == l.Column:
		return nil, nil //nolint:nilnil // nothing forbids staying
	case move.To != "" && to < from:
		return &task.Gate{Name: task.GateOrder, Message: "A task does not move backwards.", Remedy: "Reject its work at a review, or rework its execution from an earlier node."}, nil
	case l.Status == task.Completed:
		return &task.Gate{Name: task.GateOrder, Message: "The task is completed.", Remedy: "Archive it."}, nil
	case move.To == task.Completed || l.Finished():
		return l.complete(ctx, move.Strict)
	case move.To == task.InReview:
		return l.ClosingGate(), nil
	case move.To == task.InProgress && l.PlanGate() != nil && !move.SkipPlanning:
		return l.PlanGate(), nil
	case !l.Started() || move.SkipPlanning:
		return l.start(ctx, move)
	}
	return l.goOn(ctx)
}

// goOn resumes the task's execution, unless that is at work or only waits for a person.
func (l *ledger) goOn(ctx context.Context) (gate *task.Gate, err error) {
	for _, step := range l.Steps {
		if reason, held := l.Holds[step.ID]; held && step.Status == task.Blocked {
			return &task.Gate{Name: task.GateBlocked, Message: "A person has blocked a step.", Remedy: "Unblock it.", Items: []string{step.ID + " " + step.Title + ": " + reason}}, nil
		}
	}
	if status := engine.Status(l.ExecutionStatus); status != engine.Running && status != engine.Waiting {
		var id string
		if id, err = l.service.Resume(ctx, l.Execution); err == nil && id != l.Execution {
			l.Follow(id)
			l.note("started", id, "")
		}
	}
	return nil, err
}

// MoveStep asks that a step take another status. Where a review waits at the step, this decides it.
func (s *Service) MoveStep(ctx context.Context, move StepMove) (TaskOutcome, error) {
	if err := vetText("reason", move.Reason); err != nil {
		return TaskOutcome{}, err
	}
	return s.askOfTask(ctx, move.Task, func(l *ledger) (*task.Gate, error) { return l.moveStep(ctx, move) })
}

func (l *ledger) moveStep(ctx context.Context, move StepMove) (*task.Gate, error) {
	at := slices.IndexFunc(l.Steps, func(step task.Step) bool { return step.ID == move.Step })
	if at < 0 {
		return nil, refuse("%s has no step %q.", l.Slug, move.Step)
	}
	step, reason := &l.Steps[at], strings.TrimSpace(move.Reason)
	if move.To == task.Pending && step.Status == task.Blocked {
		move.To = task.InProgress
	}
	if gate := l.StepGate(*step, move.To, move.Waive); gate != nil {
		return gate, nil
	}
	_, held := l.Holds[step.ID]
	if sendsBack := step.Status == task.Verifying && move.To == task.InProgress; reason == "" && (move.To == task.Blocked || move.Waive || sendsBack) {
		return nil, refuse("That move of the step %s needs a reason.", step.ID)
	}
	if step.Review != "" && !held {
		return nil, l.decideStep(ctx, *step, move.To, reason)
	}

	l.MoveStep(step, move.To, reason)
	switch {
	case !l.Started() || l.Finished() || move.To == task.Completed || len(l.Holds) > 0 && move.To != task.Blocked:
		return nil, nil //nolint:nilnil // nothing forbade it
	case move.To != task.Blocked:
		_, err := l.service.Resume(ctx, l.Execution)
		return nil, err
	case engine.Status(l.ExecutionStatus).Ended():
		return nil, nil //nolint:nilnil // nothing forbade it
	}
	return nil, l.service.Pause(ctx, l.Execution)
}

func (l *ledger) decideStep(ctx context.Context, step task.Step, to, reason string) error {
	review := l.waiting[slices.IndexFunc(l.waiting, func(r Review) bool { return r.ID == step.Review })]
	decision := Decision{Review: review.ID, Action: workflow.Accept, Reason: reason}
	switch {
	case to == task.Completed && step.Status == task.Blocked && review.Kind == string(engine.KindDeadEnd):
		decision.To = "end"
	case to == task.Completed && step.Status == task.Verifying:
	case step.Status == task.Verifying:
		decision.Action = workflow.Reject
	case to == task.InProgress && slices.Contains(review.Actions, workflow.Retry):
		decision.Action = workflow.Retry
	case to == task.InProgress && (review.Kind == string(engine.KindTask) || review.Kind == string(engine.KindQuestion)):
	default:
		return refuse("The step %s waits for the review %s. Decide that.", step.ID, review.ID)
	}
	_, err := l.service.Decide(ctx, decision)
	return err
}

// abandon ends the task's execution and closes its worktree. The branch itself stays.
func (l *ledger) abandon(ctx context.Context) (err error) {
	s, status := l.service, engine.Status(l.ExecutionStatus)
	if status == engine.Running {
		return refuse("Execution %s is at work on %s. Let it reach a gate, or stop it.", l.Execution, l.Slug)
	}
	if l.Execution != "" && !status.Ended() {
		if err = s.Stop(ctx, l.Execution); err == nil {
			_, err = s.Wait(ctx, l.Execution)
		}
	}
	if err == nil && l.Branch != "" {
		err = s.CloseBranch(ctx, l.Execution)
	}
	if err != nil {
		return fmt.Errorf("end execution %s: %w", l.Execution, err)
	}
	l.waiting = nil
	return nil
}
