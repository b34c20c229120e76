package rest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTemplates(t *testing.T) {
	c := rehearsing(t)

	t.Run("TheBuiltInOnesHaveTheirOldIDs", func(t *testing.T) {
		c := c.on(t)
		assert.ElementsMatch(t, c.get("/templates").at("*.id").v.([]any)[:10], []string{
			"tpl_review_pipeline", "tpl_loop_refine", "tpl_parallel_collect", "tpl_local_code_demo", "tpl_research_design_review",
			"tpl_prd_tc", "tpl_data_pipeline", "tpl_dual_track_review", "tpl_split_parallel_merge", "tpl_code_review_pipeline",
		})
		c.get("/templates/tpl_review_pipeline").has("", `{"id": "tpl_review_pipeline", "category": "builtin"}`).
			is("def.nodes.*.id", `["start", "analyst", "architect", "reviewer", "end"]`)
		c.get("/templates/tpl_prd_tc").is("def.nodes.*.id", `["start", "pm", "tech_lead", "tester", "end"]`)
		c.call(400, "DELETE", "/templates/tpl_review_pipeline", nil)
	})

	t.Run("AnInstanceIsSavedAndRuns", func(t *testing.T) {
		c := c.on(t)
		id := c.post("/templates/tpl_loop_refine/instantiate", nil).is("created", `true`).text("workflow.id")
		assert.Regexp(t, `^wf_loop_refine_[0-9a-f]{6}$`, id)
		c.await(c.run(id), "completed").is("workflowId", "%q", id)

		c.post("/templates/fix-until-green/instantiate", object{"id": "wf_mine", "name": "Mine"}).has("workflow", `{"id": "wf_mine", "name": "Mine"}`)
		c.get("/workflows/wf_mine").is("name", `"Mine"`)
		c.call(400, "POST", "/templates/tpl_loop_refine/instantiate", object{"id": "wf_mine"})
		c.call(404, "POST", "/templates/none/instantiate", nil)
	})

	t.Run("AnInstanceThatAScriptChangesKeepsWhatItsFormatCannotSay", func(t *testing.T) {
		c, dir := c.on(t), t.TempDir()
		def := c.post("/templates/tpl_loop_refine/instantiate", object{"id": "wf_changed"}).at("workflow").v.(object)
		for _, change := range []struct {
			path string
			to   any
		}{{"settings.workspaceDir", dir}, {"nodes.1.roleDescription", "Rhyme."}, {"nodes.1.runtimeConfig.timeoutMs", 60_000}} {
			def = c.post("/workflows", with(def, change.path, change.to)).at("workflow").v.(object)
		}
		flow, err := c.svc.Workflow(t.Context(), "wf_changed", 0)
		require.NoError(t, err)
		assert.Equal(t, dir, flow.Workdir)
		assert.Regexp(t, `(?s)Rhyme\..*access: read.*timeout: 1m.*critic:.*access: read.*routing: agent.*when: exhausted`, flow.Source)
		c.await(c.run("wf_changed"), "completed")

		c.post("/workflows", definition("wf_changed", "start>writer", "writer>end"))
		c.await(c.run("wf_changed"), "completed").is("nodeRunCount", `{"writer": 1}`)
	})

	t.Run("AUsersOwnComesBackAsItWasSent", func(t *testing.T) {
		c := c.on(t)
		saved := c.post("/templates", object{"def": with(gated("wf_x"), "mine", 1), "name": "Kept", "description": "For later"}).is("saved", `true`).is("template.name", `"Kept"`)
		id := saved.text("template.id")
		assert.Regexp(t, `^tpl_[0-9a-f]{8}$`, id)
		list := c.get("/templates").is("0.category", `"builtin"`).v.([]any)
		value{t, list[len(list)-1]}.is("", `{"id": %q, "name": "Kept", "description": "For later", "category": "user", "nodeCount": 4, "edgeCount": 3}`, id)
		assert.Regexp(t, isoTime, c.get("/templates/"+id).has("def", `{"id": "wf_x", "mine": 1}`).text("createdAt"))
		c.post("/templates/"+id+"/instantiate", nil).has("workflow", `{"name": "Kept", "mine": 1}`).is("workflow.edges.*.id", `["e1", "e2", "e3"]`)

		c.call(200, "DELETE", "/templates/"+id, nil).is("", `{"removed": true}`)
		c.call(200, "DELETE", "/templates/"+id, nil).is("", `{"removed": false}`)
		c.call(404, "GET", "/templates/"+id, nil)
	})

	t.Run("AFaultyOneIsRefused", func(t *testing.T) {
		c.on(t).call(400, "POST", "/templates", nil)
		c.on(t).call(400, "POST", "/templates", object{"def": definition("w", "start>a")}).is("issues.*.code", `["missing_end"]`)
	})
}

func TestPresets(t *testing.T) {
	c := rehearsing(t)
	node := object{"id": "a", "type": "agent", "identity": object{"name": "Editor"}, "position": object{"x": 5, "y": 6}, "modelConfig": object{"model": "deepseek-chat"}}
	id := c.post("/presets", object{"node": node, "name": "Careful", "description": "Reads twice"}).is("saved", `true`).is("preset.name", `"Careful"`).text("preset.id")
	assert.Regexp(t, `^preset_[0-9a-f]{8}$`, id)

	preset := c.get("/presets/"+id).has("node", `{"id": "", "position": {"x": 0, "y": 0}, "identity": {"name": "Editor"}}`)
	c.get("/presets").is("", `[{"id": %q, "name": "Careful", "description": "Reads twice", "nodeType": "agent", "model": "deepseek-chat", "createdAt": %q}]`,
		id, preset.text("createdAt"))
	c.get("/presets/sign-off").has("node", `{"id": "", "type": "human_task"}`)

	c.call(400, "POST", "/presets", object{"node": object{"type": "start"}})
	c.call(400, "POST", "/presets", nil)
	c.call(200, "DELETE", "/presets/"+id, nil).is("", `{"removed": true}`)
	c.call(404, "DELETE", "/presets/"+id, nil).is("removed", `false`)
	c.call(404, "GET", "/presets/"+id, nil)
}
