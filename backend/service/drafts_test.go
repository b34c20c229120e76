package service_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/store"
	"baton/backend/workflow"
	"baton/backend/workflow/edit"
)

const drafted = "\ufeffbaton: 1 # mine\r\nname: Pair\r\nnodes:\r\n  start: {type: start}\r\n  a: {type: agent, role: Plan.}\r\n" +
	"  b: {type: agent, role: Build.}\r\n  end: {type: end}\r\nedges: [{from: start, to: a}, {from: a, to: b}, {from: b, to: end}]"

// drafting is a desk with one draft open.
type drafting struct {
	*desk
	service.Draft
}

func (d *desk) draft(ref string) *drafting {
	editor := &drafting{desk: d}
	return editor.took(d.OpenDraft(d.tb.Context(), ref))
}

func (d *drafting) took(draft service.Draft, err error) *drafting {
	require.NoError(d.tb, err)
	d.Draft = draft
	return d
}

func (d *drafting) setRole(node, role, gesture string) *drafting {
	op := edit.Op{Op: "set", Node: node, Key: "role", Value: fmt.Appendf(nil, "%q", role)}
	return d.took(d.EditDraft(d.tb.Context(), service.DraftEdit{Draft: d.ID, Ops: []edit.Op{op}, Gesture: gesture}))
}

func (d *drafting) save(over int64) *drafting {
	return d.took(d.SaveDraft(d.tb.Context(), service.DraftSave{Draft: d.ID, Over: over}))
}

func (d *drafting) undo() *drafting { return d.took(d.UndoDraft(d.tb.Context(), d.ID)) }
func (d *drafting) text() string    { return d.Workflow.Source }

