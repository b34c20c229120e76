package task

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// The nodes of the workflow that carries out one step.
const (
	workNode    = "work"
	blockedNode = "blocked"
	verifyNode  = "verify"
	signOffNode = "signoff"
)

// Record is what an execution shows of itself.
type Record struct {
	Status   string
	Reason   string              // why it failed or stopped
	Nodes    map[string]string   // statuses, by path
	Checks   map[string]Evidence // of each check's latest attempt in this execution, by path
	Changed  []string
	Waiting  []Review
	Accepted []Review                 // oldest first
	Output   func(node string) string // its latest
}

// Review is a review of a Record.
type Review struct {
	ID, Node, Kind, Message, Reason string
}

// Observe derives the task's stage, steps, evidence and scope from its latest execution. What a
// rework inherits is known from when its parent was observed.
func (t *Task) Observe(r Record) {
	t.ExecutionStatus, t.Activity = r.Status, ""
	for _, changed := range r.Changed {
		// Another task's folder may have been made or moved while an agent of this one worked.
		if !strings.HasPrefix(changed, tasksDir+"/") {
			t.Scope = append(t.Scope, changed)
		}
	}
	slices.Sort(t.Scope)
	t.Scope = slices.Compact(t.Scope)
	for _, node := range slices.Sorted(maps.Keys(r.Nodes)) {
		if r.Status == "running" && r.Nodes[node] == "running" {
			t.Activity = node
		}
	}
	track := t.Track()
	if track == nil || t.Status == Completed {
		return
	}

	for node, evidence := range r.Checks {
		put(&t.Checks, node, evidence)
	}
	for _, review := range r.Accepted {
		if review.Kind == "task" || review.Kind == "dead_end" {
			put(&t.Decisions, review.Node, review.Reason)
		}
	}
	t.Skipped = nil
	for _, stage := range track.Stages {
		if r.Nodes[stage] == "skipped" {
			t.Skipped = append(t.Skipped, stage)
		} else if reached(r.Nodes[stage]) {
			t.Stage = stage
		}
	}
	if t.Status = InProgress; track.Plans(t.Stage) {
		t.Status = Planning
	}
	t.Steps = t.checklist(r)
	for i := range t.Steps {
		t.observeStep(&t.Steps[i], r)
	}
}

func put[V any](table *map[string]V, key string, value V) {
	if *table == nil {
		*table = map[string]V{}
	}
	(*table)[key] = value
}

func reached(status string) bool { return status != "" && status != Pending && status != "skipped" }

// checklist is the steps of the plan or, until there is one, those that the task was given.
func (t *Task) checklist(r Record) []Step {
	var plan struct{ Steps []json.RawMessage }
	if planner := t.Track().Planner(); !reached(r.Nodes[planner]) || json.Unmarshal([]byte(r.Output(planner)), &plan) != nil {
		return slices.Clone(t.Given)
	}
	var steps []Step
	for _, item := range plan.Steps {
		// Of a step, a plan says only what is to be done.
		var said struct{ ID string }
		_ = json.Unmarshal(item, &said) // the map's key is the id as it was written, unless that is a number
		s, err := parseStep(item)
		// One with a blank title is carried out all the same, so the audit must see it.
		if (err == nil || s.ID != "" && s.Title == "") && !slices.Contains(stepIDs(steps), s.ID) {
			steps = append(steps, Step{
				ID: cmp.Or(said.ID, s.ID), Title: cmp.Or(s.Title, s.ID), Status: Pending, Spec: s.Spec, Acceptance: s.Acceptance, Verification: s.Verification, Command: s.Command,
			})
		}
	}
	return steps
}

// StepNode is the path of the map item that carries out a step.
func (t *Task) StepNode(id string) string { return t.Track().Work() + "[" + id + "]" }

func (t *Task) observeStep(s *Step, r Record) {
	item := t.StepNode(s.ID)
	if reached(r.Nodes[item]) {
		s.Status, s.Verified, s.VerifiedBy, s.Notes, s.BlockedReason, s.Evidence = InProgress, false, "", "", "", nil
		if evidence, ok := t.Checks[item+"/"+verifyNode]; ok {
			s.Evidence, s.Command = &evidence, evidence.Command
		}
		if strings.HasPrefix(t.Activity, item+"/") {
			t.Activity = s.Title
		}
		t.observeItem(s, item, r)
	}
	if reason, waived := t.Waivers[s.ID]; waived && s.Status == Completed && !s.verified() {
		s.waive(reason)
	}
	if s.Status == Completed {
		delete(t.Holds, s.ID) // its last attempt was already at work
	}
	if reason, held := t.Holds[s.ID]; held {
		s.Status, s.BlockedReason = Blocked, reason
	}
}

func (t *Task) observeItem(s *Step, item string, r Record) {
	inside := func(node string) bool { return node == item || path.Dir(node) == path.Clean(item) }
	if at := slices.IndexFunc(r.Waiting, func(review Review) bool { return inside(review.Node) }); at >= 0 {
		s.await(r.Waiting[at], item, r)
		return
	}
	switch status := r.Nodes[item]; {
	case status == "stopped" || status == "failed":
		s.Status, s.BlockedReason = Blocked, cmp.Or(r.Reason, "Its execution ended.")
	case status == Completed:
		t.observeCompleted(s, item, r)
	case reached(r.Nodes[item+"/"+verifyNode]):
		s.Status = Verifying
	}
}

func (s *Step) await(review Review, item string, r Record) {
	s.Review, s.Status, s.BlockedReason = review.ID, Blocked, review.Message
	switch node := strings.TrimPrefix(review.Node, item+"/"); {
	case node == signOffNode, node == verifyNode && (review.Kind == "command" || review.Kind == "question"):
		s.Status, s.BlockedReason = Verifying, ""
	case node == verifyNode && review.Kind == "dead_end" && s.Evidence != nil:
		s.BlockedReason = fmt.Sprintf("Its command still fails, with exit code %d.", s.Evidence.ExitCode)
	case node == blockedNode:
		var said struct{ Blocked string }
		_ = json.Unmarshal([]byte(r.Output(item+"/"+workNode)), &said) // the review's own words stand otherwise
		s.BlockedReason = cmp.Or(strings.TrimSpace(said.Blocked), review.Message)
	}
}

func (t *Task) observeCompleted(s *Step, item string, r Record) {
	s.Status = Completed
	signOff, signed := t.Decisions[item+"/"+signOffNode]
	waiver, waived := t.Decisions[item+"/"+verifyNode]
	switch {
	case s.Verification == ByPerson && signed && r.Nodes[item+"/"+signOffNode] == Completed:
		s.Verified, s.VerifiedBy, s.Notes = true, ByPerson, strings.TrimSpace(signOff)
	case s.Verification != ByCommand || s.Evidence == nil:
	case s.Evidence.Passed && r.Nodes[item+"/"+verifyNode] == Completed:
		s.Verified, s.VerifiedBy = true, ByCommand
		s.Notes = fmt.Sprintf("Baton ran `%s` on snapshot %.12s: exit 0", s.Command, s.Evidence.Snapshot)
	case waived:
		s.waive(cmp.Or(strings.TrimSpace(waiver), "A person let it go on."))
	}
}
