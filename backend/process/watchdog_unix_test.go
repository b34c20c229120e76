//go:build unix

package process

import (
	"bufio"
	"io"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWatchdog(t *testing.T) {
	// setup starts a watched group that runs script, and returns once that has printed a line.
	setup := func(t *testing.T, script string) (*watchdog, io.Writer, io.Reader) {
		group := Shell(os.Environ(), script)
		group.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		input, err := group.StdinPipe()
		require.NoError(t, err)
		output, err := group.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, group.Start())
		dog, err := watchGroup(group.Process.Pid)
		require.NoError(t, err)
		t.Cleanup(func() {
			dog.dismiss()
			_ = group.Wait()
		})
		lines := bufio.NewReader(output)
		_, err = lines.ReadString('\n')
		require.NoError(t, err)
		return dog, input, lines
	}
	rest := func(t *testing.T, output io.Reader) string {
		text, err := io.ReadAll(output)
		require.NoError(t, err)
		return string(text)
	}

	t.Run("EndsEvenAStubbornGroupWhenBatonIsGone", func(t *testing.T) {
		dog, _, output := setup(t, `trap 'echo asked' TERM; (trap '' TERM; echo ready; sleep 60; echo survived) & wait`)
		require.NoError(t, dog.pipe.Close())
		assert.Equal(t, "asked\n", rest(t, output))
	})
	t.Run("LeavesTheGroupAloneOnceDismissed", func(t *testing.T) {
		dog, input, output := setup(t, `echo ready; read line; echo survived`)
		dog.dismiss()
		_, err := io.WriteString(input, "\n")
		require.NoError(t, err)
		assert.Equal(t, "survived\n", rest(t, output))
	})
}
