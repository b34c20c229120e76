//go:build unix

package snapshot_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/workspace/git"
	"baton/backend/workspace/snapshot"
	"baton/backend/workspace/snapshot/snapshottest"
)

const megabyte = 1 << 20

// noise writes a file that does not compress.
func (f *fixture) noise(name string, size int) {
	content := make([]byte, size)
	_, _ = rand.Read(content)
	f.write(name, string(content))
}

func (f *fixture) size() int64 {
	size, err := f.vault.Size()
	require.NoError(f, err)
	return size
}

func (f *fixture) forget(owners ...string) {
	require.NoError(f, f.vault.Forget(f.Context(), owners...))
}

// whole fails unless every object of the snapshot is in the store.
func (f *fixture) whole(id snapshot.ID) { f.inStore("rev-list", "--objects", "--quiet", id) }

func (f *fixture) stored(pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(f.data, "*.git", pattern))
	require.NoError(f, err)
	return paths
}

// fillDisk makes every write past a file's first 64 KB fail, here and in git, until room is called.
func fillDisk(t *testing.T) (room func()) {
	var limit syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 64 << 10, Max: limit.Max}))
	return func() { require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }
}

func TestForget(t *testing.T) {
	for _, files := range []int{1, 128} { // stored loose, and in a pack
		t.Run(fmt.Sprintf("frees what only the owner needed, in %d files", files), func(t *testing.T) {
			f := setup(t, "file")
			kept := f.takeFor("kept")
			for i := range files {
				f.noise(fmt.Sprint("big/", i), megabyte/files)
			}
			dropped := f.takeFor("dropped")
			require.Greater(t, f.size(), int64(megabyte))

			f.forget("dropped", "unknown")
			assert.Less(t, f.size(), int64(megabyte/10))
			f.whole(kept)
			_, err := f.project.Changes(t.Context(), kept, dropped)
			assert.ErrorContains(t, err, "no longer be kept")
			assert.Equal(t, dropped, f.take())
			f.whole(dropped)
		})
	}

	t.Run("keeps what an heir has, and removes the project with its last owner", func(t *testing.T) {
		f := setup(t, "file")
		id := f.takeFor("parent")
		require.NoError(t, f.vault.Inherit("heir", "parent"))
		f.forget("parent")
		f.whole(id)
		f.forget("heir")
		assert.Zero(t, f.size())
		assert.Empty(t, f.stored("."))
		f.whole(f.take())
	})

	t.Run("keeps a tree that was made in the store", func(t *testing.T) {
		f := setup(t, "a/file", "b")
		whole := f.takeFor("first")
		var kept snapshot.ID
		require.NoError(t, f.project.Git(t.Context(), func(store git.Call) error {
			tree, err := store.Text(t.Context(), "rev-parse", whole+":a")
			require.NoError(t, err)
			kept, err = f.project.Keep(t.Context(), owner, tree)
			return err
		}))
		f.forget("first")
		f.whole(kept)
		assert.Equal(t, []string{"file"}, f.files(kept))
	})

	t.Run("is safe beside snapshots of the project and its copies", func(t *testing.T) {
		f := setup(t)
		var workers sync.WaitGroup
		for worker := range 4 {
			w := *f
			if worker > 1 {
				w.dir = t.TempDir()
				w.project = f.project.At(w.dir)
			}
			workers.Go(func() {
				for round := range 5 {
					name := fmt.Sprint(worker, "-", round)
					w.add(name)
					id := w.takeFor(name)
					w.whole(id)
					assert.Contains(t, w.files(id), name)
					w.forget(name)
				}
			})
		}
		workers.Wait()
		assert.Zero(t, f.size())
	})
}

func TestLongHistoryKeepsFewPacks(t *testing.T) {
	f := setup(t)
	var ids []snapshot.ID
	for range 35 {
		for i := range 110 {
			f.noise(fmt.Sprint(i), 16)
		}
		ids = append(ids, f.take())
	}
	assert.Less(t, len(f.stored("objects/pack/*.pack")), 25)
	for _, id := range ids {
		f.whole(id)
	}
}

func TestInterruptedTake(t *testing.T) {
	t.Run("leaves nothing after a kill, and earlier snapshots survive", func(t *testing.T) {
		if data, dir, isChild := strings.Cut(snapshottest.Argument(), "\n"); isChild {
			project, err := snapshot.NewVault(data, nil, os.Environ).Project(dir)
			require.NoError(t, err)
			_, err = project.Take(t.Context(), snapshot.TakeOptions{Owner: owner, Progress: func(done, total int) {
				if done == total {
					_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
					select {}
				}
			}})
			t.Fatal("survived", err)
		}
		f := setup(t, "file")
		id := f.take()
		for i := range 200 {
			f.noise(fmt.Sprint("big/", i), 16<<10)
		}
		require.EqualError(t, snapshottest.Child(t, f.data+"\n"+f.dir).Run(), "signal: killed")
		require.Greater(t, f.size(), int64(megabyte))

		f.remove("big")
		assert.EventuallyWithT(t, func(t *assert.CollectT) { // its git outlives it by a moment
			assert.Equal(t, id, f.take())
			assert.Less(t, f.size(), int64(megabyte/10))
		}, 30*time.Second, 20*time.Millisecond)
		f.whole(id)
	})

	t.Run("leaves nothing when cancelled", func(t *testing.T) {
		f := setup(t, "file")
		f.take()
		f.noise("big", 2*megabyte)
		f.noise("bigger", 3*megabyte)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err := f.project.Take(ctx, snapshot.TakeOptions{Owner: owner, Progress: func(done, total int) {
			if done == total {
				cancel()
			}
		}})
		assert.ErrorIs(t, err, context.Canceled)
		assert.Less(t, f.size(), int64(megabyte/10))
	})

	t.Run("leaves nothing on a full disk, and works once there is room", func(t *testing.T) {
		snapshottest.Alone(t, func() {
			f := setup(t, "file")
			first := f.take()
			f.noise("big", megabyte)
			room := fillDisk(t)
			_, err := f.project.Take(t.Context(), snapshot.TakeOptions{Owner: owner})
			room()
			assert.ErrorContains(t, err, "store the snapshot")
			assert.Empty(t, f.stored("objects/pack/tmp_*"))
			assert.Equal(t, []string{"+big"}, f.summary(snapshot.Span{From: first, To: f.take()}))
		})
	})
}

func TestRead(t *testing.T) {
	f := setup(t)
	changes := f.changes(f.span(func() { f.noise("a", megabyte); f.write("b", ""); f.write("c", "last") }))
	entries := []snapshot.Entry{*changes[0].After, {Omitted: true}, *changes[1].After, *changes[2].After}

	t.Run("passes over what is omitted or left unread", func(t *testing.T) {
		heard := map[int]string{}
		require.NoError(t, f.project.Read(t.Context(), entries, func(i int, content io.Reader) error {
			start, err := io.ReadAll(io.LimitReader(content, 4))
			heard[i] = string(start)
			return err
		}))
		assert.Equal(t, map[int]string{0: f.read("a")[:4], 2: "", 3: "last"}, heard)
	})

	t.Run("stops at the reader's error", func(t *testing.T) {
		assert.ErrorIs(t, f.project.Read(t.Context(), entries, func(int, io.Reader) error { return assert.AnError }), assert.AnError)
	})

	t.Run("names an object that is missing", func(t *testing.T) {
		err := f.project.Read(t.Context(), []snapshot.Entry{{Object: strings.Repeat("1", 40)}}, nil)
		assert.ErrorContains(t, err, "1111 missing")
	})
}
