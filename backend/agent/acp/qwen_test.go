package acp

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/agent"
	"baton/backend/agent/agenttest"
	"baton/backend/process"
	"baton/backend/testrig"
	"baton/backend/workflow"
)

func allowAll(context.Context, agent.Question) (agent.Answer, error) { return agent.Answer{}, nil }

func TestQwen(t *testing.T) {
	t.Parallel()
	model := testrig.NewModel(t, nil)
	env := qwenEnv(t, model)
	rig := agenttest.Rig{Agent: newAgent(t, env, Options{Command: qwen}), Model: model}

	t.Run("HearsAMessageBetweenToolCalls", func(t *testing.T) {
		turn := rig.Turn(t, testrig.Shell("true"), testrig.Say("Done."))
		messages := make(chan string, 1)
		messages <- "Use tabs."
		turn.Messages = messages
		rig.Finish(t, turn)
		second := model.Await(t, turn.Prompt, 2)
		assert.Contains(t, second.Text("user")+second.Text("tool"), "Use tabs.")
		assert.Len(t, model.Asked(turn.Prompt), 2)
	})

	t.Run("ReportsUsageAsItGoesAndTheSameFailureAlike", func(t *testing.T) {
		fails := testrig.Shell("echo no database; exit 3")
		turn := rig.Turn(t, fails, fails, testrig.Say("Stuck.").HeldUntil(t.Name()))
		a := rig.Start(t, turn)
		a.Await(agent.Text, "Stuck")
		assert.Equal(t, agenttest.Calls(2), a.Tokens())
		assert.Equal(t, "no database\n[exit code: 3]"+"no database\n[exit code: 3]", a.Text(agent.ToolResult))
		model.Release(t.Name())
		a.Reply()
	})

	t.Run("WaitsForASubagentAndCountsIt", func(t *testing.T) {
		turn := rig.Turn(t)
		turn.Ask = allowAll
		delegate := func() testrig.Reply {
			return testrig.Use("agent", object{"description": "Look", "prompt": "Look around.", "subagent_type": "general-purpose"})
		}
		model.SetScript(testrig.Script{
			testrig.On(qwenForeground, delegate().With("run_in_background", false), testrig.Say("Mine.")),
			testrig.On(turn.Prompt, delegate(), testrig.Say("Too soon.")),
			testrig.On("Look around.", testrig.Say("Theirs.")),
		})
		a := rig.Start(t, turn)
		assert.Equal(t, "Mine.", a.Reply())
		assert.Contains(t, a.Text(agent.ToolResult), "Theirs.")
		assert.Equal(t, agenttest.Calls(4), a.Tokens())
	})

	t.Run("LeavesNoBackgroundCommandRunning", func(t *testing.T) {
		stubborn := testrig.NewStubborn(t)
		turn := rig.Turn(t, testrig.Shell(stubborn.Command).With("is_background", true), testrig.Say("Started.").HeldUntil(t.Name()))
		a := rig.Start(t, turn)
		stubborn.Await()
		model.Release(t.Name())
		assert.Equal(t, "Started.", a.Reply())
		assert.False(t, stubborn.Alive())
		assert.Len(t, model.Asked(turn.Prompt), 2)
	})

	t.Run("ContinuesInAnotherBatonAsAnyAgentWould", func(t *testing.T) {
		turn := rig.Turn(t, testrig.Say("First."), testrig.Say("Second."), testrig.Say("Third."))
		turn.Session = rig.Finish(t, turn).Text(agent.Session)
		// Under another name it gets a process for each turn.
		other := agenttest.Rig{Agent: newAgent(t, env, Options{Command: []string{"env", "qwen", "--acp"}}), Model: model}
		turn.Prompt = "Once more."
		a := other.Start(t, turn)
		assert.Equal(t, "Second.", a.Reply())
		assert.Equal(t, "Second.", a.Text(agent.Text))
		assert.Equal(t, agenttest.Calls(1), a.Tokens())

		turn.Prompt = "And back again."
		assert.Equal(t, "Third.", rig.Start(t, turn).Reply())
	})

	t.Run("KeepsAProjectsVariablesToItself", func(t *testing.T) {
		first := rig.Turn(t, testrig.Shell("printenv SHOP"), testrig.Say("Done."))
		require.NoError(t, os.WriteFile(filepath.Join(first.Dir, ".env"), []byte("SHOP=books\n"), 0o600))
		assert.Equal(t, "books", rig.Finish(t, first).Text(agent.ToolResult))
		second := first
		second.Dir = t.TempDir()
		assert.NotContains(t, rig.Finish(t, second).Text(agent.ToolResult), "books")
	})

	t.Run("SaysHowToSupplyAMissingKey", func(t *testing.T) {
		keyless := agenttest.Rig{Agent: newAgent(t, process.Without(env, "OPENAI_API_KEY"), Options{Command: qwen}), Model: model}
		err := keyless.Start(t, keyless.Turn(t)).Failure()
		agenttest.RequireSetupError(t, err, "no working login or API key", "OPENAI_API_KEY")
	})
}

