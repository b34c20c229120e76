package rest_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"baton/app/api"
	"baton/app/httpapi"
	"baton/backend/paths"
	"baton/backend/service"
)

// These tests know the API only as a script does: as paths and JSON, never by this package's types.

const (
	token    = "secret"
	patience = time.Minute
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type object = map[string]any

// client is a script, with a server of its own.
type client struct {
	tb         testing.TB
	http       *http.Client
	url, token string

	// Set unless the server is another process.
	svc    *service.Service
	server *httptest.Server
	dirs   paths.Dirs
}

func rehearsing(t *testing.T) *client {
	t.Parallel()
	return serve(t, service.Options{Dirs: paths.Under(t.TempDir()), Rehearse: true})
}

func serve(tb testing.TB, options service.Options) *client {
	options.Resident = true
	svc, err := service.Open(tb.Context(), options)
	require.NoError(tb, err)
	server := httptest.NewServer(httpapi.Handler(api.New(tb.Context(), svc, api.Shell{}), svc, fstest.MapFS{}, token))
	c := &client{tb, server.Client(), server.URL, token, svc, server, options.Dirs}
	tb.Cleanup(c.shutDown)
	return c
}

func (c *client) shutDown() {
	c.server.CloseClientConnections()
	c.server.Close()
	_ = c.svc.Close()
}

// on gives a subtest the same server.
func (c *client) on(tb testing.TB) *client {
	same := *c
	same.tb = tb
	return &same
}

func (c *client) send(ctx context.Context, method, path string, body []byte, headers ...string) *http.Response {
	request, err := http.NewRequestWithContext(ctx, method, c.url+"/api"+path, bytes.NewReader(body))
	require.NoError(c.tb, err)
	request.Header.Set("Authorization", "Bearer "+c.token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := c.http.Do(request)
	require.NoError(c.tb, err)
	return response
}

// call requires a status, and an answer that is as the OpenAPI document says. A body of bytes is sent as it is.
func (c *client) call(status int, method, path string, body any) value {
	c.tb.Helper()
	data, raw := body.([]byte)
	if !raw && body != nil {
		data, _ = json.Marshal(body)
	}
	response := c.send(c.tb.Context(), method, path, data)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	require.NoError(c.tb, err)
	require.Equal(c.tb, status, response.StatusCode, "%s %s: %.2000s", method, path, answer)
	c.requireDocumented(response, answer)
	got := parse(c.tb, answer)
	if status != http.StatusOK {
		require.NotEmpty(c.tb, got.text("error"))
	}
	return got
}

func (c *client) get(path string) value {
	c.tb.Helper()
	return c.call(http.StatusOK, http.MethodGet, path, nil)
}

func (c *client) post(path string, body any) value {
	c.tb.Helper()
	return c.call(http.StatusOK, http.MethodPost, path, body)
}

var (
	loadDocument sync.Once
	document     *openapi3.T
	documented   = http.NewServeMux()
)

func (c *client) openAPI() *openapi3.T {
	loadDocument.Do(func() {
		response := c.send(c.tb.Context(), http.MethodGet, "/openapi.json", nil)
		defer response.Body.Close()
		var err error
		document, err = openapi3.NewLoader().LoadFromIoReader(response.Body)
		require.NoError(c.tb, err)
		for path, item := range document.Paths.Map() {
			for method := range item.Operations() {
				documented.Handle(method+" "+path, http.NotFoundHandler())
			}
		}
	})
	return document
}

func (c *client) requireDocumented(response *http.Response, answer []byte) {
	c.tb.Helper()
	doc := c.openAPI()
	_, pattern := documented.Handler(response.Request)
	method, path, found := strings.Cut(pattern, " ")
	if !found {
		require.Equal(c.tb, http.StatusNotFound, response.StatusCode)
		return
	}
	route := &routers.Route{Spec: doc, Path: path, Method: method, Operation: doc.Paths.Value(path).GetOperation(method)}
	require.NoError(c.tb, openapi3filter.ValidateResponse(c.tb.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: response.Request, Route: route},
		Status:                 response.StatusCode, Header: response.Header, Body: io.NopCloser(bytes.NewReader(answer)),
		Options: &openapi3filter.Options{IncludeResponseStatus: true},
	}))
}

// value is JSON, whose parts are named as in "nodes.0.id". A * stands for every item of a list.
type value struct {
	tb testing.TB
	v  any
}

func parse(tb testing.TB, data []byte) value {
	v := value{tb: tb}
	require.NoError(tb, json.Unmarshal(data, &v.v), "%.200s", data)
	return v
}

func (v value) at(path string) value {
	if path == "" {
		return v
	}
	key, rest, _ := strings.Cut(path, ".")
	var part any
	switch whole := v.v.(type) {
	case object:
		part = whole[key]
	case []any:
		if key == "*" {
			parts := []any{}
			for _, item := range whole {
				parts = append(parts, value{v.tb, item}.at(rest).v)
			}
			return value{v.tb, parts}
		}
		if i, err := strconv.Atoi(key); err == nil && i < len(whole) {
			part = whole[i]
		}
	}
	return value{v.tb, part}.at(rest)
}

func (v value) text(path string) string {
	text, _ := v.at(path).v.(string)
	return text
}

// is requires a part to equal some JSON, which is a format for args.
func (v value) is(path, expected string, args ...any) value {
	v.tb.Helper()
	actual, _ := json.Marshal(v.at(path).v)
	require.JSONEq(v.tb, fmt.Sprintf(expected, args...), string(actual), path)
	return v
}

