// Package process starts programs so that nothing they start outlives them, a stop, or a crash of
// Baton, and so that no other process is ever signalled.
//
// On Windows a job object does all of that. Elsewhere each tree of processes inherits a mark that
// names it and its Supervisor, and the Supervisor holds a file lock for as long as it lives. No
// pid is ever stored, so a reused one cannot mislead.
package process

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

const (
	lockSuffix    = ".lock"
	adoptedSuffix = ".adopted"
)

// Supervisor answers for the trees that it starts. It is safe for concurrent use.
type Supervisor struct {
	dir string

	mu     sync.Mutex
	closed bool
	owner  owner
	lock   *flock.Flock // nil until first use
	trees  map[*Tree]struct{}
}

// NewSupervisor returns a Supervisor that keeps its records under stateDir. It does no I/O.
func NewSupervisor(stateDir string) *Supervisor {
	return &Supervisor{dir: filepath.Join(stateDir, "processes"), trees: map[*Tree]struct{}{}}
}

// Start starts cmd as the root of a tree. Wait for the tree or stop it; never call cmd.Wait.
func (s *Supervisor) Start(cmd *exec.Cmd) (*Tree, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.enrol(); err != nil {
		return nil, err
	}
	tree, err := start(cmd, s.owner.newMark(), s.forget)
	if err == nil {
		s.trees[tree] = struct{}{}
	}
	return tree, err
}

func (s *Supervisor) forget(tree *Tree) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.trees, tree)
}

// TempDir makes a private directory, which Close removes, or Reap after a crash.
func (s *Supervisor) TempDir() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.enrol(); err != nil {
		return "", err
	}
	if err := os.MkdirAll(s.files(s.owner), 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(s.files(s.owner), "")
}

// Adopt has a directory elsewhere removed along with those of TempDir.
func (s *Supervisor) Adopt(dir string) error {
	own, err := s.TempDir()
	if err != nil {
		return err
	}
	return os.WriteFile(own+adoptedSuffix, []byte(dir), 0o600)
}

// enrol takes the lock that tells other Baton processes that this one lives.
func (s *Supervisor) enrol() error {
	if s.closed {
		return errors.New("nothing can be started while Baton is closing")
	}
	for s.lock == nil {
		s.owner = newOwner()
		lock := flock.New(s.files(s.owner) + lockSuffix)
		err := os.MkdirAll(s.dir, 0o700)
		if err == nil {
			err = lock.Lock()
		}
		if err != nil {
			return fmt.Errorf("keep track of processes: %w; make sure that %s can be written", err, s.dir)
		}
		// A Reap that found the file before it was locked has removed it.
		if _, err := os.Stat(lock.Path()); errors.Is(err, fs.ErrNotExist) {
			_ = lock.Close()
			continue
		}
		s.lock = lock
	}
	return nil
}

// Reap ends whatever dead Baton processes left running. With none, it costs one lock probe for
// each living Baton.
func (s *Supervisor) Reap() error {
	entries, err := os.ReadDir(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	errs := make([]error, len(entries))
	var reapers sync.WaitGroup
	for i, entry := range entries {
		name, isLock := strings.CutSuffix(entry.Name(), lockSuffix)
		// A Baton that is itself a leftover leaves its family to the next one.
		if other, ok := parseOwner(name); ok && isLock && !other.ownsAny(inheritedMarks()) {
			reapers.Go(func() { errs[i] = s.reapIfDead(other) })
		}
	}
	reapers.Wait()
	if err := errors.Join(err, errors.Join(errs...)); err != nil {
		return fmt.Errorf("end the leftovers of an earlier Baton: %w", err)
	}
	return nil
}

func (s *Supervisor) reapIfDead(other owner) error {
	// The lock is shared, so that one reaper does not take another for the living owner.
	lock := flock.New(s.files(other)+lockSuffix, flock.SetFlag(os.O_RDONLY))
	dead, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if !dead {
		return err
	}
	if err := endLeftovers(other); err != nil {
		return errors.Join(err, lock.Close())
	}
	return s.discard(other, lock)
}

// Close stops every tree that is still running.
func (s *Supervisor) Close() error {
	s.mu.Lock()
	trees, lock := maps.Clone(s.trees), s.lock
	s.closed, s.lock = true, nil
	s.mu.Unlock()

	var stopping sync.WaitGroup
	for tree := range trees {
		stopping.Go(tree.Stop)
	}
	stopping.Wait()
	if lock == nil {
		return nil
	}
	return s.discard(s.owner, lock)
}

func (s *Supervisor) discard(gone owner, lock *flock.Flock) error {
	own := os.DirFS(s.files(gone))
	adopted, _ := fs.Glob(own, "*"+adoptedSuffix)
	for _, record := range adopted {
		if dir, err := fs.ReadFile(own, record); err == nil {
			_ = os.RemoveAll(string(dir))
		}
	}
	err := os.RemoveAll(s.files(gone))
	// Windows cannot remove a file that is open; elsewhere enrol relies on its going while locked.
	held := os.Remove(lock.Path()) != nil
	err = errors.Join(err, lock.Close())
	if held {
		_ = os.Remove(lock.Path())
	}
	return err
}

func (s *Supervisor) files(of owner) string { return filepath.Join(s.dir, of.String()) }
