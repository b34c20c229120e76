package watch_test

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/workspace/snapshot/snapshottest"
)

func TestWatcherWithNoInstanceToBeHad(t *testing.T) {
	snapshottest.Alone(t, func() {
		f := setup(t, "file")
		var limit syscall.Rlimit
		require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
		require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max}))
		defer func() { require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)) }()

		f.start()
		assert.Contains(t, receive(f, f.reasons), "max_user_instances")
		f.watcher.Close()
		assert.Empty(t, f.reasons)
	})
}
