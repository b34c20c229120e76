package dsh

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"baton/backend/agent"
)

const (
	presetReadOnly = "read-only"
	presetWrite    = "workspace-write"
)

// session is what a run knows about its own session, or about a subagent's.
type session struct {
	address
	cursor  int             // the last event handled
	running bool            // by its log
	resting bool            // by the host's last word
	jobs    []job           // those that have not ended
	calls   map[string]call // tool calls without a result, by id

	// The model call under way.
	began           int // the seq at which the one before it ended
	text, reasoning strings.Builder
	usage           *usage
}

func newSession(of address) *session {
	return &session{address: of, cursor: -1, began: -1, calls: map[string]call{}}
}

// sessionPrefix ties a session's id to its directory, which DSH fixes when it creates the session.
func sessionPrefix(dir string) string {
	sum := sha256.Sum256([]byte(dir))
	return fmt.Sprintf("baton-%x-", sum[:6])
}

// open makes the session ready for the prompt.
func (r *run) open(ctx context.Context) error {
	model, err := r.host.resolve(ctx, r.turn.Model)
	if err != nil {
		return err
	}
	id, fresh := r.turn.Session, r.turn.Session == ""
	if fresh {
		id, err = r.create(ctx)
	} else if !strings.HasPrefix(id, sessionPrefix(r.turn.Dir)) {
		err = agent.ErrSessionGone
	}
	if err != nil {
		return err
	}
	r.root = newSession(address{session: id})
	r.sessions[id] = r.root

	var steps errgroup.Group
	if fresh {
		steps.Go(func() error { return r.rename(ctx) })
	} else if err := r.reopen(ctx); err != nil {
		return err
	}
	r.host.subscribe(id, r.inbox)
	steps.Go(func() error { return r.restrict(ctx) })
	steps.Go(func() error {
		return persist(ctx, func(ctx context.Context) error { return r.host.wire.watch(ctx, r.root.address) })
	})
	r.modelChosen, err = r.host.choose(ctx, id, fresh, model)
	if err := cmp.Or(err, steps.Wait()); err != nil {
		return err
	}
	r.report(agent.Event{Kind: agent.Session, Text: id, Model: model.Model})
	return nil
}

func (r *run) create(ctx context.Context) (string, error) {
	var created struct{ SessionID string }
	request := object{"sessionId": sessionPrefix(r.turn.Dir) + strings.ToLower(rand.Text()), "cwd": r.turn.Dir}
	err := r.host.wire.session(ctx, "create", request, &created)
	if err == nil && created.SessionID == "" {
		err = mismatch("a new session has no id")
	}
	return created.SessionID, err
}

// rename saves the model call that DSH would make for a title, and tells where the log ends.
func (r *run) rename(ctx context.Context) error {
	var renamed struct{ Seq int }
	err := r.host.wire.session(ctx, "rename", object{"sessionId": r.root.session, "title": "Baton: " + r.turn.Title}, &renamed)
	r.root.cursor = renamed.Seq
	return err
}

// reopen loads a stored session, and ends any turn that a dead Baton left running in it.
func (r *run) reopen(ctx context.Context) error {
	err := r.rename(ctx)
	if _, ok := errors.AsType[*refusalError](err); ok {
		return agent.ErrSessionGone
	}
	if err != nil {
		return err
	}
	return r.host.wire.halt(ctx, r.root.address)
}

func (r *run) preset() string {
	if r.turn.ReadOnly {
		return presetReadOnly
	}
	return presetWrite
}

// restrict sets the access whatever the user's default is.
func (r *run) restrict(ctx context.Context) error {
	var done struct{ Result struct{ Kind, Text string } }
	err := r.host.wire.command(ctx, r.root.session, "/permission "+r.preset(), &done)
	if err == nil && done.Result.Kind != "success" {
		return &agent.SetupError{Message: fmt.Sprintf(
			"DSH cannot limit the agent to %s access (%s). Restore that permission preset in DSH's configuration.", r.preset(), done.Result.Text)}
	}
	return err
}

// adopt starts to follow a subagent.
func (r *run) adopt(of address) {
	r.background = true
	if r.sessions[of.session] == nil {
		child := newSession(of)
		r.sessions[of.session] = child
		r.host.subscribe(of.session, r.inbox)
		r.catchUp(child)
	}
}

// resync makes up for what a lost connection did not deliver.
func (r *run) resync() {
	r.background = true
	r.replaying = true
	defer func() { r.replaying = false }()
	queue := []*session{r.root}
	for ; len(queue) > 0 && r.work.Err() == nil; queue = queue[1:] {
		s := queue[0]
		s.jobs, s.resting = nil, false // the host tells again of any jobs that are left
		r.catchUp(s)
		var children []string
		r.fail(persist(r.work, func(ctx context.Context) (err error) {
			children, err = r.host.wire.children(ctx, s.session)
			return err
		}))
		for _, id := range children {
			r.adopt(address{session: id, parent: s.session})
			queue = append(queue, r.sessions[id])
		}
	}
}

// catchUp watches a session, and handles the events that it logged before that.
func (r *run) catchUp(s *session) {
	var missed []event
	err := persist(r.work, func(ctx context.Context) error {
		missed = nil
		err := r.host.wire.watch(ctx, s.address)
		for before, more := 0, true; err == nil && more; {
			var page []event
			page, more, err = r.host.wire.page(ctx, s.address, before)
			missed = append(page, missed...)
			if len(page) == 0 || page[0].Seq <= s.cursor+1 {
				break
			}
			before = page[0].Seq
		}
		return err
	})
	if err != nil {
		r.fail(err)
		return
	}
	if s.parent != "" && s.cursor < 0 {
		// A subagent's log may begin with a copy of its parent's, or with an earlier run.
		for _, e := range slices.Backward(missed) {
			if e.Type == "session/end-seed" || e.Time < r.promptedAt {
				s.cursor = e.Seq
				break
			}
		}
	}
	for i := range missed {
		r.handleEvent(s, &missed[i])
	}
}
