package engine

import (
	"fmt"
	"slices"

	"baton/backend/workflow"
)

// loop is a workflow's loop within one frame.
type loop struct {
	region
	counts
	carried   []workflow.Input // by the closing edges that began this round
	exhausted bool             // this round ended with a closing edge refused
	wanting   bool             // and that edge was a judgement on the work
	fresh     bool             // something in it is not inherited
}

// counts start again whenever the loop is entered from outside.
type counts struct {
	repeats int
	used    map[*workflow.Edge]int // rounds that each closing edge has begun, less those a person granted
}

func (l *loop) spend(e *workflow.Edge, rounds int) {
	if l.used == nil {
		l.used = map[*workflow.Edge]int{}
	}
	l.used[e] += rounds
}

func (f *frame) roundsLeft(e *workflow.Edge) int {
	return e.MaxIterations - 1 - f.loop(e.Closes).used[e]
}

// round says which round a node's innermost loop is in, and of how many at most.
func (n *node) round() (round, rounds int) {
	if n.item != nil || n.def.Loop == nil {
		return 0, 0
	}
	round = n.frame.loop(n.def.Loop).repeats + 1
	rounds = round
	for _, e := range n.def.Loop.Closing {
		rounds += n.frame.roundsLeft(e)
	}
	return round, rounds
}

// choose marks an edge as chosen, unless it closes a loop that has no round left for it.
func (f *frame) choose(e *workflow.Edge) bool {
	state := f.edge(e)
	state.refused = e.Closes != nil && f.roundsLeft(e) <= 0
	state.chosen = !state.refused
	return state.chosen
}

// force takes an edge on a person's word, with one more round if it needs that.
func (f *frame) force(e *workflow.Edge) {
	if e.Closes != nil && f.roundsLeft(e) <= 0 {
		f.loop(e.Closes).spend(e, -1)
	}
	state := f.edge(e)
	state.forced, state.picked, state.chosen, state.refused = true, true, true, false
}

// refusals reports whether the bound refused any of these edges, and whether one of those had
// been picked because the work was found wanting.
func (f *frame) refusals(edges []*workflow.Edge) (exhausted, wanting bool) {
	for _, e := range edges {
		if f.edge(e).refused {
			exhausted, wanting = true, wanting || judges(e)
		}
	}
	return exhausted, wanting
}

func judges(e *workflow.Edge) bool {
	return e.When != nil || e.Route != "" || e.From.Routing == workflow.RouteHuman
}

// endRound runs a loop's body again, or settles its exits.
func (s *State) endRound(f *frame, l *workflow.Loop) {
	var again []*workflow.Edge
	gated := false
	for _, e := range l.Closing {
		if f.edge(e).chosen {
			again = append(again, e)
			gated = s.gated(f, e) || gated
		}
	}
	if gated {
		return
	}
	if len(again) > 0 {
		s.repeat(f, l, again)
		return
	}
	state := f.loop(l)
	if state.exhausted, state.wanting = f.refusals(l.Closing); state.exhausted {
		err := s.reconsiderExits(f, l)
		if stuck := f.stuck(l, err != nil); stuck != nil {
			s.openExhausted(f, stuck, err)
			return
		}
	}
	state.finished = true
	for _, e := range l.Exits {
		if e.Leaves == l && e.Closes == nil {
			s.release(f, e)
		}
	}
	s.settleMember(f, l.Parent)
}

func (s *State) repeat(f *frame, l *workflow.Loop, closing []*workflow.Edge) {
	state, head := f.loop(l), f.node(l.Head)
	state.repeats++
	state.carried = nil
	for _, e := range closing {
		state.spend(e, 1)
		state.carried = append(state.carried, f.cargo(e)...)
	}
	s.reset(head)
	head.insisted = true // a rework may have entered the loop with no edge taken to its head
	s.consider(head)
}

// reconsiderExits weighs a loop's exits again, after a change in whether it is exhausted.
func (s *State) reconsiderExits(f *frame, l *workflow.Loop) (err error) {
	for _, def := range l.Body {
		n := f.node(def)
		if n.status != Completed || !slices.ContainsFunc(def.Out, func(e *workflow.Edge) bool { return !l.Holds(e.To) }) {
			continue
		}
		if failure := s.reconsider(n.visit, l); failure != nil {
			err = failure
		}
		s.move(n, Completed)
	}
	return err
}

