//go:build unix

package mcp_test

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/testrig"
)

func TestADeliveryWaitsForTheUsersAnswersAndAPersonsApproval(t *testing.T) {
	const vague = `{"tier": "patch", "design": false, "scaffold": false, "confidence": "low", "reasons": ["It is small."], "slug": "tax", "intent": "requirement",
		"questions": [{"question": "Which tax?", "readings": ["VAT", "sales tax"], "changes": "The formula.", "rework": "A day.", "guess": "VAT"}]}`
	model := testrig.NewModel(t, testrig.Delivery(t, testrig.On("Decide how much process", testrig.Say(vague)),
		testrig.On("Mend the open P0 to P2", testrig.Say("Mended.").HeldUntil("never"))))
	testrig.Setenv(t, testrig.Env(t, model))
	c := connect(t)
	c.write(filepath.Join(c.dirs.Config, "config.yaml"), "default_agent: dsh")
	const tax = `{"requirement": "Add tax"%s}`
	assert.Contains(t, c.refuses("git", "start_delivery", tax, "").Next, "the user")

	c.write("go.mod", "module shop\n")
	setUp := exec.CommandContext(t.Context(), "sh", "-c", "git init -q && git config user.name T && git config user.email t@example.com && git add . && git commit -qm first")
	setUp.Dir = c.project
	require.NoError(t, setUp.Run())

	assert.Contains(t, c.ok("triage_requirement", tax, "").text, "Which tax?")
	assert.Contains(t, c.ok("list_deliveries", `{}`).Message, "0 of 0")
	asked := c.ok("start_delivery", tax, "")
	assert.Empty(t, asked.ExecutionID)
	assert.Contains(t, asked.Next, "as answers")
	c.refuses(`no argument "check"`, "start_delivery", tax, `, "check": "true"`)

	waiting := c.watch(c.ok("start_delivery", tax, `, "answers": "VAT."`))
	require.Len(t, waiting.Waiting, 1)
	assert.Equal(t, "command", waiting.Waiting[0].Kind)
	assert.Equal(t, waiting.Waiting, c.ok("get_delivery", `{"delivery": %q}`, waiting.ExecutionID).Waiting)
	assert.Contains(t, c.ok("list_deliveries", `{"type": "requirement"}`).Message, "1 of 1")

	c.ok("stop_execution", `{"execution_id": %q}`, waiting.ExecutionID)
	c.refuses("a person can make req-1 closed", "update_card", `{"delivery": "req-1", "card": "req-1", "to": "closed"}`)
	assert.Contains(t, c.ok("update_card", `{"delivery": "req-1", "card": "req-1", "duty": "qa", "assignee": "chat"}`).text, `"qa":"chat"`)
	assert.Equal(t, "command", c.watch(c.ok("resume_execution", `{"execution_id": %q}`, waiting.ExecutionID)).Waiting[0].Kind)
	c.refuses("has no document", "get_delivery", `{"delivery": "req-1", "document": "PRD.md"}`)
	assert.Equal(t, "completed", c.watch(c.ok("start_delivery", tax, `, "rehearse": true, "tier": "patch"`)).Status)

	// With a check that a person has confirmed, the next one gets as far as QA's defect.
	must(c.SaveDeliverySettings(t.Context(), c.project, service.DeliverySettings{Check: "true"}))
	mending := c.ok("start_delivery", `{"requirement": "Add discounts", "tier": "lite", "answers": "Any."}`)
	require.Eventually(t, func() bool { return len(model.Asked("Mend the open P0 to P2")) > 0 }, 2*time.Minute, 20*time.Millisecond)
	const move = `{"delivery": "req-2", "card": "BUG-1", "to": %q}`
	c.refuses("until its execution ends", "update_card", move, "fixed")
	c.ok("stop_execution", `{"execution_id": %q}`, mending.ExecutionID)
	require.Equal(t, "stopped", c.watch(mending).Status)
	assert.Contains(t, c.ok("get_delivery", `{"delivery": "req-2", "document": "QA-REPORT.md"}`).Document, "| BUG-1 |")
	c.ok("update_card", move, "fixed")
	c.refuses("a person can make BUG-1 verified", "update_card", move, "verified")
	assert.Contains(t, c.ok("list_deliveries", `{"type": "defect"}`).text, `"status":"fixed"`)
}
