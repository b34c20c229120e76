package artifact_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"baton/backend/artifact"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func put(t *testing.T, store *artifact.Store, text string) string {
	t.Helper()
	hash, size, err := store.Put(strings.NewReader(text))
	require.NoError(t, err)
	assert.EqualValues(t, len(text), size)
	return hash
}

func names(t *testing.T, dir string) []string {
	t.Helper()
	names, err := fs.Glob(os.DirFS(dir), "*")
	require.NoError(t, err)
	return names
}

func TestStore(t *testing.T) {
	t.Run("KeepsEqualContentOnceUnderItsHash", func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "new")
		store := artifact.NewStore(dir)
		hash := put(t, store, "abc")
		assert.Equal(t, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", hash)
		assert.Equal(t, hash, put(t, store, "abc"))
		assert.Equal(t, []string{hash, "lock"}, names(t, dir))
	})
	t.Run("MendsContentThatWasCutShort", func(t *testing.T) {
		dir := t.TempDir()
		store := artifact.NewStore(dir)
		require.NoError(t, os.Truncate(filepath.Join(dir, put(t, store, "a\x00\xff")), 1))
		text, err := store.Text(put(t, store, "a\x00\xff"))
		require.NoError(t, err)
		assert.Equal(t, "a\x00\xff", text)
	})
	t.Run("LeavesNothingOfAFailedWrite", func(t *testing.T) {
		dir := t.TempDir()
		_, _, err := artifact.NewStore(dir).Put(io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrUnexpectedEOF)))
		assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
		assert.Equal(t, []string{"lock"}, names(t, dir))
	})
	t.Run("OpensOnlyHashes", func(t *testing.T) {
		store := artifact.NewStore(t.TempDir())
		_, err := store.Open("../lock")
		assert.ErrorContains(t, err, "not a content hash")
		_, err = store.Open(strings.Repeat("0", 64))
		assert.ErrorIs(t, err, fs.ErrNotExist)
	})
}

func TestSweep(t *testing.T) {
	t.Run("RemovesOnlyUnwantedContentAndLeftovers", func(t *testing.T) {
		dir := tree(t, map[string]string{"incoming-1": "half", "notes.txt": "not Baton's"})
		store := artifact.NewStore(dir)
		kept := put(t, store, "kept")
		put(t, store, "unwanted")
		require.NoError(t, store.Sweep(func(hash string) (bool, error) { return hash == kept, nil }))
		assert.ElementsMatch(t, []string{kept, "lock", "notes.txt"}, names(t, dir))
	})
	t.Run("RemovesNothingThatItCannotAskAbout", func(t *testing.T) {
		dir, failure := t.TempDir(), errors.New("database is locked")
		store := artifact.NewStore(dir)
		hash := put(t, store, "x")
		assert.ErrorIs(t, store.Sweep(func(string) (bool, error) { return false, failure }), failure)
		assert.FileExists(t, filepath.Join(dir, hash))
	})
	t.Run("DoesNotCreateTheStore", func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "none")
		require.NoError(t, artifact.NewStore(dir).Sweep(nil))
		assert.NoDirExists(t, dir)
	})
	t.Run("WaitsUntilNewContentIsRecorded", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			dir := t.TempDir()
			store := artifact.NewStore(dir)
			release, err := store.Hold()
			require.NoError(t, err)
			hash := put(t, store, "new")
			var recorded atomic.Bool
			swept := make(chan error, 1)
			go func() {
				swept <- artifact.NewStore(dir).Sweep(func(string) (bool, error) { return recorded.Load(), nil })
			}()
			synctest.Wait()
			recorded.Store(true)
			release()
			require.NoError(t, <-swept)
			assert.FileExists(t, filepath.Join(dir, hash))
		})
	})
}
