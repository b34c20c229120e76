package testrig

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	gopsutil "github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/require"
)

// Stubborn is a process that ignores SIGTERM, for proving that a stop leaves nothing behind. It
// needs no file, so it works inside an agent's sandbox.
type Stubborn struct {
	// Command runs it, in a shell, for ten minutes.
	Command string

	tb   testing.TB
	argv []string
}

// NewStubborn returns a Stubborn that is told from all others by its arguments. If the test fails
// to end it, the test's clean-up does.
func NewStubborn(tb testing.TB) *Stubborn {
	seconds := fmt.Sprintf("600.%09d", rand.IntN(1e9))
	s := &Stubborn{Command: `sh -c 'trap "" TERM HUP INT; exec sleep ` + seconds + `'`, tb: tb, argv: []string{"sleep", seconds}}
	tb.Cleanup(func() {
		if found := s.find(); found != nil {
			_ = found.Kill()
		}
	})
	return s
}

// Alive reports whether it is running.
func (s *Stubborn) Alive() bool { return s.find() != nil }

// Await waits until it is running.
func (s *Stubborn) Await() {
	s.tb.Helper()
	require.Eventually(s.tb, s.Alive, patience, 20*time.Millisecond, "%s did not start", s.Command)
}

func (s *Stubborn) find() *gopsutil.Process {
	pids, _ := gopsutil.Pids()
	for _, pid := range pids {
		candidate := &gopsutil.Process{Pid: pid}
		if argv, _ := candidate.CmdlineSlice(); slices.Equal(argv, s.argv) {
			return candidate
		}
	}
	return nil
}
