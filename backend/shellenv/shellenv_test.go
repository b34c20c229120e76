//go:build unix

package shellenv_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"baton/backend/process"
	"baton/backend/shellenv"
	"baton/backend/testrig"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fromTheDock gives the test a bare PATH, and a home with that profile.
func fromTheDock(t *testing.T, profile string) (home string) {
	home = t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(home, ".profile"), []byte(profile), 0o600))
	t.Setenv("HOME", home)
	t.Setenv("SHELL", "/bin/sh")
	t.Setenv("PATH", "/usr/bin:/bin")
	return home
}

func TestLoad(t *testing.T) {
	t.Run("MarksAgentsAndHidesTheToken", func(t *testing.T) {
		fromTheDock(t, "export BATON_TOKEN=profile BATON_AGENT=0")
		t.Setenv("BATON_TOKEN", "secret")
		for _, login := range []bool{false, true} {
			env := shellenv.Load(t.Context(), login)
			assert.Equal(t, "1", process.Getenv(env, "BATON_AGENT"))
			assert.NotContains(t, strings.Join(env, "\n"), "BATON_TOKEN")
		}
	})

	t.Run("FindsToolsThroughAProfileThatPrints", func(t *testing.T) {
		home := fromTheDock(t, "echo Welcome; printf 'FAKE=1'; export PATH=$HOME:$PATH NOTE='two\nlines' MINE=profile")
		require.NoError(t, os.WriteFile(filepath.Join(home, "dsh"), nil, 0o700))
		t.Setenv("MINE", "given")
		env := shellenv.Load(t.Context(), true)

		path, err := process.LookPath(env, "dsh")
		require.NoError(t, err)
		assert.Equal(t, filepath.Join(home, "dsh"), path)
		assert.Equal(t, "two\nlines", process.Getenv(env, "NOTE"))
		assert.Equal(t, "given", process.Getenv(env, "MINE"))
		assert.Empty(t, process.Getenv(env, "FAKE"))
		assert.Empty(t, process.Getenv(shellenv.Load(t.Context(), false), "NOTE"))
	})

	t.Run("KeepsAVirtualEnvironmentInFront", func(t *testing.T) {
		fromTheDock(t, "export PATH=/profile/bin:/usr/bin")
		t.Setenv("PATH", "/venv/bin:/usr/bin:/bin")
		assert.Equal(t, "/venv/bin:/profile/bin:/usr/bin:/bin", process.Getenv(shellenv.Load(t.Context(), true), "PATH"))
	})

	t.Run("GivesUpOnAProfileThatHangs", func(t *testing.T) {
		hang := testrig.NewStubborn(t)
		fromTheDock(t, hang.Command)
		assert.Equal(t, "/usr/bin:/bin", process.Getenv(shellenv.Load(t.Context(), true), "PATH"))
		assert.False(t, hang.Alive())
	})

	t.Run("DoesWithoutAShellThatIsMissing", func(t *testing.T) {
		fromTheDock(t, "")
		t.Setenv("SHELL", "/no/such/shell")
		assert.Equal(t, "/usr/bin:/bin", process.Getenv(shellenv.Load(t.Context(), true), "PATH"))
	})
}
