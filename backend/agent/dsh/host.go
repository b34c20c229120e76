package dsh

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"baton/backend/process"
)

const (
	outageLimit = 15 * time.Second // of trying to reach a host again
	retryPause  = 200 * time.Millisecond
	deathNotice = 4 * time.Second // for a dead host's leftovers to be ended, after which it is known dead
)

// host is the connection to one DSH host. It hands each frame to the run that owns its session.
type host struct {
	ctx     context.Context // its cause says why the host is gone
	end     context.CancelCauseFunc
	wire    wire
	read    reader
	tree    *process.Tree // nil for a host that Baton attached to
	workers sync.WaitGroup
	models

	mu        sync.Mutex
	inboxes   map[string]*inbox // by session
	unclaimed map[string]frame  // requests of sessions that may yet prove to be a run's subagents
	abandoned map[string]bool   // sessions that leftover work could wake, with nobody watching
}

func newHost(life context.Context) *host {
	h := &host{models: newModels(), inboxes: map[string]*inbox{}, unclaimed: map[string]frame{}, abandoned: map[string]bool{}}
	h.ctx, h.end = context.WithCancelCause(life)
	return h
}

func (h *host) connect(ctx context.Context, address string) (err error) {
	if h.wire, err = dial(address); err != nil {
		return err
	}
	if err = h.wire.logIn(ctx); err == nil {
		_, err = h.refreshCatalog(ctx)
	}
	if err == nil {
		h.read, err = h.wire.listen(ctx)
	}
	if err != nil {
		h.wire.close()
	}
	return err
}

// serve reads frames, connecting again as often as needed, until the host is gone and has left
// nothing behind.
func (h *host) serve() {
	for h.ctx.Err() == nil {
		h.read(h.ctx, h.route)
		pause(h.ctx, retryPause)
		err := persist(h.ctx, func(ctx context.Context) (err error) {
			h.read, err = h.wire.listen(ctx)
			return err
		})
		if err != nil {
			h.end(fmt.Errorf("the connection to DSH was lost (%v). Check that it is running, then try again", err)) //nolint:errorlint // whatever the cause, trying again may help
			break
		}
		h.reconnected()
	}
	h.shutDown()
	h.wire.close()
}

func (h *host) shutDown() {
	if h.tree != nil {
		h.tree.Stop()
	}
	h.workers.Wait()
}

// persist repeats a call for as long as the host is out of reach, up to outageLimit.
func persist(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, outageLimit)
	defer cancel()
	for {
		err := call(ctx)
		if !errors.Is(err, errUnreachable) || !pause(ctx, retryPause) {
			return err
		}
	}
}

// pause reports whether the time passed before ctx ended.
func pause(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}

// explain replaces a failure to reach the host with the reason that it is gone, if it is.
func (h *host) explain(ctx context.Context, err error) error {
	if !errors.Is(err, errUnreachable) {
		return err
	}
	select {
	case <-h.ctx.Done():
		return context.Cause(h.ctx)
	case <-ctx.Done():
	case <-time.After(deathNotice):
	}
	return fmt.Errorf("%w. Check that it is running, then try again", err)
}

func (h *host) route(f frame) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.unclaimed, f.withdrawn)
	box := h.inboxes[f.session]
	switch {
	case box != nil:
		box.put(f)
		if f.child != "" {
			h.claim(f.child, box)
		}
	case f.request != nil:
		h.unclaimed[f.request.id] = f
	case f.working != nil && *f.working && h.abandoned[f.session]:
		h.workers.Go(func() { _ = h.wire.halt(h.ctx, address{session: f.session}) })
	}
}

func (h *host) reconnected() {
	h.mu.Lock()
	defer h.mu.Unlock()
	clear(h.unclaimed) // those still open come again
	told := map[*inbox]bool{}
	for _, box := range h.inboxes {
		if !told[box] {
			told[box] = true
			box.put(frame{reconnected: true})
		}
	}
}

// subscribe sends a session's frames to box.
func (h *host) subscribe(session string, box *inbox) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.claim(session, box)
}

func (h *host) claim(session string, box *inbox) {
	h.inboxes[session] = box
	delete(h.abandoned, session)
	maps.DeleteFunc(h.unclaimed, func(_ string, f frame) bool {
		if f.session == session {
			box.put(f)
		}
		return f.session == session
	})
}

// unsubscribe ends all of a box's subscriptions. Any turn that abandon, if it is not empty, starts
// from now on is cancelled.
func (h *host) unsubscribe(box *inbox, abandon string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.inboxes, func(_ string, other *inbox) bool { return other == box })
	if abandon != "" {
		h.abandoned[abandon] = true
	}
}

// inbox is a queue without a limit, because a host drops a socket that is not read promptly.
type inbox struct {
	ready chan struct{}

	mu     sync.Mutex
	frames []frame
}

func newInbox() *inbox { return &inbox{ready: make(chan struct{}, 1)} }

func (b *inbox) put(f frame) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.frames = append(b.frames, f)
	select {
	case b.ready <- struct{}{}:
	default:
	}
}

func (b *inbox) take() []frame {
	b.mu.Lock()
	defer b.mu.Unlock()
	frames := b.frames
	b.frames = nil
	return frames
}
