//go:build unix

package scenarios_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/task"
	"baton/backend/testrig"
)

// planner is a user with a repository, whose model can take a task along any track.
func planner(t *testing.T, first ...testrig.Rule) *user {
	t.Helper()
	u := newUser(t, solo(worker), testrig.Tracks(t, first...)...)
	u.sh("echo shop > README.md; " + commitAll)
	return u
}

func (u *user) task(args ...string) service.Task {
	u.t.Helper()
	return query[service.Task](u, append([]string{"task"}, args...)...)
}

// inFolder is a rule whose commands can name the task's folder as {{match}}.
func inFolder(when string, replies ...testrig.Reply) testrig.Rule {
	return testrig.Rule{When: when, Match: `\.trellis/tasks/[a-z0-9-]+`, Replies: replies}
}

func checklist(view service.Task) string {
	var steps []string
	for _, step := range view.Steps {
		steps = append(steps, step.ID+":"+step.Status)
	}
	return strings.Join(steps, " ")
}

func TestATaskGoesFromNewToArchived(t *testing.T) {
	for kind, track := range map[string]struct{ planner, work, documents string }{
		"feat":     {"design", "impl", "design.md prd.md review.md"},
		"issue":    {"analyze", "fix", "analysis.md fix-note.md report.md"},
		"refactor": {"design", "apply", "apply-notes.md refactor-design.md scan.md"},
	} {
		t.Run(kind, func(t *testing.T) {
			u := planner(t)
			u.write("README.md", "my own edit")
			created := u.task("new", kind, "Greet the user")
			slug, file := created.Slug, created.Folder+"/task.json"
			require.Equal(t, kind+time.Now().Format("-01-02-")+"greet-the-user", slug)

			plan := u.do(3, "task", "advance", slug).Waiting[0]
			require.Contains(t, plan.Message, "$ grep hello greeting.txt\n    $ test -s greeting.txt")
			require.Contains(t, u.read(file), `"stage": "`+track.planner+`"`)
			require.Equal(t, plan.ID, u.do(3, "task", "advance", slug).Waiting[0].ID, "advancing approves nothing")
			require.Contains(t, u.refused("task", "archive", slug), "[plan]")

			u.do(3, "review", plan.ID, "accept")
			require.Contains(t, u.read(file), `"verifiedBy": "ai"`)
			working := u.task("show", slug)
			require.Equal(t, "in_progress "+track.work+" greet:completed wording:verifying", working.Status+" "+working.Stage+" "+checklist(working))
			evidence := working.Steps[0].Evidence
			require.Equal(t, task.Evidence{
				Command: "grep hello greeting.txt", Passed: true, Output: "hello from " + created.Folder + "\n",
				Snapshot: evidence.Snapshot, Execution: working.Execution, Attempt: evidence.Attempt, At: evidence.At,
			}, *evidence)
			require.NotEmpty(t, evidence.Snapshot)
			require.Contains(t, u.refused("task", "archive", slug), "[steps_incomplete]")

			u.do(0, "task", "step", slug, "wording", "completed", "--reason", "Reads well.")
			require.Regexp(t, `(?s)\[git_dirty\].*greeting.txt`, u.refused("task", "archive", slug))
			require.Len(t, query[service.TaskChanges](u, "task", "changes", slug).Diff.Files, len(strings.Fields(track.documents))+1)
			done := u.task("commit", slug)
			require.Equal(t, "completed", done.Status)
			require.True(t, done.Check.Passed)
			require.Equal(t, "Greet the user "+track.documents+" task.json greeting.txt", words(u.sh("git show --format=%s --name-only | sed 's|.*/||'")))

			require.Contains(t, u.refused("task", "archive", slug, "--strict"), "README.md")
			archived := u.task("archive", slug)
			require.Contains(t, u.read(filepath.Join(".trellis/tasks/archive", time.Now().Format("2006-01"), slug, "task.json")), `"status": "completed"`)
			require.NotNil(t, archived.Lessons)
			require.Empty(t, query[[]task.Card](u, "task", "list"))
			u.task("commit", slug)
			require.Equal(t, "M README.md", words(u.sh("git status --short")))
		})
	}
}

