package runner

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A driver holds its execution's lock exclusively. Whoever only wants to know whether there is a
// driver holds it shared, and briefly, so that a look is never mistaken for a driver.

const lookPause = time.Millisecond

func (r *Runner) lockPath(id string) string { return filepath.Join(r.DataDir, "drivers", id+".lock") }

// tryLock returns the execution's lock, held, or nil if it has a driver.
func (r *Runner) tryLock(id string) (*flock.Flock, error) {
	lock := flock.New(r.lockPath(id))
	err := os.MkdirAll(filepath.Dir(lock.Path()), 0o700)
	for free := true; err == nil && free; {
		var held bool
		if held, err = lock.TryLock(); held {
			return lock, nil
		}
		if err == nil {
			free, err = r.IfUndriven(id, func() error { return nil })
			time.Sleep(lookPause)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("lock execution %s: %w", id, err)
	}
	return nil, nil //nolint:nilnil // no lock is the answer
}

// IfUndriven calls look, and reports true, if no process drives the execution. None can start to
// while look runs.
func (r *Runner) IfUndriven(id string, look func() error) (bool, error) {
	lock := flock.New(r.lockPath(id), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	if !free && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	return true, errors.Join(look(), lock.Close())
}

// Undriven reports whether no process drives the execution. If that cannot be told, one may.
func (r *Runner) Undriven(id string) bool {
	undriven, _ := r.IfUndriven(id, func() error { return nil })
	return undriven
}

// Forget removes the files of an ended execution.
func (r *Runner) Forget(id string) error {
	r.mu.Lock()
	delete(r.ended, id)
	r.mu.Unlock()
	return errors.Join(os.RemoveAll(r.Home(id)), os.RemoveAll(r.lockPath(id)))
}
