package service

import (
	"time"

	"baton/backend/workflow"
)

// Review is something that waits, or waited, for a person.
type Review struct {
	ID        string            `json:"id"`
	Execution string            `json:"execution"`
	Workflow  string            `json:"workflow"`
	Node      string            `json:"node"`
	Kind      string            `json:"kind"` // output, edge, task, route, dead_end, trouble, guard, budget, conflict, command, check, question, permission, intake or landing
	Message   string            `json:"message"`
	Actions   []workflow.Action `json:"actions"`
	Choices   []Choice          `json:"choices"`            // an accept names one of them, unless there is only one
	Multiple  bool              `json:"multiple"`           // a question takes several choices
	Artifacts []ArtifactRef     `json:"artifacts"`          // the versions that it judges
	Command   string            `json:"command,omitempty"`  // an edit's text replaces it
	Delivery  string            `json:"delivery,omitempty"` // of an intake or a landing; an intake has no execution
	Status    string            `json:"status"`             // open, decided, expired, withdrawn or outdated
	Outdates  string            `json:"outdates"`           // the review that it replaces, because its files had changed
	Action    workflow.Action   `json:"action,omitempty"`
	Reason    string            `json:"reason,omitempty"`
	OpenedAt  time.Time         `json:"opened_at"`
	Deadline  *time.Time        `json:"deadline"`
	ClosedAt  *time.Time        `json:"closed_at"`

	Edge *int `json:"-"` // the index of the one that it gates
}

// Choice is a way on that a person can pick.
type Choice struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

// ReviewDetail is a review with everything needed to decide it.
type ReviewDetail struct {
	Review
	Contents  []Artifact `json:"contents"`  // of Review.Artifacts
	Producers []string   `json:"producers"` // the nodes that a rejection can go to, nearest first
}
