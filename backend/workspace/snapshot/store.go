package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"baton/backend/atomicfile"
	"baton/backend/workspace/git"
)

const (
	storeSuffix = ".git"
	lockPoll    = 10 * time.Millisecond
	idLength    = 40
)

// store is the path of a project's bare repository. Beside git's own files it holds
//
//	owners/   for each owner, the snapshots that it keeps
//	indexes/  for the project's folder and each copy, what the latest Take saw
//	scratch/  files that last for one Take
//
// Whoever uses a store shares its lock, and whoever removes anything from it holds the lock alone.
type store string

func (s store) path(parts ...string) string {
	return filepath.Join(string(s), filepath.Join(parts...))
}

func (s store) call(program *git.Program) git.Call {
	return git.Call{Program: program, GitDir: string(s), Own: true}
}

// lock lies outside the store, so that it outlives the store's removal.
func (s store) lock() *flock.Flock { return flock.New(string(s) + ".lock") }

// share keeps the store's objects in place until release, and creates the store if need be.
func (s store) share(ctx context.Context) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(string(s)), 0o700); err != nil {
		return nil, fmt.Errorf("create the folder for snapshots: %w", err)
	}
	lock := s.lock()
	if _, err := lock.TryRLockContext(ctx, lockPoll); err != nil {
		return nil, fmt.Errorf("lock the snapshots: %w", err)
	}
	if err := s.create(); err != nil {
		_ = lock.Close()
		return nil, fmt.Errorf("create the store for snapshots: %w", err)
	}
	return func() { _ = lock.Close() }, nil
}

const storeConfig = `[core]
	repositoryFormatVersion = 0
	bare = true
	compression = 1
	protectNTFS = false
	protectHFS = false
	longPaths = true
	fsync = objects
	fsyncMethod = batch
[repack]
	writeBitmaps = false
	updateServerInfo = false
`

// create does what git init would, in a way that may be repeated, raced or cut short.
func (s store) create() error {
	if _, err := os.Stat(s.path("HEAD")); err == nil {
		return nil
	}
	for _, dir := range []string{"objects/pack", "refs", "info", "owners", "indexes", "scratch"} {
		if err := os.MkdirAll(s.path(dir), 0o700); err != nil {
			return err
		}
	}
	for _, file := range [][2]string{
		{"config", storeConfig},
		{"info/attributes", "* -text -eol -filter -ident -working-tree-encoding !merge !diff\n"},
		{"HEAD", "ref: refs/heads/none\n"},
	} {
		if err := atomicfile.Write(s.path(file[0]), []byte(file[1]), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// own records that owner keeps the snapshots.
func (s store) own(owner string, ids ...ID) error {
	if owner == "" {
		return errors.New("a snapshot needs an owner")
	}
	file, err := os.OpenFile(s.path("owners", fileName(owner)), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		// The line end comes first, so that a write cut short by a full disk spoils no later one.
		_, err = file.WriteString("\n" + strings.Join(ids, "\n"))
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("record the snapshot: %w", err)
	}
	return nil
}

// keptBy returns the snapshots in one file of owners/.
func (s store) keptBy(name string) ([]ID, error) {
	text, err := os.ReadFile(s.path("owners", name))
	var ids []ID
	for id := range strings.FieldsSeq(string(text)) {
		if isID(id) {
			ids = append(ids, id)
		}
	}
	return ids, unlessMissing(err)
}

func isID(text string) bool {
	return len(text) == idLength && strings.Trim(text, "0123456789abcdef") == ""
}
