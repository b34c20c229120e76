package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"baton/backend/agent"
	"baton/backend/service"
)

// followInterval paces the follower, so that its cost does not grow with the number of nodes.
const followInterval = 100 * time.Millisecond

// follower shows an execution's progress on standard error and, at a terminal, asks for its decisions.
type follower struct {
	*cli
	id       string
	changes  <-chan service.Change
	shown    map[int]string    // the status last shown, by attempt number
	streams  map[int]*stream   // of the running attempts, by number
	speaking *stream           // the one shown last
	failures map[string]string // the error of each node's last attempt
	offered  map[string]bool   // the reviews that have been put to the person
	text     transcriptWriter
}

// stream is how far an attempt's transcript has been shown.
type stream struct {
	node   string
	offset int64
}

// follow is Service.Wait with progress and, at a terminal, questions.
func (c *cli) follow(ctx context.Context, id string) (drove bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	f := &follower{
		cli: c, id: id, text: transcriptWriter{w: c.stderr},
		shown: map[int]string{}, streams: map[int]*stream{}, failures: map[string]string{}, offered: map[string]bool{},
	}
	defer f.text.endLine()

	if !f.quiet() {
		if err := f.begin(ctx); err != nil {
			return false, err
		}
	}
	for again := true; again && err == nil; {
		drove, again, err = f.stretch(ctx)
	}
	return drove, err
}

// begin names the execution, and passes over what was done before this command.
func (f *follower) begin(ctx context.Context) error {
	f.changes = f.svc.Watch(ctx)
	execution, err := f.svc.Timeline(ctx, f.id)
	if err != nil {
		return err
	}
	f.note("Execution %s of %s", f.id, brief(execution.Workflow))
	for _, attempt := range execution.Attempts {
		if attempt.EndedAt != nil && (attempt.Inherited || attempt.StartedAt.Before(f.began)) {
			f.shown[attempt.Number] = attempt.Status
		}
	}
	return nil
}

// stretch follows one stretch of driving. It reports again if a decision may have begun another.
func (f *follower) stretch(ctx context.Context) (drove, again bool, err error) {
	type result struct {
		drove bool
		err   error
	}
	ended := make(chan result, 1)
	go func(svc *service.Service) {
		drove, err := svc.Wait(ctx, f.id)
		ended <- result{drove, err}
	}(f.svc)

	for stale := true; !again && err == nil; {
		select {
		case end := <-ended:
			if end.err != nil || !end.drove || f.quiet() {
				return end.drove, false, end.err
			}
			again, err = f.refresh(ctx, true)
			return true, again, err
		case <-time.After(followInterval):
		}
		select {
		case <-f.changes:
			stale = true
		default:
		}
		switch {
		case f.quiet():
			err = f.announceReviews(ctx)
		case stale:
			stale = false
			again, err = f.refresh(ctx, false)
		default:
			err = f.streamAll(ctx)
		}
	}
	return true, again, err
}

// refresh shows what has changed, and reports whether it saw a review through to its decision.
func (f *follower) refresh(ctx context.Context, idle bool) (decided bool, err error) {
	execution, err := f.svc.Timeline(ctx, f.id)
	if err != nil {
		return false, err
	}
	for _, attempt := range execution.Attempts {
		if err := f.showChange(ctx, attempt); err != nil {
			return false, err
		}
	}
	if err := f.streamAll(ctx); err != nil {
		return false, err
	}
	for _, review := range execution.Waiting {
		switch {
		case !f.asks():
			// Once nothing runs, the command ends and prints the review with the execution.
			if !idle && (execution.Status == "running" || fromLiveAgent(review)) {
				f.announce(review)
			}
		case f.offer(review):
			if decided, err := f.ask(ctx, review.ID); decided || err != nil {
				return decided, err
			}
		}
	}
	return false, nil
}

func (f *follower) announceReviews(ctx context.Context) error {
	reviews, err := f.svc.ExecutionInbox(ctx)
	for _, review := range reviews {
		if review.Execution == f.id && fromLiveAgent(review.Review) {
			f.announce(review.Review)
		}
	}
	return err
}

// announce says how to decide a review from another terminal, while this command drives on.
func (f *follower) announce(review service.Review) {
	if f.offer(review) {
		writeWaiting(f.stderr, review)
		writeHowToDecide(f.stderr, review)
	}
}

// offer reports whether the review is new to the person, and if so makes room for it.
func (f *follower) offer(review service.Review) bool {
	if f.offered[review.ID] {
		return false
	}
	f.offered[review.ID] = true
	f.text.endLine()
	return true
}

func (f *follower) showChange(ctx context.Context, attempt service.Attempt) error {
	before, seen := f.shown[attempt.Number]
	if before == attempt.Status {
		return nil
	}
	f.shown[attempt.Number] = attempt.Status
	if !seen && attempt.Type != "human_task" {
		f.showStart(attempt)
	}
	if attempt.EndedAt == nil {
		return nil
	}
	if err := f.showStream(ctx, attempt.Number); err != nil {
		return err
	}
	delete(f.streams, attempt.Number)
	delete(f.failures, attempt.Node)
	if attempt.Error != nil {
		f.failures[attempt.Node] = *attempt.Error
	}
	f.text.endLine()
	f.note("%s %s in %s", attempt.Node, outcome(attempt), duration(attempt))
	return nil
}

// showStart gives the error that led to another attempt. The error of a last attempt is left to
// the review or the failure that follows, so that it is said once.
func (f *follower) showStart(attempt service.Attempt) {
	f.text.endLine()
	line := attempt.Node + " started" + when(attempt.Visit > 1, fmt.Sprintf(", visit %d", attempt.Visit))
	if failure, ok := f.failures[attempt.Node]; ok {
		line += ", after: " + brief(failure)
	}
	f.note("%s", line)
	if isTerminal(os.Stderr) {
		f.speaking = &stream{node: attempt.Node}
		f.streams[attempt.Number] = f.speaking
	}
}

func (f *follower) streamAll(ctx context.Context) error {
	for _, number := range slices.Sorted(maps.Keys(f.streams)) {
		if err := f.showStream(ctx, number); err != nil {
			return err
		}
	}
	return nil
}

func (f *follower) showStream(ctx context.Context, number int) (err error) {
	s, ok := f.streams[number]
	if !ok {
		return nil
	}
	s.offset, err = f.readTranscript(ctx, f.id, number, s.offset, func(event agent.Event) {
		if f.speaking != s {
			f.speaking = s
			f.text.endLine()
			f.note("%s:", s.node)
		}
		f.text.write(event)
	})
	return err
}
