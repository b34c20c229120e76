package service_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/compat/dshworkflow"
	"baton/backend/service"
)

const (
	dshSamples  = "../compat/dshworkflow/testdata"
	firstRun    = "exec_1789030800000_1"
	secondRun   = "exec_1789031400000_2"
	releaseFile = "workflows/wf_release_notes.json"
)

// moving is a desk with a copy of the sample data directory.
type moving struct {
	*desk
	source string
}

func newMoving(tb testing.TB) *moving {
	m := &moving{newDesk(tb), tb.TempDir()}
	require.NoError(tb, os.CopyFS(m.source, os.DirFS(dshSamples+"/data-dir")))
	return m
}

func (m *moving) importAll(answers ...service.ImportQuestion) service.ImportReport {
	return must(m.ImportDsh(m.tb.Context(), service.ImportRequest{Path: m.source, Answers: answers}, nil))
}

func (m *moving) read(name string) string {
	return string(must(os.ReadFile(filepath.Join(m.source, name))))
}

func (m *moving) put(name, content string) {
	require.NoError(m.tb, os.MkdirAll(filepath.Dir(filepath.Join(m.source, name)), 0o700))
	require.NoError(m.tb, os.WriteFile(filepath.Join(m.source, name), []byte(content), 0o600))
}

// record saves a changed copy of the first sample execution.
func (m *moving) record(id string, change func(*dshworkflow.ExecutionState)) {
	var x dshworkflow.ExecutionState
	require.NoError(m.tb, json.Unmarshal(must(os.ReadFile(dshSamples+"/data-dir/executions/"+firstRun+".json")), &x))
	x.ID, x.ExecutionID = id, id
	change(&x)
	m.put("executions/"+id+".json", string(must(json.Marshal(x))))
}

func (m *moving) files() map[string]string {
	files := map[string]string{}
	require.NoError(m.tb, fs.WalkDir(os.DirFS(m.source), ".", func(name string, entry fs.DirEntry, err error) error {
		if files[name] = must(entry.Info()).ModTime().String(); entry.Type().IsRegular() {
			files[name] += m.read(name)
		}
		return err
	}))
	return files
}

func (m *moving) folderAnswer() service.ImportQuestion {
	return service.ImportQuestion{Kind: "folder", Value: "D:/projects/lantern", Answer: m.project}
}

func steps(execution service.Execution) (list []string) {
	for _, a := range execution.Attempts {
		list = append(list, fmt.Sprintf("%s %d %s%s", a.Node, a.Visit, a.Status, map[bool]string{true: " inherited"}[a.Inherited]))
	}
	return list
}

func TestEverySampleImportsAndRehearsesToItsEnd(t *testing.T) {
	m := newMoving(t)
	m.importAll()
	refs := []string{"wf_release_notes", "template:tpl_c81f5d36"}
	for _, path := range must(filepath.Glob(dshSamples + "/*.json")) {
		assert.True(t, must(m.Validate(t.Context(), path)).OK, path)
		refs = append(refs, must(m.Import(t.Context(), path)).ID)
	}
	require.Len(t, refs, 10)
	for _, ref := range refs {
		execution := m.settle(m.Run(t.Context(), service.RunRequest{Workflow: ref, Rehearse: true}))
		for len(execution.Waiting) > 0 {
			require.Contains(t, []string{"output", "edge", "task"}, execution.Waiting[0].Kind, execution.Waiting[0].Message)
			execution = m.settle(m.decide(execution, service.Decision{Action: "accept", Reason: "Done."}))
		}
		assert.Equal(t, "completed", execution.Status, execution.Workflow)
	}
}