// has requires an object to have at least these fields.
func (v value) has(path, expected string, args ...any) value {
	v.tb.Helper()
	actual, _ := v.at(path).v.(object)
	require.Subset(v.tb, actual, parse(v.tb, fmt.Appendf(nil, expected, args...)).v, path)
	return v
}

const isoTime = `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$`

// definition draws edges such as "start>a", with the ids e1, e2 and so on. Nodes are agents but for start and end.
func definition(id string, edges ...string) object {
	d, known := object{"id": id, "name": "The " + id}, map[string]bool{}
	var nodes, links []any
	for i, edge := range edges {
		from, to, _ := strings.Cut(edge, ">")
		for _, name := range []string{from, to} {
			node := object{"id": name, "type": "agent", "identity": object{"name": "Writer"}, "roleDescription": "Write."}
			if name == "start" || name == "end" {
				node = object{"id": name, "type": name}
			}
			if !known[name] {
				known[name], nodes = true, append(nodes, node)
			}
		}
		links = append(links, object{"id": fmt.Sprint("e", i+1), "source": object{"nodeId": from}, "target": object{"nodeId": to}})
	}
	d["nodes"], d["edges"] = nodes, links
	return d
}

func linear(id string) object { return definition(id, "start>a", "a>b", "b>end") }

// with sets a part of a definition.
func with(d object, path string, to any) object {
	parent, key := "", path
	if at := strings.LastIndexByte(path, '.'); at >= 0 {
		parent, key = path[:at], path[at+1:]
	}
	value{v: d}.at(parent).v.(object)[key] = to
	return d
}

var gate = object{"enabled": true, "mode": "required"}

// gated has a gate on e2, between a and b.
func gated(id string) object { return with(linear(id), "edges.1.review", gate) }

func chain(id string, length int) object {
	edges := []string{"start>n1", fmt.Sprintf("n%d>end", length)}
	for i := 1; i < length; i++ {
		edges = append(edges, fmt.Sprintf("n%d>n%d", i, i+1))
	}
	return definition(id, edges...)
}

func (c *client) run(workflow string) string {
	c.tb.Helper()
	return c.post("/workflows/"+workflow+"/run", object{"input": "Go."}).text("executionId")
}

// start saves a definition and runs it.
func (c *client) start(d object) string {
	c.tb.Helper()
	return c.run(c.post("/workflows", d).text("workflow.id"))
}

// native saves a workflow file of Baton's own, which works in dir.
func (c *client) native(dir, text string) string {
	path := filepath.Join(c.tb.TempDir(), "flow.yaml")
	require.NoError(c.tb, os.WriteFile(path, fmt.Appendf(nil, "baton: 1\nname: Native\nworkdir: %q\n%s", dir, text), 0o600))
	saved, err := c.svc.Import(c.tb.Context(), path)
	require.NoError(c.tb, err)
	return saved.ID
}

// await polls an execution, as a script without a stream does.
func (c *client) await(id, status string) value {
	c.tb.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(5 * time.Millisecond) {
		state := c.get("/executions/" + id)
		if state.text("status") == status {
			return state
		}
		require.True(c.tb, state.text("status") == "running" && time.Now().Before(deadline), "it is not %s: %v", status, state.v)
	}
}

type message struct {
	value
	id string
}

// stream reads server-sent events.
type stream struct {
	tb    testing.TB
	lines *bufio.Reader
	close func()
	last  string // id
}

func (c *client) listen(query, lastID string) *stream {
	c.tb.Helper()
	ctx, cancel := context.WithTimeout(c.tb.Context(), patience)
	response := c.send(ctx, http.MethodGet, "/events"+query, nil, "Last-Event-ID", lastID) //nolint:bodyclose // by close
	s := &stream{tb: c.tb, lines: bufio.NewReader(response.Body), close: func() { cancel(); _ = response.Body.Close() }}
	c.tb.Cleanup(s.close)
	require.Equal(c.tb, "text/event-stream", response.Header.Get("Content-Type"))
	require.Equal(c.tb, ": connected", s.line())
	s.last = strings.TrimPrefix(s.line(), "id: ")
	return s
}

func (s *stream) line() string {
	line, err := s.lines.ReadString('\n')
	require.NoError(s.tb, err)
	return strings.TrimSuffix(line, "\n")
}

func (s *stream) nextData() string {
	for {
		if data, ok := strings.CutPrefix(s.line(), "data: "); ok {
			s.last = strings.TrimPrefix(s.line(), "id: ")
			return data
		}
	}
}

func (s *stream) next() message { return message{parse(s.tb, []byte(s.nextData())), s.last} }

// until reads up to an event of a type, that one included.
func (s *stream) until(kind string) (messages []message) {
	for len(messages) == 0 || messages[len(messages)-1].text("type") != kind {
		messages = append(messages, s.next())
	}
	return messages
}

// outline gives each event's type, with its edge or else its node.
func outline(messages []message) (lines []string) {
	for _, m := range messages {
		subject := m.text("edgeId")
		if subject == "" {
			subject = m.text("nodeId")
		}
		lines = append(lines, strings.TrimSpace(m.text("type")+" "+subject))
	}
	return lines
}

func first(tb testing.TB, messages []message, line string) value {
	tb.Helper()
	for i, candidate := range outline(messages) {
		if candidate == line {
			return messages[i].value
		}
	}
	require.FailNow(tb, "no "+line, "%q", outline(messages))
	return value{}
}
