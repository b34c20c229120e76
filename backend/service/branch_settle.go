package service

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"baton/backend/store/db"
	"baton/backend/workspace"
)

// Making or removing a worktree changes both the user's repository and the database, and a crash can
// come between the two. So whoever does either leaves a note, and holds its lock meanwhile. The next
// Baton to open finishes, or takes back, whatever has a note that nobody holds.

const worktreeRemoved = "Its worktree has been removed."

func (s *Service) unsettledDir() string { return filepath.Join(s.options.Dirs.Data, "unsettled") }

// unsettle leaves the note for a branch. The caller calls settle when done, however that went.
func (s *Service) unsettle(ctx context.Context, id, project string) (settle func(), err error) {
	note := filepath.Join(s.unsettledDir(), id)
	lock := flock.New(filepath.Join(note, "lock"))
	if err = os.MkdirAll(note, 0o700); err == nil {
		err = lock.Lock()
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(note, "project"), []byte(project), 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func() { s.settleHeld(context.WithoutCancel(ctx), id, project, lock) }, nil
}

func (s *Service) settleBranches(ctx context.Context) {
	notes, _ := os.ReadDir(s.unsettledDir())
	for _, entry := range notes {
		note := filepath.Join(s.unsettledDir(), entry.Name())
		lock := flock.New(filepath.Join(note, "lock"))
		// With no project named, its writer has done nothing yet.
		if project, _ := os.ReadFile(filepath.Join(note, "project")); len(project) > 0 {
			if abandoned, _ := lock.TryLock(); abandoned {
				s.settleHeld(ctx, entry.Name(), string(project), lock)
			}
		}
	}
}

// settleHeld keeps the note if it fails, for the next Baton to try again.
func (s *Service) settleHeld(ctx context.Context, id, project string, lock *flock.Flock) {
	if err := errors.Join(s.settleBranch(ctx, id, project), lock.Close()); err == nil || projectGone(project) {
		_ = os.RemoveAll(filepath.Dir(lock.Path()))
	}
}

func (s *Service) settleBranch(ctx context.Context, id, project string) error {
	worktree, err := s.openBranch(db.Execution{Project: project, Branch: &id})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	switch row, err := s.store.Queries().Branch(ctx, id); {
	case errors.Is(err, sql.ErrNoRows):
		if err := worktree.Remove(ctx); err != nil {
			return err
		}
		s.spawn(func(ctx context.Context) { _ = s.vault.Forget(ctx, id) }) // it waits for the vault's other users
		return workspace.RemoveTree(s.branchHome(id))
	case err != nil || row.Status == branchOpen && !worktree.Removed():
		return err
	case row.Status != branchOpen:
		return worktree.Remove(ctx)
	}
	sharing, err := s.store.Queries().ExecutionsOnBranch(ctx, &id)
	if err == nil {
		err = worktree.Remove(ctx)
	}
	if err != nil || len(sharing) == 0 {
		return err
	}
	return s.moveBranch(ctx, sharing[0], branchClosed, worktreeRemoved)
}
