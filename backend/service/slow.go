package service

import (
	"context"
	"fmt"
	"time"
)

const (
	slowAfter  = time.Second
	slowPeriod = 10 * time.Second
)

// doing has Options.Slow hear of a step that takes a while, until done is called.
func (s *Service) doing(format string, args ...any) (done func()) {
	if s.options.Slow == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(s.life)
	ended, began := make(chan struct{}), time.Now()
	go func() {
		defer close(ended)
		for wait := slowAfter; ; wait = slowPeriod {
			select {
			case <-time.After(wait):
				s.options.Slow(fmt.Sprintf(format, args...), time.Since(began))
			case <-ctx.Done():
				return
			}
		}
	}()
	return func() {
		cancel()
		<-ended
	}
}
