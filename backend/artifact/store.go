// Package artifact owns the content-addressed store, and what can be done with the artifacts
// whose files it holds: capturing, exporting and comparing them.
//
// Content is on disk before Put returns, and stays until a Sweep finds it unreferenced. Any number
// of processes may share a store.
package artifact

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// InlineLimit is the size in bytes above which a text is kept in the store, by reference.
const InlineLimit = 64 << 10

const (
	lockName   = "lock"
	tempPrefix = "incoming-"
	sweepPoll  = 20 * time.Millisecond
)

// Store holds contents under their SHA-256, in hexadecimal.
type Store struct {
	dir string
}

// NewStore returns the store in dir, which is created by the first write.
func NewStore(dir string) *Store { return &Store{dir: dir} }

// Hold keeps every Sweep, in any process, waiting until release is called. Take it before a Put or
// Capture, and release it once the hashes are recorded where Sweep's keep function looks.
func (s *Store) Hold() (release func(), err error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the artifact store: %w", err)
	}
	lock := s.lock()
	if err := lock.RLock(); err != nil {
		return nil, fmt.Errorf("lock the artifact store: %w", err)
	}
	return func() { _ = lock.Close() }, nil
}

func (s *Store) lock() *flock.Flock { return flock.New(filepath.Join(s.dir, lockName)) }

// Put stores everything that content gives, durably.
func (s *Store) Put(content io.Reader) (hash string, size int64, err error) {
	err = s.durably(func() (err error) {
		if hash, size, err = s.write(content); err != nil {
			return fmt.Errorf("store content: %w", err)
		}
		return nil
	})
	return hash, size, err
}

// durably runs any number of writes, and then makes the names of them all durable at once.
func (s *Store) durably(writes func() error) error {
	release, err := s.Hold() // so that a Sweep only ever sees abandoned temporary files
	if err != nil {
		return err
	}
	defer release()
	if err := writes(); err != nil {
		return err
	}
	return syncDir(s.dir)
}

func (s *Store) write(content io.Reader) (string, int64, error) {
	temp, err := os.CreateTemp(s.dir, tempPrefix)
	if err != nil {
		return "", 0, err
	}
	defer func() { _ = os.Remove(temp.Name()) }()

	digest := sha256.New()
	size, err := io.Copy(io.MultiWriter(temp, digest), content)
	if err != nil {
		return "", 0, errors.Join(err, temp.Close())
	}
	hash := hex.EncodeToString(digest.Sum(nil))
	path := filepath.Join(s.dir, hash)
	isStored := func() bool {
		stored, err := os.Stat(path)
		return err == nil && stored.Size() == size
	}
	if isStored() {
		return hash, size, temp.Close()
	}
	if err := errors.Join(temp.Sync(), temp.Close()); err != nil {
		return "", 0, err
	}
	// Windows cannot replace a file that another writer has stored meanwhile and someone is reading.
	if err := os.Rename(temp.Name(), path); err != nil && !isStored() {
		return "", 0, err
	}
	return hash, size, nil
}

func syncDir(path string) error {
	if runtime.GOOS == "windows" { // it has no way to sync a directory
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// Open reads the content with this hash. The error for one that is gone is fs.ErrNotExist.
func (s *Store) Open(hash string) (io.ReadCloser, error) {
	if !isHash(hash) {
		return nil, fmt.Errorf("%q is not a content hash", hash)
	}
	file, err := os.Open(filepath.Join(s.dir, hash))
	if err != nil {
		return nil, fmt.Errorf("read stored content: %w", err)
	}
	return file, nil
}

// Text returns the content with this hash, byte for byte.
func (s *Store) Text(hash string) (string, error) {
	content, err := s.Open(hash)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	_, err = io.Copy(&text, content)
	return text.String(), errors.Join(err, content.Close())
}

// Sweep deletes the contents that keep does not want, and what interrupted writes left behind. It
// first waits for every Hold to be released, so keep sees all that has been stored and recorded.
func (s *Store) Sweep(keep func(hash string) (bool, error)) error {
	lock := s.lock()
	// Polling rather than queueing: a queued sweep could block a Put made under a Hold.
	_, err := lock.TryLockContext(context.Background(), sweepPoll)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("lock the artifact store: %w", err)
	}
	defer func() { _ = lock.Close() }()

	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return fmt.Errorf("list the artifact store: %w", err)
	}
	for _, entry := range entries {
		name := entry.Name()
		wanted := !strings.HasPrefix(name, tempPrefix)
		if isHash(name) {
			if wanted, err = keep(name); err != nil {
				return err
			}
		}
		if wanted {
			continue
		}
		if err := os.Remove(filepath.Join(s.dir, name)); err != nil {
			return fmt.Errorf("sweep the artifact store: %w", err)
		}
	}
	return nil
}

func isHash(name string) bool {
	return len(name) == 2*sha256.Size && strings.Trim(name, "0123456789abcdef") == ""
}
