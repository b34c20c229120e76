package library_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/library"
	"baton/backend/task"
	"baton/backend/workflow"
)

func using(node string) []byte {
	return []byte("baton: 1\nname: Mine\ndescription: My own.\nnodes: {start: {type: start}, a: " + node +
		", end: {type: end}}\nedges: [{from: start, to: a}, {from: a, to: end}]\n")
}

func refused(t *testing.T, err error, words string) {
	t.Helper()
	var refusal *library.Refusal
	require.ErrorAs(t, err, &refusal)
	assert.Contains(t, refusal.Error(), words)
}

func TestBuiltins(t *testing.T) {
	lib := library.New(t.TempDir())
	templates, err := lib.Templates()
	require.NoError(t, err)
	require.Len(t, templates, 15)
	for _, entry := range templates {
		t.Run(entry.ID+" loads by itself and needs no input", func(t *testing.T) {
			text, err := lib.Template(entry.ID)
			require.NoError(t, err)
			flow, problems := workflow.Load(workflow.Source{Text: text}, nil)
			require.Empty(t, problems)
			assert.Equal(t, library.Entry{ID: entry.ID, Name: flow.Name, Description: flow.Description, Builtin: true}, entry)
			assert.NotEmpty(t, flow.Description)
			assert.Empty(t, flow.Inputs)
		})
	}

	presets, err := lib.Presets()
	require.NoError(t, err)
	require.NotEmpty(t, presets)
	for _, entry := range presets {
		t.Run(entry.ID+" makes a whole node", func(t *testing.T) {
			text, err := lib.Preset(entry.ID)
			require.NoError(t, err)
			flow, problems := workflow.Load(workflow.Source{Text: using("{preset: x}")}, func(workflow.Source, string) (workflow.Source, error) {
				return workflow.Source{Text: text}, nil
			})
			require.Empty(t, problems)
			assert.Equal(t, entry.Name, flow.Node("a").Name)
			assert.NotEmpty(t, entry.Description)
		})
	}
}

func TestTracksLoadAndAreNotListed(t *testing.T) {
	lib := library.New(t.TempDir())
	listed, err := lib.Templates()
	require.NoError(t, err)
	read := func(_ workflow.Source, ref string) (workflow.Source, error) {
		text, err := lib.Template(strings.TrimPrefix(ref, library.TemplatePrefix))
		return workflow.Source{Key: ref, Text: text}, err
	}
	for _, track := range task.Tracks {
		source, err := read(workflow.Source{}, track.Template())
		require.NoError(t, err)
		flow, problems := workflow.Load(source, read)
		require.Empty(t, problems)
		for _, stage := range track.Stages[:2] {
			assert.Equal(t, []string{"{{inputs.folder}}/*.md"}, flow.Node(stage).Access.Globs)
		}
		for _, id := range append([]string{track.Check}, track.Stages...) {
			assert.NotNil(t, flow.Node(id), id)
		}
		assert.False(t, slices.ContainsFunc(listed, func(entry library.Entry) bool { return entry.Name == flow.Name }))
	}
}

func TestUserEntries(t *testing.T) {
	agent := using("{type: agent}")
	setup := func(t *testing.T) (*library.Library, string) {
		dir := filepath.Join(t.TempDir(), "baton")
		return library.New(dir), dir
	}

	t.Run("a template is saved, replaced, listed last and deleted", func(t *testing.T) {
		lib, dir := setup(t)
		_, err := lib.SaveTemplate("a", using("{type: human_task}"))
		require.NoError(t, err)
		saved, err := lib.SaveTemplate("a", agent)
		require.NoError(t, err)
		assert.Equal(t, library.Entry{ID: "a", Name: "Mine", Description: "My own."}, saved)

		text, err := library.New(dir).Template("a")
		require.NoError(t, err)
		assert.Equal(t, agent, text)
		entries, err := lib.Templates()
		require.NoError(t, err)
		assert.Equal(t, saved, entries[len(entries)-1])

		require.NoError(t, lib.DeleteTemplate("a"))
		refused(t, lib.DeleteTemplate("a"), `no template "a"`)
	})

	t.Run("a node of a template becomes a preset", func(t *testing.T) {
		lib, dir := setup(t)
		text, err := lib.Template("split-and-merge")
		require.NoError(t, err)
		node, err := workflow.NodeSource(text, "worker_b")
		require.NoError(t, err)
		saved, err := lib.SavePreset("half", node)
		require.NoError(t, err)
		assert.Equal(t, library.Entry{ID: "half", Name: "Part B", Description: "Do your part of the plan in full, following its conventions."}, saved)
		assert.FileExists(t, filepath.Join(dir, "presets", "half.yaml"))
		require.NoError(t, lib.DeletePreset("half"))
		assert.NoFileExists(t, filepath.Join(dir, "presets", "half.yaml"))
	})

	t.Run("a refusal leaves nothing behind", func(t *testing.T) {
		lib, dir := setup(t)
		for _, id := range []string{"", "../out", "a/b", `a\b`, ".", "-x", "two words"} {
			_, err := lib.SaveTemplate(id, agent)
			refused(t, err, "cannot be a template's id")
			refused(t, lib.DeletePreset(id), "cannot be a preset's id")
		}
		_, err := lib.SaveTemplate("code-review", agent)
		refused(t, err, "built in")
		refused(t, lib.DeletePreset("sign-off"), "built in")
		_, err = lib.SaveTemplate("a", using("{type: check}"))
		refused(t, err, "line 4. `run` is missing")
		_, err = lib.SaveTemplate("a", using("{type: subworkflow, workflow: 'template:a'}"))
		refused(t, err, "inside itself")
		_, err = lib.SavePreset("a", []byte("preset: a"))
		refused(t, err, "inside itself")
		assert.NoDirExists(t, dir)
	})

	t.Run("an unknown id gets the nearest one, or the list", func(t *testing.T) {
		lib, _ := setup(t)
		_, err := lib.Template("fix-until-gren")
		refused(t, err, `did you mean "fix-until-green"?`)
		_, err = lib.Preset("../templates/code-review")
		refused(t, err, "The presets are code-reviewer, developer")
	})

	t.Run("a template may use presets, templates and workflows from elsewhere", func(t *testing.T) {
		lib, _ := setup(t)
		for _, node := range []string{"{preset: developer}", "{type: subworkflow, workflow: 'template:code-review'}", "{type: subworkflow, workflow: Nightly}"} {
			_, err := lib.SaveTemplate("a", using(node))
			assert.NoError(t, err, node)
		}
	})

	t.Run("a faulty file is listed with its fault, and strays are passed over", func(t *testing.T) {
		lib, dir := setup(t)
		builtin, err := lib.Templates()
		require.NoError(t, err)
		require.NoError(t, os.MkdirAll(filepath.Join(dir, "templates", "folder.yaml"), 0o700))
		for _, name := range []string{"broken.yaml", "notes.txt", ".tmp-a.yaml", "code-review.yaml"} {
			require.NoError(t, os.WriteFile(filepath.Join(dir, "templates", name), []byte("nodes: ["), 0o600))
		}
		entries, err := lib.Templates()
		require.NoError(t, err)
		require.Len(t, entries, len(builtin)+1)
		assert.Equal(t, builtin, entries[:len(builtin)])
		assert.Contains(t, entries[len(builtin)].Description, "not valid YAML")
	})
}
