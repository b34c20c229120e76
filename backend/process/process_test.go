//go:build unix

package process_test

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"baton/backend/process"
	"baton/backend/testrig"
)

const asBaton = "-as-baton"

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == asBaton {
		supervise(os.Args[2], os.Args[3])
		return
	}
	goleak.VerifyTestMain(m)
}

// supervise is another Baton. It prints its private directory, and runs a command until it is killed.
func supervise(state, command string) {
	supervisor := process.NewSupervisor(state)
	dir, _ := supervisor.TempDir()
	tree, err := supervisor.Start(process.Shell(os.Environ(), command))
	if err != nil {
		panic(err)
	}
	fmt.Println(dir)
	_ = tree.Wait()
	_ = supervisor.Close()
}

func newSupervisor(t *testing.T, state string) *process.Supervisor {
	supervisor := process.NewSupervisor(state)
	t.Cleanup(func() { require.NoError(t, supervisor.Close()) })
	return supervisor
}

func start(t *testing.T, supervisor *process.Supervisor, command string) *process.Tree {
	tree, err := supervisor.Start(process.Shell(os.Environ(), command))
	require.NoError(t, err)
	return tree
}

func TestStop(t *testing.T) {
	ways := map[string]string{"AGrandchildThatIgnoresSIGTERM": "(%s; true) & wait"}
	if runtime.GOOS == "linux" {
		ways["AnOrphanInASessionOfItsOwn"] = "(setsid %s &); sleep 600"
		ways["AnOrphanThatClearedItsEnvironment"] = "sleep 0.1; (env -i setsid %s &); sleep 600"
	}
	for name, way := range ways {
		t.Run("Ends"+name, func(t *testing.T) {
			t.Parallel()
			supervisor := newSupervisor(t, t.TempDir())
			member, bystander := testrig.NewStubborn(t), testrig.NewStubborn(t)
			tree, other := start(t, supervisor, fmt.Sprintf(way, member.Command)), start(t, supervisor, bystander.Command)
			member.Await()
			bystander.Await()

			tree.Stop()
			assert.False(t, member.Alive())
			assert.True(t, bystander.Alive())
			other.Kill()
		})
	}

	t.Run("LetsAProgramCleanUp", func(t *testing.T) {
		t.Parallel()
		cleaned := filepath.Join(t.TempDir(), "cleaned")
		running := testrig.NewStubborn(t)
		tree := start(t, newSupervisor(t, t.TempDir()), fmt.Sprintf("trap ': >%s; exit' TERM; %s & wait", cleaned, running.Command))
		running.Await()
		tree.Stop()
		assert.FileExists(t, cleaned)
	})

	t.Run("OfOneBranchSparesTheRest", func(t *testing.T) {
		t.Parallel()
		one, other := testrig.NewStubborn(t), testrig.NewStubborn(t)
		tree := start(t, newSupervisor(t, t.TempDir()), "TURN=1 "+one.Command+" & TURN=2 "+other.Command)
		one.Await()
		other.Await()
		tree.StopBranches("TURN=1")
		assert.False(t, one.Alive())
		assert.True(t, other.Alive())
		tree.Kill()
	})
}

func TestWait(t *testing.T) {
	t.Run("GivesTheStatusAndEndsWhatTheRootLeftBehind", func(t *testing.T) {
		t.Parallel()
		left := testrig.NewStubborn(t)
		cmd := process.Shell(os.Environ(), left.Command+" & read line; echo said; exit 3")
		var output bytes.Buffer
		cmd.Stdout = &output
		input, err := cmd.StdinPipe()
		require.NoError(t, err)
		tree, err := newSupervisor(t, t.TempDir()).Start(cmd)
		require.NoError(t, err)
		left.Await()
		require.NoError(t, input.Close())

		var exit *exec.ExitError
		require.ErrorAs(t, tree.Wait(), &exit)
		assert.Equal(t, 3, exit.ExitCode())
		assert.Equal(t, "said\n", output.String())
		assert.False(t, left.Alive())
	})
}

func TestClose(t *testing.T) {
	t.Parallel()
	state := t.TempDir()
	supervisor, running := newSupervisor(t, state), testrig.NewStubborn(t)
	start(t, supervisor, running.Command)
	running.Await()
	require.NoError(t, supervisor.Close())

	assert.False(t, running.Alive())
	records, err := os.ReadDir(filepath.Join(state, "processes"))
	require.NoError(t, err)
	assert.Empty(t, records)
	_, err = supervisor.Start(process.Shell(os.Environ(), "true"))
	assert.ErrorContains(t, err, "closing")
}

func TestReap(t *testing.T) {
	t.Parallel()
	state := t.TempDir()
	leftover, stranger := testrig.NewStubborn(t), testrig.NewStubborn(t)
	defer start(t, newSupervisor(t, t.TempDir()), stranger.Command).Kill()
	baton := exec.Command(os.Args[0], asBaton, state, "("+leftover.Command+" &); sleep 600 & trap '' TERM; wait")
	output, err := baton.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, baton.Start())
	private, _, err := bufio.NewReader(output).ReadLine()
	require.NoError(t, err)
	leftover.Await()
	stranger.Await()
	next := newSupervisor(t, state)

	require.NoError(t, next.Reap())
	assert.True(t, leftover.Alive(), "its Baton lives")

	require.NoError(t, baton.Process.Kill())
	require.Error(t, baton.Wait())
	require.True(t, leftover.Alive())
	require.NoError(t, next.Reap())
	assert.False(t, leftover.Alive())
	assert.True(t, stranger.Alive())
	assert.NoDirExists(t, string(private))
}

func TestLookPath(t *testing.T) {
	bin := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(bin, "tool"), nil, 0o700))

	t.Run("UsesTheGivenPATH", func(t *testing.T) {
		path, err := process.LookPath([]string{"PATH=/old", "PATH=/nowhere:" + bin}, "tool")
		require.NoError(t, err)
		assert.Equal(t, filepath.Join(bin, "tool"), path)
	})

	t.Run("NamesThePlacesTriedAndSkipsTheCurrentDirectory", func(t *testing.T) {
		t.Chdir(bin)
		_, err := process.LookPath([]string{"PATH=.:/one::/two"}, "tool")
		assert.EqualError(t, err, "tool was not found in /one, /two")
	})
}
