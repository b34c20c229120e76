package runner

import (
	"context"
	"sync"

	"baton/backend/engine"
)

// inbox holds the events that a driver has yet to commit. All that arrive during one commit share
// the next, and posting one never blocks.
type inbox struct {
	mu         sync.Mutex
	events     []engine.Event
	afterwards []func()
	wake       chan struct{}
}

// commit returns once an event has been committed.
func (in *inbox) commit(ctx context.Context, event engine.Event) error {
	committed := make(chan struct{})
	in.post(event, func() { close(committed) })
	select {
	case <-committed:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// post has an event committed at once. then is called when that is done, or given up.
func (in *inbox) post(event engine.Event, then ...func()) {
	in.note(event, then...)
	select {
	case in.wake <- struct{}{}:
	default:
	}
}

// note lets an event wait for the next commit, or the next tick.
func (in *inbox) note(event engine.Event, then ...func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.events, in.afterwards = append(in.events, event), append(in.afterwards, then...)
}

func (in *inbox) take() (events []engine.Event, afterwards []func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	events, afterwards = in.events, in.afterwards
	in.events, in.afterwards = nil, nil
	return events, afterwards
}

func (in *inbox) empty() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return len(in.events) == 0
}
