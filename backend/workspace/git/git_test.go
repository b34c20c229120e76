//go:build unix

package git_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/workspace/git"
	"baton/backend/workspace/snapshot/snapshottest"
)

func setup(t *testing.T, env ...string) git.Call {
	program, err := git.Find(append(snapshottest.Env(t), env...))
	require.NoError(t, err)
	dir := t.TempDir()
	snapshottest.Write(t, dir, "file", "1\n2\n3\n4\n5\n")
	snapshottest.Commit(t, dir)
	return git.Call{Program: program, Dir: dir, Config: []string{"user.name=Test", "user.email=test@example.com"}}
}

func script(t *testing.T, path, body string) {
	require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755))
}

func TestFind(t *testing.T) {
	for name, c := range map[string]struct{ body, want string }{
		"missing": {"", "install git 2.32"},
		"old":     {"echo git version 2.9.5", `"git version 2.9.5"; install git 2.32`},
		"broken":  {"echo no developer tools >&2; exit 1", "no developer tools"},
	} {
		t.Run("refuses a git that is "+name, func(t *testing.T) {
			dir := t.TempDir()
			if c.body != "" {
				script(t, filepath.Join(dir, "git"), c.body)
			}
			_, err := git.Find([]string{"PATH=" + dir})
			assert.ErrorIs(t, err, git.ErrNotFound)
			assert.ErrorContains(t, err, c.want)
		})
	}
}

func TestCall(t *testing.T) {
	t.Run("fails in git's own words", func(t *testing.T) {
		err := setup(t).Run(t.Context(), "cat-file", "-p", "nothing")
		assert.EqualError(t, err, "git cat-file: fatal: Not a valid object name nothing")
		assert.True(t, git.Exited(err, git.Fatal))
	})

	t.Run("fails with the error of an ended context", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		assert.ErrorIs(t, setup(t).Run(ctx, "status"), context.Canceled)
	})

	t.Run("ignores inherited variables and takes paths literally", func(t *testing.T) {
		call := setup(t, "GIT_DIR=/nowhere", "GIT_INDEX_FILE=/nowhere", "GIT_GLOB_PATHSPECS=1")
		snapshottest.Write(t, call.Dir, "*", "")
		snapshottest.Write(t, call.Dir, "other", "")
		require.NoError(t, call.Run(t.Context(), "add", "--", "*"))
		output, err := call.Output(t.Context(), "ls-files", "-z")
		require.NoError(t, err)
		assert.Equal(t, []string{"*", "file"}, git.Fields(output))
	})

	t.Run("uses the given index and input", func(t *testing.T) {
		call := setup(t)
		before := snapshottest.Git(t, call.Dir, "ls-files")
		snapshottest.Write(t, call.Dir, "new", "")
		call.Index, call.Stdin = filepath.Join(t.TempDir(), "index"), strings.NewReader("new\n")
		require.NoError(t, call.Run(t.Context(), "update-index", "--add", "--stdin"))
		listed, err := call.Text(t.Context(), "ls-files")
		require.NoError(t, err)
		assert.Equal(t, "new", listed)
		assert.Equal(t, before, snapshottest.Git(t, call.Dir, "ls-files"))
	})
}

func TestReadConfig(t *testing.T) {
	home := t.TempDir()
	call := setup(t, "HOME="+home)
	call.GitDir = filepath.Join(call.Dir, ".git")
	read := func() *git.Config {
		config, err := call.ReadConfig(t.Context())
		require.NoError(t, err)
		return config
	}
	snapshottest.Git(t, call.Dir, "config", "extensions.worktreeConfig", "true")
	snapshottest.Git(t, call.Dir, "config", "include.path", "near")
	snapshottest.Git(t, call.Dir, "config", "--add", "include.path", "~/far")

	for _, file := range [][2]string{
		{home, ".config/git/config"}, {home, ".gitconfig"}, {call.GitDir, "near"}, {home, "far"}, {call.GitDir, "config.worktree"},
	} {
		for _, value := range []string{"made", "edit"} {
			read()
			known := read()
			assert.Same(t, known, read(), "git is not asked again while nothing changes")
			snapshottest.Write(t, file[0], file[1], "[a]\nb = "+value+file[1])
			got, _ := read().Get("a.b")
			assert.Equal(t, value+file[1], got)
		}
	}

	t.Run("follows what is included only on a branch", func(t *testing.T) {
		snapshottest.Write(t, call.GitDir, "side", "[only]\nhere")
		require.NoError(t, call.Run(t.Context(), "config", "includeIf.onbranch:side.path", "side"))
		read()
		read()
		require.NoError(t, call.Run(t.Context(), "symbolic-ref", "HEAD", "refs/heads/side"))
		got, _ := read().Get("only.here")
		assert.Equal(t, "true", got)
	})
}

