package dshworkflow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/workflow"
)

// Vet refuses a record that cannot become an execution. Its error is meant for a person.
func (x *ExecutionState) Vet() error {
	x.ExecutionID = cmp.Or(x.ExecutionID, x.ID)
	switch {
	case !workflow.ValidID(x.ExecutionID):
		return fmt.Errorf("the execution's id %q cannot be used. %s", x.ExecutionID, workflow.IDRule)
	case Moment(x.StartedAt, time.Time{}).IsZero():
		return fmt.Errorf("the execution's startedAt, %q, is not a time", x.StartedAt)
	case x.NodeStates == nil && x.Outputs == nil:
		return errors.New("dsh-workflow recorded only that this execution began: it was cut off, or is still running")
	}
	return nil
}

// Moment reads a time, and gives otherwise for one that is missing or cannot be right.
func Moment(written string, otherwise time.Time) time.Time {
	if at, err := time.Parse(time.RFC3339, strings.TrimSpace(written)); err == nil && at.Unix() > 0 {
		return at
	}
	return otherwise
}

// Setting is what an execution's own record does not hold.
type Setting struct {
	Flow    *workflow.Workflow // that it ran
	Names   Names
	Given   []workflow.Artifact           // to the execution that it reworks, if that is known
	Content func(Artifact) (string, bool) // finds a text that is stored by reference
}

// historian turns one record into a store.Past.
type historian struct {
	Setting
	x        *ExecutionState
	past     store.Past
	notes    notes
	ids      map[*workflow.Node]string // the definition's
	edgeIDs  map[*workflow.Edge]string
	versions map[string]engine.Ref                // by artifact id
	latest   map[*workflow.Node]workflow.Artifact // of each node that has an output
	statuses map[*workflow.Node]engine.Status
}

// History describes a record that Vet accepts as an ended execution of Baton's, but for its
// revision, folder and title.
func History(x *ExecutionState, setting Setting) (store.Past, []Note) {
	h := &historian{
		Setting: setting, x: x, ids: map[*workflow.Node]string{}, edgeIDs: map[*workflow.Edge]string{},
		versions: map[string]engine.Ref{}, latest: map[*workflow.Node]workflow.Artifact{}, statuses: map[*workflow.Node]engine.Status{},
	}
	h.identify()
	h.outline()
	h.request()
	for _, n := range h.Flow.Nodes {
		if n.Type == workflow.Agent || n.Type == workflow.HumanTask {
			h.work(n)
		}
	}
	h.gates()
	h.tasks()
	h.settle()

	past := &h.past
	slices.SortStableFunc(past.Artifacts[len(past.Started.Given):], func(a, b store.PastArtifact) int { return a.At.Compare(b.At) })
	slices.SortStableFunc(past.Reviews, func(a, b store.PastReview) int { return a.OpenedAt.Compare(b.OpenedAt) })
	slices.SortStableFunc(past.Attempts, func(a, b store.PastAttempt) int { return a.StartedAt.Compare(b.StartedAt) })
	if first := slices.IndexFunc(past.Attempts, func(a store.PastAttempt) bool { return !a.Inherited }); first >= 0 {
		past.Attempts[first].Notices = []string{"This execution was imported from dsh-workflow, which kept no prompts, transcripts or file changes."}
		if past.ParentID != "" {
			past.Attempts[first].Notices = append(past.Attempts[first].Notices, fmt.Sprintf("The rework's instruction was: %s", x.UserInput))
		}
	}
	return h.past, h.notes
}

func (h *historian) identify() {
	for _, n := range h.Flow.Nodes {
		h.ids[n] = h.Names.OriginalNode(n.ID)
	}
	ids, namer := h.Names.edgeIDs(), workflow.EdgeNamer{}
	for _, e := range h.Flow.Edges {
		h.edgeIDs[e] = ids[namer.Next(e.From.ID, e.To.ID)]
	}
	for _, id := range slices.Sorted(maps.Keys(h.x.Outputs)) {
		if h.node(id) == nil {
			h.notes.add(nodeGone, "", id)
		}
	}
}

// node finds a node by the definition's id.
func (h *historian) node(id string) *workflow.Node { return h.Flow.Node(cmp.Or(h.Names.Nodes[id], id)) }

func (h *historian) outline() {
	x, past := h.x, &h.past
	past.ID, past.Flow, past.StartedAt = x.ExecutionID, h.Flow, Moment(x.StartedAt, time.Time{})
	past.EndedAt = past.StartedAt
	h.moment(x.EndedAt)
	past.Started.Legacy = &engine.Legacy{Nodes: map[string]engine.Inheritance{}, Past: map[string]engine.Past{}}
	if x.ParentExecutionID != "" {
		past.ParentID, past.ParentNode = x.ParentExecutionID, cmp.Or(h.Names.Nodes[x.ReworkNodeID], x.ReworkNodeID)
	}
	if x.Error != nil {
		past.Reason = cmp.Or(x.Error.Message, x.Error.Code)
	}
	switch keyword(x.Status) {
	case "completed":
		past.Status, past.Reason = engine.Completed, ""
	case "failed":
		past.Status = engine.Failed
	default:
		past.Status = engine.Stopped
	}
}

// moment reads a time of the record. The latest one is the execution's end, which its file lacks.
func (h *historian) moment(written string) time.Time {
	at := Moment(written, h.past.StartedAt)
	if at.After(h.past.EndedAt) {
		h.past.EndedAt = at
	}
	return at
}

