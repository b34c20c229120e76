package service

import (
	"time"

	"baton/backend/artifact"
	"baton/backend/task"
)

// BoardRequest asks for the cards that match.
type BoardRequest struct {
	Dir      string `json:"dir,omitempty"`  // empty for every project
	Text     string `json:"text,omitempty"` // each word is in the title, the slug or the description
	Type     string `json:"type,omitempty"`
	NeedsYou bool   `json:"needs_you,omitempty"`
	Archive  string `json:"archive,omitempty"` // a month of the archive, or all, in place of the open tasks
	Limit    int    `json:"limit,omitempty"`   // cards for each type in each column; 0 is all
}

// Board is the cards that match, the latest change first. A count obeys every filter but its own.
type Board struct {
	Cards    []task.Card    `json:"cards"`
	Cells    []BoardCell    `json:"cells"`
	Types    map[string]int `json:"types"`
	NeedsYou int            `json:"needs_you"`
	Months   []BoardMonth   `json:"months"` // of the archive, newest first
}

// BoardCell counts the cards of one type in one column, those past the limit too.
type BoardCell struct {
	Type   string `json:"type"`
	Column string `json:"column"`
	Count  int    `json:"count"`
}

// BoardMonth counts the tasks archived under one month.
type BoardMonth struct {
	Month string `json:"month"`
	Count int    `json:"count"`
}

// Task is one task in full.
type Task struct {
	task.Card
	Description string              `json:"description"`
	Workflow    string              `json:"workflow"` // what runs it
	Folder      string              `json:"folder"`   // of its documents; empty for a plain card
	Stages      []TaskStage         `json:"stages"`
	StepMoves   map[string][]string `json:"step_moves"` // by step id: the statuses that a person can ask for
	Check       *task.Evidence      `json:"check"`      // the full check at the end of its track
	Waiting     []Review            `json:"waiting"`
	WaitsFor    []string            `json:"waits_for"`    // the dependencies that are not completed
	Edits       []task.Difference   `json:"edits"`        // to its task.json, which count only once accepted
	EditsDigest string              `json:"edits_digest"` // names those edits, in accepting them
	Documents   []TaskDocument      `json:"documents"`
	Events      []TaskEvent         `json:"events"`     // oldest first
	Executions  []ExecutionSummary  `json:"executions"` // newest first
	Lessons     *RunRequest         `json:"lessons"`    // once it is completed: the run that records what it taught
}

// TaskStage is a stage of a task's track.
type TaskStage struct {
	ID       string `json:"id"`
	Planning bool   `json:"planning"`
	Status   string `json:"status"` // done, current, skipped or pending
}

// TaskDocument is a file in a task's folder.
type TaskDocument struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
}

// TaskEvent is a line of a task's history.
type TaskEvent struct {
	At      time.Time `json:"at"`
	Kind    string    `json:"kind"`    // created, adopted, started, stage, step, status, skipped, edited, accepted, discarded, committed, merged or archived
	Subject string    `json:"subject"` // the stage, status, step id, execution, commit, branch or month
	Detail  string    `json:"detail"`  // of a step: its new status
	Note    string    `json:"note"`    // a reason
}

// NewTaskRequest creates a task.
type NewTaskRequest struct {
	Dir         string   `json:"dir"`
	Type        string   `json:"type"`
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Mode        string   `json:"mode,omitempty"`     // default: standard
	Name        string   `json:"name,omitempty"`     // the end of its slug; default: from the title
	Workflow    string   `json:"workflow,omitempty"` // what a plain card runs
	DependsOn   []string `json:"depends_on,omitempty"`
	AutoStart   bool     `json:"auto_start,omitempty"`
}

// TaskEdit changes what it gives.
type TaskEdit struct {
	Task        string    `json:"task"`
	Title       *string   `json:"title,omitempty"`
	Description *string   `json:"description,omitempty"`
	Mode        *string   `json:"mode,omitempty"` // only before it starts
	DependsOn   *[]string `json:"depends_on,omitempty"`
	AutoStart   *bool     `json:"auto_start,omitempty"`
}

// TaskMove asks that a task go to a column or, with none, up to its next gate.
type TaskMove struct {
	Task         string `json:"task"`
	To           string `json:"to,omitempty"`
	SkipPlanning bool   `json:"skip_planning,omitempty"`
	Strict       bool   `json:"strict,omitempty"` // any uncommitted file forbids closing, not only the task's
	Branch       bool   `json:"branch,omitempty"` // start on a branch, even with no other task under way
	Agent        string `json:"agent,omitempty"`
}

// StepMove asks that a step take another status.
type StepMove struct {
	Task   string `json:"task"`
	Step   string `json:"step"`
	To     string `json:"to"`
	Reason string `json:"reason,omitempty"`
	Waive  bool   `json:"waive,omitempty"` // complete it although it is not verified
}

// TaskOutcome is what came of asking for a move.
type TaskOutcome struct {
	Task      Task       `json:"task"`
	Gate      *task.Gate `json:"gate"`      // set if the move was forbidden
	Execution string     `json:"execution"` // set if the move put one to work, or it waits
}

// TaskChanges is what a task has changed, and what stands between it and closing.
type TaskChanges struct {
	Diff        artifact.Diff `json:"diff"`        // of its files, from before the task to now
	Uncommitted []string      `json:"uncommitted"` // what CommitTask would commit
	Others      []string      `json:"others"`      // uncommitted files that are not the task's
	Repository  bool          `json:"repository"`
	Message     string        `json:"message"` // proposed for the commit
	Gate        *task.Gate    `json:"gate"`    // what forbids closing it now
}

// TaskSettings are a project's.
type TaskSettings struct {
	Limit    int               `json:"limit"`    // no task starts by itself while this many are under way
	Strict   bool              `json:"strict"`   // the git check is always strict
	Branches bool              `json:"branches"` // every task gets a branch
	Current  string            `json:"current"`  // the id of the pinned task
	Tracks   map[string]string `json:"tracks"`   // by type: the workflow that runs it. Only AdaptTrack and ResetTrack change it
}

// TaskImport counts the tasks that a project has.
type TaskImport struct {
	Dir      string `json:"dir"`
	Tasks    int    `json:"tasks"`
	Archived int    `json:"archived"`
	Problems int    `json:"problems"`
}
