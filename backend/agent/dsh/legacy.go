package dsh

import (
	"context"
	"encoding/json"
)

// legacyWire is the protocol of DSH 0.1.0 and 0.1.1. Its sockets carry every session unasked.
type legacyWire struct{ client }

func (legacyWire) logIn(context.Context) error { return nil }

func (w legacyWire) catalog(ctx context.Context) (offered catalog, err error) {
	if err = w.call(ctx, "host.describe", object{}, &offered.Default); err == nil {
		err = w.call(ctx, "llm.models", object{}, &offered)
	}
	return offered, err
}

func (w legacyWire) session(ctx context.Context, verb string, request object, value any) error {
	return w.call(ctx, "session."+verb, request, value)
}

func (w legacyWire) command(ctx context.Context, session, line string, value any) error {
	return w.call(ctx, "commands/execute", object{"args": object{"agentId": session, "line": line, "images": []any{}}}, value)
}

func (w legacyWire) prompt(ctx context.Context, session, id, mode, text string) error {
	return w.callAs(ctx, id, "session.prompt", promptRequest(session, mode, text), nil)
}

func (w legacyWire) halt(ctx context.Context, of address) error {
	if of.parent != "" {
		return w.call(ctx, "subagent.interrupt", of.subagent("continuable"), nil)
	}
	return w.session(ctx, "cancel", object{"sessionId": of.session}, nil)
}

// killJob has no call on this wire. A job ends when its processes are stopped.
func (legacyWire) killJob(context.Context, string, string) error { return nil }

func (w legacyWire) answer(ctx context.Context, to *request, value any) error {
	result := object{"ok": true, "value": object{"sessionId": to.session, "answer": value}}
	switch {
	case value == nil:
		result = object{"ok": false, "error": object{"code": "cancelled", "message": declined, "details": object{}}}
	case to.ApprovalID != "":
		result["value"] = object{"sessionId": to.session, "approvalId": to.ApprovalID, "outcome": value}
	}
	var reply struct {
		Accepted bool
		Reason   string
	}
	err := w.post(ctx, "respond", object{"type": "client-response", "rpcId": to.id, "result": result}, &reply)
	if err == nil && !reply.Accepted && reply.Reason != "not-pending" {
		return &refusalError{Code: reply.Reason, Message: "it could not use the answer (" + reply.Reason + ")"}
	}
	return err
}

func (w legacyWire) listen(ctx context.Context) (reader, error) {
	sessions, err := w.socket(ctx, "/api/events.mux")
	if err != nil {
		return nil, err
	}
	lineage, err := w.socket(ctx, "/api/events.host")
	if err != nil {
		_ = sessions.CloseNow()
		return nil, err
	}
	return func(ctx context.Context, deliver func(frame)) {
		drain(ctx, func(message []byte) {
			if f, ok := legacyFrame(message); ok {
				deliver(f)
			}
		}, sessions, lineage)
	}, nil
}

func legacyFrame(message []byte) (frame, bool) {
	var envelope struct {
		RPCID   string
		Payload struct {
			request
			Type, SessionID, QuestionRPCID, ParentSessionID, Origin string
			Event                                                   *event
			Jobs                                                    []job
			Running                                                 bool
		}
	}
	if json.Unmarshal(message, &envelope) != nil {
		return frame{}, false
	}
	news := &envelope.Payload
	f := frame{session: news.SessionID}
	switch news.Type {
	case "session/event":
		f.event = news.Event
	case "session/jobs":
		f.jobs = &news.Jobs
	case "approval/requested", "question/requested":
		news.id, news.session = envelope.RPCID, news.SessionID
		f.request = &news.request
	case "question/resolved":
		f.withdrawn = news.QuestionRPCID
	case "host/session-status":
		f.working = &news.Running
	case "host/session-added":
		return frame{session: news.ParentSessionID, child: news.SessionID}, news.Origin == "subagent"
	default:
		return f, false
	}
	return f, true
}

func (legacyWire) watch(context.Context, address) error { return nil }

func (legacyWire) unwatch(context.Context, string) {}

func (w legacyWire) page(ctx context.Context, of address, before int) ([]event, bool, error) {
	request := object{"sessionId": of.session}
	if before > 0 {
		request["beforeSeq"] = before
	}
	var page eventPage
	err := w.session(ctx, "history", request, &page)
	return page.events(), page.HasMore, err
}

func (w legacyWire) children(ctx context.Context, parent string) (ids []string, err error) {
	var list struct{ Entries []struct{ Kind, ID string } }
	err = w.call(ctx, "subagent.list", object{"parentSessionId": parent}, &list)
	for _, entry := range list.Entries {
		if entry.Kind == "child" {
			ids = append(ids, entry.ID)
		}
	}
	return ids, err
}
