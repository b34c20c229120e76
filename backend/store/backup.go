package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	// BackupsDir is the folder of the regular backups, within the data directory.
	BackupsDir = "backups"

	// BackupPeriod is the age at which a backup is replaced, if the database has changed.
	BackupPeriod = 15 * time.Minute
)

// Backup is a copy of the database that passed SQLite's integrity check when it was made.
type Backup struct {
	Path string
	At   time.Time
}

func backupPaths(dir string) (latest, previous string) {
	return filepath.Join(dir, BackupsDir, "latest.db"), filepath.Join(dir, BackupsDir, "previous.db")
}

// Backups lists the backups in a data directory, newest first.
func Backups(dir string) (backups []Backup) {
	latest, previous := backupPaths(dir)
	for _, path := range []string{latest, previous} {
		if info, err := os.Stat(path); err == nil {
			backups = append(backups, Backup{path, info.ModTime()})
		}
	}
	return backups
}

// Size returns the bytes that the database takes, and when it last changed.
func (s *Store) Size() (bytes int64, changed time.Time) {
	for _, path := range []string{s.path, s.path + "-wal"} {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			if bytes += info.Size(); info.ModTime().After(changed) {
				changed = info.ModTime()
			}
		}
	}
	return bytes, changed
}

// BackUp makes a backup if one is due. It holds up no writer, and a damaged database replaces no backup.
func (s *Store) BackUp(ctx context.Context) error {
	dir, began := filepath.Dir(s.path), time.Now()
	_, changed := s.Size()
	if backups := Backups(dir); len(backups) > 0 && (began.Sub(backups[0].At).Abs() < BackupPeriod || changed.Before(backups[0].At)) {
		return nil
	}
	latest, previous := backupPaths(dir)
	if err := os.MkdirAll(filepath.Dir(latest), 0o700); err != nil {
		return err
	}
	lock := flock.New(latest + ".lock")
	if held, err := lock.TryLock(); !held {
		return err // another process is at it
	}
	defer func() { _ = lock.Close() }()

	partial := latest + ".partial"
	defer func() { _ = removeDatabase(partial) }()
	err := copyChecked(ctx, s.pool, partial)
	if isDamage(err) {
		err = errors.Join(err, s.suspect())
	}
	if err == nil {
		err = os.Chtimes(partial, began, began) // what came later is not in it
	}
	if err == nil {
		err = moveIfThere(latest, previous)
	}
	if err == nil {
		err = os.Rename(partial, latest)
	}
	if err != nil {
		return fmt.Errorf("back up the database: %w", err)
	}
	return nil
}

func moveIfThere(from, to string) error {
	if err := os.Rename(from, to); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
