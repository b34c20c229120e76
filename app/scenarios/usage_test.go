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
	resumed := u.start("resume", u.latest().ID)
	u.await("the check runs again", func(e service.Execution) bool { return story(e) == "work:interrupted work:running" })
	require.Equal(t, service.UsageRow{Attempts: 1, Checks: true}, query[service.Usage](u, "usage").Total)

	u.write("go", "")
	resumed.ends(0)
	require.Positive(t, query[service.Usage](u, "usage").Total.Seconds)
}
