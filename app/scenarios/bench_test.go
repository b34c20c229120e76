//go:build unix

package scenarios_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/testrig"
	"baton/backend/workspace/snapshot/snapshottest"
)

// graph writes a workflow of agents that read, one after another or all side by side.
func graph(b *testing.B, count int, sideBySide bool) string {
	b.Helper()
	type object = map[string]any
	nodes, edges, last := object{"start": object{"type": "start"}, "end": object{"type": "end"}}, []object{}, "start"
	for i := range count {
		id := fmt.Sprint("n", i)
		nodes[id] = object{"type": "agent", "identity": id, "role": "Answer.", "access": "read"}
		edges = append(edges, object{"from": last, "to": id})
		if sideBySide || i == count-1 {
			edges = append(edges, object{"from": id, "to": "end"})
		} else {
			last = id
		}
	}
	text, err := json.Marshal(object{"baton": 1, "name": "Bench", "concurrency": 256, "nodes": nodes, "edges": edges})
	require.NoError(b, err)
	path := filepath.Join(b.TempDir(), "flow.json")
	require.NoError(b, os.WriteFile(path, text, 0o600))
	return path
}

// measure runs a workflow to its end, and returns the execution, the command's time and its peak memory in MB.
func measure(b *testing.B, env []string, args ...string) (execution service.Execution, took time.Duration, peak float64) {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), testrig.Headless(b), append([]string{"run", "--json", "--input", "x"}, args...)...)
	cmd.Env, cmd.Dir, cmd.Stderr = env, filepath.Dir(args[0]), os.Stderr
	began := time.Now()
	printed, err := cmd.Output()
	took = time.Since(began)
	require.NoError(b, err)
	require.NoError(b, json.Unmarshal(printed, &execution))
	peak = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	return execution, took, peak
}

func report(b *testing.B, took time.Duration, unit string) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took.Seconds()*1000, unit)
}

// BenchmarkEngine is the whole command's time for a rehearsal, the fastest of its repeats.
func BenchmarkEngine(b *testing.B) {
	env := testrig.BareEnv(b)
	for _, shape := range []struct {
		name  string
		count int
	}{{"chain", 1}, {"chain", 100}, {"fan", 200}, {"chain", 1000}, {"chain", 10_000}} {
		b.Run(fmt.Sprint(shape.name, "_of_", shape.count), func(b *testing.B) {
			flow, fastest, most := graph(b, shape.count, shape.name == "fan"), time.Hour, 0.0
			for b.Loop() {
				_, took, peak := measure(b, env, flow, "--rehearse")
				fastest, most = min(fastest, took), max(most, peak)
			}
			report(b, fastest, "ms")
			b.ReportMetric(most, "MB")
		})
	}
}

// BenchmarkDSH times whole executions, from their first commit to their last. Baton and the bare
// client take turns on one warm host.
func BenchmarkDSH(b *testing.B) {
	env := testrig.Env(b, testrig.NewModel(b, nil))
	url := testrig.StartHost(b, env)
	bare := testrig.NewBareClient(b, url)
	config := filepath.Join(testrig.Dirs(env).Config, "config.yaml")
	require.NoError(b, os.MkdirAll(filepath.Dir(config), 0o700))
	require.NoError(b, os.WriteFile(config, fmt.Appendf(nil, "agents: {dsh: {kind: dsh, url: %q}}", url), 0o600))
	span := func(flow string) time.Duration {
		execution, _, _ := measure(b, env, flow)
		return execution.EndedAt.Sub(execution.StartedAt)
	}

	b.Run("chain_of_20", func(b *testing.B) {
		flow := graph(b, 20, false)
		span(flow)
		var ours, theirs time.Duration
		for b.Loop() {
			ours += span(flow)
			began := time.Now()
			for range 20 {
				bare.Session(filepath.Dir(flow), "Answer.")
			}
			theirs += time.Since(began)
		}
		report(b, ours/time.Duration(b.N), "ms")
		report(b, theirs/time.Duration(b.N), "bare-ms")
		b.ReportMetric(float64(ours)/float64(theirs), "x-bare")
	})
	b.Run("16_at_once_on_one_host", func(b *testing.B) {
		flow := graph(b, 16, true)
		var total time.Duration
		for b.Loop() {
			total += span(flow)
		}
		report(b, total/time.Duration(b.N), "ms")
	})
}

// BenchmarkWriter is what Baton adds to a writing node that changes one file, through the whole
// command: a chain of five such checks less a chain of one, over four. The first snapshot is that of
// a first execution, less a later one.
func BenchmarkWriter(b *testing.B) {
	for _, count := range []int{30_000, 300_000} {
		b.Run(fmt.Sprint(count, "_files"), func(b *testing.B) {
			env, dir := testrig.BareEnv(b), b.TempDir()
			git := func(args ...string) time.Duration {
				cmd := exec.CommandContext(b.Context(), "git", args...)
				cmd.Dir, cmd.Env = dir, env
				began := time.Now()
				require.NoError(b, cmd.Run())
				return time.Since(began)
			}
			writers := func(nodes int) time.Duration {
				commands := make([]string, nodes)
				for i := range commands {
					commands[i] = fmt.Sprintf("n%d: echo more >> %s", i, snapshottest.File(i))
				}
				flow := filepath.Join(b.TempDir(), "flow.yaml")
				require.NoError(b, os.WriteFile(flow, []byte(header+steps(commands...)), 0o600))
				_, took, _ := measure(b, env, flow, "--dir", dir)
				return took
			}
			snapshottest.Generate(b, dir, count)
			git("init")
			add := git("add", "-A")
			git("-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit", "-m", "all")
			first := writers(1)

			one, five, status := time.Hour, time.Hour, time.Hour
			for b.Loop() {
				one, five, status = min(one, writers(1)), min(five, writers(5)), min(status, git("status"))
			}
			node := (five - one) / 4
			report(b, node, "ms/node")
			b.ReportMetric(float64(node)/float64(status), "x-status")
			report(b, first-one, "first-ms")
			b.ReportMetric(float64(first-one)/float64(add), "x-add")
		})
	}
}
