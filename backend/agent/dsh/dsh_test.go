package dsh

import (
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"baton/backend/agent"
	"baton/backend/agent/agenttest"
	"baton/backend/process"
	"baton/backend/testrig"
)

func TestMain(m *testing.M) {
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

func subject(options Options) agenttest.Subject {
	return agenttest.Subject{
		New: func(t *testing.T, model *testrig.Model) agent.Agent {
			return newAgent(t, testrig.Env(t, model), options)
		},
		OtherModel: "deepseek-v4-pro",
		Question:   testrig.Ask,
		Overreach:  func(path string) testrig.Reply { return testrig.Escalate("touch " + path) },
	}
}

func TestSuite(t *testing.T) { agenttest.Run(t, subject(Options{})) }
