//go:build unix

package scenarios_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/testrig"
)

const patience = 60 * time.Second

// user is somebody with a home of their own and one project, whose workflow is flow.yaml.
type user struct {
	t     *testing.T
	env   []string
	dir   string
	model *testrig.Model
}

const header = "baton: 1\nname: Scenario\nnodes:\n  start: {type: start}\n  end: {type: end}"

// newUser has DSH installed if there is a script for its model. flow goes on from the nodes start and end.
func newUser(t *testing.T, flow string, script ...testrig.Rule) *user {
	t.Helper()
	t.Parallel()
	u := &user{t: t, dir: t.TempDir()}
	if script == nil {
		u.env = testrig.BareEnv(t)
	} else {
		u.model = testrig.NewModel(t, script)
		u.env = testrig.Env(t, u.model)
	}
	u.write("flow.yaml", header+flow)
	return u
}

// solo is a workflow of one node, named work.
func solo(keys string) string {
	return "\n  work: {" + keys + "}\nedges: [{from: start, to: work}, {from: work, to: end}]"
}

const worker = "type: agent, identity: Worker, role: Do it., backoff: 10ms"

func (u *user) write(name, content string) {
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(u.dir, name)
	}
	require.NoError(u.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(u.t, os.WriteFile(path, []byte(content), 0o600))
}

func (u *user) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(u.dir, name))
	return string(content)
}

func (u *user) configure(settings string) {
	u.write(filepath.Join(testrig.Dirs(u.env).Config, "config.yaml"), settings)
}

type command struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr bytes.Buffer
}

func (u *user) start(args ...string) *command {
	c := &command{Cmd: exec.CommandContext(u.t.Context(), testrig.Headless(u.t), append(args, "--json")...), t: u.t}
	c.Env, c.Dir, c.Stdout, c.Stderr = u.env, u.dir, &c.stdout, &c.stderr
	c.Cancel, c.WaitDelay = func() error { return c.Process.Signal(syscall.SIGTERM) }, 10*time.Second
	require.NoError(u.t, c.Start())
	u.t.Cleanup(func() { _ = c.Wait() })
	return c
}

func (c *command) exit() int {
	watchdog := time.AfterFunc(patience, func() { _ = c.Process.Signal(syscall.SIGTERM) })
	defer watchdog.Stop()
	_ = c.Wait()
	return c.ProcessState.ExitCode()
}

// ends waits for a command to exit with this code, and returns the execution that it printed.
func (c *command) ends(code int) (execution service.Execution) {
	c.t.Helper()
	require.Equal(c.t, code, c.exit(), "%v\n%s%s", c.Args[1:], &c.stdout, &c.stderr)
	require.NoError(c.t, json.Unmarshal(c.stdout.Bytes(), &execution))
	return execution
}

func (c *command) crash() {
	require.NoError(c.t, c.Process.Kill())
	c.exit()
}

func (u *user) do(code int, args ...string) service.Execution {
	u.t.Helper()
	return u.start(args...).ends(code)
}

// refused returns what a command said in exiting with 2.
func (u *user) refused(args ...string) string {
	u.t.Helper()
	c := u.start(args...)
	require.Equal(u.t, 2, c.exit(), "%v\n%s%s", args, &c.stdout, &c.stderr)
	return c.stderr.String()
}

func query[T any](u *user, args ...string) (value T) {
	c := u.start(args...)
	require.Zero(u.t, c.exit(), c.stderr.String())
	require.NoError(u.t, json.Unmarshal(c.stdout.Bytes(), &value))
	return value
}

func (u *user) until(what string, holds func() bool) {
	u.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		require.True(u.t, time.Now().Before(deadline), "gave up waiting until %s", what)
	}
}

// await returns the latest execution, once it is as wanted.
func (u *user) await(what string, wanted func(service.Execution) bool) (execution service.Execution) {
	u.t.Helper()
	u.until(what, func() bool {
		list := query[[]service.ExecutionSummary](u, "list")
		if len(list) == 0 {
			return false
		}
		execution = u.do(0, "show", list[0].ID)
		return wanted(execution)
	})
	return execution
}

func (u *user) awaitReview() service.Execution {
	u.t.Helper()
	return u.await("a review waits", func(e service.Execution) bool { return len(e.Waiting) > 0 })
}

// awaitSlow waits until the command slowly has begun.
func (u *user) awaitSlow() {
	u.t.Helper()
	u.until("the slow check has begun", func() bool { return u.read("slow.log") != "" })
}

func (u *user) latest() service.Execution {
	return u.await("there is an execution", func(service.Execution) bool { return true })
}

// story is an execution's attempts, as node:status.
func story(execution service.Execution) string {
	var parts []string
	for _, a := range execution.Attempts {
		parts = append(parts, fmt.Sprintf("%s:%s", a.Node, a.Status))
	}
	return strings.Join(parts, " ")
}

// inputsOf reads the inputs of a check whose command was `cat $BATON_INPUT`.
func inputsOf(t *testing.T, attempt service.Attempt) map[string]any {
	t.Helper()
	var given struct{ Inputs map[string]any }
	require.NoError(t, json.Unmarshal([]byte(attempt.Output), &given))
	return given.Inputs
}

func attemptsOf(execution service.Execution, node string) (attempts []service.Attempt) {
	for _, a := range execution.Attempts {
		if a.Node == node {
			attempts = append(attempts, a)
		}
	}
	return attempts
}

// slowly is a command that notes in slow.log that it has begun, and goes on once the file go exists.
const slowly = "'echo begun; echo x >> slow.log; until [ -e go ]; do sleep 0.02; done'"
