package rest_test

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/paths"
	"baton/backend/service"
)

func worked(node string) []string {
	return []string{"node.started " + node, "node.output_generated " + node, "node.completed " + node}
}

func TestEvents(t *testing.T) {
	c := rehearsing(t)

	t.Run("OfAGatedRun", func(t *testing.T) {
		c := c.on(t)
		s := c.listen("", "")
		id := c.start(gated("wf_g"))
		events := append(s.until("review.requested"), s.next())
		task := first(t, events, "review.requested e2").text("payload.taskId")
		for _, cmd := range []string{"pause", "resume"} {
			c.post("/executions/"+id+"/control", object{"cmd": cmd})
		}
		c.post("/executions/"+id+"/review", object{"taskId": task, "action": "accept", "comment": "Good."})
		events = append(events, s.until("workflow.completed")...)

		assert.Equal(t, slices.Concat([]string{"workflow.started"}, worked("a"),
			[]string{"review.requested e2", "review.requested", "execution.paused", "execution.resumed", "review.requested", "review.resolved e2", "edge.triggered e2"},
			worked("b"), []string{"edge.triggered e3", "node.completed end", "workflow.completed"}), outline(events))
		artifact := c.get("/executions/" + id).text("artifacts.a.0.id")
		first(t, events, "workflow.started").has("", `{"executionId": %q, "workflowId": "wf_g"}`, id).is("payload", `null`)
		assert.InDelta(t, time.Now().UnixMilli(), events[0].at("timestamp").v, float64(patience.Milliseconds()))
		first(t, events, "node.started a").is("payload", `{"runIndex": 1}`)
		first(t, events, "node.output_generated a").is("payload", `{"runIndex": 1, "artifactId": %q}`, artifact)
		first(t, events, "node.completed a").has("payload", `{"runIndex": 1, "gated": true}`)
		first(t, events, "node.completed b").has("payload", `{"gated": false}`)
		first(t, events, "review.requested e2").has("payload", `{"artifactId": %q, "mode": "required"}`, artifact)
		first(t, events, "review.requested").is("payload", `{"waiting": [%q]}`, task)
		first(t, events, "review.resolved e2").is("payload", `{"action": "accept", "taskId": %q, "status": "accepted", "comment": "Good."}`, task)
		first(t, events, "edge.triggered e3").is("payload", `{"edgeId": "e3"}`)
		first(t, events, "node.completed end").is("payload", `{"sink": true}`)
	})

	t.Run("OfALoopWhoseExitIsTakenOnce", func(t *testing.T) {
		c := c.on(t)
		d := with(definition("wf_l", "start>a", "a>a", "a>end"), "loops", []object{{"loopId": "again", "nodeIds": []string{"a"}, "maxIterations": 2}})
		events := c.listen("?executionId="+c.start(d), "").until("workflow.completed")
		assert.Equal(t, slices.Concat([]string{"workflow.started", "loop.iteration a"}, worked("a"), []string{"edge.triggered e2", "loop.iteration a"}, worked("a"),
			[]string{"edge.skipped e2", "loop.terminated a", "edge.triggered e3", "node.completed end", "workflow.completed"}), outline(events))
		events[6].is("payload", `{"loopId": "again", "iteration": 2}`)
		first(t, events, "loop.terminated a").has("payload", `{"reason": "max iterations"}`)
	})

	t.Run("OfABranchADisabledNodeAndAHumanTask", func(t *testing.T) {
		c := c.on(t)
		d := definition("wf_b", "start>a", "a>off", "a>other", "off>sign", "sign>end", "other>end")
		for path, to := range (object{
			"nodes.1.routingMode": "agent", "edges.1.routingKey": "this", "edges.2.routingKey": "that", "nodes.2.disabled": true, "nodes.4.type": "human_task",
		}) {
			with(d, path, to)
		}
		id := c.start(d)
		s := c.listen("?executionId="+id, "")
		events := s.until("review.requested")
		task := first(t, events, "human_task.requested sign").is("payload.prompt", `"Write."`).text("payload.taskId")
		first(t, events, "edge.skipped e3").is("payload.edgeId", `"e3"`)
		first(t, events, "node.skipped off").is("payload", `{"reason": "disabled"}`)
		first(t, events, "review.requested").is("payload.waiting", "[%q]", task)
		c.post("/executions/"+id+"/human-task", object{"taskId": task, "content": "Signed.", "note": "In ink."})
		first(t, s.until("workflow.completed"), "human_task.completed sign").
			is("payload", `{"taskId": %q, "artifactId": %q, "note": "In ink."}`, task, c.get("/executions/"+id).text("artifacts.sign.0.id"))
	})

	t.Run("OfEachEnding", func(t *testing.T) {
		c := c.on(t)
		path, id, task := c.waiting("wf_g")
		c.post(path+"/review", object{"taskId": task, "action": "terminate"})
		first(t, c.listen("?executionId="+id, "").until("workflow.terminated"), "workflow.terminated").is("payload", `{"reason": "review terminated"}`)

		path, id, _ = c.waiting("wf_g")
		c.post(path+"/control", object{"cmd": "stop"})
		c.listen("?executionId="+id, "").next().has("", `{"type": "workflow.terminated", "payload": {"reason": "user stop"}}`)

		id = c.start(with(linear("wf_t"), "edges.1.review", object{"enabled": true, "mode": "required", "timeout": 1, "onTimeout": "fail"}))
		events := c.listen("?executionId="+id, "0").until("workflow.failed")
		first(t, events, "review.timeout e2").is("payload.onTimeout", `"fail"`)
		first(t, events, "workflow.failed").is("payload.code", `"review_timeout"`)
		c.await(id, "failed").is("error.code", `"review_timeout"`).is("auditLog.*.action", `["request", "timeout"]`)
	})

	t.Run("ANewStreamHasNoPastAndAFilteredOneNoOtherExecution", func(t *testing.T) {
		c := c.on(t)
		path, id, _ := c.waiting("wf_g")
		all, one := c.listen("", ""), c.listen("?executionId="+id, "")
		one.until("review.requested")
		one.next()
		other := c.start(linear("wf_o"))
		assert.Equal(t, other, all.until("workflow.completed")[0].text("executionId"))
		c.post(path+"/control", object{"cmd": "pause"})
		one.next().has("", `{"type": "execution.paused", "executionId": %q}`, id)
	})

	t.Run("AnIDThatIsNoneIsRefused", func(t *testing.T) {
		for _, id := range []string{"abc", "1~2", "-1", "1~1.0.0"} {
			response := c.on(t).send(t.Context(), "GET", "/events", nil, "Last-Event-ID", id)
			assert.Equal(t, 400, response.StatusCode, id)
			assert.NoError(t, response.Body.Close())
		}
	})
}

