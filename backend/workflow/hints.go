package workflow

import (
	"fmt"
	"slices"
)

// Hints returns advice that does not keep a workflow from running: writers that are drawn side by
// side, but would take turns. It looks at those that begin a fork's branches, and at maps.
func (w *Workflow) Hints() []Problem {
	if w == nil {
		return nil
	}
	var hints []Problem
	hint := func(n *Node, what string) {
		hints = append(hints, Problem{Code: "writers_queue", Node: n.ID, Line: n.Line, Message: what +
			" write in the working directory, so they take turns. To run them side by side, give them `isolate: true`, or `access: read`."})
	}
	for _, n := range w.Nodes {
		if n.Type == Map && n.Each != nil && n.Each.sharesFolder() && n.Concurrency != 1 {
			hint(n, "The items of "+n.ID)
		}
		var writers []*Node
		for _, e := range n.Out {
			if n.Routing == RouteStatic && e.When == nil && e.Closes == nil && e.To.sharesFolder() && e.To.forwardEdges() == 1 {
				writers = append(writers, e.To)
			}
		}
		if len(writers) > 1 {
			hint(writers[1], fmt.Sprintf("%s and %s", writers[0].ID, writers[1].ID))
		}
	}
	return hints
}

func (n *Node) sharesFolder() bool {
	return (n.Type == Agent || n.Type == Check) && !n.Disabled && !n.Access.ReadOnly && !n.Isolate
}

func (n *Node) forwardEdges() int {
	return len(slices.DeleteFunc(slices.Clone(n.In), func(e *Edge) bool { return e.Closes != nil }))
}
