//go:build unix

package service_test

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/task"
)

const searchTitles = "feat-11-04-search-titles"

// trellis is a desk whose project is one that dsh-trellis has left.
func trellis(t *testing.T) *desk {
	t.Helper()
	d := newDesk(t)
	require.NoError(t, os.CopyFS(d.project, os.DirFS("../task/testdata/trellis")))
	return d
}

func (d *desk) shell(script string) string {
	d.tb.Helper()
	cmd := exec.CommandContext(d.tb.Context(), "sh", "-ec", "commit() { git add -A; git -c user.name=User -c user.email=user@example.com commit -qm $1; }; "+script)
	cmd.Dir = d.project
	output, err := cmd.CombinedOutput()
	require.NoError(d.tb, err, string(output))
	return strings.Join(strings.Fields(string(output)), " ")
}

func (d *desk) board(request service.BoardRequest) service.Board {
	request.Dir = d.project
	return must(d.Board(d.tb.Context(), request))
}

func (d *desk) task(slug string) service.Task {
	return must(d.Task(d.tb.Context(), must(d.FindTask(d.tb.Context(), d.project, slug))))
}

// card makes a plain card whose workflow is some nodes, one after another.
func (d *desk) card(title string, request service.NewTaskRequest, nodes ...string) service.Task {
	request.Dir, request.Type, request.Title = d.project, task.Plain, title
	request.Workflow = filepath.Join(d.tb.TempDir(), "flow.yaml")
	require.NoError(d.tb, os.WriteFile(request.Workflow, []byte(chain("", nodes...)), 0o600))
	return must(d.NewTask(d.tb.Context(), request))
}

// move returns the gate that forbids a move, or else the task's column once its execution has settled.
func (d *desk) move(id, to string) string {
	d.tb.Helper()
	outcome := must(d.MoveTask(d.tb.Context(), service.TaskMove{Task: id, To: to}))
	if outcome.Gate != nil {
		return "[" + outcome.Gate.Name + "]"
	}
	must(d.Wait(d.tb.Context(), outcome.Execution))
	return must(d.Task(d.tb.Context(), id)).Column
}

