package mcp_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/app/mcp"
	"baton/backend/service"
	"baton/backend/workflow/edit"
)

func TestTheToolsExplainThemselves(t *testing.T) {
	t.Parallel()
	c := connect(t)
	page := string(must(os.ReadFile("../../docs/mcp.md")))
	descriptions := map[string]string{"": c.session.InitializeResult().Instructions}
	for _, tool := range must(c.session.ListTools(t.Context(), nil)).Tools {
		descriptions[tool.Name] = tool.Description
		assert.True(t, strings.Contains(page, "`"+tool.Name+"`"), "%s is not in the docs", tool.Name) //nolint:testifylint // Contains would print the page
	}
	for name, description := range descriptions {
		assert.LessOrEqual(t, len(description), 2048, "some clients would cut the description of %s", name)
		for _, named := range regexp.MustCompile(`\b[a-z_]+_(workflow|execution|task|delivery)s?\b`).FindAllString(description, -1) {
			assert.True(t, descriptions[named] != "" || named == "human_task", "%s names %s, which is no tool", name, named)
		}
	}

	t.Run("the example of the format is saved as it stands, as readable YAML", func(t *testing.T) {
		example := regexp.MustCompile(`(?m)^\{"name":"Fix.*`).FindString(descriptions["draft_workflow"])
		assert.Equal(t, `baton: 1
name: Fix until green
nodes:
  start: {type: start}
  coder: {type: agent, identity: Go developer, role: Make the change.}
  tests: {type: check, run: go test ./...}
  end: {type: end}
edges:
  - {from: start, to: coder}
  - {from: coder, to: tests}
  - {from: tests, to: coder, when: "!passed", max_iterations: 3}
  - {from: tests, to: end, when: passed}
`, c.source(c.ok("create_workflow", `{"graph": %s}`, example).WorkflowID))
	})

	t.Run("a slip in the arguments comes with its fix", func(t *testing.T) {
		c.refuses("Give draft_id, workflow_id or graph", "validate_workflow", `{"draft_id": " ", "graph": null}`)
		c.refuses(`did you mean "draft_id"`, "validate_workflow", `{"draftId": "x"}`)
		c.refuses("merge must be of type boolean", "save_workflow", `{"merge": "yes"}`)
		c.refuses("execution_id is missing. From an earlier answer", "watch_execution", `{}`)
		c.refuses("must be a JSON list", "edit_workflow", `{"graph": {}, "ops": 3}`)
		c.refuses("ops is empty", "edit_workflow", `{"graph": {}, "ops": []}`)
		c.refuses("The graph cannot be read", "draft_workflow", `{"graph": [1]}`)
		c.refuses(`Did you mean "Fix until green"`, "get_workflow", `{"flow_id": "Fix until gren"}`)
		c.refuses("Give it as workflow_id", "get_workflow", `{"draft_id": "Fix until green"}`)
		c.refuses("Give it as draft_id", "get_workflow", `{"workflow_id": %q}`, c.ok("draft_workflow", `{"template": "code-review"}`).DraftID)
		assert.Contains(t, c.refuses("no execution", "watch_execution", `{"id": "x"}`).Next, "list_executions")
	})

	t.Run("arguments of a likely shape cost no second call", func(t *testing.T) {
		graph := solo("Guessed", check("true"))
		c.ok("validate_workflow", `{"graph": %q}`, graph)
		c.ok("dry_run_workflow", `{"graph": %s, "input": {}}`, graph)
		c.ok("dry_run_workflow", `{"graph": %s, "input": "Go"}`, graph)
		assert.False(t, *c.ok("create_workflow", `{"graph": %s, "require_approval": false}`, graph).Enabled)
		c.refuses(`no argument "instruction"`, "create_task", `{"type": "feat", "title": "T", "instruction": "It would be lost."}`)
		definition := must(os.ReadFile("../../backend/compat/dshworkflow/testdata/linear.json"))
		assert.Contains(t, c.ok("dry_run_workflow", `{"graph": %s}`, definition).Trace.Ran, "summarise")
	})

	t.Run("a refused edit still says where the work is", func(t *testing.T) {
		id := c.create("Held", check("true"))
		draft := c.rerun(id, "echo")
		refused := c.refuses("ops[0]", "edit_workflow", `{"draft_id": %q, "ops": [{"op": "remove_node", "node": "none"}]}`, draft)
		assert.Equal(t, []string{draft, id}, []string{refused.DraftID, refused.WorkflowID})
	})
}

