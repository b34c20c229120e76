package engine

import (
	"maps"
	"slices"

	"baton/backend/workflow"
)

// A rework runs its workflow from Start like any execution. Where a node has an Inheritance and
// nothing before it has run anew, it takes that in place of working. So a rework needs no scheduling
// of its own, and may use a revision whose graph has changed.

func (s *State) takeOver(legacy Legacy) {
	s.legacy, s.approved = legacy, slices.Clone(legacy.Approved)
	s.legacy.Nodes, s.legacy.Carried = maps.Clone(legacy.Nodes), maps.Clone(legacy.Carried)
	s.legacy.Rounds, s.legacy.Spent = maps.Clone(legacy.Rounds), maps.Clone(legacy.Spent)
	for path, past := range legacy.Past {
		h := s.past(path)
		maps.Copy(h.versions, past.Versions)
		h.feedback, h.output, h.spans, h.changed = slices.Clone(past.Feedback), past.Output, past.Spans, past.Changed
		if past.Defects != "" {
			h.defects = &workflow.Artifact{Name: workflow.DefectsName, Kind: workflow.KindJSON, Text: past.Defects}
		}
	}
}

// trace works out whether anything before a node has run anew.
func (s *State) trace(n *node) {
	f := n.frame
	fresh := false
	if owner := n.container(); owner != nil && (n.item != nil || n.def.Type == workflow.Start) {
		fresh = owner.node.fresh
	}
	if n.item != nil {
		fresh = fresh || slices.ContainsFunc(n.item.after, func(before *node) bool { return before.fresh })
	} else {
		fresh = fresh || slices.ContainsFunc(n.def.In, func(e *workflow.Edge) bool {
			return e.Closes == nil && (f.node(e.From).fresh || e.Leaves != nil && f.loop(e.Leaves).fresh)
		})
	}
	if carried, ok := s.legacy.Carried[n.path]; ok {
		delete(s.legacy.Carried, n.path)
		if l := n.def.Loop; !fresh && l != nil && l.Head == n.def {
			f.loop(l).carried = carried
		}
	}
	s.carryRounds(n, fresh)
	if n.path == s.legacy.Target {
		// A person who names a skipped node has seen why it was skipped, but not what has run since.
		s.legacy.Target, n.insisted, fresh = "", !fresh, true
	}
	if fresh {
		n.markFresh()
	}
}

func (n *node) markFresh() {
	n.fresh = true
	for l := n.def.Loop; l != nil && !n.frame.loop(l).fresh; l = l.Parent {
		n.frame.loop(l).fresh = true
	}
}

// claim takes a node's Inheritance, which serves one visit at most, and restores what people had
// decided about it.
func (s *State) claim(v *visit) {
	n := v.node
	spare, ok := s.legacy.Nodes[n.path]
	if !ok {
		return
	}
	delete(s.legacy.Nodes, n.path)
	if n.fresh || spare.Type != n.def.Type || spare.Disabled != v.def.Disabled || n.item != nil && spare.Item != n.item.value.Text {
		n.markFresh()
		return
	}
	v.spare, v.accepted, v.excused, v.route, v.nowhere = &spare, spare.Accepted, spare.Excused, spare.Route, spare.Nowhere
	for _, e := range n.def.Out {
		for _, past := range spare.Edges {
			if past.To == e.To.ID && past.Route == e.Route && past.When == e.When.String() {
				state := n.frame.edge(e)
				state.forced, state.refused = past.Forced && e.Closes == nil, past.Refused && e.Closes != nil
				state.approved, state.edited, state.overruled = past.Approved, past.Edited, past.Overruled && e.Closes != nil
			}
		}
	}
}

// disown forgets the Inheritance of a map or subworkflow in which something has run anew.
func (s *State) disown(v *visit) {
	v.spare, v.accepted, v.route, v.nowhere = nil, false, "", false
	for _, e := range v.node.def.Out {
		*v.node.frame.edge(e) = edge{}
	}
}

func (s *State) inherit(v *visit) {
	n, spare := v.node, v.spare
	v.result = s.record(n.path, *spare.Result, ByPerson) // only a restored artifact is new
	if spare.Restored {
		n.markFresh()
	}
	if n.def.Type == workflow.Agent || n.def.Type == workflow.Check {
		v.work = &work{written: spare.Files}
		if changed, ok := v.result.Artifact(workflow.FilesName); ok {
			s.past(n.path).changed = &changed
		}
		key := s.nextKey(v)
		s.emit(AttemptInherited{key, n.def})
		s.emit(AttemptEnded{Attempt: key.Number, Status: Completed, Output: v.result.Output().Version, Exit: v.result.Exit, Files: spare.Files})
	}
	s.advance(v)
}
