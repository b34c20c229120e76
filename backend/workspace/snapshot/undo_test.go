//go:build unix

package snapshot_test

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"baton/backend/workspace/snapshot"
	"baton/backend/workspace/snapshot/snapshottest"
)

func TestUndo(t *testing.T) {
	t.Run("brings back bytes, executable bits and links, and can itself be undone", func(t *testing.T) {
		f := setup(t, "run.sh", "gone/deep/file", "-rf", "中文 名.md", "line\nbreak", `quo"te\`, ":(top)x", "*", "was-file", "was-folder/file")
		f.write(".gitattributes", "* text eol=crlf ident filter=lfs\n")
		f.write("mixed.txt", "a\r\nb\n$Id$\x00")
		f.chmod("run.sh", 0o755)
		f.link("mixed.txt", "link")
		before := f.state(".")
		span := f.span(func() {
			for _, name := range []string{"mixed.txt", "-rf", "中文 名.md", "line\nbreak", `quo"te\`, ":(top)x", "*", "new/deep/file"} {
				f.write(name, "changed\n")
			}
			f.chmod("run.sh", 0o644)
			f.link("/nowhere", "link")
			f.remove("gone")
			f.remove("was-file")
			f.remove("was-folder")
			f.add("was-file/file", "was-folder")
		})
		after := f.state(".")
		assert.Len(t, f.changes(span), 15)

		restore := f.undo(span)
		assert.Equal(t, before, f.state("."))
		f.undo(restore)
		assert.Equal(t, after, f.state("."))
	})

	t.Run("touches only what the spans changed", func(t *testing.T) {
		f := setup(t, "both", "mine", "reverted")
		first := f.span(func() { f.write("both", "1"); f.write("reverted", "1"); f.add("new/agent") })
		f.write("mine", "between")
		second := f.span(func() { f.write("both", "2"); f.write("reverted", "reverted") })
		f.add("new/mine")
		assert.Equal(t, []snapshot.Step{{Path: "both", Action: "restore"}, {Path: "new/agent", Action: "delete"}}, f.plan(first, second).Steps)
		assert.Equal(t, []string{"~both", "-new/agent"}, f.summary(f.undo(first, second)))
		assert.Equal(t, []string{"both", "between", "new/mine"}, []string{f.read("both"), f.read("mine"), f.read("new/mine")})
	})

	t.Run("refuses to overwrite the user's edits unless told to, and then keeps them", func(t *testing.T) {
		f := setup(t, "between", "since", "after preview", "clean")
		original := f.state(".")
		first := f.span(func() {
			for _, name := range []string{"between", "since", "after preview", "clean"} {
				f.write(name, "agent")
			}
		})
		f.write("between", "user")
		second := f.span(func() { f.write("between", "user and agent") })
		f.remove("since")
		plan := f.plan(first, second)
		assert.Contains(t, plan.Steps, snapshot.Step{Path: "since", Action: "create", Conflict: true})
		f.write("after preview", "user")
		edited := f.state(".")

		_, err := f.apply(plan, false)
		assert.Equal(t, &snapshot.ConflictError{Paths: []string{"after preview", "between", "since"}}, err)
		assert.ErrorContains(t, err, `"after preview", "between", "since"`)
		assert.Equal(t, edited, f.state("."))

		restore, err := f.apply(plan, true)
		require.NoError(t, err)
		assert.Equal(t, original, f.state("."))
		f.undo(restore)
		assert.Equal(t, edited, f.state("."))
	})

	t.Run("keeps ignored files and links that are in the way, and writes through none", func(t *testing.T) {
		f, outside := setup(t, "a.log", "out", "linked/file"), setup(t, "file")
		span := f.span(func() { f.remove("a.log"); f.remove("out"); f.remove("linked") })
		f.write(".gitignore", "*.log\nout\nlinked\n")
		f.write("a.log", "mine")
		f.add("out/deep/mine")
		f.link(outside.dir, "linked")
		edited := f.state(".")
		plan := f.plan(span)
		assert.Equal(t, []snapshot.Step{
			{Path: "a.log", Action: "restore", Conflict: true},
			{Path: "linked", Action: "delete", Conflict: true},
			{Path: "linked/file", Action: "create"},
			{Path: "out", Action: "create"},
			{Path: "out/deep/mine", Action: "delete", Conflict: true},
		}, plan.Steps)

		restore, err := f.apply(plan, true)
		require.NoError(t, err)
		assert.Equal(t, []string{"out", "linked/file", "file"}, []string{f.read("out"), f.read("linked/file"), outside.read("file")})
		f.undo(restore)
		assert.Equal(t, edited, f.state("."))
	})

	t.Run("does not remove a repository to make way", func(t *testing.T) {
		f := setup(t, "thing")
		span := f.span(func() { f.remove("thing"); f.git("init", "-q", "thing") })
		assert.Equal(t, []snapshot.Step{{Path: "thing", Action: "create", Unrestorable: true}}, f.plan(span).Steps)
		f.undo(span)
		assert.FileExists(t, f.path("thing/.git/HEAD"))
	})

	t.Run("keeps other permissions, hard links and a reader's open file as they are", func(t *testing.T) {
		f := setup(t, "private", "tool")
		f.chmod("private", 0o600)
		f.chmod("tool", 0o750)
		before := f.state(".")
		span := f.span(func() { f.write("private", "agent"); f.chmod("tool", 0o640) })
		twin := filepath.Join(t.TempDir(), "twin")
		require.NoError(t, os.Link(f.path("private"), twin))
		held, err := os.Open(twin)
		require.NoError(t, err)
		defer held.Close()

		f.undo(span)
		assert.Equal(t, before, f.state("."))
		text, err := io.ReadAll(held)
		require.NoError(t, err)
		assert.Equal(t, "agent", string(text))
	})

	t.Run("takes a plan that went through JSON", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("names must be UTF-8 here")
		}
		f := setup(t)
		text, err := json.Marshal(f.plan(f.span(func() { f.add("caf\xe9") })))
		require.NoError(t, err)
		var plan snapshot.Plan
		require.NoError(t, json.Unmarshal(text, &plan))
		_, err = f.apply(plan, false)
		require.NoError(t, err)
		assert.NoFileExists(t, f.path("caf\xe9"))
	})

	t.Run("puts everything back if a late file cannot be replaced", func(t *testing.T) {
		unprivileged(t, func() {
			f := setup(t, "a/deleted", "edited", "swapped", "z/held")
			span := f.span(func() {
				f.remove("a")
				f.remove("swapped")
				f.add("added/file", "swapped/file")
				f.write("edited", "agent")
				f.write("z/held", "agent")
			})
			f.chmod("z", 0o555)
			defer f.chmod("z", 0o755)
			before := f.state(".")
			_, err := f.apply(f.plan(span), false)
			assert.EqualError(t, err, `nothing was changed: cannot write "z/held": permission denied`)
			assert.Equal(t, before, f.state("."))
		})
	})

	t.Run("changes nothing on a full disk", func(t *testing.T) {
		snapshottest.Alone(t, func() {
			f := setup(t, "a")
			f.noise("big", megabyte)
			plan := f.plan(f.span(func() { f.write("a", "agent"); f.write("big", "agent") }))
			before := f.state(".")
			defer fillDisk(t)()
			_, err := f.apply(plan, false)
			assert.ErrorContains(t, err, `nothing was changed: cannot write "big"`)
			assert.Equal(t, before, f.state("."))
		})
	})
}

