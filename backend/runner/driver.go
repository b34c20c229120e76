package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/singleflight"

	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/workspace/isolation"
)

const (
	// tick is how soon a driver sees what another process wrote, and commits what an agent spent.
	tick = 50 * time.Millisecond

	// maxStride is the most that one tick counts for, so time asleep is not held against an attempt.
	maxStride = time.Second
)

// driver is this process's turn at driving one execution. One goroutine owns its journal and its maps.
type driver struct {
	*Runner
	journal  *store.Journal
	lock     *flock.Flock
	inbox    inbox
	requests chan request
	done     chan struct{}

	attempts map[int]*attempt
	working  sync.WaitGroup
	sleeps   map[int]*time.Timer

	// Its attempts share these.
	view      liveView // of the working directory, for whoever holds that
	settingUp sync.Mutex
	proposed  atomic.Pointer[isolation.Setup] // for a branch
	tenancies sync.Map                        // a mutex for each node's copy
	spares    spares
	raised    sync.Map           // the topics given to first
	exporting singleflight.Group // inputs, by path
}

type request struct {
	propose Proposal
	answer  chan<- error
}

// drive takes an execution over in the background. It returns once first, if given, is committed.
func (r *Runner) drive(journal *store.Journal, lock *flock.Flock, first Proposal) error {
	id := journal.Execution.ID
	d := &driver{
		Runner: r, journal: journal, lock: lock, inbox: inbox{wake: make(chan struct{}, 1)},
		requests: make(chan request), done: make(chan struct{}),
		attempts: map[int]*attempt{}, sleeps: map[int]*time.Timer{},
	}
	answer := make(chan error, 1)
	r.mu.Lock()
	if r.life.Err() != nil {
		r.mu.Unlock()
		return errors.Join(errQuit, lock.Close())
	}
	r.drivers[id] = d
	r.running.Go(func() {
		err := d.run(context.WithoutCancel(r.life), request{first, answer})
		if err != nil {
			err = fmt.Errorf("execution %s was interrupted: %w. Mend that, then resume it", id, err)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.drivers[id] == d {
			delete(r.drivers, id)
			r.ended[id] = err
		}
		close(d.done)
	})
	r.mu.Unlock()
	return <-answer
}

// first reports whether a topic is new to this driver, so that a notice about it is given once.
func (d *driver) first(topic string) bool {
	_, raised := d.raised.LoadOrStore(topic, true)
	return !raised
}

// submit hands a proposal to the driver, unless that has finished.
func (d *driver) submit(propose Proposal) (taken bool, err error) {
	answer := make(chan error, 1)
	select {
	case d.requests <- request{propose, answer}:
		return true, <-answer
	case <-d.done:
		return false, nil
	}
}

func (d *driver) run(ctx context.Context, first request) error {
	for {
		fresh := d.journal.Fresh()
		refusal, err := d.takeOver(ctx, first.propose)
		first.answer <- errors.Join(refusal, err)
		if refusal == nil && err == nil {
			driving, done := context.WithCancel(ctx)
			if fresh {
				d.snapshotStart(driving)
			}
			err = d.loop(ctx)
			done()
		}
		if err = errors.Join(err, d.windDown(ctx, err == nil)); err != nil || d.life.Err() != nil {
			return err
		}
		// Somebody may have appended while the lock was still held, counting on this driver.
		if moved, err := d.journal.CatchUp(ctx); !moved || !d.journal.State.Busy() {
			return err
		}
		if d.lock, err = d.tryLock(d.journal.Execution.ID); d.lock == nil {
			return err
		}
		first = request{answer: make(chan error, 1)}
	}
}

// takeOver makes a driver's first commit, in which the attempts that died with the last one end.
func (d *driver) takeOver(ctx context.Context, first Proposal) (refusal, err error) {
	if err := d.Processes.Reap(); err != nil {
		return nil, err
	}
	if execution := d.journal.Execution; execution.Rehearsal {
		if err := os.MkdirAll(execution.Dir, 0o700); err != nil {
			return nil, err
		}
	}
	if _, err := d.journal.CatchUp(ctx); err != nil {
		return nil, err
	}
	release, err := d.Store.Contents.Hold()
	if err != nil {
		return nil, err
	}
	defer release()
	// The person's event goes first, so that a stop or a pause starts nothing.
	dead := d.mourn(ctx)
	refusal, err = d.commit(ctx, first, func() ([]engine.Event, []func()) { return dead, nil })
	for _, sleep := range d.journal.State.Sleeps() {
		d.sleep(sleep)
	}
	return refusal, err
}

func (d *driver) loop(ctx context.Context) (err error) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	last := time.Now()
	for err == nil && d.journal.State.Busy() {
		select {
		case <-d.inbox.wake:
			_, err = d.commit(ctx, nil, d.inbox.take)
		case r := <-d.requests:
			var refusal error
			refusal, err = d.commit(ctx, r.propose, d.inbox.take)
			r.answer <- errors.Join(refusal, err)
		case <-ticker.C:
			stride := min(time.Since(last), maxStride)
			last = time.Now()
			for _, a := range d.attempts {
				a.pass(stride)
			}
			if _, err = d.journal.CatchUp(ctx); err == nil && (d.journal.Owes() || !d.inbox.empty()) {
				_, err = d.commit(ctx, nil, d.inbox.take)
			}
		case <-d.life.Done():
			return nil
		}
	}
	return err
}

