package mcp_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"baton/app/mcp"
	"baton/backend/paths"
	"baton/backend/service"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// client is an agent's connection to a server, and the service as a person has it.
type client struct {
	*service.Service
	tb      testing.TB
	session *sdk.ClientSession
	dirs    paths.Dirs
	project string
}

func connect(tb testing.TB) *client {
	tb.Helper()
	c := &client{tb: tb, dirs: paths.Under(tb.TempDir()), project: tb.TempDir()}
	c.write(filepath.Join(c.dirs.Config, "config.yaml"), "agents: {dsh: {kind: dsh, command: [no-such-dsh]}}")
	c.Service = must(service.Open(tb.Context(), service.Options{Dirs: c.dirs}))
	tb.Cleanup(func() { require.NoError(tb, c.Close()) })
	return c.with(mcp.Options{Dir: c.project})
}

func (c client) with(options mcp.Options) *client {
	near, far := sdk.NewInMemoryTransports()
	served := must(mcp.NewServer(c.Service, options).Connect(c.tb.Context(), far, nil))
	c.session = must(sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(c.tb.Context(), near, nil))
	c.tb.Cleanup(func() {
		_ = c.session.Close()
		_ = served.Wait()
	})
	return &c
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (c *client) write(path, text string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.project, path)
	}
	require.NoError(c.tb, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(c.tb, os.WriteFile(path, []byte(text), 0o600))
	return path
}

type reply struct {
	service.Built
	OK                     bool
	Message, Next          string
	CanSave                bool   `json:"can_save"`
	ExecutionID            string `json:"execution_id"`
	Status, Slug, Column   string
	Document               string
	Waiting                []struct{ Review, Kind string }
	Outputs                []struct{ Node, Text string }
	Tasks, Drafts, Entries []map[string]any
	Workflows              []service.WorkflowSummary
	Executions             []service.ExecutionSummary

	refused bool
	text    string
}

// call takes the arguments as a format for JSON, so that their keys keep their order.
func (c *client) call(tool, arguments string, args ...any) (r reply) {
	c.tb.Helper()
	result, err := c.session.CallTool(c.tb.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(arguments, args...))})
	require.NoError(c.tb, err)
	r.refused, r.text = result.IsError, result.Content[0].(*sdk.TextContent).Text
	require.NoError(c.tb, json.Unmarshal(must(json.Marshal(result.StructuredContent)), &r))
	require.NotEmpty(c.tb, r.Message, "every answer says what happened")
	require.NotEmpty(c.tb, r.Next, "every answer says what comes next")
	return r
}

func (c *client) ok(tool, arguments string, args ...any) reply {
	c.tb.Helper()
	r := c.call(tool, arguments, args...)
	require.True(c.tb, r.OK && !r.refused, r.text)
	return r
}

func (c *client) refuses(because, tool, arguments string, args ...any) reply {
	c.tb.Helper()
	r := c.call(tool, arguments, args...)
	require.True(c.tb, r.refused && !r.OK && !r.Persisted, r.text)
	require.Contains(c.tb, r.Message, because)
	return r
}

// solo is a graph with one node, named it.
func solo(name, node string) string {
	return fmt.Sprintf(`{"name": %q, "nodes": {"start": {"type": "start"}, "it": %s, "end": {"type": "end"}},
		"edges": [{"from": "start", "to": "it"}, {"from": "it", "to": "end"}]}`, name, node)
}

func check(command string) string { return fmt.Sprintf(`{"type": "check", "run": %q}`, command) }

func (c *client) create(name, node string) string {
	c.tb.Helper()
	return c.ok("create_workflow", `{"graph": %s}`, solo(name, node)).WorkflowID
}

// enable does what a person does: looks at the change, and enables what was shown.
func (c *client) enable(id string) string {
	c.tb.Helper()
	require.NoError(c.tb, c.ApproveWorkflow(c.tb.Context(), id, must(c.WorkflowChange(c.tb.Context(), id)).Version))
	return id
}

// rerun returns a new draft of a saved workflow, in which its node runs another command.
func (c *client) rerun(id, command string) string {
	c.tb.Helper()
	return c.ok("edit_workflow", `{"workflow_id": %q, "ops": [{"op": "set", "node": "it", "key": "run", "value": %q}]}`, id, command).DraftID
}

func (c *client) source(id string) string { return must(c.Workflow(c.tb.Context(), id, 0)).Source }

func (c *client) watch(started reply) reply {
	c.tb.Helper()
	return c.ok("watch_execution", `{"execution_id": %q}`, started.ExecutionID)
}
