//go:build unix

package rest_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/testrig"
)

func solo(keys string) string {
	return "nodes: {start: {type: start}, end: {type: end}, work: {" + keys + "}}\nedges: [{from: start, to: work}, {from: work, to: end}]"
}

func said(messages []message, kind string) string {
	var text strings.Builder
	for _, m := range messages {
		if m.text("type") == "node.thinking" && m.text("payload.deltaKind") == kind {
			text.WriteString(m.text("payload.delta"))
		}
	}
	return text.String()
}

func TestWithChecks(t *testing.T) {
	env := testrig.BareEnv(t)
	testrig.Setenv(t, env)
	c := serve(t, service.Options{Dirs: testrig.Dirs(env)})

	t.Run("ThereAreNoModelsWithoutAnAgent", func(t *testing.T) {
		c.on(t).call(404, "GET", "/models", nil)
		c.on(t).get("/health").has("", `{"apiProxy": false, "mock": false}`)
	})

	t.Run("AnotherSystemsFolderIsNotReplacedByTheServers", func(t *testing.T) {
		c := c.on(t)
		c.post("/workflows", with(linear("wf_far"), "settings", object{"workspaceDir": "D:/app"})).is("notes.*.code", `["foreign_folder"]`)
		assert.Contains(t, c.call(400, "POST", "/workflows/wf_far/run", nil).text("error"), "D:/app")
		c.await(c.post("/workflows/wf_far/run", object{"rehearse": true}).text("executionId"), "completed")
	})

	t.Run("AStalledReaderHoldsUpNothingAndMissesNothing", func(t *testing.T) {
		c := c.on(t)
		const size = 12 << 20 // more than the sockets hold
		stalled := c.listen("", "")
		id := c.run(c.native(t.TempDir(), solo(`type: check, run: "head -c `+strconv.Itoa(size)+` /dev/zero | tr '\\0' x"`)))
		_, err := c.svc.Wait(t.Context(), id)
		require.NoError(t, err)
		total := 0
		for _, data := range stalled.ended(1)[id] {
			_, delta, _ := strings.Cut(data, `"delta":"`)
			total += max(strings.IndexByte(delta, '"'), 0)
		}
		assert.Equal(t, size, total)
	})

	t.Run("AFailure", func(t *testing.T) {
		c := c.on(t)
		id := c.run(c.native(t.TempDir(), solo(`type: check, run: "echo broken; exit 3"`)))
		events := c.listen("?executionId="+id, "").until("workflow.failed")
		assert.Equal(t, []string{"workflow.started", "node.started work", "node.thinking work", "node.failed work", "workflow.failed"}, outline(events))
		assert.Contains(t, events[3].text("payload.error"), "exit code 3")
		events[4].is("payload", `{"nodeId": "work"}`)
		c.await(id, "failed").has("error", `{"code": "node_failed", "nodeId": "work"}`).is("nodeStates.work.status", `"failed"`)
		c.get("/frames").is("count", `1`).is("frames.0.type", `"text"`).is("frames.0.event.text", `"broken\n"`)
	})

	t.Run("AStopAfterANewStreamHasJoined", func(t *testing.T) {
		c := c.on(t)
		id := c.run(c.native(t.TempDir(), solo(`type: check, run: "echo begun; sleep 60"`)))
		c.listen("?executionId="+id, "").until("node.thinking")
		late := c.listen("", "")
		c.post("/executions/"+id+"/control", object{"cmd": "stop"})
		late.next().has("", `{"type": "node.failed", "payload": {"reason": "stopped by user", "runIndex": 1}}`)
		c.await(id, "cancelled").is("nodeStates.work.status", `"cancelled"`)
	})

	t.Run("Code", func(t *testing.T) {
		c, dir := c.on(t), t.TempDir()
		write := func(name, text string) {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
		write("old.go", "gone\n")
		write("main.go", "one\ntwo\n")
		path, id, task := c.waiting(c.native(dir, solo(`type: check, review: true, run: "rm old.go; echo three >> main.go; echo fresh > new.go"`)))
		c.get(path).has("codeArtifacts.work.0", `{"kind": "code", "version": 1}`).is("codeArtifacts.work.0.files.*.path", `["main.go", "new.go", "old.go"]`)
		path += "/artifacts/code-"
		work := object{"nodeId": "work"}
		c.post(path+"diff", work).is("files.*.status", `["modified", "added", "removed"]`).is("files.*.added", `[1, 1, 0]`).is("files.*.removed", `[0, 0, 1]`).
			is("files.0.result.ops.*.type", `["same", "same", "add"]`)

		edit := func(name, content string) object {
			return object{"nodeId": "work", "comment": "Tidier.", "files": []object{{"path": name, "content": content, "language": "go"}, {"path": "main.go", "content": ""}}}
		}
		for _, wrong := range []object{nil, edit("other.go", "x"), edit("../outside.go", "x"), edit("old.go", "x")} {
			c.call(400, "POST", path+"edit", wrong)
		}
		s := c.listen("", "")
		edited := c.post(path+"edit", edit("new.go", "mine\n")).has("", `{"ok": true, "newVersion": 2}`)
		s.next().is("type", `"artifact.edited"`).is("payload", `{"nodeId": "work", "kind": "code", "newVersion": 2, "files": 3}`)
		s.next().is("type", `"review.requested"`).is("payload.taskId", "%q", edited.text("taskId"))
		content, _ := os.ReadFile(filepath.Join(dir, "new.go"))
		assert.Equal(t, "mine\n", string(content))

		c.post(path+"diff", work).has("", `{"from": {"version": 1, "createdBy": "agent"}, "to": {"version": 2, "createdBy": "human"}}`).
			is("files.*.status", `["unchanged", "modified", "unchanged"]`).is("files.0.result", `null`)
		c.post(path+"file", object{"nodeId": "work", "path": "new.go"}).is("", `{"path": "new.go", "content": "mine\n", "version": 2}`)
		c.post(path+"file", object{"nodeId": "work", "path": "new.go", "version": 1}).is("content", `"fresh\n"`)
		c.call(404, "POST", path+"file", object{"nodeId": "work", "path": "other.go"})
		c.call(400, "POST", path+"file", work)
		c.call(404, "POST", path+"diff", object{"nodeId": "work", "toVersion": 9})
		c.call(400, "POST", path+"diff", nil)

		write("new.go", "by hand\n")
		c.call(400, "POST", path+"edit", edit("new.go", "over it\n"))
		for _, stale := range []string{task, edited.text("taskId")} {
			c.call(400, "POST", "/executions/"+id+"/review", object{"taskId": stale, "action": "accept"})
		}
		c.post("/executions/"+id+"/review-all", object{"action": "accept"}).is("processed", `1`)
		c.await(id, "completed")
		c.post(path+"file", object{"nodeId": "work", "path": "new.go"}).is("content", `"by hand\n"`)
	})
}
