package dsh

import (
	"context"
	"encoding/json"
)

type object = map[string]any

// wire is one version of DSH's protocol.
type wire interface {
	logIn(ctx context.Context) error
	close()
	catalog(ctx context.Context) (catalog, error)

	// session makes one of the calls that both protocols share but for the envelope.
	session(ctx context.Context, verb string, request object, value any) error
	command(ctx context.Context, session, line string, value any) error
	// prompt queues a message, which the session's log will show with that id.
	prompt(ctx context.Context, session, id, mode, text string) error
	// halt cancels the turn that a session is in.
	halt(ctx context.Context, of address) error
	killJob(ctx context.Context, session, job string) error
	// answer settles a request. A nil value declines a question.
	answer(ctx context.Context, to *request, value any) error

	// listen connects for frames. The reader must be called, once.
	listen(ctx context.Context) (reader, error)
	// watch makes a session's frames flow on the present connection, until unwatch.
	watch(ctx context.Context, of address) error
	unwatch(ctx context.Context, session string)
	// page reads a watched session's log backwards, from its end if before is zero.
	page(ctx context.Context, of address, before int) (events []event, more bool, err error)
	children(ctx context.Context, parent string) ([]string, error)
}

// reader delivers frames until its connection or ctx ends.
type reader func(ctx context.Context, deliver func(frame))

// address names a session. A subagent's can only be reached through its parent.
type address struct{ session, parent string }

// frame is one piece of news about a session. One of the fields after session is set.
type frame struct {
	session string

	event       *event
	delta       *delta
	request     *request
	withdrawn   string // a request's id
	child       string // a subagent's session
	jobs        *[]job
	working     *bool // whether the session is in a turn; not in step with its events
	reconnected bool  // frames may have been lost, for any session
}

// event is an entry of a session's log.
type event struct {
	Type      string
	Seq       int
	Time      int64
	Data      json.RawMessage
	SurfaceOp json.RawMessage
}

// delta is a piece of a reply that is not in the log. The reply began after the event with that seq.
type delta struct {
	after int
	chunk chunk
}

type chunk struct {
	Type  string
	Text  string
	Usage *usage
}

type usage struct{ InputTokens, OutputTokens, CacheReadTokens, CacheWriteTokens int64 }

type job struct{ ID, Label, Status string }

// request is an approval, or else questions, that a session waits on.
type request struct {
	id, session string

	ApprovalID string
	ToolName   string
	CallID     string
	Reason     string
	Questions  []question
}

type question struct {
	ID          string
	Question    string
	Detail      string
	Options     []struct{ Label, Description string }
	MultiSelect bool
}

// eventPage holds its events under one name or the other, depending on the wire.
type eventPage struct {
	Events, Records []struct{ Event event }
	HasMore         bool
}

func (p eventPage) events() (events []event) {
	for _, entry := range append(p.Events, p.Records...) {
		events = append(events, entry.Event)
	}
	return events
}

func promptRequest(session, mode, text string) object {
	return object{"sessionId": session, "mode": mode, "content": []object{{"type": "text", "text": text}}}
}

func (a address) subagent(mode string) object {
	return object{"parentSessionId": a.parent, "childSessionId": a.session, "mode": mode}
}
