package engine

import (
	"slices"

	"baton/backend/workflow"
)

// reset puts a node back to pending, with everything that its result has reached. Both a new round
// and a rejection come down to this, which is why no result outlives what it was made from.
func (s *State) reset(n *node) {
	if n.status == Pending {
		return
	}
	wasSettled := n.settled()
	if n.visit != nil {
		s.drop(n.visit)
		n.visit = nil
	}
	s.move(n, Pending)
	s.recall(n, wasSettled)
}

// recall takes a node's result back from everything that it has reached.
func (s *State) recall(n *node, wasSettled bool) {
	if n.item != nil {
		if wasSettled {
			n.item.owner.fanOut.unsettled++
			for _, follower := range n.item.followers {
				follower.unsettled++
				s.reset(follower)
			}
		}
		return
	}
	f := n.frame
	for _, e := range n.def.Out {
		s.retract(f, e)
		*f.edge(e) = edge{}
	}
	if wasSettled {
		s.reopen(f, n.def.Loop)
	}
}

// reenter puts a finished map or subworkflow back to running, so that a node in it can run again.
func (s *State) reenter(v *visit) {
	if v == nil || v.result == nil {
		return
	}
	n := v.node
	s.reenter(n.container())
	for _, r := range slices.Clone(v.reviews) {
		s.close(r, ReviewWithdrawn)
	}
	wasSettled := n.settled()
	v.result, v.spare, v.accepted, v.route, v.nowhere = nil, nil, false, "", false
	if v.inner != nil {
		v.inner.top.finished = false
	}
	s.move(n, Running)
	s.recall(n, wasSettled)
}

// retract takes back the release of an edge.
func (s *State) retract(f *frame, e *workflow.Edge) {
	state := f.edge(e)
	s.withdraw(state.gate)
	if !state.released {
		return
	}
	state.released = false
	target := f.node(e.To)
	target.unsettled++
	target.insisted = false
	if l := e.To.Loop; l != nil && l.Head == e.To {
		f.loop(l).counts, f.loop(l).carried = counts{}, nil
	}
	s.reset(target)
}

// reopen counts one more unsettled member in a region. A loop that had finished holds its exits
// back again, and has its rounds afresh, since the work now comes to it from outside.
func (s *State) reopen(f *frame, l *workflow.Loop) {
	r := f.region(l)
	r.unsettled++
	s.withdraw(r.deadEnd)
	if l == nil {
		return
	}
	state := f.loop(l)
	if r.finished {
		r.finished, state.counts = false, counts{}
		for _, e := range l.Exits {
			if e.Leaves == l {
				s.retract(f, e)
			}
		}
		s.reopen(f, l.Parent)
	}
	if state.exhausted {
		state.exhausted, state.wanting = false, false
		_ = s.reconsiderExits(f, l) // an error here comes up again when the round ends
	}
}

// withdrawGates closes the reviews that hang on a frame's edges and regions rather than on its visits.
func (s *State) withdrawGates(f *frame) {
	for i := range f.edges {
		s.withdraw(f.edges[i].gate)
	}
	for i := range f.loops {
		s.withdraw(f.loops[i].deadEnd)
	}
	s.withdraw(f.top.deadEnd)
}
