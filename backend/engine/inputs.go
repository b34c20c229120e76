package engine

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"baton/backend/workflow"
)

// gather collects what a node is handed: by the edges taken to it and, at a loop's head, by the
// closing edges that began this round.
func (n *node) gather() []workflow.Input {
	if n.item != nil {
		return distinct(n.item.inputs())
	}
	var inputs []workflow.Input
	for _, e := range n.sources() {
		inputs = append(inputs, n.frame.cargo(e)...)
	}
	if l := n.def.Loop; l != nil && l.Head == n.def {
		inputs = append(inputs, n.frame.loop(l).carried...)
	}
	return distinct(inputs)
}

// sources are the edges that bring a node its inputs. A node that runs although none was taken
// gets what its predecessors have.
func (n *node) sources() []*workflow.Edge {
	var taken, idle []*workflow.Edge
	for _, e := range n.def.In {
		switch {
		case e.Closes != nil:
		case n.frame.edge(e).chosen:
			taken = append(taken, e)
		case n.frame.node(e.From).status == Completed:
			idle = append(idle, e)
		}
	}
	if taken == nil {
		return idle
	}
	return taken
}

// result is what an edge carries the artifacts of.
func (f *frame) result(e *workflow.Edge) *workflow.Result {
	if edited := f.edge(e).edited; edited != nil {
		return edited
	}
	return f.node(e.From).visit.result
}

// cargo is what crosses an edge, under the names that its target sees.
func (f *frame) cargo(e *workflow.Edge) []workflow.Input {
	source := f.node(e.From).visit
	offered := source.inputs
	if !source.passesThrough() {
		offered = source.node.label(f.result(e))
	}
	var cargo []workflow.Input
	for _, input := range offered {
		called := func(name string) bool { return name == input.Artifact.Name || name == input.Name }
		names := make([]string, 0, 1)
		for _, binding := range e.Mapping {
			if called(binding.Artifact) {
				names = append(names, binding.Input)
			}
		}
		// Every node is told the request anyway, so it crosses only when the edge has something to say about it.
		isRequest := f.owner == nil && e.From == f.flow.Start && input.Artifact.Name == workflow.OutputName
		byDefault := e.Artifacts == nil && (!isRequest || e.Instruction != "")
		if len(names) == 0 && (byDefault || slices.ContainsFunc(e.Artifacts, called)) {
			names = append(names, input.Name)
		}
		if e.Instruction != "" {
			input.Instruction = e.Instruction
		}
		for _, input.Name = range names {
			cargo = append(cargo, input)
		}
	}
	return cargo
}

// label names a result's artifacts as inputs: NODE for the output and NODE.NAME for the others,
// except that run inputs keep their own names.
func (n *node) label(result *workflow.Result) []workflow.Input {
	id := n.def.ID
	if n.item != nil {
		id += "[" + n.item.key + "]"
	}
	inputs := make([]workflow.Input, len(result.Artifacts))
	for i, artifact := range result.Artifacts {
		input := workflow.Input{Name: artifact.Name, From: n.path, Artifact: artifact}
		if artifact.Name == workflow.OutputName {
			input.Name, input.Exit = id, result.Exit
		} else if n.def.Type != workflow.Start {
			input.Name = id + "." + artifact.Name
		}
		inputs[i] = input
	}
	return inputs
}

// distinct drops an input that arrived twice, and numbers different inputs that share a name.
func distinct(inputs []workflow.Input) []workflow.Input {
	if len(inputs) < 2 {
		return inputs
	}
	kept := make([]workflow.Input, 0, len(inputs))
	byName := make(map[string]int, len(inputs))
	for _, input := range inputs {
		name := input.Name
		twin, clash := byName[name]
		for count := 2; clash && refOf(kept[twin]) != refOf(input); count++ {
			input.Name = fmt.Sprintf("%s_%d", name, count)
			twin, clash = byName[input.Name]
		}
		if !clash {
			byName[input.Name] = len(kept)
			kept = append(kept, input)
		}
	}
	return kept
}

func refOf(input workflow.Input) Ref {
	return Ref{input.From, input.Artifact.Name, input.Artifact.Version}
}

// joined is a visit's inputs as one result: that of its only source, or else a JSON object of them all.
func (v *visit) joined() *workflow.Result {
	if n := v.node; n.item == nil {
		if sources := n.sources(); len(sources) == 1 {
			result := *n.frame.result(sources[0])
			if sources[0].Artifacts != nil {
				result.Artifacts = slices.DeleteFunc(slices.Clone(result.Artifacts), func(a workflow.Artifact) bool {
					return !slices.ContainsFunc(v.inputs, func(input workflow.Input) bool { return input.Artifact.Name == a.Name })
				})
			}
			return &result
		}
	}
	values := make(map[string]any, len(v.inputs))
	var files []workflow.Artifact
	for _, input := range v.inputs {
		values[input.Name] = input.Artifact.Value()
		if artifact := input.Artifact; !artifact.Kind.Textual() {
			artifact.Name = input.Name
			files = append(files, artifact)
		}
	}
	output, _ := encode(workflow.OutputName, values) // they were all decoded from JSON, or are text
	return &workflow.Result{Artifacts: append([]workflow.Artifact{output}, files...)}
}

func valuesOf(artifacts []workflow.Artifact) map[string]any {
	values := make(map[string]any, len(artifacts))
	for _, artifact := range artifacts {
		if artifact.Name != workflow.OutputName {
			values[artifact.Name] = artifact.Value()
		}
	}
	return values
}

// encode makes an artifact of a value: text of a string, JSON of anything else.
func encode(name string, value any) (workflow.Artifact, error) {
	if text, ok := value.(string); ok {
		return workflow.Artifact{Name: name, Kind: workflow.KindText, Text: text}, nil
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return workflow.Artifact{Name: name, Kind: workflow.KindJSON, Text: strings.TrimSuffix(text.String(), "\n")}, err
}
