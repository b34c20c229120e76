package engine

import (
	"cmp"
	"fmt"
	"slices"

	"baton/backend/workflow"
)

// work is what a visit of an agent or a check keeps across its attempts.
type work struct {
	pools []*pool
	held  int // how many of the pools it has a slot in

	tries    int
	last     int // the number of its latest attempt
	failures int // those that used a retry
	refusals int // by a busy provider, in a row
	failure  *Failure
	written  []string
	meter    meter

	model    string
	session  string
	replied  bool // the agent has answered its brief in that session
	feedback []string
	known    int // how much of the feedback that session has had
	previous *workflow.Artifact
	answers  []string
	allowed  []string
	muted    []string
	merge    *Merge
}

// attempt is one try that has started and not finished.
type attempt struct {
	number int
	visit  *visit
	meter  meter
	span   *Span
	told   int
	halted bool
	why    string // it was halted
}

func (s *State) beginWork(v *visit) {
	n, h := v.node, s.past(v.node.path)
	w := &work{
		pools: s.poolsFor(n), meter: newMeter(n.def.Budget, n.def.OwnBudget, s.budgets.Visit),
		model: v.def.Model, session: h.session, replied: h.session != "", feedback: s.feedbackFor(n),
	}
	if len(w.feedback) > h.told {
		w.previous = h.output
	}
	if w.replied {
		w.known = h.told
	}
	h.told, h.session = len(w.feedback), ""
	s.carrySpend(n.path, &w.meter)
	v.work = w
	s.enqueue(v)
}

func (s *State) nextKey(v *visit) Key {
	s.attempts++
	v.work.tries++
	v.work.last = s.attempts
	return Key{Number: s.attempts, Path: v.node.path, Visit: v.number, Try: v.work.tries}
}

func (s *State) start(v *visit) {
	n, w, key := v.node, v.work, s.nextKey(v)
	s.live[key.Number] = &attempt{number: key.Number, visit: v}
	s.steps = max(s.steps-1, 0)
	s.move(n, Running)
	start := Start{
		Key: key, Node: v.def, Request: s.request(), Inputs: v.inputs, Sharers: n.peers(),
		Feedback: w.feedback, Previous: w.previous, Answers: w.answers, Failure: w.failure, Written: w.written,
		Model: w.model, Session: w.session, Continued: w.replied, Muted: w.muted, Allowed: w.allowed,
		Changed: s.past(n.path).changed, Open: s.past(n.path).unclosed(), Merge: w.merge, Defects: s.past(n.path).defects,
	}
	if w.replied {
		start.Feedback = w.feedback[w.known:]
	}
	start.Round, start.Rounds = n.round()
	start.Redone = s.legacy.Past[n.path].Versions[workflow.FilesName] > 0
	w.allowed = nil
	s.emit(start)
}

func (s *State) halt(a *attempt, why string) {
	if !a.halted {
		a.halted, a.why = true, why
		s.emit(Halt{a.number})
	}
}

// dropWork stops a dropped visit's work. A live attempt keeps its slots until it has really stopped.
func (s *State) dropWork(v *visit) {
	w := v.work
	delete(s.sleeping, w.last)
	if w.last > 0 {
		s.emit(AttemptSuperseded{w.last})
	}
	if a := s.live[w.last]; a != nil {
		s.halt(a, "Halted, because the work before it is being done again.")
	} else {
		s.vacate(v)
	}
}

func (e Connected) apply(s *State) {
	if a := s.live[e.Attempt]; a != nil {
		a.visit.work.session = e.Session
	}
}

func (e Finished) apply(s *State) {
	a := s.live[e.Attempt]
	if a == nil {
		return
	}
	v, w := a.visit, a.visit.work
	delete(s.live, a.number)
	s.vacate(v)
	w.written = slices.Concat(w.written, e.Files)
	s.noteChanges(v.node, e)
	if e.Failure == nil || e.Failure.Cause != CauseInterrupted {
		// Only an attempt that was cut off leaves its questions and permissions to the next.
		w.allowed = nil
		for _, question := range slices.Clone(v.reviews) {
			s.close(question, ReviewWithdrawn)
		}
	}
	if e.Failure != nil {
		s.failed(a, e)
	} else {
		s.succeeded(a, e)
	}
}

func (s *State) succeeded(a *attempt, e Finished) {
	v, w, n := a.visit, a.visit.work, a.visit.node
	v.result, w.merge = s.record(n.path, s.withChanges(n, *e.Result), n.author()), nil
	if exit := v.result.Exit; exit != nil {
		v.result.Exit = &workflow.Exit{Code: exit.Code, TimedOut: exit.TimedOut, Command: v.def.Run}
	}
	w.replied, w.known, w.failure = w.session != "", len(w.feedback), nil
	ended := AttemptEnded{Attempt: a.number, Status: Completed, Output: v.result.Output().Version, Exit: e.Result.Exit, Files: e.Files, Span: e.Span}
	fatal := v.failedCheck() && n.def.OnFailure != workflow.FailureWaits && !slices.ContainsFunc(n.def.Out, func(e *workflow.Edge) bool { return e.When != nil })
	if fatal {
		ended.Status, ended.Error = Failed, describeExit(n, *e.Result.Exit)
		v.result = nil
	}
	s.emit(ended)
	switch {
	case v.dropped || s.ending != "":
	case fatal:
		s.fail(n, ended.Error)
	case e.Heard < a.told:
		// A person's message arrived as the agent finished; it goes on with that.
		v.result = nil
		s.emit(AttemptSuperseded{a.number})
		s.enqueue(v)
	default:
		s.advance(v)
	}
}

func (n *node) author() Author {
	if n.def.Type == workflow.Check {
		return ByCheck
	}
	return ByAgent
}

func describeExit(n *node, exit workflow.Exit) string {
	if exit.TimedOut {
		return fmt.Sprintf("The check %s did not finish within %s.", n.path, n.def.Timeout)
	}
	return fmt.Sprintf("The check %s failed with exit code %d.", n.path, exit.Code)
}

func (s *State) failed(a *attempt, e Finished) {
	failure := *e.Failure
	ended := AttemptEnded{Attempt: a.number, Status: Failed, Error: failure.Message, Files: e.Files, Span: e.Span}
	switch {
	case failure.Cause == CauseInterrupted:
		ended.Status = Interrupted
	case a.halted:
		failure = Failure{Cause: CauseHalted, Message: cmp.Or(a.why, "Halted, because the execution ended.")}
		ended.Status, ended.Error = Stopped, failure.Message
	}
	s.emit(ended)
	switch {
	case a.visit.dropped || s.ending != "":
	case failure.Cause == CauseConflict:
		s.openConflict(a.visit, failure, *e.Result)
	default:
		s.recover(a.visit, failure)
	}
}
