package store

import (
	"time"

	"baton/backend/engine"
)

// stopwatch measures how long an attempt works. It stands still while the agent waits for an answer,
// and it reads the monotonic clock, which on Linux and macOS stands still while the machine sleeps.
type stopwatch struct {
	since     time.Time
	unread    time.Duration
	questions map[int]bool
}

// stopwatches are those of the attempts that this process took up, by their numbers. An attempt that
// died with its driver has none, so the time until somebody resumed it is not counted.
type stopwatches map[int]*stopwatch

func (s stopwatches) start(attempt int) {
	s[attempt] = &stopwatch{since: time.Now(), questions: map[int]bool{}}
}

// observe stops or restarts a stopwatch as an event and its effects require.
func (s stopwatches) observe(event engine.Event, effects []engine.Effect) {
	switch event := event.(type) {
	case engine.Asked:
		if watch := s.advance(event.Attempt); watch != nil {
			watch.questions[event.Question] = true
		}
	case engine.Retracted:
		s.settle(event.Attempt, event.Question)
	}
	for _, effect := range effects {
		if reply, ok := effect.(engine.Reply); ok {
			s.settle(reply.Attempt, reply.Question)
		}
	}
}

func (s stopwatches) settle(attempt, question int) {
	if watch := s.advance(attempt); watch != nil {
		delete(watch.questions, question)
	}
}

// lap returns how long an attempt has worked since its last lap.
func (s stopwatches) lap(attempt int) (worked time.Duration) {
	if watch := s.advance(attempt); watch != nil {
		worked, watch.unread = watch.unread, 0
	}
	return worked
}

func (s stopwatches) advance(attempt int) *stopwatch {
	watch := s[attempt]
	if watch != nil {
		now := time.Now()
		if len(watch.questions) == 0 {
			watch.unread += now.Sub(watch.since)
		}
		watch.since = now
	}
	return watch
}
