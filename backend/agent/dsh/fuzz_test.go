package dsh

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/agent"
)

// FuzzFrames holds that a message of either wire is at most one piece of news, that an event which
// comes again changes nothing, and that no usage gives tokens back to a budget.
func FuzzFrames(f *testing.F) {
	var legacy, current string
	for _, e := range []string{
		`{"type":"turn/start","seq":1,"data":{}}`,
		`{"type":"assistant/chunk","seq":2,"data":{"chunk":{"type":"text-delta","text":"Do"}}}`,
		`{"type":"tool/call","seq":3,"data":{"callId":"c","name":"bash","arguments":"{}"}}`,
		`{"type":"approval/asked","seq":4,"data":{"id":"a","callId":"c"}}`,
		`{"type":"approval/decided","seq":5,"data":{"id":"a","outcome":"rejected"}}`,
		`{"type":"tool/result","seq":6,"data":{"message":{"source":{"callId":"c"},"content":[{"type":"text","text":"[exit code: 1]"}]}}}`,
		`{"type":"assistant/message","seq":7,"data":{"message":{"content":[{"type":"text","text":"Done"}]},"usage":{"inputTokens":4,"outputTokens":-2}}}`,
		`{"type":"turn/end","seq":8,"data":{"reason":{"kind":"error","error":{"code":"AUTH"}}}}`,
	} {
		legacy += `{"payload":{"type":"session/event","sessionId":"s","event":` + e + "}}\n"
		current += `{"type":"item","streamId":"1","value":{"type":"event","event":` + e + "}}\n"
	}
	f.Add([]byte(legacy))
	f.Add([]byte(`{"type":"item","streamId":"1","value":{"type":"snapshot","header":{"version":4}}}` + "\n" + current))
	f.Add([]byte(`{"rpcId":"r","payload":{"type":"question/requested","sessionId":"s","questions":[{"id":"q"}]}}
{"payload":{"type":"host/session-added","sessionId":"t","parentSessionId":"s","origin":"subagent"}}
{"type":"item","streamId":"host","value":{"type":"waterfall","event":"approval/request","eventId":"e","agentId":"s","request":{"callId":"c"}}}
{"type":"item","streamId":"host","value":{"type":"cancel","eventId":"e"}}
{"type":"item","streamId":"host","value":{"event":"api-session/status","args":["s",true]}}
{"type":"item","streamId":"1/jobs","value":{"type":"rows","jobs":[{"id":"j","status":"running"}]}}`))

	f.Fuzz(func(t *testing.T, messages []byte) {
		s := &stream{id: "1", session: "s", opened: make(chan struct{})}
		m := &mux{owners: map[string]string{}, streams: map[string]*stream{s.id: s, s.id + jobsSuffix: s}}
		reported := 0
		r := newRun(nil, agent.Turn{}, func(e agent.Event) {
			reported++
			require.GreaterOrEqual(t, min(e.Tokens.Input, e.Tokens.Output, e.Tokens.CacheRead, e.Tokens.CacheWrite), int64(0))
		}, 0)
		r.root, r.promptedAt = newSession(address{session: "s"}), 1
		for message := range bytes.Lines(messages) {
			news, known := legacyFrame(message)
			if !known {
				news, _ = m.frame(message)
			}
			pieces := 0
			for _, set := range []bool{news.event != nil, news.delta != nil, news.request != nil, news.withdrawn != "", news.child != "", news.jobs != nil, news.working != nil} {
				if set {
					pieces++
				}
			}
			require.LessOrEqual(t, pieces, 1)
			if news.request != nil {
				require.Equal(t, news.session, news.request.session)
			}
			if news.event != nil {
				r.handleEvent(r.root, news.event)
				want := []any{reported, r.reply, r.err}
				r.handleEvent(r.root, news.event)
				require.Equal(t, want, []any{reported, r.reply, r.err})
			}
		}
	})
}
