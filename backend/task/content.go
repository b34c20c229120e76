package task

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"baton/backend/artifact"
	"baton/backend/workflow"
)

const maxSteps = 1000

// Content is what a task.json says, with its defaults filled in.
type Content struct {
	Title       string `json:"title"`
	Description string `json:"description"`
	Status      string `json:"status"`
	Type        string `json:"type"`
	Mode        string `json:"mode"`
	Stage       string `json:"stage"`
	Steps       []Step `json:"steps"`
}

// upstreamStatuses are those that only upstream Trellis writes.
var upstreamStatuses = map[string]string{"review": InProgress, "done": Completed}

// Parse reads the task.json of dsh-trellis, or of upstream Trellis.
func Parse(data []byte, slug string) (Content, error) {
	text, isText := artifact.Decode(data)
	if !isText {
		return Content{}, errors.New("it is neither UTF-8 nor UTF-16 text")
	}
	top, err := parseObject([]byte(text))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("it is not JSON: on line %d, %w", 1+strings.Count(text[:min(int(syntax.Offset), len(text))], "\n"), err)
	}
	if err = cmp.Or(workflow.CheckDepth([]byte(text)), err); err != nil {
		return Content{}, err
	}
	work, _ := parseObject(top.Get("work")) // upstream Trellis has none
	prefix, _, _ := strings.Cut(slug, "-")
	c := Content{
		Title: cmp.Or(top.text("title"), slug), Description: top.text("description"),
		Status: cmp.Or(upstreamStatuses[top.word("status")], top.word("status"), Planning),
		Type:   cmp.Or(work.word("type"), cmp.Or(TrackOf(prefix), &Tracks[0]).Type),
		Mode:   cmp.Or(work.word("mode"), Standard), Stage: work.word("stage"),
	}
	track := TrackOf(c.Type)
	if track == nil {
		return c, fmt.Errorf("work.type is %q, and must be feat, issue or refactor", c.Type)
	}
	if c.Mode == "fastforward" {
		c.Mode = Quick
	}
	if err := errors.Join(oneOf("status", c.Status, Planning, InProgress, Completed), oneOf("work.mode", c.Mode, Standard, Quick)); err != nil {
		return c, err
	}
	c.place(track)
	c.Steps, err = parseSteps(top.Get("steps"))
	return c, err
}

// place makes the stage and the status agree, as dsh-trellis reads them.
func (c *Content) place(track *Track) {
	switch {
	case c.Status == Completed:
		c.Stage = track.Final
		return
	case c.Stage == "design-review" && c.Type == "feat":
		c.Stage = track.Planner()
	case slices.Contains(track.Stages, c.Stage):
	case c.Status == InProgress:
		c.Stage = track.Work()
	default:
		c.Stage = track.Stages[0]
	}
	if c.Status = InProgress; track.Plans(c.Stage) {
		c.Status = Planning
	}
}

func oneOf(field, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s is %q, and must be one of %s", field, value, strings.Join(allowed, ", "))
}

func parseSteps(raw []byte) ([]Step, error) {
	var items []json.RawMessage
	if raw != nil && json.Unmarshal(raw, &items) != nil {
		return nil, errors.New("steps is not a list")
	}
	if len(items) > maxSteps {
		return nil, fmt.Errorf("it has more than %d steps", maxSteps)
	}
	steps, seen := make([]Step, len(items)), map[string]bool{}
	for i, item := range items {
		step, err := parseStep(item)
		if err == nil && seen[step.ID] {
			err = fmt.Errorf("another has the id %q", step.ID)
		}
		if err != nil {
			return nil, fmt.Errorf("in step %d, %w", i+1, err)
		}
		steps[i], seen[step.ID] = step, true
	}
	return steps, nil
}

func parseStep(raw json.RawMessage) (Step, error) {
	o, err := parseObject(raw)
	if err != nil {
		return Step{}, err
	}
	step := Step{
		ID: o.text("id"), Title: o.text("title"), Status: cmp.Or(o.word("status"), Pending), Spec: o.text("spec"),
		Verification: o.word("verification"), Command: o.text("command"), Verified: o.flag("verified"),
		VerifiedBy: o.word("verifiedBy"), Notes: o.text("verificationNotes"),
	}
	if step.Verification == "" && o.flag("verify") {
		step.Verification = ByCommand
	}
	step.Verification = cmp.Or(step.Verification, Unchecked)
	if step.Status == Blocked {
		step.BlockedReason = cmp.Or(o.text("blockedReason"), "No reason was recorded.")
	}
	if criteria := o.Get("acceptance"); criteria != nil && json.Unmarshal(criteria, &step.Acceptance) != nil {
		return step, errors.New("acceptance is not a list of texts")
	}
	if step.ID == "" || step.Title == "" {
		return step, errors.New("the id or the title is missing")
	}
	return step, errors.Join(
		oneOf("status", step.Status, Pending, InProgress, Verifying, Blocked, Completed),
		oneOf("verification", step.Verification, Unchecked, ByCommand, ByPerson))
}

