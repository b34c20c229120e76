package delivery

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"baton/backend/contract"
	"baton/backend/engine"
	"baton/backend/workflow"
)

const titleRunes = 200

// Progress is how much of its executions a delivery's cards reflect.
type Progress struct {
	Seq      int64          `json:"seq"`     // of the latest execution of its tier
	Moments  map[string]int `json:"moments"` // reached in that execution: twice an attempt's number at its start, and one more at its end
	UnderWay bool           `json:"under_way"`
	Planning bool           `json:"planning"`

	Triage *Spend                                `json:"triage"`
	Spent  map[string]map[string]workflow.Tokens `json:"spent"` // by execution, then by node
}

func (p *Progress) tokensOf(c *Card) (sum *workflow.Tokens) {
	add := func(tokens workflow.Tokens) { sum = new(tokens.Plus(*cmp.Or(sum, &workflow.Tokens{}))) }
	if c.Kind == KindRequirement && p.Triage != nil && p.Triage.Calls > 0 {
		add(p.Triage.Tokens)
	}
	for _, nodes := range p.Spent {
		for node, tokens := range nodes {
			if c.Kind == KindRequirement || c.Kind == KindDevTask && (node == itemOf(c.Key) || node == stageDev) {
				add(tokens)
			}
		}
	}
	return sum
}

func itemOf(key string) string { return stageDev + "[" + key + "]" }

// Record is what one execution of a tier has done so far.
type Record struct {
	Execution string
	Seq       int64
	Status    engine.Status
	Reason    string // why it ended, or what it waits for
	At        time.Time
	StartedAt time.Time
	Nodes     map[string]engine.Status
	Attempts  []Attempt // in starting order, without those that it inherited
	Blueprint string    // the output of tech
}

// Attempt is one try of a node.
type Attempt struct {
	Number      int
	Node        string
	Status      engine.Status
	Error       string
	StartedAt   time.Time
	EndedAt     *time.Time
	Tokens      *workflow.Tokens
	Defects     []contract.Tracked // as it left them, if it is one that Reports
	Conditional bool               // it sent the work to Conditions
}

// Reports says whether a node's defects become cards.
func Reports(node string) bool { return node == stageQA || node == stageAcceptance }

// Mends says whether a node works on defects, after which the check runs again.
func Mends(node string) bool { return node == fix || node == Amend }

// Observe moves the cards by what an execution has done since they last followed it. However seldom
// that is, defects and dev tasks get the same events, at the times at which they happened.
func (d *Delivery) Observe(r Record) {
	p := &d.Progress
	if r.Seq > p.Seq {
		p.Seq, p.Moments, d.Execution, d.Note = r.Seq, map[string]int{}, r.Execution, ""
		d.Cards[0].move(Event{At: r.StartedAt, By: ByBaton, To: InProgress, Reason: r.Execution})
	}
	if p.Spent == nil {
		p.Spent = map[string]map[string]workflow.Tokens{}
	}
	p.Spent[r.Execution] = map[string]workflow.Tokens{}
	for _, a := range r.Attempts {
		if a.Tokens != nil {
			p.Spent[r.Execution][a.Node] = p.Spent[r.Execution][a.Node].Plus(*a.Tokens)
		}
	}
	_, developing := r.Nodes[stageDev]
	if p.UnderWay, p.Planning = !r.Status.Ended(), !developing; developing {
		d.followTasks(r)
	}
	for _, a := range r.Attempts {
		d.followDefects(a)
	}
	d.followRequirement(r)
}

func (d *Delivery) followRequirement(r Record) {
	own, status := &d.Cards[0], NeedsHuman
	if len(r.Attempts) > 0 {
		own.Stage, _, _ = strings.Cut(r.Attempts[len(r.Attempts)-1].Node, "[")
	}
	switch {
	case own.Status == Closed:
		return
	case r.Status == engine.Completed:
		status = Accepted
	case r.Status == engine.Running && own.Stage == stageAcceptance:
		status = PendingAcceptance
	case r.Status == engine.Running || r.Status == engine.Paused:
		status = InProgress
	}
	own.move(Event{At: r.At, By: ByBaton, To: status, Reason: r.Reason})
}

type blueprintTask struct {
	Title, Spec  string
	Files, Reads []string
}

