// Package service owns the use cases. The window, the HTTP adapter and the commands all call it,
// and nothing else. A request that it refuses gives an *InputError, and has changed nothing.
package service

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"baton/backend/config"
	"baton/backend/guard"
	"baton/backend/library"
	"baton/backend/paths"
	"baton/backend/process"
	"baton/backend/projectdocs"
	"baton/backend/roster"
	"baton/backend/runner"
	"baton/backend/shellenv"
	"baton/backend/store"
	"baton/backend/task"
	"baton/backend/workspace/snapshot"
)

const (
	snapshotsDir = "snapshots"
)

// Options says where a Service keeps its state, and what kind of process it serves.
type Options struct {
	Dirs       paths.Dirs
	Rehearse   bool // every new execution is a rehearsal
	AgentShell bool // an agent, and not a person, has run this command
	LoginShell bool // take PATH and the rest from the login shell, which a launcher does not
	Resident   bool // the process stays, so it drives on after a review's time-out

	// Slow, if set, hears now and then of a step that is taking a while. It is called from another goroutine.
	Slow func(step string, spent time.Duration)
}

// Service is one process's way into Baton. It is safe for concurrent use.
type Service struct {
	options   Options
	store     *store.Store
	library   *library.Library
	processes *process.Supervisor
	roster    *roster.Roster
	runner    *runner.Runner
	vault     *snapshot.Vault
	env       func() []string
	described sync.Map // by draft, the latest *describing
	scanned   sync.Map // the projects whose tasks this process has looked for

	life       context.Context //nolint:containedctx // of what runs in the background, until Close
	end        context.CancelFunc
	mu         sync.Mutex
	background sync.WaitGroup
	close      func() error
}

// Open opens the user's state, creating or upgrading it as needed.
func Open(ctx context.Context, options Options) (*Service, error) {
	dirs := options.Dirs
	stored, err := store.Open(ctx, dirs.Data)
	if err != nil {
		return nil, offerBackup(dirs, err)
	}
	s := &Service{options: options, store: stored, library: library.New(dirs.Config), processes: process.NewSupervisor(dirs.State)}
	s.life, s.end = context.WithCancel(context.WithoutCancel(ctx))
	s.env = sync.OnceValue(func() []string { return shellenv.Load(s.life, options.LoginShell) })
	s.roster = roster.New(roster.Options{Dirs: dirs, Env: s.env, Processes: s.processes})
	s.vault = snapshot.NewVault(filepath.Join(dirs.Data, snapshotsDir), []string{dirs.Data, dirs.Config, dirs.State, dirs.Cache}, s.env)
	s.runner = runner.New(runner.Options{
		Store: stored, DataDir: dirs.Data, Processes: s.processes, Env: s.env, Agent: s.roster.Get, Vault: s.vault, Unattributed: task.IsFile, Branch: s.openBranch, Ended: s.tidyUp,
		Sandboxed: func(name string) bool {
			settings, _ := s.Settings(s.life) // faulty settings fail the attempt by themselves
			return settings.Agents[name].Kind != config.KindACP
		},
		DocumentBudgets: func() (projectdocs.Budgets, error) { return s.documentBudgets(s.life) },
		Guards: func() (guard.Settings, error) {
			settings, err := s.Settings(s.life)
			return settings.Guards, err
		},
	})
	s.close = sync.OnceValue(s.shutDown)
	s.spawn(s.keepDeadlines)
	s.spawn(s.keepBackups)
	if options.Resident {
		s.spawn(func(context.Context) { s.env() })
		s.spawn(s.keepPruning)
		s.spawn(s.keepTasks)
		s.spawn(func(context.Context) { _ = s.processes.Reap() }) // every driver tries again, and reports
		s.spawn(s.settleBranches)
	} else {
		s.settleBranches(ctx)
	}
	return s, nil
}

// spawn runs a task that Close cancels and waits for. It reports false once the Service is closing.
func (s *Service) spawn(task func(context.Context)) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return false
	}
	s.background.Go(func() { task(s.life) })
	return true
}

// Close halts what this process drives, which can be resumed, and ends every process that it started.
func (s *Service) Close() error { return s.close() }

func (s *Service) shutDown() error {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.runner.Close()
	s.background.Wait()
	if s.runner.Drove() {
		_ = s.followTasks(context.Background()) // so that each task.json is current; the next look at a task does it too
		s.backUpIfQuick(context.Background())
	}
	return errors.Join(s.roster.Close(), s.processes.Close(), s.store.Close())
}

// listOf converts a list, to one that is never nil: JSON would show that as null.
func listOf[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
