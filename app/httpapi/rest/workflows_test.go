package rest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWorkflows(t *testing.T) {
	c := rehearsing(t)

	t.Run("SavingKeepsWhatWasSentAndCountsRevisions", func(t *testing.T) {
		c := c.on(t)
		c.get("/workflows").is("", `[]`)
		saved := c.post("/workflows", with(with(linear("wf_a"), "mine", object{"kept": 1}), "revision", 40))
		saved.has("", `{"saved": true}`).has("workflow", `{"id": "wf_a", "revision": 1, "mine": {"kept": 1}}`).is("warnings.*.code", `["workspace_missing"]`)
		assert.Regexp(t, isoTime, saved.text("workflow.updatedAt"))
		assert.Equal(t, saved.at("workflow").v, c.get("/workflows/wf_a").v)

		c.post("/workflows", with(definition("wf_a", "start>a", "a>end"), "name", "Shorter")).is("workflow.revision", `2`)
		c.get("/workflows").is("*.name", `["Shorter"]`).is("0.nodes.*.id", `["start", "a", "end"]`)
		assert.Equal(t, saved.at("workflow").v, c.get("/workflows/wf_a?version=1").v)
		versions := c.get("/workflows/wf_a/versions").has("0", `{"revision": 2, "name": "Shorter", "nodeCount": 3, "edgeCount": 2}`).has("1", `{"revision": 1, "nodeCount": 4}`)
		assert.Regexp(t, isoTime, versions.text("0.savedAt"))
	})

	t.Run("WhatIsNotThere", func(t *testing.T) {
		c := c.on(t)
		for _, path := range []string{"/workflows/none", "/workflows/wf_a?version=9", "/workflows/wf_a?version=x"} {
			c.call(404, "GET", path, nil)
		}
		c.get("/workflows/none/versions").is("", `[]`)
		c.call(200, "DELETE", "/workflows/none", nil).is("", `{"removed": false, "removedExecutions": 0, "removedVersions": 0}`)
	})

	t.Run("SavingBoundsEachCycle", func(t *testing.T) {
		d := with(definition("wf_loops", "start>a", "a>a", "a>b", "b>c", "c>b", "c>end"), "loops", []object{{"loopId": "loop_001", "nodeIds": []string{"c", "b"}, "maxIterations": 2}})
		c.on(t).post("/workflows", d).is("workflow.loops",
			`[{"loopId": "loop_001", "nodeIds": ["c", "b"], "maxIterations": 2}, {"loopId": "loop_002", "nodeIds": ["a"], "maxIterations": 3}]`)
	})

	t.Run("ImportingReplacesTheSameID", func(t *testing.T) {
		c := c.on(t)
		c.post("/workflows/import", with(linear("wf_far"), "revision", 7)).has("", `{"imported": true}`).is("workflow.revision", `7`).is("warnings.*.code", `["workspace_missing"]`)
		c.post("/workflows/import", with(linear("wf_far"), "name", "Again"))
		c.get("/workflows/wf_far").is("name", `"Again"`)
		c.call(400, "POST", "/workflows/import", object{"id": "wf_far"})
	})

	t.Run("AFaultyDefinitionIsNotKept", func(t *testing.T) {
		c := c.on(t)
		for _, path := range []string{"/workflows", "/workflows/import"} {
			c.call(400, "POST", path, nil)
			c.call(400, "POST", path, linear("../up"))
			c.call(400, "POST", path, definition("wf_bad", "start>a")).is("error", `"validation failed"`).is("issues.*.code", `["missing_end"]`)
		}
		c.call(404, "GET", "/workflows/wf_bad", nil)
	})

	t.Run("DeletingStopsAndRemovesItsExecutions", func(t *testing.T) {
		c := c.on(t)
		c.await(c.start(linear("wf_gone")), "completed")
		live := c.start(gated("wf_gone"))
		c.await(live, "waiting_review")
		c.call(200, "DELETE", "/workflows/wf_gone", nil).is("", `{"removed": true, "removedExecutions": 2, "removedVersions": 2}`)
		c.call(404, "GET", "/workflows/wf_gone", nil)
		c.call(404, "GET", "/executions/"+live, nil)
		c.post("/workflows", linear("wf_gone")).is("workflow.revision", `1`)
	})
}

