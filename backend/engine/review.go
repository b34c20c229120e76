package engine

import (
	"slices"
	"time"

	"baton/backend/workflow"
)

// ReviewKind says what a review is about.
type ReviewKind string

// The kinds of reviews.
const (
	KindOutput     ReviewKind = "output"
	KindEdge       ReviewKind = "edge"
	KindTask       ReviewKind = "task"
	KindRoute      ReviewKind = "route"
	KindDeadEnd    ReviewKind = "dead_end"
	KindTrouble    ReviewKind = "trouble"
	KindGuard      ReviewKind = "guard"
	KindBudget     ReviewKind = "budget"
	KindConflict   ReviewKind = "conflict"
	KindCommand    ReviewKind = "command"
	KindCheck      ReviewKind = "check"
	KindQuestion   ReviewKind = "question"
	KindPermission ReviewKind = "permission"
)

// Review is something that waits for a person.
type Review struct {
	Number     int               `json:"-"`
	Path       string            `json:"-"`
	Kind       ReviewKind        `json:"-"`
	Message    string            `json:"-"`
	Timeout    time.Duration     `json:"-"`
	Actions    []workflow.Action `json:"actions"`
	Choices    []Choice          `json:"choices,omitempty"`
	Multiple   bool              `json:"multiple,omitempty"` // several choices may be picked
	Judges     []Ref             `json:"judges,omitempty"`
	Permission string            `json:"permission,omitempty"`
	Command    string            `json:"command,omitempty"`  // the one that an edit replaces
	Edge       *int              `json:"edge,omitempty"`     // the index of the one that it gates
	Outdates   int               `json:"outdates,omitempty"` // the review that it replaces, whose files had changed
}

// Choice is a way on, or an answer, that a person can pick.
type Choice struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

// Ref names one version of an artifact.
type Ref struct {
	Path    string `json:"node"`
	Name    string `json:"name"`
	Version int    `json:"version"`
}

// review is an open Review with what each action does. An action without a function is not offered.
type review struct {
	Review
	node                *node
	accept, edit, retry func(Decided)
	revise              func(Decided) *workflow.Result // a gate's edit, without its acceptance
	vetEdit             func(workflow.Result) error
	rejectable          bool
	closed              func()

	onTimeout workflow.OnTimeout
	edges     []*workflow.Edge // behind its choices
	meter     *meter           // the one that a retry's budget applies to
	asked     *Asked
	lasting   bool // accepting it always holds for the whole project
}

// judge drafts a review of a node's work, which a person may also send back to its producer.
func (s *State) judge(n *node, kind ReviewKind, message string) *review {
	producers := nearestProducers(n)
	r := &review{Review: Review{Kind: kind, Message: message}, node: n, rejectable: len(producers) > 0}
	v := n.visit
	var shown []workflow.Input
	if v.result != nil && !v.passesThrough() {
		shown = n.label(v.result)
	}
	if n.def.Type != workflow.Agent {
		shown = append(shown, v.inputs...)
		for _, producer := range producers {
			if result := producer.visit.result; result != nil {
				shown = append(shown, producer.label(result)...)
			}
		}
	}
	if n.def.Type != workflow.Agent {
		shown = append(shown, s.changesBefore(n)...)
	}
	seen := map[Ref]bool{}
	for _, input := range shown {
		if later := s.past(input.From).changed; input.Artifact.Changes() && later != nil && later.Name == input.Artifact.Name && later.Version > input.Artifact.Version {
			input.Artifact = *later // as a person has seen it since
		}
		if ref := refOf(input); ref.Version > 0 && !seen[ref] {
			seen[ref] = true
			r.Judges = append(r.Judges, ref)
		}
	}
	return r
}

// changesBefore is what the nodes before this one have changed: whoever signs off, signs off on all of it.
func (s *State) changesBefore(n *node) (changes []workflow.Input) {
	for level := range upstream(n) {
		for _, before := range level {
			if v := before.visit; v != nil && v.result != nil && !v.passesThrough() {
				changes = append(changes, slices.DeleteFunc(before.label(v.result), func(input workflow.Input) bool { return !input.Artifact.Changes() })...)
			}
			// So is what a loop did in earlier rounds, on a way that the last round did not take.
			if l := before.def.Loop; l != nil && l.Head == before.def {
				for _, def := range l.Body {
					if member := before.frame.node(def); s.past(member.path).changed != nil {
						changes = append(changes, member.label(&workflow.Result{Artifacts: []workflow.Artifact{*s.past(member.path).changed}})...)
					}
				}
			}
		}
	}
	return changes
}

// open puts a review before a person, within the limits of the gate that asked for it, if one did.
func (s *State) open(r *review, gate *workflow.Gate) *review {
	s.opened++
	r.Number, r.Path = s.opened, r.node.path
	offer := func(action workflow.Action, possible bool) {
		// A gate's list cannot take away the last way out.
		if possible && (gate == nil || len(gate.Actions) == 0 || slices.Contains(gate.Actions, action) ||
			action == workflow.Terminate && len(r.Actions) == 0) {
			r.Actions = append(r.Actions, action)
		}
	}
	offer(workflow.Accept, r.accept != nil)
	offer(workflow.Retry, r.retry != nil)
	offer(workflow.Edit, r.edit != nil)
	offer(workflow.Reject, r.rejectable || r.asked != nil)
	offer(workflow.Terminate, true)
	if gate != nil {
		r.Timeout, r.onTimeout = gate.Timeout, gate.OnTimeout
	}
	s.reviews[r.Number] = r
	s.emit(ReviewOpened{r.Review})
	return r
}

// hold opens a review that a visit cannot go on without.
func (s *State) hold(v *visit, r *review, gate *workflow.Gate) {
	v.reviews = append(v.reviews, r)
	r.closed = func() { v.reviews = slices.DeleteFunc(v.reviews, func(other *review) bool { return other == r }) }
	s.move(v.node, Waiting)
	s.open(r, gate)
}

func (s *State) close(r *review, end ReviewEnd) {
	delete(s.reviews, r.Number)
	r.closed()
	s.emit(ReviewClosed{r.Number, end})
}

func (s *State) withdraw(r *review) {
	if r != nil {
		s.close(r, ReviewWithdrawn)
	}
}

func (r *review) offers(choice string) bool {
	return slices.ContainsFunc(r.Choices, func(c Choice) bool { return c.ID == choice })
}

func (r *review) pickedEdges(d Decided) []*workflow.Edge {
	return slices.DeleteFunc(slices.Clone(r.edges), func(e *workflow.Edge) bool { return !slices.Contains(d.Picked, routeName(e)) })
}

// Subject returns the node that an open review is about and the result that an edit would change,
// which is nil if the node has given none.
func (s *State) Subject(number int) (*workflow.Node, *workflow.Result) {
	r := s.reviews[number]
	switch {
	case r == nil:
		return nil, nil
	case r.node.visit == nil:
		return r.node.def, nil
	default:
		return r.node.visit.def, r.node.visit.result
	}
}