func TestHandles(t *testing.T) {
	t.Parallel()
	c := connect(t)
	id := c.enable(c.create("Saved", check("echo saved")))
	const change = `"ops": [{"op": "update", "node": "it", "value": {"run": "echo edited"}}]`

	t.Run("a draft comes before a workflow, and that before a graph", func(t *testing.T) {
		graph := solo("Inline", check("true"))
		draft := c.ok("draft_workflow", `{"graph": %s, "name": "Drafted"}`, graph).DraftID
		for _, tool := range []string{"validate_workflow", "dry_run_workflow", "get_workflow"} {
			assert.Equal(t, "Drafted", c.ok(tool, `{"draft_id": %q, "workflow_id": %q, "graph": %s}`, draft, id, graph).Name)
			assert.Equal(t, "Saved", c.ok(tool, `{"draft_id": "", "workflow_id": %q, "graph": %s}`, id, graph).Name)
		}
	})

	t.Run("an edit of a graph is only handed back", func(t *testing.T) {
		before := len(c.ok("list_workflows", `{}`).Drafts)
		edited := c.ok("edit_workflow", `{"graph": %s, %s}`, solo("Inline", check("true")), change)
		assert.Contains(t, string(edited.Graph), "echo edited")
		assert.Empty(t, edited.DraftID)
		assert.Len(t, c.ok("list_workflows", `{}`).Drafts, before)
	})

	t.Run("each edit of a saved workflow makes a draft, and none is the person's", func(t *testing.T) {
		first := c.ok("edit_workflow", `{"workflow_id": %q, %s}`, id, change)
		own := must(c.OpenDraft(t.Context(), id))
		second := c.ok("edit_workflow", `{"workflow_id": %q, %s}`, id, change)
		assert.Len(t, map[string]bool{first.DraftID: true, own.ID: true, second.DraftID: true}, 3)
		assert.Equal(t, own, must(c.OpenDraft(t.Context(), id)))
		assert.False(t, first.Persisted || own.Unsaved)
		assert.Contains(t, first.Next, fmt.Sprintf("save_workflow with draft_id %q", first.DraftID))
		assert.Contains(t, c.source(id), "echo saved")
		c.refuses("so they save it", "save_workflow", `{"draft_id": %q}`, own.ID)
	})

	t.Run("a draft keeps an edit that has problems, and is not saved with them", func(t *testing.T) {
		broken := c.call("edit_workflow", `{"workflow_id": %q, "ops": [{"op": "remove_edge", "edge": "start->it"}]}`, id)
		require.False(t, broken.OK || broken.refused)
		assert.Equal(t, broken.Problems, c.refuses("Nothing was saved", "save_workflow", `{"draft_id": %q}`, broken.DraftID).Problems)
		c.ok("edit_workflow", `{"draft_id": %q, "ops": [{"op": "add_edge", "from": "start", "to": "it"}]}`, broken.DraftID)
	})

	t.Run("a flood of problems is counted, and cut", func(t *testing.T) {
		flooded := c.call("validate_workflow", `{"graph": %s}`, strings.ReplaceAll(pipeline(60), `"role"`, `"rol"`))
		assert.Contains(t, flooded.Message, "60 problems")
		assert.Len(t, flooded.Problems, 50)
	})

	t.Run("a draft saves only onto the workflow that it came from", func(t *testing.T) {
		other := c.create("Other", check("echo other"))
		c.refuses("saves only onto", "save_workflow", `{"draft_id": %q, "workflow_id": %q}`, c.rerun(id, "echo stray"), other)
		assert.Contains(t, c.source(other), "echo other")
	})

	t.Run("a save keeps a name that was changed in the draft, unless another workflow has it", func(t *testing.T) {
		renamed := c.create("Old name", check("true"))
		draft := c.ok("edit_workflow", `{"workflow_id": %q, "name": "saved"}`, renamed).DraftID
		c.refuses("is already named", "save_workflow", `{"draft_id": %q}`, draft)
		c.ok("edit_workflow", `{"draft_id": %q, "name": "New name"}`, draft)
		assert.True(t, c.ok("save_workflow", `{"draft_id": %q}`, draft).Persisted)
		assert.Equal(t, renamed, c.ok("get_workflow", `{"workflow_id": "New name"}`).WorkflowID)
	})

	t.Run("a save that changes nothing leaves the workflow enabled, and a copy is not", func(t *testing.T) {
		assert.True(t, *c.ok("save_workflow", `{"workflow_id": %q}`, id).Enabled)
		copied := c.ok("create_workflow", `{"workflow_id": %q, "name": "Copy"}`, id)
		assert.NotEqual(t, id, copied.WorkflowID)
		assert.False(t, *copied.Enabled)
	})
}

