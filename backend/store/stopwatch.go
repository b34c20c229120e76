package store

import "baton/backend/engine"

// stopwatch measures how long an attempt works. It stands still while the agent waits for an answer.
type stopwatch struct {
	since     int64
	unread    int64
	questions map[int]bool
}

// stopwatches are those of the attempts that this process took up, by their numbers. An attempt that
// died with its driver has none, so the time until somebody resumed it is not counted.
type stopwatches map[int]*stopwatch

func (s stopwatches) start(attempt int, at int64) {
	s[attempt] = &stopwatch{since: at, questions: map[int]bool{}}
}

// observe stops or restarts a stopwatch as an event and its effects require.
func (s stopwatches) observe(event engine.Event, effects []engine.Effect, at int64) {
	switch event := event.(type) {
	case engine.Asked:
		if watch := s.advance(event.Attempt, at); watch != nil {
			watch.questions[event.Question] = true
		}
	case engine.Retracted:
		s.settle(event.Attempt, event.Question, at)
	}
	for _, effect := range effects {
		if reply, ok := effect.(engine.Reply); ok {
			s.settle(reply.Attempt, reply.Question, at)
		}
	}
}

func (s stopwatches) settle(attempt, question int, at int64) {
	if watch := s.advance(attempt, at); watch != nil {
		delete(watch.questions, question)
	}
}

// lap returns the microseconds that an attempt has worked since its last lap.
func (s stopwatches) lap(attempt int, at int64) (worked int64) {
	if watch := s.advance(attempt, at); watch != nil {
		worked, watch.unread = watch.unread, 0
	}
	return worked
}

func (s stopwatches) advance(attempt int, at int64) *stopwatch {
	watch := s[attempt]
	if watch != nil {
		if len(watch.questions) == 0 {
			watch.unread += max(at-watch.since, 0) // the clock may have been set back
		}
		watch.since = at
	}
	return watch
}
