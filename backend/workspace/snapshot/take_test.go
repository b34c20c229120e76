//go:build unix

package snapshot_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"baton/backend/workspace/git"
	"baton/backend/workspace/snapshot"
	"baton/backend/workspace/snapshot/snapshottest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// sparse makes a file that takes no room on the disk.
func (f *fixture) sparse(name string, size int64) {
	f.write(name, "")
	require.NoError(f, os.Truncate(f.path(name), size))
}

// unprivileged runs test as a user to whom permissions apply.
func unprivileged(t *testing.T, test func()) {
	snapshottest.Alone(t, func() {
		if os.Getuid() == 0 {
			require.NoError(t, syscall.Setuid(65534))
		}
		test()
	})
}

func TestTake(t *testing.T) {
	t.Run("lists what changed, with sizes and contents", func(t *testing.T) {
		f := setup(t, "same", "edited", "a/deleted")
		span := f.span(func() { f.write("edited", "new text"); f.remove("a"); f.add("b/added") })
		require.Equal(t, []string{"-a/deleted", "+b/added", "~edited"}, f.summary(span))
		edited := f.changes(span)[2]
		assert.Equal(t, []int64{6, 8}, []int64{edited.Before.Size, edited.After.Size})
		assert.Equal(t, []string{"edited", "new text"}, []string{f.content(edited.Before), f.content(edited.After)})
		assert.Equal(t, span.To, f.take())
	})

	t.Run("works from and to an empty folder", func(t *testing.T) {
		f := setup(t)
		filled := f.span(func() { f.add("a/b") })
		assert.Equal(t, []string{"+a/b"}, f.summary(filled))
		f.undo(filled)
		assert.Equal(t, filled.From, f.take())
	})

	t.Run("notices an edit that keeps the size and the time", func(t *testing.T) {
		f := setup(t)
		previous := f.take()
		for i := range 10 {
			f.write("file", fmt.Sprint(i))
			require.NoError(t, os.Chtimes(f.path("file"), time.Time{}, time.Unix(1e9, 0)))
			span := snapshot.Span{From: previous, To: f.take()}
			require.Equal(t, fmt.Sprint(i), f.content(f.changes(span)[0].After))
			previous = span.To
		}
	})

	t.Run("sees inside submodules and nested repositories, also new and empty ones", func(t *testing.T) {
		f, library := setup(t, "top"), setup(t, "lib.go", "tracked.log")
		snapshottest.Commit(t, library.dir)
		f.write(".gitignore", "*.log\n")
		snapshottest.Commit(t, f.dir)
		f.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.dir, "module")
		span := f.span(func() {
			f.git("init", "-q", "nested")
			f.add("module/lib.go", "module/tracked.log", "module/other.log", "nested/new")
		})
		assert.Equal(t, []string{"~module/lib.go", "~module/tracked.log", "+nested/new"}, f.summary(span))
	})

	t.Run("leaves the user's repository as it was, and needs nothing from it", func(t *testing.T) {
		f := setup(t, "file", "x.log")
		f.write(".gitignore", "*.log\n")
		snapshottest.Commit(t, f.dir)
		before := f.state(".git")
		span := f.span(func() { f.write("file", "edited") })
		f.undo(f.undo(span))
		assert.Equal(t, before, f.state(".git"))
		f.remove(".git")
		f.undo(span)
		assert.Equal(t, "file", f.read("file"))
	})

	t.Run("passes over sockets and FIFOs", func(t *testing.T) {
		f := setup(t, "file")
		require.NoError(t, syscall.Mkfifo(f.path("fifo"), 0o600))
		require.NoError(t, syscall.Mkfifo(f.path(".gitattributes"), 0o600))
		t.Chdir(f.dir)
		listener, err := net.Listen("unix", "socket")
		require.NoError(t, err)
		defer listener.Close()
		assert.Equal(t, []string{"file"}, f.files(f.take()))
	})

	t.Run("copes with files that vanish or change kind while it reads", func(t *testing.T) {
		f := setup(t, "stays", "vanishes", "folder/file", "becomes-fifo", "becomes-folder")
		meddle := sync.OnceFunc(func() {
			for _, name := range []string{"vanishes", "folder", "becomes-fifo", "becomes-folder"} {
				f.remove(name)
			}
			assert.NoError(t, syscall.Mkfifo(f.path("becomes-fifo"), 0o600))
			f.add("becomes-folder/file")
		})
		id, err := f.project.Take(t.Context(), snapshot.TakeOptions{Owner: owner, Progress: func(int, int) { meddle() }})
		require.NoError(t, err)
		assert.NotContains(t, f.files(id), "vanishes")
		assert.Equal(t, []string{"becomes-folder/file", "stays"}, f.files(f.take()))
	})

	t.Run("reports its progress from none to all", func(t *testing.T) {
		f := setup(t, "a", "b", "c")
		var heard [][2]int
		_, err := f.project.Take(t.Context(), snapshot.TakeOptions{Owner: owner, Progress: func(done, total int) {
			heard = append(heard, [2]int{done, total})
		}})
		require.NoError(t, err)
		assert.Equal(t, [][2]int{{0, 3}, {3, 3}}, [][2]int{heard[0], heard[len(heard)-1]})
	})

	t.Run("lists a 1 GB file without storing it, and never destroys it", func(t *testing.T) {
		f := setup(t, "grows")
		f.sparse("big", 1<<30)
		f.sparse("untouched", 1<<30)
		span := f.span(func() { f.sparse("big", 1<<30+1); f.sparse("grows", 1<<30); f.sparse("new", 1<<30) })
		require.Equal(t, []string{"~big", "~grows", "+new"}, f.summary(span))
		big := f.changes(span)[0].After
		assert.True(t, big.Omitted)
		assert.EqualValues(t, 1<<30+1, big.Size)
		assert.Less(t, f.size(), int64(1<<20))

		plan := f.plan(span)
		assert.Equal(t, []snapshot.Step{
			{Path: "big", Action: "restore", Unrestorable: true},
			{Path: "grows", Action: "restore", Unrestorable: true},
			{Path: "new", Action: "delete", Unrestorable: true},
		}, plan.Steps)
		_, err := f.apply(plan, true)
		require.NoError(t, err)
		assert.Equal(t, span.To, f.take())
	})

	t.Run("takes nothing unreadable for deleted", func(t *testing.T) {
		unprivileged(t, func() {
			f := setup(t, "secret", "shut/file")
			span := f.span(func() { f.chmod("secret", 0); f.chmod("shut", 0) })
			f.chmod("shut", 0o755)
			require.Equal(t, []string{"~secret"}, f.summary(span))
			assert.True(t, f.changes(span)[0].After.Omitted)
			f.chmod("secret", 0o644)
			assert.Equal(t, span.From, f.take())
		})
	})

	t.Run("never captures Baton's directories, but works in a project inside one", func(t *testing.T) {
		f := setup(t, "file", "state/db", "data/copies/one/file")
		f.vault = snapshot.NewVault(f.path("data/snapshots"), []string{f.path("data"), f.path("state")}, func() []string { return f.env })
		f = f.in(f.dir)
		assert.Equal(t, []string{"file"}, f.files(f.take("data", "state/db")))
		inner := f.in(f.path("data/copies/one"))
		assert.Equal(t, []string{"file"}, inner.files(inner.take()))
		_, err := f.in(f.path("data")).project.Take(t.Context(), snapshot.TakeOptions{Owner: owner})
		assert.ErrorContains(t, err, "one of Baton's own folders")
	})

	t.Run("recovers from a damaged index", func(t *testing.T) {
		f := setup(t, "file")
		id := f.take()
		indexes, err := filepath.Glob(filepath.Join(f.data, "*.git/indexes/*"))
		require.NoError(t, err)
		require.NotEmpty(t, indexes)
		for _, index := range indexes {
			require.NoError(t, os.Truncate(index, 100))
		}
		assert.Equal(t, id, f.take())
	})

	t.Run("needs git", func(t *testing.T) {
		_, err := snapshot.NewVault(t.TempDir(), nil, func() []string { return nil }).Project(t.TempDir())
		assert.ErrorIs(t, err, snapshot.ErrNoGit)
	})
}

