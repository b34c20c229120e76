package dsh

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// doubleSocket is one client's /api/remote.mux.
type doubleSocket struct {
	*double
	ctx    context.Context
	socket *websocket.Conn
	id     string

	lock     sync.Mutex
	streams  map[string]*doubleStream
	requests map[string]object
	jobs     map[string]any
}

type doubleStream struct {
	endpoint, session string
	deltas, streaming bool
	cursor            float64
}

func (d *double) serveSocket(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	s := &doubleSocket{
		double: d, ctx: ctx, socket: must(websocket.Accept(w, r, nil)), id: rand.Text(),
		streams: map[string]*doubleStream{}, requests: map[string]object{}, jobs: map[string]any{},
	}
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.clients, s.id)
		_ = s.socket.CloseNow()
	}()
	go s.heartbeat()
	for {
		kind, text, err := s.socket.Read(ctx)
		if err != nil {
			return
		}
		var message object
		if kind != websocket.MessageText || json.Unmarshal(text, &message) != nil || !s.obey(message) {
			_ = s.socket.Close(websocket.StatusPolicyViolation, "invalid message")
			return
		}
	}
}

func (s *doubleSocket) heartbeat() {
	const interval = 2 * time.Second
	for s.ctx.Err() == nil {
		time.Sleep(interval)
		ctx, cancel := context.WithTimeout(s.ctx, 2*interval)
		if s.socket.Ping(ctx) != nil {
			_ = s.socket.CloseNow()
		}
		cancel()
	}
}

func (s *doubleSocket) obey(message object) bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	id, endpoint := at[string](message, "streamId"), at[string](message, "endpoint")
	if message["type"] == "cancel" {
		delete(s.streams, id)
		return hasKeys(message, "type streamId")
	}
	if message["type"] != "open" || !hasKeys(message, "type streamId endpoint payload") || id == "" || s.streams[id] != nil || streamSignatures[endpoint] == "" {
		return false
	}
	args := at[object](message, "payload", "args")
	refused := check(endpoint, args)
	if refused == nil {
		refused = s.open(id, &doubleStream{endpoint: endpoint}, at[object](args, "request"))
	}
	if refused != nil {
		_ = wsjson.Write(s.ctx, s.socket, object{"type": "error", "streamId": id, "error": refused["error"]})
	}
	return true
}

func (s *doubleSocket) open(id string, stream *doubleStream, request object) (refused object) {
	switch stream.endpoint {
	case "$events":
		s.mu.Lock()
		s.clients[s.id] = s
		s.mu.Unlock()
		s.relay("mux")
		s.relay("host")
		s.item(id, object{"type": "ready", "clientId": s.id, "host": object{"home": s.home}})
	case "job/list":
		stream.session = at[string](request, "sessionId")
		s.item(id, object{"type": "rows", "jobs": append([]any{}, at[[]any](s.jobs, stream.session)...)})
	default:
		var events []object
		if stream.session, events, refused = s.log(at[object](request, "address")); refused != nil {
			return refused
		}
		last := len(events) - 1
		stream.cursor, stream.deltas, stream.streaming = float64(last), request["assistantStream"] == true, events[last]["type"] == "assistant/chunk"
		s.item(id, object{
			"type": "snapshot", "header": object{"version": 4, "id": stream.session, "createdAt": events[0]["time"], "isSeeded": false},
			"cursor": last, "records": records(events[last:]), "hasMore": true, "projections": object{"asOfSeq": last, "values": object{}},
		})
	}
	s.streams[id] = stream
	return nil
}

func (s *doubleSocket) item(id string, value object) {
	_ = wsjson.Write(s.ctx, s.socket, object{"type": "item", "streamId": id, "value": value})
}

func (s *doubleSocket) relay(name string) {
	from, _, err := websocket.Dial(s.ctx, s.legacy+"/api/events."+name, nil) //nolint:bodyclose // the library closes it
	must(0, err)
	from.SetReadLimit(-1)
	go func() {
		defer func() { _ = from.CloseNow() }()
		for {
			var message object
			if wsjson.Read(s.ctx, from, &message) != nil {
				return
			}
			s.translate(at[string](message, "rpcId"), at[object](message, "payload"))
		}
	}()
}

func (s *doubleSocket) translate(rpcID string, news object) {
	s.lock.Lock()
	defer s.lock.Unlock()
	session := at[string](news, "sessionId")
	if news["type"] == "session/jobs" {
		s.jobs[session] = news["jobs"]
	}
	for id, stream := range s.streams {
		switch {
		case stream.endpoint == "$events":
			if value := s.hostItem(rpcID, news); value != nil {
				s.item(id, value)
			}
		case stream.session != session:
		case stream.endpoint == "job/list" && news["type"] == "session/jobs":
			s.item(id, object{"type": "rows", "jobs": news["jobs"]})
		case stream.endpoint == "session/follow" && at[float64](news, "event", "seq") > stream.cursor:
			s.follow(id, stream, at[object](news, "event"))
		}
	}
}

func (s *doubleSocket) follow(id string, stream *doubleStream, e object) {
	s.item(id, records([]object{e})[0])
	send := func(f object) { s.item(id, object{"type": "assistant-stream", "frame": f}) }
	isChunk := e["type"] == "assistant/chunk"
	switch {
	case !stream.deltas:
	case isChunk && !stream.streaming:
		send(object{"type": "start", "startedAfterSeq": at[float64](e, "seq") - 1})
		fallthrough
	case isChunk:
		stream.streaming = true
		send(object{"type": "chunk", "chunk": at[object](e, "data", "chunk")})
	case stream.streaming && (e["type"] == "assistant/message" || e["type"] == "step/end"):
		stream.streaming = false
		send(object{"type": "end", "outcome": object{"kind": "committed", "eventType": e["type"], "seq": e["seq"]}})
	}
}

func (s *doubleSocket) hostItem(rpcID string, news object) object {
	waterfall := func(name string, request object) object {
		s.requests[rpcID] = news
		return object{"type": "waterfall", "event": name, "eventId": rpcID, "agentId": news["sessionId"], "request": request}
	}
	switch news["type"] {
	case "approval/requested":
		return waterfall("approval/request", object{"toolName": news["toolName"], "callId": news["callId"], "reason": news["reason"]})
	case "question/requested":
		return waterfall("user-questions/request", object{"questions": news["questions"]})
	case "approval/resolved", "question/resolved":
		for id, asked := range s.requests {
			if id == news["questionRpcId"] || asked["approvalId"] != nil && asked["approvalId"] == news["approvalId"] {
				delete(s.requests, id)
				return object{"type": "cancel", "eventId": id}
			}
		}
	case "host/session-status":
		return object{"type": "emit", "event": "api-session/status", "args": []any{news["sessionId"], news["running"]}}
	case "host/session-added":
		delete(news, "type")
		return object{"type": "emit", "event": "api-session/added", "args": []any{news}}
	}
	return nil
}

// takeRequest forgets a request, since whoever answers one is not told that it is cancelled.
func (s *doubleSocket) takeRequest(id string) object {
	s.lock.Lock()
	defer s.lock.Unlock()
	defer delete(s.requests, id)
	return s.requests[id]
}