// plant names a program wherever a repository can. Each run of it adds a line to the file trace.
func plant(t *testing.T, dir, driver, trace string) {
	program := filepath.Join(t.TempDir(), "planted")
	script(t, program, fmt.Sprintf(`echo "$0 $*" >> %q; exit 1`, trace))
	for _, hook := range []string{"pre-commit", "post-commit", "post-checkout", "post-merge", "reference-transaction", "post-index-change"} {
		require.NoError(t, os.MkdirAll(filepath.Join(dir, ".git/hooks"), 0o755))
		require.NoError(t, os.Symlink(program, filepath.Join(dir, ".git/hooks", hook)))
	}
	snapshottest.Write(t, dir, ".git/info/attributes", fmt.Sprintf("* filter=%s diff=%[1]s merge=%[1]s\n", driver))
	snapshottest.Write(t, dir, ".git/included", strings.NewReplacer("RUN", program, "NAME", driver).Replace(`
[core]
fsmonitor = RUN fsmonitor
editor = RUN editor
pager = RUN pager
[filter "NAME"]
clean = RUN clean NAME
smudge = RUN smudge NAME
required = true
[diff "NAME"]
textconv = RUN textconv
command = RUN diff
[diff]
external = RUN external
[merge "NAME"]
driver = RUN merge
[commit]
gpgSign = true
[gpg]
program = RUN
[branch "main"]
mergeOptions = -S
[submodule]
recurse = true
[submodule "inner"]
ignore = none
`))
	snapshottest.Git(t, dir, "config", "include.path", "included")
}

func TestCallRunsNothingThatARepositoryNames(t *testing.T) {
	call, trace := setup(t), filepath.Join(t.TempDir(), "trace")
	inner := filepath.Join(call.Dir, "inner")
	snapshottest.Write(t, inner, "file", "a")
	snapshottest.Commit(t, inner)
	snapshottest.Write(t, call.Dir, ".gitmodules", "[submodule \"inner\"]\npath = inner\nurl = ./inner\nignore = none\n")
	snapshottest.Commit(t, call.Dir)
	call.GitDir, call.WorkTree = filepath.Join(call.Dir, ".git"), call.Dir
	for range 2 { // what was known of the config must not outlast a change to it
		require.NoError(t, call.Run(t.Context(), "status"))
	}
	plant(t, call.Dir, "Outer.x=y", trace)
	plant(t, inner, "inner", trace)
	snapshottest.Write(t, inner, "file", "b")
	run := func(verb string, args ...string) {
		t.Helper()
		assert.NoError(t, call.Run(t.Context(), verb, args...))
		ran, _ := os.ReadFile(trace)
		assert.Empty(t, string(ran), "git %s %v", verb, args)
		_ = os.Remove(trace)
	}

	run("checkout", "-b", "side")
	snapshottest.Write(t, call.Dir, "file", "one\n2\n3\n4\n5\n")
	run("status")
	run("diff")
	run("diff-index", "HEAD")
	run("ls-files", "--modified")
	run("add", "-A")
	run("commit", "-m", "side")
	run("checkout", "main")
	snapshottest.Write(t, call.Dir, "file", "1\n2\n3\n4\nfive\n")
	run("commit", "-a", "-m", "main")
	run("merge", "side")
	run("log", "-p")
	run("worktree", "add", filepath.Join(t.TempDir(), "linked"))
	merged, err := os.ReadFile(filepath.Join(call.Dir, "file"))
	require.NoError(t, err)
	assert.Equal(t, "one\n2\n3\n4\nfive\n", string(merged))

	snapshottest.Git(t, call.Dir, "ls-files")
	assert.FileExists(t, trace, "plain git runs what was planted")
}
