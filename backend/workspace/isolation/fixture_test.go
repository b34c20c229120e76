package isolation

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/workspace/snapshot"
	"baton/backend/workspace/snapshot/snapshottest"
)

const (
	owner = "execution"
	poem  = "1\n2\n3\n4\n5\n6\n7\n8\n9\n"
)

type files = map[string]string

// rig is a project and one copy of it.
type rig struct {
	testing.TB
	data, dir string
	env       []string
	vault     *snapshot.Vault
	project   *snapshot.Project
}

func plain(tb testing.TB, content files) *rig {
	data := tb.TempDir()
	r := &rig{TB: tb, data: data, env: snapshottest.Env(tb)}
	r.vault = snapshot.NewVault(filepath.Join(data, "snapshots"), []string{data}, func() []string { return r.env })
	dir := filepath.Join(tb.TempDir(), "my 项目")
	require.NoError(tb, os.Mkdir(dir, 0o755))
	r.open(dir)
	r.write(r.dir, content)
	return r
}

func committed(tb testing.TB, content files) *rig {
	r := plain(tb, content)
	snapshottest.Commit(tb, r.dir)
	return r
}

func (r *rig) open(dir string) {
	project, err := r.vault.Project(dir)
	require.NoError(r, err)
	r.project, r.dir = project, project.Dir()
}

// copy is a new value each time, as it would be in a new process.
func (r *rig) copy() *Copy { return At(r.project, filepath.Join(r.data, "copies", "one")) }

func (r *rig) work() string { return r.copy().Dir() }

func (r *rig) take(force ...string) snapshot.ID {
	id, err := r.project.Take(r.Context(), snapshot.TakeOptions{Owner: owner, Force: force})
	require.NoError(r, err)
	return id
}

func (r *rig) fill(visit string, setup Setup) {
	require.NoError(r, r.copy().Fill(r.Context(), FillOptions{Owner: owner, Visit: visit, From: r.take(), Setup: setup, Run: r.run}))
}

func (r *rig) run(ctx context.Context, dir, command string) error {
	cmd := exec.CommandContext(ctx, "sh", "-c", command)
	cmd.Dir, cmd.Env = dir, r.env
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

func (r *rig) sh(dir, command string) {
	r.Helper()
	require.NoError(r, r.run(r.Context(), dir, command))
}

func (r *rig) write(dir string, content files) {
	for path, text := range content {
		snapshottest.Write(r, dir, path, text)
	}
}

func (r *rig) git(dir string, args ...string) string { return snapshottest.Git(r, dir, args...) }

func (r *rig) merge(force ...string) Merged {
	r.Helper()
	merged, err := r.copy().Merge(r.Context(), MergeOptions{Owner: owner, Force: force})
	require.NoError(r, err)
	return merged
}

// conflict merges, and requires that the paths conflict and the project stays as it was.
func (r *rig) conflict(paths ...string) {
	r.Helper()
	before := r.read(r.dir)
	_, err := r.copy().Merge(r.Context(), MergeOptions{Owner: owner})
	var conflict *Conflict
	require.ErrorAs(r, err, &conflict)
	require.Equal(r, paths, conflict.Paths)
	require.Equal(r, before, r.read(r.dir))
}

func (r *rig) changed(span snapshot.Span) []string {
	changes, err := r.project.Changes(r.Context(), span.From, span.To)
	require.NoError(r, err)
	var paths []string
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths
}

func (r *rig) kept(force ...string) []string {
	span, err := r.copy().Keep(r.Context(), owner, force)
	require.NoError(r, err)
	return r.changed(span)
}

// read returns the files under dir, other than those of a .git in it. A link reads as "-> target".
func (r *rig) read(dir string) files {
	found := files{}
	require.NoError(r, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(dir, path)
		switch {
		case err != nil || entry.IsDir() && name != ".git":
			return err
		case entry.IsDir():
			return fs.SkipDir
		case entry.Type()&fs.ModeSymlink != 0:
			target, err := os.Readlink(path)
			found[name] = "-> " + target
			return err
		}
		content, err := os.ReadFile(path)
		found[name] = string(content)
		return err
	}))
	return found
}

// verse is the poem with some lines replaced.
func verse(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(poem) }
