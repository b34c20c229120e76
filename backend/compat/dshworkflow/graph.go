package dshworkflow

import (
	"cmp"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"baton/backend/workflow"
)

// vertex is a node on its way into Baton.
type vertex struct {
	*Node
	id, kind string
	index    int
	routing  workflow.Routing
	out      []*link
	reached  int // its place, from 1, in a walk from the start
}

// link is an edge on its way into Baton.
type link struct {
	*Edge
	from, to *vertex
	when     string
	rounds   int // set if it closes a loop
}

func newVertex(n *Node, id string) *vertex {
	return &vertex{Node: n, id: id, kind: keyword(n.Type), routing: workflow.RouteStatic}
}

func (v *vertex) works() bool { return v.kind == Agent || v.kind == HumanTask }

// drawGraph also mends the shapes that dsh-workflow only warned of, and that Baton refuses.
func (t *translator) drawGraph() {
	ids := make([]string, len(t.def.Nodes))
	for i, n := range t.def.Nodes {
		ids[i] = n.ID
	}
	t.names.Nodes, t.names.Edges, t.byID = allowedIDs(ids, "node", ""), map[string]string{}, map[string]*vertex{}
	for i, id := range ids {
		v := newVertex(&t.def.Nodes[i], t.names.Nodes[id])
		v.index, t.nodes, t.byID[id] = i, append(t.nodes, v), v
		if v.id != id {
			t.notes.add(renamed, v.id, id)
		}
	}
	whole := true
	endpoint := func(id string) *vertex {
		whole = whole && t.byID[id] != nil
		return cmp.Or(t.byID[id], newVertex(&Node{}, id))
	}
	for i, e := range t.def.Edges {
		if from, to := endpoint(e.Source.NodeID), endpoint(e.Target.NodeID); from.kind == End || to.kind == Start {
			t.notes.add(edgeDropped, from.id, to.id)
		} else {
			t.join(from, to).Edge = &t.def.Edges[i]
		}
	}
	if start, end := t.first(Start), t.first(End); whole && start != nil && end != nil && len(start.out) > 0 {
		t.connect(start, end)
		t.findLoops(t.nodes, 0, 0)
	}
}

func (t *translator) first(kind string) *vertex {
	if at := slices.IndexFunc(t.nodes, func(v *vertex) bool { return v.kind == kind }); at >= 0 {
		return t.nodes[at]
	}
	return nil
}

func (t *translator) join(from, to *vertex) *link {
	l := &link{Edge: &Edge{}, from: from, to: to}
	t.links, from.out = append(t.links, l), append(from.out, l)
	return l
}

// connect gives every node a path from the start.
func (t *translator) connect(start, end *vertex) {
	var walked []*vertex
	walk := func(root *vertex) {
		visit := func(v *vertex) {
			if v.reached == 0 {
				walked = append(walked, v)
				v.reached = len(walked)
			}
		}
		next := len(walked)
		for visit(root); next < len(walked); next++ {
			for _, l := range walked[next].out {
				visit(l.to)
			}
		}
	}
	if walk(start); end.reached == 0 {
		last := slices.DeleteFunc(slices.Clone(walked), func(v *vertex) bool { return len(v.out) > 0 })
		if len(last) == 0 {
			last = walked[len(walked)-1:]
		}
		for _, v := range last {
			t.join(v, end)
			t.notes.add(ledToEnd, v.id, v.id)
		}
		walk(end)
	}
	entered := map[*vertex]bool{}
	for _, l := range t.links {
		entered[l.to] = true
	}
	for _, rootsOnly := range []bool{true, false} {
		for _, v := range t.nodes {
			if v.reached == 0 && v.works() && (!rootsOnly || !entered[v]) {
				t.join(start, v).when = "false"
				t.notes.add(neverRuns, v.id, v.id)
				walk(v)
			}
		}
	}
}

// findLoops bounds the edges that close the loops among some nodes, and leaves each loop one way in.
// The original bounds a whole component, so the loops nested in one have its rounds.
func (t *translator) findLoops(nodes []*vertex, rounds, depth int) {
	if depth > workflow.MaxNesting {
		return
	}
	inside, components := map[*vertex]int{}, t.cycles(nodes)
	for i, members := range components {
		for _, v := range members {
			inside[v] = i + 1
		}
	}
	bounds := make([]int, len(components))
	for i, members := range components {
		if bounds[i] = rounds; rounds == 0 {
			bounds[i] = t.bound(members)
		}
	}
	for _, v := range nodes {
		for _, l := range v.out {
			at := inside[l.to]
			if at == 0 || l.rounds > 0 {
				continue
			}
			if head := components[at-1][0]; inside[v] == at && l.to == head {
				l.rounds = bounds[at-1]
			} else if inside[v] != at && l.to != head {
				t.notes.add(entryMoved, v.id, l.to.id)
				l.to = head
			}
		}
	}
	for i, members := range components {
		t.findLoops(members, bounds[i], depth+1)
	}
}

// cycles lists the components that hold a cycle of edges which close no loop yet. In each, and among
// them, what the start reaches first comes first.
func (t *translator) cycles(nodes []*vertex) (found [][]*vertex) {
	g, selfEdged := simple.NewDirectedGraph(), map[*vertex]bool{}
	for _, v := range nodes {
		g.AddNode(simple.Node(v.index))
	}
	for _, v := range nodes {
		for _, l := range v.out {
			switch {
			case l.rounds > 0 || g.Node(int64(l.to.index)) == nil:
			case l.to == v:
				selfEdged[v] = true
			default:
				g.SetEdge(simple.Edge{F: simple.Node(v.index), T: simple.Node(l.to.index)})
			}
		}
	}
	sooner := func(a, b *vertex) int {
		return cmp.Or(cmp.Compare(a.reached, b.reached), cmp.Compare(a.index, b.index))
	}
	for _, component := range topo.TarjanSCC(g) {
		members := make([]*vertex, len(component))
		for i, n := range component {
			members[i] = t.nodes[n.ID()]
		}
		if slices.SortFunc(members, sooner); len(members) > 1 || selfEdged[members[0]] {
			found = append(found, members)
		}
	}
	slices.SortFunc(found, func(a, b []*vertex) int { return sooner(a[0], b[0]) })
	return found
}

// bound is the rounds of the entry in loops for exactly these nodes, or fewer if one of them may not run so often.
func (t *translator) bound(members []*vertex) int {
	rounds, ids := workflow.DefaultMaxIterations, make([]string, len(members))
	for i, v := range members {
		ids[i] = v.ID
	}
	slices.Sort(ids)
	for _, loop := range t.def.Loops {
		if len(loop.NodeIDs) == len(ids) && loop.MaxIterations > 0 && slices.Equal(ids, slices.Sorted(slices.Values(loop.NodeIDs))) {
			rounds = min(loop.MaxIterations, mostTries)
			break
		}
	}
	runs := rounds
	for _, v := range members {
		if most := v.RuntimeConfig.MaxRuns; most != nil && *most > 0 && v.kind == Agent && !v.Disabled {
			runs = min(runs, *most)
		}
	}
	if runs < rounds {
		t.notes.add(boundLowered, members[0].id, strconv.Itoa(runs))
	}
	return runs
}