// Render returns the task.json that says c. Whatever else the old one held stays, in its place,
// and whatever that has lost comes back from the earlier ones.
func (c Content) Render(old []byte, earlier ...[]byte) []byte {
	var top, work object
	var crlf bool
	known := map[string]object{}
	for _, version := range append([][]byte{old}, earlier...) {
		text, _ := artifact.Decode(version)
		crlf = crlf || strings.Contains(text, "\r\n")
		itsTop, _ := parseObject([]byte(text))
		itsWork, _ := parseObject(itsTop.Get("work"))
		top, work = top.with(itsTop), work.with(itsWork)
		var items []json.RawMessage
		_ = json.Unmarshal(itsTop.Get("steps"), &items) // if there are none, there is nothing to keep
		for _, item := range items {
			o, _ := parseObject(item)
			known[o.text("id")] = known[o.text("id")].with(o)
		}
	}
	stage, track := c.Stage, TrackOf(c.Type)
	if c.Status == Completed {
		stage = track.Stages[len(track.Stages)-1]
	}
	work.set("type", c.Type)
	work.set("mode", c.Mode)
	work.set("stage", stage)
	work.set("execution_lane", c.Mode)
	top.set("title", c.Title)
	if upstreamStatuses[top.word("status")] != c.Status {
		top.set("status", c.Status)
	}
	top.set("work", work)
	top.setText("description", c.Description)

	steps := make([]object, len(c.Steps))
	for i, step := range c.Steps {
		steps[i] = known[step.ID]
		step.render(&steps[i])
	}
	top.setUnlessEmpty("steps", steps, len(steps) == 0)

	rendered := encode(top, "  ") + "\n"
	if crlf {
		rendered = strings.ReplaceAll(rendered, "\n", "\r\n")
	}
	return []byte(rendered)
}

func (s Step) render(o *object) {
	text, wasBlocked := o.setText, o.word("status") == Blocked
	text("id", s.ID)
	text("title", s.Title)
	text("status", s.Status)
	text("spec", s.Spec)
	o.setUnlessEmpty("acceptance", s.Acceptance, len(s.Acceptance) == 0)
	text("verification", s.Verification)
	text("command", s.Command)
	o.setUnlessEmpty("verified", true, !s.Verified)
	text("verifiedBy", s.VerifiedBy)
	text("verificationNotes", s.Notes)
	if wasBlocked || s.Status == Blocked { // otherwise it is somebody's note of the past
		text("blockedReason", s.BlockedReason)
	}
}

// Compare lists how a later content differs from this one.
func (c Content) Compare(now Content) []Difference {
	differences := []Difference{}
	compare := func(field, was, now string) {
		if was, now = strings.TrimSpace(was), strings.TrimSpace(now); was != now {
			differences = append(differences, Difference{field, was, now})
		}
	}
	compare("title", c.Title, now.Title)
	compare("description", c.Description, now.Description)
	compare("status", c.Status, now.Status)
	compare("work.type", c.Type, now.Type)
	compare("work.mode", c.Mode, now.Mode)
	compare("work.stage", c.Stage, now.Stage)
	before, after := stepIDs(c.Steps), stepIDs(now.Steps)
	compare("steps", strings.Join(before, ", "), strings.Join(after, ", "))
	for i, id := range after {
		var was Step
		if at := slices.Index(before, id); at >= 0 {
			was = c.Steps[at]
		}
		old := was.fields()
		for j, field := range now.Steps[i].fields() {
			compare("steps["+id+"]."+field[0], old[j][1], field[1])
		}
	}
	return differences
}

func stepIDs(steps []Step) []string {
	ids := make([]string, len(steps))
	for i, step := range steps {
		ids[i] = step.ID
	}
	return ids
}

func (s Step) fields() [][2]string {
	return [][2]string{
		{"title", s.Title}, {"status", s.Status}, {"spec", s.Spec}, {"acceptance", strings.Join(s.Acceptance, "\n")},
		{"verification", s.Verification}, {"command", s.Command}, {"verified", fmt.Sprint(s.Verified)},
		{"verifiedBy", s.VerifiedBy}, {"verificationNotes", s.Notes}, {"blockedReason", s.BlockedReason},
	}
}