// inherited reports whether something that happened at this time was copied from the execution before.
func (h *historian) inherited(at time.Time) bool {
	return h.past.ParentID != "" && at.Before(h.past.StartedAt)
}

// request gives a rework its parent's, since its own record has the instruction in place of that.
func (h *historian) request() {
	given := slices.Clone(h.Given)
	if given == nil {
		request := h.x.UserInput
		if outputs := h.x.Outputs[h.ids[h.Flow.Start]]; len(outputs) > 0 {
			request = outputs[0].Content
		}
		given = append([]workflow.Artifact{{Name: workflow.OutputName, Kind: workflow.KindText, Text: request}}, h.inputs(request)...)
		if h.past.ParentID != "" {
			h.notes.add(parentGone, "", h.past.ParentID)
		}
	}
	for i, a := range given {
		given[i].Version, a.Version = 0, 1
		h.keep(h.Flow.Start, a, engine.ByPerson, h.past.StartedAt)
	}
	h.past.Started.Given = given
}

// inputs reads the run form's values back from the lines that were appended to the request.
func (h *historian) inputs(request string) (inputs []workflow.Artifact) {
	appended := strings.TrimPrefix(request, h.x.UserInput)
	for _, in := range h.Flow.Inputs {
		for line := range strings.Lines(appended) {
			if typed, ok := strings.CutPrefix(line, in.Label+": "); ok {
				if value, err := in.Parse(strings.TrimSpace(typed)); err == nil {
					inputs = append(inputs, value)
				}
				break
			}
		}
	}
	return inputs
}

func (h *historian) keep(n *workflow.Node, a workflow.Artifact, author engine.Author, at time.Time) {
	h.past.Artifacts = append(h.past.Artifacts, store.PastArtifact{ArtifactAdded: engine.ArtifactAdded{Path: n.ID, Artifact: a, Author: author}, At: at})
}

// work numbers a node's versions by their order, and gives an agent an attempt for each output.
func (h *historian) work(n *workflow.Node) {
	outputs := h.x.Outputs[h.ids[n]]
	var made []int // the versions that its runs gave, rather than a person's edits
	var last time.Time
	add := func(text string, kind workflow.Kind, byPerson bool, at time.Time) engine.Ref {
		a, author := workflow.Artifact{Name: workflow.OutputName, Kind: kind, Version: h.latest[n].Version + 1, Text: text}, engine.ByPerson
		if !byPerson && n.Type == workflow.Agent {
			made, author = append(made, a.Version), engine.ByAgent
		}
		if !at.After(last) { // versions of one time are taken for one result
			at = last.Add(time.Microsecond)
		}
		h.latest[n], last = a, at
		h.keep(n, a, author, at)
		return engine.Ref{Path: n.ID, Name: a.Name, Version: a.Version}
	}
	artifacts := h.x.Artifacts[h.ids[n]]
	for _, a := range artifacts {
		h.versions[a.ID] = add(h.text(n, a), kindOf(a.Type), keyword(a.CreatedBy) == "human", h.moment(a.CreatedAt))
	}
	for i, output := range outputs {
		if n.Type == workflow.Agent && i >= len(made) || n.Type == workflow.HumanTask && len(artifacts) == 0 {
			add(output.Content, cmp.Or(n.Format, workflow.KindMarkdown), false, h.moment(output.FinishedAt))
		}
	}
	if n.Type == workflow.Agent {
		h.attempts(n, outputs, made)
	}
}

func (h *historian) text(n *workflow.Node, a Artifact) string {
	if len(a.Files) > 0 {
		h.notes.add(filesDropped, n.ID, a.ID)
	}
	if keyword(a.Storage) != "reference" {
		return a.Content
	}
	if text, ok := h.Content(a); ok {
		return text
	}
	h.notes.add(contentGone, n.ID, a.ID)
	return a.Content
}

func (h *historian) attempts(n *workflow.Node, outputs []Output, versions []int) {
	state, visit := h.x.NodeStates[h.ids[n]], 0
	cutOff := statusOf(state) == engine.Failed || statusOf(state) == engine.Stopped && keyword(state.Status) != "waiting_review"
	for i, output := range outputs {
		ended := h.moment(output.FinishedAt)
		took := min(time.Duration(max(0, min(output.DurationMs, 1<<40)))*time.Millisecond, ended.Sub(h.past.StartedAt))
		a := store.PastAttempt{Node: n, Status: engine.Completed, Output: versions[i], StartedAt: ended.Add(-max(took, 0)), EndedAt: ended}
		if a.Superseded = i < len(outputs)-1 || cutOff; h.inherited(ended) {
			if a.Superseded || state.Iteration > 0 {
				continue
			}
			a.Inherited, a.Output, a.StartedAt, a.EndedAt = true, h.latest[n].Version, h.past.StartedAt, h.past.StartedAt
		} else if usage := output.TokenUsage; usage != nil {
			a.Tokens = &workflow.Tokens{Input: max(usage.Prompt, 0), Output: max(usage.Completion, 0)}
		}
		visit++
		a.Visit = visit
		h.past.Attempts = append(h.past.Attempts, a)
	}
	if cutOff {
		h.past.Attempts = append(h.past.Attempts, store.PastAttempt{Node: n, Visit: visit + 1, Status: statusOf(state)})
	}
}

func statusOf(state NodeState) engine.Status {
	switch keyword(state.Status) {
	case "success":
		return engine.Completed
	case "failed":
		return engine.Failed
	case "skipped":
		return engine.Skipped
	case "running", "waiting_review", "waiting_human", "cancelled":
		return engine.Stopped
	default:
		return engine.Pending
	}
}
