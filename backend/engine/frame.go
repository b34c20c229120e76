package engine

import "baton/backend/workflow"

// frame is one pass through a graph: the workflow itself, or one visit of a subworkflow node.
type frame struct {
	flow   *workflow.Workflow
	owner  *visit // of the subworkflow node; nil at the top
	nodes  []node
	edges  []edge
	loops  []loop
	top    region // everything that is in no loop
	slots  pool
	inputs map[string]any
}

// region is a loop's body, or a whole frame. Its members are its own nodes and the loops directly in it.
type region struct {
	unsettled int
	finished  bool
	deadEnd   *review
}

// node is a workflow's node within one frame, or one item of a map.
type node struct {
	def       *workflow.Node
	path      string
	frame     *frame
	item      *item // set for an item of a map
	status    Status
	unsettled int    // what it still waits for: incoming edges, or an item's predecessors
	visit     *visit // nil while it is pending or skipped
	fresh     bool   // it, or something before it, is not inherited
	insisted  bool   // it runs even if no edge to it is taken
}

// edge is a workflow's edge within one frame and one round.
type edge struct {
	picked    bool // by its source, when that finished
	chosen    bool // the same, unless the end of a loop has reconsidered it
	forced    bool // by a person, at a dead end
	refused   bool // picked, but its loop has no round left for it
	overruled bool // refused, and a person had the round go on without it
	approved  bool
	gate      *review
	edited    *workflow.Result // what crosses in place of the source's result
	released  bool             // its target has counted it as settled
}

// enter begins a pass through a graph.
func (s *State) enter(flow *workflow.Workflow, owner *visit) *frame {
	f := &frame{
		flow: flow, owner: owner, slots: pool{free: flow.Concurrency},
		nodes: make([]node, len(flow.Nodes)), edges: make([]edge, len(flow.Edges)), loops: make([]loop, len(flow.Loops)),
	}
	prefix := ""
	if owner != nil {
		prefix = owner.node.path + "/"
	}
	for i, def := range flow.Nodes {
		f.nodes[i] = node{def: def, path: prefix + def.ID, frame: f, status: Pending}
		f.region(def.Loop).unsettled++
	}
	for _, e := range flow.Edges {
		if e.Closes == nil {
			f.node(e.To).unsettled++
		}
	}
	for _, l := range flow.Loops {
		f.region(l.Parent).unsettled++
	}
	s.consider(f.node(flow.Start))
	return f
}

func (f *frame) node(def *workflow.Node) *node { return &f.nodes[def.Index] }
func (f *frame) edge(def *workflow.Edge) *edge { return &f.edges[def.Index] }
func (f *frame) loop(def *workflow.Loop) *loop { return &f.loops[def.Index] }

func (f *frame) region(l *workflow.Loop) *region {
	if l == nil {
		return &f.top
	}
	return &f.loop(l).region
}

func (f *frame) dropped() bool { return f.owner != nil && f.owner.dropped }

// walk calls fn for every node, with those inside maps and subworkflows after their container.
func (f *frame) walk(fn func(*node)) {
	for i := range f.nodes {
		f.nodes[i].walk(fn)
	}
}

func (n *node) walk(fn func(*node)) {
	v := n.visit
	fn(n)
	if v != nil {
		v.walk(fn)
	}
}

// container is the visit of the map or subworkflow that the node lies directly in, or nil.
func (n *node) container() *visit {
	if n.item != nil {
		return n.item.owner
	}
	return n.frame.owner
}

// andAfter is the node, and all within its frame or map that its result can reach.
func (n *node) andAfter() map[*node]bool {
	reached := map[*node]bool{}
	for pending := []*node{n}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		if reached[next] {
			continue
		}
		if reached[next] = true; next.item != nil {
			pending = append(pending, next.item.followers...)
		}
		for _, e := range next.def.Out {
			if e.Closes == nil {
				pending = append(pending, next.frame.node(e.To))
			}
		}
	}
	return reached
}

func (n *node) settled() bool { return n.status == Completed || n.status == Skipped }

func (s *State) move(n *node, status Status) {
	n.status = status
	moved := NodeMoved{Path: n.path, Status: status}
	if status == Completed && n.def.OnlyIf != nil && n.visit.def.Disabled {
		moved.Status = Skipped // to a person it is, although its edges are taken
	}
	if status == Completed && n.item == nil {
		for _, e := range n.def.Out {
			if state := n.frame.edge(e); state.chosen {
				moved.Taken = append(moved.Taken, e.Index)
			} else if state.refused {
				moved.Refused = e.Closes
			}
		}
	}
	s.emit(moved)
}
