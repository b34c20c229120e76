package dsh

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/agent"
	"baton/backend/agent/agenttest"
	"baton/backend/process"
	"baton/backend/testrig"
	"baton/backend/workspace/snapshot/snapshottest"
)

// setUp returns an agent's rig in an environment that change may alter, and DSH's home there.
func setUp(t *testing.T, newEnv envFunc, options Options, change func(env []string) []string) (agenttest.Rig, string) {
	model := testrig.NewModel(t, nil)
	env := newEnv(t, model)
	if change != nil {
		env = change(env)
	}
	return agenttest.Rig{Agent: newAgent(t, env, options), Model: model}, process.Getenv(env, "DSH_HOME")
}

func TestUsersSettings(t *testing.T) {
	// Sessions that rely on the default start at the same moment as ones that move it.
	mixModels := func(t *testing.T, rig agenttest.Rig) {
		var attempts []*agenttest.Attempt
		names := []string{"", flash, "", flash, "", ""}
		for _, name := range names {
			turn := rig.Turn(t)
			turn.Model, turn.Prompt = name, "Use <"+name+">"
			attempts = append(attempts, rig.Start(t, turn))
		}
		for _, a := range attempts {
			a.Reply()
		}
		require.Len(t, rig.Model.Requests(), len(names))
		for _, request := range rig.Model.Requests() {
			assert.Equal(t, strings.Contains(request.Text("user"), "Use <>"), request.Model == pro)
		}
	}

	t.Run("ApplyAndStayTheSameOnTheLegacyWire", func(t *testing.T) {
		const settings = "# mine\r\nagent-default-model: {provider: deepseek-official, model: deepseek-v4-pro, reasoningEffort: max}\r\n"
		rig, home := setUp(t, testrig.Env, Options{}, nil)
		writeFile(t, filepath.Join(home, "settings.yaml"), settings)
		mixModels(t, rig)
		turn := rig.Turn(t)
		rig.Finish(t, turn)
		assert.Equal(t, "max", rig.Model.Await(t, turn.Prompt, 1).Effort)
		require.NoError(t, rig.Agent.Close())
		assert.Equal(t, settings, readFile(t, filepath.Join(home, "settings.yaml")))
	})

	t.Run("ApplyAndStayTheSameOnTheCurrentWire", func(t *testing.T) {
		const settings = "- {id: agent-default-model, config: {provider: deepseek-official, model: deepseek-v4-pro}}\n" +
			"- {id: plugin-package-inventory-deepseek, config: {enabled: true}}\n"
		rig, home := setUp(t, currentEnv, Options{}, nil)
		writeFile(t, userPatch(home), settings)
		mixModels(t, rig)
		assert.Equal(t, settings, readFile(t, userPatch(home)))

		effective := map[string]object{}
		readRows([]byte(readFile(t, filepath.Join(home, "effective.json"))), effective)
		assert.Equal(t, object{"enabled": false}, effective["session-log-deepseek"], "uploads are off")
		assert.Equal(t, object{"enabled": true}, effective["plugin-package-inventory-deepseek"], "unless the user turned them on")
	})
}

func TestSetupErrors(t *testing.T) {
	t.Run("NoProgram", func(t *testing.T) {
		_, err := newAgent(t, append(testrig.BareEnv(t), "PATH=/nowhere"), Options{}).Models(t.Context())
		agenttest.RequireSetupError(t, err, "dsh was not found in /nowhere", "npm install")
	})

	for name, c := range map[string]struct{ script, says string }{
		"AnotherProgramOfThatName": {"echo 'Distributed Shell: no machine specified' >&2; exit 1", "no machine specified"},
		"AHostThatCrashes":         {`[ "$3" = --dump-config ] && exec echo '- id: settings'; echo 'Error: no plugin' >&2; exit 7`, "exit status 7: Error: no plugin"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := newAgent(t, withProgram(t, testrig.BareEnv(t), "dsh", c.script), Options{}).Models(t.Context())
			agenttest.RequireSetupError(t, err, c.says, "`dsh web` works")
		})
	}

	t.Run("NoKeyUntilThePersonEntersOne", func(t *testing.T) {
		rig, home := setUp(t, testrig.Env, Options{}, func(env []string) []string { return process.Without(env, "DEEPSEEK_API_KEY") })
		agenttest.RequireSetupError(t, rig.Start(t, rig.Turn(t)).Failure(), "no API key", "DEEPSEEK_API_KEY")
		writeFile(t, filepath.Join(home, ".credentials.yaml"), "DEEPSEEK_API_KEY: test\n")
		rig.Finish(t, rig.Turn(t))
	})

	t.Run("ACancelDoesNotWaitForASlowStart", func(t *testing.T) {
		slow := testrig.NewStubborn(t)
		rig, _ := setUp(t, testrig.Env, Options{}, func(env []string) []string { return withProgram(t, env, "dsh", slow.Command) })
		a := rig.Start(t, rig.Turn(t))
		slow.Await()
		a.Cancel()
		require.ErrorIs(t, a.Failure(), context.Canceled)
		require.NoError(t, rig.Agent.Close())
		assert.False(t, slow.Alive())
	})
}

