package service

import (
	"baton/backend/store"
	"baton/backend/workflow"
)

// RunRequest starts an execution.
type RunRequest struct {
	Workflow string              `json:"workflow"`           // a path, a saved workflow's id or name, or template:ID
	Revision int                 `json:"revision,omitempty"` // of a saved workflow; 0 is the current one
	Dir      string              `json:"dir,omitempty"`      // default: the workflow's workdir, then DefaultDir
	Request  string              `json:"request"`
	Inputs   map[string][]string `json:"inputs,omitempty"` // as typed; only a files input takes several
	Agent    string              `json:"agent,omitempty"`
	Rehearse bool                `json:"rehearse,omitempty"`
	Paused   bool                `json:"paused,omitempty"`
	Branch   *BranchRequest      `json:"branch,omitempty"`

	DefaultDir string `json:"-"` // the command line's current directory

	adjust func(*store.Plan) // completes the plan for a task or a delivery
}

// BranchRequest has an execution work on a new git branch, in a worktree of its own.
type BranchRequest struct {
	Name string `json:"name,omitempty"` // default: baton/ID
	From string `json:"from,omitempty"` // head or edits; needed when there are uncommitted edits
	Base string `json:"-"`              // the commit to start from, if not HEAD

	vet func(dir string) error // unless nil, can refuse the new worktree
}

// Decision is a person's answer to a review.
type Decision struct {
	Review string          `json:"review"`
	Action workflow.Action `json:"action"`
	Reason string          `json:"reason,omitempty"` // of a rejection; the output of an accepted task
	To     string          `json:"to,omitempty"`     // the agent a rejection goes to, or the choice accepted

	// An edit gives one of Text, File and Version.
	Text     *string `json:"text,omitempty"`
	File     string  `json:"file,omitempty"`     // a file or a folder
	Version  int     `json:"version,omitempty"`  // an earlier version to restore
	Artifact string  `json:"artifact,omitempty"` // the artifact edited; default: the output
	hold     bool    // at a gate, the edit only takes the place of what waits there

	// A retry may change these.
	Model  string `json:"model,omitempty"`
	Budget int64  `json:"budget,omitempty"`
	Mute   bool   `json:"mute,omitempty"` // the guard that tripped, for the rest of the visit

	Picked []string `json:"picked,omitempty"` // the choices that answer a question; Reason is free text
	Always bool     `json:"always,omitempty"` // allow this permission for the whole project
}

// ReworkRequest starts a new execution at a node of an ended one.
type ReworkRequest struct {
	Execution string `json:"execution"`
	Node      string `json:"node"`
	Reason    string `json:"reason"`
	Original  bool   `json:"original,omitempty"`  // use the parent's revision, not the current one
	Restore   bool   `json:"restore,omitempty"`   // first undo the file changes of that node and those after it
	Overwrite bool   `json:"overwrite,omitempty"` // even of files that have been edited since
}

// ListRequest asks for a page of executions, newest first.
type ListRequest struct {
	Limit    int    `json:"limit,omitempty"`    // default 50
	Before   string `json:"before,omitempty"`   // the last id of the page before
	Workflow string `json:"workflow,omitempty"` // a workflow's id
}

// TranscriptRequest asks for a page of an attempt's stream: its last page, unless After or Before is set.
type TranscriptRequest struct {
	Execution string `json:"execution"`
	Attempt   int    `json:"attempt"` // Attempt.Number
	After     *int64 `json:"after,omitempty"`
	Before    *int64 `json:"before,omitempty"`
}
