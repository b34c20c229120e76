//go:build unix

package scenarios_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/testrig"
	"baton/backend/workflow"
)

const twoAgents = `
  work: {` + worker + `, retries: 1}
  next: {type: agent, identity: Follower, role: Go on., access: read}
edges: [{from: start, to: work}, {from: work, to: next}, {from: next, to: end}]`

func TestAUsedUpQuotaIsNeverAResult(t *testing.T) {
	u := newUser(t, twoAgents, testrig.On("Worker", testrig.OutOfQuota()))
	stuck := u.do(3, "run", "flow.yaml")
	require.Equal(t, strings.TrimSpace(strings.Repeat("work:failed ", 6)), story(stuck), "waiting for a provider uses none of the retries")
	require.Equal(t, "trouble", stuck.Waiting[0].Kind)
	require.Contains(t, stuck.Waiting[0].Message, testrig.OutOfQuota().Text)

	u.model.SetScript(nil)
	require.Equal(t, "completed", u.do(0, "review", stuck.Waiting[0].ID, "retry").Status)
}

func TestARetryIsToldWhatWentWrong(t *testing.T) {
	u := newUser(t, solo(worker+", contract: {files: [notes.md]}"),
		testrig.On("Worker", testrig.Say(" ")).Only(1),
		testrig.On("no output and no changes", testrig.Say("I wrote it, honestly.")),
		testrig.On("honestly", testrig.Write("notes.md", "notes"), testrig.Say("Now I have.")))
	done := u.do(0, "run", "flow.yaml")
	require.Equal(t, "work:failed work:failed work:completed", story(done))
	require.Contains(t, *done.Attempts[1].Error, "notes.md")
	require.Equal(t, []string{"notes.md"}, done.Attempts[2].Files)
}

func TestAnAgentThatRepeatsACallIsHalted(t *testing.T) {
	u := newUser(t, twoAgents, testrig.On("Worker", testrig.Shell("ls")))
	stuck := u.do(3, "run", "flow.yaml")
	require.Equal(t, "work:failed", story(stuck))
	require.Equal(t, "guard", stuck.Waiting[0].Kind)
	require.Regexp(t, `(?s)ls.*spent \d+ fresh tokens`, stuck.Waiting[0].Message)
	require.Less(t, stuck.Attempts[0].Calls, 30)
}

func TestAnAgentInABrokenEnvironmentIsRemindedAndThenHalted(t *testing.T) {
	u := newUser(t, solo(worker), testrig.On("", testrig.Use("read", map[string]any{"file_path": "/proc/1/mem/none"})))
	stuck := u.do(3, "run", "flow.yaml")
	require.Equal(t, "guard", stuck.Waiting[0].Kind)
	require.Contains(t, stuck.Waiting[0].Message, "/proc/1/mem/none")
}

func TestABudgetHaltsAnAgentAndItsSpendIsKept(t *testing.T) {
	spendthrift := testrig.Shell("date +%N")
	spendthrift.Usage = &testrig.Usage{Input: 400, CacheRead: 5000, Output: 100}
	u := newUser(t, solo(worker+", budget: 1200"), testrig.On("", spendthrift, spendthrift, spendthrift, testrig.Hang()))
	stuck := u.do(3, "run", "flow.yaml")
	require.Equal(t, "budget", stuck.Waiting[0].Kind)
	require.Contains(t, stuck.Waiting[0].Message, "1500 fresh tokens, over its budget of 1200")
	require.Contains(t, u.refused("review", stuck.Waiting[0].ID, "retry", "--budget", "1400"), "already spent")

	u.model.SetScript(nil)
	u.configure("currency: EUR\nprices: {" + stuck.Attempts[0].Model + ": {input: 1000, cache_read: 0, cache_write: 0, output: 0}}")
	done := u.do(0, "review", stuck.Waiting[0].ID, "retry", "--budget", "9000")
	require.Equal(t, &workflow.Tokens{Input: 1240, CacheRead: 15060, Output: 307}, done.Tokens)

	for _, usage := range []service.Usage{query[service.Usage](u, "usage", done.ID), query[service.Usage](u, "usage", "--dir", u.dir)} {
		require.Equal(t, done.Tokens, usage.Total.Tokens)
		require.Equal(t, []any{"Worker", 4}, []any{usage.Roles[0].Name, usage.Roles[0].Calls})
		require.InDelta(t, 1.24, *usage.Total.Cost, 1e-9)
		require.InDelta(t, 15060.0/16300, *usage.Total.HitRate, 1e-9)
	}
}

