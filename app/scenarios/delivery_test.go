//go:build unix

package scenarios_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/delivery"
	"baton/backend/service"
	"baton/backend/testrig"
)

const (
	requirement = "Add discounts, tax and shipping to the checkout"
	goProject   = `printf 'module shop\n\ngo 1.22\n' > go.mod; echo 'package shop' > shop.go; echo '# Shop' > README.md; echo '# Rules' > AGENTS.md; ` + commitAll

	triaging  = "Decide how much process"
	examining = "Find out whether the work meets"
	fixing    = "Mend the open P0 to P2"
	accepting = "Decide whether the person has got"
)

// shopkeeper is a user with a small Go project, whose model can deliver the requirement.
func shopkeeper(t *testing.T, first ...testrig.Rule) *user {
	t.Helper()
	u := newUser(t, solo(worker), testrig.Delivery(t, first...)...)
	u.sh(goProject)
	return u
}

// keepHost saves each command the start of a host, and gives the project a check that is confirmed and quick.
func (u *user) keepHost(settings string) {
	u.configure("agents: {dsh: {kind: dsh, url: '" + testrig.StartHost(u.t, u.env) + "'}}\n" + settings)
	query[service.DeliverySettings](u, "delivery", "settings", "--check", "test ! -e broken")
}

// documenting is a rule whose agent writes a file in the delivery's folder.
func documenting(when, name, text string) testrig.Rule {
	write := testrig.Shell("mkdir -p {{match}} && printf '%s\n' '" + text + "' > {{match}}/" + name)
	return testrig.Rule{When: when, Match: `docs/baton/\d{8}-r[a-z0-9-]+`, Replies: []testrig.Reply{write, testrig.Say("See the file.")}}
}

func (u *user) delivery(key string) service.Delivery {
	u.t.Helper()
	return query[service.Delivery](u, "delivery", "show", key)
}

// unstarted returns the delivery that a command printed in exiting with 3.
func (u *user) unstarted(args ...string) (d service.Delivery) {
	u.t.Helper()
	c := u.start(args...)
	require.Equal(u.t, 3, c.exit(), c.stderr.String())
	require.NoError(u.t, json.Unmarshal(c.stdout.Bytes(), &d))
	require.Empty(u.t, d.Execution)
	return d
}

func (u *user) theReview() service.Review {
	u.t.Helper()
	reviews := query[[]service.Review](u, "reviews")
	require.Len(u.t, reviews, 1)
	return reviews[0]
}

func (u *user) requireNoCommit() {
	u.t.Helper()
	require.Equal(u.t, "1", words(u.sh("git rev-list --all --count; git status --short")))
}

func cards(d service.Delivery) string {
	var parts []string
	for _, card := range d.Cards {
		parts = append(parts, card.Key+":"+card.Status)
	}
	return strings.Join(parts, " ")
}

func career(card *delivery.Card) (statuses []string) {
	for _, event := range card.Events {
		statuses = append(statuses, event.To)
	}
	return statuses
}

