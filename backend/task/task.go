package task

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"baton/backend/workflow"
)

// Task is all that Baton keeps about a task. Its JSON is a storage format.
type Task struct {
	Card
	Description string `json:"description"`
	Workflow    string `json:"workflow,omitempty"` // of a plain card
	Vouched     string `json:"vouched,omitempty"`  // digest of that workflow's files, when a person let it start by itself
	Adopted     bool   `json:"adopted,omitempty"`  // it came from a task.json

	Agreed  *Content `json:"agreed,omitempty"`  // its task.json, as Baton last wrote it or a person accepted it
	Kept    []byte   `json:"kept,omitempty"`    // the whole of that file, for the fields that Baton does not read
	Edited  *Content `json:"edited,omitempty"`  // the same file now, if somebody else has changed it
	Fault   string   `json:"fault,omitempty"`   // why that file cannot be read
	Stamp   string   `json:"stamp,omitempty"`   // of the file when it was last read or written
	Gone    bool     `json:"gone,omitempty"`    // it is not there
	Stalled string   `json:"stalled,omitempty"` // why the task could not start by itself

	Written Written `json:"-"`

	Starting   *Start                     `json:"starting,omitempty"`
	Executions []string                   `json:"executions,omitempty"` // oldest first
	From       string                     `json:"from,omitempty"`       // where the latest began
	Given      []Step                     `json:"given,omitempty"`      // its checklist until there is a plan
	Skipped    []string                   `json:"skipped,omitempty"`    // stages
	Checks     map[string]Evidence        `json:"checks,omitempty"`     // by node
	Decisions  map[string]string          `json:"decisions,omitempty"`  // what a person said in accepting, by node
	Holds      map[string]string          `json:"holds,omitempty"`      // why a person has blocked a step, by its id
	Waivers    map[string]string          `json:"waivers,omitempty"`    // why a person has waived one
	Scope      []string                   `json:"scope,omitempty"`      // the paths that its snapshots show it changed
	Branched   bool                       `json:"branched,omitempty"`   // it has worked on a branch
	Costs      map[string]workflow.Tokens `json:"costs,omitempty"`      // by execution
	Commit     string                     `json:"commit,omitempty"`     // holds its work, once it is completed
}

// Start is an execution that is about to be made. It is stored first, so that no crash can leave
// the execution without its task.
type Start struct {
	Execution    string `json:"execution"`
	SkipPlanning bool   `json:"skip_planning,omitempty"`
}

// Folder is where the task's files are, unless it is a plain card.
func (t *Task) Folder() Folder { return Folder{t.Archive, t.Slug} }

// Track is nil for a plain card.
func (t *Task) Track() *Track { return TrackOf(t.Type) }

// Started reports whether it has an execution, or had one that completed.
func (t *Task) Started() bool { return t.ExecutionStatus != "" }

// Finished reports whether its workflow has run to its end.
func (t *Task) Finished() bool { return t.ExecutionStatus == Completed }

// UnderWay reports whether it counts against the limit on work in progress.
func (t *Task) UnderWay() bool { return t.Started() && t.Status != Completed }

// Queued reports whether it starts by itself once nothing holds it back.
func (t *Task) Queued() bool {
	return t.AutoStart && !t.Started() && t.Status != Completed && t.Archive == "" && t.Needs == ""
}

// Adopt makes a task of a folder that has a task.json, even one that cannot be read.
func Adopt(id, project string, folder Folder) Task {
	_, seen := folder.Stamp(project)
	prefix, _, _ := strings.Cut(folder.Slug, "-")
	track := cmp.Or(TrackOf(prefix), &Tracks[0])
	t := Task{Adopted: true, Card: Card{
		ID: id, Project: project, Slug: folder.Slug, Archive: folder.Archive, Title: folder.Slug,
		Type: track.Type, Mode: Standard, Status: Planning, Stage: track.Stages[0], CreatedAt: seen, UpdatedAt: seen,
	}}
	t.ReadFile()
	return t
}

func (t *Task) content() Content {
	return Content{t.Title, t.Description, t.Status, t.Type, t.Mode, t.Stage, slices.Clone(t.Steps)}
}

