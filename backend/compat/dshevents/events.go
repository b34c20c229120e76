// Package dshevents retells an execution's log as the events that dsh-workflow streamed. The same log always
// gives the same events, so none needs to be stored.
package dshevents

import (
	"fmt"
	"time"

	"baton/backend/agent"
	"baton/backend/workflow"
)

// Event is one message of the stream.
type Event struct {
	Type        string         `json:"type"`
	ExecutionID string         `json:"executionId"`
	WorkflowID  string         `json:"workflowId"`
	NodeID      string         `json:"nodeId,omitempty"`
	EdgeID      string         `json:"edgeId,omitempty"`
	Timestamp   int64          `json:"timestamp"` // in milliseconds since 1970
	Payload     map[string]any `json:"payload,omitempty"`
}

// Attempt is one whose transcript is part of the stream.
type Attempt struct {
	Number int
	Path   string
}

// Beat is an Event or, with Ended set, the place before which all that an attempt said belongs.
type Beat struct {
	Event
	Ended *Attempt
}

// Thinking is the event for a piece of what an attempt said.
func (n *Narrator) Thinking(attempt Attempt, piece agent.Event, at time.Time) Event {
	kind := "text"
	if piece.Kind == agent.Reasoning {
		kind = "reasoning"
	}
	return n.event("node.thinking", attempt.Path, at, payload{"delta": piece.Text, "deltaKind": kind})
}

// ArtifactID names a version of a node's output, in the form by which dsh-workflow's reworks refer to one.
func ArtifactID(node string, version int) string { return fmt.Sprintf("%s@v%d", node, version) }

// TaskStatus is what a review reads as, once a person has decided it.
func TaskStatus(action workflow.Action) string {
	switch action {
	case workflow.Reject:
		return "rejected"
	case workflow.Terminate:
		return "terminated"
	default:
		return "accepted"
	}
}
