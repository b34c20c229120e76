package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"baton/backend/service"
	"baton/backend/workflow"
)

const (
	defaultWait  = 30 // seconds
	longestWait  = 55 // clients give up on a call after a minute
	haltPatience = 10 * time.Second
	shownRows    = 20
	shownBytes   = 20_000 // of a text
)

// inputs are the values of a workflow's run inputs.
type inputs map[string]any

// typed gives them as a person would type them.
func (in inputs) typed() map[string][]string {
	typed := map[string][]string{}
	for name, value := range in {
		text, _ := json.Marshal(value) //nolint:errchkjson // it was read as JSON
		if plain, ok := value.(string); ok {
			text = []byte(plain)
		}
		typed[name] = []string{string(text)}
	}
	return typed
}

// InProject is the folder that a call is about.
type InProject struct {
	Dir string `json:"dir,omitempty" jsonschema:"The project folder, as a full path. Default: the folder that this server was started in."`
}

type startInput struct {
	WorkflowID string `json:"workflow_id" jsonschema:"An enabled workflow's id or name, or template:ID for a built-in template. A draft or a graph must first be saved, and enabled by a person."`
	Request    string `json:"request,omitempty" jsonschema:"What the user wants done. Every agent of the workflow is told it."`
	Inputs     inputs `json:"inputs,omitempty" jsonschema:"Values of the workflow's run inputs, by name."`
	InProject
	Agent    string `json:"agent,omitempty" jsonschema:"Default: the user's default agent."`
	Rehearse bool   `json:"rehearse,omitempty" jsonschema:"Simulate agents and checks. Unlike a dry run, it is listed and its reviews wait."`
}

// OfExecution names an execution.
type OfExecution struct {
	ExecutionID string `json:"execution_id" jsonschema:"From an earlier answer, or from list_executions."`
}

type watchInput struct {
	OfExecution
	WaitSeconds *int   `json:"wait_seconds,omitempty" jsonschema:"How long to wait while it is running: default 30, at most 55, 0 to look at once."`
	Node        string `json:"node,omitempty" jsonschema:"Also give this node's latest output."`
}

type stopInput struct {
	OfExecution
	Pause bool `json:"pause,omitempty" jsonschema:"Let running attempts finish and start no more, in place of ending it."`
}

type pageInput struct {
	Limit  int    `json:"limit,omitempty" jsonschema:"Default 20."`
	Before string `json:"before,omitempty" jsonschema:"The last id of the page before."`
}

func (s *server) addExecutionTools() {
	add(s, tool{"start_execution", "Start an enabled workflow or a built-in template in a project, and return at once. It runs while this server does, and can be resumed if that ends.", steers}, s.startExecution)
	add(s, tool{"watch_execution", "Wait until an execution or a delivery ends or needs a person, or the time is up. Gives its status, latest attempts, tokens, open reviews and result.", reads}, s.watchExecution)
	add(s, tool{"stop_execution", "Halt an execution or a delivery and end it, or pause it. Finished work is kept.", steers}, s.stopExecution)
	add(s, tool{"resume_execution", "Go on with a paused, interrupted, failed or stopped execution or delivery, without repeating finished work. An ended one goes on under a NEW execution_id. It decides no review.", steers}, s.resumeExecution)
	add(s, tool{"list_executions", "List executions and deliveries, newest first.", reads}, s.listExecutions)
}

func (s *server) startExecution(ctx context.Context, in startInput) (answer, error) {
	id, err := s.svc.RunForAgent(ctx, service.RunRequest{
		Workflow: in.WorkflowID, Request: in.Request, Inputs: in.Inputs.typed(), Dir: in.Dir, DefaultDir: s.Dir, Agent: in.Agent, Rehearse: in.Rehearse,
	})
	if err != nil {
		return answer{}, err
	}
	return s.report(ctx, "Started. ", id, "")
}

func (s *server) watchExecution(ctx context.Context, in watchInput) (answer, error) {
	wait := time.Duration(min(*cmp.Or(in.WaitSeconds, new(defaultWait)), longestWait)) * time.Second
	s.svc.Await(ctx, in.ExecutionID, wait, func(e service.Execution) bool { return e.Status != "running" })
	return s.report(ctx, "", in.ExecutionID, in.Node)
}

func (s *server) stopExecution(ctx context.Context, in stopInput) (answer, error) {
	ask, what := s.svc.Stop, "Asked to stop. "
	if in.Pause {
		ask, what = s.svc.Pause, "Asked to pause. "
	}
	if err := ask(ctx, in.ExecutionID); err != nil {
		return answer{}, err
	}
	s.svc.Await(ctx, in.ExecutionID, haltPatience, func(e service.Execution) bool { return in.Pause || e.EndedAt != nil })
	return s.report(ctx, what, in.ExecutionID, "")
}

