package acp

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/agent"
	"baton/backend/agent/agenttest"
	"baton/backend/workspace"
)

// project returns a folder with a subfolder, and a link named out that leads outside.
func project(tb testing.TB) string {
	dir := tb.TempDir()
	require.NoError(tb, os.Mkdir(filepath.Join(dir, "sub"), 0o700))
	require.NoError(tb, os.Symlink(tb.TempDir(), filepath.Join(dir, "out")))
	return dir
}

func TestAccess(t *testing.T) {
	dir := project(t)
	edit := func(paths ...string) call { return call{kind: sdk.ToolKindEdit, paths: paths} }
	shell := func(input object) call { return call{kind: sdk.ToolKindExecute, input: input} }
	for name, c := range map[string]struct {
		call           call
		permission     string
		writer, reader bool // whether each may do it unasked
	}{
		"Read":          {call{kind: sdk.ToolKindRead, name: "view", input: object{"path": "/etc/hosts"}}, `use view with {"path":"/etc/hosts"}`, true, true},
		"Write":         {edit(dir+"/new/a.go", "new/a.go"), "write the file new/a.go", true, false},
		"WriteOutside":  {edit("a.go", "/etc/hosts"), "write the file a.go, /etc/hosts", false, false},
		"WriteSibling":  {edit(dir + "2/a.go"), "write the file " + dir + "2/a.go", false, false},
		"WriteUpward":   {edit("new/../../a"), "write the file " + dir + "/new/../../a", false, false},
		"WriteByLink":   {edit("out/a"), "write the file " + dir + "/out/a", false, false},
		"WriteAtHome":   {edit("~/a"), "write the file ~/a", false, false},
		"WriteUnnamed":  {call{kind: sdk.ToolKindEdit, title: "Patch"}, "use Patch", false, false},
		"Command":       {shell(object{"command": "go test", "description": "Test"}), "run: go test", true, false},
		"CommandAsList": {shell(object{"command": []any{"sh", "-c", "rm /a"}}), "run: sh -c 'rm /a'", false, false},
		"CommandBelow":  {shell(object{"command": "make", "directory": dir + "/sub"}), "run in sub: make", true, false},
		"CommandAway":   {shell(object{"command": "make", "cwd": "/srv"}), "run in /srv: make", false, false},
		"Fetch":         {call{kind: sdk.ToolKindFetch, name: "get", input: object{"url": "u", "description": "d"}}, `use get with {"url":"u"}`, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			permission, within := c.call.describe(agent.Turn{Dir: dir})
			assert.Equal(t, c.permission, permission)
			assert.Equal(t, c.writer, within, "writer")
			_, within = c.call.describe(agent.Turn{Dir: dir, ReadOnly: true})
			assert.Equal(t, c.reader, within, "reader")
		})
	}
	t.Run("AFolderReachedByALinkIsTheSame", func(t *testing.T) {
		link := filepath.Join(t.TempDir(), "link")
		require.NoError(t, os.Symlink(dir, link))
		name, inside := workspace.Locate(link, filepath.Join(dir, "a.go"))
		assert.True(t, inside)
		assert.Equal(t, "a.go", name)
	})
}

func TestStaysInside(t *testing.T) {
	dir := project(t)
	for _, command := range []string{
		"go test ./... 2>&1 | tee test.log", "make >/dev/null", "cp /etc/hosts .", "cd sub && touch ../a", "cd " + dir + " && rm -rf build/$NAME",
		"/usr/bin/grep -r x /usr/include", "sed -i 's/a/b/' a.go", "sed -n 1p /etc/hosts", "cat >a.sh <<EOF\nrm /a\nEOF", "echo 'rm /a'", "env A=1 go vet",
	} {
		assert.True(t, staysInside(command, dir, dir), command)
	}
	for _, command := range []string{
		"touch /a", "echo x >>~/.profile", `rm -rf "$HOME/a"`, "mv a ../a", "cp a out/", "cd .. && make", "cd && make", "sudo make install",
		"true && echo $(rm /a)", "bash -lc 'mkdir /a'", "timeout 5 /bin/rm /a", "sed -i 's/a/b/' /etc/hosts", "echo 'unclosed",
		"(cd sub && make) && touch ../a",
	} {
		assert.False(t, staysInside(command, dir, dir), command)
	}
}

func TestPermissions(t *testing.T) {
	request := func(kinds ...string) play {
		var options []any
		for _, kind := range kinds {
			options = append(options, object{"optionId": kind, "name": kind, "kind": kind})
		}
		toolCall := object{"toolCallId": "1", "kind": "execute", "rawInput": object{"command": "make"}}
		return prompted(step{Request: "session/request_permission", Params: object{"toolCall": toolCall, "options": options}})
	}
	usual := request("allow_always", "allow_once", "reject_always", "reject_once")

	t.Run("AreGrantedOnlyOnce", func(t *testing.T) {
		assert.Contains(t, perform(t, usual).Reply(), "allow_once")
	})
	t.Run("AreNeverGrantedForGood", func(t *testing.T) {
		a := perform(t, request("allow_always", "reject_always"))
		assert.Contains(t, a.Reply(), "cancelled")
		assert.Contains(t, a.Text(agent.Notice), "only once")
	})
	t.Run("AreRefusedWithNobodyToAsk", func(t *testing.T) {
		a := perform(t, usual, readOnly, func(turn *agent.Turn) { turn.Ask = nil })
		assert.Contains(t, a.Reply(), "reject_once")
		assert.Contains(t, a.Text(agent.Notice), "refused permission to run: make")
	})
	t.Run("AllGoToAPersonFromASandbox", func(t *testing.T) {
		rig := double(t, usual, Options{Sandboxed: true})
		turn := rig.Turn(t)
		person := agenttest.Attend(&turn)
		person.Answers <- agent.Answer{}
		assert.Contains(t, rig.Start(t, turn).Reply(), "allow_once")
		assert.Equal(t, "run: make", agenttest.Receive(t, person.Asked).Permission)
	})
	t.Run("AFailureToAskFailsTheTurn", func(t *testing.T) {
		a := perform(t, usual, readOnly, func(turn *agent.Turn) {
			turn.Ask = func(context.Context, agent.Question) (agent.Answer, error) { return agent.Answer{}, os.ErrClosed }
		})
		assert.ErrorIs(t, a.Failure(), os.ErrClosed)
		assert.NotContains(t, a.Text(agent.Text), "allow_once")
	})
	t.Run("ATurnDoesNotStartUnlessTheAgentWillAsk", func(t *testing.T) {
		modes := object{"currentModeId": "yolo", "availableModes": []any{object{"id": "default", "name": "Default"}}}
		a := perform(t, play{"session/new": {{Result: object{"sessionId": "s", "modes": modes}}}, "session/set_mode": {{Error: sdk.NewInternalError("locked")}}})
		assert.ErrorContains(t, a.Failure(), "could not switch to default: locked")
	})
	t.Run("AReaderThatWritesUnaskedIsHalted", func(t *testing.T) {
		write := object{"sessionUpdate": "tool_call", "toolCallId": "1", "kind": "edit", "status": "completed", "locations": []any{object{"path": "a.go"}}}
		a := perform(t, prompted(step{Update: write}, say("Done.")), readOnly)
		agenttest.RequireSetupError(t, a.Failure(), "changed a.go without asking")
		assert.Contains(t, a.Text(agent.Notice), "no mode in which it asks")
	})
}
