package service

import (
	"time"

	"baton/backend/workflow"
)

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

// WorkflowFile is a workflow file found in a project.
type WorkflowFile struct {
	Path     string `json:"path"` // absolute
	Name     string `json:"name"`
	Problems int    `json:"problems"`
}
