package artifact_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/artifact"
)

func TestPassive(t *testing.T) {
	store := artifact.NewStore(t.TempDir())
	for name, test := range map[string]struct{ content, opensAs string }{
		"notes.md":    {"# Notes", "notes.md"},
		"plan.docx":   {word("Ship"), "plan.docx"},
		"LOGO.PNG":    {pngStart, "LOGO.PNG"},
		"run.sh":      {"#!/bin/sh\n", "run.sh.txt"},
		"run.BAT":     {"echo on", "run.BAT.txt"},
		"a.desktop":   {"[Desktop Entry]\n", "a.desktop.txt"},
		"page.html":   {"<html></html>", "page.html.txt"},
		"logo.svg":    {`<svg xmlns="http://www.w3.org/2000/svg"/>`, "logo.svg.txt"},
		"script.pdf":  {"#!/bin/sh\n", "script.pdf.txt"},
		"Makefile":    {"all:\n", "Makefile.txt"},
		"setup.exe":   {"MZ\x00\x00", ""},
		"program.pdf": {"\x7fELF\x00\x00", ""},
		"picture.jar": {pngStart, ""},
	} {
		t.Run(name, func(t *testing.T) {
			file := oneFile(t, store, name, test.content)
			file.Files[0].Executable = true
			path, passive, err := store.Copies(file, t.TempDir()).Passive("")
			require.NoError(t, err)
			require.Equal(t, test.opensAs != "", passive)
			if passive {
				assert.Equal(t, test.opensAs, filepath.Base(path))
			}
			info, err := os.Stat(path)
			require.NoError(t, err)
			assert.Zero(t, info.Mode()&0o111)
			assert.Equal(t, test.content, contentOf(t, path))
		})
	}
}

func TestFolderOutside(t *testing.T) {
	store := artifact.NewStore(t.TempDir())
	folder := capture(t, store, tree(t, map[string]string{"bin/run.sh": "old", "notes.md": "same"}))

	t.Run("IsNeverOpened", func(t *testing.T) {
		path, passive, err := store.Copies(folder, t.TempDir()).Passive("")
		require.NoError(t, err)
		assert.False(t, passive)
		assert.Equal(t, "same", contentOf(t, path, "notes.md"))
	})
	t.Run("KeepsWhatWasSavedAndAssemblesItUnderItsOwnName", func(t *testing.T) {
		copies := store.Copies(folder, t.TempDir())
		path, _, err := copies.Passive("bin/run.sh")
		require.NoError(t, err)
		assert.Empty(t, copies.Saved())
		require.NoError(t, os.WriteFile(path, []byte("new"), 0o600))
		_, _, err = copies.Passive("bin/run.sh")
		require.NoError(t, err)
		assert.Equal(t, map[string]string{"bin/run.sh": path}, copies.Saved())

		edited := t.TempDir()
		require.NoError(t, copies.Assemble(edited))
		assert.Equal(t, "new", contentOf(t, edited, "bin", "run.sh"))
		assert.Equal(t, "same", contentOf(t, edited, "notes.md"))
	})
	t.Run("PacksAsAZipArchive", func(t *testing.T) {
		var packed bytes.Buffer
		require.NoError(t, store.Pack(folder, &packed))
		archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
		require.NoError(t, err)
		content, err := fs.ReadFile(archive, "bin/run.sh")
		require.NoError(t, err)
		assert.Equal(t, "old", string(content))
	})
}
