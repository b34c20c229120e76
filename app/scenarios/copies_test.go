//go:build unix

package scenarios_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/artifact"
	"baton/backend/service"
	"baton/backend/testrig"
)

// pair is two isolated checks that finish only once both have begun, so they must run side by side.
func pair(t *testing.T, left, right string) string {
	t.Helper()
	room := t.TempDir()
	meet := fmt.Sprintf("touch %[1]s/$$; until [ $(ls %[1]s | wc -l) -ge 2 ]; do sleep 0.02; done; ", room)
	return fmt.Sprintf(`
  left: {type: check, isolate: true, run: %q}
  right: {type: check, isolate: true, run: %q}
edges: [{from: start, to: left}, {from: start, to: right}, {from: left, to: end}, {from: right, to: end}]`, meet+left, meet+right)
}

const nine = "seq 9 > list.txt; "

func TestIsolatedWritersRunSideBySideAndMergeWithTheUsersEdits(t *testing.T) {
	u := newUser(t, pair(t, "sed -i s/1/left/ list.txt; git diff --stat", "sed -i s/9/right/ list.txt; touch new.txt"))
	u.sh(nine + commitAll + "; sed -i s/5/mine/ list.txt")
	done := u.do(0, "run", "flow.yaml")
	require.Equal(t, "left 2 3 4 mine 6 7 8 right", strings.Join(strings.Fields(u.read("list.txt")), " "))
	require.Contains(t, done.Attempts[0].Output, "list.txt")
	require.Equal(t, [][]string{{"list.txt"}, {"list.txt", "new.txt"}}, [][]string{done.Attempts[0].Files, done.Attempts[1].Files})
	require.Empty(t, done.Unmerged)
	require.NoDirExists(t, filepath.Join(testrig.Dirs(u.env).Data, "executions", done.ID, "copies"))
}

func TestANodeFindsNothingOfAnEarlierCopyButTheWorkThatWasMerged(t *testing.T) {
	u := newUser(t, `
  first: {type: check, access: ["*.md"], run: "echo a > a.md; echo x > refused.txt; echo x >> list.txt; mkdir deps; touch deps/x; git branch secret"}
  second: {type: check, access: ["*.md"], run: "{ ls; git status -s --ignored; git branch --list secret; } | xargs > ../seen; mv ../seen b.md"}
edges: [{from: start, to: first}, {from: first, to: second}, {from: second, to: end}]`)
	u.sh(nine + "echo deps > .gitignore; " + commitAll)
	u.do(0, "run", "flow.yaml")
	require.Equal(t, "a.md flow.yaml list.txt ?? a.md", strings.TrimSpace(u.read("b.md")))
}

// conflicted returns a user whose isolated node has changed line 1 and 9, while the user changed line 1.
func conflicted(t *testing.T, keys string, script ...testrig.Rule) (*user, service.Review) {
	t.Helper()
	u := newUser(t, solo(keys+", isolate: true"), script...)
	u.sh(nine)
	driver := u.start("run", "flow.yaml")
	copies := filepath.Join(testrig.Dirs(u.env).Data, "executions", "*", "copies", "*")
	u.until("the node has begun", func() bool { return u.sh("find "+copies+" -name begun 2>/dev/null || true") != "" })
	u.sh("sed -i s/1/mine/ list.txt; cd $(dirname $(find " + copies + " -name begun)); rm begun")
	waiting := driver.ends(3)
	require.Equal(t, "conflict", waiting.Waiting[0].Kind)
	require.Equal(t, "mine 2 3 4 5 6 7 8 9", strings.Join(strings.Fields(u.read("list.txt")), " "))
	return u, waiting.Waiting[0]
}

const clash = "sed -i s/1/theirs/ list.txt; sed -i s/9/nine/ list.txt; touch begun; while [ -e begun ]; do sleep 0.02; done"

