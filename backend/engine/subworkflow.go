package engine

import (
	"fmt"
	"slices"

	"baton/backend/workflow"
)

func (s *State) beginSubworkflow(v *visit) {
	s.move(v.node, Running)
	v.inner = s.enter(v.node.def.Sub, v)
}

// beginStart gives Start the request and the run inputs or, in a subworkflow, what its node was handed.
func (s *State) beginStart(v *visit) {
	f := v.node.frame
	if f.owner == nil {
		v.result = s.record(v.node.path, workflow.Result{Artifacts: s.given}, ByPerson)
		s.askConsents(v)
		return
	}
	v.inputs, f.inputs = slices.Clone(f.owner.inputs), map[string]any{}
	for _, declared := range f.flow.Inputs {
		at := slices.IndexFunc(v.inputs, func(input workflow.Input) bool { return input.Name == declared.Name })
		switch {
		case at >= 0:
			f.inputs[declared.Name] = v.inputs[at].Artifact.Value()
		case declared.Default != nil:
			artifact, _ := declared.Parse(*declared.Default) // validation has parsed it before
			v.inputs = append(v.inputs, workflow.Input{Name: declared.Name, From: v.node.path, Artifact: artifact})
			f.inputs[declared.Name] = artifact.Value()
		case declared.Required:
			s.fail(f.owner.node, fmt.Sprintf("The subworkflow %s needs an input named %s. Give it one with `mapping` on an edge to it.",
				f.owner.node.path, declared.Name))
			return
		}
	}
	v.result = f.owner.joined()
	s.advance(v)
}

func (s *State) leaveSubworkflow(v *visit, end *node) {
	result := *end.visit.result
	result.Artifacts = slices.Clone(result.Artifacts)
	for i := range result.Artifacts {
		result.Artifacts[i].Version = 0 // they become artifacts of the subworkflow's node
	}
	s.endContainer(v, result)
}

// endContainer completes a map or a subworkflow. If nothing in it ran anew, its earlier result
// stands, with any edit and acceptance.
func (s *State) endContainer(v *visit, result workflow.Result) {
	if slices.ContainsFunc(v.members(), func(n *node) bool { return n.fresh }) {
		s.disown(v)
	}
	if v.spare != nil {
		s.inherit(v)
		return
	}
	v.node.markFresh()
	s.produce(v, result, ByBaton)
}