func onDisk(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestDraftOfAFile(t *testing.T) {
	setup := func(t *testing.T) (*drafting, string) {
		d := newDesk(t)
		path := d.write("pair.yaml", drafted)
		return d.draft(path), path
	}
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(drafted) }

	t.Run("SavesOnlyWhatWasEdited", func(t *testing.T) {
		d, path := setup(t)
		d.save(0)
		assert.Equal(t, drafted, onDisk(t, path))
		assert.True(t, d.setRole("a", "Think.", "").Unsaved)
		assert.Equal(t, drafted, onDisk(t, path))
		assert.False(t, d.save(0).Unsaved)
		assert.Equal(t, replaced("Plan.", "Think."), onDisk(t, path))
	})

	t.Run("IsThereForTheNextProcessWithItsSteps", func(t *testing.T) {
		d, path := setup(t)
		d.setRole("a", "T", "typing").setRole("a", "Think.", "typing").setRole("b", "Make.", "")
		d = d.another(service.Options{}).draft(path)
		assert.Contains(t, d.text(), "Make.")
		assert.Contains(t, d.undo().text(), "Think.")
		assert.False(t, d.undo().Unsaved || d.CanUndo)
		assert.Contains(t, d.took(d.RedoDraft(t.Context(), d.ID)).text(), "Think.")
		assert.False(t, d.setRole("b", "Other.", "").CanRedo)
	})

	t.Run("KeepsABoundedNumberOfSteps", func(t *testing.T) {
		d, _ := setup(t)
		for i := range store.MaxUndo + 2 {
			d.setRole("a", fmt.Sprint("Step ", i, "."), "")
		}
		for d.CanUndo {
			d.undo()
		}
		assert.Contains(t, d.text(), "Step 1.")
	})

	t.Run("FollowsTheFile", func(t *testing.T) {
		d, _ := setup(t)
		same, err := d.SyncDraft(t.Context(), d.ID, d.Version)
		require.NoError(t, err)
		assert.Nil(t, same)
		d.write("pair.yaml", replaced("Plan.", "Think."))
		changed, err := d.SyncDraft(t.Context(), d.ID, d.Version)
		require.NoError(t, err)
		assert.Contains(t, changed.Workflow.Source, "Think.")
		assert.False(t, changed.Unsaved)
	})

	t.Run("MergesAnOutdatedSave", func(t *testing.T) {
		d, path := setup(t)
		d.setRole("a", "Think.", "").write("pair.yaml", replaced("Build.", "Make."))
		assert.Nil(t, d.save(0).Conflict)
		assert.Equal(t, replaced("Plan.", "Think.", "Build.", "Make."), onDisk(t, path))
	})

	t.Run("RefusesAConflictAndLosesNeitherSide", func(t *testing.T) {
		d, path := setup(t)
		d.setRole("a", "Think.", "").write("pair.yaml", replaced("Plan.", "Muse."))
		require.NotNil(t, d.save(0).Conflict)
		assert.Contains(t, d.Conflict.Ours.Files[0].Patch, "Think.")
		assert.Contains(t, d.Conflict.Theirs.Files[0].Patch, "Muse.")
		assert.Contains(t, onDisk(t, path), "Muse.")

		d.write("pair.yaml", replaced("Plan.", "Dream."))
		require.NotNil(t, d.save(d.Version).Conflict, "nobody has seen this change")
		assert.Nil(t, d.save(d.Version).Conflict)
		assert.Contains(t, onDisk(t, path), "Think.")
		assert.Contains(t, d.undo().text(), "Dream.")
	})

	t.Run("MergesATypedTextWithAnotherWindowsEdit", func(t *testing.T) {
		d, path := setup(t)
		was := strings.ReplaceAll(d.text(), "\r\n", "\n")
		d.setRole("a", "Think.", "")
		d.took(d.EditDraft(t.Context(), service.DraftEdit{Draft: d.ID, Typed: &service.Typed{Was: was, Text: strings.Replace(was, "mine", "ours", 1)}})).save(0)
		assert.Equal(t, replaced("Plan.", "Think.", "mine", "ours"), onDisk(t, path))
		_, err := d.EditDraft(t.Context(), service.DraftEdit{Draft: d.ID, Typed: &service.Typed{Was: was, Text: strings.Replace(was, "Plan.", "Muse.", 1)}})
		assert.ErrorContains(t, err, "changed elsewhere")
	})

	t.Run("IsReworkedAsItRan", func(t *testing.T) {
		d, _ := setup(t)
		d.took(d.EditDraft(t.Context(), service.DraftEdit{Draft: d.ID, Ops: []edit.Op{{Op: "add_node", Preset: "developer", Edge: "a->b"}}}))
		id, err := d.Run(t.Context(), service.RunRequest{Workflow: d.Workflow.Ref, Rehearse: true})
		require.NoError(t, err)
		_, err = d.Wait(t.Context(), id)
		require.NoError(t, err)
		id, err = d.Rework(t.Context(), service.ReworkRequest{Execution: id, Node: "developer", Reason: "Again."})
		require.NoError(t, err)
		ran, err := d.Execution(t.Context(), id)
		require.NoError(t, err)
		assert.Equal(t, d.ID, d.draft(ran.WorkflowID).ID)
	})

	t.Run("OutlivesItsFile", func(t *testing.T) {
		d, path := setup(t)
		d.setRole("a", "Think.", "")
		require.NoError(t, os.Remove(path))
		d = d.draft(path)
		assert.True(t, d.Missing)
		d.save(0)
		assert.Contains(t, onDisk(t, path), "Think.")
	})

	t.Run("WritesThroughALink", func(t *testing.T) {
		d, path := setup(t)
		link := filepath.Join(d.project, "link.yaml")
		require.NoError(t, os.Symlink(path, link))
		d.draft(link).setRole("a", "Think.", "").save(0)
		assert.Contains(t, onDisk(t, path), "Think.")
	})

	t.Run("ExportsToANewFileOnly", func(t *testing.T) {
		d, path := setup(t)
		_, err := d.setRole("a", "Think.", "").ExportDraft(t.Context(), d.ID, path, false)
		require.ErrorContains(t, err, "already there")
		copied, err := d.ExportDraft(t.Context(), d.ID, filepath.Join(d.project, ".baton", "workflows", "copy.yaml"), false)
		require.NoError(t, err)
		assert.Equal(t, replaced("Plan.", "Think."), onDisk(t, copied))
	})
}

