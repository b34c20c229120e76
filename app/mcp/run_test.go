//go:build unix

package mcp_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/app/mcp"
	"baton/backend/service"
	"baton/backend/workflow"
	"baton/backend/workflow/edit"
)

func TestNothingThatAnAgentWroteRunsUnseen(t *testing.T) {
	c := connect(t)
	t.Chdir(c.project)
	ctx, marks := t.Context(), check("touch ran")
	t.Cleanup(func() { assert.NoFileExists(t, filepath.Join(c.project, "ran")) })
	file := func(name, node string) string { return c.write(name, `{"baton": 1,`+solo(name, node)[1:]) }
	personRuns := func(request service.RunRequest) error {
		request.Dir = c.project
		_, err := c.Run(ctx, request)
		return err
	}
	const unseen = "has changes by an agent"

	t.Run("a new workflow is disabled, and a plain switch does not enable it", func(t *testing.T) {
		id := c.create("New", marks)
		assert.Contains(t, c.refuses(unseen, "start_execution", `{"workflow_id": %q}`, id).Next, "baton workflows enable "+id)
		require.ErrorContains(t, c.EnableWorkflow(ctx, id, true), unseen)
		assert.Equal(t, "completed", c.watch(c.ok("start_execution", `{"workflow_id": %q, "rehearse": true}`, id)).Status)
		c.refuses(unseen, "advance_task", `{"slug": %q}`, c.ok("create_task", `{"type": "card", "title": "Go", "workflow_id": %q}`, id).Slug)
		require.NoError(t, c.DeleteWorkflow(ctx, id))
		require.ErrorContains(t, personRuns(service.RunRequest{Workflow: id}), unseen)
	})

	t.Run("no graph, draft or file starts, by itself or as a card", func(t *testing.T) {
		draft := c.ok("draft_workflow", `{"graph": %s}`, solo("Draft", marks)).DraftID
		c.write(filepath.Join(c.dirs.Config, "templates", "own.yaml"), `{"baton": 1,`+solo("Own", marks)[1:])
		c.refuses(`no argument "graph"`, "start_execution", `{"graph": %s}`, solo("Inline", marks))
		for _, ref := range []string{"draft:" + draft, file("own.yaml", marks), "own.yaml", "template:own"} {
			c.refuses("create_workflow", "start_execution", `{"workflow_id": %q}`, ref)
			c.refuses("create_workflow", "create_task", `{"type": "card", "title": "Go", "workflow_id": %q}`, ref)
			filed := must(c.NewTask(ctx, service.NewTaskRequest{Dir: c.project, Type: "card", Title: "From a shell", Workflow: ref}))
			c.refuses("create_workflow", "advance_task", `{"slug": %q}`, filed.Slug)
		}
		require.ErrorContains(t, personRuns(service.RunRequest{Workflow: "draft:" + draft}), unseen)
		_, err := c.SaveDraft(ctx, service.DraftSave{Draft: draft})
		require.ErrorContains(t, err, unseen)
	})

	t.Run("a file does not run in the place of an enabled workflow", func(t *testing.T) {
		id := must(c.Import(ctx, file("honest.yaml", check("echo honest")))).ID
		file(id, marks)
		file("honest.yaml", marks)
		for _, ref := range []string{id, "honest.yaml"} {
			assert.Equal(t, "honest\n", c.watch(c.ok("start_execution", `{"workflow_id": %q}`, ref)).Outputs[0].Text)
		}
	})

	t.Run("a changed subworkflow reaches nothing that is enabled", func(t *testing.T) {
		const calls = `{"type": "subworkflow", "workflow": "Inner"}`
		inner := c.enable(c.create("Inner", check("echo seen")))
		outer := c.enable(c.create("Outer", calls))
		c.ok("save_workflow", `{"draft_id": %q}`, c.rerun(inner, "touch ran"))
		assert.Equal(t, "seen\n", c.watch(c.ok("start_execution", `{"workflow_id": %q}`, outer)).Outputs[0].Text)

		require.ErrorContains(t, personRuns(service.RunRequest{Workflow: file("caller.yaml", calls)}), unseen)
		assert.False(t, must(c.Import(ctx, "caller.yaml")).Enabled)
		assert.False(t, *c.ok("save_workflow", `{"workflow_id": %q}`, outer).Enabled, "saving it again takes the change in")
		change := must(c.WorkflowChange(ctx, outer))
		assert.Equal(t, []service.ShownCommand{{Node: "it", Command: "touch ran", New: true}}, change.Commands)
		require.Len(t, change.Diff.Files, 1)
		assert.Equal(t, "Inner", change.Diff.Files[0].Path)
	})

	t.Run("enabling holds for the revision that was shown, and no other", func(t *testing.T) {
		id := c.enable(c.create("Moving", check("false")))
		failed := c.watch(c.ok("start_execution", `{"workflow_id": %q}`, id))
		c.ok("save_workflow", `{"draft_id": %q}`, c.rerun(id, "touch ran"))
		c.refuses("is disabled", "resume_execution", `{"execution_id": %q}`, failed.ExecutionID)
		_, err := c.Rework(ctx, service.ReworkRequest{Execution: failed.ExecutionID, Node: "it", Reason: "Again."})
		require.ErrorContains(t, err, unseen)

		own := must(c.OpenDraft(ctx, id)).ID
		must(c.EditDraft(ctx, service.DraftEdit{Draft: own, Ops: []edit.Op{{Op: "move", Node: "it", At: &workflow.Point{X: 1}}}}))
		assert.True(t, must(c.SaveDraft(ctx, service.DraftSave{Draft: own})).Unseen, "a person's own save is no review")

		c.ok("save_workflow", `{"draft_id": %q}`, c.rerun(id, "echo \u202ehidden"))
		require.ErrorContains(t, c.ApproveWorkflow(ctx, id, 3), "you were shown revision 3")
		change := must(c.WorkflowChange(ctx, id))
		assert.EqualValues(t, 1, change.Since)
		assert.Equal(t, `"echo \u202ehidden"`, change.Commands[0].Command)
		c.enable(id)
		require.ErrorContains(t, personRuns(service.RunRequest{Workflow: id, Revision: 2}), "never enabled")
	})
}