func TestAdoptingTasks(t *testing.T) {
	t.Run("KeepsEachAtItsStageWithTheArchive", func(t *testing.T) {
		d := trellis(t)
		d.write(".trellis/tasks/03-05-upstream/task.json", `{"id": "upstream", "title": "From upstream", "status": "planning", "creator": null}`)
		places := map[string]string{}
		board := d.board(service.BoardRequest{})
		for _, card := range board.Cards {
			places[card.Slug] = card.Column + " " + card.Stage
		}
		require.Equal(t, map[string]string{
			searchTitles: "in_progress impl", "issue-11-06-duplicate-titles": "in_progress fix",
			"refactor-11-07-split-commands": "backlog scan", "03-05-upstream": "backlog prd",
		}, places)
		require.Equal(t, []service.BoardMonth{{Month: "2026-10", Count: 1}}, board.Months)
		require.Equal(t, "[order]", d.move(d.task("feat-10-21-numbered-list").ID, ""))
	})
	t.Run("ShowsAFileThatDoesNotParseAndLeavesItAlone", func(t *testing.T) {
		d := trellis(t)
		file := d.write(".trellis/tasks/issue-01-01-broken/task.json", "{")
		broken := d.board(service.BoardRequest{NeedsYou: true}).Cards[0]
		require.Contains(t, broken.Problem, "not JSON")
		require.Equal(t, "[problem]", d.move(broken.ID, ""))
		require.Equal(t, "{", string(must(os.ReadFile(file))))
		d.write(".trellis/tasks/issue-01-01-broken/task.json", `{"title": "Mended"}`)
		require.Equal(t, "Mended", d.task(broken.Slug).Title)
	})
	t.Run("LetsNoArchivedTaskHideAnOpenOne", func(t *testing.T) {
		d := trellis(t)
		d.write(".trellis/tasks/feat-10-21-numbered-list/task.json", `{"title": "Again"}`)
		require.Equal(t, "Again", d.task("feat-10-21-numbered-list").Title)
		require.Len(t, d.board(service.BoardRequest{Archive: "all"}).Cards, 1)
	})
	t.Run("HappensByItselfInAProcessThatStays", func(t *testing.T) {
		d := newDesk(t).another(service.Options{Resident: true})
		must(d.OpenProject(t.Context(), d.project))
		require.Empty(t, d.board(service.BoardRequest{}).Cards)
		changes := d.Watch(t.Context())
		d.write(".trellis/tasks/feat-01-01-pulled/task.json", `{"title": "Pulled"}`)
		for len(d.board(service.BoardRequest{Text: "pulled"}).Cards) == 0 {
			<-changes
		}
	})
	t.Run("DropsOneWhoseFolderGoesUnlessAnotherWaitsForIt", func(t *testing.T) {
		d := trellis(t)
		d.card("Next", service.NewTaskRequest{DependsOn: []string{searchTitles}, AutoStart: true}, "a: type: human_task")
		d.shell("cd .trellis/tasks; rm -r issue-* refactor-*; sed -i s/in_progress/completed/ feat-*/task.json; mv feat-* archive/2026-10")
		require.Len(t, d.board(service.BoardRequest{}).Cards, 2)
		require.Empty(t, must(d.StartReadyTasks(t.Context(), d.project)))
	})
	t.Run("GivesNoAgentARoadToTheArchive", func(t *testing.T) {
		d := newDesk(t)
		first := must(d.NewTask(t.Context(), service.NewTaskRequest{Dir: d.project, Type: "feat", Title: "First"}))
		second := d.card("Second", service.NewTaskRequest{DependsOn: []string{first.Slug}}, "a: type: check, run: 'true'")
		d.shell("cd .trellis/tasks; sed -i s/planning/completed/ */task.json; mkdir -p archive/2026-01; mv feat-* archive/2026-01")
		require.Contains(t, d.task(first.Slug).Problem, "is gone")
		require.Equal(t, "[dependencies]", d.move(second.ID, ""))
		require.Empty(t, must(d.DiscardTaskEdits(t.Context(), first.ID)).Problem)
	})
}

func TestEditingATaskFile(t *testing.T) {
	file := ".trellis/tasks/" + searchTitles + "/task.json"
	t.Run("ChangesOnlyATitleByItself", func(t *testing.T) {
		d := trellis(t)
		d.task(searchTitles)
		d.shell("sed -i 's/Search the list/Find books/' " + file)
		require.Equal(t, "Find books by title", d.task(searchTitles).Title)
	})
	for name, place := range map[string]string{"PassesNoGateWhileItsFolderIsAway": "", "PassesNoGateOnTheWayToTheArchive": "archive/2026-10/"} {
		t.Run(name, func(t *testing.T) {
			d := trellis(t)
			d.task(searchTitles)
			d.shell("mv .trellis/tasks/" + searchTitles + " away")
			if place == "" {
				require.Len(t, d.board(service.BoardRequest{}).Cards, 2)
			}
			d.shell(`echo '{"title": "S", "status": "completed"}' > away/task.json; mv away .trellis/tasks/` + place + searchTitles)
			back := d.task(searchTitles)
			require.Equal(t, []string{task.InProgress, task.NeedsEdited}, []string{back.Status, back.Needs})
			require.Equal(t, task.Completed, must(d.AcceptTaskEdits(t.Context(), back.ID, back.EditsDigest)).Status)
		})
	}
	t.Run("IsNotSuspectedOfAFolderThatComesBackAsItWas", func(t *testing.T) {
		d := trellis(t)
		d.task(searchTitles)
		d.shell("mv .trellis away")
		require.Empty(t, d.board(service.BoardRequest{}).Cards)
		d.shell("mv away .trellis")
		board := d.board(service.BoardRequest{})
		require.Equal(t, []int{3, 0}, []int{len(board.Cards), board.NeedsYou})
	})
	t.Run("LosesNoUnknownFieldOnceDiscarded", func(t *testing.T) {
		for _, damage := range []string{"echo '<<<<<<< HEAD' >>", `echo '{"status": "completed"}' >`, "rm"} {
			d := newDesk(t)
			d.write(file, `{"title": "A", "owner": "ops", "work": {"lane": 2}, "steps": [{"id": "a", "title": "B", "hours": 3}]}`)
			id := d.task(searchTitles).ID
			d.shell(damage + " " + file)
			must(d.DiscardTaskEdits(t.Context(), id))
			require.Regexp(t, `"status": "planning"`, d.shell("cat "+file))
			require.Equal(t, "3", d.shell(`grep -cE '"(owner": "ops"|lane": 2|hours": 3)' `+file), damage)
		}
	})
	t.Run("WaitsForAPersonAndIsNotOverwritten", func(t *testing.T) {
		d := trellis(t)
		id := d.task(searchTitles).ID
		d.shell(`sed -i 's/"human"/"none"/' ` + file)
		edited := must(d.EditTask(t.Context(), service.TaskEdit{Task: id, Title: new("Mine")}))
		require.Equal(t, []task.Difference{{Field: "steps[step-2].verification", Was: "human", Now: "none"}}, edited.Edits)
		require.Equal(t, task.ByPerson, edited.Steps[1].Verification)
		require.Equal(t, "[edited]", d.move(id, task.Completed))

		d.shell(`sed -i 's/"ai"/"none"/' ` + file)
		latest := d.task(searchTitles)
		requireRefusal(t, second(d.AcceptTaskEdits(t.Context(), id, edited.EditsDigest)), "Look at the difference first")
		require.Equal(t, task.Unchecked, must(d.AcceptTaskEdits(t.Context(), id, latest.EditsDigest)).Steps[1].Verification)
	})
}

