package rest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestArtifacts(t *testing.T) {
	c := rehearsing(t)
	c.post("/workflows", with(gated("wf"), "nodes.1.review", gate))
	// edited gives a the versions 2 and 3, at its two gates.
	edited := func(c *client, second, third string) (path, id string) {
		path, id, task := c.waiting("wf")
		c.post(path+"/review", object{"taskId": task, "action": "edit", "content": second})
		c.post(path+"/review", object{"taskId": c.get(path).text("reviewTasks.1.id"), "action": "edit", "content": third})
		c.await(id, "completed")
		return path, id
	}
	between := func(from, to int) object { return object{"nodeId": "a", "fromVersion": from, "toVersion": to} }

	t.Run("Diff", func(t *testing.T) {
		c := c.on(t)
		path, _ := edited(c, "one\ntwo\nthree", "one\n2\nthree\nfour")
		c.post(path+"/artifacts/diff", between(2, 3)).is("", `{
			"from": {"version": 2, "createdBy": "human"}, "to": {"version": 3, "createdBy": "human"}, "added": 2, "removed": 1, "degraded": false, "ops": [
			{"type": "same", "oldLine": 1, "newLine": 1, "text": "one"}, {"type": "del", "oldLine": 2, "text": "two"}, {"type": "add", "newLine": 2, "text": "2"},
			{"type": "same", "oldLine": 3, "newLine": 3, "text": "three"}, {"type": "add", "newLine": 4, "text": "four"}]}`)
		c.post(path+"/artifacts/diff", between(1, 1)).has("", `{"from": {"version": 1, "createdBy": "agent"}, "added": 0, "removed": 0, "ops": []}`)
		c.call(404, "POST", path+"/artifacts/diff", between(1, 9))
		c.call(404, "POST", "/executions/none/artifacts/diff", between(1, 2))
		c.call(400, "POST", path+"/artifacts/diff", object{"nodeId": "a"})
	})

	t.Run("ALongDiffHoldsEveryLineOfBothSides", func(t *testing.T) {
		c := c.on(t)
		same := strings.Repeat("same\n", 1000)
		before, after := "+++ \n"+same+"old\n"+same+"@@ x\n", same+"new\nnewer\n"+same+"@@ x\n"
		path, _ := edited(c, before, after)
		sides := map[string]string{}
		for _, op := range c.post(path+"/artifacts/diff", between(2, 3)).is("degraded", `true`).at("ops").v.([]any) {
			for _, side := range []string{"oldLine", "newLine"} {
				if op.(object)[side] != nil {
					sides[side] += op.(object)["text"].(string) + "\n"
				}
			}
		}
		assert.Equal(t, map[string]string{"oldLine": before, "newLine": after}, sides)
	})

	t.Run("RestoreAtAGateLeavesItToBeDecided", func(t *testing.T) {
		c := c.on(t)
		path, id, task := c.waiting("wf")
		restore := func(version, next int) string {
			c.post(path+"/artifacts/restore", object{"nodeId": "a", "targetVersion": version}).has("", `{"ok": true, "newVersion": %d, "executionId": %q}`, next, id)
			tasks := c.get(path).is("status", `"waiting_review"`).is("nodeRunCount", `{"a": 1}`).at("reviewTasks").v.([]any)
			return value{t, tasks[len(tasks)-1]}.has("", `{"status": "pending", "artifactId": "a@v%d"}`, next).text("id")
		}
		restore(1, 2) // at the node's gate
		c.post(path+"/review", object{"taskId": task, "action": "edit", "content": "Worse."})
		task = restore(3, 4) // at the edge's
		restore(1, 5)
		c.post(path+"/review", object{"taskId": task, "action": "accept"})

		state := c.await(id, "completed")
		state.is("artifacts.a.4.content", "%q", state.text("artifacts.a.0.content"))
		inputs, err := c.svc.AttemptInputs(t.Context(), id, 2)
		require.NoError(t, err)
		assert.Equal(t, 5, inputs.Inputs[0].Artifact.Version, "the next node got the restored version")
		first(t, c.listen("?executionId="+id, "0").until("workflow.completed"), "artifact.restored a").is("payload", `{"nodeId": "a", "targetVersion": 1, "newVersion": 2}`)
	})

	t.Run("RestoreAfterTheEndGivesAPausedRework", func(t *testing.T) {
		c := c.on(t)
		path, _ := edited(c, "Second.", "Third.")
		id := c.post(path+"/artifacts/restore", object{"nodeId": "a", "targetVersion": 2}).is("newVersion", `4`).text("executionId")
		c.await(id, "paused").is("artifacts.a.3.content", `"Second."`).is("nodeRunCount", `{}`)
		first(t, c.listen("?executionId="+id, "").until("execution.paused"), "artifact.restored a").has("payload", `{"targetVersion": 2, "newVersion": 4}`)
		for _, wrong := range []object{nil, {"nodeId": "a", "targetVersion": 9}, {"nodeId": "x", "targetVersion": 1}} {
			c.call(400, "POST", path+"/artifacts/restore", wrong)
		}
	})
}
