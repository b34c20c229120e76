package delivery

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"baton/backend/contract"
	"baton/backend/task"
	"baton/backend/workflow"
)

// The kinds of cards. Each has a lane on the board, except that conditions share that of defects.
const (
	KindRequirement = "requirement"
	KindDevTask     = "dev_task"
	KindDefect      = "defect"
	KindCondition   = "condition"
)

// The statuses of a requirement.
const (
	Created           = "created"
	InProgress        = "in-progress"
	PendingAcceptance = "pending-acceptance"
	Accepted          = "accepted"
	NeedsHuman        = "needs-human"
	Closed            = "closed" // also of a dev task that a new blueprint has dropped
)

// The statuses of a dev task.
const (
	Pending = "pending"
	Running = "running"
	Done    = "done"
	Failed  = "failed"
)

// The statuses of a defect or a condition.
const (
	Open     = "open"
	Claimed  = "claimed"
	Fixed    = "fixed"
	Verified = "verified"
	Reopened = "reopened"
)

// Who can move a card.
const (
	ByBaton  = "baton"
	ByPerson = "person"
	ByAgent  = "agent"
)

// Duties are what a card can have an assignee for.
var Duties = []string{"dev", "qa", "accept"}

// columns places every status but needs-human, which leaves a card where it is.
var columns = map[string]string{
	Created: task.Backlog, InProgress: task.InProgress, PendingAcceptance: task.InReview, Accepted: task.Completed, Closed: task.Completed,
	Pending: task.Backlog, Running: task.InProgress, Failed: task.InProgress, Done: task.Completed,
	Open: task.Backlog, Reopened: task.Backlog, Claimed: task.InProgress, Fixed: task.InReview, Verified: task.Completed,
}

var defectMoves = map[string][]string{
	Open: {Claimed, Fixed, Verified}, Reopened: {Claimed, Fixed, Verified}, Claimed: {Open, Fixed, Verified},
	Fixed: {Reopened, Verified}, Verified: {Reopened},
}

// Card is a requirement, or a dev task, a defect or a condition of one.
type Card struct {
	Delivery    string `json:"delivery"`
	Project     string `json:"project"`
	Requirement string `json:"requirement"` // the key of its requirement's card
	Key         string `json:"key"`         // unique within the delivery: req-3, dt-1, BUG-1
	Kind        string `json:"kind"`
	Title       string `json:"title"`
	Status      string `json:"status"`
	Column      string `json:"column"`
	Needs       bool   `json:"needs"` // a person

	Tier     string `json:"tier,omitempty"`     // of a requirement
	Stage    string `json:"stage,omitempty"`    // that a requirement is at
	Severity string `json:"severity,omitempty"` // of a defect or a condition

	Moves     []Move            `json:"moves"` // those open to a person now
	Assignees map[string]string `json:"assignees"`
	Tokens    *workflow.Tokens  `json:"tokens"`
	UpdatedAt time.Time         `json:"updated_at"`

	// A board leaves these out.
	Details []contract.Cell `json:"details,omitempty"`
	Events  []Event         `json:"events,omitempty"`
}

// Move is a status that a card can be given, and the column that it then stands in.
type Move struct {
	Status string `json:"status"`
	Column string `json:"column"`
}

// Event is one change of a card's status or, with no To, of an assignee.
type Event struct {
	At     time.Time `json:"at"`
	By     string    `json:"by"`
	From   string    `json:"from"`
	To     string    `json:"to"`
	Reason string    `json:"reason"`
}

// Lane is the kind whose lane the card stands in.
func (c *Card) Lane() string {
	if c.Kind == KindCondition {
		return KindDefect
	}
	return c.Kind
}

func (c *Card) move(event Event) {
	if event.From = c.Status; event.To == c.Status {
		return
	}
	c.Status, c.UpdatedAt, c.Events = event.To, event.At, append(c.Events, event)
	if column, placed := columns[c.Status]; placed {
		c.Column = column
	}
}

// Card finds a card by its key, in any case. The pointer holds until a card is added.
func (d *Delivery) Card(key string) *Card {
	if at := slices.IndexFunc(d.Cards, func(c Card) bool { return strings.EqualFold(c.Key, key) }); at >= 0 {
		return &d.Cards[at]
	}
	return nil
}

