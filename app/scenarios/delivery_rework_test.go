//go:build unix

package scenarios_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/testrig"
)

// These share one host, as each would spend more time starting its own than on its delivery.
func TestNoWayRoundTheCheck(t *testing.T) {
	const vague = `{"tier": "patch", "reasons": ["It is small."], "intent": "exploration"}`
	amending := documenting("A person has sent this work back", "AMENDMENTS.md", "Round it down.")
	amending.Replies = slices.Insert(amending.Replies, 1, testrig.Shell("if [ -e broken ]; then rm broken; else touch broken; fi"))
	u := shopkeeper(t, amending,
		testrig.On("Perhaps tax", testrig.Say(vague)),
		testrig.On("Set up the least", testrig.Shell("touch skeleton"), testrig.Say("Done.")),
		testrig.On("The whole requirement", testrig.Shell("echo 'package shop' > tax.go"), testrig.Say("Done.")),
		documenting(fixing, "FIXES.md", "Nothing to do."))
	u.keepHost("teams: {dev: {stages: [scaffold, acceptance]}}")
	rework := func(code int, id, node string) service.Execution {
		return u.do(code, "rework", id, node, "--reason", "Once more.")
	}

	t.Log("work that is done already need not be done again")
	first := u.do(0, "deliver", requirement)
	accepted := rework(0, first.ID, "prd")
	require.Len(t, attemptsOf(accepted, "dev[dt-1]"), 1)

	t.Log("a restore may undo what made the check pass")
	accepted = u.do(0, "rework", accepted.ID, "acceptance", "--restore", "--reason", "Once more.")
	require.False(t, attemptsOf(accepted, "check")[0].Inherited)

	t.Log("an earlier execution's check says nothing of what a later one wrote")
	broken := u.do(3, "review", u.theReview().ID, "reject", "--reason", "Round it down.")
	u.do(4, "review", broken.Waiting[0].ID, "terminate")
	require.Contains(t, u.refused("rework", accepted.ID, "acceptance", "--reason", "Once more."), "has gone on in execution "+broken.ID)
	require.Contains(t, u.refused("delete", broken.ID), "has not landed")
	mended := u.do(0, "review", u.do(3, "resume", broken.ID).Waiting[0].ID, "accept")
	require.Contains(t, u.sh("git show --name-only baton/r1-checkout-rules"), "AMENDMENTS.md")

	t.Log("nor of a newer base")
	u.sh("touch broken; git add broken; git commit -qm 'Break the check'")
	recheck := u.do(1, "review", u.theReview().ID, "accept", "--to", "merge")
	require.Contains(t, u.refused("resume", recheck.ID), "merge from the delivery's review")
	rework(0, mended.ID, "acceptance")
	require.Equal(t, "check:failed", story(u.do(1, "review", u.theReview().ID, "accept", "--to", "merge")))
	require.Empty(t, u.read("tax.go"))
	u.do(0, "review", u.theReview().ID, "accept", "--to", "keep")

	t.Log("a check that fails on the base must pass once there is a scaffold")
	query[service.DeliverySettings](u, "delivery", "settings", "--check", "")
	scaffolded := func(code int, check string, flags ...string) service.Execution {
		base := u.do(3, append([]string{"deliver", requirement, "--scaffold", "--check", check}, flags...)...)
		return u.do(code, "review", base.Waiting[0].ID, "accept")
	}
	stuck := scaffolded(3, "test ! -e broken")
	require.Equal(t, "stuck", stuck.Waiting[0].Node)
	u.do(4, "review", stuck.Waiting[0].ID, "terminate")
	require.False(t, u.delivery(scaffolded(0, "test -e skeleton", "--in-place").ID).Tolerated)
	require.Contains(t, u.read("AGENTS.md"), "docs/baton/memory.md", "the footprint is left in place too")
	require.Empty(t, query[service.DeliverySettings](u, "delivery", "settings").Check, "a delivery's own check is not the project's")

	t.Log("an agent cannot answer for the person whose delivery waits")
	asked := u.unstarted("deliver", "Perhaps tax")
	u.env = append(u.env, "BATON_AGENT=1")
	u.do(3, "deliver", "Perhaps tax", "--answers", "Yes.")
	require.Equal(t, asked.Review(), u.delivery(asked.ID).Waiting[0].ID)
}
