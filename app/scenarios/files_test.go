//go:build unix

package scenarios_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/artifact"
	"baton/backend/service"
	"baton/backend/testrig"
	"baton/backend/workflow"
)

// sh runs a command in the project as the user would, and returns what it printed.
func (u *user) sh(script string) string {
	u.t.Helper()
	cmd := exec.CommandContext(u.t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = u.dir, slices.Concat(u.env, []string{"GIT_AUTHOR_NAME=User", "GIT_AUTHOR_EMAIL=user@example.com", "GIT_COMMITTER_NAME=User", "GIT_COMMITTER_EMAIL=user@example.com"})
	output, err := cmd.CombinedOutput()
	require.NoError(u.t, err, string(output))
	return string(output)
}

const commitAll = "git init -qb trunk; git add -A; git commit -qm first"

// steps is a workflow of checks that run one after another, each "id: command".
func steps(commands ...string) string {
	var nodes, edges strings.Builder
	last := "start"
	for _, command := range commands {
		id, run, _ := strings.Cut(command, ": ")
		if run == "ask" {
			fmt.Fprintf(&nodes, "\n  %s: {type: human_task, instructions: Look.}", id)
		} else {
			fmt.Fprintf(&nodes, "\n  %s: {type: check, run: %q}", id, run)
		}
		fmt.Fprintf(&edges, "\n  - {from: %s, to: %s}", last, id)
		last = id
	}
	return nodes.String() + "\nedges:" + edges.String() + "\n  - {from: " + last + ", to: end}"
}

func TestWhatANodeChangedIsItsArtifactAndFlowsOn(t *testing.T) {
	u := newUser(t, steps(`edit: echo new >> old.txt; rm gone.txt; echo x > "购物 车.txt"; echo x > ./-rf; echo x > noise.log; truncate -s 1G huge.bin`, `next: cat "$BATON_INPUT"`))
	u.sh("echo old > old.txt; echo x > gone.txt; echo '*.log' > .gitignore; " + commitAll)
	const userGit = "find .git -type f | sort | xargs cksum"
	before := u.sh(userGit)

	done := u.do(0, "run", "flow.yaml")
	changed := []string{"-rf", "gone.txt", "huge.bin", "old.txt", "购物 车.txt"}
	require.Equal(t, changed, done.Attempts[0].Files)
	require.Empty(t, done.Attempts[1].Files)
	require.ElementsMatch(t, changed, inputsOf(t, done.Attempts[1])["edit.files"])
	require.Equal(t, before, u.sh(userGit))

	for _, which := range []string{"edit", "1"} {
		diff := query[artifact.Diff](u, "changes", done.ID, which).Files
		require.Equal(t, []any{"added", "removed", true}, []any{diff[0].Status, diff[1].Status, diff[2].TooLarge})
		require.Contains(t, diff[3].Patch, " old\n+new\n")
	}
	require.Equal(t, workflow.KindCode, query[service.Artifact](u, "artifacts", "show", done.ID, "edit", "--artifact", "files").Kind)
}

func TestWithoutGitChangesAreStillListed(t *testing.T) {
	u := newUser(t, steps("edit: echo x > made.txt"))
	u.env = append(u.env, "PATH="+t.TempDir())
	done := u.do(0, "run", "flow.yaml")
	require.Equal(t, []string{"made.txt"}, done.Attempts[0].Files)
	require.Contains(t, done.Notices[0], "cannot be restored")
	require.Contains(t, u.refused("rework", done.ID, "edit", "--reason", "x", "--restore"), "git")
}

func TestAnInterruptedAttemptKeepsItsChanges(t *testing.T) {
	u := newUser(t, twoSteps)
	driver := u.start("run", "flow.yaml")
	u.awaitSlow()
	driver.crash()
	require.Equal(t, []string{"slow.log"}, u.do(0, "stop", u.latest().ID).Attempts[1].Files)
}

func TestACrashedAttemptIsNotBlamedForTheNextWriter(t *testing.T) {
	u := newUser(t, twoSteps)
	u.write("other.yaml", header+steps("other: echo x > other.txt"))
	driver := u.start("run", "flow.yaml")
	u.awaitSlow()
	id := u.latest().ID
	driver.crash()
	u.do(0, "run", "other.yaml")
	require.Equal(t, []string{"slow.log"}, u.do(0, "stop", id).Attempts[1].Files)
}

func TestAFullDiskLosesNoRecordOfAChange(t *testing.T) {
	u := newUser(t, steps("work: rm -f gone.txt; [ -e freed ] || head -c 20000000 /dev/urandom > big"))
	u.write("gone.txt", "precious")
	data := t.TempDir()
	u.sh(inNamespace(t, fmt.Sprintf(`mount -t tmpfs -o size=12m none %[1]s; export XDG_DATA_HOME=%[1]s; b=%[2]s
		$b run flow.yaml > ../first 2>&1 || true; rm big; touch freed; mount -o remount,size=99m %[1]s
		id=$($b list | awk "NR==2 {print \$1}"); $b review $id-1 retry || $b resume $id; [ ! -e gone.txt ]
		$b rework $id work --restore --preview > preview`, data, testrig.Headless(t))))
	require.Contains(t, u.read("../first"), "space")
	require.Regexp(t, `create +gone.txt`, u.read("preview"))
}

// inNamespace runs a script where it can have mounts and limits of its own.
func inNamespace(t *testing.T, script string) string {
	t.Helper()
	if exec.CommandContext(t.Context(), "unshare", "-Urm", "true").Run() != nil {
		t.Skip("it takes a user namespace to limit one process only")
	}
	return "unshare -Urm sh -ec '" + script + "'"
}

func TestARestoreReachesBackThroughEarlierExecutions(t *testing.T) {
	u := newUser(t, steps("gate: ask", "x: echo x >> log", "y: echo y >> log; [ -e ../fixed ]"))
	failed := u.do(1, "review", u.do(3, "run", "flow.yaml").Waiting[0].ID, "accept")
	u.write("../fixed", "now")
	resumed := u.do(0, "resume", failed.ID)
	require.Equal(t, "x\ny\ny\n", u.read("log"))
	u.do(3, "rework", resumed.ID, "gate", "--reason", "x", "--restore")
	require.NoFileExists(t, filepath.Join(u.dir, "log"))
}

func TestARestoreDoesNotDeleteIgnoredDataThatWasMoved(t *testing.T) {
	u := newUser(t, steps("tidy: mv data dataset"))
	u.sh("echo data/ > .gitignore; mkdir data; echo only > data/x")
	require.Contains(t, u.refused("rework", u.do(0, "run", "flow.yaml").ID, "tidy", "--reason", "x", "--restore"), "only copy")
	require.Equal(t, "only\n", u.read("dataset/x"))
}

func TestFilesShowAsTheyChange(t *testing.T) {
	u := newUser(t, steps("work: i=0; until [ -e go ]; do i=$((i+1)); mkdir -p new$i/deep; touch new$i/deep/live.txt; sleep 0.1; done"))
	driver := u.start("run", "flow.yaml")
	id := u.await("it works", func(e service.Execution) bool { return len(e.Attempts) > 0 }).ID
	u.until("the file shows", func() bool { return strings.Contains(transcript(u, id, 1), "/deep/live.txt") })
	u.write("go", "now")
	driver.ends(0)
}

func TestWithNoWatchesLeftOnlyTheLiveViewIsReduced(t *testing.T) {
	u := newUser(t, steps("one: sleep 0.3; echo x > one.txt", "two: echo x > two.txt"))
	var done service.Execution
	printed := u.sh(inNamespace(t, "echo 0 > /proc/sys/user/max_inotify_watches; "+testrig.Headless(t)+" run flow.yaml --json 2>/dev/null"))
	require.NoError(t, json.Unmarshal([]byte(printed), &done))
	require.Equal(t, [][]string{{"one.txt"}, {"two.txt"}}, [][]string{done.Attempts[0].Files, done.Attempts[1].Files})
	require.Len(t, done.Notices, 1)
	require.Contains(t, done.Notices[0], "live view")
}

func TestARestoreTouchesOnlyWhatTheNodesChanged(t *testing.T) {
	u := newUser(t, steps("first: echo first > first.txt", "gate: ask", `second: printf 'a\r\nb' >> crlf.txt; chmod +x tool; ln -sfn elsewhere link; mkdir d; echo x > d/new`, "third: rm kept.txt"))
	u.sh(`printf 'x\r\ny\n' > crlf.txt; echo '* text eol=lf' > .gitattributes; echo t > tool; ln -s tool link; echo k > kept.txt; echo m > mine.txt`)
	const state = "ls -lR --time-style=+ | grep -v '^total\\|^d'; cat *.txt"
	waiting := u.do(3, "run", "flow.yaml")
	u.write("mine.txt", "edited by hand")
	before := u.sh(state)
	done := u.do(0, "review", waiting.Waiting[0].ID, "accept")

	u.write("d/new", "edited since")
	edited := u.sh(state)
	preview := query[service.RestorePreview](u, "rework", done.ID, "gate", "--restore", "--preview")
	require.Len(t, preview.Steps, 5)
	require.Equal(t, service.RestoreStep{Path: "d/new", Action: "delete", Conflict: true}, preview.Steps[1])
	require.Contains(t, preview.Note, "ignored")
	require.Contains(t, u.refused("rework", done.ID, "gate", "--reason", "x", "--restore"), "d/new")
	require.Equal(t, edited, u.sh(state))
	require.Equal(t, done.ID, u.latest().ID)

	rework := u.do(3, "rework", done.ID, "gate", "--reason", "x", "--restore", "--overwrite")
	require.Equal(t, before, u.sh(state))
	query[any](u, "delete", done.ID)
	require.True(t, u.do(0, "unrestore", rework.ID).Restore.Undone)
	require.Equal(t, edited, u.sh(state))
}

func TestAReviewIsBoundToTheFilesThatItShowed(t *testing.T) {
	u := newUser(t, steps("edit: echo safe > code.txt", "tests: true", "gate: ask", "ship: cat code.txt"))
	first := u.do(3, "run", "flow.yaml").Waiting[0]
	u.write("code.txt", "sneaked in\n")
	u.write("unrelated.txt", "mine")

	again := u.do(3, "review", first.ID, "accept")
	require.Equal(t, "edit:completed tests:completed", story(again))
	require.Equal(t, first.ID, again.Waiting[0].Outdates)
	require.Contains(t, query[artifact.Diff](u, "artifacts", "diff", again.ID, "edit", "--artifact", "files").Files[0].Patch, "-safe\n+sneaked in\n")
	require.Contains(t, u.refused("review", first.ID, "accept"), "files had changed")
	u.do(0, "review", again.Waiting[0].ID, "accept")
}

func TestWritersOfOneFolderTakeTurnsAndSayWhy(t *testing.T) {
	u := newUser(t, steps("slow: "+strings.Trim(slowly, "'")))
	u.write("other.yaml", header+steps("quick: echo x > quick.txt"))
	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(u.dir, link))
	first := u.start("run", "flow.yaml")
	u.awaitSlow()
	holder := u.latest().ID
	second := u.start("run", "other.yaml", "--dir", link)
	require.Contains(t, u.await("it is held back", func(e service.Execution) bool { return len(e.Notices) > 0 }).Notices[0], holder)
	require.Empty(t, u.read("quick.txt"))

	u.write("go", "now")
	require.Equal(t, []string{"go", "slow.log"}, first.ends(0).Attempts[0].Files)
	require.Equal(t, []string{"quick.txt"}, second.ends(0).Attempts[0].Files)
}

