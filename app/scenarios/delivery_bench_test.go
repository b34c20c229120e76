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

// covered is the time during which any of some stretches was under way.
func covered(stretches []stretch) (total time.Duration) {
	slices.SortFunc(stretches, func(a, b stretch) int { return a.from.Compare(b.from) })
	var reached time.Time
	for _, s := range stretches {
		if s.from.After(reached) {
			reached = s.from
		}
		if s.to.After(reached) {
			total, reached = total+s.to.Sub(reached), s.to
		}
	}
	return total
}

// BenchmarkDelivery is a whole `baton deliver` of the full tier with every stage and one fix round, on a
// model that takes 2 s a call. Baton's share is all the time in which no conversation was between its
// first call and its last answer, so it includes the checks, which do nothing, and opening each session.
func BenchmarkDelivery(b *testing.B) {
	const delay = 2 * time.Second
	for _, setting := range []struct {
		name  string
		files int
		cold  bool
	}{{"small_project", 0, false}, {"starting_the_host", 0, true}, {"2000_files", 2000, false}} {
		b.Run(setting.name, func(b *testing.B) {
			model := testrig.NewModel(b, testrig.Delivery(b))
			model.SetDelay(delay)
			env := testrig.Env(b, model)
			if !setting.cold {
				config := filepath.Join(testrig.Dirs(env).Config, "config.yaml")
				require.NoError(b, os.MkdirAll(filepath.Dir(config), 0o700))
				require.NoError(b, os.WriteFile(config, fmt.Appendf(nil, "agents: {dsh: {kind: dsh, url: %q}}", testrig.StartHost(b, env)), 0o600))
			}
			var wall time.Duration
			for b.Loop() {
				dir := b.TempDir()
				snapshottest.Generate(b, dir, setting.files)
				snapshottest.Write(b, dir, "shop.go", "package shop\n")
				snapshottest.Commit(b, dir)
				cmd := exec.CommandContext(b.Context(), testrig.Headless(b), "deliver", requirement, "--tier", "full", "--design", "--scaffold", "--check", "true", "--json")
				cmd.Env, cmd.Dir = env, dir
				began := time.Now()
				require.NoError(b, cmd.Run())
				wall += time.Since(began)
			}

			sessions, prompts := map[string]stretch{}, map[string]int{}
			for _, request := range slices.Backward(model.Requests()) {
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
			var talking []stretch
			for _, session := range sessions {
				talking = append(talking, session)
			}
			own := wall - covered(talking)
			report(b, wall/time.Duration(b.N), "ms")
			report(b, own/time.Duration(b.N), "own-ms")
			b.ReportMetric(100*float64(own)/float64(wall), "%own")
			for stage, size := range prompts {
				if setting.name == "small_project" {
					b.ReportMetric(float64(size), "B/"+strings.ToLower(strings.ReplaceAll(stage, " ", "-")))
				}
			}
		})
	}
}