func (s *server) resumeExecution(ctx context.Context, in OfExecution) (answer, error) {
	id, err := s.svc.ResumeForAgent(ctx, in.ExecutionID)
	if err != nil {
		return answer{}, err
	}
	if id != in.ExecutionID {
		return s.report(ctx, "It goes on under a new id. ", id, "")
	}
	return s.report(ctx, "Resumed. ", id, "")
}

func (s *server) listExecutions(ctx context.Context, in pageInput) (answer, error) {
	executions, err := s.svc.Executions(ctx, service.ListRequest{Limit: min(cmp.Or(in.Limit, shownRows), 10*shownRows), Before: in.Before})
	return answer{
		OK: true, Message: counted(len(executions), "execution") + ", newest first.",
		Next: "watch_execution shows one, with its id as execution_id.", data: map[string]any{"executions": executions},
	}, err
}

// progress is an execution, cut to what fits in a conversation.
type progress struct {
	ExecutionID string `json:"execution_id"`
	service.ExecutionSummary
	Attempts []attempt `json:"latest_attempts"`
	Waiting  []waiting `json:"waiting"`
	Outputs  []output  `json:"outputs,omitempty"` // the result, or that of the node asked for
}

type attempt struct {
	Node   string   `json:"node"`
	Visit  int      `json:"visit"`
	Status string   `json:"status"`
	Passed *bool    `json:"passed,omitempty"`
	Error  *string  `json:"error,omitempty"`
	Files  []string `json:"files,omitempty"`
}

type waiting struct {
	Review  string `json:"review"`
	Node    string `json:"node"`
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

type output struct {
	Node string `json:"node"`
	Text string `json:"text"`
}

func waitingOf(reviews []service.Review) []waiting {
	list := []waiting{}
	for _, review := range reviews[:min(len(reviews), shownRows)] {
		list = append(list, waiting{review.ID, review.Node, review.Kind, clip(review.Message)})
	}
	return list
}

func clip(text string) string {
	if len(text) <= shownBytes {
		return text
	}
	return fmt.Sprintf("%s\n[%d more bytes are in Baton's window.]", strings.ToValidUTF8(text[:shownBytes], ""), len(text)-shownBytes)
}

func (s *server) report(ctx context.Context, what, id, node string) (answer, error) {
	execution, err := s.svc.Timeline(ctx, id)
	if err != nil {
		return answer{}, err
	}
	if execution.EndedAt != nil { // its driver may still be tidying up, which would make the next call fail
		tidying, cancel := context.WithTimeout(ctx, haltPatience)
		defer cancel()
		_, _ = s.svc.Wait(tidying, id)
	}
	p := progress{ExecutionID: id, ExecutionSummary: execution.ExecutionSummary, Attempts: []attempt{}, Waiting: waitingOf(execution.Waiting)}
	for _, a := range execution.Attempts[max(len(execution.Attempts)-shownRows, 0):] {
		p.Attempts = append(p.Attempts, attempt{a.Node, a.Visit, a.Status, a.Passed, a.Error, a.Files[:min(len(a.Files), shownRows)]})
	}
	if p.Outputs, err = s.outputs(ctx, id, node); err != nil {
		return answer{}, err
	}
	return answer{OK: true, Message: fmt.Sprintf("%sExecution %s is %s.", what, id, execution.Status), Next: nextFor(id, execution.Status, p.Waiting), data: p}, nil
}

// nextFor says what to do about an execution.
func nextFor(id, status string, open []waiting) string {
	switch {
	case len(open) > 0:
		return fmt.Sprintf("Tell the user what is under waiting. Only they can decide it, in Baton's window or with `baton review %s` in a terminal of their own. Then look again.", open[0].Review)
	case status == "running":
		return fmt.Sprintf("Call watch_execution with execution_id %q.", id)
	case status == "completed":
		return "Tell the user the result, which is under outputs. With a node, watch_execution gives that node's output. For a delivery, call get_delivery with this id."
	}
	return fmt.Sprintf("If the user wants it to go on, call resume_execution with execution_id %q.", id)
}

func (s *server) outputs(ctx context.Context, id, node string) (outputs []output, err error) {
	wanted := []service.Versioned{{Artifact: service.ArtifactRef{Node: node, Name: workflow.OutputName}}}
	if node == "" {
		wanted, err = s.svc.Result(ctx, id)
	}
	for i := 0; i < len(wanted) && len(outputs) < shownRows && err == nil; i++ {
		if ref := wanted[i].Artifact; ref.Name == workflow.OutputName {
			var found service.Artifact
			found, err = s.svc.Artifact(ctx, id, ref)
			outputs = append(outputs, output{ref.Node, clip(found.Text)})
		}
	}
	return outputs, err
}