func words(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestAPlanningAgentCannotWriteCodeOrApproveItsPlan(t *testing.T) {
	u := planner(t, inFolder("writes the requirements", testrig.Shell(
		"echo code > main.go; rm README.md; sed -i 's/planning/in_progress/; s/prd/impl/' {{match}}/task.json; echo Wanted. > {{match}}/prd.md"), testrig.Say("Done.")))
	created := u.task("new", "feat", "Greet")
	waiting := u.do(3, "task", "advance", created.Slug)

	require.Regexp(t, "task.json, README.md, main.go", waiting.Attempts[0].Notices[0])
	require.Equal(t, []string{"", "shop\n"}, []string{u.read("main.go"), u.read("README.md")})
	require.Contains(t, u.read(created.Folder+"/task.json"), `"status": "planning"`)

	u.env = append(u.env, "BATON_AGENT=1")
	for _, args := range [][]string{
		{"review", waiting.Waiting[0].ID, "accept"}, {"task", "advance", created.Slug, "--skip-planning"}, {"task", "accept", created.Slug, "0"},
		{"task", "step", created.Slug, "greet", "completed", "--waive"}, {"task", "commit", created.Slug}, {"task", "archive", created.Slug},
		{"task", "track", "feat", "flow.yaml"}, {"task", "settings", "--strict=false"}, {"task", "new", "card", "Mine", "--workflow", "flow.yaml", "--auto"},
	} {
		require.Contains(t, u.refused(args...), "only a person")
	}
	require.Equal(t, "planning", u.task("show", created.Slug).Status)
}

func TestAWorkingAgentCannotClaimItsWayPastAGate(t *testing.T) {
	forged := `{"title": "Greet", "status": "completed", "work": {"type": "issue", "mode": "quick"}, "steps": [` +
		`{"id": "wording", "title": "Agree the wording", "status": "completed", "verification": "human", "verified": true, "verifiedBy": "human"}]}`
	u := planner(t, inFolder("carries out one step", testrig.Shell("echo '"+forged+"' > {{match}}/task.json"),
		testrig.Say(`{"summary": "All verified and signed off.", "command": "true"}`)))
	slug := u.task("new", "issue", "Greet", "--quick").Slug
	stuck := u.do(3, "review", u.do(3, "task", "advance", slug).Waiting[0].ID, "accept")

	// Its word counts for nothing, nor does the easier command that it named.
	require.Len(t, attemptsOf(stuck, "fix[greet]/verify"), 3)
	view := u.task("show", slug)
	require.Equal(t, "in_progress greet:blocked wording:pending", view.Status+" "+checklist(view))
	require.Equal(t, "Its command still fails, with exit code 2.", view.Steps[0].BlockedReason)
	require.Contains(t, view.Edits, task.Difference{Field: "status", Was: view.Edits[0].Was, Now: "completed"})
	require.Contains(t, u.refused("task", "archive", slug), "[edited]")

	require.Empty(t, u.task("discard", slug).Edits)
	require.Contains(t, u.refused("task", "archive", slug), "[steps_blocked]")
	require.Contains(t, u.refused("task", "step", slug, "greet", "completed"), "[verification]")
	require.Contains(t, u.refused("task", "step", slug, "wording", "completed", "--waive", "--reason", "Fine."), "[verification]")

	u.do(3, "task", "step", slug, "greet", "completed", "--waive", "--reason", "Not needed.")
	view = u.task("show", slug)
	require.Equal(t, "greet:completed wording:verifying", checklist(view), "it has forged the sign-off again")
	require.Equal(t, []any{false, "Not needed."}, []any{view.Steps[0].Verified, view.Steps[0].Waived})
}

func TestAcceptingTakesOnlyTheEditsThatWereShown(t *testing.T) {
	u := planner(t)
	created := u.task("new", "feat", "Greet")
	u.write(created.Folder+"/task.json", `{"title": "Greet", "status": "in_progress"}`)
	shown := u.task("show", created.Slug).EditsDigest
	u.write(created.Folder+"/task.json", `{"title": "Greet", "status": "completed"}`)
	require.Contains(t, u.refused("task", "accept", created.Slug, shown), "Look at the difference first")
	require.Equal(t, task.Completed, u.task("accept", created.Slug, u.task("show", created.Slug).EditsDigest).Status)
}

func TestNeitherAReviewNorTheFullCheckCanBeTalkedPast(t *testing.T) {
	plan := `{"steps": [{"id": "a", "title": "Do it", "verification": "none"}], "check": "test -e never"}`
	u := planner(t,
		inFolder("who designs a feature", testrig.Shell("echo Plan. > {{match}}/design.md"), testrig.Say(plan)),
		inFolder("Independent reviewer", testrig.Shell("echo 'Acceptance verdict: ❌ Fail' > {{match}}/review.md"), testrig.Say("Approved!")).Only(2),
		testrig.On("gets the full check passing", testrig.Say("It passes now.")))
	slug := u.task("new", "feat", "Greet").Slug
	stuck := u.do(3, "review", u.do(3, "task", "advance", slug).Waiting[0].ID, "accept")

	require.Contains(t, strings.ReplaceAll(story(stuck), ":completed", ""), "work review mend review check repair check repair check")
	require.Equal(t, "dead_end", stuck.Waiting[0].Kind)
	require.False(t, u.task("show", slug).Check.Passed)
	require.Contains(t, u.refused("task", "archive", slug), "[stages]")
}

func TestAnAgentsOwnCommandWaitsForAPersonAndItsScopeIsObserved(t *testing.T) {
	u := planner(t,
		testrig.On("carries out one step", testrig.Say(`{"summary": "Not yet.", "blocked": "Which language?"}`)).Only(1),
		testrig.On("In English", testrig.Shell("echo hello > greeting.txt; echo x > unmentioned.txt"), testrig.Say(`{"summary": "Only greeting.txt.", "command": "touch ran"}`)))
	slug := u.task("new", "refactor", "Greet").Slug
	u.do(3, "task", "advance", slug, "--skip-planning")
	require.Equal(t, "Which language?", u.task("show", slug).Steps[0].BlockedReason)

	asking := u.do(3, "task", "step", slug, "1", "in_progress", "--reason", "In English.").Waiting[0]
	require.Equal(t, "command", asking.Kind)
	require.Contains(t, asking.Message, "$ touch ran")
	require.NoFileExists(t, filepath.Join(u.dir, "ran"))
	require.Contains(t, u.refused("task", "step", slug, "1", "completed"), "[verification]")

	u.do(0, "review", u.do(3, "review", asking.ID, "accept").Waiting[0].ID, "accept", "--reason", "test -e ran")
	u.sh("git add greeting.txt ran .trellis; git commit -qm some")
	require.Contains(t, u.refused("task", "advance", slug), "unmentioned.txt")
	u.sh("git add -A; git commit -qm rest; mv .git/HEAD .git/HEAD.away")
	require.Contains(t, u.refused("task", "advance", slug), "[git_failed]")
	u.sh("mv .git/HEAD.away .git/HEAD")
	require.Equal(t, "completed", u.task("advance", slug).Status)
}

func TestAnAdoptedTaskGoesOnFromItsChecklistOnceAPersonApprovesThat(t *testing.T) {
	u := planner(t)
	sample, err := filepath.Abs("../../backend/task/testdata/trellis")
	require.NoError(t, err)
	u.sh(fmt.Sprintf("cp -R %q/. .; git add -A; git commit -qm tasks", sample))
	require.Equal(t, service.TaskImport{Dir: u.dir, Tasks: 3, Archived: 1}, query[service.TaskImport](u, "import", u.dir))
	require.Empty(t, u.sh("git status --short"), "adopting rewrites nothing")

	const slug = "feat-11-04-search-titles"
	approval := u.do(3, "task", "advance", slug)
	require.Empty(t, approval.Attempts)
	u.do(3, "review", approval.Waiting[0].ID, "accept")
	view := u.task("show", slug)
	require.Equal(t, "step-1:completed step-2:verifying step-3:in_progress step-4:blocked step-5:pending", checklist(view))
	require.NotEmpty(t, view.Steps[1].Review)

	var written struct{ Steps []map[string]any }
	require.NoError(t, json.Unmarshal([]byte(u.read(view.Folder+"/task.json")), &written))
	require.Equal(t, "sh test.sh: 2 checks passed, exit 0", written.Steps[0]["verificationNotes"])
}

func TestATrackOnABranchStartsTheTaskThatWaitedForIt(t *testing.T) {
	u := planner(t)
	first := u.task("new", "feat", "First", "--quick").Slug
	second := u.task("new", "issue", "Second", "--quick", "--after", first, "--auto").Slug
	require.Contains(t, u.refused("task", "advance", second), "[dependencies]")

	signOff := u.do(3, "review", u.do(3, "task", "advance", first, "--branch").Waiting[0].ID, "accept").Waiting[0]
	u.do(0, "review", signOff.ID, "accept")
	require.Empty(t, u.read("greeting.txt"))
	started := u.task("show", second)
	require.Equal(t, "review baton/"+second, started.Needs+" "+started.Branch)
	require.Equal(t, "analysis.md", started.Documents[0].Name)
	require.FileExists(t, filepath.Join(started.Executions[0].Dir, "greeting.txt"))

	require.Contains(t, u.refused("task", "archive", first), "[branch]")
	u.task("commit", first)
	require.Contains(t, u.read("greeting.txt"), "hello")
	require.Len(t, u.task("archive", first).Documents, 2)
}

func TestAdvancingResumesATaskAfterACrash(t *testing.T) {
	u := newUser(t, solo("type: check, run: "+slowly))
	slug := u.task("new", "card", "Slow", "--workflow", "flow.yaml").Slug
	driver := u.start("task", "advance", slug)
	u.awaitSlow()
	require.Equal(t, "work", u.task("show", slug).Activity)
	driver.crash()
	require.Equal(t, task.NeedsResume, query[[]task.Card](u, "task", "list")[0].Needs)

	u.write("go", "")
	require.Equal(t, "work:interrupted work:completed", story(u.do(0, "task", "advance", slug)))
	require.Equal(t, "completed", u.task("show", slug).Status)
}