func TestIgnoreRules(t *testing.T) {
	t.Run("are git's own in a subfolder of a repository, and in a copy of that", func(t *testing.T) {
		names := strings.Fields(`plain a.log keep.log tracked.log gen/x deep/gen/x built/tracked built/x only/x deep/only/x
			a.tmp deep/a.tmp by-exclude by-global wanted.bak a.bak cache/x deep/cache/x in/deep/x in/x local/x :odd.log`)
		repo := setup(t)
		repo.git("init", "-q")
		require.NoError(t, os.MkdirAll(repo.path("apps/we[b]"), 0o755))
		f, copied := repo.in(repo.path("apps/we[b]")), repo.in(t.TempDir())
		for _, side := range []*fixture{f, copied} {
			side.add(names...)
			side.write(".gitignore", "!wanted.bak\nlocal/\n")
		}
		home := strings.TrimPrefix(f.env[1], "HOME=")
		snapshottest.Write(t, home, ".gitconfig", "[core]\nexcludesFile = ~/ignores\n")
		snapshottest.Write(t, home, "ignores", "by-global\n*.bak\n")
		repo.write(".git/info/exclude", "apps/*/by-exclude\n")
		repo.write(".gitignore", "\ufeff*.log\r\n/plain\r\napps/we\\[b\\]/gen/ \r\nbuilt/\r\n**/cache/\r\n/[!x]pps/**/deep/a.tmp\r\nother/*/a.tmp\r\n")
		repo.write("apps/.gitignore", "!keep.log\n*/only\n**/in/deep/**\n")
		f.git("add", "-f", "tracked.log", "built/tracked")

		want := git.Fields([]byte(snapshottest.Git(t, f.dir, "-c", "core.excludesFile="+home+"/ignores", "ls-files", "-zco", "--exclude-standard")))
		require.Len(t, want, 10)
		assert.ElementsMatch(t, want, f.files(f.take()))
		copied.project = f.project.At(copied.dir)
		assert.Equal(t, f.take(), copied.take())
	})

	t.Run("hold in a linked worktree", func(t *testing.T) {
		main := setup(t, "tracked.log")
		snapshottest.Commit(t, main.dir)
		main.write(".git/info/exclude", "*.log\n")
		f := main.in(t.TempDir())
		main.git("worktree", "add", "-q", "--detach", f.dir)
		f.add("other.log", "new")
		assert.Equal(t, []string{"new", "tracked.log"}, f.files(f.take()))
	})

	t.Run("hold in a plain folder, with the user's default global ones", func(t *testing.T) {
		f := setup(t, "file", "a.log", "a.swp")
		f.write(".gitignore", "*.log")
		snapshottest.Write(t, strings.TrimPrefix(f.env[1], "HOME="), ".config/git/ignore", "*.swp")
		assert.Equal(t, []string{".gitignore", "file"}, f.files(f.take()))
	})

	t.Run("of a repository that ignores the whole project do not count", func(t *testing.T) {
		home := setup(t, "project/file")
		home.write(".gitignore", "*\n")
		home.git("init", "-q")
		f := home.in(home.path("project"))
		assert.Equal(t, []string{"file"}, f.files(f.take()))
	})

	t.Run("follow a file that starts to be tracked", func(t *testing.T) {
		f := setup(t, "a.log")
		f.write(".gitignore", "*.log")
		snapshottest.Commit(t, f.dir)
		assert.NotContains(t, f.files(f.take()), "a.log")
		f.git("add", "-f", "a.log")
		assert.Contains(t, f.files(f.take()), "a.log")
	})

	t.Run("give way to forced files, folders and patterns", func(t *testing.T) {
		f := setup(t, "out/old", "node_modules/x.js", "gen/a.map")
		f.write(".gitignore", "out\nnode_modules\ngen\nsite\n*.js\n")
		span := f.span(func() { f.add("out/[id].md", "out/other", "gen/deep/a.css", "site/a/b", "top.js") },
			"./out/[id].md", "gen/**/*.css", "site/", "**/*.js")
		assert.Equal(t, []string{"+gen/deep/a.css", "+out/[id].md", "+site/a/b", "+top.js"}, f.summary(span))
		assert.NotContains(t, f.files(span.To), "node_modules/x.js")
	})

	for name, c := range map[string]struct{ before, after, forceBefore, forceAfter string }{
		"becomes ignored":         {after: "data\n.env"},
		"stops being ignored":     {before: "data\n.env"},
		"is forced only at first": {before: "data\n.env", after: "data\n.env", forceBefore: ".env data/x"},
		"is forced only at last":  {before: "data\n.env", after: "data\n.env", forceAfter: ".env data/x"},
	} {
		t.Run("do not cost the user a file that "+name, func(t *testing.T) {
			f := setup(t, ".env", "data/x")
			f.write(".gitignore", c.before)
			before := f.state(".")
			span := snapshot.Span{From: f.take(strings.Fields(c.forceBefore)...)}
			f.write(".gitignore", c.after)
			span.To = f.take(strings.Fields(c.forceAfter)...)
			for _, line := range f.summary(span) {
				assert.Equal(t, "~", line[:1], line)
			}
			_, err := f.apply(f.plan(span), true)
			require.NoError(t, err)
			assert.Equal(t, before, f.state("."))
		})
	}
}

func TestSurvey(t *testing.T) {
	survey := func(f *fixture) snapshot.Survey {
		found, err := f.project.Survey(f.Context())
		require.NoError(f, err)
		return found
	}

	t.Run("counts what would be stored, until there is a snapshot", func(t *testing.T) {
		f := setup(t, "a/12", "ignored")
		f.write(".gitignore", "ignored")
		f.sparse("big", 10<<30)
		assert.Equal(t, snapshot.Survey{Files: 3, Bytes: 11}, survey(f))
		f.take()
		assert.Zero(t, survey(f))
	})

	t.Run("stops once the project is too large", func(t *testing.T) {
		f := setup(t, "deeper/file")
		for i := range 41 {
			f.sparse(fmt.Sprint(i), snapshot.MaxFileSize)
		}
		assert.Equal(t, snapshot.Survey{Files: 41, Bytes: 41 * snapshot.MaxFileSize, TooLarge: true}, survey(f))
	})

	t.Run("ends with its context", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := setup(t, "file").project.Survey(ctx)
		assert.ErrorIs(t, err, context.Canceled)
	})
}
