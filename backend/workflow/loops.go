package workflow

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/topo"
)

// loopFinder takes a graph apart by strongly connected components. If a component is entered at
// one node only, that node dominates the rest, so it heads a loop, and the edges to it from inside
// close the loop. Without those edges, the component falls apart into the loops nested in it.
type loopFinder struct {
	*reader
	part    []int // by node index: the latest component that the node was found in, or 0 if it is unreachable
	parts   int
	order   []*Node // topological but for closing edges, with each loop's body in one piece
	tangled bool
}

// split orders the nodes of a loop's body, or with no loop those of the whole graph.
func (f *loopFinder) split(nodes []*Node, around *Loop, depth int) {
	components := topo.TarjanSCC(subgraph{finder: f, nodes: nodes, part: f.mark(nodes)})
	for _, component := range slices.Backward(components) {
		members := make([]*Node, len(component))
		for i, v := range component {
			members[i] = v.(vertex).node
			members[i].Loop = around
		}
		first := members[0]
		if len(members) == 1 && !slices.ContainsFunc(first.Out, func(e *Edge) bool { return e.To == first && e.Closes == nil }) {
			f.order = append(f.order, first)
		} else if l := f.newLoop(members, around, depth); l != nil {
			f.split(members, l, depth+1)
		} else {
			f.tangled = true
		}
	}
}

func (f *loopFinder) mark(nodes []*Node) int {
	f.parts++
	for _, n := range nodes {
		f.part[n.Index] = f.parts
	}
	return f.parts
}

func (f *loopFinder) newLoop(members []*Node, around *Loop, depth int) *Loop {
	slices.SortFunc(members, func(a, b *Node) int { return cmp.Compare(a.Index, b.Index) })
	part := f.mark(members)
	var entry *Edge
	for _, n := range members {
		for _, e := range n.In {
			if from := f.part[e.From.Index]; from == part || from == 0 {
				continue
			}
			if entry != nil && entry.To != n {
				f.reportOn(n.ID, tangledCycle.at(e.Line, entry.To.ID, n.ID))
				return nil
			}
			entry = e
		}
	}
	// There is an entry, as the members can be reached from Start, which is in no cycle.
	head := entry.To
	if depth >= MaxNesting {
		f.reportOn(head.ID, tooDeep(head.Line, "Loops"))
		return nil
	}
	l := &Loop{Index: len(f.flow.Loops), Head: head, Parent: around}
	for _, e := range head.In {
		if f.part[e.From.Index] == part {
			e.Closes, l.Closing = l, append(l.Closing, e)
		}
	}
	f.flow.Loops = append(f.flow.Loops, l)
	return l
}

// subgraph shows gonum some nodes and the edges among them that close no loop found so far.
type subgraph struct {
	graph.Directed // TarjanSCC calls only the two methods below
	finder         *loopFinder
	nodes          []*Node
	part           int
}

type vertex struct{ node *Node }

func (v vertex) ID() int64 { return int64(v.node.Index) }

func (g subgraph) Nodes() graph.Nodes {
	vertices := make([]graph.Node, len(g.nodes))
	for i, n := range g.nodes {
		vertices[i] = vertex{n}
	}
	return iterator.NewOrderedNodes(vertices)
}

func (g subgraph) From(id int64) graph.Nodes {
	var targets []graph.Node
	for _, e := range g.finder.flow.Nodes[id].Out {
		if e.Closes == nil && g.finder.part[e.To.Index] == g.part {
			targets = append(targets, vertex{e.To})
		}
	}
	return iterator.NewOrderedNodes(targets)
}
