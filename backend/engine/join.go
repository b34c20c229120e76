package engine

import (
	"fmt"
	"slices"

	"baton/backend/workflow"
)

// consider runs or skips a node, provided that by its turn it still waits for nothing.
func (s *State) consider(n *node) {
	s.later(func() {
		if owner := n.container(); n.status != Pending || n.unsettled > 0 || owner != nil && owner.dropped {
			return
		}
		s.trace(n)
		spare, ranBefore := s.legacy.Nodes[n.path]
		if n.item != nil || n.insisted || spare.Insisted && !n.fresh || n.def.Type == workflow.Start || n.reached() {
			s.begin(n)
			return
		}
		if ranBefore {
			n.markFresh()
		}
		s.settle(n, Skipped)
	})
}

func (n *node) reached() bool {
	return slices.ContainsFunc(n.def.In, func(e *workflow.Edge) bool { return e.Closes == nil && n.frame.edge(e).chosen })
}

// settle finishes a node whose edges have been picked, and lets go of those that no loop holds back.
func (s *State) settle(n *node, status Status) {
	s.move(n, status)
	if n.item != nil {
		s.settleItem(n)
		return
	}
	for _, e := range n.def.Out {
		if e.Closes == nil && e.Leaves == nil {
			s.release(n.frame, e)
		}
	}
	s.settleMember(n.frame, n.def.Loop)
}

// release settles an edge at its target, as taken or skipped, once any gate on it has been passed.
func (s *State) release(f *frame, e *workflow.Edge) {
	if s.gated(f, e) {
		return
	}
	f.edge(e).released = true
	target := f.node(e.To)
	if target.unsettled--; target.unsettled == 0 {
		s.consider(target)
	}
}

// gated reports whether an edge waits for a person, and asks one if nobody has been asked yet.
func (s *State) gated(f *frame, e *workflow.Edge) bool {
	state := f.edge(e)
	if !state.chosen || e.Review == nil || state.approved {
		return false
	}
	if state.gate == nil {
		state.gate = s.openEdgeGate(f, e)
	}
	return true
}

func (s *State) settleMember(f *frame, l *workflow.Loop) {
	r := f.region(l)
	if r.unsettled--; r.unsettled == 0 {
		s.conclude(f, l)
	}
}

// conclude ends a loop's round, or with no loop the frame, provided that all of it has settled.
func (s *State) conclude(f *frame, l *workflow.Loop) {
	s.later(func() {
		switch r := f.region(l); {
		case r.unsettled > 0 || r.finished || r.deadEnd != nil || f.dropped():
		case l != nil:
			s.endRound(f, l)
		default:
			s.endFrame(f)
		}
	})
}

func (s *State) endFrame(f *frame) {
	end := f.node(f.flow.End)
	if end.status != Completed {
		s.openShortOfEnd(f)
		return
	}
	f.top.finished = true
	if f.owner == nil {
		s.end(Completed, "")
	} else {
		s.leaveSubworkflow(f.owner, end)
	}
}

// openShortOfEnd asks a person about a frame in which everything has settled and End was skipped.
func (s *State) openShortOfEnd(f *frame) {
	last, end := f.node(f.flow.Start), f.node(f.flow.End)
	for i := range f.nodes {
		if n := &f.nodes[i]; n.status == Completed && !n.takesAny() {
			last = n
		}
	}
	r := s.judge(last, KindDeadEnd, fmt.Sprintf("The work ended at %s without reaching %s.", last.path, end.path))
	r.Choices = []Choice{{end.def.ID, "Go on to " + end.def.Name}}
	r.accept = func(Decided) {
		s.reset(end)
		end.insisted = true
		s.consider(end)
	}
	r.closed = func() { f.top.deadEnd = nil }
	f.top.deadEnd = s.open(r, nil)
}
