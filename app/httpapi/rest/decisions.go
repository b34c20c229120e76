package rest

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"baton/backend/compat/dshevents"
	"baton/backend/service"
	"baton/backend/workflow"
)

// Done is the answer that has nothing to add.
type Done struct {
	OK bool `json:"ok"`
}

type Control struct {
	Cmd string `json:"cmd" jsonschema:"One of pause, resume, stop, step."`
}

func (s *server) control(r *http.Request, in Control) (Done, error) {
	act := map[string]func(context.Context, string) error{"pause": s.svc.Pause, "resume": s.svc.Unpause, "stop": s.svc.Stop, "step": s.svc.Step}[in.Cmd]
	if act == nil {
		return Done{}, invalid("cmd must be pause, resume, stop or step, not %q.", in.Cmd)
	}
	// Scripts stop what may have ended or gone meanwhile, and count on that being no error.
	if err := act(r.Context(), r.PathValue("id")); err != nil && !refused(err) {
		return Done{}, err
	}
	return Done{true}, nil
}

type Decision struct {
	TaskID  string  `json:"taskId"`
	Action  string  `json:"action" jsonschema:"One of accept, reject, edit, accept_after_edit, terminate, retry."`
	Comment string  `json:"comment,omitempty"`
	Content *string `json:"content,omitempty"`
	Kind    string  `json:"kind,omitempty" jsonschema:"The task's kind. Needed to accept anything but a gate."`
	Choice  string  `json:"choice,omitempty" jsonschema:"The id of one of the task's choices."`
}

type Decided struct {
	Done
	TaskStatus string `json:"taskStatus"`
}

var actions = map[string]workflow.Action{
	"accept": workflow.Accept, "reject": workflow.Reject, "edit": workflow.Edit, "accept_after_edit": workflow.Edit,
	"terminate": workflow.Terminate, "retry": workflow.Retry,
}

func (s *server) review(r *http.Request, in Decision) (Decided, error) {
	task, err := s.task(r, in.TaskID)
	decision := service.Decision{Review: task.ID, Action: actions[in.Action], Reason: in.Comment, To: in.Choice}
	switch {
	case err != nil:
		return Decided{}, err
	case decision.Action == "":
		return Decided{}, invalid("action must be accept, reject, edit, accept_after_edit, terminate or retry, not %q.", in.Action)
	case decision.Action == workflow.Edit && in.Content == nil:
		return Decided{}, invalid("An edit needs the new text as content.")
	case decision.Action == workflow.Edit:
		decision.Text = in.Content
	case decision.Action == workflow.Accept && !isGate(task) && in.Kind != task.Kind:
		// A script that accepts whatever waits must not grant a permission, or retry a failing agent for ever.
		return Decided{}, invalid("Task %s is not a gate: %s To accept it all the same, add \"kind\": %q.", task.ID, task.Message, task.Kind)
	}
	return Decided{Done{true}, dshevents.TaskStatus(decision.Action)}, s.decide(r.Context(), decision)
}

func (s *server) task(r *http.Request, id string) (service.Review, error) {
	e, err := s.svc.Timeline(r.Context(), r.PathValue("id"))
	if err != nil {
		return service.Review{}, err
	}
	for next, replaced := s.successors.Load(id); replaced; next, replaced = s.successors.Load(id) {
		id, _ = next.(string)
	}
	for _, review := range slices.Concat(e.Waiting, e.Decided) {
		if review.ID == id {
			return review, nil
		}
	}
	return service.Review{}, invalid("Execution %s has no task %q. Give the id of one of its reviewTasks or humanTasks as taskId.", e.ID, id)
}

// decide also fails if the review was asked again in place of being decided.
func (s *server) decide(ctx context.Context, decision service.Decision) error {
	if _, err := s.svc.Decide(ctx, decision); err != nil {
		return err
	}
	review, err := s.svc.Review(ctx, decision.Review)
	if err == nil && review.Status == "outdated" {
		return invalid("The files that task %s showed have changed since, so a new task has taken its place. Decide that one.", review.ID)
	}
	return err
}

type DecisionOnAll struct {
	Action  string `json:"action" jsonschema:"One of accept, reject."`
	Comment string `json:"comment,omitempty"`
}

type Processed struct {
	Done
	Processed int `json:"processed"`
}

func (s *server) reviewAll(r *http.Request, in DecisionOnAll) (Processed, error) {
	action := actions[in.Action]
	if action != workflow.Accept && action != workflow.Reject {
		return Processed{}, invalid("action must be accept or reject, not %q.", in.Action)
	}
	e, err := s.svc.Timeline(r.Context(), r.PathValue("id"))
	if err != nil {
		return Processed{}, err
	}
	gates := slices.DeleteFunc(e.Waiting, func(review service.Review) bool { return !isGate(review) })
	for _, gate := range gates {
		if !slices.Contains(gate.Actions, action) {
			return Processed{}, invalid("Task %s does not allow %s, so none was decided. Decide them one by one.", gate.ID, action)
		}
	}
	if action == workflow.Reject && strings.TrimSpace(in.Comment) == "" {
		in.Comment = "This was rejected. Check it again, and improve what you can."
	}
	done := Processed{Done: Done{true}}
	for _, gate := range gates {
		err := s.decide(r.Context(), service.Decision{Review: gate.ID, Action: action, Reason: in.Comment})
		if err == nil {
			done.Processed++
		} else if now, _ := s.svc.Review(r.Context(), gate.ID); now.Status != "withdrawn" && now.Status != "decided" {
			return done, err // one rejection withdraws the producer's other gates, which is no fault
		}
	}
	return done, nil
}

type Completion struct {
	TaskID  string `json:"taskId"`
	Content string `json:"content"`
	Note    string `json:"note,omitempty"`
}

func (s *server) humanTask(r *http.Request, in Completion) (Decided, error) {
	task, err := s.task(r, in.TaskID)
	decision := service.Decision{Review: task.ID, Action: workflow.Accept, Reason: in.Content}
	switch {
	case err != nil:
		return Decided{}, err
	case !isTask(task):
		return Decided{}, invalid("Task %s is a review, not a human task. Decide it with the review route.", task.ID)
	case strings.TrimSpace(in.Content) == "":
		return Decided{}, invalid("content is empty. Give the task's result, which the next nodes receive.")
	case slices.Contains(task.Actions, workflow.Edit) && (in.Note != "" || !slices.Contains(task.Actions, workflow.Accept)):
		decision.Action, decision.Text, decision.Reason = workflow.Edit, &in.Content, in.Note
	}
	return Decided{Done{true}, "completed"}, s.decide(r.Context(), decision)
}