// commit appends one entry, with a person's event if there is one and then the others, and carries
// out the commands that are owed. After a refusal nothing has changed.
func (d *driver) commit(ctx context.Context, propose Proposal, others func() ([]engine.Event, []func())) (refusal, err error) {
	var commands []engine.Effect
	var afterwards []func()
	defer func() { callAll(afterwards) }()
	err = d.journal.Append(ctx, propose != nil, func(entry *store.Entry) (err error) {
		var events []engine.Event
		if propose != nil {
			var event engine.Event
			if event, refusal = propose(d.journal.State); refusal != nil {
				return refusal
			}
			if event != nil {
				events = append(events, event)
			}
		}
		var rest []engine.Event
		rest, afterwards = others()
		if err = d.apply(ctx, entry, append(events, rest...)); err == nil {
			commands, err = entry.TakeUp(ctx, d.prepare)
		}
		return err
	})
	if refusal != nil {
		return refusal, nil
	}
	if err == nil {
		for _, command := range commands {
			d.carryOut(command)
		}
	}
	return nil, err
}

func callAll(funcs []func()) {
	for _, f := range funcs {
		f()
	}
}

func (d *driver) apply(ctx context.Context, entry *store.Entry, events []engine.Event) error {
	for _, event := range events {
		if finished, ok := event.(engine.Finished); ok {
			delete(d.attempts, finished.Attempt)
		}
		if err := entry.Apply(ctx, event); err != nil {
			return err
		}
	}
	return nil
}

// carryOut ignores a command for an attempt that has finished, or that died with another driver.
func (d *driver) carryOut(command engine.Effect) {
	switch c := command.(type) {
	case engine.Start:
		d.working.Go(d.attempts[c.Number].run)
	case engine.Sleep:
		d.sleep(c)
	case engine.Halt:
		if a := d.attempts[c.Attempt]; a != nil {
			a.cancel(&stop{Cause: engine.CauseHalted})
		}
	case engine.Reply:
		if a := d.attempts[c.Attempt]; a != nil {
			a.answer(c)
		}
	case engine.Relay:
		if a := d.attempts[c.Attempt]; a != nil {
			a.tell(c.Text)
		}
	}
}

func (d *driver) sleep(s engine.Sleep) {
	if d.sleeps[s.Attempt] == nil {
		d.sleeps[s.Attempt] = time.AfterFunc(s.For, func() { d.inbox.post(engine.Woke{Attempt: s.Attempt}) })
	}
}

// windDown stops whatever still runs and lets go of the lock. Attempts that it cuts off stay live in
// the log, as after a crash; what they spent, and any result that came in time, is kept.
func (d *driver) windDown(ctx context.Context, sound bool) (err error) {
	for _, a := range d.attempts {
		a.cancel(errQuit)
	}
	d.working.Wait()
	for _, timer := range d.sleeps {
		timer.Stop()
	}
	d.view.close()
	events, afterwards := d.inbox.take()
	if sound && len(events) > 0 {
		err = d.journal.Append(ctx, false, func(entry *store.Entry) error { return d.apply(ctx, entry, events) })
	}
	callAll(afterwards)
	clear(d.attempts)
	clear(d.sleeps)
	ended := sound && err == nil && d.journal.State.Status().Ended()
	if ended {
		d.Ended(ctx, &d.journal.Execution, d.journal.State.Status())
	}
	if err = errors.Join(err, d.lock.Close()); ended {
		_ = os.Remove(d.lock.Path()) // on Windows a look may hold it open; deleting the execution removes it then
	}
	return err
}