func TestARequirementBecomesOneCommitThroughACrash(t *testing.T) {
	u := shopkeeper(t,
		testrig.On("match: `tax.go`", testrig.Say("Thinking.").HeldUntil("never")).Only(1),
		testrig.On("match: `shipping.go`", testrig.Say("Thinking.").HeldUntil("never")).Only(1),
	)
	cache, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output()
	require.NoError(t, err)
	u.env = append(u.env, "GOCACHE="+strings.TrimSpace(string(cache)))
	u.write("README.md", "# Shop\n\nMy own edit.\n")

	approval := u.do(3, "deliver", requirement).Waiting[0]
	require.Equal(t, "baseline go test ./...", approval.Node+" "+approval.Command, "the check is suggested, and nothing runs before it is confirmed")

	driver := u.start("review", approval.ID, "accept")
	u.model.Await(t, "match: `tax.go`", 1)
	u.model.Await(t, "match: `shipping.go`", 1)
	cut := u.await("the first of three tasks is done, beside the other two", func(e service.Execution) bool { return e.Nodes["dev[dt-1]"].Status == "completed" })
	driver.crash()
	require.Equal(t, "req-1:needs-human dt-1:done dt-2:pending dt-3:pending", cards(u.delivery("req-1")))
	u.requireUntouched()

	done := u.do(0, "resume", cut.ID)
	require.Len(t, attemptsOf(done, "dev[dt-1]"), 1)
	require.Len(t, attemptsOf(done, "dev[dt-2]"), 2)
	require.Regexp(t, "^baseline:completed prd:completed tech:completed .* check:completed qa:completed fix:completed check:completed qa:completed acceptance:completed$", story(done))
	require.Contains(t, u.model.Asked(examining)[2].Text("user"), "ok  \tshop", "QA is given what the check printed")

	d := u.delivery("req-1")
	require.Equal(t, "req-1:accepted dt-1:done dt-2:done dt-3:done BUG-1:verified", cards(d))
	require.Equal(t, []string{"open", "claimed", "fixed", "verified"}, career(d.Card("BUG-1")))
	require.Equal(t, "A discount over 100% gives a negative price", d.Card("BUG-1").Title)
	require.Equal(t, "go test ./...", query[service.DeliverySettings](u, "delivery", "settings").Check)
	var roles []string
	for _, role := range d.Usage.Roles {
		roles = append(roles, role.Name)
	}
	require.Subset(t, roles, []string{"Triage", "Product manager", "Architect", "Developer", "QA engineer", "Product owner"})
	require.Equal(t, *d.Usage.Total.Tokens, *d.Cards[0].Tokens)

	folder := "docs/baton/" + time.Now().Format("20060102") + "-r1-checkout-rules/"
	require.Equal(t, "1", words(u.sh("git rev-list --count trunk..baton/r1-checkout-rules")))
	require.Equal(t, requirement+" AGENTS.md discount.go discount_test.go ACCEPTANCE.md FIXES.md PRD.md QA-REPORT.md TECHNICAL.md meta.json docs/baton/memory.md shipping.go tax.go",
		strings.ReplaceAll(words(u.sh("git show --format=%s --name-only baton/r1-checkout-rules")), folder, ""))
	u.requireUntouched()

	landing := u.theReview()
	require.Contains(t, u.refused("review", landing.ID, "accept"), "Pick one of merge, pull_request, command, keep")
	require.Equal(t, "merged", u.do(0, "review", landing.ID, "accept", "--to", "merge").Branch.Status)
	require.Equal(t, "2 M README.md", words(u.sh("git rev-list --all --count; git status --short")))
	require.Contains(t, u.read("README.md"), "My own edit.")
	require.Regexp(t, `^# Rules\n\n<!-- baton:begin -->\n.*docs/baton/memory.md.*\n<!-- baton:end -->\n$`, u.read("AGENTS.md"))
	require.Contains(t, u.refused("review", landing.ID, "accept", "--to", "keep"), "no longer waits")
	require.Len(t, u.delivery("req-1").Documents, 5, "the documents outlast the worktree")
}

func (u *user) requireUntouched() {
	u.t.Helper()
	require.Equal(u.t, "1 M README.md", words(u.sh("git rev-list --count trunk; git status --short")))
}

func TestNothingStartsUntilAVagueRequirementIsClear(t *testing.T) {
	question := func(text string, readings ...string) delivery.Question {
		return delivery.Question{Question: text, Readings: readings, Changes: "The formula.", Rework: "A day."}
	}
	vague, err := json.Marshal(delivery.Triage{Tier: "lite", Confidence: "low", Reasons: []string{"It is small."}, Intent: "requirement", Questions: []delivery.Question{
		question("Is it needed?", "yes"), question("Which tax?", "VAT", "sales tax"), question("Rounded how?", "up", "down"),
		question("Which country?", "one", "all"), question("Since when?", "now", "next year"),
	}})
	require.NoError(t, err)
	u := shopkeeper(t,
		testrig.On("Do the thing", testrig.Say("I would rather not say.")),
		testrig.On(triaging, testrig.Say(string(vague))),
		testrig.On("Turn the request into requirements", testrig.Hang()),
	)
	u.keepHost("")

	failed := u.unstarted("deliver", "Do the thing to the database", "--tier", "lite")
	require.Contains(t, failed.Waiting[0].Message, "Triage failed, so nothing has started: The reply holds no JSON.")
	require.Len(t, u.model.Asked("Do the thing"), 2)
	u.do(4, "review", failed.Review(), "terminate")
	require.Equal(t, "req-1:closed", cards(u.delivery("req-1")))

	asked := u.unstarted("deliver", "Add tax")
	require.Regexp(t, `(?s)1\. Which tax\?.*2\. Rounded how\?.*3\. Which country\?\s+- one\s+- all\n\nUnless`, u.theReview().Message)
	again := u.unstarted("deliver", "Add tax")
	require.Equal(t, asked.ID, again.ID)
	require.Len(t, u.model.Asked("Add tax"), 1, "its triage is kept")
	require.Empty(t, query[[]service.ExecutionSummary](u, "list"))
	require.Equal(t, "trunk", words(u.sh("git branch --format='%(refname:short)'")))

	driver := u.start("review", again.Review(), "accept", "--reason", "VAT, rounded down.", "--to", "full")
	require.Regexp(t, `(?s)Add tax\n.*Which tax\?.*VAT, rounded down\.`, u.model.Await(t, "Turn the request into requirements", 1).Text("user"))
	started := u.delivery("req-2")
	require.Equal(t, []string{"It is small.", "Triage picked lite, and full was asked for."}, started.Plan.Reasons)
	require.Equal(t, "Delivery, full tier", started.Executions[0].Workflow)

	u.do(0, "stop", started.Execution)
	driver.ends(4)
	u.requireNoCommit()
	require.Empty(t, query[[]service.Review](u, "reviews"))
}

