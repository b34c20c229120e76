package engine

import (
	"cmp"
	"maps"
	"slices"
)

func (e Started) apply(s *State) {
	s.given, s.paused, s.consents, s.cast = e.Given, e.Paused, e.Consents, e.Cast
	s.budgets, s.meter = e.Budgets, newMeter(s.flow.Budget, s.flow.OwnBudget, e.Budgets.Execution)
	if e.Legacy != nil {
		s.takeOver(*e.Legacy)
	}
	s.approve(e.Approved...)
	s.carrySpend("", &s.meter)
	s.root = s.enter(s.flow, nil)
}

func (e Controlled) apply(s *State) {
	switch e.Control {
	case Pause:
		s.paused, s.steps = true, 0
	case Resume:
		s.paused, s.steps = false, 0
	case Step:
		s.paused, s.steps = true, 1
	case Stop:
		s.end(Stopped, StoppedByPerson)
	}
}

// end winds the execution down. It reads as ended only once its live attempts have reported back,
// so that an ended execution has nothing running and never changes.
func (s *State) end(status Status, reason string) {
	if s.ending != "" {
		return
	}
	s.ending, s.reason = status, reason
	if status == Completed {
		return
	}
	clear(s.sleeping)
	for _, number := range sortedKeys(s.reviews) {
		s.close(s.reviews[number], ReviewWithdrawn)
	}
	for _, number := range sortedKeys(s.live) {
		s.halt(s.live[number], "")
	}
	s.root.walk(func(n *node) {
		if n.status == Queued || n.status == Running || n.status == Waiting {
			s.move(n, Stopped)
		}
	})
}

func (s *State) fail(n *node, reason string) {
	s.move(n, Failed)
	s.end(Failed, reason)
}

// Live lists the attempts that have started and not finished. A new driver finds here the ones
// that died with the last driver.
func (s *State) Live() []int { return sortedKeys(s.live) }

// Sleeps lists the back-offs that are still owed a Woke event.
func (s *State) Sleeps() []Sleep {
	var sleeps []Sleep
	for _, number := range sortedKeys(s.sleeping) {
		sleeps = append(sleeps, Sleep{number, s.sleeping[number].length})
	}
	return sleeps
}

// sortedKeys keeps a map's random order out of the effects.
func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

// StoppedByPerson is the reason of an execution that Stop ended.
const StoppedByPerson = "A person stopped it."