func TestAForbiddenMoveNamesItsGate(t *testing.T) {
	d := trellis(t)
	unplanned, working := d.task("refactor-11-07-split-commands").ID, d.task(searchTitles).ID
	for _, to := range []string{task.InProgress, task.InReview, task.Completed, task.Archived} {
		assert.Equal(t, "[plan]", d.move(unplanned, to))
	}
	requireRefusal(t, d.DeleteTask(t.Context(), working), "has been worked on")
	assert.Equal(t, "[order]", d.move(working, task.Backlog))
	assert.Equal(t, "[steps_blocked]", d.move(working, task.Completed))
	requireRefusal(t, second(d.MoveStep(t.Context(), service.StepMove{Task: working, Step: "step-5", To: task.Blocked})), "needs a reason")
	must(d.MoveStep(t.Context(), service.StepMove{Task: working, Step: "step-4", To: task.InProgress}))
	assert.Equal(t, "[steps_incomplete]", d.move(working, task.Archived))
	requireRefusal(t, second(d.another(service.Options{Rehearse: true}).MoveTask(t.Context(), service.TaskMove{Task: unplanned})), "verifies nothing")
}

func TestTheCardsOfAProjectThatHasMoved(t *testing.T) {
	d := trellis(t)
	d.task(searchTitles)
	everywhere := func() []task.Card { return must(d.Board(t.Context(), service.BoardRequest{})).Cards }
	elsewhere := filepath.Join(t.TempDir(), "moved")
	require.NoError(t, os.Rename(d.project, elsewhere))
	require.Empty(t, everywhere())

	require.NoError(t, d.DeleteTask(t.Context(), must(d.FindTask(t.Context(), d.project, searchTitles))))
	requireRefusal(t, second(d.FindTask(t.Context(), d.project, searchTitles)), "does not exist")
	must(d.OpenProject(t.Context(), elsewhere))
	require.Len(t, everywhere(), 3)
}