// echoAgent replies with how it was started.
type echoAgent struct {
	agent.Agent
	command, env []string
}

func (e echoAgent) Run(context.Context, agent.Turn, func(agent.Event)) (string, error) {
	return process.Getenv(e.env, "DSH_PERMISSION_MODE") + " " + strings.Join(e.command[1:4], " "), nil
}

func (echoAgent) Close() error { return nil }

func TestFallback(t *testing.T) {
	for _, endpoint := range []string{"session/modelCatalog", "session/prompt"} {
		t.Run("TakesOverFromAHostWithout/"+endpoint, func(t *testing.T) {
			options := Options{Fallback: func(command, env []string) agent.Agent { return echoAgent{command: command, env: env} }}
			rig, _ := setUp(t, currentEnv, options, lacking(endpoint))
			turn := rig.Turn(t)
			a := rig.Start(t, turn)
			assert.Equal(t, "workspace-write --profile acp --patch", a.Reply())
			assert.Contains(t, a.Text(agent.Notice), endpoint+" gave 404")
			assert.Contains(t, a.Text(agent.Notice), "ACP profile")
			turn.ReadOnly = true
			assert.Equal(t, "read-only --profile acp --patch", rig.Start(t, turn).Reply())
			assert.Empty(t, rig.Model.Requests())
		})
	}

	t.Run("IsASetupErrorWhereThereIsNone", func(t *testing.T) {
		rig, _ := setUp(t, currentEnv, Options{}, lacking("commands/execute"))
		agenttest.RequireSetupError(t, rig.Start(t, rig.Turn(t)).Failure(), "commands/execute gave 404")
		assert.Empty(t, rig.Model.Requests(), "an agent whose access is not set must not run")
	})
}

func TestBuildCaches(t *testing.T) {
	// The sandbox leaves the temporary directory open, so the caches under test lie elsewhere.
	outside := func(t *testing.T) string {
		cache, err := os.UserCacheDir()
		require.NoError(t, err)
		dir, err := os.MkdirTemp(cache, "baton-test-") //nolint:usetesting // see above
		require.NoError(t, err)
		t.Cleanup(func() { _ = os.RemoveAll(dir) })
		return dir
	}
	output := func(t *testing.T, rig agenttest.Rig, readOnly bool, command string) string {
		turn := rig.Turn(t, testrig.Shell(command).With("timeoutMs", 300000), testrig.Say("Done."))
		turn.Dir, turn.ReadOnly = outside(t), readOnly
		writeFile(t, filepath.Join(turn.Dir, "go.mod"), "module shop\n")
		writeFile(t, filepath.Join(turn.Dir, "shop_test.go"), "package shop\nimport \"testing\"\nfunc TestShop(t *testing.T) {}\n")
		return rig.Finish(t, turn).Text(agent.ToolResult)
	}

	t.Run("AreWritableButTheHomeDirectoryIsNot", func(t *testing.T) {
		home := outside(t)
		rig, _ := setUp(t, testrig.Env, Options{}, func(env []string) []string { return append(env, "HOME="+home) })
		text := output(t, rig, false, `go test && touch "$GOCACHE/trim.txt" && echo cached; touch ~/stray`)
		assert.Regexp(t, `ok\s+shop.*\ncached`, text)
		assert.NoFileExists(t, filepath.Join(home, "stray"))

		if _, err := os.Stat(filepath.Join(rig.Agent.(*Agent).latest.setup.dir, "sandbox.sh")); err == nil {
			text = output(t, rig, true, "go test; touch stray")
			assert.Regexp(t, `(?s)ok\s+shop.*Read-only file system`, text, "bubblewrap lets a reader build, too")
		}
	})

	t.Run("MoveToTheTemporaryDirectoryWithoutBubblewrap", func(t *testing.T) {
		rig, _ := setUp(t, testrig.Env, Options{}, func(env []string) []string { return withProgram(t, env, "bwrap", "exit 1") })
		cache := strings.TrimSpace(output(t, rig, false, `go list >/dev/null && echo "$GOCACHE"`))
		assert.DirExists(t, cache)
		require.NoError(t, rig.Agent.Close())
		assert.NoDirExists(t, cache)
	})
}

