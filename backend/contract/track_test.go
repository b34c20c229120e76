package contract_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/contract"
	"baton/backend/workflow"
)

func TestTrackedDefects(t *testing.T) {
	const header = "| ID | Severity | Status | Actual |\n|---|---|---|---|\n"
	node := &workflow.Node{Contract: workflow.Contract{Defects: "qa.md", TrackDefects: true}}
	report := func(earlier []contract.Tracked, text string) ([]contract.Tracked, error) {
		work := wrote(t, "Done.", map[string]string{"qa.md": text})
		work.Tracked = earlier
		result, err := contract.Check(node, work)
		artifact, _ := result.Artifact(workflow.DefectsName)
		return contract.TrackedIn(&artifact), err
	}
	first, err := report(nil, header+"| BUG-1 | P1 | Open | a \\| b |\n| BUG-2 | P3 | Open | Ugly |\n")
	require.NoError(t, err)

	t.Run("KeepTheirIdsAndRowsWhenClosed", func(t *testing.T) {
		second, err := report(first, header+"| bug-1 | P1 | Fixed | - |\n| BUG-3 | P2 | Open | New |\n")
		require.NoError(t, err)
		var seen []string
		for _, d := range second {
			seen = append(seen, fmt.Sprintln(d.ID, d.Open, d.Summary()))
		}
		require.Equal(t, []string{"BUG-1 false a | b\n", "BUG-2 true Ugly\n", "BUG-3 true New\n"}, seen)
	})
	for text, problem := range map[string]string{
		"No defects found":                     "leaves out BUG-1",
		header + "| BUG-1 | P3 | Open | x |\n": `lowers "BUG-1" from P1 to P3`,
		header + "| BUG-1 | P1 | Fixed | x |\n| BUG-1 | P2 | Open | y |\n": "to two defects",
	} {
		t.Run("BreakAReportThat "+problem, func(t *testing.T) {
			_, err := report(first, text)
			require.ErrorContains(t, err, problem)
		})
	}
}
