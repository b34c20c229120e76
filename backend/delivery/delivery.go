// Package delivery owns what is particular to taking one requirement to one commit: triage, the
// tiers and teams, the cards that follow an execution, and what a delivery leaves in a project.
// It schedules nothing. A tier is a workflow file, and the service runs it like any other.
package delivery

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"baton/backend/workflow"
)

// What a delivery can wait for a person about, outside any execution.
const (
	Intake  = "intake"  // before it starts
	Landing = "landing" // once its commit is made
)

// The ways in which a person can land a delivery.
const (
	Merge       = "merge"
	PullRequest = "pull_request"
	Command     = "command"
	Keep        = "keep"
)

// Options are what a person can say about a delivery. What they leave empty, triage and the project's settings decide.
type Options struct {
	Tier     string `json:"tier,omitempty"`
	Design   *bool  `json:"design,omitempty"`
	Scaffold *bool  `json:"scaffold,omitempty"`
	Team     string `json:"team,omitempty"`
	Agent    string `json:"agent,omitempty"`
	Check    string `json:"check,omitempty"`   // giving it approves it
	Answers  string `json:"answers,omitempty"` // to triage's questions, kept apart from the requirement

	InPlace    bool   `json:"in_place,omitempty"` // work in the project's folder, and commit nothing
	FromEdits  bool   `json:"from_edits,omitempty"`
	BranchName string `json:"branch_name,omitempty"`
}

// Delivery is one requirement, from triage to its landing.
type Delivery struct {
	ID          string    `json:"id"`
	Project     string    `json:"project"`
	Number      int       `json:"number"` // within the project
	Requirement string    `json:"requirement"`
	Title       string    `json:"title"`
	CreatedAt   time.Time `json:"created_at"`
	ByAgent     bool      `json:"by_agent,omitempty"`  // an agent asked for it
	OwnCheck    bool      `json:"own_check,omitempty"` // it was asked for with a check, which is not to become the project's

	Options     Options `json:"options"`
	Triage      *Triage `json:"triage"`       // null if it was skipped, or failed
	TriageError string  `json:"triage_error"` // why it failed
	Plan        Plan    `json:"plan"`
	Folder      string  `json:"folder"` // of its documents, within the project; empty until it starts
	Memory      string  `json:"memory"`

	Asks    string    `json:"asks"` // intake, landing or nothing
	Asked   int       `json:"asked"`
	AskedAt time.Time `json:"asked_at"`
	Landed  string    `json:"landed"` // merge, pull_request, command or keep
	Note    string    `json:"note"`   // what came of the last attempt to land it

	Execution string `json:"execution"` // the latest of its tier; empty until it starts
	Check     string `json:"check"`     // the command that judges it, once that has run on the base
	Tolerated bool   `json:"tolerated"` // a person accepted that it fails there, and it still fails
	Cards     []Card `json:"cards"`     // the requirement's first

	Progress Progress `json:"progress"`
}

// Key is what people call it, such as req-3.
func (d *Delivery) Key() string { return fmt.Sprint("req-", d.Number) }

// Review is the id of what it asks a person now.
func (d *Delivery) Review() string { return fmt.Sprintf("%s-%d", d.ID, d.Asked) }

// WaitsOn reports whether a review is the one that it asks now.
func (d *Delivery) WaitsOn(review string) bool { return d.Asks != "" && d.Review() == review }

// Ask has it wait for a person under a new id, so that no answer to an earlier question counts.
func (d *Delivery) Ask(about string, now time.Time) {
	d.Asks, d.AskedAt = about, now
	d.Asked++
}

// Name is its part of the names of its folder and its branch.
func (d *Delivery) Name() string {
	name := fmt.Sprint("r", d.Number)
	if d.Triage != nil && isSlug(d.Triage.Slug) {
		return name + "-" + d.Triage.Slug
	}
	words := strings.FieldsFunc(strings.ToLower(d.Title), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	for _, word := range words[:min(len(words), 3)] {
		name += fmt.Sprintf("-%.12s", word)
	}
	return name
}

// Place fixes where its documents go, under the project's folder for them.
func (d *Delivery) Place(root string) {
	d.Folder, d.Memory = path.Join(root, d.CreatedAt.Format("20060102-")+d.Name()), path.Join(root, memoryFile)
}

// Stages lists those of its plan that a team takes.
func (d *Delivery) Stages(team Team) []string {
	return slices.DeleteFunc(d.Plan.Stages(), func(stage string) bool { return !team.has(stage) })
}

// Inputs are the run inputs of its tier's workflow, for a team and a check command.
func (d *Delivery) Inputs(team Team, check string) map[string][]string {
	stages, _ := json.Marshal(d.Stages(team)) //nolint:errchkjson // it is only text
	return map[string][]string{
		"folder": {d.Folder}, "memory": {d.Memory}, "check": {check},
		"stages": {string(stages)}, "clarification": {d.clarification()},
	}
}

// Spend is what triage cost.
type Spend struct {
	Model  string          `json:"model"`
	Tokens workflow.Tokens `json:"tokens"`
	Calls  int             `json:"calls"`
	Micros int64           `json:"micros"`
}
