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

// RestorePreview is what a restore would do.
type RestorePreview struct {
	Steps []RestoreStep `json:"steps"`
	Note  string        `json:"note"` // what it cannot bring back
}

// RestoreStep is what a restore would do to one file.
type RestoreStep struct {
	Path         string `json:"path"`
	Action       string `json:"action"`       // restore, delete or create
	Conflict     bool   `json:"conflict"`     // somebody else has changed it since
	Unrestorable bool   `json:"unrestorable"` // it was ignored or too large to keep, and stays as it is
}

// Repository is what a Run form must know of a folder to offer a branch.
type Repository struct {
	Problem string   `json:"problem"` // why it cannot have one; empty if it can
	Current string   `json:"current"`
	Dirty   []string `json:"dirty"` // the files with uncommitted edits
}

// Storage is what Baton keeps on disk, in bytes.
type Storage struct {
	Executions int   `json:"executions"`
	Expendable int   `json:"expendable"` // those of them that the retention settings no longer keep
	Database   int64 `json:"database"`
	Contents   int64 `json:"contents"`
	Snapshots  int64 `json:"snapshots"`
	Work       int64 `json:"work"` // transcripts, copies and worktrees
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

// ArtifactRef names one version of an artifact within an execution.
type ArtifactRef struct {
	Node    string `json:"node"`
	Name    string `json:"name"`
	Version int    `json:"version"`
}

// Artifact is one version of an artifact. Lists leave Text out.
type Artifact struct {
	ArtifactRef
	Kind      workflow.Kind   `json:"kind"`
	Author    string          `json:"author"` // agent, check, person or baton
	Size      int64           `json:"size"`
	Text      string          `json:"text,omitempty"`
	Files     []workflow.File `json:"files"`
	CreatedAt time.Time       `json:"created_at"`
}

// WorkflowSummary is a saved workflow as a list shows it.
type WorkflowSummary struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Revision int    `json:"revision"`
	Enabled  bool   `json:"enabled"`
	Unseen   bool   `json:"unseen"` // it holds an agent's changes that no person has enabled
}

// Revision is one saved version of a workflow.
type Revision struct {
	Number  int       `json:"number"`
	Name    string    `json:"name"`
	SavedAt time.Time `json:"saved_at"`
}

// Template is a workflow to start from, or a preset: one node to start from.
type Template struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Builtin     bool   `json:"builtin"`
}

// Workflow is a definition as the canvas draws it. With problems it may be incomplete, and cannot run.
type Workflow struct {
	Ref         string               `json:"ref"` // what opens or runs it: a path, an id or template:ID
	Name        string               `json:"name"`
	Description string               `json:"description"`
	Revision    int                  `json:"revision"` // 0 when it is not stored
	Workdir     string               `json:"workdir"`
	Source      string               `json:"source"`
	Inputs      []*workflow.RunInput `json:"inputs"`
	Nodes       []Node               `json:"nodes"`
	Edges       []Edge               `json:"edges"`
	Problems    []workflow.Problem   `json:"problems"`
}

// Node is a node as the canvas draws it.
type Node struct {
	ID       string          `json:"id"`
	Type     string          `json:"type"`
	Name     string          `json:"name"`
	Summary  string          `json:"summary"` // its identity, command, instructions, list or workflow
	Role     string          `json:"role"`
	Model    string          `json:"model"`
	ReadOnly bool            `json:"read_only"`
	Review   bool            `json:"review"`
	Disabled bool            `json:"disabled"`
	Position *workflow.Point `json:"position"`
}

// Edge is an edge as the canvas draws it.
type Edge struct {
	From          string `json:"from"`
	To            string `json:"to"`
	When          string `json:"when"`
	Route         string `json:"route"`
	Review        bool   `json:"review"`
	MaxIterations int    `json:"max_iterations"` // above 0 when it closes a loop

	Name  string           `json:"name"` // by which an edit names it
	Bends []workflow.Point `json:"bends,omitempty"`
}

// Validation is the answer to whether a workflow can run.
type Validation struct {
	OK       bool               `json:"ok"`
	Problems []workflow.Problem `json:"problems"`
	Hints    []workflow.Problem `json:"hints"` // advice that does not keep it from running
}

// Project is a folder that agents work in.
type Project struct {
	Dir  string `json:"dir"`
	Name string `json:"name"`
}

// WorkflowFile is a workflow file found in a project.
type WorkflowFile struct {
	Path     string `json:"path"` // absolute
	Name     string `json:"name"`
	Problems int    `json:"problems"`
}

// AgentTest is how an agent fared when asked to run one shell command.
type AgentTest struct {
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// Change says that stored state has moved on, in this process or another.
type Change struct {
	Opened []Review `json:"opened"` // the reviews that have begun to wait
	Closed []string `json:"closed"` // the ids of those that no longer do
}