func (d *Delivery) followTasks(r Record) {
	var blueprint struct{ Tasks []blueprintTask }
	if json.Unmarshal([]byte(r.Blueprint), &blueprint) != nil || len(blueprint.Tasks) == 0 {
		blueprint.Tasks = []blueprintTask{{Title: d.Title}} // with no tech stage, one task does it all
	}
	var keys []string
	for i, planned := range blueprint.Tasks {
		key := fmt.Sprint("dt-", i+1)
		card := d.Card(key)
		if keys = append(keys, key); card == nil {
			card = d.add(KindDevTask, key)
			card.move(Event{At: r.reached(stageDev), By: ByBaton, To: Pending})
		}
		card.Title = planned.Title
		card.Details = slices.DeleteFunc([]contract.Cell{
			{Column: "Spec", Text: planned.Spec}, {Column: "Files", Text: strings.Join(planned.Files, "\n")}, {Column: "Reads", Text: strings.Join(planned.Reads, "\n")},
		}, func(c contract.Cell) bool { return c.Text == "" })
		card.followWork(r, &d.Progress)
	}
	for i := range d.Cards {
		if c := &d.Cards[i]; c.Kind == KindDevTask && !slices.Contains(keys, c.Key) {
			c.move(Event{At: r.reached(stageDev), By: ByBaton, To: Closed, Reason: "The blueprint no longer has it."})
		}
	}
}

// reached is when a node, or any item of it, first started.
func (r Record) reached(node string) time.Time {
	if at := slices.IndexFunc(r.Attempts, func(a Attempt) bool { return strings.HasPrefix(a.Node+"[", node+"[") }); at >= 0 {
		return r.Attempts[at].StartedAt
	}
	return r.At
}

// news reports whether an attempt's start and its end are new to a follower, which sees attempts that never overlap.
func (p *Progress) news(follower string, a Attempt) (started, ended bool) {
	seen, moment := p.Moments[follower], 2*a.Number
	if started = seen < moment; a.EndedAt != nil {
		moment++
	}
	p.Moments[follower] = max(seen, moment)
	return started, a.EndedAt != nil && seen < moment
}

func (c *Card) followWork(r Record, p *Progress) {
	for _, a := range r.Attempts {
		if a.Node != itemOf(c.Key) && a.Node != stageDev {
			continue
		}
		started, ended := p.news(c.Key, a)
		if started {
			c.move(Event{At: a.StartedAt, By: ByBaton, To: Running})
		}
		if ended {
			status := map[engine.Status]string{engine.Completed: Done, engine.Failed: Failed}[a.Status]
			c.move(Event{At: *a.EndedAt, By: ByBaton, To: cmp.Or(status, Pending), Reason: a.Error})
		}
		if a.EndedAt == nil && a.Status == engine.Interrupted {
			c.move(Event{At: r.At, By: ByBaton, To: Pending, Reason: "Its driver died."})
		}
	}
	node := cmp.Or(r.Nodes[itemOf(c.Key)], r.Nodes[stageDev])
	if c.Needs = node == engine.Waiting; node == engine.Completed {
		c.move(Event{At: r.At, By: ByBaton, To: Done}) // a person may have supplied its output
	}
}

func (d *Delivery) followDefects(a Attempt) {
	fixing := Mends(a.Node)
	if !fixing && !Reports(a.Node) {
		return
	}
	mend := func(to string, at time.Time, from ...string) {
		for i := range d.Cards {
			c := &d.Cards[i]
			if asked := c.Kind == KindDefect || c.Kind == KindCondition && a.Node == Amend; asked && c.Severity != "P3" && slices.Contains(from, c.Status) {
				c.move(Event{At: at, By: ByBaton, To: to, Reason: a.Node})
			}
		}
	}
	started, ended := d.Progress.news(KindDefect, a)
	if started && fixing {
		mend(Claimed, a.StartedAt, Open, Reopened)
	}
	switch {
	case !ended:
	case fixing && a.Status == engine.Completed:
		mend(Fixed, *a.EndedAt, Claimed)
	case fixing:
		mend(Open, *a.EndedAt, Claimed)
	case a.Status == engine.Completed:
		d.takeReport(a)
	}
}

// takeReport refreshes the cards that a report lists. One that it leaves out stays as it is.
func (d *Delivery) takeReport(a Attempt) {
	kind, listed := KindDefect, a.Defects
	if a.Node == stageAcceptance {
		kind = KindCondition
		// Conditions that are only in prose must not go untracked.
		if a.Conditional && !slices.ContainsFunc(listed, func(t contract.Tracked) bool { return t.Open }) {
			listed = append(slices.Clone(listed), contract.Tracked{
				Defect: workflow.Defect{ID: "COND-0", Severity: "P2", Open: true}, Row: []contract.Cell{{Column: "Summary", Text: "Meet the conditions in ACCEPTANCE.md"}},
			})
		}
	}
	for _, defect := range listed {
		key := defect.ID
		if other := d.Card(key); other != nil && other.Kind != kind {
			key = a.Node + "-" + key
		}
		card, status := d.Card(key), Open
		switch {
		case card == nil:
			card = d.add(kind, key)
		case card.Status == Fixed || card.Status == Verified:
			status = Reopened
		default:
			status = card.Status
		}
		if !defect.Open {
			status = Verified
		}
		card.Title, card.Severity, card.Details = fmt.Sprintf("%.*s", titleRunes, defect.Summary()), defect.Severity, defect.Row
		card.move(Event{At: *a.EndedAt, By: ByBaton, To: status, Reason: a.Node})
	}
}
