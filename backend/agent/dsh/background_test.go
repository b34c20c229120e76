package dsh

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/agent"
	"baton/backend/agent/agenttest"
	"baton/backend/testrig"
)

func inBackground(command string) testrig.Reply {
	return testrig.Shell(command).With("run_in_background", true)
}

func delegate(tool, prompt string) testrig.Reply {
	return testrig.Use(tool, object{"description": "Help", "prompt": prompt})
}

// assertAllCounted compares the account with the calls that the model has had since the first.
func assertAllCounted(t *testing.T, rig agenttest.Rig, first int, a *agenttest.Attempt) {
	assert.Equal(t, agenttest.Calls(int64(len(rig.Model.Requests())-first)), a.Tokens())
}

func TestBackgroundWork(t *testing.T) {
	t.Parallel()
	onBothWires(t, func(t *testing.T, newEnv envFunc) {
		model := testrig.NewModel(t, nil)
		dsh := newAgent(t, newEnv(t, model), Options{})
		rig := agenttest.Rig{Agent: dsh, Model: model}

		t.Run("WaitsForAJobAndTheTurnThatItWakes", func(t *testing.T) {
			turn := rig.Turn(t, inBackground("until [ -e go ]; do sleep 0.05; done"), testrig.Say("Waiting."), testrig.Say("The job is done."))
			a := rig.Start(t, turn)
			a.Await(agent.Text, "Waiting.")
			writeFile(t, filepath.Join(turn.Dir, "go"), "")
			assert.Equal(t, "The job is done.", a.Reply())
			assert.Equal(t, agenttest.Calls(3), a.Tokens())
		})

		t.Run("StopsAJobThatNeverEnds", func(t *testing.T) {
			dsh.options.jobWait = time.Second
			defer func() { dsh.options.jobWait = 0 }()
			server := testrig.NewStubborn(t)
			a := rig.Start(t, rig.Turn(t, inBackground(server.Command), testrig.Say("Serving.").HeldUntil("served"), testrig.Hang()))
			server.Await()
			model.Release("served")
			assert.Equal(t, "Serving.", a.Reply())
			assert.False(t, server.Alive())
			assert.Contains(t, a.Text(agent.Notice), server.Command)
		})

		t.Run("StopsADaemonWhenTheTurnEnds", func(t *testing.T) {
			daemon := testrig.NewStubborn(t)
			a := rig.Start(t, rig.Turn(t, testrig.Shell("setsid "+daemon.Command+" >/dev/null 2>&1 & sleep 0.3"), testrig.Say("Started.").HeldUntil("started")))
			daemon.Await()
			model.Release("started")
			a.Reply()
			assert.False(t, daemon.Alive())
		})

		t.Run("CountsSubagentsButNotTheHistoryThatAForkCopies", func(t *testing.T) {
			first := len(model.Requests())
			turn := rig.Turn(t)
			model.SetScript(testrig.Script{
				testrig.On("Help out", testrig.Shell("true").HeldUntil("help"), testrig.Say("Helped.")),
				testrig.On("Branch off", testrig.Say("Branched.")),
				testrig.On(turn.Prompt, delegate("subagent", "Help out"), testrig.Say("Waiting."), delegate("subagent_fork", "Branch off"), testrig.Say("All done.")),
			})
			a := rig.Start(t, turn)
			a.Await(agent.Text, "Waiting.")
			model.Release("help")
			assert.Equal(t, "All done.", a.Reply())
			assert.Len(t, model.Asked("Branch off"), 1)
			assert.NotContains(t, a.Text(agent.Text), "Helped.")
			assert.Len(t, a.Events(agent.ToolCall), 3)
			assertAllCounted(t, rig, first, a)
		})

		t.Run("HaltsSubagentsAndJobs", func(t *testing.T) {
			job, command := testrig.NewStubborn(t), testrig.NewStubborn(t)
			turn := rig.Turn(t)
			model.SetScript(testrig.Script{
				testrig.On("Keep at it", testrig.Shell(command.Command)),
				testrig.On(turn.Prompt, inBackground(job.Command), delegate("subagent", "Keep at it"), testrig.Hang()),
			})
			a := rig.Start(t, turn)
			job.Await()
			command.Await()
			host := dsh.latest.host
			a.Cancel()
			require.ErrorIs(t, a.Failure(), context.Canceled)
			assert.False(t, job.Alive())
			assert.False(t, command.Alive())
			assert.NoError(t, host.ctx.Err(), "the host should not have had to be stopped")
		})

		t.Run("ReportsTheHostsDeathAndContinuesOnANewOne", func(t *testing.T) {
			command := testrig.NewStubborn(t)
			turn := rig.Turn(t, testrig.Shell(command.Command))
			a := rig.Start(t, turn)
			command.Await()
			dsh.latest.host.tree.Kill()
			err := a.Failure()
			assert.ErrorContains(t, err, "DSH stopped unexpectedly")
			assert.NotErrorAs(t, err, new(*agent.SetupError))
			assert.False(t, command.Alive())

			turn.Session, turn.Prompt = a.Text(agent.Session), "Carry on."
			model.SetScript(nil)
			assert.Equal(t, "Done.", rig.Start(t, turn).Reply())
			assert.Contains(t, model.Await(t, "Carry on.", 1).Text("user"), t.Name())
		})

		t.Run("CannotContinueElsewhereOrWhatTheHostNeverHad", func(t *testing.T) {
			turn := rig.Turn(t)
			id := rig.Finish(t, turn).Text(agent.Session)
			turn.Session = id + "0"
			assert.ErrorIs(t, rig.Start(t, turn).Failure(), agent.ErrSessionGone)
			turn.Session, turn.Dir = id, t.TempDir()
			assert.ErrorIs(t, rig.Start(t, turn).Failure(), agent.ErrSessionGone)
		})

		t.Run("FailsAReplyThatWasCutOff", func(t *testing.T) {
			assert.ErrorContains(t, rig.Start(t, rig.Turn(t, testrig.Reply{Text: "Half", Finish: "length"})).Failure(), "cut off")
		})

		t.Run("ReplacesAHostThatHasServedLong", func(t *testing.T) {
			old := dsh.latest
			old.served = hostLifetime - 1
			turn := rig.Turn(t, testrig.Say("One."), testrig.Say("Two."))
			turn.Session, turn.Prompt = rig.Finish(t, turn).Text(agent.Session), "And then?"
			assert.Equal(t, "Two.", rig.Start(t, turn).Reply())
			assert.NotSame(t, old, dsh.latest)
		})

		t.Run("CloseLeavesNothing", func(t *testing.T) {
			command := testrig.NewStubborn(t)
			a := rig.Start(t, rig.Turn(t, testrig.Shell(command.Command)))
			command.Await()
			require.NoError(t, dsh.Close())
			assert.False(t, command.Alive())
			assert.ErrorIs(t, a.Failure(), errClosed)
			_, err := dsh.Models(t.Context())
			assert.ErrorIs(t, err, errClosed)
		})
	})
}

func TestATurnWhoseEndIsNeverLogged(t *testing.T) {
	t.Parallel()
	rig, _ := setUp(t, currentEnv, Options{}, lacking("turn/end"))
	assert.ErrorContains(t, rig.Start(t, rig.Turn(t)).Failure(), "no stated reason")

	turn := rig.Turn(t, testrig.Hang())
	a := rig.Start(t, turn)
	rig.Model.Await(t, turn.Prompt, 2)
	host := rig.Agent.(*Agent).latest.host
	a.Cancel()
	require.ErrorIs(t, a.Failure(), context.Canceled)
	assert.NoError(t, host.ctx.Err(), "the host should not have had to be stopped")
}
