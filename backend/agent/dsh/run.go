package dsh

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"baton/backend/agent"
)

const (
	// settleTime is how long a session that had work in the background must stay idle to count as
	// finished. When such work ends, DSH starts a turn unasked a moment later.
	settleTime = 400 * time.Millisecond
	jobWait    = 30 * time.Second // for background jobs, once the agent has nothing else to do
	recordWait = 3 * time.Second  // for the end of a turn to be logged, once the host calls the session idle
	haltLimit  = 10 * time.Second // for the host to confirm a halt, before it is stopped whole
)

// run is one call of Agent.Run. It lasts until the session and its subagents are all idle, which may
// take several of DSH's turns. Its fields belong to the goroutine that calls do.
type run struct {
	host    *host
	turn    agent.Turn
	report  func(agent.Event)
	jobWait time.Duration
	inbox   *inbox
	work    context.Context // ends with the host, or when a halt has taken too long
	workers sync.WaitGroup

	root        *session
	sessions    map[string]*session
	modelChosen func()

	unread     map[string]bool // ids of the prompt and messages that the model has yet to see
	promptedAt int64           // by the host's clock; zero until the log shows the prompt
	started    bool            // a turn has started since then
	background bool            // a turn may start unasked
	toolsRan   bool            // since processes were last stopped
	replaying  bool
	halting    bool
	requests

	reply string
	err   error
}

func newRun(h *host, turn agent.Turn, report func(agent.Event), wait time.Duration) *run {
	return &run{
		host: h, turn: turn, report: report, jobWait: cmp.Or(wait, jobWait), inbox: newInbox(),
		sessions: map[string]*session{}, modelChosen: func() {}, unread: map[string]bool{}, requests: newRequests(),
	}
}

func (r *run) do(ctx context.Context) (string, error) {
	work, giveUp := context.WithCancel(r.host.ctx)
	r.work = work
	defer r.release()
	defer giveUp()
	// The limit also covers a call to a frozen host that is under way when ctx ends.
	deadline := time.AfterFunc(haltLimit, giveUp)
	deadline.Stop()
	defer deadline.Stop()
	defer context.AfterFunc(ctx, func() { deadline.Reset(haltLimit) })()

	if err := cmp.Or(r.open(ctx), ctx.Err()); err != nil {
		return "", err
	}
	if err := r.send("queue", r.turn.Prompt); err != nil && !errors.Is(err, errUnreachable) {
		return "", err
	} else if err != nil {
		r.fail(err) // it may have arrived all the same
	}
	r.converse(ctx)
	r.withdrawAll()
	if ctx.Err() == nil {
		deadline.Reset(haltLimit)
	}
	r.halt()
	if r.err != nil {
		// The prompt has been sent, so no fallback may send it again.
		if strange, ok := errors.AsType[*mismatchError](r.err); ok {
			return "", errors.New(strange.Error())
		}
		return "", r.err
	}
	return r.reply, nil
}

func (r *run) release() {
	r.modelChosen()
	r.workers.Wait()
	abandon := ""
	if r.root != nil && (len(r.jobs()) > 0 || r.background && r.host.tree != nil) {
		abandon = r.root.session
	}
	r.host.unsubscribe(r.inbox, abandon)
	for id := range r.sessions {
		r.host.wire.unwatch(r.host.ctx, id)
	}
}

// fail ends the conversation. The first cause is the one that is reported.
func (r *run) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *run) notice(format string, args ...any) {
	r.report(agent.Event{Kind: agent.Notice, Text: fmt.Sprintf(format, args...)})
}

func (r *run) send(mode, text string) error {
	id := rand.Text()
	r.unread[id] = true
	return r.host.wire.prompt(r.work, r.root.session, id, mode, text)
}

// converse returns when the agent has finished or failed, or ctx has ended.
func (r *run) converse(ctx context.Context) {
	messages := r.turn.Messages
	for r.err == nil {
		var finished, unrecorded <-chan time.Time
		switch {
		case r.endUnrecorded():
			unrecorded = time.After(recordWait)
		case !r.idle() || len(r.unread) > 0:
		case len(r.jobs()) > 0:
			finished = time.After(r.jobWait)
		case r.background:
			finished = time.After(settleTime)
		default:
			return
		}
		select {
		case <-finished:
			r.background = len(r.jobs()) > 0
			return
		case <-unrecorded:
			r.closeUnrecorded()
		case <-r.inbox.ready:
			r.handleFrames()
		case answered := <-r.answers:
			r.settle(answered)
		case text, open := <-messages:
			if !open {
				messages = nil
			} else if strings.TrimSpace(text) != "" {
				r.fail(r.send("steer", text))
			}
		case <-ctx.Done():
			r.fail(ctx.Err())
		case <-r.host.ctx.Done():
			r.fail(context.Cause(r.host.ctx))
		}
	}
}

func (r *run) idle() bool {
	for _, s := range r.sessions {
		if s.running {
			return false
		}
	}
	return r.started
}

// endUnrecorded reports a turn that the host calls over and the log does not. Mostly the log is just
// behind, but DSH never logs the end of a turn that is cancelled as it sends a model request.
func (r *run) endUnrecorded() bool {
	for _, s := range r.sessions {
		if s.running && s.resting {
			return true
		}
	}
	return false
}

func (r *run) closeUnrecorded() {
	for _, s := range r.sessions {
		if s.running && s.resting {
			r.turnEnded(s, &eventData{})
		}
	}
}

// jobs lists the labels of the background jobs that are running.
func (r *run) jobs() (labels []string) {
	for _, s := range r.sessions {
		for _, j := range s.jobs {
			labels = append(labels, j.Label)
		}
	}
	slices.Sort(labels)
	return labels
}

func (r *run) handleFrames() {
	for _, f := range r.inbox.take() {
		s := r.sessions[f.session]
		switch {
		case f.reconnected:
			r.resync()
		case s == nil:
		case f.event != nil:
			r.handleEvent(s, f.event)
		case f.delta != nil && f.delta.after >= s.began && r.started:
			r.handleChunk(s, f.delta.chunk)
		case f.request != nil:
			r.receive(f.request)
		case f.withdrawn != "":
			r.withdraw(f.withdrawn)
		case f.child != "":
			r.adopt(address{session: f.child, parent: f.session})
		case f.working != nil:
			s.resting = !*f.working
		case f.jobs != nil:
			s.jobs = slices.DeleteFunc(*f.jobs, func(j job) bool { return j.Status != "running" && j.Status != "stopping" })
			r.background = r.background || len(s.jobs) > 0
		}
	}
}
