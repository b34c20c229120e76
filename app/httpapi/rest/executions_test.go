package rest_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/service"
)

func TestExecutions(t *testing.T) {
	c := rehearsing(t)

	t.Run("StateUsesTheScriptsOwnIDs", func(t *testing.T) {
		c := c.on(t)
		id := c.start(with(definition("wf_s", "start>first step", "first step>b", "b>end"), "nodes.2.outputContract", object{"format": "json"}))
		state := c.await(id, "completed").has("", `{
			"executionId": %q, "workflowId": "wf_s", "workflowName": "The wf_s", "workflowVersion": 1, "userInput": "Go.", "createdBy": "human",
			"stepCount": 3, "nodeRunCount": {"first step": 1, "b": 1}, "loopCount": {}, "reviewTasks": [], "humanTasks": [], "auditLog": [], "pendingFeedback": {},
			"edgeState": {"e1": {"passable": true}, "e2": {"passable": true}, "e3": {"passable": true}}}`, id)
		state.is("nodeStates.first step", `{"status": "success", "iteration": 1, "inputReady": [], "attempt": 1}`).
			is("nodeStates.end", `{"status": "success", "iteration": 1, "inputReady": [], "attempt": 0}`).
			is("defSnapshot.id", `"wf_s"`).is("error", `null`).
			has("outputs.start.0", `{"runIndex": 1, "content": "Go."}`).is("outputs.end", `null`).is("artifacts.start", `null`).
			has("artifacts.first step.0", `{"type": "markdown", "kind": "markdown", "sourceNodeId": "first step", "version": 1, "parentVersion": null, "createdBy": "agent"}`).
			is("outputs.b.0.parsedJson", "%s", state.text("artifacts.b.0.content"))
		assert.NotEmpty(t, state.text("outputs.first step.0.content"))
		for _, path := range []string{"startedAt", "endedAt", "outputs.b.0.finishedAt", "artifacts.b.0.createdAt"} {
			assert.Regexp(t, isoTime, state.text(path))
		}
		c.call(404, "GET", "/executions/none", nil)
	})

	t.Run("ALoopCountsItsRoundsAndVersions", func(t *testing.T) {
		d := with(definition("wf_l", "start>a", "a>b", "b>a", "b>end"), "loops", []object{{"loopId": "again", "nodeIds": []string{"b", "a"}, "maxIterations": 2}})
		c.on(t).await(c.on(t).start(d), "completed").has("", `{"loopCount": {"again": 2}, "stepCount": 5}`).
			is("outputs.a.*.runIndex", `[1, 2]`).is("artifacts.a.*.version", `[1, 2]`).is("artifacts.a.*.parentVersion", `[null, 1]`)
	})

	t.Run("RunTakesAVersionAndNoBody", func(t *testing.T) {
		c := c.on(t)
		c.post("/workflows", linear("wf_v"))
		c.post("/workflows", linear("wf_v"))
		for _, version := range []any{1, "1"} {
			c.await(c.post("/workflows/wf_v/run", object{"version": version, "inputArtifacts": []string{"a@v1"}}).text("executionId"), "completed").is("workflowVersion", `1`)
		}
		c.await(c.post("/workflows/wf_v/run", nil).text("executionId"), "completed").is("workflowVersion", `2`)
		c.get("/workflows/wf_v").is("revision", `2`)
		c.call(404, "POST", "/workflows/wf_v/run", object{"version": 3})
		c.call(404, "POST", "/workflows/none/run", nil)
	})

	t.Run("RunChecksFields", func(t *testing.T) {
		c := c.on(t)
		c.post("/workflows", with(linear("wf_f"), "inputSchema", object{"fields": []object{
			{"name": "how many", "label": "Count", "type": "number", "required": true}, {"name": "loud", "type": "boolean"},
			{"name": "tone", "type": "select", "options": []string{"dry", "warm"}}, {"name": "data", "type": "json"},
		}}))
		for _, fields := range []object{{"how many": "3", "loud": "true", "other": 1}, {"how many": 3, "loud": true, "tone": "dry", "data": object{"a": 1}}} {
			state := c.await(c.post("/workflows/wf_f/run", object{"input": "Go.", "fields": fields}).text("executionId"), "completed")
			assert.True(t, strings.HasPrefix(state.text("outputs.start.0.content"), "Go.\nCount: 3\nloud: true\n"), state.text("outputs.start.0.content"))
		}
		for _, fields := range []object{nil, {"how many": "few"}, {"how many": 1, "tone": "cold"}, {"how many": 1, "loud": 7}} {
			c.call(400, "POST", "/workflows/wf_f/run", object{"fields": fields})
		}
	})

	t.Run("AreListedNewestFirst", func(t *testing.T) {
		c := c.on(t)
		older := c.start(linear("wf_list"))
		c.await(older, "completed")
		c.post("/workflows", gated("wf_list"))
		newer := c.post("/workflows/wf_list/run", object{"input": "一\n" + strings.Repeat("长", 200)}).text("executionId")
		c.await(newer, "waiting_review")

		list := c.get("/executions?workflowId=wf_list").is("*.executionId", "[%q, %q]", newer, older).is("*.runNumber", `[2, 1]`).
			is("*.status", `["waiting_review", "completed"]`).is("0.endedAt", `null`).
			has("0", `{"workflowId": "wf_list", "workflowName": "The wf_list", "workflowVersion": 2, "parentExecutionId": null, "reworkNodeId": null, "userInput": %q}`,
				"一\n"+strings.Repeat("长", 118))
		assert.Equal(t, list.text("1.endedAt"), list.text("1.updatedAt"))
		c.get("/executions").is("0.executionId", "%q", newer)
		c.get("/executions?limit=1&before="+newer).is("*.executionId", "[%q]", older).is("0.runNumber", `1`)
		c.get("/executions?workflowId=none").is("", `[]`)
		c.call(400, "GET", "/executions?limit=0", nil)
	})

	t.Run("Rework", func(t *testing.T) {
		c := c.on(t)
		parent := c.start(linear("wf_r"))
		c.await(parent, "completed")
		c.post("/workflows", linear("wf_r"))
		reworked := c.post("/workflows/wf_r/rework", object{
			"parentExecutionId": parent, "reworkNodeId": "b", "instruction": "Shorter.", "input": "Unheard.", "modifiedArtifacts": []string{"b@v1", "unknown"},
		}).has("", `{"parentExecutionId": %q, "reworkNodeId": "b"}`, parent)
		id := reworked.text("executionId")
		c.await(id, "completed").has("", `{"parentExecutionId": %q, "reworkNodeId": "b", "workflowVersion": 2, "nodeRunCount": {"b": 1}}`, parent).
			has("nodeStates.a", `{"status": "success", "iteration": 0}`).is("artifacts.b.*.version", `[1, 2]`).is("outputs.b.*.runIndex", `[1, 1]`).
			is("outputs.start.*.content", `["Go."]`)
		c.get("/executions").has("0", `{"parentExecutionId": %q, "reworkNodeId": "b"}`, parent)
		told, err := c.svc.Attempt(t.Context(), id, 2)
		assert.NoError(t, err)
		assert.Contains(t, told.Prompt, "Shorter.")
		assert.Contains(t, told.Prompt, "Change b@v1")
		assert.NotContains(t, told.Prompt, "Unheard.")

		for _, node := range []string{"", "start", "end", "unknown"} {
			c.call(400, "POST", "/workflows/wf_r/rework", object{"parentExecutionId": parent, "reworkNodeId": node})
		}
		c.call(404, "POST", "/workflows/wf_r/rework", object{"parentExecutionId": "none", "reworkNodeId": "b"})
		c.call(404, "POST", "/workflows/none/rework", object{"parentExecutionId": parent, "reworkNodeId": "b"})

		c.call(409, "DELETE", "/executions/"+parent, nil)
		c.call(200, "DELETE", "/executions/"+id, nil).is("", `{"removed": true, "workflowId": "wf_r"}`)
		c.get("/executions?workflowId=wf_r").is("*.executionId", "[%q]", parent)
		c.call(404, "DELETE", "/executions/"+id, nil)
	})

	t.Run("Control", func(t *testing.T) {
		c := c.on(t)
		id := c.start(with(definition("wf_c", "start>a", "a>b", "b>c", "c>d", "d>end"), "edges.1.review", gate))
		control := func(cmd string) { c.post("/executions/"+id+"/control", object{"cmd": cmd}).is("", `{"ok": true}`) }
		c.await(id, "waiting_review")
		c.call(409, "DELETE", "/executions/"+id, nil)
		control("pause")
		c.post("/executions/"+id+"/review-all", object{"action": "accept"})
		c.await(id, "paused").is("nodeRunCount", `{"a": 1}`)
		control("step")
		c.await(id, "paused").is("nodeRunCount", `{"a": 1, "b": 1}`)
		control("resume")
		c.await(id, "completed")

		id = c.run("wf_c")
		control("pause")
		control("stop")
		c.await(id, "cancelled").is("error", `null`)
		control("resume")
		c.get("/executions?workflowId=wf_c").is("*.status", `["cancelled", "completed"]`)

		id = "none"
		control("stop")
		c.call(400, "POST", "/executions/none/control", object{"cmd": "faster"})
	})

}

