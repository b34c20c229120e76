package testrig

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"

	"baton/backend/process"
)

// StartHost starts the pinned DSH as a user would, until the test ends, and returns its URL.
func StartHost(tb testing.TB, env []string) string {
	tb.Helper()
	program, err := process.LookPath(env, "dsh")
	require.NoError(tb, err)
	output, input, err := os.Pipe()
	require.NoError(tb, err)
	cmd := exec.Command(program, "web", "--no-open", "--port", "0")
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = env, tb.TempDir(), input, input
	tree, err := process.Start(cmd)
	require.NoError(tb, err)
	tb.Cleanup(func() {
		tree.Stop()
		_ = output.Close()
	})
	require.NoError(tb, input.Close())

	var said []string
	for lines := bufio.NewScanner(output); lines.Scan(); said = append(said, lines.Text()) {
		if url, ok := strings.CutPrefix(lines.Text(), "dsh web: "); ok && strings.HasPrefix(url, "http") {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return strings.Fields(url)[0]
		}
	}
	tb.Fatalf("DSH did not start:\n%s", strings.Join(said, "\n"))
	return ""
}

// BareClient is the least that a program must do to use the pinned DSH, and so the yardstick for
// Baton's own overhead. It is for the test's own goroutine.
type BareClient struct {
	tb     testing.TB
	url    string
	socket *websocket.Conn
}

// NewBareClient connects to a host from StartHost.
func NewBareClient(tb testing.TB, url string) *BareClient {
	tb.Helper()
	socket, _, err := websocket.Dial(tb.Context(), url+"/api/events.mux", nil) //nolint:bodyclose // the library closes it
	require.NoError(tb, err)
	socket.SetReadLimit(-1)
	tb.Cleanup(func() { _ = socket.CloseNow() })
	return &BareClient{tb, url, socket}
}

// Session runs one prompt in a new read-only session, and waits for the end of its turn.
func (c *BareClient) Session(dir, prompt string) {
	id := "session-" + rand.Text()
	c.call("session.create", object{"sessionId": id, "cwd": dir})
	c.call("session.rename", object{"sessionId": id, "title": "Bare"}) // or a title costs a model call
	c.call("commands/execute", object{"args": object{"agentId": id, "line": "/permission read-only", "images": []any{}}})
	c.call("session.prompt", object{"sessionId": id, "mode": "queue", "content": []object{{"type": "text", "text": prompt}}})
	for {
		if frame := c.next(); frame.Payload.SessionID == id && frame.Payload.Event.Type == "turn/end" {
			require.Contains(c.tb, string(frame.Payload.Event.Data), `"completed"`)
			return
		}
	}
}

// Approve waits for any session to ask for approval and allows it, as a person in DSH's own page could.
func (c *BareClient) Approve() {
	for {
		if frame := c.next(); frame.Payload.Type == "approval/requested" {
			value := object{"sessionId": frame.Payload.SessionID, "approvalId": frame.Payload.ApprovalID, "outcome": "allowed-once"}
			reply := c.post("respond", object{"type": "client-response", "rpcId": frame.RPCID, "result": object{"ok": true, "value": value}})
			require.Contains(c.tb, reply, `"accepted":true`)
			return
		}
	}
}

type bareFrame struct {
	RPCID   string
	Payload struct {
		Type, SessionID, ApprovalID string
		Event                       struct {
			Type string
			Data json.RawMessage
		}
	}
}

func (c *BareClient) next() (frame bareFrame) {
	require.NoError(c.tb, wsjson.Read(c.tb.Context(), c.socket, &frame))
	return frame
}

func (c *BareClient) call(method string, payload object) {
	reply := c.post(method, object{"type": "client-request", "rpcId": rand.Text(), "method": method, "payload": payload})
	require.Contains(c.tb, reply, `"ok":true`)
}

func (c *BareClient) post(path string, message object) string {
	body, err := json.Marshal(message)
	require.NoError(c.tb, err)
	response, err := http.Post(c.url+"/api/"+path, "application/json", bytes.NewReader(body))
	require.NoError(c.tb, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	require.NoError(c.tb, err)
	return string(reply)
}