// ReadFile looks at the task.json. A new title or description is simply taken; any other change
// could pass a gate, and so waits in Edited.
func (t *Task) ReadFile() {
	if t.Track() == nil {
		return
	}
	var now Content
	t.Stamp, _ = t.Folder().Stamp(t.Project) // first, so that a later change is seen
	data, err := t.Folder().read(t.Project)
	if err == nil {
		now, err = Parse(data, t.Slug)
	}
	t.Fault, t.Edited, t.Gone = "", nil, errors.Is(err, fs.ErrNotExist)
	switch {
	case t.Gone:
		t.Fault = t.Folder().Path() + "/task.json is gone. Bring it back, have Baton write it again, or delete the task."
	case err != nil:
		t.Fault = fmt.Sprintf("%s/task.json cannot be read: %v. Mend the file.", t.Folder().Path(), strings.ReplaceAll(err.Error(), "\n", "; "))
	case t.Agreed == nil:
		t.Take(now)
	case len(t.content().Compare(now)) == 0 || t.Written.has(data):
		t.Agreed = &now
	case slices.ContainsFunc(t.Agreed.Compare(now), func(d Difference) bool { return d.Field != "title" && d.Field != "description" }):
		t.Edited = &now
	case len(t.Agreed.Compare(now)) > 0:
		t.Title, t.Description, t.Agreed = now.Title, now.Description, &now
	}
	if err == nil && t.Edited == nil {
		t.Kept = data
	}
}

// Take makes the task what a task.json says, with no execution.
func (t *Task) Take(c Content) {
	was := t.Steps
	t.Title, t.Description, t.Status, t.Type, t.Mode, t.Stage, t.Steps = c.Title, c.Description, c.Status, c.Type, c.Mode, c.Stage, slices.Clone(c.Steps)
	for i, step := range t.Steps {
		if at := slices.IndexFunc(was, func(old Step) bool { return old.ID == step.ID && slices.Equal(old.fields(), step.fields()) }); at >= 0 {
			t.Steps[i].Evidence, t.Steps[i].Waived = was[at].Evidence, was[at].Waived
		}
	}
	t.Agreed, t.Edited, t.Execution, t.ExecutionStatus, t.Branch, t.Activity = &c, nil, "", "", "", ""
	t.From, t.Skipped, t.Holds = "", nil, nil
	if t.Status != Completed {
		t.Commit = ""
	}
}

// Edits lists the changes to the task.json that wait for a person.
func (t *Task) Edits() []Difference {
	if t.Edited == nil {
		return []Difference{}
	}
	return t.Agreed.Compare(*t.Edited)
}

// EditsDigest stands for exactly those Edits, and is empty if there are none.
func (t *Task) EditsDigest() string {
	if t.Edited == nil {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(encode(t.Edits(), ""))))
}

// WriteFile brings the task.json up to date, unless that would replace somebody else's changes.
func (t *Task) WriteFile() error {
	if t.Agreed == nil || len(t.Agreed.Compare(t.content())) == 0 {
		return nil
	}
	if t.ReadFile(); t.Edited != nil || t.Fault != "" {
		return nil
	}
	return t.Overwrite()
}

// Overwrite writes the task.json whatever it holds, and makes the folder if there is none.
func (t *Task) Overwrite() (err error) {
	folder := t.Folder()
	old, _ := folder.read(t.Project) // Kept stands in for one that cannot be read
	data := t.content().Render(old, t.Kept)
	written, err := Parse(data, t.Slug)
	switch {
	case err != nil:
	case bytes.Equal(data, old):
		t.Agreed = &written
		return nil
	case folder.Taken(t.Project):
		if err = t.Written.add(data); err == nil {
			err = folder.write(t.Project, data)
		}
	default:
		err = folder.create(t.Project, data)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s/task.json: %w", folder.Path(), err)
	}
	t.Stamp = "unread" // somebody may write it again at once
	t.Agreed, t.Kept, t.Edited, t.Fault, t.Gone = &written, data, nil, "", false
	return nil
}

// Settle works out the parts of the card that follow from the rest. waiting says that a review is open.
func (t *Task) Settle(waiting bool) {
	t.Problem, t.Column = cmp.Or(t.Fault, t.Stalled), t.column()
	switch {
	case t.Problem != "":
		t.Needs = NeedsMend
	case t.Edited != nil:
		t.Needs = NeedsEdited
	case t.Status == Completed || t.Archive != "":
		t.Needs = ""
	case waiting:
		t.Needs = NeedsReview
	case t.Finished():
		t.Needs = NeedsClose
	case t.Started() && t.ExecutionStatus != "running":
		t.Needs = NeedsResume
	default:
		t.Needs = ""
	}
	t.Steps, t.DependsOn = append([]Step{}, t.Steps...), append([]string{}, t.DependsOn...)
}

