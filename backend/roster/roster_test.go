package roster_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"baton/backend/agent"
	"baton/backend/agent/agenttest"
	"baton/backend/process"
	"baton/backend/roster"
	"baton/backend/testrig"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// setUp returns a roster, and a function that replaces its config.yaml.
func setUp(t *testing.T, env []string) (*roster.Roster, func(text string)) {
	dirs := testrig.Dirs(env)
	processes := process.NewSupervisor(dirs.State)
	r := roster.New(roster.Options{Dirs: dirs, Env: func() []string { return env }, Processes: processes})
	t.Cleanup(func() {
		require.NoError(t, r.Close())
		require.NoError(t, processes.Close())
	})
	return r, func(text string) { writeFile(t, filepath.Join(dirs.Config, "config.yaml"), text) }
}

func writeFile(t *testing.T, path, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o700))
}

func TestAgents(t *testing.T) {
	model := testrig.NewModel(t, nil)
	r, configure := setUp(t, testrig.Env(t, model))
	dsh, err := r.Get("")
	require.NoError(t, err)
	rig := agenttest.Rig{Agent: dsh, Model: model}
	modelUsed := func(t *testing.T, named string) string {
		turn := rig.Turn(t)
		turn.Model = named
		return rig.Finish(t, turn).Events(agent.Session)[0].Model
	}

	t.Run("DSHNeedsNoConfiguration", func(t *testing.T) {
		assert.Equal(t, "deepseek-v4-flash", modelUsed(t, ""))
	})

	t.Run("TheConfiguredModelIsOnlyADefault", func(t *testing.T) {
		configure("agents: {dsh: {kind: dsh, model: deepseek-v4-pro}}")
		assert.Equal(t, "deepseek-v4-pro", modelUsed(t, ""))
		assert.Equal(t, "deepseek-v4-flash", modelUsed(t, "deepseek-v4-flash"))
	})

	t.Run("ANewCommandLetsRunningTurnsFinish", func(t *testing.T) {
		turn := rig.Turn(t, testrig.Say("Finished.").HeldUntil("changed"))
		running := rig.Start(t, turn)
		model.Await(t, turn.Prompt, 1)
		configure("agents: {dsh: {kind: dsh, command: [no-such-dsh]}}")
		agenttest.RequireSetupError(t, rig.Start(t, turn).Failure(), "no-such-dsh")
		model.Release("changed")
		assert.Equal(t, "Finished.", running.Reply())
	})

	t.Run("NothingStartsAfterClose", func(t *testing.T) {
		require.NoError(t, r.Close())
		_, err := dsh.Models(t.Context())
		assert.ErrorContains(t, err, "closing")
	})
}

func TestWithoutDSH(t *testing.T) {
	bin := t.TempDir()
	writeFile(t, filepath.Join(bin, "qwen"), "")
	env := append(testrig.BareEnv(t), "PATH="+bin)
	r, configure := setUp(t, env)

	t.Run("SaysWhereItLookedAndHowToInstall", func(t *testing.T) {
		_, err := r.Get("dsh")
		agenttest.RequireSetupError(t, err, "dsh was not found in "+bin, "npm install")
		assert.NoDirExists(t, testrig.Dirs(env).State)
	})

	t.Run("ListsEveryAgentWithoutItsToken", func(t *testing.T) {
		configure("default_agent: qwen\nagents:\n  qwen: {kind: acp, command: [qwen, --acp]}\n  mine: {kind: dsh, url: 'http://127.0.0.1:3080/?token=secret'}\n")
		statuses, err := r.Statuses(t.Context())
		require.NoError(t, err)
		require.Len(t, statuses, 3)
		assert.False(t, statuses[0].Available)
		assert.Equal(t, []roster.Status{
			{Name: "mine", Kind: "dsh", Available: true, Detail: "http://127.0.0.1:3080/"},
			{Name: "qwen", Kind: "acp", Default: true, Available: true, Detail: filepath.Join(bin, "qwen")},
		}, statuses[1:])

		name, err := r.Default()
		require.NoError(t, err)
		assert.Equal(t, "qwen", name)
		_, err = r.Get("qwne")
		agenttest.RequireSetupError(t, err, `"qwne"`, "dsh, mine, qwen")
	})

	t.Run("OffersWhatIsInstalled", func(t *testing.T) {
		bundled := filepath.Join(process.Getenv(env, "HOME"), "Applications/DeepSeek Harness.app/Contents/Resources/runtime/cli/bin/dsh")
		writeFile(t, bundled, "")
		assert.Equal(t, []roster.Offer{
			{Name: "dsh-desktop", Kind: "dsh", Command: []string{bundled}},
			{Name: "qwen", Kind: "acp", Command: []string{"qwen", "--acp"}},
		}, r.Offers())
		_, err := r.Get("dsh")
		agenttest.RequireSetupError(t, err, bundled)
	})

	t.Run("NamesAFaultyConfigFile", func(t *testing.T) {
		configure("agents: [")
		_, err := r.Get("dsh")
		agenttest.RequireSetupError(t, err, "config.yaml")
	})
}
