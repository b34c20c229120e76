//go:build unix

package scenarios_test

import (
	"strconv"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/testrig"
)

func TestNothingOutlivesAStopAQuitOrACrash(t *testing.T) {
	endings := map[string]func(u *user, driver *command){
		"Stop": func(u *user, driver *command) {
			require.Equal(u.t, "stopped", u.do(0, "stop", u.latest().ID).Status)
			driver.ends(4)
		},
		"Quit": func(u *user, driver *command) {
			require.NoError(u.t, driver.Process.Signal(syscall.SIGINT))
			driver.ends(130)
		},
		"CrashThenTheNextDriver": func(u *user, driver *command) {
			driver.crash()
			require.Equal(u.t, "paused", u.do(0, "pause", u.latest().ID).Status)
		},
	}
	for name, end := range endings {
		prove := func(u *user, stubborn *testrig.Stubborn) {
			driver := u.start("run", "flow.yaml")
			stubborn.Await()
			end(u, driver)
			require.False(u.t, stubborn.Alive())
		}
		t.Run(name+"/OfACheck", func(t *testing.T) {
			stubborn := testrig.NewStubborn(t)
			prove(newUser(t, solo("type: check, run: "+strconv.Quote("("+stubborn.Command+") & wait"))), stubborn)
		})
		t.Run(name+"/OfAnAgent", func(t *testing.T) {
			stubborn := testrig.NewStubborn(t)
			prove(newUser(t, solo(worker), testrig.On("Worker", testrig.Shell("("+stubborn.Command+") & wait"))), stubborn)
		})
	}
}

func TestACheckThatRunsOutOfTimeHasFailed(t *testing.T) {
	u := newUser(t, solo("type: check, run: echo so far; sleep 600, timeout: 300ms"))
	failed := u.do(1, "run", "flow.yaml")
	require.Contains(t, *failed.Error, "did not finish within 300ms")
	require.False(t, *failed.Attempts[0].Passed)
}

func TestAChecksInputIsDataAndItsEnvironmentIsAnAgents(t *testing.T) {
	u := newUser(t, solo(`type: check, run: 'cat "$BATON_INPUT"; echo "agent=$BATON_AGENT token=$BATON_TOKEN"'`))
	u.env = append(u.env, "BATON_TOKEN=secret")
	output := u.do(0, "run", "flow.yaml", "--input", "$(touch pwned); `touch pwned`").Attempts[0].Output
	require.Contains(t, output, "$(touch pwned)")
	require.Contains(t, output, "agent=1 token=\n")
	require.NoFileExists(t, u.dir+"/pwned")
}

func TestAMissingToolIsNamedBeforeWorkStarts(t *testing.T) {
	u := newUser(t, `
  first: {type: check, run: cd . && touch began}
  second: {type: check, run: no-such-tool --all}
edges: [{from: start, to: first}, {from: first, to: second}, {from: second, to: end}]`)
	message := u.refused("run", "flow.yaml")
	require.Contains(t, message, "no-such-tool was not found in /")
	require.NoFileExists(t, u.dir+"/began")
}
