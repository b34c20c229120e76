package rest

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"baton/backend/compat/dshevents"
	"baton/backend/compat/dshworkflow"
	"baton/backend/service"
	"baton/backend/workflow"
)

// State is an execution as dsh-workflow gave one, with what only Baton has.
type State struct {
	dshworkflow.ExecutionState
	WorkflowName  string                            `json:"workflowName"`
	ReviewTasks   []ReviewTask                      `json:"reviewTasks"`
	CodeArtifacts map[string][]dshworkflow.Artifact `json:"codeArtifacts"` // the files that each node changed, without their contents
	Rehearsal     bool                              `json:"rehearsal"`
}

// run is an execution with the names by which a script knows its parts.
type run struct {
	service.Execution
	names    *dshevents.Names
	snapshot json.RawMessage
}

// run reads the execution that a request's path names.
func (s *server) run(r *http.Request) (*run, error) { return s.find(r.Context(), r.PathValue("id")) }

func (s *server) find(ctx context.Context, id string) (found *run, err error) {
	found = &run{}
	if found.Execution, err = s.svc.Timeline(ctx, id); err == nil {
		found.names, found.snapshot, err = s.svc.ScriptNames(ctx, id)
	}
	return found, err
}

func (s *server) execution(r *http.Request, _ none) (State, error) {
	e, err := s.run(r)
	if err != nil {
		return State{}, missing(err)
	}
	artifacts, err := s.svc.Outputs(r.Context(), e.ID)
	if err != nil {
		return State{}, missing(err)
	}
	state := State{WorkflowName: e.Workflow, Rehearsal: e.Rehearsal, ExecutionState: dshworkflow.ExecutionState{
		ExecutionID: e.ID, WorkflowID: e.names.Workflow, WorkflowVersion: e.Revision, DefSnapshot: e.snapshot,
		Status: statusOf(e.ExecutionSummary, slices.ContainsFunc(e.Waiting, isReview)), Error: e.failure(),
		StartedAt: stamp(&e.StartedAt), EndedAt: stamp(e.EndedAt), UserInput: e.Request, WorkingDirectory: e.Dir, CreatedBy: "human",
	}}
	if e.Parent != nil {
		state.ParentExecutionID, state.ReworkNodeID = e.Parent.Execution, e.names.Node(e.Parent.Node)
	}
	e.describeNodes(&state)
	e.describeArtifacts(&state, artifacts)
	e.describeReviews(&state, artifacts)
	state.LoopCount, err = s.rounds(r.Context(), e)
	return state, err
}

func stamp(at *time.Time) string {
	if at == nil {
		return ""
	}
	return dshworkflow.Stamp(*at)
}

// statusOf needs to know whether anything but a human task waits.
func statusOf(e service.ExecutionSummary, reviewWaits bool) string {
	switch {
	case e.Status == "interrupted":
		return "paused" // since `resume` goes on with it
	case e.Status == "waiting" && reviewWaits:
		return "waiting_review"
	case e.Status == "waiting":
		return "waiting_human"
	case e.Status == "stopped" && !e.Cancelled():
		return "terminated"
	case e.Status == "stopped":
		return "cancelled"
	}
	return e.Status
}

func (e *run) failure() *dshworkflow.RunError {
	failure := &dshworkflow.RunError{Message: *cmp.Or(e.Error, new(""))}
	switch {
	case e.TimedOut():
		failure.Code = "review_timeout"
	case e.Status == "failed":
		failure.Code = "node_failed"
	case e.Cancelled():
		return nil
	case slices.ContainsFunc(e.Decided, func(review service.Review) bool { return review.Action == workflow.Terminate }):
		failure.Code = "review_terminated"
	default:
		failure.Code = "max_steps" // the only other way in which dsh-workflow terminated one
	}
	for path, node := range e.Nodes {
		if node.Status == "failed" {
			failure.NodeID = e.names.Node(path)
		}
	}
	return failure
}

var nodeStatuses = map[string]string{
	"running": "running", "waiting": "waiting_review", "completed": "success", "skipped": "skipped", "failed": "failed", "stopped": "cancelled",
}

func (e *run) describeNodes(state *State) {
	runs, tries, inherited := map[string]int{}, map[string]int{}, map[string]bool{}
	for _, attempt := range e.Attempts {
		if inherited[attempt.Node] = attempt.Inherited; !attempt.Inherited && attempt.Attempt == 1 {
			runs[attempt.Node]++
		}
		tries[attempt.Node] = attempt.Attempt
	}
	for _, review := range e.reviews() {
		if isTask(review) && review.Outdates == "" {
			runs[review.Node]++
		}
	}
	state.StepCount, state.NodeRunCount, state.NodeStates = 1, map[string]int{}, map[string]dshworkflow.NodeState{}
	describe := func(path string) dshworkflow.NodeState {
		node := dshworkflow.NodeState{Status: cmp.Or(nodeStatuses[e.Nodes[path].Status], "idle"), Iteration: runs[path], InputReady: []string{}}
		if !inherited[path] {
			node.Attempt = tries[path]
		}
		return node
	}
	for path := range e.Nodes {
		state.NodeStates[e.names.Node(path)] = describe(path)
	}
	for _, def := range e.names.Flow.Nodes {
		node := describe(def.ID)
		switch done := node.Status == "success"; {
		case done && def.Disabled:
			node.Status = "skipped"
		case done && (def.Type == workflow.Start || def.Type == workflow.End):
			node.Iteration = 1
		}
		state.NodeStates[e.names.Node(def.ID)] = node
	}
	for path, count := range runs {
		state.NodeRunCount[e.names.Node(path)] = count
		state.StepCount += count
	}
	state.EdgeState = map[string]dshworkflow.EdgeState{}
	for _, edge := range e.names.Flow.Edges {
		source := e.Nodes[edge.From.ID]
		closed := source.Status == "skipped" || source.Status == "completed" && !slices.Contains(source.Taken, edge.Index)
		state.EdgeState[e.names.Edge(edge.Index)] = dshworkflow.EdgeState{Passable: !closed}
	}
}