func TestASaveOfAnOutdatedVersion(t *testing.T) {
	t.Parallel()
	c := connect(t)
	personSets := func(id, key, value string) service.Draft {
		op := edit.Op{Op: "set", Node: "it", Key: key, Value: must(json.Marshal(value))}
		return must(c.EditDraft(t.Context(), service.DraftEdit{Draft: must(c.OpenDraft(t.Context(), id)).ID, Ops: []edit.Op{op}}))
	}
	personSaves := func(d service.Draft) service.Draft {
		return must(c.SaveDraft(t.Context(), service.DraftSave{Draft: d.ID}))
	}

	t.Run("is refused with both changes, and merged on request", func(t *testing.T) {
		id := c.enable(c.create("Apart", check("true")))
		draft := c.rerun(id, "echo agent")
		personSaves(personSets(id, "timeout", "7m"))
		refused := c.refuses("moved on to revision 2", "save_workflow", `{"draft_id": %q}`, draft)
		assert.Contains(t, refused.Outdated.Theirs, "7m")
		assert.Contains(t, refused.Outdated.Yours, "echo agent")
		assert.Contains(t, refused.Next, "merge: true")
		c.ok("save_workflow", `{"draft_id": %q, "merge": true}`, draft)
		assert.Regexp(t, `echo agent(?s:.*)7m`, c.source(id))
	})

	t.Run("is never merged over the same value, and a graph is then kept as a draft", func(t *testing.T) {
		id := c.enable(c.create("Clash", check("true")))
		personSaves(personSets(id, "run", "echo person"))
		graph := solo("Clash", check("echo agent"))
		refused := c.refuses("moved on", "save_workflow", `{"workflow_id": %q, "graph": %s, "merge": true}`, id, graph)
		assert.False(t, refused.Outdated.Mergeable)
		assert.Contains(t, c.source(id), "echo person")
		assert.Contains(t, string(c.ok("get_workflow", `{"draft_id": %q}`, refused.DraftID).Graph), "echo agent")
		assert.EqualValues(t, 3, c.ok("save_workflow", `{"workflow_id": %q, "graph": %s, "revision": 2}`, id, graph).Revision)
	})

	t.Run("is not the fate of a graph that follows what its client last saved or read", func(t *testing.T) {
		id := c.create("Again", check("true"))
		save := func(c *client, command string) int64 {
			return c.ok("save_workflow", `{"workflow_id": "Again", "graph": %s}`, solo("Again", check(command))).Revision
		}
		assert.EqualValues(t, 2, save(c, "echo 2"))
		assert.EqualValues(t, 3, save(c, "echo 3"))
		personSaves(personSets(id, "run", "echo 4"))
		c.ok("get_workflow", `{"workflow_id": %q}`, id)
		assert.EqualValues(t, 5, save(c, "echo 5"))
		assert.EqualValues(t, 6, save(c.with(mcp.Options{}), "echo 6"), "a client that has seen none means the current one")
	})

	t.Run("from the canvas does not wipe out the agent's", func(t *testing.T) {
		id := c.enable(c.create("Canvas", check("true")))
		open := personSets(id, "run", "echo person")
		c.ok("save_workflow", `{"draft_id": %q}`, c.rerun(id, "echo agent"))
		assert.NotNil(t, personSaves(open).Conflict)
		assert.Contains(t, c.source(id), "echo agent")
	})

	t.Run("from a text editor is merged, and comments and layout outlast a graph", func(t *testing.T) {
		const text = "# Mine.\nbaton: 1\nname: File\nnodes:\n  start: {type: start}\n  it: {type: check, run: pwd} # why\n  end: {type: end}\n" +
			"edges: [{from: start, to: it}, {from: it, to: end}]\nlayout: {it: {x: 1, y: 2}}\n"
		id := must(c.Import(t.Context(), c.write("flow.yaml", text))).ID
		assert.NotContains(t, string(c.ok("get_workflow", `{"workflow_id": %q}`, id).Graph), "layout")
		c.ok("save_workflow", `{"workflow_id": %q, "graph": %s}`, id, solo("File", check("ls")))
		edited := strings.Replace(text, "Mine", "Still mine", 1)
		assert.False(t, must(c.Import(t.Context(), c.write("flow.yaml", edited))).Enabled)
		assert.Equal(t, strings.Replace(edited, "pwd", "ls", 1), c.source(id))
	})
}

