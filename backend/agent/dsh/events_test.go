package dsh

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/agent"
	"baton/backend/workflow"
)

// replay hands a run the events that follow its prompt, as pairs of type and data.
func replay(events ...[2]string) (*run, []agent.Event) {
	var reported []agent.Event
	r := newRun(nil, agent.Turn{}, func(e agent.Event) { reported = append(reported, e) }, 0)
	r.root, r.promptedAt = newSession(address{}), 1
	for seq, e := range append([][2]string{{"turn/start", `{}`}}, events...) {
		r.handleEvent(r.root, &event{Seq: seq, Type: e[0], Data: json.RawMessage(e[1])})
	}
	return r, reported
}

// These are events that the scripted model cannot readily draw from a host.
func TestEvents(t *testing.T) {
	const cost = `"usage": {"inputTokens": 1, "outputTokens": 2, "cacheReadTokens": 3, "cacheWriteTokens": 4}`
	const chunk = `{"chunk": {"type": "usage", ` + cost + `}}`
	for name, events := range map[string][][2]string{
		"CountsACallThatLeftNoMessage":       {{"assistant/chunk", chunk}, {"step/end", `{}`}},
		"CountsAFailedCallInTheCurrentLog":   {{"assistant/attempt", `{"stream": [{"type": "text-chunks"}, ` + chunk + `]}`}, {"step/end", `{}`}},
		"CountsASummaryOfTheConversation":    {{"compaction/summary", `{` + cost + `}`}},
		"CountsOnceWhatIsStreamedThenLogged": {{"assistant/chunk", chunk}, {"assistant/message", `{` + cost + `}`}, {"step/end", `{}`}},
	} {
		t.Run(name, func(t *testing.T) {
			_, reported := replay(events...)
			assert.Equal(t, []agent.Event{{Kind: agent.Usage, Tokens: workflow.Tokens{Input: 1, Output: 2, CacheRead: 3, CacheWrite: 4}}}, reported)
		})
	}

	for name, c := range map[string]struct {
		event [2]string
		says  string
	}{
		"FailsWhenItsAccessIsWidened":   {[2]string{"permission/preset", `{"preset": "danger-full-access"}`}, "outside Baton"},
		"FailsWhenSomeoneElseCancelsIt": {[2]string{"turn/end", `{"reason": {"kind": "aborted", "reason": {"kind": "user"}}}`}, "not by Baton"},
	} {
		t.Run(name, func(t *testing.T) {
			r, _ := replay(c.event)
			assert.ErrorContains(t, r.err, c.says)
		})
	}
}

func TestAnAnswerPastTheLimitIsRefusedForGood(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 2<<20)) }))
	defer server.Close()
	c := newClient(server.URL)
	defer c.close()
	c.most = 1 << 20
	err := c.call(t.Context(), "session.history", nil, nil)
	require.ErrorContains(t, err, "more than 1 MiB")
	assert.NotErrorIs(t, err, errUnreachable)
}
