package artifact_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/artifact"
	"baton/backend/workflow"
)

func tree(tb testing.TB, files map[string]string) string {
	tb.Helper()
	dir := tb.TempDir()
	for path, text := range files {
		require.NoError(tb, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o700))
		require.NoError(tb, os.WriteFile(filepath.Join(dir, path), []byte(text), 0o600))
	}
	return dir
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(data)
		return err
	}))
	return files
}

func capture(t *testing.T, store *artifact.Store, paths ...string) workflow.Artifact {
	t.Helper()
	captured, err := store.Capture("given", paths...)
	require.NoError(t, err)
	return captured
}

func TestEveryKindIsExportedAsItCame(t *testing.T) {
	var picture, document bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	archive := zip.NewWriter(&document)
	for _, name := range []string{"[Content_Types].xml", "word/document.xml"} {
		_, err := archive.Create(name)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())

	store := artifact.NewStore(t.TempDir())
	export := func(t *testing.T, a workflow.Artifact) map[string]string {
		t.Helper()
		dir := filepath.Join(t.TempDir(), "new")
		require.NoError(t, store.Export(a, filepath.Join(dir, artifact.FileName(a))))
		return contents(t, dir)
	}
	for kind, test := range map[workflow.Kind]struct {
		path  string
		files map[string]string
	}{
		workflow.KindImage:     {"logo", map[string]string{"logo": picture.String()}},
		workflow.KindOffice:    {"报告.docx", map[string]string{"报告.docx": document.String()}},
		workflow.KindFile:      {"a.png", map[string]string{"a.png": "only named like a picture"}},
		workflow.KindCode:      {"given", map[string]string{"given/main.go": "package main\r\n", "given/a b/empty": "", "given/x.json": "{}"}},
		workflow.KindDirectory: {"given", map[string]string{"given/a.txt": "text", "given/logo.png": picture.String()}},
	} {
		t.Run(string(kind), func(t *testing.T) {
			captured := capture(t, store, filepath.Join(tree(t, test.files), test.path))
			assert.Equal(t, kind, captured.Kind)
			assert.Equal(t, test.files, export(t, captured))
		})
	}
	for kind, name := range map[workflow.Kind]string{workflow.KindText: "a.txt", workflow.KindMarkdown: "a.md", workflow.KindJSON: "a.json"} {
		t.Run(string(kind), func(t *testing.T) {
			assert.Equal(t, map[string]string{name: "[1]"}, export(t, workflow.Artifact{Name: "a", Kind: kind, Text: "[1]"}))
		})
	}
}

func TestCapture(t *testing.T) {
	store := artifact.NewStore(t.TempDir())
	t.Run("TakesSeveralPathsWithInnerLinksAndWithoutGit", func(t *testing.T) {
		dir := tree(t, map[string]string{"z.sh": "#!/bin/sh", "src/a": "aa", "src/.git/HEAD": "x"})
		require.NoError(t, os.Symlink("a", filepath.Join(dir, "src/b")))
		require.NoError(t, os.Chmod(filepath.Join(dir, "z.sh"), 0o700))
		captured, out := capture(t, store, filepath.Join(dir, "z.sh"), filepath.Join(dir, "src")), t.TempDir()
		assert.EqualValues(t, 13, artifact.Size(captured))
		require.NoError(t, store.Export(captured, out))
		assert.Equal(t, map[string]string{"z.sh": "#!/bin/sh", "src/a": "aa", "src/b": "aa"}, contents(t, out))
		assert.Equal(t, captured, capture(t, store, out), "the executable bit survives")
	})
	for want, target := range map[string]string{"leads outside": tree(t, map[string]string{"secret": "x"}), "leads nowhere": "gone", "leads back": "."} {
		t.Run("RefusesALinkThat/"+want, func(t *testing.T) {
			dir := t.TempDir()
			require.NoError(t, os.Symlink(target, filepath.Join(dir, "link")))
			_, err := store.Capture("given", dir)
			assert.ErrorContains(t, err, want)
		})
	}
	t.Run("RefusesBeforeCopyingAnything", func(t *testing.T) {
		storeDir, dir := t.TempDir(), tree(t, map[string]string{"a/x": "1", "b/x": "2", "huge": ""})
		require.NoError(t, os.Truncate(filepath.Join(dir, "huge"), artifact.MaxBytes))
		for want, paths := range map[string][]string{
			"at most 1 GiB": {dir},
			"same name":     {filepath.Join(dir, "a/x"), filepath.Join(dir, "b/x")},
			"cannot read":   {filepath.Join(dir, "a"), filepath.Join(dir, "gone")},
			"name a file":   {""},
		} {
			_, err := artifact.NewStore(storeDir).Capture("given", paths...)
			assert.ErrorContains(t, err, want)
		}
		assert.Empty(t, names(t, storeDir))
	})
}

func TestExport(t *testing.T) {
	store := artifact.NewStore(t.TempDir())
	captured := capture(t, store, tree(t, map[string]string{"a": "new", "sub/b": "new"}))
	t.Run("ReplacesNothing", func(t *testing.T) {
		dir := tree(t, map[string]string{"sub/b": "mine"})
		assert.ErrorIs(t, store.Export(captured, dir), fs.ErrExist)
		assert.Equal(t, map[string]string{"sub/b": "mine"}, contents(t, dir))
	})
	t.Run("WritesNothingOutside", func(t *testing.T) {
		dir, outside := t.TempDir(), t.TempDir()
		require.NoError(t, os.Symlink(outside, filepath.Join(dir, "sub")))
		assert.Error(t, store.Export(captured, dir))
		climbing := workflow.Artifact{Kind: workflow.KindCode, Files: []workflow.File{{Path: "../x", Hash: captured.Files[0].Hash}}}
		assert.Error(t, store.Export(climbing, filepath.Join(outside, "out")))
		assert.Empty(t, contents(t, outside))
	})
}

func BenchmarkCapture(b *testing.B) {
	for _, count := range []int{1, 1000} {
		files := map[string]string{}
		for i := range count {
			files[fmt.Sprintf("%d/%d.go", i/50, i)] = fmt.Sprintf("package p%d\n%4000s", i, "")
		}
		dir := tree(b, files)
		b.Run(fmt.Sprint(count, "Files"), func(b *testing.B) {
			for b.Loop() {
				_, err := artifact.NewStore(b.TempDir()).Capture("code", dir)
				require.NoError(b, err)
			}
		})
	}
}