func (d *Delivery) add(kind, key string) *Card {
	d.Cards = append(d.Cards, Card{Key: key, Kind: kind, Assignees: map[string]string{}})
	return &d.Cards[len(d.Cards)-1]
}

// Settle brings up to date what the cards repeat of the delivery, and gives a new one its requirement's card.
func (d *Delivery) Settle() {
	if len(d.Cards) == 0 {
		d.add(KindRequirement, d.Key()).move(Event{At: d.CreatedAt, By: ByBaton, To: Created})
	}
	own := &d.Cards[0]
	own.Title, own.Tier, own.Needs = d.Title, d.Plan.Tier, d.Asks != "" || own.Status == NeedsHuman
	switch {
	case d.Asks == Landing:
		own.Column = task.InReview
	case own.Status == Accepted:
		own.Column = task.Completed
	case own.Status == InProgress && d.Progress.Planning:
		own.Column = task.Planning
	case own.Status == InProgress || own.Status == NeedsHuman && own.Column == task.Completed:
		own.Column = task.InProgress
	}
	for i := range d.Cards {
		c := &d.Cards[i]
		c.Delivery, c.Project, c.Requirement, c.Tokens, c.Moves = d.ID, d.Project, d.Key(), d.Progress.tokensOf(c), []Move{}
		for _, status := range slices.Concat(defectMoves[c.Status], []string{Closed}) {
			if d.VetMove(c, status, ByPerson) == nil {
				c.Moves = append(c.Moves, Move{status, columns[status]})
			}
		}
	}
}

// VetMove says why a card cannot be given a status by hand, or returns nil.
func (d *Delivery) VetMove(c *Card, to, by string) error {
	switch {
	case c.Kind == KindDevTask:
		return fmt.Errorf("%s follows its agent's work, and is not moved by hand", c.Key)
	case c.Kind == KindRequirement && to != Closed:
		return fmt.Errorf("%s follows its execution, so it can only be closed; decide its review, or resume it", c.Key)
	case c.Kind == KindRequirement && (c.Status == Closed || c.Status == Accepted):
		return fmt.Errorf("%s is %s already", c.Key, c.Status)
	case c.Kind != KindRequirement && !slices.Contains(defectMoves[c.Status], to):
		return fmt.Errorf("%s is %s, and can go only to %s", c.Key, c.Status, strings.Join(defectMoves[c.Status], ", "))
	case d.Progress.UnderWay && c.Kind == KindRequirement:
		return fmt.Errorf("the execution of %s has not ended; stop it first", c.Key)
	case d.Progress.UnderWay:
		return fmt.Errorf("%s is for the delivery's own agents to mend and verify, until its execution ends", c.Key)
	case by == ByAgent && (to == Closed || to == Verified):
		return fmt.Errorf("only a person can make %s %s", c.Key, to)
	}
	return nil
}

// VetDrop says why a person cannot move a card to a column, or returns nil.
func (d *Delivery) VetDrop(c *Card, column string) error {
	if c.Kind == KindRequirement && d.Asks == Landing {
		return fmt.Errorf("%s waits to be landed; decide its review", c.Key)
	}
	statuses := defectMoves[c.Status]
	if c.Kind == KindRequirement {
		statuses = []string{Closed}
	}
	to := ""
	if at := slices.IndexFunc(statuses, func(status string) bool { return columns[status] == column }); at >= 0 {
		to = statuses[at]
	}
	return d.VetMove(c, to, ByPerson)
}

// Move gives a card a status by hand.
func (d *Delivery) Move(c *Card, event Event) error {
	if err := d.VetMove(c, event.To, event.By); err != nil {
		return err
	}
	if c.move(event); c.Kind == KindRequirement {
		d.Asks = ""
	}
	return nil
}

// Assign names who has a duty on a card. No name takes the assignee off.
func (c *Card) Assign(duty, name string, event Event) error {
	if !slices.Contains(Duties, duty) {
		return fmt.Errorf("%q is not a duty; use %s", duty, strings.Join(Duties, ", "))
	}
	if c.Assignees[duty] == name {
		return nil
	}
	if c.Assignees[duty] = name; name == "" {
		delete(c.Assignees, duty)
	}
	event.Reason = duty + ": " + name
	c.UpdatedAt, c.Events = event.At, append(c.Events, event)
	return nil
}