func TestAnExecutionFindsItsTaskAfterACrashAtItsStart(t *testing.T) {
	d := newDesk(t)
	card := d.card("Once", service.NewTaskRequest{}, "wait: type: human_task")
	database := must(sql.Open("sqlite", must(filepath.Glob(filepath.Join(d.dirs.Data, "*.db")))[0]))
	t.Cleanup(func() { require.NoError(t, database.Close()) })
	// This leaves the database as a crash would, with the execution and without the write that links it.
	must(database.ExecContext(t.Context(), "CREATE TRIGGER crash BEFORE INSERT ON task_events WHEN new.kind = 'started' BEGIN SELECT RAISE(ABORT, 'crash'); END"))
	require.ErrorContains(t, second(d.MoveTask(t.Context(), service.TaskMove{Task: card.ID})), "crash")
	var execution string
	require.NoError(t, database.QueryRowContext(t.Context(), "SELECT id FROM executions").Scan(&execution))
	d.settle(execution, nil)
	must(database.ExecContext(t.Context(), "DROP TRIGGER crash"))

	d = d.another(service.Options{})
	require.Equal(t, execution, d.board(service.BoardRequest{}).Cards[0].Execution)
	require.Equal(t, execution, must(d.MoveTask(t.Context(), service.TaskMove{Task: card.ID})).Execution)
}

func TestNewTasks(t *testing.T) {
	d := newDesk(t)
	create := func(request service.NewTaskRequest) (service.Task, error) {
		request.Dir, request.Type = d.project, "feat"
		return d.another(service.Options{}).NewTask(t.Context(), request)
	}
	t.Run("ThatAreRefusedLeaveNothing", func(t *testing.T) {
		requireRefusal(t, second(create(service.NewTaskRequest{Title: " \n"})), "needs a title")
		requireRefusal(t, second(create(service.NewTaskRequest{Title: "A", Name: "../x"})), "cannot be a task's name")
		requireRefusal(t, second(create(service.NewTaskRequest{Title: "A", Mode: "slow"})), "standard or quick")
		requireRefusal(t, second(create(service.NewTaskRequest{Title: "A", DependsOn: []string{"nothing"}})), "has no task")
		require.Empty(t, must(os.ReadDir(d.project)))
	})
	t.Run("FromRivalProcessesEachGetASlug", func(t *testing.T) {
		var rivals sync.WaitGroup
		for range 4 {
			rivals.Go(func() { assert.NoError(t, second(create(service.NewTaskRequest{Title: "同一本书"}))) })
		}
		rivals.Wait()
		require.Len(t, must(os.ReadDir(filepath.Join(d.project, ".trellis/tasks"))), 4)
	})
	t.Run("CannotWaitForEachOther", func(t *testing.T) {
		a := must(create(service.NewTaskRequest{Title: "A"}))
		b := must(create(service.NewTaskRequest{Title: "B", DependsOn: []string{a.Slug}}))
		requireRefusal(t, second(d.EditTask(t.Context(), service.TaskEdit{Task: a.ID, DependsOn: &[]string{b.Slug}})), "wait for itself")
		require.NoError(t, d.DeleteTask(t.Context(), b.ID))
		require.NoDirExists(t, filepath.Join(d.project, b.Folder))
	})
}