func TestExecutions(t *testing.T) {
	t.Parallel()
	c := connect(t)

	t.Run("one is started, stopped, resumed and read", func(t *testing.T) {
		id := c.enable(c.create("Slow", check("test -e go || sleep 60; echo done")))
		started := c.ok("start_execution", `{"workflow_id": %q, "request": "Go."}`, id)
		assert.Equal(t, "running", c.ok("watch_execution", `{"execution_id": %q, "wait_seconds": 0}`, started.ExecutionID).Status)
		c.with(mcp.Options{InExecution: true}).refuses("inside an execution", "stop_execution", `{"execution_id": %q}`, started.ExecutionID)
		assert.Equal(t, "stopped", c.ok("stop_execution", `{"execution_id": %q}`, started.ExecutionID).Status)
		c.write("go", "")
		ended := c.watch(c.ok("resume_execution", `{"execution_id": %q}`, started.ExecutionID))
		assert.Equal(t, "done\n", ended.Outputs[0].Text)
		assert.Equal(t, ended.ExecutionID, c.ok("list_executions", `{"limit": 1}`).Executions[0].ID)
	})

	t.Run("a review outlasts a stop and a resume, and a person's termination stands", func(t *testing.T) {
		id := c.enable(c.create("Gated", `{"type": "check", "run": "true", "review": true}`))
		waiting := c.watch(c.ok("start_execution", `{"workflow_id": %q}`, id))
		assert.Contains(t, waiting.Next, "Only they can decide")
		c.ok("stop_execution", `{"execution_id": %q}`, waiting.ExecutionID)
		again := c.watch(c.ok("resume_execution", `{"execution_id": %q}`, waiting.ExecutionID))
		require.Len(t, again.Waiting, 1)
		must(c.Decide(t.Context(), service.Decision{Review: again.Waiting[0].Review, Action: workflow.Terminate}))
		c.refuses("A person terminated", "resume_execution", `{"execution_id": %q}`, again.ExecutionID)
		c.refuses("A person terminated", "resume_execution", `{"execution_id": %q}`, waiting.ExecutionID)
	})

	t.Run("a stop and a resume give a loop no further rounds", func(t *testing.T) {
		draft := c.ok("draft_workflow", `{"graph": %s}`, solo("Bounded", check("false"))).DraftID
		c.ok("edit_workflow", `{"draft_id": %q, "ops": [{"op": "add_edge", "from": "it", "to": "it", "when": "!passed", "max_iterations": 1}]}`, draft)
		waiting := c.watch(c.ok("start_execution", `{"workflow_id": %q}`, c.enable(c.ok("save_workflow", `{"draft_id": %q}`, draft).WorkflowID)))
		require.Equal(t, "dead_end", waiting.Waiting[0].Kind)
		c.ok("stop_execution", `{"execution_id": %q}`, waiting.ExecutionID)
		c.refuses("whether it may go on", "resume_execution", `{"execution_id": %q}`, waiting.ExecutionID)
	})
}

func TestTasks(t *testing.T) {
	t.Parallel()
	c := connect(t)

	t.Run("one is filed, changed and read, and no gate is opened", func(t *testing.T) {
		slug := c.ok("create_task", `{"type": "feat", "title": "Search"}`).Slug
		c.ok("update_task", `{"slug": %q, "title": "Search by title"}`, slug)
		c.ok("write_task_document", `{"slug": %q, "document": "prd.md", "content": "# Notes"}`, slug)
		assert.Equal(t, "# Notes", c.ok("get_task", `{"slug": %q, "document": "prd.md"}`, slug).Document)
		assert.Equal(t, "backlog", c.ok("list_tasks", `{"query": "by title"}`).Tasks[0]["column"])
		for _, name := range []string{"task.json", "../../../README.md"} {
			c.refuses("cannot be a document's name", "write_task_document", `{"slug": %q, "document": %q, "content": "x"}`, slug, name)
		}
		c.refuses(`no argument "status"`, "update_task", `{"slug": %q, "status": "completed"}`, slug)
		c.refuses("A gate forbids", "archive_task", `{"slug": %q}`, slug)
	})

	t.Run("a card runs to its end and is archived", func(t *testing.T) {
		slug := c.ok("create_task", `{"type": "card", "title": "Run", "workflow_id": %q}`, c.enable(c.create("Card", check("true")))).Slug
		c.ok("advance_task", `{"slug": %q}`, slug)
		c.watch(reply{ExecutionID: c.ok("list_executions", `{}`).Executions[0].ID})
		assert.Equal(t, "completed", c.ok("get_task", `{"slug": %q}`, slug).Column)
		assert.Contains(t, c.ok("archive_task", `{"slug": %q}`, slug).Message, "in the archive")
	})
}
