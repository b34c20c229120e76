package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// Files beside the database, by what follows its name.
const (
	usersSuffix   = ".users.lock" // held shared by every open Store, and exclusively by Restore
	suspectSuffix = ".suspect"    // has the next Open check the whole database
)

// databaseFiles are the parts of one SQLite database.
var databaseFiles = []string{"", "-wal", "-shm", "-journal"}

// DamagedError says that the database cannot be trusted. The file has been left in its place.
type DamagedError struct {
	Path    string
	Finding string
}

func (e *DamagedError) Error() string {
	return fmt.Sprintf("Baton's database, %s, is damaged: %s", e.Path, e.Finding)
}

// findingError is what SQLite's integrity check, or a look at the file, has found wrong.
type findingError string

func (e findingError) Error() string { return string(e) }

func isDamage(err error) bool {
	_, found := errors.AsType[findingError](err)
	return found || hasCode(err, codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB)
}

// diagnose makes a *DamagedError of an error that tells of damage, and passes any other through.
func diagnose(path string, err error) error {
	if !isDamage(err) {
		return err
	}
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return &DamagedError{path, fmt.Sprintf("SQLite cannot read it (error %d)", failure.Code())}
	}
	return &DamagedError{path, err.Error()}
}

// Check reads the whole database, and gives a *DamagedError if it is not sound.
func (s *Store) Check(ctx context.Context) error {
	err := check(ctx, s.pool)
	if isDamage(err) {
		_ = s.suspect() // the caller is told in any case
	}
	return diagnose(s.path, err)
}

func check(ctx context.Context, pool *sql.DB) error {
	var result string
	if err := pool.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&result); err != nil || result == "ok" {
		return err
	}
	return findingError("SQLite's integrity check reports " + result[strings.LastIndexByte(result, '\n')+1:])
}

func (s *Store) suspect() error { return os.WriteFile(s.path+suspectSuffix, nil, 0o600) }

// vet looks for the damage that opening would miss: a file that SQLite would take for a new one, and
// whatever an earlier check has found.
func vet(ctx context.Context, pool *sql.DB, path string) error {
	if info, err := os.Stat(path); (errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0) && len(Backups(filepath.Dir(path))) > 0 {
		return findingError("it is empty or missing")
	}
	if _, err := os.Stat(path + suspectSuffix); err != nil {
		return nil //nolint:nilerr // nothing is suspected
	}
	if err := check(ctx, pool); err != nil {
		return err
	}
	return os.RemoveAll(path + suspectSuffix)
}

// copyChecked writes a sound copy of a database, ready to be opened as the real one.
func copyChecked(ctx context.Context, pool *sql.DB, to string) error {
	if err := removeDatabase(to); err != nil {
		return err
	}
	if err := copyDatabase(ctx, pool, to); err != nil {
		return err
	}
	return withDatabase(to, func(copied *sql.DB) error { return check(ctx, copied) })
}

func withDatabase(path string, use func(*sql.DB) error) error {
	pool, err := connect(path)
	if err != nil {
		return err
	}
	return errors.Join(use(pool), pool.Close())
}

func removeDatabase(path string) (err error) {
	for _, suffix := range databaseFiles {
		err = errors.Join(err, os.RemoveAll(path+suffix))
	}
	return err
}

// Restore's refusals.
var (
	ErrSound = errors.New("the database is sound, so nothing was restored")
	ErrInUse = errors.New("another Baton has the database open. Quit its window and its commands, then try again")
)

// Restore moves a damaged database to the folder kept, and puts the newest sound backup in its place.
// If there is none, from is zero and the next Open starts an empty database.
func Restore(ctx context.Context, dir string) (kept string, from time.Time, err error) {
	path := filepath.Join(dir, FileName)
	users := flock.New(path + usersSuffix)
	if alone, err := users.TryLock(); errors.Is(err, fs.ErrNotExist) {
		return "", from, ErrSound
	} else if !alone {
		return "", from, cmp.Or(err, ErrInUse)
	}
	defer func() { _ = users.Close() }()

	err = withDatabase(path, func(pool *sql.DB) error {
		if err := vet(ctx, pool, path); err != nil {
			return err
		}
		return check(ctx, pool)
	})
	if !isDamage(err) {
		return "", from, cmp.Or(err, ErrSound)
	}
	staged := path + ".restoring"
	defer func() { _ = removeDatabase(staged) }()
	if from, err = stageBackup(ctx, dir, staged); err != nil {
		return "", from, err
	}
	if kept, err = os.MkdirTemp(dir, time.Now().Format("damaged-20060102-")); err != nil {
		return "", from, err
	}
	for _, suffix := range databaseFiles {
		if err := moveIfThere(path+suffix, filepath.Join(kept, FileName+suffix)); err != nil {
			return kept, from, err
		}
	}
	if err := os.RemoveAll(path + suspectSuffix); err != nil {
		return kept, from, err
	}
	if from.IsZero() {
		return kept, from, moveIfThere(filepath.Join(dir, BackupsDir), filepath.Join(kept, BackupsDir))
	}
	return kept, from, os.Rename(staged, path)
}

// stageBackup copies the newest sound backup, if there is one, and says when that was made.
func stageBackup(ctx context.Context, dir, to string) (time.Time, error) {
	for _, backup := range Backups(dir) {
		err := withDatabase(backup.Path, func(pool *sql.DB) error { return copyChecked(ctx, pool, to) })
		if info, _ := os.Stat(backup.Path); isDamage(err) || info == nil || info.Size() == 0 {
			continue
		}
		if err == nil {
			err = withDatabase(to, func(pool *sql.DB) error {
				_, err := pool.ExecContext(ctx, "PRAGMA journal_mode = WAL")
				return err
			})
		}
		return backup.At, err
	}
	return time.Time{}, nil
}