func TestTheGitCheck(t *testing.T) {
	const writes = "a: type: check, run: 'echo made > made.txt; rm -f old.txt'"
	t.Run("DoesNotApplyOutsideARepository", func(t *testing.T) {
		d := newDesk(t)
		id := d.card("Make", service.NewTaskRequest{}, writes).ID
		require.Equal(t, task.Completed, d.move(id, ""))
		require.Equal(t, task.Archived, d.move(id, task.Archived))
	})
	t.Run("FailsWithoutGit", func(t *testing.T) {
		d := newDesk(t)
		d.shell("git init -q")
		id := d.card("Make", service.NewTaskRequest{}, writes).ID
		require.Equal(t, task.InReview, d.move(id, ""))
		t.Setenv("PATH", t.TempDir())
		require.Equal(t, "[git_failed]", d.another(service.Options{}).move(id, task.Completed))
	})
	t.Run("IsStrictForWorkThatNoSnapshotSaw", func(t *testing.T) {
		d := newDesk(t)
		d.write(".trellis/tasks/feat-01-01-done/task.json", `{"status": "completed"}`)
		d.shell("git init -q; touch stray.txt")
		id := d.task("feat-01-01-done").ID
		require.Equal(t, "[git_dirty]", d.move(id, task.Archived))
		d.shell("commit all")
		require.Equal(t, task.Archived, d.move(id, task.Archived))
	})
	t.Run("IsMetByACommitOfOnlyTheTasksFilesInASubfolder", func(t *testing.T) {
		d := newDesk(t)
		d.shell("git init -q; mkdir app; touch app/old.txt; commit first; touch app/staged.txt top.txt; git add app")
		d.project = filepath.Join(d.project, "app")
		id := d.card("Make", service.NewTaskRequest{}, writes).ID
		d.move(id, "")
		changes := must(d.TaskChanges(t.Context(), id))
		require.Equal(t, [][]string{{"made.txt", "old.txt"}, {"staged.txt"}}, [][]string{changes.Uncommitted, changes.Others})
		require.Equal(t, task.Completed, must(d.CommitTask(t.Context(), id, "")).Task.Status)
		require.Equal(t, "Make A app/made.txt D app/old.txt A staged.txt ?? ../top.txt", d.shell("git show --format=%s --name-status; git status -s"))
	})
	t.Run("IsNotMetByCommittingEditsThatWereThereBefore", func(t *testing.T) {
		d := newDesk(t)
		d.shell(`git init -q; echo 'dos text eol=crlf' > .gitattributes; printf 'a\r\n' > dos; echo a | tee clean > edited; commit first; echo mine | tee draft >> edited`)
		id := d.card("Make", service.NewTaskRequest{}, "a: type: check, run: 'echo task | tee -a clean dos draft edited made'").ID
		d.move(id, "")
		gate := must(d.CommitTask(t.Context(), id, "")).Gate
		require.NotNil(t, gate)
		require.Equal(t, task.GateMixed, gate.Name)
		require.ElementsMatch(t, []string{"draft", "edited"}, gate.Items)
		require.Equal(t, gate, must(d.TaskChanges(t.Context(), id)).Gate)
		require.Equal(t, "first", d.shell("git log --format=%s"))

		d.shell("git add draft edited; git -c user.name=User -c user.email=user@example.com commit -qm mine")
		require.Equal(t, task.Completed, must(d.CommitTask(t.Context(), id, "")).Task.Status)
	})
	t.Run("LeavesAnEditAfterCompletionToItsAuthor", func(t *testing.T) {
		d := newDesk(t)
		d.shell("git init -q")
		id := d.card("Make", service.NewTaskRequest{}, writes).ID
		d.move(id, "")
		must(d.CommitTask(t.Context(), id, ""))
		d.shell("echo mine >> made.txt")
		must(d.CommitTask(t.Context(), id, ""))
		require.Equal(t, "Make M made.txt", d.shell("git log --format=%s; git status -s"))
	})
	t.Run("IsMetByARepositorysFirstCommit", func(t *testing.T) {
		d := newDesk(t)
		d.shell("git init -q")
		id := d.card("Make", service.NewTaskRequest{}, writes).ID
		d.move(id, "")
		require.Equal(t, task.Completed, must(d.CommitTask(t.Context(), id, "Begin")).Task.Status)
		require.Equal(t, "Begin", d.shell("git log --format=%s; git status -s"))
	})
}

