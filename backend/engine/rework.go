package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"baton/backend/workflow"
)

// Legacy is what a rework takes over from the execution before it.
type Legacy struct {
	Target   string                      `json:"target,omitempty"` // the path that runs again whatever comes before it
	Notes    []string                    `json:"notes,omitempty"`  // feedback for every agent that runs
	Nodes    map[string]Inheritance      `json:"nodes,omitempty"`
	Carried  map[string][]workflow.Input `json:"carried,omitempty"`  // to the head of each unfinished loop, by its last round
	Approved []string                    `json:"approved,omitempty"` // commands
	Past     map[string]Past             `json:"past,omitempty"`
	Rounds   map[string]Rounds           `json:"rounds,omitempty"` // by the head of each loop whose count goes on
	Spent    map[string]Spend            `json:"spent,omitempty"`  // by unfinished node, and under "" for the execution
}

// Inheritance is a finished visit, with what people decided about it.
type Inheritance struct {
	Type     workflow.NodeType `json:"type"`
	Disabled bool              `json:"disabled,omitempty"`
	Item     string            `json:"item,omitempty"`
	Result   *workflow.Result  `json:"result,omitempty"`
	Restored bool              `json:"restored,omitempty"` // a person put an earlier version into Result
	Files    []string          `json:"files,omitempty"`
	Accepted bool              `json:"accepted,omitempty"`
	Excused  bool              `json:"excused,omitempty"`
	Route    string            `json:"route,omitempty"`
	Nowhere  bool              `json:"nowhere,omitempty"`
	Insisted bool              `json:"insisted,omitempty"` // it ran although no edge to it was taken
	Edges    []EdgePast        `json:"edges,omitempty"`
}

// EdgePast is what became of an edge, beyond what its source's result implies.
type EdgePast struct {
	To        string           `json:"to"`
	Route     string           `json:"route,omitempty"`
	When      string           `json:"when,omitempty"`
	Forced    bool             `json:"forced,omitempty"`
	Refused   bool             `json:"refused,omitempty"`
	Overruled bool             `json:"overruled,omitempty"`
	Approved  bool             `json:"approved,omitempty"`
	Edited    *workflow.Result `json:"edited,omitempty"`
}

// Past lets a path's artifact versions count on, and keeps what people have said against its work.
type Past struct {
	Versions map[string]int     `json:"versions,omitempty"`
	Spans    []Span             `json:"spans,omitempty"`
	Feedback []string           `json:"feedback,omitempty"`
	Changed  *workflow.Artifact `json:"changed,omitempty"` // in earlier rounds, by a node of a loop that will not be inherited
	Defects  string             `json:"defects,omitempty"` // the text of the artifact that tracks them
	Output   *workflow.Artifact `json:"output,omitempty"`  // kept only where it will not be inherited
}

// Rework returns the first event of an execution that runs the node at path again, with everything
// after it and anything unfinished. flow is the revision that the new execution will use.
func (s *State) Rework(flow *workflow.Workflow, path, reason string) (Started, error) {
	def, err := s.locate(flow, path)
	if err != nil {
		return Started{}, err
	}
	started := s.succession(path)
	legacy := started.Legacy
	legacy.Target = path
	if hasAgent(def) {
		past := legacy.Past[path]
		past.Feedback = append(slices.Clone(past.Feedback), reason)
		legacy.Past[path] = past
	} else {
		legacy.Notes = append(slices.Clone(legacy.Notes), reason)
	}
	return started, nil
}

// Remainder returns the first event of an execution that runs only what this one left unfinished,
// and the path of the first such node.
func (s *State) Remainder() (Started, string) {
	started := s.succession("")
	started.Legacy.Target = s.legacy.Target // it may not have been reached
	var cutOff, unreached string
	s.root.walk(func(n *node) {
		cut := n.status == Failed || n.status == Stopped
		// One that ran only because a person named it must be named again, or it would now be skipped.
		if _, finished := started.Legacy.Nodes[n.path]; cut && !finished && n.item == nil && !n.reached() && started.Legacy.Target == "" {
			started.Legacy.Target = n.path
		}
		switch {
		case cutOff == "" && cut && len(n.visit.members()) == 0:
			cutOff = n.path
		case unreached == "" && n.status == Pending:
			unreached = n.path
		}
	})
	if s.flow.CarryCounts {
		s.bequeathCounts(started.Legacy)
	}
	for _, path := range []string{cutOff, unreached} {
		if path != "" {
			return started, path
		}
	}
	return started, s.flow.End.ID
}

// Restore returns the first event of an execution in which a node's result has the change that
// edit gives, and everything after that node runs again.
func (s *State) Restore(path string, edit func(*workflow.Node, *workflow.Result) (*workflow.Result, error)) (Started, error) {
	started := s.succession(path)
	spare, ok := started.Legacy.Nodes[path]
	if !ok || spare.Result == nil || spare.Type == workflow.Start {
		return Started{}, fmt.Errorf("%s has no finished result to put a version back into; rework it instead", path)
	}
	def, err := s.locate(s.flow, path)
	if err != nil {
		return Started{}, err
	}
	change, err := edit(def, spare.Result)
	if err != nil {
		return Started{}, err
	}
	result := amended(*spare.Result, *change)
	started.Legacy.Nodes[path] = Inheritance{Type: spare.Type, Item: spare.Item, Result: &result, Restored: true, Accepted: true, Insisted: spare.Insisted, Files: spare.Files}
	return started, nil
}