func TestWorkThatIsNotAcceptedIsNotCommitted(t *testing.T) {
	const header = "| ID | Severity | Status | Actual |\n|---|---|---|---|\n"
	clean := documenting(examining, "QA-REPORT.md", "No defects found")
	lean := "teams: {lean: {stages: [qa, acceptance]}}"
	whole := testrig.On("The whole requirement", testrig.Write("tax.go", "package shop\n"), testrig.Say("Done."))

	t.Run("a rejected verdict, then a conditional pass", func(t *testing.T) {
		u := shopkeeper(t, clean, whole,
			documenting(accepting, "ACCEPTANCE.md", "No defects found\n\nAcceptance verdict: ❌ Fail (7 of 9 criteria pass)").Only(2),
			documenting(accepting, "ACCEPTANCE.md", header+"| COND-1 | P2 | Open | The rate is not documented |\n\nAcceptance verdict: ⚠️ Conditional pass"))
		u.keepHost(lean)
		rejected := u.do(3, "deliver", requirement, "--team", "lean")
		require.Equal(t, "baseline:completed prd:completed dev[dt-1]:completed check:completed qa:completed acceptance:completed", story(rejected))
		require.Equal(t, "rejected", rejected.Waiting[0].Node)
		u.requireNoCommit()

		conditions := u.do(3, "review", rejected.Waiting[0].ID, "accept", "--reason", "Say what the unit is.").Waiting[0]
		require.Contains(t, u.model.Asked("A person has sent this work back")[0].Text("user"), "Say what the unit is.")
		require.Equal(t, "req-1:needs-human dt-1:done COND-1:open", cards(u.delivery("req-1")))
		require.Contains(t, u.refused("delivery", "move", "req-1", "COND-1", "verified"), "until its execution ends")
		u.requireNoCommit()

		u.do(0, "review", conditions.ID, "accept", "--to", "commit")
		require.Equal(t, "req-1:accepted dt-1:done COND-1:open", cards(u.delivery("req-1")))
		person := u.env
		u.env = append(slices.Clone(person), "BATON_AGENT=1")
		query[service.Delivery](u, "delivery", "move", "req-1", "COND-1", "fixed")
		require.Contains(t, u.refused("delivery", "move", "req-1", "COND-1", "verified"), "Only a person")
		require.Contains(t, u.refused("deliver", requirement, "--check", "true"), "Only a person")
		u.env = person
		require.Contains(t, u.refused("delivery", "move", "req-1", "COND-1", "claimed"), "can go only to reopened, verified")
		moved := query[service.Delivery](u, "delivery", "move", "req-1", "COND-1", "verified")
		events := moved.Card("COND-1").Events
		require.Equal(t, "baton agent person", events[0].By+" "+events[1].By+" "+events[2].By)
	})

	t.Run("a report that is only in the reply, or left from the round before", func(t *testing.T) {
		u := shopkeeper(t, whole,
			documenting(examining, "QA-REPORT.md", header+"| BUG-1 | P1 | Open | Wrong |").Only(2),
			testrig.On(examining, testrig.Say("No defects found")).Only(1),
			documenting("is left from earlier work", "QA-REPORT.md", "No defects found"),
			testrig.On("leaves out BUG-1", testrig.Shell("rm docs/baton/*/QA-REPORT.md"), testrig.Say("No defects found")))
		u.keepHost(lean)
		stuck := u.do(3, "deliver", requirement, "--team", "lean")
		tries := attemptsOf(stuck, "qa")
		require.Len(t, tries, 4)
		for i, fault := range []string{"is left from earlier work", "leaves out BUG-1", "does not exist"} {
			assert.Contains(t, *tries[i+1].Error, fault)
		}
		require.Equal(t, "qa trouble", stuck.Waiting[0].Node+" "+stuck.Waiting[0].Kind)
		require.Equal(t, "req-1:needs-human dt-1:done BUG-1:fixed", cards(u.delivery("req-1")), "a defect that a report leaves out is not verified")
		u.requireNoCommit()
	})

	t.Run("a check that goes on failing, with a stop between the two fix rounds", func(t *testing.T) {
		idle := documenting(fixing, "FIXES.md", "Nothing to do.")
		u := shopkeeper(t, clean, idle.Only(2), testrig.On(fixing, testrig.Hang()).Only(1), idle,
			testrig.On("The whole requirement", testrig.Write("broken", "yes"), testrig.Say("All tests pass.")))
		u.keepHost(lean)
		driver := u.start("deliver", requirement, "--team", "lean")
		u.model.Await(t, fixing, 3)
		u.do(0, "stop", u.latest().ID)
		stopped := driver.ends(4)

		exhausted := u.do(3, "resume", stopped.ID)
		require.Regexp(t, " fix:completed check:completed qa:completed known_issues:completed$", story(exhausted))
		require.Len(t, attemptsOf(exhausted, "fix"), 1)
		require.Equal(t, "stuck", exhausted.Waiting[0].Node)
		require.NotEmpty(t, words(u.sh("cat "+filepath.Join(exhausted.Dir, "docs/baton/*/KNOWN-ISSUES.md"))))
		u.do(4, "review", exhausted.Waiting[0].ID, "terminate")
		u.requireNoCommit()
	})

	t.Run("a dev task that writes only outside its files", func(t *testing.T) {
		u := shopkeeper(t, testrig.On("match: `tax.go`", testrig.Shell("echo >> shop.go"), testrig.Say("Done.")))
		u.keepHost("")
		held := u.do(3, "deliver", requirement, "--tier", "lite")
		require.Equal(t, "dev[dt-2]", held.Waiting[0].Node)
		require.Empty(t, attemptsOf(held, "qa"))
		require.Equal(t, "req-1:needs-human dt-1:done dt-2:failed dt-3:done", cards(u.delivery("req-1")))
		u.requireNoCommit()
	})
}

