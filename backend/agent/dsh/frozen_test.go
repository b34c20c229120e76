//go:build unix

package dsh

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/process"
	"baton/backend/testrig"
)

func TestHaltOnAFrozenHost(t *testing.T) {
	t.Parallel() // it mostly waits
	pidFile := filepath.Join(t.TempDir(), "pid")
	rig, _ := setUp(t, testrig.Env, Options{}, func(env []string) []string {
		return withProgram(t, env, "dsh", "echo $$ >"+quote(pidFile)+"; exec "+quote(must(process.LookPath(env, "dsh")))+` "$@"`)
	})
	command := testrig.NewStubborn(t)
	a := rig.Start(t, rig.Turn(t, testrig.Shell(command.Command)))
	command.Await()
	host := must(strconv.Atoi(strings.TrimSpace(readFile(t, pidFile))))
	require.NoError(t, syscall.Kill(host, syscall.SIGSTOP))
	a.Cancel()

	require.ErrorIs(t, a.Failure(), context.Canceled)
	assert.False(t, command.Alive())
	assert.ErrorIs(t, syscall.Kill(host, 0), syscall.ESRCH)
	rig.Finish(t, rig.Turn(t))
}
