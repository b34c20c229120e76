//go:build unix

package rest_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/process"
	"baton/backend/testrig"
)

// The server is killed in the middle of an answer that another process is getting from DSH.
func TestAStreamGoesOnAcrossProcesses(t *testing.T) {
	t.Parallel()
	const reasoning, answer = "Let me think about it.", "# Result\n\nOne two three four five six seven eight nine ten."
	model := testrig.NewModel(t, testrig.Script{
		testrig.On("Writer", testrig.Say("No.")).Only(1),
		testrig.On("", testrig.Reply{Reasoning: reasoning, Text: answer, PaceMS: 30}.HeldUntil("go on")),
	})
	env, dir := testrig.Env(t, model), t.TempDir()
	baton := func(args ...string) (*exec.Cmd, *bufio.Reader) {
		cmd := exec.CommandContext(t.Context(), testrig.Headless(t), append(args, "--json")...)
		cmd.Env, cmd.Dir = env, dir
		cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, patience
		output, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() })
		return cmd, bufio.NewReader(output)
	}
	var tokens []string
	serving := func() (*exec.Cmd, *client) {
		cmd, output := baton("serve", "--port", "0")
		var printed struct {
			Port  json.Number
			Token string
		}
		require.NoError(t, json.NewDecoder(output).Decode(&printed))
		tokens = append(tokens, printed.Token)
		c := &client{tb: t, url: "http://127.0.0.1:" + printed.Port.String(), token: printed.Token, http: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
		return cmd, c
	}

	server, c := serving()
	s := c.listen("", "")
	d := with(definition("wf", "start>a", "a>end"), "nodes.1.outputContract", object{"requiredSections": []string{"Result"}})
	c.post("/workflows", with(d, "nodes.1.runtimeConfig", object{"retry": object{"enabled": true, "maxRetries": 1, "backoffMs": 1}}))
	driver, _ := baton("run", "wf")
	events := append(s.until("node.retrying"), s.next())
	require.NoError(t, server.Process.Kill())
	model.Release("go on")

	_, c = serving()
	events = append(events, c.listen("", s.last).until("workflow.completed")...)
	require.NoError(t, driver.Wait())
	assert.Equal(t, reasoning, said(events, "reasoning"))
	assert.Equal(t, "No."+answer, said(events, "text"))
	assert.NotEmpty(t, first(t, events, "node.retrying a").is("payload.attempt", `1`).text("payload.error"))
	lines := outline(events)
	assert.Equal(t, []string{"node.thinking a", "node.output_generated a", "node.completed a", "edge.triggered e2", "node.completed end", "workflow.completed"}, lines[len(lines)-6:])
	c.await(events[0].text("executionId"), "completed").is("outputs.a.0.tokenUsage", `{"prompt": 100, "completion": 7}`)
	c.get("/health").is("apiProxy", `true`)
	assert.NotEmpty(t, c.get("/models").text("0.id"))

	for _, root := range []string{process.Getenv(env, "HOME"), dir} {
		require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return nil //nolint:nilerr // it has gone meanwhile
			}
			content, _ := os.ReadFile(path)
			for _, token := range tokens {
				assert.False(t, bytes.Contains(content, []byte(token)), "%s holds the token", path)
			}
			return nil
		}))
	}
}
