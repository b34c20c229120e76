package dshevents

import (
	"cmp"
	"slices"

	"baton/backend/compat/dshworkflow"
	"baton/backend/workflow"
)

// Names gives the parts of a workflow the ids by which a script knows them.
type Names struct {
	Workflow string
	Flow     *workflow.Workflow

	paths, nodes map[string]string
	edges        []string
	loops        map[string]string // by the script's id of a member
}

// NewNames takes what a translation called the parts of a definition, and that definition's loops.
func NewNames(id string, flow *workflow.Workflow, translated dshworkflow.Names, loops []dshworkflow.Loop) *Names {
	n := &Names{Workflow: id, Flow: flow, paths: translated.Nodes, nodes: map[string]string{}, loops: map[string]string{}}
	for theirs, ours := range translated.Nodes {
		n.nodes[ours] = theirs
	}
	exported := dshworkflow.Export(flow, translated)
	for _, e := range exported.Edges {
		n.edges = append(n.edges, e.ID)
	}
	for _, loop := range exported.Loops {
		for _, given := range loops {
			if slices.Equal(loop.NodeIDs, slices.Sorted(slices.Values(given.NodeIDs))) {
				loop.LoopID = given.LoopID
			}
		}
		for _, member := range loop.NodeIDs {
			n.loops[member] = loop.LoopID
		}
	}
	return n
}

// Node is the script's id for the node at a path.
func (n *Names) Node(path string) string { return cmp.Or(n.nodes[path], path) }

// Path is the reverse of Node.
func (n *Names) Path(id string) string { return cmp.Or(n.paths[id], id) }

// Edge is the script's id for the edge with this index.
func (n *Names) Edge(index int) string { return n.edges[index] }

// Loop is the script's id for the outermost loop around this one, since dsh-workflow's did not nest. One
// within a subworkflow goes by its head.
func (n *Names) Loop(l *workflow.Loop) string {
	if n.Flow.Node(l.Head.ID) != l.Head {
		return l.Head.ID
	}
	return n.loops[n.Node(l.Head.ID)]
}