func (s *State) reconsider(v *visit, l *workflow.Loop) (err error) {
	f, satisfied := v.node.frame, false
	for _, e := range v.node.def.Out {
		state := f.edge(e)
		if l.Holds(e.To) || state.forced || state.refused {
			continue
		}
		exhausted, wanting := f.leavesExhausted(e)
		take := state.picked && !wanting
		if exhausted && e.When != nil {
			var failure error
			if take, failure = s.allows(v, e, true); failure != nil {
				err = failure
			}
		}
		state.chosen = false
		if take && !satisfied {
			satisfied = f.choose(e) && v.node.def.Routing == workflow.RouteCondition
		}
	}
	return err
}

// leavesExhausted sums up the loops that an edge leaves.
func (f *frame) leavesExhausted(e *workflow.Edge) (exhausted, wanting bool) {
	for l := e.From.Loop; l != nil && !l.Holds(e.To); l = l.Parent {
		exhausted, wanting = exhausted || f.loop(l).exhausted, wanting || f.loop(l).wanting
	}
	return exhausted, wanting
}

// stuck returns the refused closing edge that a person must decide about, if there is one: nothing
// leads out of the loop, or the node that found the work wanting has nowhere to send it.
func (f *frame) stuck(l *workflow.Loop, doubtful bool) *workflow.Edge {
	wayOut := false
	for _, e := range l.Exits {
		state := f.edge(e)
		// A person has picked a way on, or the author has one for just this case.
		if state.forced || state.chosen && !state.picked && !doubtful {
			return nil
		}
		wayOut = wayOut || state.chosen || state.refused
	}
	for _, e := range l.Closing {
		if !f.edge(e).refused {
			continue
		}
		// An outer loop that was refused as well will ask in its turn.
		outerRefused := slices.ContainsFunc(e.From.Out, func(out *workflow.Edge) bool { return out.Closes != l && f.edge(out).refused })
		if doubtful || !wayOut || judges(e) && !f.node(e.From).takesAny() && !outerRefused {
			return e
		}
	}
	return nil
}

func (s *State) openExhausted(f *frame, refused *workflow.Edge, err error) {
	l, source := refused.Closes, f.node(refused.From)
	state := f.loop(l)
	message := fmt.Sprintf("%s would go back to %s, but the loop has had its %d rounds.", source.path, refused.To.ID, state.repeats+1)
	if err != nil {
		message += " " + err.Error()
	}
	r := s.judge(source, KindDeadEnd, message)
	r.edges = f.waysOn(l, refused.From)
	r.Choices, r.Multiple = choicesOf(r.edges), true
	if len(r.edges) > 0 {
		r.accept = func(d Decided) { s.goOn(f, l, r.pickedEdges(d)) }
	}
	r.retry = func(Decided) {
		for _, e := range l.Closing {
			if f.edge(e).refused {
				f.force(e)
			}
		}
		s.conclude(f, l)
	}
	r.closed = func() { state.deadEnd = nil }
	state.deadEnd = s.open(r, nil)
}

// waysOn are the edges that a person can take from an exhausted loop: the untaken ones of the node
// that was refused, and the exits of the others that ran.
func (f *frame) waysOn(l *workflow.Loop, refused *workflow.Node) []*workflow.Edge {
	var ways []*workflow.Edge
	for _, e := range refused.Out {
		if !l.Holds(e.To) || e.Closes == nil && !f.edge(e).chosen {
			ways = append(ways, e)
		}
	}
	for _, e := range l.Exits {
		if e.From != refused && f.node(e.From).status == Completed {
			ways = append(ways, e)
		}
	}
	return ways
}

func (s *State) goOn(f *frame, l *workflow.Loop, edges []*workflow.Edge) {
	for _, e := range edges {
		source := f.node(e.From)
		if source.status != Completed {
			continue // an edge forced just now has put it back to run
		}
		if !l.Holds(e.To) {
			f.force(e)
		} else {
			// The round goes on, and the person's word replaces the wish to go back.
			for _, closing := range l.Closing {
				if state := f.edge(closing); closing.From == e.From && state.refused {
					state.refused, state.overruled = false, true
				}
			}
			s.retract(f, e)
			f.force(e)
			s.release(f, e)
		}
		s.move(source, Completed)
	}
	s.conclude(f, l)
}
