package snapshottest

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const childVariable = "BATON_TEST_CHILD"

// Child returns a command that runs the current test again, in a process where Argument returns
// argument.
func Child(t *testing.T, argument string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), self, "-test.v", "-test.run=^"+strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^")+"$")
	cmd.Env = append(os.Environ(), childVariable+"="+argument, "GORACE=atexit_sleep_ms=0")
	return cmd
}

// Argument is empty unless this process is a Child.
func Argument() string { return os.Getenv(childVariable) }

// Alone runs test in a process of its own, where it may lower limits or give up privileges.
func Alone(t *testing.T, test func()) {
	t.Helper()
	if Argument() != "" {
		test()
		return
	}
	output, err := Child(t, "alone").CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.Contains(t, string(output), "--- PASS: "+t.Name())
}