// ended reads until that many executions have completed, and gives each one's events.
func (s *stream) ended(count int) map[string][]string {
	events := map[string][]string{}
	for count > 0 {
		data := s.nextData()
		_, rest, _ := strings.Cut(data, `"executionId":"`)
		id, _, _ := strings.Cut(rest, `"`)
		if events[id] = append(events[id], data); strings.Contains(data, `"workflow.completed"`) {
			count--
		}
	}
	return events
}

func TestReplay(t *testing.T) {
	c := rehearsing(t)
	c.post("/workflows", gated("wf"))
	live := c.listen("", "")
	opening := live.last
	var paths []string
	for range 3 {
		path, _, _ := c.waiting("wf")
		paths = append(paths, path)
	}
	for _, path := range slices.Backward(paths) {
		c.post(path+"/review-all", object{"action": "accept"})
	}
	var events []message
	for range paths {
		events = append(events, live.until("workflow.completed")...)
	}
	rest := func(from int) (map[string][]any, int) {
		byExecution := map[string][]any{}
		for _, m := range events[from:] {
			byExecution[m.text("executionId")] = append(byExecution[m.text("executionId")], m.v)
		}
		return byExecution, len(events) - from
	}
	requireRest := func(c *client, id string, from int) {
		expected, count := rest(from)
		s, actual := c.listen("", id), map[string][]any{}
		defer s.close()
		for range count {
			m := s.next()
			actual[m.text("executionId")] = append(actual[m.text("executionId")], m.v)
		}
		require.Equal(t, expected, actual, "after %s", id)
	}

	c.shutDown()
	c = serve(t, service.Options{Dirs: c.dirs, Rehearse: true})
	requireRest(c, opening, 0)
	for i, m := range events {
		requireRest(c, m.id, i+1)
	}

	for _, path := range paths {
		c.call(200, "DELETE", path, nil)
	}
	s := c.listen("", events[0].id)
	foreign := c.listen("", "999")
	id := c.run("wf")
	assert.Equal(t, id, s.next().text("executionId"), "deleted executions are passed over")
	assert.Equal(t, id, foreign.next().text("executionId"), "an id from other data counts from now")
}

func TestTwoHundredStreamsMissNothing(t *testing.T) {
	c := rehearsing(t)
	const length, runs = 10, 3
	c.post("/workflows", chain("wf", length))
	streams := make([]*stream, 200)
	for i := range streams {
		streams[i] = c.listen("", "")
	}
	for range runs {
		c.run("wf")
	}
	expected := streams[0].ended(runs)
	require.Len(t, expected, runs)
	for _, events := range expected {
		require.Len(t, events, 4*length+3)
	}
	for _, s := range streams[1:] {
		require.Equal(t, expected, s.ended(runs))
	}
}

// BenchmarkStreams times a rehearsal from its request to its end. The readers share the server's cores.
func BenchmarkStreams(b *testing.B) {
	for _, length := range []int{100, 1000} {
		for _, count := range []int{0, 1, 200} {
			b.Run(fmt.Sprintf("chain_of_%d_with_%d_streams", length, count), func(b *testing.B) {
				c := serve(b, service.Options{Dirs: paths.Under(b.TempDir()), Rehearse: true})
				c.post("/workflows", chain("wf", length))
				var readers sync.WaitGroup
				defer readers.Wait()
				for i := range count {
					s := c.listen("", "")
					defer s.close()
					if i > 0 { // the first stalls
						readers.Go(func() { _, _ = io.Copy(io.Discard, s.lines) })
					}
				}
				for b.Loop() {
					var started struct{ ExecutionID string }
					response := c.send(b.Context(), "POST", "/workflows/wf/run", nil)
					require.NoError(b, json.NewDecoder(response.Body).Decode(&started))
					require.NoError(b, response.Body.Close())
					_, err := c.svc.Wait(b.Context(), started.ExecutionID)
					require.NoError(b, err)
				}
			})
		}
	}
}
