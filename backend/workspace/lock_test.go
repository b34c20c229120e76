package workspace_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"baton/backend/workspace"
)

// TestMain also plays another process, which holds a directory until its input ends.
func TestMain(m *testing.M) {
	if locks := os.Getenv("WORKSPACE_TEST_LOCKS"); locks != "" {
		release, err := workspace.Lock(context.Background(), locks, os.Args[1], func() { fmt.Println("waiting") })
		if err != nil {
			panic(err)
		}
		fmt.Println("locked")
		_, _ = io.Copy(io.Discard, os.Stdin)
		release()
		return
	}
	goleak.VerifyTestMain(m)
}

// otherWriter starts such a process, and returns a function that waits for its next line.
func otherWriter(t *testing.T, locks, dir string) (*os.Process, func() string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), os.Args[0], dir)
	command.Env = append(os.Environ(), "WORKSPACE_TEST_LOCKS="+locks)
	_, err := command.StdinPipe()
	require.NoError(t, err)
	output, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	lines := bufio.NewScanner(output)
	return command.Process, func() string {
		lines.Scan()
		return lines.Text()
	}
}

// mustWait reports whether a writer to dir has to wait, and leaves no lock held.
func mustWait(t *testing.T, locks, dir string) bool {
	t.Helper()
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	release, err := workspace.Lock(ctx, locks, dir, giveUp)
	if err != nil {
		require.ErrorIs(t, err, context.Canceled)
		return true
	}
	release()
	return false
}

func TestLock(t *testing.T) {
	setup := func(t *testing.T) (locks, root, shop string) {
		t.Helper()
		root = t.TempDir()
		write(t, root, "", "shop/web/a", "shop2/a")
		return filepath.Join(t.TempDir(), "locks"), root, filepath.Join(root, "shop")
	}
	assertCovers := func(t *testing.T, locks, root, shop string) {
		t.Helper()
		for _, dir := range []string{shop, root, filepath.Join(shop, "web"), linkTo(t, shop)} {
			assert.True(t, mustWait(t, locks, dir), dir)
		}
		assert.False(t, mustWait(t, locks, shop+"2"))
	}
	t.Run("CoversNestedFoldersAndLinksButNotNeighbours", func(t *testing.T) {
		locks, root, shop := setup(t)
		release, err := workspace.Lock(t.Context(), locks, shop, nil)
		require.NoError(t, err)
		assertCovers(t, locks, root, shop)
		release()
		release()
		assert.False(t, mustWait(t, locks, root))
	})
	t.Run("HoldsAcrossProcessesUntilItsHolderDies", func(t *testing.T) {
		locks, root, shop := setup(t)
		other, next := otherWriter(t, locks, shop)
		require.Equal(t, "locked", next())
		assertCovers(t, locks, root, shop)
		release, err := workspace.Lock(t.Context(), locks, shop, func() { assert.NoError(t, other.Kill()) })
		require.NoError(t, err)
		release()
	})
	t.Run("GoesToAWaitingProcessBeforeItsLastHolder", func(t *testing.T) {
		locks, root, shop := setup(t)
		release, err := workspace.Lock(t.Context(), locks, shop, nil)
		require.NoError(t, err)
		_, next := otherWriter(t, locks, root)
		require.Equal(t, "waiting", next())
		release()
		assert.True(t, mustWait(t, locks, shop))
		assert.Equal(t, "locked", next())
	})
	t.Run("AdmitsOneOfManyAtATime", func(t *testing.T) {
		locks, root, shop := setup(t)
		var inside atomic.Int32
		var writers sync.WaitGroup
		for i := range 24 {
			writers.Go(func() {
				release, err := workspace.Lock(t.Context(), locks, []string{root, shop, filepath.Join(shop, "web")}[i%3], nil)
				if assert.NoError(t, err) {
					assert.EqualValues(t, 1, inside.Add(1))
					assert.NoError(t, os.WriteFile(filepath.Join(shop, "web", "a"), nil, 0o600))
					inside.Add(-1)
					release()
				}
			})
		}
		writers.Wait()
	})
}

func BenchmarkLock(b *testing.B) {
	locks, dir := b.TempDir(), b.TempDir()
	for b.Loop() {
		release, err := workspace.Lock(b.Context(), locks, dir, nil)
		require.NoError(b, err)
		release()
	}
}
