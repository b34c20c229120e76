package acp

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"baton/backend/agent"
	"baton/backend/agent/agenttest"
	"baton/backend/process"
	"baton/backend/testrig"
)

// otherModel is how qwen-code names it over ACP.
const otherModel = testrig.QwenOtherModel + "(openai)"

var qwen = []string{"qwen", "--acp"}

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == doubleArg {
		runDouble(os.Args[2])
		return
	}
	goleak.VerifyTestMain(m)
}

// newAgent returns an agent in env that is closed when the test ends.
func newAgent(tb testing.TB, env []string, options Options) *Agent {
	options.Env = func() []string { return env }
	options.Processes = process.NewSupervisor(tb.TempDir())
	a := New(options)
	tb.Cleanup(func() {
		require.NoError(tb, a.Close())
		require.NoError(tb, options.Processes.Close())
	})
	return a
}

func qwenEnv(tb testing.TB, model *testrig.Model) []string {
	return testrig.WithQwen(tb, testrig.BareEnv(tb), model)
}

func qwenAsk(text string, options ...string) testrig.Reply {
	var offered []any
	for _, option := range options {
		offered = append(offered, map[string]any{"label": option, "description": option})
	}
	question := map[string]any{"question": text, "header": "Choice", "options": offered, "multiSelect": false}
	return testrig.Use("ask_user_question", map[string]any{"questions": []any{question}})
}

func readFile(tb testing.TB, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(tb, err)
	return string(text)
}

func TestSuite(t *testing.T) {
	t.Parallel()
	var settings, before string
	agenttest.Run(t, agenttest.Subject{
		New: func(t *testing.T, model *testrig.Model) agent.Agent {
			env := qwenEnv(t, model)
			settings = filepath.Join(process.Getenv(env, "QWEN_HOME"), "settings.json")
			before = readFile(t, settings)
			return newAgent(t, env, Options{Command: qwen})
		},
		OtherModel: otherModel,
		Question:   qwenAsk,
		Overreach:  func(path string) testrig.Reply { return testrig.Shell("touch " + path) },
	})
	require.Equal(t, before, readFile(t, settings), "the user's settings must not change")
}