// rounds says which round each loop that has begun is in.
func (s *server) rounds(ctx context.Context, e *run) (map[string]int, error) {
	rounds := map[string]int{}
	for _, attempt := range slices.Backward(e.Attempts) {
		def := e.names.Flow.Node(attempt.Node)
		if def == nil || def.Loop == nil || attempt.Inherited || rounds[e.names.Loop(def.Loop)] > 0 {
			continue
		}
		inputs, err := s.svc.AttemptInputs(ctx, e.ID, attempt.Number)
		if err != nil {
			return nil, err
		}
		rounds[e.names.Loop(def.Loop)] = cmp.Or(inputs.Round, attempt.Visit)
	}
	return rounds, nil
}

func (e *run) describeArtifacts(state *State, artifacts []service.Output) {
	state.Outputs, state.Artifacts, state.CodeArtifacts = map[string][]dshworkflow.Output{}, map[string][]dshworkflow.Artifact{}, map[string][]dshworkflow.Artifact{}
	for _, a := range artifacts {
		id, def := e.names.Node(a.Node), e.names.Flow.Node(a.Node)
		if def == e.names.Flow.Start && a.Name != workflow.OutputName {
			if outputs := state.Outputs[id]; len(outputs) > 0 {
				outputs[len(outputs)-1].Content = strings.TrimPrefix(outputs[len(outputs)-1].Content+"\n"+e.fieldLine(a.Artifact), "\n")
			}
			continue
		}
		if a.Name == workflow.FilesName {
			state.CodeArtifacts[id] = append(state.CodeArtifacts[id], e.artifact(a.Artifact))
		}
		if a.Name != workflow.OutputName {
			continue
		}
		if def != e.names.Flow.Start {
			state.Artifacts[id] = append(state.Artifacts[id], e.artifact(a.Artifact))
		}
		outputs := state.Outputs[id]
		output := dshworkflow.Output{RunIndex: len(outputs) + 1, FinishedAt: stamp(&a.CreatedAt)}
		switch {
		case a.Attempt > 0 && a.Attempt <= len(e.Attempts):
			attempt := e.Attempts[a.Attempt-1]
			output.RunIndex, output.DurationMs = attempt.Visit, a.CreatedAt.Sub(attempt.StartedAt).Milliseconds()
			if t := attempt.Tokens; t != nil {
				output.TokenUsage = &dshworkflow.TokenUsage{Prompt: t.Input + t.CacheRead + t.CacheWrite, Completion: t.Output}
			}
		case a.Author == "person" && len(outputs) > 0 && (def == nil || def.Type != workflow.HumanTask):
			output, outputs = outputs[len(outputs)-1], outputs[:len(outputs)-1] // an edit replaces the content
		}
		if output.Content, output.ParsedJSON = a.Text, nil; a.Kind == workflow.KindJSON && json.Valid([]byte(a.Text)) {
			output.ParsedJSON = json.RawMessage(a.Text)
		}
		state.Outputs[id] = append(outputs, output)
	}
}

// fieldLine is a run input as it stands in the start's output.
func (e *run) fieldLine(input service.Artifact) string {
	label, values := input.Name, []string{input.Text}
	for _, declared := range e.names.Flow.Inputs {
		if declared.Name == input.Name {
			label = cmp.Or(declared.Label, label)
		}
	}
	for _, file := range input.Files {
		values = append(values, "[file:"+file.Path+"]")
	}
	return label + ": " + strings.TrimSpace(strings.Join(values, " "))
}

func (e *run) artifactID(ref service.ArtifactRef) string {
	if ref.Name == workflow.FilesName {
		return dshevents.ArtifactID(e.names.Node(ref.Node)+"."+ref.Name, ref.Version)
	}
	return dshevents.ArtifactID(e.names.Node(ref.Node), ref.Version)
}

func (e *run) artifact(a service.Artifact) dshworkflow.Artifact {
	view := dshworkflow.Artifact{
		ID: e.artifactID(a.ArtifactRef), Type: "plaintext", Kind: string(a.Kind), Content: a.Text, Storage: "inline",
		SourceNodeID: e.names.Node(a.Node), Version: a.Version, CreatedBy: creator(a), CreatedAt: stamp(&a.CreatedAt),
	}
	if a.Kind == workflow.KindMarkdown || a.Kind == workflow.KindJSON {
		view.Type = string(a.Kind)
	}
	if a.Version > 1 {
		view.ParentVersion = new(a.Version - 1)
	}
	for _, file := range a.Files {
		view.Files = append(view.Files, dshworkflow.ArtifactFile{Path: file.Path})
	}
	return view
}

// creator counts files that Baton found changed under a review as a person's.
func creator(a service.Artifact) string {
	if a.Author == "person" || a.Author == "baton" && a.Name == workflow.FilesName {
		return "human"
	}
	return "agent"
}
