package workspace_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/workspace"
)

func write(tb testing.TB, dir, text string, paths ...string) {
	tb.Helper()
	for _, path := range paths {
		require.NoError(tb, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o700))
		require.NoError(tb, os.WriteFile(filepath.Join(dir, path), []byte(text), 0o600))
	}
}

func linkTo(t *testing.T, target string) string {
	t.Helper()
	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(target, link))
	return link
}

func scan(tb testing.TB, dir string, skip ...string) workspace.Listing {
	tb.Helper()
	listing, err := workspace.Scan(tb.Context(), dir, skip...)
	require.NoError(tb, err)
	return listing
}

func TestResolve(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	write(t, home, "x", "shop/a.go")
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Chdir(home)
	shop := filepath.Join(home, "shop")
	for _, dir := range []string{"~/shop", "shop/", "./shop/../shop", linkTo(t, shop)} {
		resolved, err := workspace.Resolve(dir)
		require.NoError(t, err)
		assert.Equal(t, shop, resolved, dir)
	}
	for dir, want := range map[string]string{"": "choose a folder", "~shop": "does not exist", "shop/a.go": "is a file"} {
		_, err := workspace.Resolve(dir)
		assert.ErrorContains(t, err, want)
	}
}

func TestScan(t *testing.T) {
	t.Run("FindsWhatWasAddedChangedAndRemoved", func(t *testing.T) {
		dir := t.TempDir()
		write(t, dir, "old", "same", "src/changed", "removed", "moved")
		before := scan(t, linkTo(t, dir))
		assert.Equal(t, []string{}, before.Changed(scan(t, dir)))
		write(t, dir, "new", "src/changed", "a b/新")
		require.NoError(t, os.Remove(filepath.Join(dir, "removed")))
		require.NoError(t, os.Rename(filepath.Join(dir, "moved"), filepath.Join(dir, "src/moved")))
		assert.Equal(t, []string{"a b/新", "moved", "removed", "src/changed", "src/moved"}, before.Changed(scan(t, dir)))
	})
	t.Run("SeesAWriteOfTheSameSizeMadeAtOnce", func(t *testing.T) {
		dir := t.TempDir()
		for range 5 {
			write(t, dir, "1", "a")
			before := scan(t, dir)
			write(t, dir, "2", "a")
			assert.Equal(t, []string{"a"}, before.Changed(scan(t, dir)))
		}
	})
	t.Run("LeavesOutGitDependenciesSkippedFoldersAndWhatLinksLeadTo", func(t *testing.T) {
		dir, outside := t.TempDir(), t.TempDir()
		write(t, dir, "x", "state/db")
		require.NoError(t, os.Symlink(outside, filepath.Join(dir, "link")))
		state := linkTo(t, filepath.Join(dir, "state"))
		before := scan(t, dir, state)
		write(t, dir, "y", ".git/index", "web/node_modules/a", "state/db", "link/a")
		assert.Empty(t, before.Changed(scan(t, dir, state)))
	})
	t.Run("StopsWhenCancelled", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		dir := t.TempDir()
		write(t, dir, "x", "a")
		_, err := workspace.Scan(ctx, dir)
		assert.ErrorIs(t, err, context.Canceled)
	})
}

func TestStamp(t *testing.T) {
	dir := t.TempDir()
	assert.Empty(t, workspace.Stamp(dir, "docs/a"))
	write(t, dir, "same", "docs/a")
	first := workspace.Stamp(dir, "docs/a")
	assert.Equal(t, first, workspace.Stamp(dir, "docs/a"))
	write(t, dir, "same", "docs/a")
	assert.NotEqual(t, first, workspace.Stamp(dir, "docs/a"))
}

func BenchmarkScan(b *testing.B) {
	for _, count := range []int{100, 30_000} {
		dir := b.TempDir()
		for i := range count {
			write(b, dir, "", fmt.Sprintf("src/%d/%d.go", i/30, i))
		}
		scan(b, dir)
		b.Run(fmt.Sprint(count, "Files"), func(b *testing.B) {
			for b.Loop() {
				scan(b, dir)
			}
		})
	}
}
