package engine

import (
	"fmt"
	"slices"
	"time"

	"baton/backend/workflow"
)

const (
	maxBackoff   = 5 * time.Minute
	maxBusyWaits = 5 // with the default back-off, about two minutes in all
)

// nap is a back-off in progress.
type nap struct {
	visit  *visit
	length time.Duration
}

// recover decides what follows a failed attempt.
func (s *State) recover(v *visit, failure Failure) {
	w, def := v.work, v.node.def
	if failure.Cause != CauseBusy {
		w.refusals = 0
	}
	switch failure.Cause {
	case CauseSessionLost:
		w.session, w.replied = "", false
		s.enqueue(v)
	case CauseHalted, CauseInterrupted:
		w.failure = &failure
		s.resume(v)
	case CauseBusy:
		if w.refusals++; w.refusals > maxBusyWaits {
			s.openTrouble(v, failure) // not the node's own failure, so on_failure has no say
		} else {
			s.sleep(v, w.refusals)
		}
	case CauseSetup, CauseGuard, CauseConflict:
		w.failure = &failure
		s.openTrouble(v, failure)
	case CauseError, CauseContract:
		w.failure = &failure
		if failure.Cause == CauseContract {
			w.replied, w.known = w.session != "", len(w.feedback)
		}
		switch w.failures++; {
		case w.failures > def.Retries:
			s.giveUp(v, failure)
		case failure.Cause == CauseContract:
			s.enqueue(v)
		default:
			s.sleep(v, w.failures-1)
		}
	}
}

// resume lines up a visit that was cut off, once the questions that it left have their answers.
func (s *State) resume(v *visit) {
	if len(v.reviews) == 0 {
		s.enqueue(v)
	}
}

func (s *State) sleep(v *visit, doublings int) {
	length := v.node.def.Backoff
	for ; doublings > 0 && length < maxBackoff; doublings-- {
		length = min(2*length, maxBackoff)
	}
	s.sleeping[v.work.last] = nap{v, length}
	s.move(v.node, Queued)
	s.emit(Sleep{v.work.last, length})
}

func (e Woke) apply(s *State) {
	if nap, ok := s.sleeping[e.Attempt]; ok {
		delete(s.sleeping, e.Attempt)
		s.acquire(nap.visit)
	}
}

func (s *State) giveUp(v *visit, failure Failure) {
	switch v.node.def.OnFailure {
	case workflow.FailureFails:
		s.fail(v.node, fmt.Sprintf("%s failed: %s", v.node.path, failure.Message))
	case workflow.FailureSkips:
		v.result, v.gaveUp = &workflow.Result{}, true
		s.advance(v)
	default:
		s.openTrouble(v, failure)
	}
}

func (s *State) openTrouble(v *visit, failure Failure) {
	kind := KindTrouble
	if failure.Cause == CauseGuard {
		kind = KindGuard
	}
	message := failure.Message
	if spent := v.work.meter.reported(); spent != nil && kind == KindGuard {
		message += fmt.Sprintf(" It has spent %d fresh tokens.", spent.Fresh())
	}
	s.holdWork(v, kind, message, &v.work.meter, func(d Decided) {
		if d.Mute && failure.Guard != "" {
			v.work.muted = append(slices.Clone(v.work.muted), failure.Guard)
		}
	})
}

// holdWork makes a visit with no result wait for a person, who can have it tried again, with its
// retries afresh, or supply an agent's output themselves.
func (s *State) holdWork(v *visit, kind ReviewKind, message string, meter *meter, prepare func(Decided)) *review {
	r := s.judge(v.node, kind, message)
	r.meter = meter
	r.retry = func(d Decided) {
		prepare(d)
		s.tryAgain(v, r, d)
	}
	if v.node.def.Type == workflow.Agent {
		r.edit = func(d Decided) { s.supply(v, d) }
	}
	s.hold(v, r, nil)
	return r
}

func (s *State) tryAgain(v *visit, r *review, d Decided) {
	w := v.work
	w.failures, w.refusals = 0, 0
	if d.Budget > 0 || r.Kind == KindBudget {
		r.meter.raise(d.Budget)
	}
	if d.Model != "" {
		w.model = d.Model
	}
	if d.Reason != "" {
		w.tell(d.Reason)
	}
	s.enqueue(v)
}

// supply takes a person's output in place of one that the node could not give. It needs no second look.
func (s *State) supply(v *visit, d Decided) {
	v.accepted = true
	v.node.markFresh()
	s.produce(v, s.withChanges(v.node, *d.Edit), ByPerson)
}