func TestWrite(t *testing.T) {
	t.Run("fills a copy, and brings its changes back", func(t *testing.T) {
		f := setup(t, "a/file", "b")
		f.sparse("big", 1<<30)
		copied := f.in(t.TempDir())
		copied.project = f.project.At(copied.dir)
		skipped, err := copied.project.Write(t.Context(), copied.take(), f.take())
		require.NoError(t, err)
		assert.Equal(t, []string{"big"}, skipped)

		span := copied.span(func() { copied.remove("a"); copied.write("b", "edited") })
		for range 2 { // again, as after a crash
			_, err = f.project.Write(t.Context(), span.From, span.To)
			require.NoError(t, err)
		}
		f.remove("big")
		assert.Equal(t, copied.state("."), f.state("."))
	})

	t.Run("refuses to destroy what the first snapshot lacks", func(t *testing.T) {
		f := setup(t, "edited")
		span := f.span(func() { f.add("new", "linked/file", "folder"); f.write("edited", "agent") })
		f.undo(span)
		f.write("edited", "user")
		f.write("new", "user")
		f.add("folder/mine")
		f.link("folder", "linked")
		before := f.state(".")
		_, err := f.project.Write(t.Context(), span.From, span.To)
		assert.Equal(t, &snapshot.ConflictError{Paths: []string{"edited", "folder/mine", "linked", "new"}}, err)
		assert.Equal(t, before, f.state("."))
	})
}

// The few names make files, links and folders take each other's places.
func TestAnyChangesCanBeUndone(t *testing.T) {
	f := setup(t)
	name := rapid.StringMatching(`[ab](/[ab]){0,2}`)
	meddle := func(t *rapid.T) {
		for _, path := range rapid.SliceOfN(name, 0, 4).Draw(t, "paths") {
			for above := filepath.Dir(path); above != "."; above = filepath.Dir(above) {
				if info, err := os.Lstat(f.path(above)); err == nil && !info.IsDir() {
					f.remove(above)
				}
			}
			f.remove(path)
			f.write(path, rapid.StringMatching(`[xy]?`).Draw(t, "text"))
			if rapid.Bool().Draw(t, "link") {
				f.link("nowhere", path)
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		before := f.state(".")
		span := f.span(func() { meddle(t) })
		require.Equal(t, span.From, f.undo(span).To)
		require.Equal(t, before, f.state("."))
		meddle(t)
	})
}
