package runner

import (
	"sync"

	"baton/backend/engine"
)

// inbox holds the events that a driver has yet to commit. All that arrive during one commit share
// the next, and nobody who posts one ever waits.
type inbox struct {
	mu     sync.Mutex
	events []engine.Event
	wake   chan struct{}
}

// post has an event committed at once.
func (in *inbox) post(event engine.Event) {
	in.note(event)
	select {
	case in.wake <- struct{}{}:
	default:
	}
}

// note lets an event wait for the next commit, or the next tick.
func (in *inbox) note(event engine.Event) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.events = append(in.events, event)
}

func (in *inbox) take() []engine.Event {
	in.mu.Lock()
	defer in.mu.Unlock()
	events := in.events
	in.events = nil
	return events
}

func (in *inbox) empty() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return len(in.events) == 0
}