func TestGitReadsAProjectThatTheSandboxHides(t *testing.T) {
	project, err := os.MkdirTemp("/tmp", "baton test ") //nolint:usetesting // bubblewrap hides this folder, whatever TMPDIR is
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(project) })
	snapshottest.Commit(t, project)
	copied, worktree := t.TempDir(), t.TempDir()
	snapshottest.Git(t, project, "clone", "-q", "--shared", ".", copied)
	snapshottest.Git(t, project, "worktree", "add", "-q", "-b", "work", worktree)

	rig, _ := setUp(t, testrig.Env, Options{}, nil)
	for _, dir := range []string{copied, worktree} {
		turn := rig.Turn(t, testrig.Shell("git status -s && git log --format=%s"), testrig.Say("Done."))
		turn.Dir = dir
		assert.Contains(t, rig.Finish(t, turn).Text(agent.ToolResult), "Add the files")
	}
}

func TestPermissions(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Symlink(t.TempDir(), filepath.Join(dir, "link")))
	const full = "danger-full-access"
	for name, c := range map[string]struct {
		tool, mode string
		args       object
		readOnly   bool
		asks       string // empty if it is granted without asking
	}{
		"AFileInTheProject":       {tool: "write", mode: full, args: object{"file_path": filepath.Join(dir, "new/a.go")}},
		"ACommandInTheProject":    {tool: "bash", mode: presetWrite, args: object{"command": "make"}},
		"ACommandOutside":         {tool: "bash", mode: full, args: object{"command": "make", "workdir": "/etc"}, asks: "run outside the sandbox, in /etc: make"},
		"AFileAbove":              {tool: "edit", mode: full, args: object{"file_path": "../a"}, asks: "write the file ../a"},
		"AFileBehindALink":        {tool: "write", mode: full, args: object{"file_path": "link/a"}, asks: "write the file link/a"},
		"AFileUpFromALink":        {tool: "write", mode: full, args: object{"file_path": dir + "/link/../a"}, asks: "write the file " + dir + "/link/../a"},
		"AnyFileOfAReader":        {tool: "write", mode: presetWrite, readOnly: true, args: object{"file_path": filepath.Join(dir, "a")}, asks: "write the file a"},
		"ACommandOfAReader":       {tool: "bash", mode: presetWrite, readOnly: true, args: object{"command": "make"}, asks: "run with write access to the project: make"},
		"AToolThatIsNotKnownHere": {tool: "deploy", mode: full, args: object{"to": "prod"}, asks: `use deploy with {"sandbox_permissions":"danger-full-access","to":"prod"}`},
	} {
		t.Run(name, func(t *testing.T) {
			c.args["sandbox_permissions"], c.args["justification"] = c.mode, "Trust me."
			turn := agent.Turn{Dir: dir, ReadOnly: c.readOnly}
			person := agenttest.Attend(&turn)
			person.Answers <- agent.Answer{Declined: true}
			outcome, err := approve(t.Context(), turn, &request{}, call{Name: c.tool, Arguments: string(must(json.Marshal(c.args)))})
			require.NoError(t, err)
			if c.asks == "" {
				assert.Equal(t, allowed, outcome)
				return
			}
			assert.Equal(t, rejected, outcome)
			assert.Equal(t, c.asks, agenttest.Receive(t, person.Asked).Permission)
		})
	}
}

func TestCatalog(t *testing.T) {
	var c catalog
	require.NoError(t, json.Unmarshal([]byte(`{"default": {"provider": "b", "model": "y"}, "groups": [
		{"id": "a", "models": [{"id": "x"}, {"id": "z"}]}, {"id": "b", "models": [{"id": "x"}, {"id": "y"}]}]}`), &c))
	assert.True(t, slices.EqualFunc(c.list(), []string{"a/x", "z", "x", "y"}, func(m agent.Model, id string) bool { return m.ID == id }), c.list())
	found, _ := c.find("a/x")
	assert.Equal(t, selection{Provider: "a", Model: "x"}, found)
}