func TestTasksStartByThemselves(t *testing.T) {
	const waits = "wait: type: human_task"
	t.Run("FromTheirDependencysCodeInAProcessThatStays", func(t *testing.T) {
		d := newDesk(t).another(service.Options{Resident: true})
		d.shell("git init -q; touch first; commit first")
		changes := d.Watch(t.Context())
		base := d.card("Base", service.NewTaskRequest{AutoStart: true}, "a: type: check, run: 'echo base > base.txt'")
		next := d.card("Next", service.NewTaskRequest{AutoStart: true, DependsOn: []string{base.Slug}}, "a: type: check, run: 'cp base.txt next.txt'")
		for d.task(next.Slug).Status != task.Completed {
			<-changes
		}
		require.Equal(t, "base", d.shell("git show baton/"+next.Slug+":next.txt; git status -s"))
	})
	t.Run("OnlyWithTheWorkflowThatAPersonGave", func(t *testing.T) {
		d := newDesk(t)
		card := d.card("Later", service.NewTaskRequest{AutoStart: true}, waits)
		require.NoError(t, os.WriteFile(card.Workflow, []byte(chain("", "a: type: check, run: touch ran")), 0o600))
		require.Empty(t, must(d.StartReadyTasks(t.Context(), d.project)))
		require.Contains(t, d.task(card.Slug).Problem, "has changed")
		require.Equal(t, task.Completed, d.move(card.ID, ""))
	})
	t.Run("UnderTheLimitAndEachOnABranch", func(t *testing.T) {
		d := newDesk(t)
		d.shell("git init -q; touch first; commit first")
		must(d.SaveTaskSettings(t.Context(), d.project, service.TaskSettings{Limit: 2}))
		var cards []service.Task
		for i := range 3 {
			cards = append(cards, d.card(fmt.Sprint("Card ", i), service.NewTaskRequest{AutoStart: true}, waits))
		}
		started := must(d.StartReadyTasks(t.Context(), d.project))
		require.Len(t, started, 2)
		require.NotEqual(t, d.settle(started[0], nil).Dir, d.settle(started[1], nil).Dir)
		require.Empty(t, must(d.StartReadyTasks(t.Context(), d.project)))

		d.settle(d.decide(d.settle(started[0], nil), service.Decision{Action: "accept"}))
		require.Equal(t, []string{d.settle(must(d.StartReadyTasks(t.Context(), d.project))[0], nil).ID}, []string{d.task(cards[2].Slug).Execution})
	})
	t.Run("OrSayWhyNot", func(t *testing.T) {
		d := newDesk(t)
		card := d.card("Lost", service.NewTaskRequest{AutoStart: true}, waits)
		require.NoError(t, os.Remove(card.Workflow))
		require.Empty(t, must(d.StartReadyTasks(t.Context(), "")))
		require.Contains(t, d.task(card.Slug).Problem, "could not start by itself")
	})
}

// byHand is a track of the user's own, in which a person writes the plan and commands do the steps.
const byHand = `baton: 1
name: By hand
inputs: {folder: {}, mode: {}, from: {}, plan: {type: json}}
nodes:
  start: {type: start}
  design: {type: human_task}
  impl: {type: map, over: fromJSON(output).steps, key: item.id, in_order: true, each: {type: subworkflow, workflow: step.yaml}}
  end: {type: end}
edges: [{from: start, to: design}, {from: design, to: impl}, {from: impl, to: end}]
`

func TestAProjectsOwnTrack(t *testing.T) {
	d := newDesk(t)
	d.write("step.yaml", chain("inputs: {item: {type: json}}", "verify: type: check, run_from: inputs.item.command"))
	ref := must(d.AdaptTrack(t.Context(), d.project, "feat", d.write("track.yaml", byHand)))
	d.shell("rm track.yaml step.yaml") // what an agent does to the files changes nothing
	created := must(d.NewTask(t.Context(), service.NewTaskRequest{Dir: d.project, Type: "feat", Title: "Mine"}))
	require.Equal(t, ref, created.Workflow)
	accept := func(text string) service.Task {
		d.settle(d.Decide(t.Context(), service.Decision{Review: d.task(created.Slug).Waiting[0].ID, Action: "accept", Reason: text}))
		return d.task(created.Slug)
	}
	moveStep := func(step, to string) service.Task {
		outcome := must(d.MoveStep(t.Context(), service.StepMove{Task: created.ID, Step: step, To: to, Reason: "Not now."}))
		require.Nil(t, outcome.Gate)
		d.settle(outcome.Execution, nil)
		return d.task(created.Slug)
	}

	require.Equal(t, task.Planning, d.move(created.ID, task.Planning))
	accept(`{"steps": [{"id": "a", "title": "A", "verification": "ai", "command": "echo one"}, {"id": "b", "title": "B", "verification": "ai", "command": "echo one"}]}`)
	require.Equal(t, "Not now.", moveStep("b", task.Blocked).Steps[1].BlockedReason)
	require.Equal(t, "paused", accept("").ExecutionStatus)
	require.Equal(t, "[steps_blocked]", d.move(created.ID, ""))

	// A stop and a resume make a rework, which the task follows.
	require.NoError(t, d.Stop(t.Context(), d.task(created.Slug).Execution))
	d.settle(d.task(created.Slug).Execution, nil)
	require.Equal(t, task.NeedsResume, d.task(created.Slug).Needs)
	moveStep("b", task.InProgress)
	done := d.task(created.Slug)
	d.settle(done.Execution, nil)
	done = d.task(created.Slug)
	require.Equal(t, task.Completed, done.Status)
	require.Len(t, done.Executions, 2)

	require.NoError(t, d.Delete(t.Context(), []string{done.Executions[0].ID, done.Executions[1].ID}))
	require.Equal(t, "one\n", d.task(created.Slug).Steps[1].Evidence.Output)
	require.NoError(t, d.ResetTrack(t.Context(), d.project, "feat"))
	require.Equal(t, "template:track-feat", d.task(created.Slug).Workflow)
}

