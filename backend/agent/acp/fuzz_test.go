package acp

import (
	"bytes"
	"context"
	"encoding/json"
	"testing"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/stretchr/testify/require"

	"baton/backend/agent"
)

// FuzzMessages holds that, whatever an agent prints, a reader whom nobody answers gets leave only to
// look, and only once; that no result comes before its call; and that no usage gives tokens back.
func FuzzMessages(f *testing.F) {
	updated := func(update string) string {
		return `{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":` + update + "}}\n"
	}
	asked := func(call string) string {
		return `{"jsonrpc":"2.0","id":1,"method":"session/request_permission","params":{"sessionId":"s","toolCall":` + call +
			`,"options":[{"optionId":"a","name":"","kind":"allow_always"},{"optionId":"o","name":"","kind":"allow_once"},{"optionId":"r","name":"","kind":"reject_once"}]}}` + "\n"
	}
	f.Add([]byte("A banner\n" + updated(`{"sessionUpdate":"agent_message_chunk","content":{"text":"Hi"},"_meta":{"usage":{"inputTokens":5,"outputTokens":-1,"cachedReadTokens":2}}}`)))
	f.Add([]byte(updated(`{"sessionUpdate":"tool_call","toolCallId":"c","kind":"edit","locations":[{"path":"../a"}]}`) + asked(`{"toolCallId":"c"}`) +
		updated(`{"sessionUpdate":"tool_call_update","toolCallId":"c","status":"completed","content":[{"path":"a"}]}`)))
	f.Add([]byte(asked(`{"toolCallId":"c","kind":"execute","rawInput":{"command":["rm","a"],"cwd":"/"}}`) + asked(`{"toolCallId":"d","kind":"read"}`)))
	f.Add([]byte(`{"jsonrpc":"2.0","id":2,"method":"elicitation/create","params":{"sessionId":"s","mode":"form","requestedSchema":{"properties":{"a":{"enum":["b"]}}}}}`))
	dir := f.TempDir()

	f.Fuzz(func(t *testing.T, printed []byte) {
		p := &peer{output: newOutput(), runs: map[sdk.SessionId]*run{}}
		announced := map[string]bool{}
		r := newRun(t.Context(), p, agent.Turn{Dir: dir, ReadOnly: true}, func(e agent.Event) {
			announced[e.Call] = announced[e.Call] || e.Kind == agent.ToolCall
			require.True(t, e.Kind != agent.ToolResult || announced[e.Call])
			require.GreaterOrEqual(t, min(e.Tokens.Input, e.Tokens.Output, e.Tokens.CacheRead, e.Tokens.CacheWrite), int64(0))
		})
		p.options.Command, p.runs["s"], r.live = []string{"agent"}, r, true

		var sifted bytes.Buffer
		unheld, release := context.WithCancel(t.Context())
		release() // so that it does not wait for updates to be handled
		_ = p.output.sift(unheld, bytes.NewReader(printed), &sifted)
		for line := range bytes.Lines(sifted.Bytes()) {
			var message struct {
				Method string
				Params json.RawMessage
			}
			require.NoError(t, json.Unmarshal(line, &message))
			answer, _ := p.handle(t.Context(), message.Method, message.Params)
			if form, ok := answer.(formResponse); ok {
				require.NotEqual(t, "accept", form.Action)
			}
			if given, ok := answer.(permissionResponse); ok && given.Outcome.Selected != nil {
				var request permissionRequest
				require.NoError(t, json.Unmarshal(message.Params, &request))
				if refusal := request.pick(sdk.PermissionOptionKindRejectOnce).Outcome; refusal.Selected == nil || refusal.Selected.OptionId != given.Outcome.Selected.OptionId {
					require.Equal(t, request.pick(sdk.PermissionOptionKindAllowOnce), given)
					require.Contains(t, []sdk.ToolKind{sdk.ToolKindRead, sdk.ToolKindSearch, sdk.ToolKindThink}, r.calls[request.ToolCall.ToolCallID].kind)
				}
			}
		}
	})
}
