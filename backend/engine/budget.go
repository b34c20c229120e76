package engine

import (
	"fmt"

	"baton/backend/workflow"
)

// A provider without a cache bills the whole conversation as fresh on every call, so the default
// budgets, which assume a cache, stretch for one. A budget that somebody wrote down never does.
const (
	callsToJudgeCache = 5
	uncachedStretch   = 3
)

// meter counts tokens against a budget.
type meter struct {
	tokens  workflow.Tokens
	calls   int
	earlier int64 // fresh tokens, from before a resume
	budget  int64
	grant   int64 // what a raise adds unless it names a figure
	elastic bool
}

// newMeter counts against the workflow's own budget, or else the user's setting, or else the default.
func newMeter(budget int64, own bool, setting int64) meter {
	if !own && setting > 0 {
		budget = setting
	}
	return meter{budget: budget, grant: budget, elastic: !own && setting == 0}
}

func (m *meter) add(tokens workflow.Tokens) {
	m.tokens = m.tokens.Plus(tokens)
	m.calls++
}

func (m *meter) reported() *workflow.Tokens {
	if m.calls == 0 {
		return nil
	}
	tokens := m.tokens
	return &tokens
}

func (m *meter) limit() int64 {
	if m.elastic && m.calls >= callsToJudgeCache && m.tokens.CacheRead < m.tokens.Input {
		return m.budget * uncachedStretch
	}
	return m.budget
}

func (m *meter) spent() int64 { return m.earlier + m.tokens.Fresh() }

func (m *meter) over() bool { return m.spent() > m.limit() }

func (m *meter) raise(to int64) {
	if to == 0 {
		to = m.spent() + m.grant
	}
	m.budget, m.elastic = to, false
}

func (m *meter) describe(whose string) string {
	return fmt.Sprintf("%s has spent %d fresh tokens, over its budget of %d.", whose, m.spent(), m.limit())
}

func (e Spent) apply(s *State) {
	a := s.live[e.Attempt]
	if a == nil {
		return
	}
	own := &a.visit.work.meter
	a.meter.add(e.Tokens)
	own.add(e.Tokens)
	s.meter.add(e.Tokens)
	s.emit(AttemptMetered{a.number, a.meter.tokens, a.meter.calls})
	if own.over() {
		s.halt(a, own.describe(a.visit.node.path))
	}
	if s.meter.over() {
		for _, number := range sortedKeys(s.live) {
			if other := s.live[number]; other.visit.node.def.Type == workflow.Agent {
				s.halt(other, s.meter.describe("The execution"))
			}
		}
	}
}

// affords reports whether the budgets let a visit start an attempt. If not, it waits for a person.
func (s *State) affords(v *visit) bool {
	own := &v.work.meter
	switch {
	case v.node.def.Type != workflow.Agent || v.work.merge != nil:
		return true
	case own.over():
		s.holdWork(v, KindBudget, own.describe(v.node.path), own, func(Decided) {})
	case s.meter.over():
		s.park(v)
	default:
		return true
	}
	return false
}

// park holds a visit until the execution's budget is raised. One review serves all that wait:
// however it ends, the others line up again, and the first that cannot start asks anew.
func (s *State) park(v *visit) {
	if s.overBudget {
		s.move(v.node, Waiting)
		s.parked = append(s.parked, v)
		return
	}
	s.overBudget = true
	r := s.holdWork(v, KindBudget, s.meter.describe("The execution"), &s.meter, func(Decided) {})
	closed := r.closed
	r.closed = func() {
		closed()
		parked := s.parked
		s.overBudget, s.parked = false, nil
		s.later(func() {
			for _, waiting := range parked {
				if !waiting.dropped {
					s.enqueue(waiting)
				}
			}
		})
	}
}
