//go:build unix

package scenarios_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/process"
	"baton/backend/testrig"
)

// TestTutorial types each command of the page into a shell, and looks for the lines that the page
// shows under it. DSH is not installed until the page asks for an agent.
func TestTutorial(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/first-workflow.md")
	require.NoError(t, err)
	model := testrig.NewModel(t, testrig.Script{
		testrig.On("Add a comment", testrig.Shell("echo '# sh greet.sh NAME' >> greet.sh"), testrig.Say("Added.")),
		testrig.On("Write greet.sh", testrig.Write("greet.sh", "echo \"Hello, $1\"\n"), testrig.Say("Written.")),
	})
	u := &user{t: t, dir: t.TempDir(), env: testrig.BareEnv(t)}
	u.write("greet.yaml", regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(string(page))[1])

	follow := func(text string) {
		steps := regexp.MustCompile("(?m)^\\$ baton (.*)\n((?:[^$`\n].*\n)+)").FindAllStringSubmatch(text, -1)
		require.Len(t, steps, strings.Count(text, "\n$ "))
		for _, step := range steps {
			typed := step[1]
			if strings.Contains(typed, "REVIEW") {
				typed = strings.Replace(typed, "REVIEW", u.latest().Waiting[0].ID, 1)
			} else if strings.Contains(typed, " ID") {
				typed = strings.Replace(typed, "ID", u.latest().ID, 1)
			}
			shell := exec.CommandContext(t.Context(), "sh", "-c", `exec "$0" `+typed, testrig.Headless(t))
			shell.Dir, shell.Env = u.dir, u.env
			printed, _ := shell.CombinedOutput()
			require.Contains(t, []int{0, 3}, shell.ProcessState.ExitCode(), "baton %s\n%s", typed, printed)
			for line := range strings.Lines(step[2]) {
				require.Regexp(t, "(?m)^"+strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*"), string(printed), "baton %s", typed)
			}
		}
	}
	rehearsed, inEarnest, ok := strings.Cut(string(page), "## Run it with an agent")
	require.True(t, ok)
	follow(rehearsed)
	require.Empty(t, u.read("greet.sh"))

	variables, err := testrig.Variables(process.Getenv(u.env, "HOME"), model)
	require.NoError(t, err)
	u.env = append(u.env, variables...)
	follow(inEarnest)
	require.Equal(t, "echo \"Hello, $1\"\n# sh greet.sh NAME\n", u.read("greet.sh"))
}
