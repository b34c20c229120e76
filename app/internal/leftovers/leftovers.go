// Package leftovers lets tests prove that Baton has left nothing running.
package leftovers

import (
	"slices"
	"testing"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/require"
)

// Under returns the command lines of the processes that have this scratch home directory.
func Under(tb testing.TB, home string) []string {
	tb.Helper()
	all, err := process.Processes()
	require.NoError(tb, err)
	var lines []string
	for _, p := range all {
		// A process that cannot be read has ended, or is another user's.
		if env, _ := p.Environ(); slices.Contains(env, "HOME="+home) {
			line, _ := p.Cmdline()
			lines = append(lines, line)
		}
	}
	return lines
}
