package dsh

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

const flash, pro = "deepseek-v4-flash", "deepseek-v4-pro"

func TestMain(m *testing.M) {
	if len(os.Args) > 3 && os.Args[1] == doubleArg {
		runDouble(os.Args[2], os.Args[3:])
		return
	}
	goleak.VerifyTestMain(m)
}

type envFunc func(testing.TB, *testrig.Model) []string

// onBothWires runs a test on the pinned DSH, and on the double of a current one.
func onBothWires(t *testing.T, test func(t *testing.T, newEnv envFunc)) {
	t.Run("Legacy", func(t *testing.T) { test(t, testrig.Env) })
	t.Run("Current", func(t *testing.T) { test(t, currentEnv) })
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

// withProgram puts a shell script first on the PATH.
func withProgram(tb testing.TB, env []string, name, script string) []string {
	bin := tb.TempDir()
	require.NoError(tb, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	return append(env, "PATH="+bin+":"+process.Getenv(env, "PATH"))
}

func writeFile(tb testing.TB, path, text string) {
	require.NoError(tb, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(tb, os.WriteFile(path, []byte(text), 0o600))
}

func readFile(tb testing.TB, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(tb, err)
	return string(text)
}

func TestSuite(t *testing.T) {
	onBothWires(t, func(t *testing.T, newEnv envFunc) {
		agenttest.Run(t, agenttest.Subject{
			New:        func(t *testing.T, model *testrig.Model) agent.Agent { return newAgent(t, newEnv(t, model), Options{}) },
			OtherModel: pro,
			Question:   testrig.Ask,
			Overreach:  func(path string) testrig.Reply { return testrig.Escalate("touch " + path) },
		})
	})
}
