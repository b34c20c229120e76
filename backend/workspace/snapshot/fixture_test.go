package snapshot_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/workspace/git"
	"baton/backend/workspace/snapshot"
	"baton/backend/workspace/snapshot/snapshottest"
)

const owner = "execution"

type fixture struct {
	testing.TB
	dir, data string
	env       []string
	vault     *snapshot.Vault
	project   *snapshot.Project
}

// setup makes a project of files that each hold their own name.
func setup(tb testing.TB, files ...string) *fixture {
	f := &fixture{TB: tb, data: tb.TempDir(), env: snapshottest.Env(tb)}
	f.vault = snapshot.NewVault(f.data, nil, func() []string { return f.env })
	f = f.in(tb.TempDir())
	f.add(files...)
	return f
}

// in returns the project in another folder, in the same vault.
func (f *fixture) in(dir string) *fixture {
	other := *f
	project, err := f.vault.Project(dir)
	require.NoError(f, err)
	other.dir, other.project = dir, project
	return &other
}

func (f *fixture) path(name string) string { return filepath.Join(f.dir, name) }
func (f *fixture) write(name, text string) { snapshottest.Write(f, f.dir, name, text) }
func (f *fixture) remove(name string)      { require.NoError(f, os.RemoveAll(f.path(name))) }
func (f *fixture) git(args ...string)      { snapshottest.Git(f, f.dir, args...) }

func (f *fixture) add(names ...string) {
	for _, name := range names {
		f.write(name, name)
	}
}

func (f *fixture) link(target, name string) {
	f.remove(name)
	require.NoError(f, os.Symlink(target, f.path(name)))
}

func (f *fixture) chmod(name string, mode fs.FileMode) {
	require.NoError(f, os.Chmod(f.path(name), mode))
}

func (f *fixture) read(name string) string {
	text, err := os.ReadFile(f.path(name))
	require.NoError(f, err)
	return string(text)
}

func (f *fixture) take(force ...string) snapshot.ID { return f.takeFor(owner, force...) }

func (f *fixture) takeFor(owner string, force ...string) snapshot.ID {
	id, err := f.project.Take(f.Context(), snapshot.TakeOptions{Owner: owner, Force: force})
	require.NoError(f, err)
	return id
}

func (f *fixture) span(work func(), force ...string) snapshot.Span {
	from := f.take(force...)
	work()
	return snapshot.Span{From: from, To: f.take(force...)}
}

func (f *fixture) changes(span snapshot.Span) []snapshot.Change {
	changes, err := f.project.Changes(f.Context(), span.From, span.To)
	require.NoError(f, err)
	return changes
}

// summary gives each change as its path, after + if added, - if deleted and ~ otherwise.
func (f *fixture) summary(span snapshot.Span) []string {
	var lines []string
	for _, change := range f.changes(span) {
		sign := "~"
		if change.Before == nil {
			sign = "+"
		} else if change.After == nil {
			sign = "-"
		}
		lines = append(lines, sign+change.Path)
	}
	return lines
}

func (f *fixture) content(entry *snapshot.Entry) string {
	var text strings.Builder
	require.NoError(f, f.project.Read(f.Context(), []snapshot.Entry{*entry}, func(_ int, content io.Reader) error {
		_, err := io.Copy(&text, content)
		return err
	}))
	return text.String()
}

func (f *fixture) inStore(verb string, args ...string) (output []byte) {
	require.NoError(f, f.project.Git(f.Context(), func(store git.Call) (err error) {
		output, err = store.Output(f.Context(), verb, args...)
		return err
	}))
	return output
}

func (f *fixture) files(id snapshot.ID) []string {
	return git.Fields(f.inStore("ls-tree", "-r", "-z", "--name-only", id))
}

func (f *fixture) plan(spans ...snapshot.Span) snapshot.Plan {
	plan, err := f.project.PlanUndo(f.Context(), owner, spans)
	require.NoError(f, err)
	return plan
}

func (f *fixture) apply(plan snapshot.Plan, overwrite bool) (snapshot.Span, error) {
	return f.project.Apply(f.Context(), plan, snapshot.ApplyOptions{Owner: owner, Overwrite: overwrite})
}

func (f *fixture) undo(spans ...snapshot.Span) snapshot.Span {
	span, err := f.apply(f.plan(spans...), false)
	require.NoError(f, err)
	return span
}

// state describes everything under a folder of the project: kind, permissions and content.
func (f *fixture) state(folder string) map[string]string {
	state := map[string]string{}
	require.NoError(f, filepath.WalkDir(f.path(folder), func(path string, entry fs.DirEntry, err error) error {
		require.NoError(f, err)
		info, err := entry.Info()
		require.NoError(f, err)
		name := strings.TrimPrefix(path, f.dir)
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			content = f.read(name)
		}
		state[name] = info.Mode().String() + " " + content
		return nil
	}))
	return state
}
