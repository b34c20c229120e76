//go:build unix

package scenarios_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/store"
	"baton/backend/task"
	"baton/backend/testrig"
)

var release = flag.String("release", "", "keep a data directory made by this build as the fixture of this `version`")

// answersFile holds, within a fixture, what its release printed for some commands.
const answersFile = "answers.json"

// TestKeepThisRelease makes the fixture of a release, which is never made again.
func TestKeepThisRelease(t *testing.T) {
	if *release == "" {
		t.Skip("run it once for each release, with -release VERSION")
	}
	u := shopkeeper(t)
	u.env = append(u.env, "TZ=UTC")
	u.keepHost("")
	u.write("flow.yaml", header+`
  work: {type: check, run: "echo one >> log; seq 20000"}
  ask: {type: human_task, instructions: Look.}
edges: [{from: start, to: work}, {from: work, to: ask}, {from: ask, to: end}]`)
	saved := query[service.WorkflowSummary](u, "import", "flow.yaml")
	done := u.do(0, "review", u.do(3, "run", saved.ID, "--input", "记录").Waiting[0].ID, "accept", "--reason", "Fine.")
	u.do(4, "review", u.do(3, "rework", done.ID, "work", "--reason", "Again.", "--restore").Waiting[0].ID, "terminate")
	u.do(3, "run", "template:build-in-parallel", "--rehearse", "--paused")
	u.do(3, "review", u.do(3, "run", "template:write-and-review", "--rehearse").Waiting[0].ID, "reject", "--reason", "Shorter.")
	u.task("new", "card", "Keep a log", "--workflow", saved.ID)
	delivered := u.do(0, "deliver", requirement, "--tier", "full")
	landing := u.delivery("req-1").Waiting[0]
	u.do(0, "review", landing.ID, "accept", "--to", "keep")
	u.unstarted("deliver", "Add gift cards", "--confirm")

	commands := []string{"list", "workflows", "reviews", "usage --all", "delivery list --all-projects", "delivery show " + delivered.ID, "changes " + done.ID + " work"}
	for _, execution := range query[[]service.ExecutionSummary](u, "list") {
		commands = append(commands, "show "+execution.ID, "artifacts list "+execution.ID)
	}
	answers := map[string]any{}
	for _, command := range commands {
		answers[command] = query[any](u, strings.Fields(command)...)
	}
	text, err := json.Marshal(answers)
	require.NoError(t, err)
	data := testrig.Dirs(u.env).Data
	u.write(filepath.Join(data, answersFile), string(text))
	u.sh("cd " + data + "; rm -rf snapshots branches backups *locks writers")

	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	require.NoError(t, writer.AddFS(os.DirFS(data)))
	require.NoError(t, writer.Close())
	require.NoError(t, os.MkdirAll("testdata/releases", 0o700))
	require.NoError(t, os.WriteFile("testdata/releases/"+*release+".zip", archive.Bytes(), 0o600))
}

func TestWhatEveryReleaseStoredOpensWhole(t *testing.T) {
	fixtures, _ := filepath.Glob("testdata/releases/*.zip")
	require.NotEmpty(t, fixtures)
	for _, fixture := range fixtures {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			u := newUser(t, solo(worker))
			archive, err := zip.OpenReader(fixture)
			require.NoError(t, err)
			defer archive.Close()
			data := testrig.Dirs(u.env).Data
			require.NoError(t, os.CopyFS(data, archive))

			var answers map[string]any
			text, err := os.ReadFile(filepath.Join(data, answersFile))
			require.NoError(t, err)
			require.NoError(t, json.Unmarshal(text, &answers))
			u.env = append(u.env, "TZ=UTC")
			for command, then := range answers {
				assert.Equal(t, then, knownOf(query[any](u, strings.Fields(command)...), then), command)
			}

			stored, err := store.Open(t.Context(), data)
			require.NoError(t, err)
			for _, execution := range query[[]service.ExecutionSummary](u, "list") {
				journal, err := stored.Replay(t.Context(), execution.ID)
				require.NoError(t, err)
				assert.Equal(t, execution.Status, string(journal.State.Status()), "the log of %s means what it meant", execution.Workflow)
			}
			// The task's project is gone, so no command shows it.
			rows, err := stored.Queries().TaskCards(t.Context(), []int64{1})
			require.NoError(t, err)
			require.Len(t, rows, 1)
			var card task.Card
			require.NoError(t, json.Unmarshal(rows[0], &card))
			assert.Equal(t, "Keep a log", card.Title)
			require.NoError(t, stored.Close())

			for _, review := range query[[]service.Review](u, "reviews") {
				if review.Execution != "" {
					u.do(0, "review", review.ID, "accept")
				}
			}
		})
	}
}

// knownOf is a JSON value without the keys that an earlier one lacks, which a later release may add.
func knownOf(now, then any) any {
	switch now := now.(type) {
	case map[string]any:
		known, _ := then.(map[string]any)
		for key := range now {
			if earlier, ok := known[key]; ok {
				now[key] = knownOf(now[key], earlier)
			} else {
				delete(now, key)
			}
		}
	case []any:
		known, _ := then.([]any)
		for i := range min(len(now), len(known)) {
			now[i] = knownOf(now[i], known[i])
		}
	}
	return now
}