func TestImportedDataReadsAsItDidBefore(t *testing.T) {
	c := rehearsing(t)
	const dir, id = "../../../backend/compat/dshworkflow/testdata/data-dir", "exec_1789030800000_1"
	_, err := c.svc.ImportDsh(t.Context(), service.ImportRequest{Path: dir}, func(service.ImportProgress) {})
	require.NoError(t, err)
	file := func(name string) value {
		data, err := os.ReadFile(dir + name + ".json")
		require.NoError(t, err)
		return parse(t, data)
	}
	for _, path := range []string{"/workflows/wf_release_notes", "/templates/tpl_c81f5d36", "/presets/preset_4b7e2a90"} {
		assert.Equal(t, file(path).v, c.get(path).v)
	}
	before, now := file("/executions/"+id), c.get("/executions/"+id)
	for _, part := range []string{
		"executionId", "workflowId", "workflowVersion", "status", "startedAt", "userInput", "stepCount", "nodeRunCount", "outputs",
		"artifacts.collect.*.createdBy", "artifacts.collect.*.reviewComment", "reviewTasks.*.edgeId", "reviewTasks.*.status", "auditLog.*.toVersion",
	} {
		assert.Equal(t, before.at(part).v, now.at(part).v, part)
	}
	c.get("/executions?workflowId=wf_release_notes").is("*.parentExecutionId", "[%q, null]", id)
}