func TestAnIdleProcessEnds(t *testing.T) {
	rig := double(t, prompted(say("Done.")), Options{idleLimit: time.Millisecond})
	a := rig.Agent.(*Agent)
	shared := filepath.Join(t.TempDir(), "qwen")
	require.NoError(t, os.Symlink(a.options.Command[0], shared))
	a.options.Command[0] = shared

	p, err := a.join(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, p.awaitReady(t.Context()))
	a.leave(p, true)
	agenttest.Receive(t, p.gone)
	assert.Equal(t, "Done.", rig.Start(t, rig.Turn(t)).Reply())
}

func TestAWorkflowMixesAgents(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	model := testrig.NewModel(t, testrig.Script{
		testrig.On("Careful reviewer", testrig.Shell("cat plan.txt"), testrig.Say("The plan is sound.")),
		testrig.On("Quick planner", testrig.Write(filepath.Join(dir, "plan.txt"), "Buy apples.\n"), testrig.Say("The plan is written.")),
	})
	env := testrig.WithQwen(t, testrig.Env(t, model), model)
	config, file := testrig.Dirs(env).Config, filepath.Join(t.TempDir(), "mixed.yaml")
	require.NoError(t, os.MkdirAll(config, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(config, "config.yaml"), []byte("agents:\n  qwen: {kind: acp, command: [qwen, --acp]}\n"), 0o600))
	require.NoError(t, os.WriteFile(file, []byte(`baton: 1
name: Mixed
nodes:
  start: {type: start}
  plan: {type: agent, identity: Quick planner, role: Plan., input: The request., output: A plan.}
  review: {type: agent, identity: Careful reviewer, role: Review., input: The plan., output: A view., agent: qwen, model: `+otherModel+`, access: read}
  end: {type: end}
edges: [{from: start, to: plan}, {from: plan, to: review}, {from: review, to: end}]
`), 0o600))

	cmd := exec.CommandContext(t.Context(), testrig.Headless(t), "run", file, "--dir", dir, "--input", "Go shopping.", "--json")
	cmd.Env, cmd.Stderr = env, t.Output()
	printed, err := cmd.Output()
	require.NoError(t, err, "%s", printed)
	var execution struct {
		Attempts []struct{ Node, Output string }
		Tokens   workflow.Tokens
	}
	require.NoError(t, json.Unmarshal(printed, &execution))
	assert.Equal(t, []struct{ Node, Output string }{{"plan", "The plan is written."}, {"review", "The plan is sound."}}, execution.Attempts)
	assert.Equal(t, agenttest.Calls(4), execution.Tokens)

	assert.NotEmpty(t, model.Await(t, "Quick planner", 1).Session, "DSH planned")
	review := model.Await(t, "Careful reviewer", 2)
	assert.Equal(t, testrig.QwenOtherModel, review.Model)
	assert.Contains(t, review.Text("user"), "The plan is written.")
	assert.Contains(t, review.Text("tool"), "Buy apples.")
}