func TestAConflictWaitsForAPerson(t *testing.T) {
	check := fmt.Sprintf("type: check, run: %q", clash)
	for side, first := range map[string]string{"project": "mine", "node": "theirs"} {
		t.Run("WhoPicksTheSideOfThe_"+side, func(t *testing.T) {
			u, review := conflicted(t, check)
			u.do(0, "review", review.ID, "accept", "--to", side)
			require.Equal(t, first+" 2 3 4 5 6 7 8 nine", strings.Join(strings.Fields(u.read("list.txt")), " "))
		})
	}
	t.Run("WhoEditsTheCopy", func(t *testing.T) {
		u, review := conflicted(t, check)
		again := u.do(3, "review", review.ID, "accept", "--to", "edited").Waiting[0]
		require.NotContains(t, u.read("list.txt"), "<<<<<<<", "markers never land")

		_, rest, _ := strings.Cut(again.Message, "Its copy, ")
		dir, _, _ := strings.Cut(rest, ", now")
		svc, err := service.Open(t.Context(), service.Options{Dirs: testrig.Dirs(u.env)})
		require.NoError(t, err)
		shown, err := svc.CopyFolder(t.Context(), again.Execution, again.Node)
		require.NoError(t, errors.Join(err, svc.Close()))
		require.Equal(t, dir, shown, "the window shows the copy that the review names")
		u.write(filepath.Join(dir, "list.txt"), "settled\n")
		u.do(0, "review", again.ID, "accept", "--to", "edited")
		require.Equal(t, "settled\n", u.read("list.txt"))
	})
	t.Run("WhoHandsItToTheAgent", func(t *testing.T) {
		u, review := conflicted(t, worker,
			testrig.On("conflict markers", testrig.Shell("grep -c '^<<<<<<<' list.txt > markers; echo both > list.txt"), testrig.Say("Settled.")),
			testrig.On("Worker", testrig.Shell(clash), testrig.Say("Done.")))
		u.do(0, "review", review.ID, "retry")
		require.Equal(t, []string{"1\n", "both\n"}, []string{u.read("markers"), u.read("list.txt")})
	})
	t.Run("AndItsMarkersCannotBeLandedLater", func(t *testing.T) {
		u, review := conflicted(t, check)
		stopped := u.do(4, "review", review.ID, "terminate")
		require.Contains(t, u.refused("land", stopped.ID, "work"), "list.txt")
		require.NotContains(t, u.read("list.txt"), "<<<<<<<")
		u.sh(nine)
		u.do(0, "land", stopped.ID, "work")
		require.Equal(t, "theirs 2 3 4 5 6 7 8 nine", strings.Join(strings.Fields(u.read("list.txt")), " "))
	})
}

func TestUnmergedWorkOutlivesItsCopyAndRetention(t *testing.T) {
	u := newUser(t, solo("type: check, access: [untracked.txt], run: 'echo half > untracked.txt; touch zz; echo begun; sleep 600'"))
	driver := u.start("run", "flow.yaml")
	id := u.await("it works", func(e service.Execution) bool { return len(e.Attempts) > 0 }).ID
	u.until("it has written", func() bool { return strings.Contains(transcript(u, id, 1), "begun") })
	driver.crash()

	require.Equal(t, []service.Unmerged{{Node: "work", Visit: 1}}, u.do(0, "stop", id).Unmerged)
	require.Empty(t, u.sh("find "+testrig.Dirs(u.env).Data+" . -name untracked.txt"))
	u.do(0, "run", "template:draft-and-polish", "--rehearse")
	u.configure("retention: {executions: 1}")
	query[any](u, "storage", "prune")

	require.Contains(t, u.refused("delete", id), "never merged")
	require.Contains(t, query[artifact.Diff](u, "changes", id, "work", "--unmerged").Files[0].Patch, "+half")
	require.Empty(t, u.do(0, "land", id, "work").Unmerged)
	require.Equal(t, "half\n", u.read("untracked.txt"))
	require.Equal(t, []service.RestoreStep{{Path: "untracked.txt", Action: "delete"}}, query[service.RestorePreview](u, "rework", id, "work", "--preview").Steps,
		"its access holds, and what was landed can be undone")
}

func TestAccessHoldsWhateverAnAgentDoesInItsShell(t *testing.T) {
	spree := testrig.On("Worker", testrig.Shell("mkdir -p docs; echo ok > docs/page.md; echo no > code.txt; rm kept.txt"), testrig.Say("Done."))
	t.Run("AListOfPaths", func(t *testing.T) {
		u := newUser(t, solo(worker+", access: [docs/**]"), spree)
		u.write("kept.txt", "kept")
		attempt := u.do(0, "run", "flow.yaml").Attempts[0]
		require.Equal(t, []string{"docs/page.md"}, attempt.Files)
		require.Contains(t, attempt.Notices[0], "code.txt, kept.txt")
		require.Equal(t, []string{"ok\n", "", "kept"}, []string{u.read("docs/page.md"), u.read("code.txt"), u.read("kept.txt")})
	})
	t.Run("ReadOnlyOnAnAgentWithNoSandbox", func(t *testing.T) {
		u := newUser(t, solo(worker+", access: read"), spree)
		u.env = testrig.WithQwen(t, u.env, u.model)
		u.configure("default_agent: qwen\nagents: {qwen: {kind: acp, command: [qwen, --acp]}}")
		u.write("kept.txt", "kept")
		driver := u.start("run", "flow.yaml")
		u.do(0, "review", u.awaitReview().Waiting[0].ID, "accept") // the command may run, but only in the copy
		require.Contains(t, driver.ends(0).Attempts[0].Notices[0], "code.txt")
		require.Equal(t, []string{"", "kept"}, []string{u.read("code.txt"), u.read("kept.txt")})
	})
}

