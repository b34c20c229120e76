package contract

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/artifact"
	"baton/backend/workflow"
)

func addReports(f *testing.F) {
	f.Helper()
	paths, err := filepath.Glob("testdata/*/*.md")
	require.NoError(f, err)
	require.NotEmpty(f, paths)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(f, err)
		text, _ := artifact.Decode(data)
		f.Add(strings.ReplaceAll(text, "\r", ""))
	}
}

// FuzzVerdict holds that only the last line counts, and that no line with a mark of failure accepts.
func FuzzVerdict(f *testing.F) {
	addReports(f)
	f.Fuzz(func(t *testing.T, text string) {
		verdict, err := readVerdict(text)
		require.Equal(t, err != nil, verdict == "")
		if _, last := cutLastLine(text); last != "" {
			again, _ := readVerdict(acceptingLine + "\n" + text + " \r\n\n")
			require.Equal(t, verdict, again)
			if said, _, _ := strings.Cut(strings.ReplaceAll(plain(last), "[", "("), "("); strings.ContainsAny(said, "❌⚠") {
				require.NotEqual(t, workflow.VerdictAccepted, verdict)
			}
		}
		overruled, err := readVerdict(text + "\nAcceptance verdict: ❌ Fail")
		require.NoError(t, err)
		require.Equal(t, workflow.VerdictRejected, overruled)
	})
}

// FuzzDefects holds that a report which counts is never clean by default, and that nothing written
// after an open defect can close or hide it.
func FuzzDefects(f *testing.F) {
	addReports(f)
	const table = DefectHeader + "\n|---|---|---|---|---|---|---|\n| FIRST-1 | P0 | Open | a | b | c | d |\n"
	f.Fuzz(func(t *testing.T, text string) {
		report := readDefects(text)
		require.True(t, len(report.problems) > 0 || len(report.defects) > 0 || report.clean)
		for _, defect := range report.defects {
			require.Regexp(t, `^P[0-3]$`, defect.Severity)
			require.NotEmpty(t, defect.ID)
		}
		if report = readDefects(table + text); len(report.problems) == 0 {
			require.Contains(t, report.defects, workflow.Defect{ID: "FIRST-1", Severity: "P0", Open: true})
		}
	})
}

// FuzzReply holds that an agent's JSON is handed on only if it is in the reply and meets the schema,
// with a route that exists, and that what is handed on reads the same again.
func FuzzReply(f *testing.F) {
	for _, reply := range []string{
		`{"score": 1, "route": "ship"}`, "Here:\n```json\n{\"score\": 2}\n```\nRoute: revise", "So [1]: {\"score\": \"x\"}\nRoute: ship",
		"\ufeff{\"score\": 3, \"result\": {\"route\": \"Ship\"}} or {\"score\": 4", "> ```\n> {\"score\":\n> 5}\n> ```\n\n**Route**： `ship`.",
	} {
		f.Add(reply)
	}
	schema, err := workflow.NewSchema(`{"type": "object", "required": ["score"], "properties": {"score": {"type": "number"}}}`)
	require.NoError(f, err)
	node := &workflow.Node{Contract: workflow.Contract{Schema: schema}, Routing: workflow.RouteAgent, Out: []*workflow.Edge{{Route: "ship"}, {Route: "revise"}}}
	f.Fuzz(func(t *testing.T, reply string) {
		result, err := Check(node, Work{Reply: reply})
		if err != nil {
			require.ErrorAs(t, err, new(*Broken))
			return
		}
		require.Contains(t, Routes(node), result.Route)
		output := result.Output().Text
		var value map[string]any
		require.NoError(t, json.Unmarshal([]byte(output), &value))
		require.IsType(t, 0.0, value["score"])
		for line := range strings.Lines(output) {
			require.Contains(t, reply, strings.TrimSpace(line))
		}
		again, err := Check(node, Work{Reply: fmt.Sprintf("%s\n%s%s", output, RouteLabel, result.Route)})
		require.NoError(t, err)
		require.Equal(t, result, again)
	})
}