func TestDeliveriesRunSideBySideAndLandOnAMovingBase(t *testing.T) {
	developing := testrig.On("The whole requirement", testrig.Shell("echo 'package shop' > $(echo {{match}} | cut -c5-).go"), testrig.Say("Done."))
	developing.Match = "Add (tax|fees)"
	remembering := documenting(accepting, "ACCEPTANCE.md", "No defects found\n\nAcceptance verdict: ✅ Pass")
	remembering.Replies = slices.Insert(remembering.Replies, 1, testrig.Shell("ls *.go | grep -v shop >> docs/baton/memory.md"))
	u := shopkeeper(t, remembering, developing)
	u.keepHost("teams: {dev: {stages: [acceptance]}}")
	u.sh("git init -q --bare ../remote.git; git remote add origin ../remote.git")

	first, second := u.start("deliver", "Add tax"), u.start("deliver", "Add fees")
	tax, fees := u.delivery(first.ends(0).ID), u.delivery(second.ends(0).ID)
	require.NotEqual(t, tax.Folder, fees.Folder)
	u.do(0, "review", tax.Review(), "accept", "--to", "merge")
	require.Contains(t, u.refused("merge", fees.Execution), "the check must run again first")

	u.sh("touch broken; git add broken; git commit -qm 'Break the check'")
	require.Equal(t, "check:failed", story(u.do(1, "review", fees.Review(), "accept", "--to", "merge")))
	require.Empty(t, u.read("fees.go"))
	require.Contains(t, u.theReview().Message, "the check did not pass, so nothing was merged")
	require.Equal(t, "check:failed", story(u.do(1, "review", u.theReview().ID, "accept", "--to", "merge")), "asking twice does not get round it")

	u.sh("git rm -q broken; git commit -qm 'Mend the check'")
	require.Equal(t, "merged", u.do(0, "review", u.theReview().ID, "accept", "--to", "merge").Branch.Status)
	require.Equal(t, "Add fees Mend the check Break the check Add tax first", words(u.sh("git log --all --format=%s; git status --short")))
	require.Equal(t, "tax.go\nfees.go\n", u.read("docs/baton/memory.md"))
	require.Equal(t, 1, strings.Count(u.read("AGENTS.md"), "baton:begin"))
	require.Empty(t, query[[]service.Review](u, "reviews"))

	// A patch, on a base whose check fails.
	u.sh("git rm -q tax.go; touch broken; git add broken; git commit -qm 'Break it again'")
	failing := u.do(3, "deliver", "Bring tax back", "--tier", "patch").Waiting[0]
	require.Equal(t, "baseline check", failing.Node+" "+failing.Kind)
	patched := u.do(0, "review", failing.ID, "edit", "--text", "test -e go.mod; touch left-behind")
	require.Equal(t, "baseline:completed baseline:completed prd:completed dev:completed check:completed", story(patched))
	require.Equal(t, "test ! -e broken", query[service.DeliverySettings](u, "delivery", "settings").Check, "it is narrowed for that delivery alone")

	amended := u.do(0, "review", u.theReview().ID, "reject", "--reason", "Note the unit.")
	require.Regexp(t, "amend:completed check:completed$", story(amended))
	pushed := u.do(0, "review", u.theReview().ID, "accept", "--to", "pull_request")
	require.Contains(t, pushed.Branch.Note, "Pushed baton/r3-bring-tax-back to origin")
	require.Equal(t, "NOTES.md tax.go", words(u.sh("git -C ../remote.git diff --name-only $(git rev-parse trunk) baton/r3-bring-tax-back")))
}