func TestValidation(t *testing.T) {
	c := rehearsing(t)
	c.call(400, "POST", "/workflows/validate", nil)
	c.post("/workflows/validate", []byte(`{"id": "wf_min",
	 "nodes": [{"id": "start", "type": "start"}, {"id": "a", "type": "agent", "identity": {"name": "Writer"}}, {"id": "end", "type": "end"}],
	 "edges": [{"id": "e1", "source": {"nodeId": "start"}, "target": {"nodeId": "a"}}, {"id": "e2", "source": {"nodeId": "a"}, "target": {"nodeId": "end"}}]}`)).
		has("", `{"valid": true, "errors": [], "loops": []}`).is("warnings.*.code", `["missing_role", "workspace_missing"]`).is("warnings.0.nodeId", `"a"`)
	c.post("/workflows/validate", definition("w", "start>a", "a>b", "b>a", "b>end")).is("loops", `[["a", "b"]]`)
	c.post("/workflows/validate", with(linear("w"), "edges.2.target.nodeId", "x")).has("errors.0", `{"code": "dangling_edge_target", "edgeId": "e3"}`)

	set := func(path string, to any) object { return with(linear("w"), path, to) }
	in := func(dir string) object { return set("settings", object{"workspaceDir": dir}) }
	for i, rule := range []struct {
		level, code string
		definition  object
	}{
		{"errors", "empty_graph", object{"id": "w"}},
		{"errors", "duplicate_node_id", set("nodes.2.id", "a")},
		{"errors", "missing_start", definition("w", "a>end")},
		{"errors", "multiple_start", set("nodes.1.type", "start")},
		{"errors", "missing_end", definition("w", "start>a")},
		{"errors", "multiple_end", set("nodes.1.type", "end")},
		{"errors", "missing_identity", set("nodes.1.identity", object{})},
		{"errors", "invalid_max_runs", set("nodes.1.runtimeConfig", object{"maxRuns": 0})},
		{"errors", "dangling_edge_source", set("edges.1.source.nodeId", "x")},
		{"errors", "start_no_out", definition("w", "a>start", "a>end")},
		{"errors", "invalid_max_steps", set("settings", object{"maxExecutionSteps": 0})},
		{"errors", "invalid_max_steps", set("settings", object{"maxExecutionSteps": 1001})},
		{"errors", "workspace_root", in("/")},
		{"errors", "workspace_root", in(`D:\`)},
		{"errors", "workspace_system", in("/ETC/app")},
		{"errors", "workspace_system", in("/home/../usr")},
		{"errors", "workspace_system", in(`c:\Program Files (x86)\app`)},
		{"warnings", "workspace_relative", in("projects/app")},
		{"warnings", "unknown_target", set("nodes.1.outputContract", object{"targets": []string{"x"}})},
		{"warnings", "end_no_in", set("edges.2.target.nodeId", "b")},
		{"warnings", "unreachable_node", definition("w", "start>a", "a>end", "b>end")},
		{"warnings", "self_loop", definition("w", "start>a", "a>a", "a>end")},
		{"warnings", "cycle_detected", definition("w", "start>a", "a>b", "b>a", "b>end")},
		{"warnings", "loop_unconfigured", definition("w", "start>a", "a>b", "b>a", "b>end")},
	} {
		t.Run(fmt.Sprint(rule.code, i), func(t *testing.T) {
			answer := c.on(t).post("/workflows/validate", rule.definition).is("valid", "%t", rule.level == "warnings")
			assert.Contains(t, answer.at(rule.level+".*.code").v, rule.code)
		})
	}
	for _, dir := range []string{`C:\Users\me\app`, "/etcetera", "/home/me/app"} {
		c.post("/workflows/validate", in(dir)).has("", `{"valid": true, "warnings": []}`)
	}
}