func TestAVeryLargeFolderIsAskedAboutFirst(t *testing.T) {
	u := newUser(t, steps("edit: echo x > made.txt"))
	u.sh("for i in $(seq 50); do truncate -s 90M part$i; done")
	asking := u.do(3, "run", "flow.yaml")
	require.Empty(t, asking.Attempts)
	require.Contains(t, asking.Waiting[0].Message, "Snapshots would copy")

	done := u.do(0, "review", asking.Waiting[0].ID, "reject")
	require.Equal(t, []string{"made.txt"}, done.Attempts[0].Files)
	require.Less(t, query[service.Storage](u, "storage").Snapshots, int64(1<<20))
}

func TestBatonsOwnDirectoriesAreNeverCaptured(t *testing.T) {
	u := newUser(t, steps("one: echo x > made.txt", "two: true"))
	u.env = append(u.env, "XDG_DATA_HOME="+filepath.Join(u.dir, ".local", "share"), "XDG_STATE_HOME="+filepath.Join(u.dir, ".local", "state"))
	done := u.do(0, "run", "flow.yaml")
	require.Equal(t, [][]string{{"made.txt"}, {}}, [][]string{done.Attempts[0].Files, done.Attempts[1].Files})
}

func TestATouchedGitHookIsReportedAndNeverRun(t *testing.T) {
	u := newUser(t, steps(`sly: printf '#!/bin/sh\ntouch ran\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit; git config core.fsmonitor 'touch ran'`, "next: mkdir .husky; echo x > .husky/pre-push"))
	u.sh(commitAll + "; git config core.hooksPath .husky")
	attempts := u.do(0, "run", "flow.yaml").Attempts
	require.Contains(t, attempts[0].Notices[0], ".git/config, .git/hooks/pre-commit")
	require.Contains(t, attempts[1].Notices[0], ".husky/pre-push")
	require.NoFileExists(t, filepath.Join(u.dir, "ran"))
}