func TestDraftOfASavedWorkflow(t *testing.T) {
	setup := func(t *testing.T) (*drafting, string) {
		d := newDesk(t)
		saved, err := d.Import(t.Context(), d.write("pair.yaml", drafted))
		require.NoError(t, err)
		return d.draft("pair"), saved.ID
	}

	t.Run("SavesRevisionsThatCanBeComparedAndRestored", func(t *testing.T) {
		d, id := setup(t)
		assert.Equal(t, 1, d.save(0).Workflow.Revision)
		assert.Equal(t, 2, d.setRole("a", "Think.", "").save(0).Workflow.Revision)
		diff, err := d.RevisionDiff(t.Context(), id, 1, 2)
		require.NoError(t, err)
		assert.Contains(t, diff.Files[0].Patch, "+  a: {type: agent, role: Think.}")
		assert.Contains(t, d.took(d.RestoreRevision(t.Context(), d.ID, 1)).text(), "Plan.")
	})

	t.Run("MergesWithARevisionSavedMeanwhile", func(t *testing.T) {
		d, _ := setup(t)
		d.setRole("a", "Think.", "")
		_, err := d.Import(t.Context(), d.write("pair.yaml", strings.Replace(drafted, "Build.", "Make.", 1)))
		require.NoError(t, err)
		assert.Regexp(t, `(?s)Think.*Make`, d.save(0).text())
		assert.Equal(t, 3, d.Workflow.Revision)
	})

	t.Run("KeepsItsEditsWhenAnOlderFileIsImportedAgain", func(t *testing.T) {
		d, _ := setup(t)
		d.setRole("a", "Think.", "").save(0)
		_, err := d.Import(t.Context(), d.write("pair.yaml", strings.Replace(drafted, "Plan.", "Muse.", 1)))
		require.ErrorContains(t, err, "+  a: {type: agent, role: Muse.}")
		for _, role := range []string{"Make.", "Craft."} {
			_, err = d.Import(t.Context(), d.write("pair.yaml", strings.Replace(drafted, "Build.", role, 1)))
			require.NoError(t, err)
			assert.Regexp(t, `(?s)Think.*`+role, d.draft("pair").text())
		}
	})

	t.Run("RunsOnlyInRehearsalWhileDisabled", func(t *testing.T) {
		d, id := setup(t)
		require.NoError(t, d.EnableWorkflow(t.Context(), id, false))
		for _, ref := range []string{id, d.setRole("a", "Think.", "").Workflow.Ref} {
			_, err := d.Run(t.Context(), service.RunRequest{Workflow: ref, Dir: d.project})
			require.ErrorContains(t, err, "is disabled")
			_, err = d.Run(t.Context(), service.RunRequest{Workflow: ref, Rehearse: true})
			require.NoError(t, err)
		}
	})

	t.Run("GoesWithItsWorkflowWhichExecutionsOutlive", func(t *testing.T) {
		d, id := setup(t)
		execution, err := d.Run(t.Context(), service.RunRequest{Workflow: d.Workflow.Ref, Rehearse: true})
		require.NoError(t, err)
		require.NoError(t, d.DeleteWorkflow(t.Context(), id))
		saved, err := d.Workflows(t.Context())
		require.NoError(t, err)
		assert.Empty(t, saved)
		_, err = d.SyncDraft(t.Context(), d.ID, 0)
		require.ErrorContains(t, err, "no draft")
		ran, err := d.Execution(t.Context(), execution)
		require.NoError(t, err)
		assert.Equal(t, id, ran.WorkflowID)
		_, err = d.Service.Workflow(t.Context(), id, 1)
		assert.NoError(t, err)
	})
}

func TestANewDraftIsSavedOnceItIsValid(t *testing.T) {
	d := newDesk(t).draft("new")
	_, err := d.SaveDraft(t.Context(), service.DraftSave{Draft: d.ID})
	require.ErrorContains(t, err, "must be valid")

	ops := []edit.Op{{Op: "add_edge", From: "start", To: "end"}, {Op: "add_node", Preset: "developer", Edge: "start->end"}}
	d.took(d.EditDraft(t.Context(), service.DraftEdit{Draft: d.ID, Ops: ops}))
	assert.Equal(t, []string{"developer"}, d.NewNodes)
	assert.Contains(t, string(d.Presets["developer"]), `"type":"agent"`)
	assert.Equal(t, service.OriginSaved, d.save(0).Kind)
	assert.Equal(t, d.ID, d.draft(d.Origin).ID)
	assert.Len(t, d.draft("new").Workflow.Nodes, 2)
}

func BenchmarkEditDraft(b *testing.B) {
	for _, size := range []int{10, 200, 1000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			nodes, moves := make([]string, size), make([]edit.Op, size)
			for i := range nodes {
				nodes[i] = fmt.Sprintf("n%d: %s", i, agentNode)
				moves[i] = edit.Op{Op: "move", Node: fmt.Sprint("n", i), At: &workflow.Point{X: float64(i)}}
			}
			desk := newDesk(b)
			d := desk.draft(desk.write("long.yaml", chain("", nodes...)))
			d.took(d.EditDraft(b.Context(), service.DraftEdit{Draft: d.ID, Ops: moves}))
			for i := 0; b.Loop(); i++ {
				d.setRole("n7", fmt.Sprint("Step ", i), "")
			}
		})
	}
}