func TestACopysSetUpIsConfirmedOnce(t *testing.T) {
	u := newUser(t, solo("type: check, isolate: true, run: cat .env"))
	u.sh("echo .env > .gitignore; echo KEY=1 > .env")
	asking := u.do(3, "run", "flow.yaml")
	require.Contains(t, asking.Waiting[0].Message, ".env")
	require.Equal(t, "KEY=1\n", u.do(0, "review", asking.Waiting[0].ID, "accept").Attempts[0].Output)
	u.do(0, "run", "flow.yaml")

	u.write(".baton/setup.sh", "echo something new")
	u.do(3, "run", "flow.yaml")
}

func TestABranch(t *testing.T) {
	onBranch := func(t *testing.T) *user {
		t.Helper()
		u := newUser(t, steps("edit: grep -c mine list.txt; sed -i s/9/theirs/ list.txt"))
		u.sh(nine + commitAll + "; sed -i s/1/mine/ list.txt")
		return u
	}

	t.Run("CommitsOnlyTheExecutionsChangesAndMergesWhenAsked", func(t *testing.T) {
		u := onBranch(t)
		require.Contains(t, u.refused("run", "flow.yaml", "--branch"), "--from")
		done := u.do(0, "run", "flow.yaml", "--branch-name", "fix", "--from", "edits", "--input", "Mend the list")
		require.Equal(t, "1\n", done.Attempts[0].Output)
		require.Equal(t, "Mend the list 1 2 3 4 5 6 7 8 theirs", words(u.sh("git log -1 --format=%s fix; git show fix:list.txt")))
		require.Equal(t, "trunk mine 2 3 4 5 6 7 8 9", words(u.sh("git branch --show-current; cat list.txt")))
		require.Contains(t, u.refused("delete", done.ID), "worktree")
		u.write(filepath.Join(done.Dir, "stray.txt"), "added after the execution")
		require.Contains(t, u.refused("merge", done.ID), "stray.txt")
		u.sh("rm " + filepath.Join(done.Dir, "stray.txt"))

		require.Equal(t, "merged", u.do(0, "merge", done.ID).Branch.Status)
		require.Equal(t, "M list.txt mine 2 3 4 5 6 7 8 theirs", words(u.sh("git status --short; cat list.txt")))
		require.NotContains(t, u.sh("git show HEAD:list.txt"), "mine")
		require.NoDirExists(t, done.Dir)
		query[any](u, "delete", done.ID)
	})
	t.Run("KeepsUnfinishedWorkWhenClosed", func(t *testing.T) {
		u := newUser(t, steps("edit: echo half > half.txt; false"))
		u.sh(commitAll)
		failed := u.do(1, "run", "flow.yaml", "--branch-name", "fix")
		require.Contains(t, u.refused("merge", failed.ID), "ended as failed")
		u.do(0, "merge", failed.ID, "--close")
		require.Equal(t, "half\n", u.sh("git show fix:half.txt"))
	})
	t.Run("LeavesItsSetUpOutOfTheCommit", func(t *testing.T) {
		u := newUser(t, steps("edit: cp generated.txt mine.txt"))
		u.write(".baton/setup.sh", "echo x > generated.txt")
		u.sh(commitAll)
		u.do(0, "review", u.do(3, "run", "flow.yaml", "--branch-name", "fix").Waiting[0].ID, "accept")
		require.Equal(t, "mine.txt\n", u.sh("git diff --name-only trunk fix"))
	})
	t.Run("IsNotMergedWithoutWhatWasWrittenInASubmodule", func(t *testing.T) {
		u := newUser(t, steps("edit: echo x > lib/new.txt"))
		u.sh("mkdir lib; (cd lib; touch a; " + commitAll + "); " + commitAll)
		require.Contains(t, u.refused("merge", u.do(0, "run", "flow.yaml", "--branch").ID), "lib/new.txt")
	})
	t.Run("BacksOutOfAConflict", func(t *testing.T) {
		u := onBranch(t)
		done := u.do(0, "run", "flow.yaml", "--from", "head")
		require.Equal(t, "0\n", done.Attempts[0].Output)
		const state = "git status --short; git log --oneline; cat list.txt"
		before := u.sh("sed -i s/9/ours/ list.txt; git commit -qam second; " + state)
		require.Contains(t, u.refused("merge", done.ID), "list.txt")
		require.Equal(t, before, u.sh(state))
		require.Equal(t, "closed", u.do(0, "merge", done.ID, "--close").Branch.Status)
	})
}
