package artifact_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/artifact"
	"baton/backend/document/documenttest"
	"baton/backend/prompt"
	"baton/backend/workflow"
)

const pngStart = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"

func word(text string) string { return string(documenttest.Word(documenttest.Paragraph(text))) }

func contentOf(t *testing.T, path ...string) string {
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(content)
}

func oneFile(t *testing.T, store *artifact.Store, name, content string) workflow.Artifact {
	return capture(t, store, filepath.Join(tree(t, map[string]string{name: content}), name))
}

func TestDocuments(t *testing.T) {
	store := artifact.NewStore(t.TempDir())
	// hand gives an artifact to an agent, and returns its prompt and the folder of its inputs.
	hand := func(a workflow.Artifact) (string, string) {
		dir := t.TempDir()
		built := prompt.Build(prompt.Brief{Node: &workflow.Node{}, Inputs: []workflow.Input{{Name: "brief", Artifact: a}}, InputDir: dir})
		for _, attachment := range built.Attachments {
			require.NoError(t, store.Export(attachment.Artifact, attachment.Path))
		}
		return built.Text, dir
	}
	t.Run("AreComparedByTheirText", func(t *testing.T) {
		diff, err := store.Diff(oneFile(t, store, "a.docx", word("Ten")), oneFile(t, store, "a.docx", word("Twelve")))
		require.NoError(t, err)
		assert.Contains(t, diff.Files[0].Patch, "-Ten\n+Twelve\n")
	})
	t.Run("ReachAnAgentWithTheirTextBesideThem", func(t *testing.T) {
		file := word("Ship in May")
		text, dir := hand(oneFile(t, store, "plan.docx", file))
		assert.Contains(t, text, filepath.Join(dir, "2-plan.docx.txt"))
		assert.Equal(t, file, contentOf(t, dir, "1-plan.docx"))
		assert.Equal(t, "Ship in May\n", contentOf(t, dir, "2-plan.docx.txt"))
	})
	t.Run("InAFolderDoSoEvenIfOneIsDamaged", func(t *testing.T) {
		text, dir := hand(capture(t, store, tree(t, map[string]string{"a/plan.docx": word("Ship"), "bad.xlsx": "no", "notes.md": "x"})))
		assert.Contains(t, text, filepath.Join(dir, "2-brief-text"))
		assert.Equal(t, "Ship\n", contentOf(t, dir, "2-brief-text", "a", "plan.docx.txt"))
		assert.Contains(t, contentOf(t, dir, "2-brief-text", "bad.xlsx.txt"), "cannot be read")
	})
}

func TestPreview(t *testing.T) {
	store := artifact.NewStore(t.TempDir())
	for name, test := range map[string]struct{ content, kind, start string }{
		"main.go":    {"\uFEFFpackage main", "text", "package main"},
		"plan.docx":  {word("Ship"), "document", "Ship"},
		"bad.pptx":   {"no", "unreadable", "Its text cannot be read"},
		"logo.png":   {pngStart, "image", "data:image/png;base64,"},
		"logo.svg":   {`<svg xmlns="http://www.w3.org/2000/svg"/>`, "image", "data:image/svg+xml;base64,"},
		"page.png":   {"<html></html>", "text", "<html>"},
		"program.md": {"\x7fELF\x00", "binary", ""},
	} {
		t.Run(name, func(t *testing.T) {
			preview, err := store.Preview(oneFile(t, store, name, test.content).Files[0])
			require.NoError(t, err)
			assert.Equal(t, test.kind, preview.Kind)
			assert.True(t, strings.HasPrefix(preview.Image+preview.Text, test.start), preview)
		})
	}
}