func TestATrackCanBeEditedAndRehearsed(t *testing.T) {
	d := newDesk(t)
	for _, track := range task.Tracks {
		ref := must(d.AdaptTrack(t.Context(), d.project, track.Type, ""))
		require.Empty(t, must(d.OpenDraft(t.Context(), ref)).Workflow.Problems)
		execution := d.settle(d.Run(t.Context(), service.RunRequest{Workflow: ref, Rehearse: true}))
		require.Equal(t, track.Planner(), execution.Waiting[0].Node)
		for len(execution.Waiting) > 0 {
			require.NotContains(t, execution.Waiting[0].Node, "blocked")
			execution = d.settle(d.decide(execution, service.Decision{Action: "accept"}))
		}
		require.Equal(t, "completed", execution.Status)
	}
}

// crowded is a desk whose project has that many tasks, a fifth of them archived.
func crowded(tb testing.TB, count int) *desk {
	tb.Helper()
	d := newDesk(tb)
	for i := range count {
		kind, folder := task.Tracks[i%3].Type, ".trellis/tasks/"
		if i%5 == 4 {
			folder += fmt.Sprintf("archive/2026-%02d/", 1+i%12)
		}
		d.write(fmt.Sprintf("%s%s-01-01-n%d/task.json", folder, kind, i), fmt.Sprintf(`{"title": "Überholen number %d", "status": %q, "description": %q, "steps": [%s]}`,
			i, []string{task.Planning, task.InProgress, task.Completed, task.Planning, task.Completed}[i%5], strings.Repeat("Some words about the work. ", 8),
			`{"id": 1, "title": "Write the code"}, {"id": 2, "title": "Write the tests"}, {"id": 3, "title": "Write the docs"}`))
	}
	return d
}

func TestTheBoardCountsPastItsLimitAndItsFilters(t *testing.T) {
	d := crowded(t, 30)
	board := d.board(service.BoardRequest{Type: "feat", Limit: 1})
	require.Len(t, board.Cards, 3)
	require.Equal(t, map[string]int{"feat": 8, "issue": 8, "refactor": 8}, board.Types)
	require.Equal(t, service.BoardCell{Type: "feat", Column: task.Backlog, Count: 4}, board.Cells[0])
	require.Len(t, d.board(service.BoardRequest{Text: "ｎ21 u\u0308berHOLEN"}).Cards, 1)
	require.Empty(t, d.board(service.BoardRequest{Text: "%"}).Cards)
	require.Len(t, must(d.Board(t.Context(), service.BoardRequest{})).Cards, 24)
}

func BenchmarkBoard(b *testing.B) {
	command := crowded(b, 5000)
	began := time.Now()
	must(command.OpenProject(b.Context(), command.project))
	adopting := time.Since(began)
	window := command.another(service.Options{Resident: true})
	window.board(service.BoardRequest{Limit: 1})
	b.Run("adopt_5000", func(b *testing.B) { b.ReportMetric(float64(adopting), "ns/op") })
	for _, test := range []struct {
		name string
		desk *desk
		text string
	}{{"open_5000", window, ""}, {"open_5000_with_a_scan", command, ""}, {"search_5000_for_one", window, "n4321"}, {"search_5000_for_all", window, "number"}} {
		b.Run(test.name, func(b *testing.B) {
			for b.Loop() {
				require.NotEmpty(b, test.desk.board(service.BoardRequest{Text: test.text, Limit: 50}).Cards)
			}
		})
	}
}