func TestReferencesAndTheCatalogue(t *testing.T) {
	t.Parallel()
	c := connect(t)
	c.create("Release notes", check("true"))
	for meant, node := range map[string]string{
		"dsh":           `{"type": "agent", "agent": "dhs"}`,
		"developer":     `{"preset": "develper"}`,
		"Release notes": `{"type": "subworkflow", "workflow": "Release note"}`,
		"code-review":   `{"type": "subworkflow", "workflow": "template:code-reviw"}`,
	} {
		problems := c.refuses("1 problem", "create_workflow", `{"graph": %s}`, solo("Slip", node)).Problems
		assert.Regexp(t, `(?i)did you mean "`+meant, problems[0].Message)
	}

	t.Run("a model is not checked while its agent cannot list any", func(t *testing.T) {
		saved := c.ok("create_workflow", `{"graph": %s}`, solo("Model", `{"type": "agent", "model": "any"}`))
		assert.Contains(t, saved.Message, "not checked")
		assert.Contains(t, saved.NotChecked[0].Message, `"any" was not checked`)
		assert.Contains(t, c.ok("search_catalog", `{"kind": "model"}`).NotChecked[0].Message, "not checked")
	})

	t.Run("the catalogue warns of what the gate warns of, and a start refuses", func(t *testing.T) {
		found := c.ok("search_catalog", `{"query": "CODE review", "kind": "template"}`)
		assert.Contains(t, found.text, `"entries":[{"cannot_run_here":`)
		entry := found.Entries[0]
		gated := c.ok("validate_workflow", `{"graph": %s}`, solo("Use", string(must(json.Marshal(entry["use"])))))
		assert.Equal(t, gated.Warnings[0].Message, entry["cannot_run_here"])
		assert.Contains(t, entry["cannot_run_here"], c.refuses("no-such-dsh", "start_execution", `{"workflow_id": "template:%s"}`, entry["id"]).Message)
		assert.NotContains(t, c.ok("search_catalog", `{"query": "sign-off", "kind": "preset"}`).Entries[0], "cannot_run_here")
	})

	t.Run("only a wrong binding blocks a save, and no dry run leaves a trace", func(t *testing.T) {
		const graph = `{"graph": {"name": "Bound", "nodes": {"start": {"type": "start"}, "a": %s, "b": {"type": "map", "over": %q, "each": {"type": "human_task"}}, "end": {"type": "end"}},
			"edges": [{"from": "start", "to": "a"}, {"from": "a", "to": "b"}, {"from": "b", "to": "end", "review": true}]}}`
		const typed = `{"type": "agent", "contract": {"files": ["plan.md"], "schema": {"properties": {"steps": {"type": "array"}, "title": {"type": "string"}}}}}`
		assert.Len(t, c.ok("dry_run_workflow", graph, typed, "output.steps").Trace.Reviews, 3)
		assert.False(t, c.call("dry_run_workflow", graph, typed, "output.title").CanSave)
		c.refuses("1 problem", "create_workflow", graph, typed, "output.title")

		unverified := c.call("dry_run_workflow", graph, check("ls"), "fromJSON(output).steps")
		assert.True(t, unverified.CanSave && !unverified.OK && unverified.Trace.ReachedEnd, unverified.text)
		assert.Len(t, c.ok("create_workflow", graph, check("ls"), "fromJSON(output).steps").Unverifiable, 1)

		assert.Empty(t, c.ok("list_executions", `{}`).Executions)
		assert.Empty(t, must(c.Reviews(t.Context())))
		assert.Empty(t, must(os.ReadDir(c.project)))
		assert.Empty(t, must(os.ReadDir(c.dirs.Cache)))
	})

	t.Run("every template passes the gates and a dry run", func(t *testing.T) {
		for _, template := range must(c.Templates(t.Context())) {
			run := c.call("dry_run_workflow", `{"draft_id": %q}`, c.ok("draft_workflow", `{"template": %q}`, template.ID).DraftID)
			assert.True(t, run.OK && run.Trace.ReachedEnd, run.text)
		}
	})
}

func TestALongListOfWorkflowsIsCutAndCanBeNarrowed(t *testing.T) {
	c := connect(t)
	for i := range 52 {
		c.ok("create_workflow", `{"graph": %s}`, solo(fmt.Sprint("Flow ", i), check("true")))
	}
	all := c.ok("list_workflows", `{}`)
	assert.Len(t, all.Workflows, 50)
	assert.Regexp(t, "^52 saved workflows.*Only the first 50", all.Message)
	assert.Len(t, c.ok("list_workflows", `{"query": "fLOW 5"}`).Workflows, 3)
}
