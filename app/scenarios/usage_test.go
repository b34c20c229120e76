//go:build unix

package scenarios_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/service"
)

func TestTheTimeBetweenACrashAndItsResumeIsNotWork(t *testing.T) {
	u := newUser(t, solo("type: check, run: "+slowly))
	running := u.start("run", "flow.yaml")
	u.awaitSlow()
	running.crash()
	u.write("go", "")
	done := u.do(0, "resume", u.latest().ID)
	require.Equal(t, "work:interrupted work:completed", story(done))

	total := query[service.Usage](u, "usage").Total
	require.Equal(t, 2, total.Attempts)
	require.Positive(t, total.Seconds)
	require.LessOrEqual(t, total.Seconds, done.Attempts[1].EndedAt.Sub(done.Attempts[1].StartedAt).Seconds())
}
