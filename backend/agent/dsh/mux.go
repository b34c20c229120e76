package dsh

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"sync"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

const (
	hostStream   = "host"
	jobsSuffix   = "/jobs"
	oldestFormat = 2 // of a session's log; earlier ones pack their events differently
)

var errSocketClosed = unreachable(errors.New("its socket closed"))

// mux is one socket of the current wire, and the streams that are open on it.
type mux struct {
	socket   *websocket.Conn
	clientID string
	closed   chan struct{}
	owners   map[string]string // sessions, by the id of their open request; the reader's alone

	mu       sync.Mutex
	streams  map[string]*stream // by id, under which a session's jobs have a suffix
	sessions map[string]*stream
}

// stream follows one session.
type stream struct {
	id, session string
	opened      chan struct{} // closed once cursor or err is set
	cursor      int
	err         error
	reply       *int // the seq after which the streaming reply began, if its start was seen
}

type muxMessage struct {
	Type, StreamID string
	Error          *refusalError
	Value          struct {
		Type string

		ClientID, EventID, AgentID string
		Event                      json.RawMessage // a name on the host's stream, an event on a session's
		Request                    request
		Args                       []json.RawMessage

		Header struct{ Version int }
		Cursor int
		Frame  struct {
			Type            string
			StartedAfterSeq int
			Chunk           chunk
		}
		Jobs []job
	}
}

func openMux(ctx context.Context, socket *websocket.Conn) (*mux, error) {
	m := &mux{
		socket: socket, closed: make(chan struct{}),
		owners: map[string]string{}, streams: map[string]*stream{}, sessions: map[string]*stream{},
	}
	if err := m.open(ctx, hostStream, "$events", object{}); err != nil {
		return nil, err
	}
	var first muxMessage
	if err := wsjson.Read(ctx, socket, &first); err != nil {
		return nil, unreachable(err)
	}
	if m.clientID = first.Value.ClientID; m.clientID == "" {
		return nil, mismatch("$events did not open")
	}
	return m, nil
}

func (m *mux) open(ctx context.Context, id, endpoint string, args object) error {
	return m.send(ctx, object{"type": "open", "streamId": id, "endpoint": endpoint, "payload": object{"args": args}})
}

func (m *mux) send(ctx context.Context, message object) error {
	// A write that its context cuts short would close the socket, which other runs share.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pingEvery)
	defer cancel()
	if err := wsjson.Write(ctx, m.socket, message); err != nil {
		return unreachable(err)
	}
	return nil
}

func (m *mux) watch(ctx context.Context, of address) error {
	m.unwatch(ctx, of.session)
	s := &stream{id: rand.Text(), session: of.session, opened: make(chan struct{})}
	m.mu.Lock()
	m.streams[s.id], m.streams[s.id+jobsSuffix], m.sessions[s.session] = s, s, s
	m.mu.Unlock()

	follow := object{"address": of.current(), "assistantStream": true, "maxMessages": 1}
	err := errors.Join(
		m.open(ctx, s.id, "session/follow", object{"request": follow}),
		m.open(ctx, s.id+jobsSuffix, "job/list", object{"request": object{"sessionId": s.session}}))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	select {
	case <-s.opened:
		return s.err
	case <-m.closed:
		return errSocketClosed
	case <-ctx.Done():
		return unreachable(ctx.Err())
	}
}

func (m *mux) unwatch(ctx context.Context, session string) {
	m.mu.Lock()
	s := m.sessions[session]
	delete(m.sessions, session)
	m.mu.Unlock()
	if s == nil {
		return
	}
	for _, id := range []string{s.id, s.id + jobsSuffix} {
		m.mu.Lock()
		delete(m.streams, id)
		m.mu.Unlock()
		_ = m.send(ctx, object{"type": "cancel", "streamId": id})
	}
}

// cursor is the last event before those that a session's stream delivers.
func (m *mux) cursor(session string) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.sessions[session]; s != nil {
		return s.cursor, nil
	}
	return 0, errSocketClosed // it was watched on an earlier one
}

func (m *mux) read(ctx context.Context, deliver func(frame)) {
	defer close(m.closed)
	drain(ctx, func(text []byte) {
		if f, alive := m.frame(text); !alive {
			_ = m.socket.CloseNow() // connecting again opens the stream again
		} else if f.session != "" {
			deliver(f)
		}
	}, m.socket)
}

// frame reads one message, which is news if it names a session. alive is false if its stream has ended.
func (m *mux) frame(text []byte) (f frame, alive bool) {
	var message muxMessage
	_ = json.Unmarshal(text, &message) // an item of an unknown type may use these names for other things
	m.mu.Lock()
	s := m.streams[message.StreamID]
	m.mu.Unlock()

	switch {
	case message.StreamID == hostStream:
		return m.hostFrame(&message), message.Type == "item"
	case s == nil:
	case message.StreamID == s.id:
		return s.frame(&message)
	case message.Value.Type == "rows":
		f = frame{session: s.session, jobs: &message.Value.Jobs}
	}
	return f, true
}

func (m *mux) hostFrame(message *muxMessage) (f frame) {
	item := &message.Value
	var name string
	_ = json.Unmarshal(item.Event, &name)
	switch {
	case item.Type == "waterfall" && (name == "approval/request" || name == "user-questions/request"):
		m.owners[item.EventID] = item.AgentID
		item.Request.id, item.Request.session = item.EventID, item.AgentID
		return frame{session: item.AgentID, request: &item.Request}
	case item.Type == "cancel":
		defer delete(m.owners, item.EventID)
		return frame{session: m.owners[item.EventID], withdrawn: item.EventID}
	case name == "api-session/status" && len(item.Args) > 1:
		_, _ = json.Unmarshal(item.Args[0], &f.session), json.Unmarshal(item.Args[1], &f.working)
	case name == "api-session/added" && len(item.Args) > 0:
		var added summary
		if json.Unmarshal(item.Args[0], &added) == nil && added.Origin == "subagent" {
			return frame{session: added.ParentSessionID, child: added.SessionID}
		}
	}
	return f
}

func (s *stream) frame(message *muxMessage) (f frame, alive bool) {
	select {
	case <-s.opened:
	default:
		s.begin(message)
		return f, true
	}
	item := &message.Value
	switch {
	case message.Type != "item":
		return f, false
	case item.Type == "event":
		if json.Unmarshal(item.Event, &f.event) == nil {
			f.session = s.session
		}
	case item.Frame.Type == "start":
		s.reply = &item.Frame.StartedAfterSeq
	case item.Frame.Type == "chunk" && s.reply != nil:
		return frame{session: s.session, delta: &delta{*s.reply, item.Frame.Chunk}}, true
	}
	return f, true
}

func (s *stream) begin(message *muxMessage) {
	defer close(s.opened)
	switch item := &message.Value; {
	case message.Error != nil:
		s.err = message.Error.of("session/follow")
	case item.Type != "snapshot" || item.Header.Version < oldestFormat:
		s.err = mismatch("session/follow gave no snapshot that can be read")
	default:
		s.cursor = item.Cursor
	}
}
