// Package engine is the scheduler. An execution's state is a fold of its events: the same events
// in the same order always give the same state and the same effects, so whatever was committed
// before a crash is rebuilt exactly, and finished work is never asked for again.
//
// The engine decides and does nothing else. It has no I/O, clock or goroutine; the runner carries
// out its effects and feeds back what happened. The work for one event depends on the edges of the
// nodes that it moves, not on the size of the graph or the length of the log.
package engine

import "baton/backend/workflow"

// Status is where an execution, a node or an attempt stands.
type Status string

// The statuses. The engine never says that an execution is Interrupted: that is one which is
// Running while nobody drives it.
const (
	Pending     Status = "pending"
	Queued      Status = "queued"
	Running     Status = "running"
	Waiting     Status = "waiting"
	Paused      Status = "paused"
	Interrupted Status = "interrupted"
	Completed   Status = "completed"
	Skipped     Status = "skipped"
	Failed      Status = "failed"
	Stopped     Status = "stopped"
)

// Ended reports whether an execution with this status will never change again.
func (s Status) Ended() bool { return s == Completed || s == Failed || s == Stopped }

// State is one execution. It is not safe for concurrent use.
type State struct {
	flow     *workflow.Workflow
	root     *frame
	given    []workflow.Artifact // the request and the run inputs
	history  map[string]*history // by path
	legacy   Legacy
	consents []Consent
	cast     workflow.Cast
	approved []string // the commands that a person has accepted

	paused bool
	steps  int    // attempts that may start although paused
	ending Status // what it ends as, once its live attempts have
	reason string

	writers  pool
	ready    []*visit // holding every slot they need
	live     map[int]*attempt
	sleeping map[int]nap // by the number of the attempt that failed
	attempts int

	reviews map[int]*review // the open ones
	opened  int

	budgets    Budgets
	meter      meter
	overBudget bool     // a person has been asked about it
	parked     []*visit // waiting for the execution's budget to be raised

	agenda  []func() // what the current event still has to move on; a queue keeps the stack flat
	effects []Effect
}

// New returns the state of an execution of a valid workflow, before its Started event.
func New(flow *workflow.Workflow) *State {
	return &State{
		flow:     flow,
		history:  make(map[string]*history, len(flow.Nodes)),
		writers:  pool{free: 1},
		live:     map[int]*attempt{},
		sleeping: map[int]nap{},
		reviews:  map[int]*review{},
	}
}

// Apply folds one event into the state and returns what must follow from it. An event that has been
// overtaken, such as a decision on a review that was withdrawn, changes nothing.
func (s *State) Apply(event Event) []Effect {
	if s.Status().Ended() {
		return nil
	}
	event.apply(s)
	for i := 0; i < len(s.agenda) && s.ending == ""; i++ {
		s.agenda[i]()
	}
	clear(s.agenda)
	s.agenda = s.agenda[:0]
	s.dispatch()
	effects := s.effects
	s.effects = nil
	return effects
}

// Status is the execution's status.
func (s *State) Status() Status {
	switch {
	case s.ending != "" && len(s.live) == 0:
		return s.ending
	case s.working():
		return Running
	case s.paused && len(s.live) == 0:
		return Paused
	default:
		return Waiting
	}
}

// Busy reports whether the execution needs a driver: an attempt is live, or one is due after a wait.
func (s *State) Busy() bool { return len(s.live) > 0 || s.counting() }

// Paused reports whether a pause holds, also while attempts are still finishing.
func (s *State) Paused() bool { return s.paused }

// Reason says why the execution failed or stopped.
func (s *State) Reason() string { return s.reason }

// Tokens is the sum of what its agents have reported, or nil if none has.
func (s *State) Tokens() *workflow.Tokens { return s.meter.reported() }

func (s *State) working() bool {
	for _, a := range s.live {
		if len(a.visit.reviews) == 0 {
			return true
		}
	}
	return s.counting()
}

// counting reports whether the end of a back-off would start an attempt.
func (s *State) counting() bool { return len(s.sleeping) > 0 && s.mayStart() }

func (s *State) mayStart() bool { return s.ending == "" && (!s.paused || s.steps > 0) }

func (s *State) emit(effect Effect) { s.effects = append(s.effects, effect) }

func (s *State) later(task func()) { s.agenda = append(s.agenda, task) }