func TestADefinitionIsAWorkflowFile(t *testing.T) {
	linear := string(must(os.ReadFile(dshSamples + "/linear.json")))

	t.Run("runs as a subworkflow", func(t *testing.T) {
		d := newDesk(t)
		d.write("old.json", linear)
		assert.Equal(t, []string{"a/summarise 1 completed", "a/actions 1 completed"}, steps(d.rehearse(
			"baton: 1\nnodes: {start: {type: start}, a: {type: subworkflow, workflow: old.json}, end: {type: end}}\nedges: [{from: start, to: a}, {from: a, to: end}]")))
	})
	t.Run("is saved as a copy and never overwritten", func(t *testing.T) {
		d := newDesk(t)
		path := d.write("old.json", linear)
		draft := d.draft(path).setRole("actions", "List them.", "").save(0)
		assert.Equal(t, service.OriginSaved, draft.Kind)
		requireRefusal(t, second(d.ExportDraft(t.Context(), draft.ID, path, true)), "saved by dsh-workflow")
		assert.Equal(t, linear, onDisk(t, path))
	})
	t.Run("has its problems at its own lines", func(t *testing.T) {
		d := newDesk(t)
		faulty := strings.Replace(linear, `"type": "agent"`, `"type": "robot"`, 1)
		problem := must(d.Validate(t.Context(), d.write("old.json", faulty))).Problems[0]
		assert.Equal(t, "summarise", problem.Node)
		assert.Contains(t, strings.Split(faulty, "\n")[problem.Line], `"id": "summarise"`)
	})
}

func TestAScriptFindsItsOwnDefinition(t *testing.T) {
	d := newDesk(t)
	sent := strings.ReplaceAll(string(must(os.ReadFile(dshSamples+"/linear.json"))), `"actions"`, `"list.actions"`)
	sent = strings.Replace(sent, `"id": "list.actions",`, `"id": "list.actions", "colour": "red",`, 1)
	must(d.SaveDshWorkflow(t.Context(), json.RawMessage(sent), false))
	saved := must(d.SaveDshWorkflow(t.Context(), json.RawMessage(sent), false))
	assert.Equal(t, 2, saved.Revision)
	assert.JSONEq(t, string(saved.Definition), string(must(d.DshWorkflow(t.Context(), "wf_linear", 0)).Definition))

	d.draft("wf_linear").setRole("list_actions", "List them.", "").save(0)
	edited := must(d.DshWorkflows(t.Context()))[0]
	var times struct{ UpdatedAt string }
	require.NoError(t, json.Unmarshal(edited.Definition, &times))
	want := must(dshworkflow.With(json.RawMessage(strings.Replace(sent, "Turn each decision into a task with an owner.", "List them.", 1)),
		map[string]any{"revision": 3, "updatedAt": times.UpdatedAt}))
	assert.JSONEq(t, string(want), string(edited.Definition))
	require.ErrorIs(t, second(d.DshWorkflow(t.Context(), "wf_linear", 4)), service.ErrNoDshWorkflow)
}

