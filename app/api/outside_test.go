package api_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/app/api"
	"baton/backend/paths"
	"baton/backend/service"
)

const reviewedFlow = `baton: 1
name: Reviewed
nodes:
  start: {type: start}
  writer: {type: agent, identity: Writer, role: Write., review: true}
  end: {type: end}
edges: [{from: start, to: writer}, {from: writer, to: end}]
`

func TestAnOutputOutsideTheWindow(t *testing.T) {
	svc, err := service.Open(t.Context(), service.Options{Dirs: paths.Under(t.TempDir())})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, svc.Close()) })
	dir := t.TempDir()
	flow := filepath.Join(dir, "flow.yaml")
	require.NoError(t, os.WriteFile(flow, []byte(reviewedFlow), 0o600))

	var opened, revealed string
	a := api.New(t.Context(), svc, api.Shell{
		PickSave: func(_, name string) (string, error) { return filepath.Join(dir, name), nil },
		Open:     func(path string) error { opened = path; return nil },
		Reveal:   func(path string) error { revealed = path; return nil },
	})
	id, err := a.Run(service.RunRequest{Workflow: flow, Rehearse: true})
	require.NoError(t, err)
	_, err = svc.Wait(t.Context(), id)
	require.NoError(t, err)
	ref := service.FileRef{Execution: id, ArtifactRef: service.ArtifactRef{Node: "writer", Name: "output", Version: 1}}
	output, err := a.Artifact(id, ref.ArtifactRef)
	require.NoError(t, err)

	t.Run("UsageIsSavedWhereThePersonChooses", func(t *testing.T) {
		path, err := a.SaveUsage("Export", service.UsageRequest{})
		require.NoError(t, err)
		saved, err := os.ReadFile(filepath.Join(dir, service.UsageFileName))
		require.NoError(t, err, path)
		require.Contains(t, string(saved), "day,project,stage")
		require.NoError(t, os.Remove(path))
	})
	t.Run("SaveAsReplacesTheChosenFile", func(t *testing.T) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "output.md"), []byte("older"), 0o600))
		path, err := a.SaveAs("Save", ref)
		require.NoError(t, err)
		saved, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, output.Text, string(saved))
		entries, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Len(t, entries, 2, "nothing is left beside it")
	})
	t.Run("APathThatItDoesNotHoldIsRefused", func(t *testing.T) {
		other := ref
		other.Path = "../flow.yaml"
		_, err := a.OpenFile(other)
		assert.True(t, received(t, err).Refused)
		assert.Empty(t, opened)
	})
	t.Run("WhatIsSavedInItsProgramBecomesTheEdit", func(t *testing.T) {
		inbox, err := a.Inbox()
		require.NoError(t, err)
		_, err = a.OpenFile(ref)
		require.NoError(t, err)
		require.NoError(t, a.ShowFile(ref))
		assert.Equal(t, opened, revealed)
		_, err = a.AcceptCopies(inbox[0].ID, ref)
		assert.Contains(t, received(t, err).Message, "Save it in its program first")

		require.NoError(t, os.WriteFile(opened, []byte("\uFEFFMy words\r\n"), 0o600))
		saved, err := a.SavedCopies(ref)
		require.NoError(t, err)
		assert.Equal(t, []string{"output.md"}, saved)
		_, err = a.AcceptCopies(inbox[0].ID, ref)
		require.NoError(t, err)
		edited, err := a.Artifact(id, service.ArtifactRef{Node: "writer"})
		require.NoError(t, err)
		assert.Equal(t, []any{2, "My words\n"}, []any{edited.Version, edited.Text})
	})
}
