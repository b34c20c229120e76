package task

import "slices"

// Plain is the type of a card that runs any workflow, and has no track and no folder.
const Plain = "card"

// The modes of a track. A quick task leaves out its first stage.
const (
	Standard = "standard"
	Quick    = "quick"
)

// Where an execution of a track begins, other than at a planning stage.
const (
	FromAdopted = "adopted" // at a person's approval of a checklist from elsewhere
	FromSkipped = "skipped" // at the steps, as a person has skipped planning
)

// Track is a type of task. Each stage is the node of that id in the track's workflow.
type Track struct {
	Type   string
	Stages []string // two that plan, the map of the steps, and the rest
	Check  string   // the node that runs the full check
	Final  string   // shown once it is completed
}

// Tracks are the built-in ones.
var Tracks = []Track{
	{"feat", []string{"prd", "design", "impl", "review", "check"}, "check", "finish"},
	{"issue", []string{"report", "analyze", "fix", "fix-note"}, "check", "fix-note"},
	{"refactor", []string{"scan", "design", "apply", "done"}, "done", "done"},
}

// TrackOf returns the track of a type, or nil.
func TrackOf(kind string) *Track {
	if at := slices.IndexFunc(Tracks, func(t Track) bool { return t.Type == kind }); at >= 0 {
		return &Tracks[at]
	}
	return nil
}

// Template is the reference of the track's built-in workflow.
func (t *Track) Template() string { return "template:track-" + t.Type }

// Planner is the stage whose output is the plan.
func (t *Track) Planner() string { return t.Stages[1] }

// Work is the stage that carries out the steps.
func (t *Track) Work() string { return t.Stages[2] }

// Plans reports whether a stage comes before the approval of the plan.
func (t *Track) Plans(stage string) bool { return slices.Contains(t.Stages[:2], stage) }

// First is the stage at which a new task of this mode stands.
func (t *Track) First(mode string) string {
	if mode == Quick {
		return t.Planner()
	}
	return t.Stages[0]
}