func TestUnknownUsageIsNeverZero(t *testing.T) {
	u := newUser(t, twoAgents, testrig.On("Follower", testrig.Say("Metered.")), testrig.On("Worker", testrig.Reply{Text: "Free?", NoUsage: true}))
	done := u.do(0, "run", "flow.yaml")
	require.Nil(t, done.Attempts[0].Tokens)
	require.Equal(t, done.Attempts[1].Tokens, done.Tokens)
	require.True(t, done.TokensIncomplete)
	require.Contains(t, done.Notices[0], "no budget can be enforced")
	require.True(t, query[service.Usage](u, "usage", "--dir", u.dir).Total.Incomplete)
}

func TestASilentAgentIsHandedToAPerson(t *testing.T) {
	u := newUser(t, solo(worker), testrig.On("", testrig.Hang()))
	u.configure("guards: {stall_seconds: 2}")
	stuck := u.do(3, "run", "flow.yaml")
	require.Equal(t, "guard", stuck.Waiting[0].Kind)

	u.model.SetScript(nil)
	u.do(0, "review", stuck.Waiting[0].ID, "retry", "--mute")
}

func TestAQuestionAndAMessageReachALiveAgentFromAnotherProcess(t *testing.T) {
	u := newUser(t, solo(worker),
		testrig.On("in French", testrig.Say("Vert.")),
		testrig.On("Worker", testrig.Ask("Which colour?", "red", "green"), testrig.Say("Green.").HeldUntil("told")))
	driver := u.start("run", "flow.yaml")
	asking := u.awaitReview()
	require.Equal(t, "work:waiting", story(asking))
	u.do(0, "review", asking.Waiting[0].ID, "accept", "--pick", "green")
	require.Contains(t, u.model.Await(t, "Worker", 2).Text("tool"), "green")

	query[any](u, "tell", asking.ID, "Say it in French.")
	u.model.Release("told")
	done := driver.ends(0)
	require.Equal(t, "Vert.", done.Attempts[len(done.Attempts)-1].Output)
}

func TestAPermissionCanBeAllowedForTheWholeProject(t *testing.T) {
	u := newUser(t, solo(worker), testrig.On("Worker", testrig.Escalate("echo outside"), testrig.Say("Done.")))
	driver := u.start("run", "flow.yaml")
	request := u.awaitReview().Waiting[0]
	require.Equal(t, "permission", request.Kind)
	require.Contains(t, request.Message, "echo outside")
	u.do(0, "review", request.ID, "accept", "--always")
	driver.ends(0)

	require.Empty(t, u.do(0, "run", "flow.yaml").Decided)
}

func TestALongInputIsPassedWholeAsAFile(t *testing.T) {
	u := newUser(t, `
  big: {type: check, run: seq 1 100000}
  work: {`+worker+`, access: read}
edges: [{from: start, to: big}, {from: big, to: work}, {from: work, to: end}]`,
		testrig.On("Worker", testrig.Shell(`wc -l "$XDG_DATA_HOME"/baton/executions/*/inputs/2/*/* "$XDG_DATA_HOME"/baton/executions/*/inputs/2/*`), testrig.Say("Read.")))
	u.do(0, "run", "flow.yaml")
	asked := u.model.Await(t, "Worker", 2)
	require.Contains(t, asked.Text("user"), "/inputs/2/")
	require.Less(t, len(asked.Text("user")), 50_000)
	require.Contains(t, asked.Text("tool"), "100000 ")
}
