//go:build unix

package scenarios_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/process"
	"baton/backend/service"
	"baton/backend/testrig"
)

// documented is the first example in a language on the page about the server, with the program's full path.
func documented(t *testing.T, language string) string {
	page, err := os.ReadFile("../../docs/mcp.md")
	require.NoError(t, err)
	example := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(page)[1]
	return strings.ReplaceAll(string(example), "baton-headless", testrig.Headless(t))
}

func TestDSHBuildsAWorkflowThatOnlyAPersonEnables(t *testing.T) {
	var graph map[string]any
	require.NoError(t, json.Unmarshal([]byte(`{"name": "Built", "edges": [{"from": "start", "to": "mark"}, {"from": "mark", "to": "end"}],
		"nodes": {"start": {"type": "start"}, "mark": {"type": "check", "run": "touch marked"}, "end": {"type": "end"}}}`), &graph))
	u := newUser(t, solo(worker), testrig.On("Do it.",
		testrig.Use("mcp__baton__create_workflow", map[string]any{"graph": graph}),
		testrig.Use("mcp__baton__start_execution", map[string]any{"workflow_id": "Built"}),
		testrig.Say("Saved.")))
	u.write(filepath.Join(process.Getenv(u.env, "DSH_HOME"), "cordis.patch.yml"), documented(t, "yaml"))

	u.do(0, "run", "flow.yaml")
	requests := u.model.Asked("Do it.")
	told := requests[len(requests)-1].Text("tool")
	require.Contains(t, told, `"persisted":true`)
	assert.Contains(t, told, "inside an execution")
	assert.Contains(t, u.refused("run", "Built"), "baton workflows enable")

	inShell := *u
	inShell.env = append(slices.Clip(u.env), "DSH_SESSION_ID=1")
	assert.Contains(t, inShell.refused("workflows", "enable", "Built", "--revision", "1"), "only a person")
	assert.False(t, query[service.WorkflowSummary](&inShell, "import", "flow.yaml").Enabled)

	shown := u.start("workflows", "enable", "Built")
	require.Equal(t, 3, shown.exit())
	assert.Contains(t, shown.stdout.String(), `"command":"touch marked","new":true`)
	assert.Contains(t, u.refused("workflows", "enable", "Built", "--revision", "2"), "is at revision 1")
	assert.False(t, query[[]service.WorkflowSummary](u, "workflows")[0].Enabled)

	assert.True(t, query[service.WorkflowSummary](u, "workflows", "enable", "Built", "--revision", "1").Enabled)
	u.do(0, "run", "Built")
	assert.FileExists(t, filepath.Join(u.dir, "marked"))
	query[any](u, "workflows", "disable", "Built")
	assert.Contains(t, u.refused("run", "Built"), "is disabled")
}
