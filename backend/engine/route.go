package engine

import (
	"cmp"
	"fmt"
	"slices"

	"baton/backend/workflow"
)

// nowhere is the id of the choice to take no edge at a dead end.
const nowhere = "nowhere"

// route picks the edges of a visit whose result stands, and settles its node unless that takes a person.
func (s *State) route(v *visit) {
	n := v.node
	if n.def.Routing == workflow.RouteHuman && v.route == "" && !v.nowhere && !n.forced() {
		s.openRouteChoice(v)
		return
	}
	if err := s.pick(v); err != nil && !v.nowhere && !n.forced() {
		s.openDeadEnd(v, err.Error())
		return
	}
	// A node whose closing edge was refused is judged with the rest of its round.
	if n.takesAny() || n.anyOut(func(e *edge) bool { return e.refused }) || v.nowhere {
		s.settle(n, Completed)
		return
	}
	s.openDeadEnd(v, n.path+" ran, and none of its edges can be taken.")
}

// pick marks the edges that a visit takes. When the bound refuses a closing edge, the others are
// weighed again with `exhausted` true. After an error only those that a person forced are taken.
func (s *State) pick(v *visit) error {
	n := v.node
	for {
		picked, err := s.eligible(v)
		for _, e := range n.def.Out {
			state := n.frame.edge(e)
			state.picked, state.chosen = state.forced, state.forced
		}
		refused := false
		for _, e := range picked {
			refused = !n.frame.choose(e) || refused
			n.frame.edge(e).picked = n.frame.edge(e).chosen
		}
		if !refused {
			return err
		}
	}
}

// eligible lists the edges whose route and condition allow them: under condition routing, the first.
func (s *State) eligible(v *visit) ([]*workflow.Edge, error) {
	n := v.node
	exhausted, wanting := n.frame.refusals(n.def.Out)
	var eligible []*workflow.Edge
	for _, e := range n.def.Out {
		// An edge with no condition is this mode's "otherwise", which work found wanting has not earned.
		otherwise := n.def.Routing == workflow.RouteCondition && e.When == nil
		if state := n.frame.edge(e); state.refused || state.overruled || otherwise && wanting {
			continue
		}
		allowed, err := s.allows(v, e, exhausted)
		if err != nil {
			return nil, err
		}
		if allowed {
			eligible = append(eligible, e)
			if n.def.Routing == workflow.RouteCondition {
				break
			}
		}
	}
	return eligible, nil
}

func (s *State) allows(v *visit, e *workflow.Edge, exhausted bool) (bool, error) {
	routing := v.node.def.Routing
	switch {
	case v.gaveUp:
		return e.When == nil && e.Route == "", nil
	case routing == workflow.RouteAgent && e.Route != "" && e.Route != v.result.Route:
		return false, nil
	case routing == workflow.RouteHuman && v.route != "" && routeName(e) != v.route:
		return false, nil
	case e.When == nil:
		return !v.failedCheck(), nil
	}
	scope := s.scope(v)
	scope.Exhausted = exhausted
	holds, err := e.When.Holds(scope)
	if err != nil {
		return false, fmt.Errorf("%s has a condition, on its edge to %s, that could not be worked out: %w", v.node.path, e.To.ID, err)
	}
	return holds, nil
}

// failedCheck reports a failure that no person has excused.
func (v *visit) failedCheck() bool {
	return v.node.def.Type == workflow.Check && !v.excused && v.result.Exit != nil && !v.result.Exit.Passed()
}

func (n *node) anyOut(test func(*edge) bool) bool {
	return slices.ContainsFunc(n.def.Out, func(e *workflow.Edge) bool { return test(n.frame.edge(e)) })
}

func (n *node) takesAny() bool { return n.anyOut(func(e *edge) bool { return e.chosen }) }
func (n *node) forced() bool   { return n.anyOut(func(e *edge) bool { return e.forced }) }

// routeName is what a person calls an edge when picking it.
func routeName(e *workflow.Edge) string { return cmp.Or(e.Route, e.To.ID) }

// choicesOf offers edges to a person. Edges that share a route are one choice.
func choicesOf(edges []*workflow.Edge) []Choice {
	var choices []Choice
	for _, e := range edges {
		at := slices.IndexFunc(choices, func(c Choice) bool { return c.ID == routeName(e) })
		switch {
		case at >= 0:
			choices[at].Label += " and " + e.To.Name
		case e.Closes != nil:
			choices = append(choices, Choice{routeName(e), "Go back to " + e.To.Name})
		default:
			choices = append(choices, Choice{routeName(e), "Go on to " + e.To.Name})
		}
	}
	return choices
}

func (s *State) openRouteChoice(v *visit) {
	eligible, err := s.eligible(v)
	switch {
	case err != nil:
		s.openDeadEnd(v, err.Error())
	case len(eligible) == 0:
		s.openDeadEnd(v, v.node.path+" ran, and none of its edges can be taken.")
	default:
		r := s.judge(v.node, KindRoute, "Choose where the work goes after "+v.node.path+".")
		r.Choices, r.edges = choicesOf(eligible), eligible
		r.accept = func(d Decided) {
			v.route = d.Picked[0]
			s.route(v)
		}
		s.hold(v, r, nil)
	}
}

func (s *State) openDeadEnd(v *visit, message string) {
	n := v.node
	r := s.judge(n, KindDeadEnd, message)
	r.Choices, r.edges, r.Multiple = choicesOf(n.def.Out), n.def.Out, true
	if !r.offers(nowhere) {
		r.Choices = append(r.Choices, Choice{nowhere, "Take no edge, and let the rest go on"})
	}
	r.accept = func(d Decided) {
		for _, e := range r.pickedEdges(d) {
			n.frame.force(e)
		}
		v.nowhere = !n.forced()
		s.route(v)
	}
	s.hold(v, r, nil)
}
