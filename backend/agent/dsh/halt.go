package dsh

import (
	"context"
	"errors"
	"strings"
	"time"
)

// halt stops whatever the agent is still doing: turns, subagents, jobs and processes. It goes on
// reading meanwhile, to count the tokens and to cancel the turns that the dying work wakes.
func (r *run) halt() {
	r.halting = true
	r.background = r.background || r.started && len(r.unread) > 0
	left := r.jobs()
	for _, s := range r.sessions {
		r.cancelTurn(s)
		for _, j := range s.jobs {
			r.urge(func(ctx context.Context) error { return r.host.wire.killJob(ctx, s.session, j.ID) })
		}
	}
	if !r.awaitStillness() && r.host.tree != nil {
		r.host.end(errors.New("DSH was stopped, because it would not halt an agent. Baton starts it again for the next attempt"))
		r.host.tree.Stop()
	}
	if still := r.jobs(); r.host.tree == nil && len(still) > 0 {
		r.notice("Baton did not start this DSH host, so it cannot stop these background jobs: %s", strings.Join(still, "; "))
	} else if len(left) > 0 {
		r.notice("Baton stopped the background jobs that the agent left running: %s", strings.Join(left, "; "))
	}
}

func (r *run) cancelTurn(s *session) {
	if s.running {
		r.urge(func(ctx context.Context) error { return r.host.wire.halt(ctx, s.address) })
	}
}

// urge makes a call and waits for it only briefly, so that a frozen host cannot keep the agent's
// processes alive. The log tells whether it worked.
func (r *run) urge(call func(context.Context) error) {
	waiting, done := context.WithCancel(r.work)
	r.workers.Go(func() {
		defer done()
		_ = persist(r.work, call)
	})
	pause(waiting, retryPause)
}

// awaitStillness reports whether everything stopped before the work's context ended.
func (r *run) awaitStillness() bool {
	var stopping <-chan struct{}
	for {
		if stopping == nil && r.toolsRan {
			stopping = r.stopProcesses()
		}
		var settled, unrecorded <-chan time.Time
		if r.endUnrecorded() {
			unrecorded = time.After(settleTime)
		}
		if stopping == nil && r.idle() {
			if !r.background {
				return true
			}
			settled = time.After(settleTime)
		}
		select {
		case <-settled:
			return true
		case <-unrecorded:
			r.closeUnrecorded()
		case <-stopping:
			stopping = nil
		case <-r.inbox.ready:
			r.handleFrames()
		case <-r.work.Done():
			return false
		}
	}
}

// stopProcesses ends what the sessions' commands started, which DSH leaves running if it has
// detached. The channel is closed once they are gone.
func (r *run) stopProcesses() <-chan struct{} {
	r.toolsRan = false
	if r.host.tree == nil {
		return nil
	}
	var marks []string
	for id := range r.sessions {
		marks = append(marks, "DSH_SESSION_ID="+id)
	}
	stopped := make(chan struct{})
	r.workers.Go(func() {
		defer close(stopped)
		r.host.tree.StopBranches(marks...)
	})
	return stopped
}
