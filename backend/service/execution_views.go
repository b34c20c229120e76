package service

import (
	"time"

	"baton/backend/agent"
	"baton/backend/workflow"
)

// ExecutionSummary is an execution as a list shows it.
type ExecutionSummary struct {
	ID         string           `json:"id"`
	Workflow   string           `json:"workflow"`
	WorkflowID string           `json:"workflow_id"`
	Revision   int              `json:"revision"`
	Dir        string           `json:"dir"`     // where it works
	Project    string           `json:"project"` // the user's folder: the same, unless it is on a branch; empty for a rehearsal
	Agent      string           `json:"agent"`
	Rehearsal  bool             `json:"rehearsal"`
	Status     string           `json:"status"` // running, waiting, paused, interrupted, completed, failed or stopped
	Title      string           `json:"title"`  // the start of the request
	Error      *string          `json:"error"`  // why it failed or stopped
	Parent     *Parent          `json:"parent"`
	Delivery   string           `json:"delivery,omitempty"` // that it works for
	Tokens     *workflow.Tokens `json:"tokens"`
	StartedAt  time.Time        `json:"started_at"`
	EndedAt    *time.Time       `json:"ended_at"`
}

// Parent is where a rework began.
type Parent struct {
	Execution string `json:"execution"`
	Node      string `json:"node"`
}

// Execution is one execution in full.
type Execution struct {
	ExecutionSummary
	Request          string               `json:"request"`
	TokensIncomplete bool                 `json:"tokens_incomplete"` // an agent's attempt reported none
	Notices          []string             `json:"notices"`           // such as a budget that cannot be enforced
	Attempts         []Attempt            `json:"attempts"`
	Waiting          []Review             `json:"waiting"`
	Decided          []Review             `json:"decided"`
	Nodes            map[string]NodeState `json:"nodes"`   // by path; a node that is absent has not been reached
	Reworks          []ExecutionSummary   `json:"reworks"` // its children in the rework tree
	Branch           *Branch              `json:"branch"`
	Restore          *Restore             `json:"restore"` // set if it began by restoring files
	Unmerged         []Unmerged           `json:"unmerged"`
}

// Branch is the git branch that an execution works on, in a worktree of its own.
type Branch struct {
	Name   string `json:"name"`
	Status string `json:"status"` // open, merged or closed
	Note   string `json:"note"`   // what came of the last commit or merge
}

// Restore is the restore of files with which a rework began.
type Restore struct {
	Undone bool `json:"undone"`
}

// Unmerged is work that a visit did in a copy, and that has not reached the working directory.
type Unmerged struct {
	Node  string `json:"node"`
	Visit int    `json:"visit"`
}

// NodeState is where a node stands in an execution.
type NodeState struct {
	Status string `json:"status"` // pending, queued, running, waiting, completed, skipped, failed, stopped or interrupted
	Taken  []int  `json:"taken"`  // the edges it took, as indexes into its graph's edges
}

// Attempt is one try of a working node.
type Attempt struct {
	Number     int              `json:"number"` // its place in the execution, from 1
	Node       string           `json:"node"`
	Type       string           `json:"type"` // agent, check, or merge after a conflict
	Visit      int              `json:"visit"`
	Attempt    int              `json:"attempt"`
	Status     string           `json:"status"` // running, waiting, completed, failed, interrupted or stopped
	Inherited  bool             `json:"inherited"`
	Superseded bool             `json:"superseded"` // a rejection or a later round replaced its result
	Output     string           `json:"output"`
	Files      []string         `json:"files"`
	Notices    []string         `json:"notices"` // such as writes that its access kept out
	Error      *string          `json:"error"`
	Passed     *bool            `json:"passed"` // checks only
	ExitCode   *int             `json:"exit_code"`
	Model      string           `json:"model"`
	Tokens     *workflow.Tokens `json:"tokens"`   // null where the agent reports none
	Calls      int              `json:"calls"`    // of the model
	HitRate    *float64         `json:"hit_rate"` // the share of its input that was read from the cache
	StartedAt  time.Time        `json:"started_at"`
	EndedAt    *time.Time       `json:"ended_at"`
}

// AttemptDetail is an attempt with what it was told.
type AttemptDetail struct {
	Attempt
	Prompt string `json:"prompt"` // an agent's exact prompt, or a check's command
}

// TranscriptPage is a stretch of an attempt's stream. Start and End are byte offsets for asking
// for the page before and the page after; nothing is before a Start of 0.
type TranscriptPage struct {
	Events []agent.Event `json:"events"`
	Start  int64         `json:"start"`
	End    int64         `json:"end"`
}