func TestImportingADataDirectory(t *testing.T) {
	all := service.ImportCounts{Workflows: 1, Versions: 1, Templates: 1, Presets: 1, Executions: 2}

	t.Run("changes no source, and adds nothing twice or once it is deleted", func(t *testing.T) {
		m := newMoving(t)
		before := m.files()
		assert.Equal(t, all, m.importAll().Added)
		require.NoError(t, m.Delete(t.Context(), []string{firstRun}))
		require.NoError(t, m.DeleteWorkflow(t.Context(), "wf_release_notes"))
		require.NoError(t, m.DeletePreset(t.Context(), "preset_4b7e2a90"))
		again := m.importAll()
		assert.Zero(t, again.Added)
		assert.Equal(t, all, again.Unchanged)
		assert.Equal(t, before, m.files())
		assert.Equal(t, []string{"collect 1 completed inherited", "announce 1 completed"}, steps(must(m.Execution(t.Context(), secondRun))))
	})
	t.Run("goes on past bad files, and names each", func(t *testing.T) {
		m := newMoving(t)
		m.put("workflows/a.json", `{"id": `)
		m.put("workflows/z.json", m.read(releaseFile))
		m.put("workflows/b.json.0a1b2c3d.tmp", "{")
		m.put("workflow-versions/wf_gone__v1.json", "{}")
		m.put("templates/t.json", "[]")
		m.put("presets/p.json", `{"id": "developer", "node": {"type": "agent"}}`)
		m.put("executions/stub.json", `{"id": "stub", "workflowId": "wf_release_notes", "status": "running", "startedAt": "2026-09-10T09:00:00.000Z"}`)
		m.record("circle", func(x *dshworkflow.ExecutionState) { x.ParentExecutionID = "circle" })
		m.put("executions/huge.json", "")
		require.NoError(t, os.Truncate(filepath.Join(m.source, "executions/huge.json"), dshworkflow.MaxExecutionSize+1))

		report, why := m.importAll(), map[string]string{}
		assert.Equal(t, all, report.Added)
		for _, failure := range report.Failed {
			why[failure.File] = failure.Message
		}
		want := map[string]string{
			"workflows/a.json": "broken on line 1", "workflows/z.json": "also that of", "workflow-versions/wf_gone__v1.json": "is missing",
			"templates/t.json": "must be an object", "presets/p.json": "has its own developer",
			"executions/stub.json": "only that this execution began", "executions/circle.json": "of itself", "executions/huge.json": "more than 64 MiB",
		}
		assert.Len(t, why, len(want))
		for file, message := range want {
			assert.Contains(t, why[file], message, file)
		}
	})
	t.Run("asks once, and a later answer is merged with edits made here", func(t *testing.T) {
		m := newMoving(t)
		require.Len(t, m.importAll().Questions, 2)
		m.draft("wf_release_notes").setRole("announce", "Be brief.", "").save(0)
		requireRefusal(t, second(m.ImportDsh(t.Context(), service.ImportRequest{Path: m.source, Answers: []service.ImportQuestion{{Kind: "folder", Value: "D:", Answer: "/no/such"}}}, nil)), "does not exist")

		report := m.importAll(m.folderAnswer(), service.ImportQuestion{Kind: "model", Value: "deepseek-chat", Answer: "deepseek-v4-pro"})
		assert.Equal(t, service.ImportCounts{Workflows: 1, Templates: 1, Presets: 1}, report.Added)
		assert.Empty(t, must(m.SurveyImport(t.Context(), m.source)).Questions)
		flow := must(m.Workflow(t.Context(), "wf_release_notes", 0))
		assert.Equal(t, must(filepath.EvalSymlinks(m.project)), flow.Workdir)
		assert.Equal(t, []string{"Be brief.", "deepseek-v4-pro"}, []string{flow.Nodes[2].Role, flow.Nodes[2].Model})
	})
	t.Run("does not push Baton's own executions out of those that are kept", func(t *testing.T) {
		m := newMoving(t)
		own := m.rehearse(chain("", "a: "+agentNode))
		m.importAll()
		require.NoError(t, os.MkdirAll(m.dirs.Config, 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(m.dirs.Config, "config.yaml"), []byte("retention: {executions: 1}"), 0o600))
		must(m.Prune(t.Context()))
		require.NoError(t, second(m.Execution(t.Context(), own.ID)))
	})
	t.Run("reports history that retention would delete, and brings it once that is kept", func(t *testing.T) {
		m := newMoving(t)
		settings := must(m.Settings(t.Context()))
		settings.Retention.Days = 1
		require.NoError(t, m.SaveSettings(t.Context(), settings))
		m.write("executions/"+firstRun+".json", strings.ReplaceAll(m.read("executions/"+firstRun+".json"), "2026-", "2016-"))
		assert.Contains(t, m.importAll().Failed[0].Message, "past the limit in days, 1,")
		settings.Retention.Days = 0
		require.NoError(t, m.SaveSettings(t.Context(), settings))
		assert.Empty(t, m.importAll().Failed)
		require.NoError(t, second(m.Execution(t.Context(), firstRun)))
	})
	t.Run("lists history by when it began, below what Baton has run since", func(t *testing.T) {
		m, ctx := newMoving(t), t.Context()
		own := m.rehearse(chain("", "a: "+agentNode))
		m.importAll()
		var ids []string
		for before := ""; len(ids) < 3; before = ids[len(ids)-1] {
			ids = append(ids, must(m.Executions(ctx, service.ListRequest{Limit: 1, Before: before}))[0].ID)
		}
		assert.Equal(t, []string{own.ID, secondRun, firstRun}, ids)
		for _, status := range []string{"", "completed"} {
			assert.Equal(t, own.ID, must(m.History(ctx, service.HistoryRequest{Status: status, Limit: 1})).Executions[0].ID)
		}
	})
	t.Run("keeps the numbers of versions, and ends on the current definition after a rollback", func(t *testing.T) {
		m := newMoving(t)
		later := strings.NewReplacer(`"revision": 1`, `"revision": 7`, "Release notes", "Renamed").Replace(m.read("workflow-versions/wf_release_notes__v1.json"))
		m.put("workflow-versions/wf_release_notes__v7.json", later)
		m.importAll()
		var revisions []string
		for _, r := range must(m.Revisions(t.Context(), "wf_release_notes")) {
			revisions = append(revisions, fmt.Sprint(r.Number, " ", r.Name))
		}
		assert.Equal(t, []string{"8 Release notes", "7 Renamed", "1 Release notes"}, revisions)
	})
}

