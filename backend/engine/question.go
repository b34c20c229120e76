package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"baton/backend/workflow"
)

func (e Asked) apply(s *State) {
	a := s.live[e.Attempt]
	if a == nil || a.halted {
		return
	}
	r := &review{Review: Review{Kind: KindQuestion, Message: e.Text, Multiple: e.Multiple, Permission: e.Permission}, node: a.visit.node, asked: &e}
	if e.Permission != "" {
		r.Kind = KindPermission
	}
	for _, option := range e.Options {
		r.Choices = append(r.Choices, Choice{option, option})
	}
	r.accept = func(d Decided) { s.answer(a, e, d) }
	s.hold(a.visit, r, nil)
}

// answer hands a decision to the agent that asked. The visit keeps it too, since that agent may
// have died without anyone knowing yet.
func (s *State) answer(a *attempt, asked Asked, d Decided) {
	v, declined := a.visit, d.Action == workflow.Reject
	words := strings.TrimSpace(strings.Join(d.Picked, ", ") + "\n" + d.Reason)
	switch {
	case declined:
		words = strings.TrimSpace("Declined. " + words)
	case asked.Permission != "":
		words = strings.TrimSpace("Allowed. " + words)
		v.work.allowed = append(slices.Clone(v.work.allowed), asked.Permission)
	}
	v.work.tell(fmt.Sprintf("You asked: %s\nThe answer: %s", asked.Text, words))
	if s.live[a.number] == nil {
		s.resume(v)
		return
	}
	s.emit(Reply{Attempt: a.number, Question: asked.Question, Declined: declined, Picked: d.Picked, Text: d.Reason})
	s.carryOn(v)
}

func (e Retracted) apply(s *State) {
	a := s.live[e.Attempt]
	if a == nil {
		return
	}
	at := slices.IndexFunc(a.visit.reviews, func(r *review) bool { return r.asked.Question == e.Question })
	if at >= 0 {
		s.close(a.visit.reviews[at], ReviewWithdrawn)
		s.carryOn(a.visit)
	}
}

func (s *State) carryOn(v *visit) {
	if len(v.reviews) == 0 {
		s.move(v.node, Running)
	}
}

// askConsents holds Start until a person has answered each of Baton's own requests, either way.
func (s *State) askConsents(v *visit) {
	for _, consent := range s.consents {
		r := &review{Review: Review{Kind: KindPermission, Message: consent.Message, Permission: consent.Permission}, node: v.node, asked: &Asked{}, lasting: true}
		r.accept = func(Decided) {
			if len(v.reviews) == 0 {
				s.advance(v)
			}
		}
		s.hold(v, r, nil)
	}
	if len(v.reviews) == 0 {
		s.advance(v)
	}
}

// Listener returns the live attempt of the agent at path or, with no path, of the only one running.
func (s *State) Listener(path string) (int, error) {
	var paths []string
	found := 0
	for _, number := range s.Live() {
		if a := s.live[number]; a.visit.node.def.Type == workflow.Agent && !a.halted && a.visit.work.merge == nil {
			paths = append(paths, a.visit.node.path)
			if path == "" || path == a.visit.node.path {
				found = number
			}
		}
	}
	switch {
	case len(paths) == 0:
		return 0, errors.New("no agent of this execution is running, so none can be told anything")
	case found == 0 || path == "" && len(paths) > 1:
		return 0, fmt.Errorf("name one of the agents that are running: %s", strings.Join(paths, ", "))
	}
	return found, nil
}

func (e Told) apply(s *State) {
	if a := s.live[e.Attempt]; a != nil {
		a.told++
		a.visit.work.tell(e.Text)
		s.emit(Relay(e))
	}
}

// tell keeps a person's words for the visit's later attempts. It copies, as a Start may share the slice.
func (w *work) tell(words string) { w.answers = append(slices.Clone(w.answers), words) }