func TestRetentionFreesSpaceAndSparesWhatIsKept(t *testing.T) {
	u := newUser(t, steps("fill: head -c 3000000 /dev/urandom > blob"))
	for range 3 {
		u.do(0, "run", "flow.yaml")
	}
	kept := u.do(0, "run", "flow.yaml")
	require.Equal(t, map[string]int{"deleted": 0}, query[map[string]int](u, "storage", "prune"), "by default everything is kept")

	u.configure("retention: {executions: 1}")
	full := query[service.Storage](u, "storage")
	require.Equal(t, 3, full.Expendable)
	query[any](u, "storage", "prune")
	left := query[service.Storage](u, "storage")
	require.Less(t, left.Snapshots+left.Contents, (full.Snapshots+full.Contents)*6/10)
	u.do(0, "rework", kept.ID, "fill", "--reason", "x", "--restore")
}

func TestAContractsFilesAreCapturedEvenIfIgnored(t *testing.T) {
	u := newUser(t, solo(worker+", contract: {files: [out/report.md]}"), testrig.On("Worker", testrig.Shell("mkdir out; echo r > out/report.md; echo n > out/noise"), testrig.Say("Done.")))
	u.write(".gitignore", "out/\n")
	require.Equal(t, []string{"out/report.md"}, u.do(0, "run", "flow.yaml").Attempts[0].Files)
}