func TestAnImportedExecution(t *testing.T) {
	// asRehearsal lets a rework of an imported execution run with no agent installed.
	asRehearsal := func(m *moving) {
		database := must(sql.Open("sqlite", m.database()))
		must(database.ExecContext(t.Context(), "UPDATE executions SET rehearsal = TRUE"))
		require.NoError(t, database.Close())
	}
	t.Run("has its family, versions and reviews", func(t *testing.T) {
		m := newMoving(t)
		m.importAll()
		first, rework := must(m.Execution(t.Context(), firstRun)), must(m.Execution(t.Context(), secondRun))
		assert.Len(t, must(m.ReworkTree(t.Context(), secondRun)), 2)
		assert.Equal(t, first.Request, rework.Request)
		assert.Equal(t, "2026-09-10 09:01:08", first.EndedAt.UTC().Format("2006-01-02 15:04:05"))
		assert.Equal(t, "- Dark theme\n- Faster search", first.Attempts[0].Output)
		assert.Contains(t, rework.Attempts[0].Output, "accented letters")
		assert.Equal(t, []string{"edge", "edit", "Added the export fix."}, []string{first.Decided[0].Kind, string(first.Decided[0].Action), first.Decided[0].Reason})
		assert.Equal(t, []int{1, 2}, must(m.AttemptArtifacts(t.Context(), secondRun, 2))[0].Versions)
		must(m.Attempt(t.Context(), firstRun, 1))
		must(m.AttemptInputs(t.Context(), firstRun, 1))
		requireRefusal(t, second(m.Resume(t.Context(), firstRun)), "has completed")
		requireRefusal(t, second(m.Rework(t.Context(), service.ReworkRequest{Execution: firstRun, Node: "announce", Reason: "Shorter."})), "not on this machine")
		requireRefusal(t, second(m.Rework(t.Context(), service.ReworkRequest{Execution: firstRun, Node: "announce", Reason: "Shorter.", Restore: true})), "none can be restored")
	})
	t.Run("is reworked from what it had, with no gate asked twice", func(t *testing.T) {
		m := newMoving(t)
		m.importAll()
		asRehearsal(m)
		rework := m.settle(m.Rework(t.Context(), service.ReworkRequest{Execution: secondRun, Node: "announce", Reason: "Shorter."}))
		assert.Equal(t, "completed", rework.Status)
		assert.Equal(t, []string{"collect 1 completed inherited", "announce 1 completed"}, steps(rework))
		assert.Equal(t, []int{1, 2, 3}, must(m.AttemptArtifacts(t.Context(), rework.ID, 2))[0].Versions)
		prompt := must(m.Attempt(t.Context(), rework.ID, 2)).Prompt
		for _, told := range []string{"Lantern 2.4: dark theme", "CSV export keeps accented letters", "Lead with the export fix.", "Shorter."} {
			assert.Contains(t, prompt, told)
		}
	})
	t.Run("is resumed where it failed, or at the gate that nobody passed", func(t *testing.T) {
		m := newMoving(t)
		cutShort := func(x *dshworkflow.ExecutionState, status, announce string) {
			delete(x.Outputs, "announce")
			delete(x.Artifacts, "announce")
			x.Status, x.NodeStates["announce"], x.NodeStates["end"] = status, dshworkflow.NodeState{Status: announce}, dshworkflow.NodeState{}
		}
		m.record("failed", func(x *dshworkflow.ExecutionState) {
			cutShort(x, "failed", "failed")
			x.Error = &dshworkflow.RunError{Code: "node_failed", Message: "Timed out.", NodeID: "announce"}
		})
		m.record("cancelled", func(x *dshworkflow.ExecutionState) {
			cutShort(x, "cancelled", "idle")
			x.ReviewTasks[0].Status, x.EdgeState["e2"] = "pending", dshworkflow.EdgeState{}
		})
		m.importAll()
		asRehearsal(m)
		assert.Empty(t, must(m.Reviews(t.Context())))
		assert.Equal(t, "Timed out.", *must(m.Execution(t.Context(), "failed")).Attempts[1].Error)
		assert.Equal(t, []string{"collect 1 completed inherited", "announce 1 completed"}, steps(m.settle(m.Resume(t.Context(), "failed"))))
		assert.Equal(t, "edge", m.settle(m.Resume(t.Context(), "cancelled")).Waiting[0].Kind)
	})
	t.Run("keeps every round of a loop, and the way out of it", func(t *testing.T) {
		m := newMoving(t)
		m.record("looped", func(x *dshworkflow.ExecutionState) {
			ran := func(times ...string) (outputs []dshworkflow.Output) {
				for _, at := range times {
					outputs = append(outputs, dshworkflow.Output{Content: at, FinishedAt: "2026-09-10T09:00:" + at + "Z"})
				}
				return outputs
			}
			x.WorkflowID, x.DefSnapshot, x.Artifacts, x.ReviewTasks = "wf_bounded_loop", must(os.ReadFile(dshSamples+"/bounded-loop.json")), nil, nil
			x.Status, x.Outputs = "cancelled", map[string][]dshworkflow.Output{"propose": ran("01", "03"), "judge": ran("02", "04")}
			x.NodeStates = map[string]dshworkflow.NodeState{"propose": {Status: "success"}, "judge": {Status: "success"}}
			x.EdgeState = map[string]dshworkflow.EdgeState{"e1": {Passable: true}, "e2": {Passable: true}, "e3": {}, "e4": {Passable: true}}
		})
		require.Empty(t, m.importAll().Failed)
		asRehearsal(m)
		assert.Equal(t, []string{"propose 1 completed", "judge 1 completed", "propose 2 completed", "judge 2 completed"}, steps(must(m.Execution(t.Context(), "looped"))))
		resumed := m.settle(m.Resume(t.Context(), "looped"))
		assert.Equal(t, "completed", resumed.Status)
		assert.Equal(t, []string{"propose 1 completed inherited", "judge 1 completed inherited"}, steps(resumed))
	})
	t.Run("finds a long text by its ids, and says when that is gone", func(t *testing.T) {
		m := newMoving(t)
		long := strings.Repeat("A long line.\n", 10_000)
		for _, id := range []string{"kept", "lost"} {
			m.record(id, func(x *dshworkflow.ExecutionState) {
				a := &x.Artifacts["announce"][0]
				a.Storage, a.StorageRef = "reference", &dshworkflow.StorageRef{Path: `C:\data\artifacts\` + id + `\` + a.ID + `\content.md`}
			})
		}
		m.put("artifacts/kept/artifact_9c0d1e2f/content.md", long)
		notes := m.importAll().Notes
		require.Len(t, notes, 1)
		assert.Equal(t, "executions/lost.json", notes[0].File)
		assert.Equal(t, long, must(m.Execution(t.Context(), "kept")).Attempts[1].Output)
	})
}

// BenchmarkImport imports 500 workflows, each with a version, and 2,000 executions, half of them reworks.
func BenchmarkImport(b *testing.B) {
	m := newMoving(b)
	for i := range 1000 {
		id := fmt.Sprintf("wf_%d", i%500)
		renamed := strings.NewReplacer("wf_release_notes", id, "exec_", fmt.Sprintf("exec_%d_", i))
		for _, name := range []string{releaseFile, "workflow-versions/wf_release_notes__v1.json", "executions/" + firstRun + ".json", "executions/" + secondRun + ".json"} {
			m.put(renamed.Replace(name), renamed.Replace(m.read(name)))
		}
	}
	for b.Loop() {
		m.desk = newDesk(b)
		require.Equal(b, 2002, m.importAll().Added.Executions)
	}
}
