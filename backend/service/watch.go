package service

import (
	"context"
	"maps"
	"slices"
	"time"

	"baton/backend/store"
	"baton/backend/store/db"
)

const (
	// One change is usually followed by more. When they stop, waking less often saves a battery.
	busyPoll  = 50 * time.Millisecond
	quietPoll = 150 * time.Millisecond
	quietAge  = 5 * time.Second

	// A driver's death commits nothing, so it is looked for apart, and less often.
	rollCallPeriod = 500 * time.Millisecond
)

// Change says that stored state has moved on, in this process or another.
type Change struct {
	Opened []Review `json:"opened"` // the reviews that have begun to wait
	Closed []string `json:"closed"` // the ids of those that no longer do
}

// Watch reports that stored state has moved on, in this process or another, until ctx ends. Changes
// that come while the receiver is busy are merged.
func (s *Service) Watch(ctx context.Context) <-chan Change {
	changes := make(chan Change)
	ctx, cancel := context.WithCancel(ctx)
	w := &watcher{Service: s}
	_, _, _ = w.look(ctx) // what is there now is no change; after an error, the first poll reports it all
	finish := func() {
		cancel()
		close(changes)
		if w.pulse != nil {
			_ = w.pulse.Close()
		}
	}
	if !s.spawn(func(life context.Context) {
		defer finish()
		defer context.AfterFunc(life, cancel)()
		w.report(ctx, changes)
	}) {
		finish()
	}
	return changes
}

// Await waits until an execution is as wanted, whoever drives it, and reports whether that came in time.
func (s *Service) Await(ctx context.Context, id string, patience time.Duration, wanted func(Execution) bool) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for changes := s.Watch(ctx); ; <-changes {
		if execution, err := s.Timeline(ctx, id); err != nil || wanted(execution) || ctx.Err() != nil {
			return err == nil && wanted(execution)
		}
	}
}

// watcher remembers what its receiver has been told.
type watcher struct {
	*Service
	pulse     *store.Pulse
	current   bool      // it has read everything up to the pulse's last move
	called    time.Time // of the last roll call
	open      map[string]bool
	abandoned []string
}

func (w *watcher) report(ctx context.Context, changes chan<- Change) {
	for last := time.Now(); ; {
		pause := busyPoll
		if time.Since(last) > quietAge {
			pause = quietPoll
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		if change, moved, err := w.look(ctx); moved && err == nil {
			select {
			case changes <- change:
			case <-ctx.Done():
			}
			last = time.Now()
		}
	}
}

func (w *watcher) look(ctx context.Context) (change Change, moved bool, err error) {
	if w.pulse == nil {
		if w.pulse, err = w.store.Pulse(ctx); err != nil {
			return change, false, err
		}
	}
	if moved, err = w.pulse.Moved(ctx); err != nil {
		return change, false, err
	}
	w.current = w.current && !moved
	if time.Since(w.called) >= rollCallPeriod {
		w.called = time.Now()
		abandoned := w.rollCall(ctx)
		w.current, w.abandoned = w.current && slices.Equal(abandoned, w.abandoned), abandoned
	}
	if w.current {
		return change, false, nil
	}

	reviews, err := w.Reviews(ctx)
	if err != nil {
		return change, false, err
	}
	change.Opened = []Review{}
	open := make(map[string]bool, len(reviews))
	for _, review := range reviews {
		if open[review.ID] = true; !w.open[review.ID] {
			change.Opened = append(change.Opened, review)
		}
		delete(w.open, review.ID)
	}
	change.Closed = orEmpty(slices.Sorted(maps.Keys(w.open)))
	w.open, w.current = open, true
	return change, true, nil
}

// rollCall lists the executions that need a driver and have none.
func (w *watcher) rollCall(ctx context.Context) []string {
	busy, _ := w.store.Queries().BusyExecutions(ctx) // at worst an error makes a change of nothing
	return slices.DeleteFunc(listOf(busy, func(row db.BusyExecutionsRow) string { return row.ID }), func(id string) bool { return !w.runner.Undriven(id) })
}

func every(ctx context.Context, period time.Duration, do func()) {
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			do()
		case <-ctx.Done():
			return
		}
	}
}