func TestEveryTierIsRehearsedWithoutAQuestion(t *testing.T) {
	u := newUser(t, solo(worker))
	for tier, stages := range map[string]string{
		"patch":  "baseline prd dev check",
		"lite":   "baseline prd tech dev[dt-1] dev[dt-2] check qa acceptance",
		"tech":   "baseline prd tech dev[dt-1] dev[dt-2] check qa acceptance",
		"medium": "baseline prd tech dev[dt-1] dev[dt-2] check qa acceptance",
		"full":   "baseline prd tech review dev[dt-1] dev[dt-2] check qa acceptance",
	} {
		assert.Equal(t, stages, strings.ReplaceAll(story(u.do(0, "deliver", requirement, "--rehearse", "--tier", tier)), ":completed", ""))
	}
	assert.Contains(t, story(u.do(0, "deliver", requirement, "--rehearse", "--design", "--scaffold")), "prd:completed design:completed scaffold:completed tech:completed review")
	assert.Equal(t, "flow.yaml", words(u.sh("ls -A")))
	assert.Empty(t, query[[]delivery.Card](u, "delivery", "list"))

	u.write("tier.yaml", header+"\n  baseline: {type: check, run: 'true'}\n  dev: {type: check, run: 'true'}\n  amend: {type: check, run: 'true'}\n"+
		"edges: [{from: start, to: baseline}, {from: baseline, to: dev}, {from: dev, to: amend}, {from: amend, to: end}]")
	assert.Contains(t, u.refused("delivery", "tier", "lite", "tier.yaml"), "needs a run input named check")
	u.sh("rm tier.yaml")
	assert.Contains(t, u.refused("deliver", " "), "The requirement is empty")
	assert.Contains(t, u.refused("deliver", requirement, "--tier", "meduim"), `Did you mean "medium"`)
	assert.Contains(t, u.refused("deliver", requirement, "--team", "nobody"), "The teams are: dev")
	assert.Contains(t, u.refused("deliver", requirement), "Add --init")
	u.sh("echo docs > .gitignore; echo KEY=1 > .env")
	assert.Contains(t, u.refused("deliver", requirement, "--init"), "Git ignores docs/baton")
	assert.Equal(t, ".gitignore flow.yaml", words(u.sh("git ls-files")))
	u.write(".gitignore", "")
	u.configure("default_agent: other\nagents: {other: {kind: acp, command: [sh]}}")
	assert.Contains(t, u.refused("deliver", requirement, "--tier", "patch"), "commit a .gitignore without that rule")
	assert.Empty(t, u.sh("git branch --list 'baton/*'"))
}
