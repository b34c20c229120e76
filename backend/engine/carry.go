package engine

import (
	"maps"

	"baton/backend/workflow"
)

// With carry_counts, stopping and resuming gives no loop another round and no budget more tokens.

// Rounds is how far a loop has got.
type Rounds struct {
	Repeats int         `json:"repeats"`
	Used    map[int]int `json:"used,omitempty"` // by the index of the closing edge
}

// Spend is how much of a budget is gone.
type Spend struct {
	Fresh  int64 `json:"fresh"`
	Budget int64 `json:"budget"`
}

func (s *State) bequeathCounts(legacy *Legacy) {
	legacy.Spent = map[string]Spend{"": {s.meter.spent(), s.meter.limit()}}
	// What this execution did not get as far as is still owed.
	maps.Copy(legacy.Spent, s.legacy.Spent)
	maps.Copy(legacy.Rounds, s.legacy.Rounds)
	s.root.walk(func(n *node) {
		if v := n.visit; v != nil && v.work != nil && v.result == nil {
			legacy.Spent[n.path] = Spend{v.work.meter.spent(), v.work.meter.limit()}
		}
		if l := n.def.Loop; l != nil && l.Head == n.def && n.frame.loop(l).repeats > 0 {
			rounds := Rounds{n.frame.loop(l).repeats, map[int]int{}}
			for e, used := range n.frame.loop(l).used {
				rounds.Used[e.Index] = used
			}
			legacy.Rounds[n.path] = rounds
		}
	})
}

// carryRounds takes up a loop's count at its head, unless something before the loop has run anew.
func (s *State) carryRounds(n *node, fresh bool) {
	rounds, ok := s.legacy.Rounds[n.path]
	if !ok {
		return
	}
	delete(s.legacy.Rounds, n.path)
	if l := n.def.Loop; !fresh && l != nil && l.Head == n.def {
		state := n.frame.loop(l)
		state.counts = counts{rounds.Repeats, map[*workflow.Edge]int{}}
		for _, e := range l.Closing {
			state.used[e] = rounds.Used[e.Index]
		}
	}
}

func (s *State) carrySpend(path string, m *meter) {
	if spend, ok := s.legacy.Spent[path]; ok {
		delete(s.legacy.Spent, path)
		m.earlier, m.budget, m.elastic = spend.Fresh, spend.Budget, m.elastic && spend.Budget == m.budget
	}
}
