package dshworkflow

import (
	"cmp"
	"slices"

	"baton/backend/engine"
	"baton/backend/workflow"
)

// settle says how each node ended, and what a rework inherits from it.
func (h *historian) settle() {
	past := &h.past
	for i, a := range past.Attempts {
		if a.EndedAt.IsZero() { // the record has no time for a run that gave no output
			past.Attempts[i].StartedAt, past.Attempts[i].EndedAt = past.EndedAt, past.EndedAt
			if a.Status == engine.Failed && h.x.Error != nil && h.x.Error.NodeID == h.ids[a.Node] {
				past.Attempts[i].Error = past.Reason
			}
		}
	}
	for _, n := range h.Flow.Nodes {
		h.statuses[n] = h.status(n)
	}
	verdicts := map[[2]string]string{} // of the last review, by node and edge
	for _, task := range h.x.ReviewTasks {
		verdicts[[2]string{task.SourceNodeID, task.EdgeID}] = keyword(task.Status)
	}
	for _, n := range h.Flow.Nodes {
		moved := engine.NodeMoved{Path: n.ID, Status: h.statuses[n]}
		for _, e := range n.Out {
			if h.taken(e) {
				moved.Taken = append(moved.Taken, e.Index)
			}
		}
		if moved.Status != engine.Pending {
			past.Nodes = append(past.Nodes, moved)
		}
		h.bequeath(n, func(edge string) bool { return cmp.Or(verdicts[[2]string{h.ids[n], edge}], "accepted") == "accepted" })
	}
}

// status does not believe a rework that calls a node successful which never ran.
func (h *historian) status(n *workflow.Node) engine.Status {
	status, completed := statusOf(h.x.NodeStates[h.ids[n]]), h.past.Status == engine.Completed
	_, answered := h.latest[n]
	switch {
	case n.Type == workflow.Start, n.Type == workflow.End && completed:
		return engine.Completed
	case status == engine.Completed && answered, status != engine.Completed && status != engine.Pending:
		return status
	case completed:
		return engine.Skipped
	default:
		return engine.Pending
	}
}

func (h *historian) taken(e *workflow.Edge) bool {
	reached := func(n *workflow.Node) bool {
		return h.statuses[n] != engine.Pending && (h.statuses[n] != engine.Skipped || n.Disabled)
	}
	state, recorded := h.x.EdgeState[h.edgeIDs[e]]
	return e.Closes == nil && reached(e.From) && reached(e.To) && (state.Passable || !recorded)
}

// bequeath leaves a gate that nobody accepted to be opened again.
func (h *historian) bequeath(n *workflow.Node, accepted func(edge string) bool) {
	legacy := h.past.Started.Legacy
	output, answered := h.latest[n]
	if answered {
		legacy.Past[n.ID] = engine.Past{Versions: map[string]int{workflow.OutputName: output.Version}, Output: &output}
	}
	if n.ID == h.past.ParentNode && h.x.UserInput != "" {
		past := legacy.Past[n.ID]
		past.Feedback = []string{h.x.UserInput}
		legacy.Past[n.ID] = past
	}
	finished := h.statuses[n] == engine.Completed || answered && keyword(h.x.NodeStates[h.ids[n]].Status) == "waiting_review"
	if n.Type == workflow.End || !finished && !n.Disabled {
		return
	}
	spare := engine.Inheritance{Type: n.Type, Disabled: n.Disabled, Accepted: accepted(NodeGate)}
	if answered && !n.Disabled {
		spare.Result = &workflow.Result{Artifacts: []workflow.Artifact{output}}
	}
	for _, e := range n.Out {
		left := e.Closes != nil && slices.ContainsFunc(e.Closes.Exits, h.taken)
		open := h.x.EdgeState[h.edgeIDs[e]].Passable
		spare.Edges = append(spare.Edges, engine.EdgePast{To: e.To.ID, Route: e.Route, When: e.When.String(), Approved: open && accepted(h.edgeIDs[e]), Overruled: left})
		switch {
		case n.Routing == workflow.RouteHuman && h.taken(e):
			spare.Route = cmp.Or(spare.Route, e.Route, e.To.ID)
		case n.Routing == workflow.RouteAgent && spare.Result != nil && open && !left:
			spare.Result.Route = cmp.Or(spare.Result.Route, e.Route)
		}
	}
	legacy.Nodes[n.ID] = spare
}
