package dsh

import (
	"context"
	"net/http"
	"net/url"
	"sync/atomic"
)

// currentWire is the protocol of DSH 0.1.7 and later: a cookie, calls with named arguments, and one
// socket on which each session's streams are opened.
type currentWire struct {
	client
	token string
	mux   atomic.Pointer[mux]
}

// logIn trades the token for a cookie, which the client keeps.
func (w *currentWire) logIn(ctx context.Context) error {
	response, _, err := w.fetch(ctx, http.MethodGet, "/?token="+url.QueryEscape(w.token), nil) //nolint:bodyclose // fetch closes it
	if err == nil && len(response.Cookies()) == 0 {
		return badStatus("signing in", response)
	}
	return err
}

func (w *currentWire) invoke(ctx context.Context, endpoint string, args object, value any) error {
	return w.call(ctx, endpoint, object{"args": args}, value)
}

func (w *currentWire) catalog(ctx context.Context) (offered catalog, err error) {
	err = w.invoke(ctx, "session/modelCatalog", object{}, &offered)
	return offered, err
}

func (w *currentWire) session(ctx context.Context, verb string, request object, value any) error {
	return w.invoke(ctx, "session/"+verb, object{"request": request}, value)
}

func (w *currentWire) command(ctx context.Context, session, line string, value any) error {
	return w.invoke(ctx, "commands/execute", object{"agentId": session, "line": line, "submittedAttachments": []any{}}, value)
}

func (w *currentWire) prompt(ctx context.Context, session, id, mode, text string) error {
	request := promptRequest(session, mode, text)
	request["requestId"] = id
	return w.session(ctx, "prompt", request, nil)
}

func (w *currentWire) halt(ctx context.Context, of address) error {
	if of.parent != "" {
		return w.invoke(ctx, "subagents/interruptByParent", of.subagent("continuable"), nil)
	}
	return w.session(ctx, "cancel", object{"sessionId": of.session}, nil)
}

func (w *currentWire) killJob(ctx context.Context, session, job string) error {
	return w.invoke(ctx, "job/kill", object{"request": object{"sessionId": session, "jobId": job}}, nil)
}

func (w *currentWire) answer(ctx context.Context, to *request, value any) error {
	outcome := object{"kind": "result", "value": value}
	if value == nil {
		outcome = object{"kind": "rejected", "error": object{"name": "Error", "message": declined}}
	}
	err := w.invoke(ctx, "$events/result", object{"clientId": w.mux.Load().clientID, "eventId": to.id, "outcome": outcome}, nil)
	if refused(err, "gateway/internal") {
		return unreachable(err) // the client id died with its socket
	}
	return err
}

func (w *currentWire) listen(ctx context.Context) (reader, error) {
	socket, err := w.socket(ctx, "/api/remote.mux")
	if err != nil {
		return nil, err
	}
	m, err := openMux(ctx, socket)
	if err != nil {
		_ = socket.CloseNow()
		return nil, err
	}
	w.mux.Store(m)
	return m.read, nil
}

func (w *currentWire) watch(ctx context.Context, of address) error {
	return w.mux.Load().watch(ctx, of)
}

func (w *currentWire) unwatch(ctx context.Context, session string) {
	w.mux.Load().unwatch(ctx, session)
}

func (w *currentWire) page(ctx context.Context, of address, before int) ([]event, bool, error) {
	cursor, err := w.mux.Load().cursor(of.session)
	if err != nil {
		return nil, false, err
	}
	request := object{"address": of.current(), "throughSeq": cursor}
	if before > 0 {
		request["beforeSeq"] = before
	}
	var page eventPage
	err = w.session(ctx, "page", request, &page)
	return page.events(), page.HasMore, err
}

func (w *currentWire) children(ctx context.Context, parent string) (ids []string, err error) {
	var list struct{ Items []summary }
	err = w.invoke(ctx, "session/list", object{"_request": object{}}, &list)
	for _, item := range list.Items {
		if item.Origin == "subagent" && item.ParentSessionID == parent {
			ids = append(ids, item.SessionID)
		}
	}
	return ids, err
}

type summary struct{ SessionID, ParentSessionID, Origin string }

func (a address) current() object {
	if a.parent == "" {
		return object{"kind": "session", "sessionId": a.session}
	}
	child := a.subagent("unknown")
	child["kind"] = "subagent"
	return child
}
