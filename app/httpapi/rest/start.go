package rest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"baton/backend/compat/dshworkflow"
	"baton/backend/service"
	"baton/backend/workflow"
)

type Run struct {
	Input    string                     `json:"input,omitempty"`
	Fields   map[string]json.RawMessage `json:"fields,omitempty"`
	Version  json.Number                `json:"version,omitempty"`
	Rehearse bool                       `json:"rehearse,omitempty" jsonschema:"Simulate the agents and the checks."`
}

type Started struct {
	ExecutionID string `json:"executionId"`
}

func (s *server) start(r *http.Request, in Run) (Started, error) {
	saved, err := s.revision(r, in.Version.String())
	if err != nil {
		return Started{}, err
	}
	flow, err := s.svc.Workflow(r.Context(), saved.Workflow, saved.Revision)
	if err != nil {
		return Started{}, err
	}
	var def dshworkflow.Definition
	if err := json.Unmarshal(saved.Definition, &def); err != nil {
		return Started{}, err
	}
	if named := strings.TrimSpace(def.Settings.WorkspaceDir); named != "" && flow.Workdir == "" && !in.Rehearse && !s.svc.Rehearses() {
		// Its agents must not be let loose on the server's own folder instead.
		return Started{}, invalid("The working directory %s is another system's. Set settings.workspaceDir to a folder here.", named)
	}
	request := service.RunRequest{
		Workflow: saved.Workflow, Revision: saved.Revision, Request: in.Input, Rehearse: in.Rehearse, DefaultDir: ".", Inputs: map[string][]string{},
	}
	for _, input := range flow.Inputs {
		name := saved.Names.OriginalField(input.Name)
		values := typed(input, in.Fields[name], flow.Workdir)
		if len(values) == 0 && input.Required && input.Default == nil {
			return Started{}, invalid("The field %s is required. Give it a value in fields.", name)
		}
		request.Inputs[input.Name] = values
	}
	id, err := s.svc.Run(r.Context(), request)
	return Started{id}, err
}

// typed gives a field's value as a person would type it. A relative path starts from the working directory.
func typed(input *workflow.RunInput, value json.RawMessage, workdir string) (values []string) {
	var items []json.RawMessage
	if input.Type != workflow.InputFiles || json.Unmarshal(value, &items) != nil {
		items = []json.RawMessage{value}
	}
	for _, item := range items {
		switch text := textOf(item); {
		case strings.TrimSpace(text) == "":
		case input.Type.FileBacked() && !filepath.IsAbs(text):
			values = append(values, filepath.Join(workdir, text))
		default:
			values = append(values, text)
		}
	}
	return values
}

// textOf is a string's text, nothing for null, and the JSON of anything else.
func textOf(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

type Rework struct {
	ParentExecutionID string                     `json:"parentExecutionId"`
	ReworkNodeID      string                     `json:"reworkNodeId"`
	Instruction       string                     `json:"instruction,omitempty"`
	Input             string                     `json:"input,omitempty" jsonschema:"Stands for a missing instruction."`
	Fields            map[string]json.RawMessage `json:"fields,omitempty"`
	InputArtifacts    []string                   `json:"inputArtifacts,omitempty"`
	ModifiedArtifacts []string                   `json:"modifiedArtifacts,omitempty"`
}

type Reworked struct {
	Started
	ParentExecutionID string `json:"parentExecutionId"`
	ReworkNodeID      string `json:"reworkNodeId"`
}

func (s *server) rework(r *http.Request, in Rework) (Reworked, error) {
	saved, err := s.revision(r, "")
	if err != nil {
		return Reworked{}, err
	}
	if in.ParentExecutionID == "" || in.ReworkNodeID == "" {
		return Reworked{}, invalid("A rework needs a parentExecutionId and a reworkNodeId.")
	}
	parent, err := s.find(r.Context(), in.ParentExecutionID)
	if err != nil {
		return Reworked{}, missing(err)
	}
	node := cmp.Or(saved.Names.Nodes[in.ReworkNodeID], in.ReworkNodeID)
	switch {
	case parent.WorkflowID != saved.Workflow:
		return Reworked{}, refuse(http.StatusNotFound, "Execution %s ran the workflow %s. Rework it there.", parent.ID, parent.names.Workflow)
	case node == parent.names.Flow.Start.ID:
		return Reworked{}, invalid("%s is the start, which does no work. Rework a node after it, or run the workflow anew.", in.ReworkNodeID)
	}
	reason, err := s.brief(r.Context(), parent, saved, in)
	if err != nil {
		return Reworked{}, err
	}
	id, err := s.svc.Rework(r.Context(), service.ReworkRequest{Execution: parent.ID, Node: node, Reason: reason})
	return Reworked{Started{id}, parent.ID, in.ReworkNodeID}, err
}

// brief is what the reworked node is told. It still has the first request and its fields.
func (s *server) brief(ctx context.Context, parent *run, saved service.DshWorkflow, in Rework) (string, error) {
	parts := []string{cmp.Or(strings.TrimSpace(in.Instruction), strings.TrimSpace(in.Input), "Do this again.")}
	for _, input := range parent.names.Flow.Inputs {
		if value := textOf(in.Fields[saved.Names.OriginalField(input.Name)]); value != "" {
			parts = append(parts, cmp.Or(input.Label, input.Name)+": "+value)
		}
	}
	outputs, err := s.svc.Outputs(ctx, parent.ID)
	quote := func(verb string, refs []string) {
		for _, ref := range refs {
			for _, output := range slices.Backward(outputs) {
				id := parent.artifactID(output.ArtifactRef)
				if output.Name == workflow.OutputName && (ref == id || ref == parent.names.Node(output.Node)) {
					parts = append(parts, fmt.Sprintf("%s %s:\n\n%s", verb, id, output.Text))
					break
				}
				if slices.ContainsFunc(output.Files, func(file workflow.File) bool { return file.Path == ref }) {
					parts = append(parts, fmt.Sprintf("%s the file %s.", verb, ref))
					break
				}
			}
		}
	}
	quote("Work from", in.InputArtifacts)
	quote("Change", in.ModifiedArtifacts)
	return strings.Join(parts, "\n\n"), err
}
