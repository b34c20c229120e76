package workflow

import "slices"

// analyse checks the graph's shape and finds its loops. It returns the nodes that can run, each
// after all that come before it, or nil if the graph is too faulty to have such an order.
func (r *reader) analyse() []*Node {
	w := r.flow
	r.findEnds()
	for _, n := range w.Nodes {
		r.checkRoutes(n)
		r.checkCargo(n)
		r.checkHandover(n)
	}
	if w.Start == nil {
		return nil
	}
	reached := r.reach()
	finder := loopFinder{reader: r, part: make([]int, len(w.Nodes))}
	finder.split(reached, nil, 0)
	for _, n := range reached {
		for l := n.Loop; l != nil; l = l.Parent {
			l.Body = append(l.Body, n)
		}
	}
	// What an edge that could not be read would have joined is unknown, so nothing is concluded from its absence.
	sound := !r.broken && !finder.tangled && len(reached) == len(w.Nodes)
	for _, e := range w.Edges {
		for l := e.From.Loop; l != nil && !l.Holds(e.To); l = l.Parent {
			e.Leaves, l.Exits = l, append(l.Exits, e)
		}
		if e.Closes != nil && e.MaxIterations == 0 {
			e.MaxIterations = DefaultMaxIterations
		} else if e.Closes == nil && e.MaxIterations != 0 && sound {
			r.reportOn(e.From.ID, boundOffLoop.at(e.Line, e.From.ID, e.To.ID))
		}
	}
	if !sound {
		return nil
	}
	return finder.order
}

func (r *reader) findEnds() {
	w := r.flow
	only := func(kind NodeType, none, second wording) (first *Node) {
		for _, n := range w.Nodes {
			if n.Type == kind && first != nil {
				r.reportOn(n.ID, second.at(n.Line, n.ID, first.ID))
			} else if n.Type == kind {
				first = n
			}
		}
		if first == nil {
			line := 1
			if len(w.Nodes) > 0 {
				line = w.Nodes[0].Line
			}
			r.report(none.at(line))
		}
		return first
	}
	w.Start, w.End = only(Start, noStart, secondStart), only(End, noEnd, secondEnd)
}

// reach returns, in file order, the nodes that a path from a start node leads to, and reports the others.
func (r *reader) reach() []*Node {
	w := r.flow
	seen := make([]bool, len(w.Nodes))
	queue := slices.DeleteFunc(slices.Clone(w.Nodes), func(n *Node) bool { return n.Type != Start })
	for i := 0; i < len(queue); i++ {
		for _, e := range queue[i].Out {
			if !seen[e.To.Index] {
				seen[e.To.Index], queue = true, append(queue, e.To)
			}
		}
	}
	reached := queue[:0]
	for _, n := range w.Nodes {
		if seen[n.Index] || n.Type == Start {
			reached = append(reached, n)
		} else if !r.broken {
			r.reportOn(n.ID, unreachable.at(n.Line, w.Start.ID, n.ID))
		}
	}
	return reached
}
