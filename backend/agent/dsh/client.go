package dsh

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
)

const (
	callLimit = time.Minute
	pingEvery = 15 * time.Second // and as long for the answer

	maxMessage = 256 << 20 // bytes; a page of a long session's log is the largest
)

var errUnreachable = errors.New("DSH cannot be reached")

func unreachable(err error) error {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err // the URL may hold the token
	}
	return fmt.Errorf("%w: %w", errUnreachable, err)
}

// mismatchError is a host that does not behave as its protocol says.
type mismatchError struct {
	what   string
	status int // of the HTTP response, if that is what was wrong
}

func (e *mismatchError) Error() string { return "DSH did not answer as Baton expects: " + e.what }

func mismatch(format string, args ...any) error {
	return &mismatchError{what: fmt.Sprintf(format, args...)}
}

func badStatus(path string, response *http.Response) error {
	if response.StatusCode >= http.StatusInternalServerError {
		return unreachable(errors.New(response.Status))
	}
	return &mismatchError{what: path + " gave " + response.Status, status: response.StatusCode}
}

// refusalError is a call that the host understood and turned down.
type refusalError struct{ Code, Message string }

func (e *refusalError) Error() string { return "DSH refused: " + e.Message }

// refused reports whether err is a refusal for one of these reasons. The wires differ in a code's prefix.
func refused(err error, reasons ...string) bool {
	refusal, ok := errors.AsType[*refusalError](err)
	return ok && slices.ContainsFunc(reasons, func(reason string) bool { return strings.HasSuffix(refusal.Code, reason) })
}

func (e *refusalError) of(method string) error {
	if refused(e, "arguments-invalid", "input-invalid") {
		return mismatch("%s gave %q", method, e.Message)
	}
	return e
}

// client carries calls and sockets, which both wires do alike.
type client struct {
	base string
	most int64 // bytes of one message
	http *http.Client
}

func newClient(base string) client {
	jar, _ := cookiejar.New(nil)
	return client{base, maxMessage, &http.Client{
		Jar:           jar,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		// Node closes an idle connection after five seconds, which would fail a call sent just then.
		Transport: &http.Transport{MaxIdleConnsPerHost: 64, IdleConnTimeout: 3 * time.Second, DisableCompression: true},
	}}
}

func (c client) close() { c.http.CloseIdleConnections() }

func (c client) call(ctx context.Context, method string, payload object, value any) error {
	return c.callAs(ctx, rand.Text(), method, payload, value)
}

func (c client) callAs(ctx context.Context, id, method string, payload object, value any) error {
	var reply struct {
		Result struct {
			OK    bool
			Value json.RawMessage
			Error *refusalError
		}
	}
	err := c.post(ctx, method, object{"type": "client-request", "rpcId": id, "method": method, "payload": payload}, &reply)
	switch result := reply.Result; {
	case err != nil:
		return err
	case result.Error != nil:
		return result.Error.of(method)
	case !result.OK || value != nil && json.Unmarshal(result.Value, value) != nil:
		return mismatch("%s gave no result that can be read", method)
	}
	return nil
}

func (c client) post(ctx context.Context, method string, message object, reply any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	response, text, err := c.fetch(ctx, http.MethodPost, "/api/"+method, body) //nolint:bodyclose // fetch closes it
	switch {
	case err != nil:
		return err
	case response.StatusCode != http.StatusOK:
		return badStatus(method, response)
	case json.Unmarshal(text, reply) != nil:
		return mismatch("%s gave something other than JSON", method)
	}
	return nil
}

func (c client) fetch(ctx context.Context, verb, path string, body []byte) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, verb, c.base+path, bytes.NewReader(body))
	if err != nil {
		return nil, nil, unreachable(err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return nil, nil, unreachable(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, c.most+1))
	if err != nil {
		return nil, nil, unreachable(err)
	}
	if int64(len(text)) > c.most {
		return nil, nil, fmt.Errorf("DSH sent a message of more than %d MiB. Ask for less at a time", c.most>>20)
	}
	return response, text, nil
}

func (c client) socket(ctx context.Context, path string) (*websocket.Conn, error) {
	socket, response, err := websocket.Dial(ctx, c.base+path, &websocket.DialOptions{HTTPClient: c.http}) //nolint:bodyclose // the library closes it
	switch {
	case err == nil:
		socket.SetReadLimit(c.most)
		return socket, nil
	case response != nil:
		return nil, badStatus(path, response)
	}
	return nil, unreachable(err)
}

// drain hands over the sockets' messages until one of them fails, then closes them all. The pings
// find a socket that only looks open, as after a sleep.
func drain(ctx context.Context, handle func(message []byte), sockets ...*websocket.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var workers sync.WaitGroup
	for _, socket := range sockets {
		workers.Go(func() {
			defer func() { _ = socket.CloseNow() }()
			defer cancel()
			for {
				_, message, err := socket.Read(ctx)
				if err != nil {
					return
				}
				handle(message)
			}
		})
		workers.Go(func() {
			defer cancel()
			for alive := true; alive && pause(ctx, pingEvery); {
				wait, done := context.WithTimeout(ctx, pingEvery)
				alive = socket.Ping(wait) == nil
				done()
			}
		})
	}
	workers.Wait()
}
