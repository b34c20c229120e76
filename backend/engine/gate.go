package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"baton/backend/workflow"
)

// maxTimeoutRejections keeps a gate that nobody attends from sending its producer round for ever.
const maxTimeoutRejections = 3

const timeoutReason = "Nobody accepted this work in time. Check it again, and improve what you can."

const expiredReason = "Nobody decided the review of %s within %s."

// EndedByExpiry reports whether an execution's reason is that the time for a review ran out.
func EndedByExpiry(reason string) bool {
	opening, _, _ := strings.Cut(expiredReason, "%")
	return strings.HasPrefix(reason, opening)
}

func (s *State) openOutputGate(v *visit) {
	n := v.node
	message := func() string {
		text := "Review the output of " + n.path + "."
		if commands := s.proposed(v); len(commands) > 0 {
			text += " Accepting it lets Baton run exactly these commands:\n" + showCommands(commands...)
		}
		return text
	}
	r := s.judge(n, KindOutput, message())
	r.accept = func(Decided) {
		v.accepted = true
		s.approve(s.proposed(v)...) // after an edit, those that the person wrote
		s.advance(v)
	}
	if !v.passesThrough() {
		r.revise = func(d Decided) *workflow.Result {
			v.result, v.gaveUp = s.amend(n, d), false
			r.Message = message()
			return v.result
		}
		r.edit = r.reviseAndAccept
	}
	s.hold(v, r, n.def.Review)
}

func (s *State) openEdgeGate(f *frame, e *workflow.Edge) *review {
	source, state := f.node(e.From), f.edge(e)
	r := s.judge(source, KindEdge, fmt.Sprintf("Review what %s hands to %s.", source.path, e.To.ID))
	r.Edge = &e.Index
	var revised *workflow.Result
	r.accept = func(Decided) {
		state.approved, state.edited = true, cmp.Or(revised, state.edited)
		if e.Closes != nil {
			s.conclude(f, e.Closes)
		} else {
			s.release(f, e)
		}
	}
	if !source.visit.passesThrough() {
		r.revise = func(d Decided) *workflow.Result {
			revised = s.amend(source, d)
			return revised
		}
		r.edit = r.reviseAndAccept
	}
	if e.When != nil && !state.forced {
		r.vetEdit = func(edit workflow.Result) error {
			scope := s.scope(source.visit)
			scope.Result = new(amended(*source.visit.result, edit))
			scope.Exhausted, _ = f.leavesExhausted(e)
			if holds, err := e.When.Holds(scope); err != nil || !holds {
				return fmt.Errorf("the condition of this edge, %s, would not hold for the edit; reject the work or terminate instead", e.When)
			}
			return nil
		}
	}
	r.closed = func() { state.gate = nil }
	return s.open(r, e.Review)
}

func (r *review) reviseAndAccept(d Decided) {
	r.revise(d)
	r.accept(d)
}

func (s *State) openTask(v *visit) {
	def := v.def
	r := s.judge(v.node, KindTask, cmp.Or(def.Instructions, def.Name+" waits for you."))
	// Naming the way on at once saves a second review.
	if def.Routing == workflow.RouteHuman && !slices.ContainsFunc(def.Out, func(e *workflow.Edge) bool { return e.When != nil }) {
		r.Choices, r.edges = choicesOf(def.Out), def.Out
	}
	r.accept = func(d Decided) {
		if len(d.Picked) > 0 {
			v.route = d.Picked[0]
		}
		output := workflow.Artifact{Name: workflow.OutputName, Kind: workflow.KindMarkdown, Text: d.Reason}
		s.produce(v, workflow.Result{Artifacts: []workflow.Artifact{output}}, ByPerson)
	}
	r.edit = func(d Decided) { s.produce(v, *d.Edit, ByPerson) }
	s.hold(v, r, &def.Task)
}

// amend returns a node's result with a person's edit as a new version. The original stays as it was.
func (s *State) amend(n *node, d Decided) *workflow.Result {
	n.markFresh()
	return s.record(n.path, amended(*n.visit.result, *d.Edit), ByPerson)
}

// amended is a result with one artifact replaced. What the contract read from a new output replaces
// what it read from the old.
func amended(result, edit workflow.Result) workflow.Result {
	replacement := edit.Artifacts[0]
	replacement.Version = 0
	result.Artifacts = slices.Clone(result.Artifacts)
	if at := slices.IndexFunc(result.Artifacts, func(a workflow.Artifact) bool { return a.Name == replacement.Name }); at >= 0 {
		result.Artifacts[at] = replacement
	} else {
		result.Artifacts = append(result.Artifacts, replacement)
	}
	result.Route = cmp.Or(edit.Route, result.Route)
	if edit.Verdict != "" {
		result.Verdict = edit.Verdict
	}
	if edit.Defects != nil {
		result.Defects = edit.Defects
	}
	return result
}

func (e Expired) apply(s *State) {
	r := s.reviews[e.Review]
	if r == nil || r.Timeout == 0 {
		return
	}
	reason := fmt.Sprintf(expiredReason, r.Path, r.Timeout)
	switch h := s.past(r.Path); {
	case r.onTimeout == workflow.TimeoutRejects && r.rejectable && h.timeouts < maxTimeoutRejections:
		h.timeouts++
		s.close(r, ReviewExpired)
		s.reject(r, "", timeoutReason)
	case r.onTimeout == workflow.TimeoutTerminates:
		s.close(r, ReviewExpired)
		s.end(Stopped, reason)
	case r.onTimeout == workflow.TimeoutFails:
		s.close(r, ReviewExpired)
		s.end(Failed, reason)
	default:
		r.Timeout = 0
		s.emit(DeadlinePassed{r.Number})
		if r.onTimeout == workflow.TimeoutPauses {
			Controlled{Pause}.apply(s)
		}
	}
}
