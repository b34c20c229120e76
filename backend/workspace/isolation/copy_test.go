package isolation

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/workspace/snapshot"
)

func TestFill(t *testing.T) {
	t.Parallel()

	t.Run("git shows the user's edits against their HEAD, and writes only to the copy", func(t *testing.T) {
		r := committed(t, files{"a.txt": "one\n", "-gone 文.txt": "x\n", ".gitignore": "*.log\n"})
		r.git(r.dir, "remote", "add", "origin", r.dir)
		r.git(r.dir, "tag", "v1")
		r.sh(r.dir, "echo two > a.txt; rm -- '-gone 文.txt'; echo new > new.txt; echo x > debug.log")
		users := r.read(filepath.Join(r.dir, ".git"))
		r.fill("1", Setup{})

		assert.Equal(t, files{"a.txt": "two\n", "new.txt": "new\n", ".gitignore": "*.log\n"}, r.read(r.work()))
		for _, args := range [][]string{{"status", "-sb"}, {"diff"}, {"log"}, {"describe", "--tags"}} {
			assert.Equal(t, r.git(r.dir, append([]string{"--no-optional-locks"}, args...)...), r.git(r.work(), args...))
		}
		assert.Empty(t, r.git(r.work(), "remote"))
		r.git(r.work(), "commit", "-qam", "Work")
		r.git(r.work(), "branch", "other")
		r.git(r.work(), "gc", "-q", "--prune=now")
		now := r.read(filepath.Join(r.dir, ".git"))
		delete(users, "index") // git diff refreshes it
		delete(now, "index")
		assert.Equal(t, users, now)
		assert.Empty(t, r.kept())
	})

	t.Run("a subfolder has the rest of its repository around it", func(t *testing.T) {
		r := committed(t, files{"go.mod": "module m\n", "old.txt": "", ".gitignore": "*.log\n", "apps/web/a.txt": "one\n"})
		root := r.dir
		r.open(filepath.Join(root, "apps", "web"))
		r.write(r.dir, files{"a.txt": "two\n"})
		r.fill("1", Setup{})
		assert.Equal(t, " M apps/web/a.txt\n", r.git(r.work(), "status", "--porcelain"))
		assert.FileExists(t, filepath.Join(r.work(), "../../go.mod"))

		r.write(r.work(), files{"b.txt": "b\n", "x.log": "", "../../go.mod": "changed\n"})
		assert.Equal(t, []string{"b.txt"}, r.changed(r.merge().Span))
		assert.Equal(t, "module m\n", r.read(root)["go.mod"])

		r.git(root, "rm", "-q", "old.txt")
		r.git(root, "commit", "-qam", "Next")
		r.fill("2", Setup{})
		assert.Equal(t, "?? apps/web/b.txt\n", r.git(r.work(), "status", "--porcelain"))
	})

	t.Run("a linked worktree keeps its branch", func(t *testing.T) {
		r := committed(t, files{"a.txt": "one\n"})
		linked := filepath.Join(t.TempDir(), "linked")
		r.git(r.dir, "worktree", "add", "-q", "-b", "side", linked)
		r.open(linked)
		r.fill("1", Setup{})
		assert.Equal(t, "## side\n", r.git(r.work(), "status", "-sb"))
		assert.DirExists(t, filepath.Join(r.work(), ".git"))
	})

	t.Run("a detached HEAD stays so, and the user's settings come along as they are", func(t *testing.T) {
		r := committed(t, files{"a.txt": "one\n"})
		r.git(r.dir, "checkout", "-q", "--detach")
		r.git(r.dir, "config", "core.attributesFile", "a \"b\" \\ ; # c\nd")
		r.fill("1", Setup{})
		for _, args := range [][]string{{"status", "-sb"}, {"rev-parse", "HEAD"}, {"config", "core.attributesFile"}} {
			assert.Equal(t, r.git(r.dir, args...), r.git(r.work(), args...))
		}
	})

	t.Run("a plain folder gets a repository that shows the node's changes", func(t *testing.T) {
		r := plain(t, files{"a.txt": "one\n"})
		r.fill("1", Setup{})
		r.write(r.work(), files{"a.txt": "two\n"})
		assert.Contains(t, r.git(r.work(), "diff"), "-one\n+two\n")
		assert.NoDirExists(t, filepath.Join(r.dir, ".git"))
	})

	t.Run("bytes and modes are exact whatever the attributes say, and a file too large is absent", func(t *testing.T) {
		r := plain(t, files{".gitattributes": "* text eol=crlf ident\n", "a.txt": "$Id$\nmixed\r\n", "run.sh": "", "large": ""})
		r.sh(r.dir, "chmod +x run.sh")
		want := r.read(r.dir)
		delete(want, "large")
		require.NoError(t, os.Truncate(filepath.Join(r.dir, "large"), 1<<30))
		r.fill("1", Setup{})
		assert.Equal(t, want, r.read(r.work()))
		r.sh(r.work(), "test -x run.sh && test ! -e large")
		assert.Empty(t, r.changed(r.merge().Span))
	})

	t.Run("no link leads back to the project", func(t *testing.T) {
		r := committed(t, files{"src/a.txt": "one\n"})
		elsewhere := t.TempDir()
		require.NoError(t, os.Symlink(r.dir, filepath.Join(elsewhere, "door")))
		for link, target := range (files{
			"absolute": r.dir + "/src", "dangling": r.dir + "/src/later.txt", "above": filepath.Dir(r.dir),
			"roundabout": elsewhere + "/door/src", "climbing": strings.Repeat("../", 40) + r.dir[1:] + "/src",
			"chained": "absolute", "repo": r.dir + "/.git", "away": elsewhere + "/file",
		}) {
			require.NoError(t, os.Symlink(target, filepath.Join(r.dir, link)))
		}
		before := r.read(r.dir)
		r.fill("1", Setup{Commands: []string{"ln -s '" + r.dir + "/src' installed; ln '" + r.dir + "/src/a.txt' hard"}})
		assert.Empty(t, r.kept())
		assert.Equal(t, "-> absolute", r.read(r.work())["chained"])
		assert.Equal(t, before["away"], r.read(r.work())["away"])

		r.sh(r.work(), `for l in absolute roundabout climbing chained installed above/my*/src repo; do echo "$l" >> "$l/a.txt"; done; echo x > dangling; echo x > hard`)
		assert.Equal(t, before, r.read(r.dir))
		assert.NoFileExists(t, filepath.Join(r.dir, ".git", "a.txt"))
		assert.Equal(t, []string{"hard", "src/a.txt", "src/later.txt"}, r.changed(r.merge().Span))
	})

	t.Run("a retry keeps the work, and a new visit keeps only what was installed", func(t *testing.T) {
		r := committed(t, files{"a.txt": "one\n", ".gitignore": "deps/\n.env\n"})
		r.write(r.dir, files{".env": "KEY=1\n"})
		setup := Setup{Files: []string{".env", "removed.env"}, Commands: []string{"mkdir -p deps; echo run >> deps/log; echo x > generated.txt"}}
		assert.False(t, r.copy().Filled("1"))
		r.fill("1", setup)
		r.write(r.work(), files{"work.txt": "w\n"})
		r.write(r.dir, files{"a.txt": "two\n", ".env": "KEY=2\n"})

		r.fill("1", setup)
		assert.True(t, r.copy().Filled("1"))
		assert.Equal(t, []string{"work.txt"}, r.kept())

		r.fill("2", setup)
		assert.False(t, r.copy().Filled("1"))
		assert.Equal(t, files{"a.txt": "two\n", ".gitignore": "deps/\n.env\n", ".env": "KEY=2\n", "deps/log": "run\nrun\n", "generated.txt": "x\n"}, r.read(r.work()))
		assert.Empty(t, r.kept())
	})

	t.Run("a failed set-up leaves it unfilled, and the next try finishes", func(t *testing.T) {
		r := plain(t, files{"a.txt": "one\n"})
		err := r.copy().Fill(t.Context(), FillOptions{
			Owner: owner, Visit: "1", From: r.take(), Setup: Setup{Commands: []string{"make deps"}},
			Run: func(_ context.Context, dir, _ string) error {
				r.write(dir, files{"half.txt": ""})
				return errors.New("no network")
			},
		})
		assert.ErrorContains(t, err, "`make deps` failed")
		_, err = r.copy().Merge(t.Context(), MergeOptions{Owner: owner})
		assert.ErrorContains(t, err, "never filled")
		r.fill("1", Setup{})
		assert.Equal(t, r.read(r.dir), r.read(r.work()))
	})

	t.Run("a link in place of the copy or its .git is not followed", func(t *testing.T) {
		r := committed(t, files{"a.txt": "one\n"})
		r.fill("1", Setup{})
		before := r.read(r.dir)
		r.sh(r.work(), "rm -rf .git; ln -s '"+r.dir+"/.git' .git")
		r.fill("2", Setup{})
		require.NoError(t, errors.Join(os.RemoveAll(r.work()), os.Symlink(r.dir, r.work())))
		assert.False(t, r.copy().Filled("2"))
		r.fill("2", Setup{Commands: []string{"echo x > made.txt"}})
		assert.Equal(t, before, r.read(r.dir))
		assert.Empty(t, r.git(r.dir, "status", "--porcelain"))
	})
}

