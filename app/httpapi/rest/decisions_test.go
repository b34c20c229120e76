package rest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// waiting runs a workflow up to its first review.
func (c *client) waiting(workflow string) (path, id, task string) {
	c.tb.Helper()
	id = c.run(workflow)
	return "/executions/" + id, id, c.await(id, "waiting_review").text("reviewTasks.0.id")
}

func TestReviews(t *testing.T) {
	c := rehearsing(t)
	c.post("/workflows", gated("wf"))

	t.Run("Accept", func(t *testing.T) {
		c := c.on(t)
		path, id, task := c.waiting("wf")
		state := c.get(path)
		state.has("reviewTasks.0", `{"executionId": %q, "edgeId": "e2", "sourceNodeId": "a", "targetNodeIds": ["b"], "artifactId": %q, "status": "pending", "comment": null}`,
			id, state.text("artifacts.a.0.id")).is("edgeState.e2", `{"passable": false, "reviewTaskId": %q}`, task).
			is("nodeStates.a.status", `"waiting_review"`).is("nodeStates.b.status", `"idle"`)
		c.post(path+"/review", object{"taskId": task, "action": "accept"}).is("", `{"ok": true, "taskStatus": "accepted"}`)
		state = c.await(id, "completed").is("edgeState.e2.passable", `true`).is("auditLog.*.action", `["request", "accept"]`).is("auditLog.*.operator", `["system", "human"]`)
		assert.Regexp(t, isoTime, state.text("reviewTasks.0.resolvedAt"))
		c.call(400, "POST", path+"/review", object{"taskId": task, "action": "accept"})
	})

	t.Run("RejectRunsTheProducerAgainAndNothingAfterIt", func(t *testing.T) {
		c := c.on(t)
		path, id, task := c.waiting("wf")
		c.call(400, "POST", path+"/review", object{"taskId": task, "action": "reject"})
		c.post(path+"/control", object{"cmd": "pause"})
		c.post(path+"/review", object{"taskId": task, "action": "reject", "comment": "Too long."}).is("taskStatus", `"rejected"`)
		c.get(path).has("pendingFeedback.a", `{"instruction": "Too long.", "reviewId": %q}`, task)
		c.post(path+"/control", object{"cmd": "resume"})
		c.await(id, "waiting_review").is("reviewTasks.*.status", `["rejected", "pending"]`).is("reviewTasks.0.comment", `"Too long."`).
			has("", `{"nodeRunCount": {"a": 2}, "pendingFeedback": {}}`).is("artifacts.a.*.version", `[1, 2]`)
	})

	for _, action := range []string{"edit", "accept_after_edit"} {
		t.Run(action, func(t *testing.T) {
			c := c.on(t)
			path, id, task := c.waiting("wf")
			c.call(400, "POST", path+"/review", object{"taskId": task, "action": action})
			c.post(path+"/review", object{"taskId": task, "action": action, "content": "Mine.", "comment": "Better."}).is("taskStatus", `"accepted"`)
			c.await(id, "completed").is("outputs.a.*.content", `["Mine."]`).has("auditLog.1", `{"fromVersion": 1, "toVersion": 2, "comment": "Better."}`).
				has("artifacts.a.1", `{"content": "Mine.", "version": 2, "parentVersion": 1, "createdBy": "human", "reviewComment": "Better."}`)
		})
	}

	t.Run("Terminate", func(t *testing.T) {
		c := c.on(t)
		path, id, task := c.waiting("wf")
		c.post(path+"/review", object{"taskId": task, "action": "terminate"}).is("taskStatus", `"terminated"`)
		c.await(id, "terminated").is("error.code", `"review_terminated"`)
		c.get("/executions").is("0.status", `"terminated"`)
	})

	t.Run("MistakesAre400", func(t *testing.T) {
		c := c.on(t)
		path, _, task := c.waiting("wf")
		other, _, _ := c.waiting("wf")
		c.call(400, "POST", "/executions/none/review", object{"taskId": task, "action": "accept"})
		c.call(400, "POST", other+"/review", object{"taskId": task, "action": "accept"})
		c.call(400, "POST", path+"/review", object{"taskId": task, "action": "approve"})
		c.call(400, "POST", path+"/human-task", object{"taskId": task, "content": "Done."})
		c.call(400, "POST", path+"/review-all", object{"action": "terminate"})
		c.call(400, "POST", "/executions/none/review-all", object{"action": "accept"})
		c.get(path).is("reviewTasks.*.status", `["pending"]`)
	})

	t.Run("AGateOnANodeAllowsOnlyItsActions", func(t *testing.T) {
		c := c.on(t)
		c.post("/workflows", with(linear("wf_node"), "nodes.1.review", object{"enabled": true, "mode": "required", "allowedActions": []string{"accept"}}))
		path, id, task := c.waiting("wf_node")
		c.get(path).has("reviewTasks.0", `{"edgeId": "__node__", "targetNodeIds": []}`)
		c.call(400, "POST", path+"/review", object{"taskId": task, "action": "reject", "comment": "No."})
		c.post(path+"/review", object{"taskId": task, "action": "accept"})
		c.await(id, "completed")
	})

	t.Run("AllAtOnce", func(t *testing.T) {
		c := c.on(t)
		c.post("/workflows", with(with(definition("wf_two", "start>a", "a>b", "a>c", "b>end", "c>end"), "edges.1.review", gate), "edges.2.review", gate))
		path, id, _ := c.waiting("wf_two")
		c.post(path+"/review-all", object{"action": "reject"}).is("ok", `true`)
		c.await(id, "waiting_review").is("nodeRunCount", `{"a": 2}`)
		c.post(path+"/review-all", object{"action": "accept"}).is("", `{"ok": true, "processed": 2}`)
		c.await(id, "completed")
	})

	t.Run("WhatIsNoGateIsAcceptedOnlyByItsKind", func(t *testing.T) {
		c := c.on(t)
		c.post("/workflows", with(definition("wf_way", "start>a", "a>b", "a>c", "b>end", "c>end"), "nodes.1.routingMode", "human"))
		path, id, task := c.waiting("wf_way")
		c.get(path).is("reviewTasks.0.kind", `"route"`).is("reviewTasks.0.choices.*.id", `["b", "c"]`)
		c.post(path+"/review-all", object{"action": "accept"}).is("processed", `0`)
		c.call(400, "POST", path+"/review", object{"taskId": task, "action": "accept", "choice": "c"})
		c.post(path+"/review", object{"taskId": task, "action": "accept", "choice": "c", "kind": "route"})
		c.await(id, "completed").is("nodeStates.b.status", `"skipped"`).is("edgeState.e2.passable", `false`)
	})

	t.Run("HumanTask", func(t *testing.T) {
		c := c.on(t)
		c.post("/workflows", with(with(linear("wf_h"), "nodes.2.type", "human_task"), "nodes.2.metadata", object{"taskPrompt": "Sign it."}))
		for _, note := range []any{nil, "In ink."} {
			id := c.run("wf_h")
			path := "/executions/" + id
			task := c.await(id, "waiting_human").is("nodeStates.b.status", `"waiting_human"`).is("reviewTasks", `[]`).
				has("humanTasks.0", `{"executionId": %q, "nodeId": "b", "prompt": "Sign it.", "status": "pending", "content": null, "note": null}`, id).text("humanTasks.0.id")
			c.get("/executions").is("0.status", `"waiting_human"`)
			c.call(400, "POST", path+"/human-task", object{"taskId": task, "content": " \n"})
			c.call(400, "POST", path+"/review", object{"taskId": task, "action": "accept"})
			c.post(path+"/human-task", object{"taskId": task, "content": "Signed.", "note": note}).is("", `{"ok": true, "taskStatus": "completed"}`)
			state := c.await(id, "completed").has("humanTasks.0", `{"status": "completed", "content": "Signed."}`).is("stepCount", `3`).
				is("outputs.b.*.content", `["Signed."]`).is("artifacts.b.0.createdBy", `"human"`)
			assert.Equal(t, note, state.at("humanTasks.0.note").v)
			c.call(400, "POST", path+"/human-task", object{"taskId": task, "content": "Twice."})
		}
	})
}
