package watch_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"baton/backend/workspace/snapshot/snapshottest"
	"baton/backend/workspace/watch"
)

const patience = 30 * time.Second

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type fixture struct {
	*testing.T
	dir     string
	watcher *watch.Watcher
	batches chan []string
	reasons chan string
}

// setup makes a folder of files that were written long ago.
func setup(t *testing.T, files ...string) *fixture {
	f := &fixture{T: t, dir: t.TempDir(), batches: make(chan []string, 1000), reasons: make(chan string, 10)}
	for _, name := range files {
		f.write(name)
		require.NoError(t, os.Chtimes(f.path(name), time.Time{}, time.Unix(1e9, 0)))
	}
	return f
}

func (f *fixture) path(name string) string { return filepath.Join(f.dir, name) }

func (f *fixture) write(names ...string) {
	for _, name := range names {
		snapshottest.Write(f, f.dir, name, "text")
	}
}

func (f *fixture) start(skip ...string) {
	f.watcher = watch.Start(f.dir, skip, func(paths []string) { f.batches <- paths }, func(reason string) { f.reasons <- reason })
	f.Cleanup(f.watcher.Close)
}

// await returns all that is reported until every one of the paths has been.
func (f *fixture) await(paths ...string) (seen []string) {
	for slices.ContainsFunc(paths, func(path string) bool { return !slices.Contains(seen, path) }) {
		seen = append(seen, receive(f, f.batches)...)
	}
	slices.Sort(seen)
	return slices.Compact(seen)
}

// touch writes the files and waits to hear of them, which also shows that their folders are watched.
func (f *fixture) touch(paths ...string) []string {
	f.write(paths...)
	return f.await(paths...)
}

func receive[T any](f *fixture, from chan T) (value T) {
	select {
	case value = <-from:
	case <-time.After(patience):
		f.Fatal("nothing more was reported")
	}
	return value
}

func TestWatcher(t *testing.T) {
	t.Run("reports files that are written, added and removed, and no others", func(t *testing.T) {
		f := setup(t, "still", "a/edited", "a/b/removed")
		f.start()
		assert.Equal(t, []string{"a/b/中 文", "a/edited"}, f.touch("a/edited", "a/b/中 文"))
		require.NoError(t, os.Remove(f.path("a/b/removed")))
		assert.NotContains(t, f.await("a/b/removed"), "still")
		assert.Empty(t, f.reasons)
	})

	t.Run("follows a new folder, with the files that it had before its watch", func(t *testing.T) {
		f, outside := setup(t), setup(t, "new/deep/old")
		f.start()
		f.touch("ready")
		require.NoError(t, os.Rename(outside.path("new"), f.path("new")))
		f.await("new/deep/old")
		f.touch("new/deep/later", "x/y/z/at-once")
	})

	t.Run("follows a folder that is moved, or removed and made again", func(t *testing.T) {
		f := setup(t)
		f.start()
		f.touch("from/deep/file", "again/file")
		require.NoError(t, os.Rename(f.path("from"), f.path("to")))
		f.await("to/deep/file")
		assert.NotContains(t, f.touch("to/deep/next"), "from/deep/next")
		require.NoError(t, os.RemoveAll(f.path("again")))
		f.touch("again/first")
		f.touch("again/second")
	})

	t.Run("leaves out git's, ignored and skipped folders", func(t *testing.T) {
		hidden := []string{".git/x", "a/node_modules/x", "dist/x", "a/cache/x", "data/x", "out/drop/x"}
		f := setup(t, hidden...)
		snapshottest.Write(t, f.dir, ".gitignore", "\ufeff/dist/\r\n# a\r\ncache\r\nout/**\r\n!out/keep\r\n")
		f.start(f.path("data"))
		f.touch("a/dist/ready", "out/keep/ready")
		f.write(append(hidden, "b/cache/x")...)
		for _, path := range f.touch("b/c/d/last") {
			assert.NotEqual(t, "x", filepath.Base(path), path)
		}
	})

	t.Run("gathers a burst into batches", func(t *testing.T) {
		f := setup(t)
		f.start()
		for i := range 500 {
			f.write(fmt.Sprint(i))
		}
		batches := 0
		for heard := map[string]bool{}; len(heard) < 500; batches++ {
			for _, path := range receive(f, f.batches) {
				heard[path] = true
			}
		}
		assert.Less(t, batches, 250)
	})

	t.Run("says once that a project has too many folders, and follows the outer ones", func(t *testing.T) {
		f := setup(t)
		for i := range watch.MaxWatches + 5 {
			require.NoError(t, os.Mkdir(f.path(fmt.Sprint(i)), 0o755))
		}
		f.start()
		assert.Contains(t, receive(f, f.reasons), "more than 8000")
		f.write("another/file")
		f.touch("top")
		assert.Empty(t, f.reasons)
	})

	t.Run("says that the folder is missing", func(t *testing.T) {
		f := setup(t)
		f.dir = f.path("missing")
		f.start()
		assert.Contains(t, receive(f, f.reasons), "does not exist")
	})

	t.Run("is silent once closed", func(t *testing.T) {
		f := setup(t)
		f.start()
		f.watcher.Close()
		witness := setup(t)
		witness.dir = f.dir
		witness.start()
		witness.touch("first")
		witness.touch("second")
		assert.Empty(t, f.batches)
	})
}
