// Package runner drives executions: it carries out the engine's commands and feeds back what
// happened. A command is carried out only after it has been committed, so after a crash the log
// knows of every attempt that may have touched the working directory, and of every one that finished.
//
// An OS file lock makes a process an execution's only driver. Any other process can still append a
// person's decision to the log: the driver finds it there and carries out what follows, and if there
// is no driver the process that wrote it becomes one.
package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"baton/backend/agent"
	"baton/backend/engine"
	"baton/backend/guard"
	"baton/backend/process"
	"baton/backend/projectdocs"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workspace/branch"
	"baton/backend/workspace/snapshot"
)

// Options is what a Runner works with.
type Options struct {
	Store     *store.Store
	DataDir   string
	Processes *process.Supervisor
	Env       func() []string // of checks
	Agent     func(name string) (agent.Agent, error)
	Guards    func() (guard.Settings, error)
	Vault     *snapshot.Vault
	Branch    func(db.Execution) (*branch.Branch, error)
	Sandboxed func(agent string) bool // its host enforces read-only access

	DocumentBudgets func() (projectdocs.Budgets, error) // from the settings
	Unattributed    func(path string) bool              // Baton itself writes it while nodes work

	// Ended tidies up after an execution, while its last driver still has the lock.
	Ended func(context.Context, *db.Execution, engine.Status)
}

// Runner drives any number of executions. It is safe for concurrent use.
type Runner struct {
	Options
	life context.Context //nolint:containedctx // drivers outlive the calls that start them
	quit context.CancelCauseFunc

	mu      sync.Mutex
	drivers map[string]*driver
	ended   map[string]error // how each execution's last driver in this process fared
	running sync.WaitGroup
}

// Proposal makes an event from an execution's latest state, which it must not change. It may be
// called more than once. An error refuses, with nothing changed; a nil event only asks for a driver.
type Proposal func(*engine.State) (engine.Event, error)

var errQuit = errors.New("nothing can be started while Baton is closing")

// New returns a Runner. It does no I/O.
func New(options Options) *Runner {
	r := &Runner{Options: options, drivers: map[string]*driver{}, ended: map[string]error{}}
	r.life, r.quit = context.WithCancelCause(context.Background())
	return r
}

// Home is the folder for an execution's own files.
func (r *Runner) Home(id string) string { return filepath.Join(r.DataDir, "executions", id) }

// Scratch is where a rehearsal works.
func (r *Runner) Scratch(id string) string { return filepath.Join(r.Home(id), "scratch") }

// Transcript is the file that holds an attempt's stream.
func (r *Runner) Transcript(id string, attempt int) string {
	return filepath.Join(r.Home(id), fmt.Sprintf("%d.jsonl", attempt))
}

// Start stores a new execution and drives it in the background. first, unless nil, runs in between:
// what it does is then on record even after a crash, and if it fails the execution is deleted.
func (r *Runner) Start(ctx context.Context, plan store.Plan, first func() error) error {
	lock, err := r.tryLock(plan.ID) // first, so that nobody sees it running with no driver
	if err != nil {
		return err
	}
	if lock == nil {
		return fmt.Errorf("another process holds the lock of the new execution %s", plan.ID)
	}
	journal, err := r.Store.Create(ctx, plan)
	if err == nil && first != nil {
		if err = first(); err != nil {
			err = errors.Join(err, r.Store.Delete(ctx, []db.Execution{journal.Execution}))
		}
	}
	if err != nil {
		return errors.Join(err, lock.Close(), os.Remove(lock.Path()))
	}
	return r.drive(journal, lock, nil)
}

// Submit commits a person's event, and has it on disk when it returns. Unless another process is
// driving the execution, this one then does.
func (r *Runner) Submit(ctx context.Context, id string, propose Proposal) error {
	for d := r.driverOf(id); d != nil; d = r.driverOf(id) {
		if taken, err := d.submit(propose); taken {
			return err
		}
	}
	journal, err := r.Store.Replay(ctx, id)
	if err != nil {
		return err
	}
	if _, err := propose(journal.State); err != nil || journal.State.Status().Ended() {
		return err
	}
	lock, err := r.tryLock(id)
	if err != nil {
		return err
	}
	if lock != nil {
		return r.drive(journal, lock, propose)
	}

	r.mu.Lock()
	delete(r.ended, id)
	r.mu.Unlock()
	if err := record(ctx, journal, propose); err != nil {
		return err
	}
	// The driver may have had its last look before that was written.
	if lock, err = r.tryLock(id); lock == nil {
		return err
	}
	return r.drive(journal, lock, nil)
}

// Record commits an event without starting a driver. What follows from it waits for one.
func (r *Runner) Record(ctx context.Context, id string, propose Proposal) error {
	journal, err := r.Store.Replay(ctx, id)
	if err != nil {
		return err
	}
	return record(ctx, journal, propose)
}

func record(ctx context.Context, journal *store.Journal, propose Proposal) error {
	return journal.Append(ctx, true, func(entry *store.Entry) error {
		event, err := propose(journal.State)
		if err != nil || event == nil {
			return err
		}
		return entry.Apply(ctx, event)
	})
}

func (r *Runner) driverOf(id string) *driver {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.drivers[id]
}

// Wait returns once this process no longer drives the execution, and reports whether it did.
func (r *Runner) Wait(ctx context.Context, id string) (drove bool, err error) {
	for d := r.driverOf(id); d != nil; d = r.driverOf(id) {
		select {
		case <-d.done:
		case <-ctx.Done():
			return true, ctx.Err()
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	err, drove = r.ended[id]
	return drove, err
}

// Fault returns the error that cut this process's last turn at an execution short, if one did.
func (r *Runner) Fault(id string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.ended[id]
}

// Drove reports whether any execution has had its turn with this Runner.
func (r *Runner) Drove() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.ended) > 0
}

// Close halts every attempt and waits for the drivers. Their executions can be resumed.
func (r *Runner) Close() {
	r.mu.Lock()
	r.quit(errQuit)
	r.mu.Unlock()
	r.running.Wait()
}
