package task

import (
	"time"

	"baton/backend/workflow"
)

// The statuses of a task. They are dsh-trellis's.
const (
	Planning   = "planning"
	InProgress = "in_progress"
	Completed  = "completed"
)

// The columns that are not also statuses.
const (
	Backlog  = "backlog"
	InReview = "review"
	Archived = "archived" // a move can go there, but the board shows it by month
)

// Columns are those of the board, in order.
var Columns = []string{Backlog, Planning, InProgress, InReview, Completed}

// Card is a task as a list shows it.
type Card struct {
	ID      string `json:"id"`
	Project string `json:"project"`
	Slug    string `json:"slug"`
	Type    string `json:"type"` // feat, issue, refactor or card; the board's swimlane
	Mode    string `json:"mode"` // quick or standard
	Title   string `json:"title"`
	Status  string `json:"status"`
	Stage   string `json:"stage"` // empty for a plain card
	Column  string `json:"column"`
	Archive string `json:"archive"` // its month, or other; empty unless it is archived

	Steps    []Step           `json:"steps"`
	Activity string           `json:"activity"` // the step or node at work now
	Tokens   *workflow.Tokens `json:"tokens"`
	Needs    string           `json:"needs"`   // why it needs a person: review, resume, close, edited or problem
	Problem  string           `json:"problem"` // such as a task.json that does not parse

	Execution       string `json:"execution"`        // the latest
	ExecutionStatus string `json:"execution_status"` // empty if there is none
	Branch          string `json:"branch"`           // while its worktree is open

	DependsOn []string  `json:"depends_on"` // slugs
	AutoStart bool      `json:"auto_start"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// The values of Card.Needs.
const (
	NeedsReview = "review"
	NeedsResume = "resume"
	NeedsClose  = "close"
	NeedsEdited = "edited"
	NeedsMend   = "problem"
)

// Step is one item of a task's checklist.
type Step struct {
	ID            string    `json:"id"`
	Title         string    `json:"title"`
	Status        string    `json:"status"` // pending, in_progress, verifying, blocked or completed
	Spec          string    `json:"spec,omitempty"`
	Acceptance    []string  `json:"acceptance,omitempty"`
	Verification  string    `json:"verification"` // none, ai or human
	Command       string    `json:"command,omitempty"`
	Verified      bool      `json:"verified"`
	VerifiedBy    string    `json:"verifiedBy,omitempty"`
	Notes         string    `json:"verificationNotes,omitempty"`
	BlockedReason string    `json:"blockedReason,omitempty"`
	Waived        string    `json:"waived,omitempty"`   // why a person let it complete unverified
	Evidence      *Evidence `json:"evidence,omitempty"` // of the last time that Baton ran its command
	Review        string    `json:"review,omitempty"`   // the review that it waits for
}

// Evidence is what Baton saw when it ran a command.
type Evidence struct {
	Command   string    `json:"command"`
	ExitCode  int       `json:"exit_code"`
	Passed    bool      `json:"passed"`
	Output    string    `json:"output"` // its end; the attempt has all of it
	Snapshot  string    `json:"snapshot"`
	Execution string    `json:"execution"`
	Attempt   int       `json:"attempt"`
	At        time.Time `json:"at"`
}

// Gate is what forbids a move, and what would satisfy it.
type Gate struct {
	Name    string   `json:"name"`
	Message string   `json:"message"`
	Remedy  string   `json:"remedy"`
	Items   []string `json:"items,omitempty"`  // the steps, files or tasks in the way
	Review  string   `json:"review,omitempty"` // deciding this is the remedy
}

// The names of gates.
const (
	GatePlan         = "plan"
	GateDependencies = "dependencies"
	GateStages       = "stages"
	GateBlocked      = "steps_blocked"
	GateIncomplete   = "steps_incomplete"
	GateUnverified   = "steps_unverified"
	GateVerification = "verification"
	GateDirty        = "git_dirty"
	GateMixed        = "git_mixed"
	GateGitFailed    = "git_failed"
	GateBranch       = "branch"
	GateEdited       = "edited"
	GateProblem      = "problem"
	GateOrder        = "order"
)

// Difference is one way in which somebody else has changed a task.json.
type Difference struct {
	Field string `json:"field"` // such as status, or steps[2].verification
	Was   string `json:"was"`
	Now   string `json:"now"`
}
