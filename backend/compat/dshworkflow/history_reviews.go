package dshworkflow

import (
	"cmp"
	"fmt"

	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/workflow"
)

var verbs = map[string]workflow.Action{"accepted": workflow.Accept, "rejected": workflow.Reject, "terminated": workflow.Terminate, "completed": workflow.Accept}

func (h *historian) gates() {
	lastly := map[string]AuditEntry{}
	for _, entry := range h.x.AuditLog {
		lastly[entry.ReviewID] = entry
	}
	for _, task := range h.x.ReviewTasks {
		n := h.node(task.SourceNodeID)
		if n == nil {
			continue
		}
		review := engine.Review{Path: n.ID, Kind: engine.KindOutput, Message: "Review the output of " + n.ID + "."}
		for _, e := range n.Out {
			if h.edgeIDs[e] == task.EdgeID {
				review.Kind, review.Edge, review.Message = engine.KindEdge, &e.Index, fmt.Sprintf("Review what %s hands to %s.", n.ID, e.To.ID)
			}
		}
		if judged, ok := h.versions[task.ArtifactID]; ok {
			review.Judges = []engine.Ref{judged}
		}
		closed := h.closed(review, task.Status, task.Comment, task.CreatedAt, task.ResolvedAt)
		switch entry := lastly[task.ID]; {
		case closed.End != engine.ReviewDecided:
		case entry.Action == "edit" || entry.Action == "accept_after_edit":
			closed.Decision.Action = workflow.Edit
		case entry.Action == "timeout" || entry.Operator == "system" && entry.Action != "request":
			closed.End = engine.ReviewExpired
		}
		h.past.Reviews = append(h.past.Reviews, closed)
	}
}

func (h *historian) tasks() {
	for _, task := range h.x.HumanTasks {
		if n := h.node(task.NodeID); n != nil && !h.inherited(h.moment(task.CreatedAt)) {
			review := engine.Review{Path: n.ID, Kind: engine.KindTask, Message: cmp.Or(task.Prompt, n.Name+" waits for you.")}
			said := paragraph(*cmp.Or(task.Content, new("")), *cmp.Or(task.Note, new("")))
			h.past.Reviews = append(h.past.Reviews, h.closed(review, task.Status, &said, task.CreatedAt, task.ResolvedAt))
		}
	}
}

// closed withdraws a review that nobody decided, as the execution is over.
func (h *historian) closed(review engine.Review, status string, comment *string, created, resolved string) store.PastReview {
	review.Actions = []workflow.Action{}
	closed := store.PastReview{Review: review, End: engine.ReviewWithdrawn, OpenedAt: h.moment(created), ClosedAt: h.moment(cmp.Or(resolved, created))}
	if verb, decided := verbs[keyword(status)]; decided {
		closed.End, closed.Decision = engine.ReviewDecided, engine.Decided{Action: verb, Reason: *cmp.Or(comment, new(""))}
	}
	return closed
}
