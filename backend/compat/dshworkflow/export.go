package dshworkflow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"baton/backend/workflow"
)

const (
	defaultMaxSteps = 100
	defaultMaxRuns  = 5
)

// Export describes a Baton workflow as a definition, with no id, revision or times. Its parts have
// the ids that names knows, and otherwise Baton's. dsh-workflow has no check, map or subworkflow, so
// each is an agent whose metadata names its real type as batonType.
func Export(flow *workflow.Workflow, names Names) Definition {
	d := Definition{
		Version: "1.0", Name: flow.Name, Description: flow.Description,
		Nodes: []Node{}, Edges: []Edge{}, Loops: []Loop{}, Layout: map[string]Point{},
		Settings: Settings{MaxExecutionSteps: new(defaultMaxSteps), DefaultNodeMaxRuns: defaultMaxRuns, WorkspaceDir: flow.Workdir},
	}
	for _, in := range flow.Inputs {
		d.InputSchema = cmp.Or(d.InputSchema, &InputSchema{})
		d.InputSchema.Fields = append(d.InputSchema.Fields, exportField(in, names))
	}
	rounds := map[*workflow.Node]int{}
	for _, l := range flow.Loops {
		if l.Parent != nil {
			continue
		}
		loop := Loop{LoopID: fmt.Sprintf("loop_%03d", len(d.Loops)+1)}
		for _, e := range l.Closing {
			loop.MaxIterations = max(loop.MaxIterations, e.MaxIterations)
		}
		for _, n := range l.Body {
			loop.NodeIDs, rounds[n] = append(loop.NodeIDs, names.OriginalNode(n.ID)), loop.MaxIterations
		}
		slices.Sort(loop.NodeIDs)
		d.Loops = append(d.Loops, loop)
	}
	for _, n := range flow.Nodes {
		node := ExportNode(n)
		node.ID, node.RuntimeConfig.MaxRuns = names.OriginalNode(n.ID), new(max(defaultMaxRuns, rounds[n]))
		if at, placed := flow.Layout[n.ID]; placed {
			node.Position, d.Layout[node.ID] = new(Point(at)), Point(at)
		}
		d.Nodes = append(d.Nodes, node)
	}
	ids, namer := names.edgeIDs(), workflow.EdgeNamer{}
	for _, e := range flow.Edges {
		name := namer.Next(e.From.ID, e.To.ID)
		edge := exportEdge(e, flow.Layout[e.From.ID], flow.Bends[name])
		edge.ID, edge.Source.NodeID, edge.Target.NodeID = cmp.Or(ids[name], name), d.Nodes[e.From.Index].ID, d.Nodes[e.To.Index].ID
		d.Edges = append(d.Edges, edge)
	}
	return d
}

func exportField(in *workflow.RunInput, names Names) Field {
	field := Field{Name: names.OriginalField(in.Name), Label: in.Label, Type: string(in.Type), Required: in.Required, Options: in.Options}
	for _, kind := range in.Kinds {
		field.AcceptKinds = append(field.AcceptKinds, string(kind))
	}
	if in.Default != nil {
		field.Default = *in.Default
		if value, err := in.Parse(*in.Default); err == nil && value.Kind == workflow.KindJSON {
			field.Default = json.RawMessage(value.Text)
		}
	}
	return field
}

// ExportNode describes one node, or a preset.
func ExportNode(n *workflow.Node) Node {
	node := Node{
		ID: n.ID, Type: string(n.Type), Name: n.Name, Position: &Point{}, Identity: Identity{cmp.Or(n.Identity, n.Name)}, RoleDescription: n.Role,
		InputContract: InputContract{Description: n.Input, Constraints: []string{}, SourceMode: "all", SelectedSourceNodeIDs: []string{}, IncludeReviewFeedback: true},
		OutputContract: OutputContract{
			Description: n.Output, Format: FormatOf(n.Format), RequiredSections: append([]string{}, n.Contract.Sections...), Targets: []string{},
		},
		ModelConfig: ModelConfig{Provider: "deepseek", Model: n.Model},
		RuntimeConfig: RuntimeConfig{
			MaxRuns: new(defaultMaxRuns), TimeoutMs: n.Timeout.Milliseconds(), OnFailure: "fail_workflow",
			Retry: Retry{Enabled: n.Retries > 0, MaxRetries: n.Retries, BackoffMs: n.Backoff.Milliseconds()},
		},
		Metadata: map[string]any{}, Disabled: n.Disabled, Review: exportGate(n.Review),
	}
	if n.Contract.Schema != nil {
		node.OutputContract.Schema = json.RawMessage(n.Contract.Schema.JSON())
	}
	if n.OnFailure == workflow.FailureSkips {
		node.RuntimeConfig.OnFailure = "skip"
	}
	if n.Routing != workflow.RouteStatic {
		node.RoutingMode = string(n.Routing)
	}
	switch n.Type {
	case workflow.HumanTask:
		node.Metadata["taskPrompt"] = n.Instructions
	case workflow.Check, workflow.Map, workflow.Subworkflow:
		node.Type, node.Metadata[batonType] = Agent, string(n.Type)
		node.RoleDescription = cmp.Or(n.Run, n.RunFrom.String(), n.Over.String(), n.Workflow)
	}
	return node
}

// batonType is the key, in a node's metadata, of a type that only Baton has.
const batonType = "batonType"

// FormatOf is dsh-workflow's word for the kind of a text.
func FormatOf(kind workflow.Kind) string {
	if kind == workflow.KindText {
		return "plaintext"
	}
	return string(cmp.Or(kind, workflow.KindMarkdown))
}

func exportGate(gate *workflow.Gate) *ReviewGate {
	if gate == nil {
		return nil
	}
	review := &ReviewGate{Enabled: true, Mode: "required", OnTimeout: "pause"}
	for _, action := range []string{"accept", "reject", "edit", "accept_after_edit", "terminate"} {
		if len(gate.Actions) == 0 || slices.Contains(gate.Actions, workflow.Action(strings.TrimPrefix(action, "accept_after_"))) {
			review.AllowedActions = append(review.AllowedActions, action)
		}
	}
	if gate.Timeout > 0 {
		review.Timeout = new(gate.Timeout.Seconds())
	}
	switch gate.OnTimeout {
	case workflow.TimeoutRejects:
		review.OnTimeout = "auto_reject"
	case workflow.TimeoutFails, workflow.TimeoutTerminates:
		review.OnTimeout = "fail"
	}
	return review
}

func exportEdge(e *workflow.Edge, corner workflow.Point, bends []workflow.Point) Edge {
	edge := Edge{
		Source: Source{Output: "main"}, Target: Target{Input: "main"},
		Transform: Transform{e.Instruction != "", e.Instruction}, Review: exportGate(e.Review), RoutingKey: e.Route,
	}
	if e.When != nil {
		edge.Condition = &Condition{"expression", e.When.String()}
	}
	if len(e.Artifacts)+len(e.Mapping) > 0 {
		edge.DataFlow = &DataFlow{ArtifactKeys: e.Artifacts, InputMapping: map[string]string{}}
		for _, binding := range e.Mapping {
			edge.DataFlow.InputMapping[binding.Input] = binding.Artifact
		}
	}
	for _, bend := range bends {
		edge.Routing = cmp.Or(edge.Routing, &EdgeRouting{Mode: "manual", Type: "bezier"})
		edge.Routing.Points = append(edge.Routing.Points, Point{bend.X - corner.X, bend.Y - corner.Y})
	}
	return edge
}
