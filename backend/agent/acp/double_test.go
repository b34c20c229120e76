package acp

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/stretchr/testify/require"

	"baton/backend/agent"
	"baton/backend/agent/agenttest"
	"baton/backend/testrig"
)

// The double is this test program acting as an ACP agent, for the parts of the protocol and the
// faults that qwen-code does not show.
const doubleArg = "acp-double"

type object = map[string]any

// play says what the double does for each method. It answers one that is not listed in the plainest way.
type play map[string][]step

// step is one thing that the double does. Without a Result or an Error, a prompt ends its turn.
type step struct {
	Update  object
	Times   int    // that Update is sent
	Request string // with Params; the answer is said as text
	Params  object
	Echo    bool // says the method's parameters as text
	Print   string
	Shell   string
	Exit    int
	Hang    bool
	Result  object
	Error   *sdk.RequestError
}

func say(text string) step {
	return step{Update: object{"sessionUpdate": "agent_message_chunk", "content": object{"type": "text", "text": text}}}
}

func prompted(steps ...step) play { return play{"session/prompt": steps} }

func runDouble(file string) {
	var script play
	data, _ := os.ReadFile(file)
	_ = json.Unmarshal(data, &script)
	connected := make(chan *sdk.Connection, 1)
	connection := sdk.NewConnection(func(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
		conn := <-connected
		connected <- conn
		for _, s := range script[method] {
			if s.Result != nil || s.Error != nil {
				return s.Result, s.Error
			}
			s.act(ctx, conn, params)
		}
		return object{"protocolVersion": 1, "sessionId": "s", "stopReason": "end_turn"}, nil
	}, os.Stdout, os.Stdin)
	connected <- connection
	<-connection.Done()
}

func (s step) act(ctx context.Context, conn *sdk.Connection, params json.RawMessage) {
	switch {
	case s.Update != nil:
		for range max(s.Times, 1) {
			_ = conn.SendNotification(ctx, "session/update", object{"sessionId": "s", "update": s.Update})
		}
	case s.Request != "":
		s.Params["sessionId"] = "s"
		answer, err := sdk.SendRequest[json.RawMessage](conn, ctx, s.Request, s.Params)
		if err != nil {
			answer = []byte(err.Error())
		}
		say(string(answer)).act(ctx, conn, nil)
	case s.Echo:
		say(string(params)).act(ctx, conn, nil)
	case s.Print != "":
		fmt.Println(s.Print)
	case s.Shell != "":
		_ = exec.Command("sh", "-c", s.Shell).Start()
	case s.Exit != 0:
		fmt.Fprintln(os.Stderr, "out of memory")
		os.Exit(s.Exit)
	case s.Hang:
		<-conn.Done()
	}
}

// double returns a rig whose agent follows script.
func double(tb testing.TB, script play, options Options) agenttest.Rig {
	data, err := json.Marshal(script)
	require.NoError(tb, err)
	file := filepath.Join(tb.TempDir(), "play.json")
	require.NoError(tb, os.WriteFile(file, data, 0o600))
	self, err := os.Executable()
	require.NoError(tb, err)
	options.Command = []string{self, doubleArg, file}
	return agenttest.Rig{Agent: newAgent(tb, []string{"PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0"}, options), Model: testrig.NewModel(tb, nil)}
}

// perform starts a turn on a double, after adjusting it.
func perform(tb testing.TB, script play, adjust ...func(*agent.Turn)) *agenttest.Attempt {
	rig := double(tb, script, Options{})
	turn := rig.Turn(tb)
	for _, change := range adjust {
		change(&turn)
	}
	return rig.Start(tb, turn)
}