func TestRemove(t *testing.T) {
	t.Parallel()
	remove := func(r *rig) snapshot.Span {
		span, err := r.copy().Remove(r.Context(), owner)
		require.NoError(r, err)
		assert.NoDirExists(r, r.work())
		return span
	}

	t.Run("unmerged work can be landed later, untracked and forced files included", func(t *testing.T) {
		r := committed(t, files{"a.txt": poem, ".gitignore": "out/\n"})
		r.fill("1", Setup{})
		r.write(r.work(), files{"a.txt": verse("1", "node"), "new 文.txt": "n\n", "out/report.md": "r\n"})
		r.kept("out/report.md")
		span := remove(r)
		assert.Equal(t, span, remove(r))

		r.write(r.dir, files{"a.txt": verse("9", "user")})
		merged, err := Land(t.Context(), r.project, span, MergeOptions{Owner: owner})
		require.NoError(t, err)
		assert.Equal(t, []string{"a.txt", "new 文.txt", "out/report.md"}, r.changed(merged.Span))
		assert.Equal(t, verse("1", "node", "9", "user"), r.read(r.dir)["a.txt"])
	})

	t.Run("a merged copy leaves nothing, and nothing outside it is deleted", func(t *testing.T) {
		r := committed(t, files{"a.txt": "one\n", ".gitignore": "cache/\n"})
		r.fill("1", Setup{})
		r.sh(r.work(), "echo two > a.txt; mkdir -p cache/mod; ln -s '"+r.dir+"' cache/mod/out; chmod -R a-w cache")
		r.merge()
		assert.Zero(t, remove(r))
		assert.NoDirExists(t, r.copy().home)
		assert.Equal(t, "two\n", r.read(r.dir)["a.txt"])
		assert.Zero(t, remove(r))
	})

	t.Run("an open conflict is met again on landing, which then changes nothing", func(t *testing.T) {
		r := plain(t, files{"a.txt": poem, "b.bin": "\x00", "c.txt": poem})
		r.fill("1", Setup{})
		r.write(r.work(), files{"a.txt": verse("5", "node"), "b.bin": "\x00node", "c.txt": verse("5", "node"), "d.txt": ""})
		r.write(r.dir, files{"a.txt": verse("5", "user"), "b.bin": "\x00user", "c.txt": verse("5", "user")})
		r.conflict("a.txt", "b.bin", "c.txt")
		r.sh(r.work(), "echo node > c.txt")
		kept, err := r.copy().Keep(t.Context(), owner, nil)
		require.NoError(t, err)
		before := r.read(r.dir)

		for _, span := range []snapshot.Span{kept, remove(r)} {
			_, err := Land(t.Context(), r.project, span, MergeOptions{Owner: owner})
			assert.Equal(t, &Conflict{Paths: []string{"a.txt", "b.bin"}}, err)
			assert.Equal(t, before, r.read(r.dir))
		}
	})

	t.Run("a file too large for a snapshot is merged if it is new, and otherwise neither merged nor deleted", func(t *testing.T) {
		r := plain(t, files{"small.bin": "small"})
		r.fill("1", Setup{})
		r.write(r.work(), files{"out/film.mp4": "film"})
		for _, name := range []string{"out/film.mp4", "small.bin"} {
			require.NoError(t, os.Truncate(filepath.Join(r.work(), name), snapshot.MaxFileSize+1))
		}
		merged := r.merge()
		assert.Equal(t, []string{"small.bin"}, merged.Skipped)
		assert.Equal(t, []string{"out/film.mp4"}, r.changed(merged.Span))
		assert.Empty(t, r.changed(snapshot.Span{From: merged.Span.To, To: r.take()}))
		r.sh(r.work(), "cmp out/film.mp4 '"+r.dir+"/out/film.mp4'")

		_, err := r.copy().Remove(t.Context(), owner)
		assert.ErrorContains(t, err, `"small.bin"`)
		assert.FileExists(t, filepath.Join(r.work(), "small.bin"))
	})
}
