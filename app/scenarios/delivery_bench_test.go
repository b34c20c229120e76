//go:build unix

package scenarios_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"baton/backend/testrig"
	"baton/backend/workspace/snapshot/snapshottest"
)

type stretch struct{ from, to time.Time }

// covered is the time during which any of some stretches was under way, and the number of unbroken runs in it.
func covered(stretches []stretch) (total time.Duration, runs int) {
	slices.SortFunc(stretches, func(a, b stretch) int { return a.from.Compare(b.from) })
	var reached time.Time
	for _, s := range stretches {
		if s.from.After(reached) {
			reached, runs = s.from, runs+1
		}
		if s.to.After(reached) {
			total, reached = total+s.to.Sub(reached), s.to
		}
	}
	return total, runs
}

// sessionTime is the median time that a host takes over a session whose model answers at once.
func sessionTime(b *testing.B, url, dir string) time.Duration {
	bare, times := testrig.NewBareClient(b, url), make([]time.Duration, 15)
	for i := range times {
		began := time.Now()
		bare.Session(dir, "Answer.")
		times[i] = time.Since(began)
	}
	slices.Sort(times)
	return times[len(times)/2]
}

// conversations returns when each session was with the model, and the size of each stage's largest prompt.
func conversations(requests []testrig.Request, delay time.Duration) (talking []stretch, prompts map[string]int) {
	sessions, prompts := map[string]stretch{}, map[string]int{}
	for _, request := range slices.Backward(requests) {
		if len(request.Tools) == 0 {
			continue // the host's own housekeeping, which holds up nothing
		}
		session, seen := sessions[request.Session]
		if session.from = request.At; !seen {
			session.to = request.At.Add(delay)
		}
		sessions[request.Session] = session
		for _, message := range request.Messages {
			if _, rest, ours := strings.Cut(message.Text, "You are doing one step of a workflow: "); ours {
				stage, _, _ := strings.Cut(rest, ".")
				prompts[stage] = max(prompts[stage], len(message.Text))
			}
		}
	}
	for _, session := range sessions {
		talking = append(talking, session)
	}
	return talking, prompts
}

// BenchmarkDelivery is a whole `baton deliver` of the full tier with every stage and one fix round, on a
// model that takes 2 s a call. Baton's share is all the time in which no conversation was between its
// first call and its last answer, so it includes the checks, which do nothing, and opening each session.
// What the host takes of that is a bare client's session, once for each conversation in sequence.
func BenchmarkDelivery(b *testing.B) {
	const delay = 2 * time.Second
	for _, setting := range []struct {
		name  string
		files int
		cold  bool
	}{{"small_project", 0, false}, {"starting_the_host", 0, true}, {"2000_files", 2000, false}, {"30000_files", 30_000, false}} {
		b.Run(setting.name, func(b *testing.B) {
			model := testrig.NewModel(b, testrig.Delivery(b))
			model.SetDelay(delay)
			env := testrig.Env(b, model)
			var url, dir string
			if !setting.cold {
				url = testrig.StartHost(b, env)
				config := filepath.Join(testrig.Dirs(env).Config, "config.yaml")
				require.NoError(b, os.MkdirAll(filepath.Dir(config), 0o700))
				require.NoError(b, os.WriteFile(config, fmt.Appendf(nil, "agents: {dsh: {kind: dsh, url: %q}}", url), 0o600))
			}
			var wall, cpu time.Duration
			for b.Loop() {
				dir = b.TempDir()
				snapshottest.Generate(b, dir, setting.files)
				snapshottest.Write(b, dir, "shop.go", "package shop\n")
				snapshottest.Commit(b, dir)
				cmd := exec.CommandContext(b.Context(), testrig.Headless(b), "deliver", requirement, "--tier", "full", "--design", "--scaffold", "--check", "true", "--json")
				cmd.Env, cmd.Dir = env, dir
				began := time.Now()
				require.NoError(b, cmd.Run())
				wall += time.Since(began)
				cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			}

			talking, prompts := conversations(model.Requests(), delay)
			talked, inSequence := covered(talking)
			own := wall - talked
			report(b, wall/time.Duration(b.N), "ms")
			report(b, own/time.Duration(b.N), "own-ms")
			b.ReportMetric(100*float64(own)/float64(wall), "%own")
			if !setting.cold {
				model.SetDelay(0)
				hosts := time.Duration(inSequence) * sessionTime(b, url, dir)
				report(b, hosts/time.Duration(b.N), "host-ms")
				b.ReportMetric(100*float64(own-hosts)/float64(wall), "%less-host")
				report(b, cpu/time.Duration(b.N), "cpu-ms")
			}
			for stage, size := range prompts {
				if setting.name == "small_project" {
					b.ReportMetric(float64(size), "B/"+strings.ToLower(strings.ReplaceAll(stage, " ", "-")))
				}
			}
		})
	}
}