// succession is what any execution that follows this one begins with. target is where it will differ.
func (s *State) succession(target string) Started {
	legacy := &Legacy{Notes: s.legacy.Notes, Nodes: map[string]Inheritance{}, Past: map[string]Past{}, Carried: map[string][]workflow.Input{}, Rounds: map[string]Rounds{}}
	legacy.Approved = slices.Clone(s.approved)
	s.root.walk(func(n *node) {
		if l := n.def.Loop; l != nil && l.Head == n.def && !n.frame.loop(l).finished && n.frame.loop(l).carried != nil {
			legacy.Carried[n.path] = n.frame.loop(l).carried
		}
		if l := n.def.Loop; l != nil && l.Head == n.def && !n.frame.runsAgain(l, target) && n.frame.loop(l).repeats > 0 {
			legacy.Rounds[n.path] = Rounds{Repeats: n.frame.loop(l).repeats} // its conditions may read `round`
		}
		if v := n.visit; v != nil && v.result != nil && !v.gaveUp {
			legacy.Nodes[n.path] = v.bequeath(target)
		}
	})
	for path, h := range s.history {
		past := Past{Versions: maps.Clone(h.versions), Feedback: h.feedback, Spans: h.spans}
		if _, inherited := legacy.Nodes[path]; !inherited || within(path, target) || len(h.feedback)+len(legacy.Notes) > 0 {
			past.Output = h.output
		}
		if h.defects != nil {
			past.Defects = h.defects.Text
		}
		legacy.Past[path] = past
	}
	s.root.walk(func(n *node) {
		if _, inherited := legacy.Nodes[n.path]; !inherited && n.def.Loop != nil && s.history[n.path] != nil {
			past := legacy.Past[n.path]
			past.Changed = s.history[n.path].changed
			legacy.Past[n.path] = past
		}
	})
	return Started{Given: s.root.node(s.flow.Start).visit.result.Artifacts, Legacy: legacy, Cast: s.cast}
}

func (v *visit) bequeath(target string) Inheritance {
	n := v.node
	spare := Inheritance{Type: n.def.Type, Disabled: v.def.Disabled, Accepted: v.accepted, Excused: v.excused, Route: v.route, Nowhere: v.nowhere}
	if !v.passesThrough() {
		spare.Result = v.result
	}
	if n.item != nil {
		spare.Item = n.item.value.Text
	} else {
		spare.Insisted = !n.reached()
	}
	if v.work != nil {
		spare.Files = slices.Compact(slices.Sorted(slices.Values(v.work.written)))
	}
	for _, e := range n.def.Out {
		state := n.frame.edge(e)
		past := EdgePast{To: e.To.ID, Route: e.Route, When: e.When.String(), Approved: state.approved, Overruled: state.overruled, Edited: state.edited}
		if !n.frame.runsAgain(e.Closes, target) && !n.frame.runsAgain(e.Leaves, target) {
			past.Forced, past.Refused = state.forced, state.refused
		}
		if past.Approved || past.Overruled || past.Forced || past.Refused {
			spare.Edges = append(spare.Edges, past)
		}
	}
	return spare
}

// runsAgain reports whether a rework gives a loop its rounds afresh, rather than inheriting how it ended.
func (f *frame) runsAgain(l *workflow.Loop, target string) bool {
	return l != nil && (!f.loop(l).finished || slices.ContainsFunc(l.Body, func(def *workflow.Node) bool { return within(target, f.node(def).path) }))
}

// within reports whether path is that of the node outer, or of something inside it.
func within(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (rest == "" || rest[0] == '/' || rest[0] == '[')
}

// locate finds, in the revision that a rework will use, the node that a path names.
func (s *State) locate(flow *workflow.Workflow, path string) (*workflow.Node, error) {
	def := flow.Node(path)
	var known []string
	s.root.walk(func(n *node) {
		known = append(known, n.path)
		if def == nil && n.path == path {
			def = n.counterpart(flow)
		}
	})
	switch {
	case def == nil && slices.Contains(known, path):
		return nil, fmt.Errorf("the workflow no longer has %s; rework with the original revision, or from another node", path)
	case def == nil:
		if hint := workflow.Suggest(path, known); hint != "" {
			return nil, fmt.Errorf("the execution has no node %q; did you mean %q?", path, hint)
		}
		return nil, fmt.Errorf("the execution has no node %q", path)
	case def.Type == workflow.End || def.Disabled:
		return nil, fmt.Errorf("%s does no work; rework a node before it", path)
	}
	return def, nil
}

// counterpart is the node that lies at the same path in another revision, or nil.
func (n *node) counterpart(flow *workflow.Workflow) *workflow.Node {
	owner := n.container()
	if owner == nil {
		return flow.Node(n.def.ID)
	}
	switch outer := owner.node.counterpart(flow); {
	case outer == nil || outer.Disabled || outer.Type != owner.node.def.Type:
		return nil
	case n.item != nil:
		return outer.Each
	default:
		return outer.Sub.Node(n.def.ID)
	}
}
