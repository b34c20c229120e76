//go:build linux && webdriver

package windowtest

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"baton/backend/service"
	"baton/backend/testrig"
)

var (
	crowdSize = flag.Int("crowd", 20, "how many executions are at work at once")
	rounds    = flag.Int("rounds", 1, "how often that crowd runs")
)

// crowdFlow waits for the gate's lock, so that all of a round's executions are at work at once.
const crowdFlow = `baton: 1
name: Crowd
nodes:
  start: {type: start}
  meet: {type: check, access: read, run: 'echo >> arrived; flock -s gate true'}
  signoff: {type: human_task, instructions: Look.}
  leave: {type: check, access: read, run: 'echo >> left'}
  end: {type: end}
edges: [{from: start, to: meet}, {from: meet, to: signoff}, {from: signoff, to: leave}, {from: leave, to: end}]
`

// caller calls a method of the API, in one process or another.
type caller func(method string, argument, result any) error

func newServer(t *testing.T, env []string) caller {
	cmd := exec.Command(program, "serve", "--port", "0", "--json")
	cmd.Env = env
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	serve(t, cmd)
	var server testrig.Server
	require.NoError(t, json.NewDecoder(stdout).Decode(&server))
	return func(method string, argument, result any) error {
		return server.Call(t.Context(), method, argument, result)
	}
}

func TestACrowdOfExecutionsFromSeveralProcesses(t *testing.T) {
	const servers, maxLogBytes = 4, 16 << 20
	crowd := *crowdSize
	env, project := testrig.BareEnv(t), t.TempDir()
	flow := filepath.Join(project, "crowd.yaml")
	write(t, flow, crowdFlow)
	d := newDesktop(t)
	a := d.open(env)
	a.click("nav-executions")
	callers := []caller{func(method string, argument, result any) error {
		return a.call(http.MethodPost, "/execute/sync", object{"script": "return go.api.API." + method + "(arguments[0])", "args": []any{argument}}, result)
	}}
	for range servers {
		callers = append(callers, newServer(t, env))
	}
	// together shares a crowd's calls out among the processes.
	together := func(call func(i int, process caller) error) {
		var group errgroup.Group
		for first, process := range callers {
			group.Go(func() (err error) {
				for i := first; i < crowd && err == nil; i += len(callers) {
					err = call(i, process)
				}
				return err
			})
		}
		require.NoError(t, group.Wait())
	}
	size := func(path ...string) int {
		info, err := os.Stat(filepath.Join(path...))
		if err != nil {
			return 0
		}
		return int(info.Size())
	}

	awaitAll := func(status string) {
		require.Eventually(t, func() bool { return strings.Count(baton(env, "list", "--limit", fmt.Sprint(crowd)), status) == crowd }, patience, poll, status)
	}

	largestLog := 0
	for round := 1; round <= *rounds; round++ {
		gate, ids := flock.New(filepath.Join(project, "gate")), make([]string, crowd)
		require.NoError(t, gate.Lock())
		together(func(i int, process caller) error {
			return process("Run", service.RunRequest{Workflow: flow, Dir: project}, &ids[i])
		})
		require.Eventually(t, func() bool { return size(project, "arrived") == round*crowd }, patience, poll)
		awaitAll("running")
		require.NoError(t, gate.Close())

		a.see("waiting-count", fmt.Sprintf("^%d$", crowd))
		awaitAll("waiting")
		together(func(i int, process caller) error { // each in another process than the one that started it
			return process("Decide", service.Decision{Review: ids[(i+1)%crowd] + "-1", Action: "accept"}, new(string))
		})
		awaitAll("completed")
		a.await(`document.querySelector("[data-testid=execution] [role=img]").getAttribute("aria-label")`, "Completed")
		assert.Equal(t, []int{round * crowd, round * crowd}, []int{size(project, "arrived"), size(project, "left")}, "each check ran once")
		largestLog = max(largestLog, size(testrig.Dirs(env).Data, "baton.db-wal"))
	}
	assert.Less(t, largestLog, maxLogBytes)
	assert.Contains(t, baton(env, "doctor"), "It passes SQLite's integrity check")
	a.quit()
	fmt.Printf("%-72s%6d\n%-72s%6d\n", fmt.Sprintf("Crowd: executions, %d at once", crowd), size(project, "left"), "Crowd: largest write-ahead log after a round, in KB", largestLog>>10)
}

func TestOffersTheBackupOfADamagedDatabase(t *testing.T) {
	env, d := testrig.BareEnv(t), newDesktop(t)
	baton(env, "run", "template:draft-and-polish", "--rehearse")
	database := filepath.Join(testrig.Dirs(env).Data, "baton.db")
	damage := strings.Repeat("?", 8192)
	write(t, database, damage)

	window := exec.Command(program)
	window.Env = d.join(env)
	serve(t, window)
	d.answer(`Restore the database\?`, "y")
	d.awaitWindow("Baton")
	assert.Contains(t, baton(env, "list"), "completed")
	kept, err := filepath.Glob(filepath.Join(filepath.Dir(database), "damaged-*", "baton.db"))
	require.NoError(t, err)
	require.Len(t, kept, 1)
	assert.Contains(t, baton(env, "doctor"), "It passes SQLite's integrity check")

	require.NoError(t, syscall.Kill(-window.Process.Pid, syscall.SIGTERM))
	assertNothingRuns(t, env)
}
