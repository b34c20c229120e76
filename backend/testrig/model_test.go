package testrig

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/process"
)

func TestScript(t *testing.T) {
	model := NewModel(t, Script{
		On("", Say("anything")),
		On("flaky", Say("fails")).Only(1),
		On("flaky", Say("works")),
		On("code", Say("first"), Say("second")),
		On("review", Say("reviewed")),
	})
	user := func(text string) Message { return Message{"user", text} }
	said := Message{Role: "assistant"}
	for _, c := range []struct {
		conversation []Message
		want         string
	}{
		{[]Message{user("hello")}, "anything"},
		{[]Message{user("flaky")}, "fails"},
		{[]Message{user("flaky")}, "works"},
		{[]Message{user("code"), user("context that the agent adds")}, "first"},
		{[]Message{user("code"), said, user("again")}, "second"},
		{[]Message{user("code"), said, said, said}, "second"},
		{[]Message{user("code"), said, user("review")}, "reviewed"},
	} {
		reply, _, _ := model.answer(Request{Messages: c.conversation, Tools: []string{"bash"}})
		assert.Equal(t, c.want, reply.Text, c.conversation)
	}
}

func TestSteeringOverHTTP(t *testing.T) {
	model := NewModel(t, nil)
	send := func(verb, path, body string) string {
		request, err := http.NewRequestWithContext(t.Context(), verb, model.URL+path, strings.NewReader(body))
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return string(text)
	}

	assert.Contains(t, send(http.MethodPut, "/script", `[{"prompt": "x"}]`), "prompt")
	send(http.MethodPut, "/script", `[{"replies": [{"hold": "go", "calls": [{"tool": "write", "args": {}}]}]}]`)
	send(http.MethodPost, "/release/go", "")
	assert.Contains(t, send(http.MethodPost, "/v1/chat/completions",
		`{"messages": [{"role": "user", "content": [{"text": "in parts"}]}], "tools": [{"function": {"name": "write_file"}}]}`), `"name":"write_file"`)
	assert.Contains(t, send(http.MethodGet, "/requests", ""), "in parts")
}

func TestEnv(t *testing.T) {
	t.Setenv("DEEPSEEK_API_KEY", "real")
	t.Setenv("DSH_SESSION_ID", "outer")
	Setenv(t, Env(t, NewModel(t, nil)))
	env := BareEnv(t)

	assert.Empty(t, process.Getenv(env, "DEEPSEEK_API_KEY"))
	assert.Empty(t, process.Getenv(env, "DSH_SESSION_ID"))
	_, err := process.LookPath(env, "dsh")
	assert.Error(t, err)
}