func (t *Task) column() string {
	track := t.Track()
	switch {
	case t.Archive != "":
		return Archived
	case t.Status == Completed:
		return Completed
	case t.Status == Planning && !t.Started() && (track == nil || t.Stage == track.Stages[0] || t.Stage == track.First(t.Mode)):
		return Backlog
	case t.Status == Planning:
		return Planning
	case t.Finished() || track != nil && t.Stage != track.Work():
		return InReview
	}
	return InProgress
}

// Brief is the card with only as much of its steps as a list shows.
func (t *Task) Brief() Card {
	card := t.Card
	card.Steps = make([]Step, len(t.Steps))
	for i, s := range t.Steps {
		card.Steps[i] = Step{ID: s.ID, Title: s.Title, Status: s.Status, Verification: s.Verification, Verified: s.Verified, BlockedReason: s.BlockedReason}
	}
	return card
}

// Request is what every agent of the task is told.
func (t *Task) Request() string {
	text := strings.TrimSpace(t.Title + "\n\n" + t.Description)
	if t.Track() != nil {
		text += "\n\nThe documents of this task are in " + t.Folder().Path() + "."
	}
	return text
}

// Inputs are the run inputs with which the task's track would start now.
func (t *Task) Inputs(skipPlanning bool) map[string][]string {
	if t.Track() == nil {
		return nil
	}
	from, steps := t.opening(skipPlanning)
	type item struct {
		ID            string   `json:"id"`
		Title         string   `json:"title"`
		Spec          string   `json:"spec,omitempty"`
		Acceptance    []string `json:"acceptance,omitempty"`
		Verification  string   `json:"verification"`
		Command       string   `json:"command,omitempty"`
		BlockedReason string   `json:"blockedReason,omitempty"`
	}
	left, done := []item{}, []string{}
	for _, s := range steps {
		if s.Status == Completed {
			done = append(done, s.Title)
		} else {
			left = append(left, item{s.ID, s.Title, s.Spec, s.Acceptance, s.Verification, s.Command, s.BlockedReason})
		}
	}
	plan := encode(map[string]any{"steps": left, "completed": done}, "")
	return map[string][]string{"folder": {t.Folder().Path()}, "mode": {t.Mode}, "from": {from}, "plan": {plan}}
}

// opening says where the track would begin, and with what checklist.
func (t *Task) opening(skipPlanning bool) (from string, steps []Step) {
	if steps = t.Steps; t.Started() {
		steps = t.Given // a plan that nobody approved does not count
	}
	switch {
	case t.Status != Planning:
		from = FromAdopted
	case skipPlanning:
		from = FromSkipped
	default:
		return t.Stage, steps
	}
	if len(steps) == 0 {
		steps = []Step{{ID: "1", Title: t.Title, Status: Pending, Verification: ByCommand}}
	}
	return from, steps
}

// Begin notes that an execution has started with Inputs.
func (t *Task) Begin(execution string, skipPlanning bool) {
	if t.Track() == nil {
		t.Status = InProgress
	} else if t.From, t.Given = t.opening(skipPlanning); t.From == FromSkipped {
		t.Status, t.Stage = InProgress, t.Track().Work()
	}
	if t.Branched { // that work stays on its branch, and this execution may have none
		t.Branched, t.Scope = false, nil
	}
	t.Checks, t.Decisions, t.Holds, t.Waivers, t.Stalled = nil, nil, nil, nil, ""
	t.Follow(execution)
}

// Follow makes an execution the task's latest.
func (t *Task) Follow(execution string) {
	t.Execution, t.ExecutionStatus, t.Executions = execution, "running", append(t.Executions, execution)
}

// Spent notes what one of the task's executions has cost.
func (t *Task) Spent(execution string, tokens *workflow.Tokens) {
	if tokens == nil {
		return
	}
	put(&t.Costs, execution, *tokens)
	t.Tokens = &workflow.Tokens{}
	for _, cost := range t.Costs {
		*t.Tokens = t.Tokens.Plus(cost)
	}
}

// Complete closes the task. The caller has asked ClosingGate.
func (t *Task) Complete() {
	if t.Status = Completed; t.Track() != nil {
		t.Stage = t.Track().Final
	}
}

// Owns reports whether a path within the project is the task's: in its folder, or in its scope.
func (t *Task) Owns(path string) bool {
	if t.Track() != nil && (strings.HasPrefix(path, t.Folder().Path()+"/") || strings.HasPrefix(path, Folder{Slug: t.Slug}.Path()+"/")) {
		return true
	}
	// Git names a nested repository as a folder.
	at, found := slices.BinarySearch(t.Scope, path)
	return found || strings.HasSuffix(path, "/") && at < len(t.Scope) && strings.HasPrefix(t.Scope[at], path)
}
