package isolation

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/workspace/snapshot"
	"baton/backend/workspace/snapshot/snapshottest"
)

func TestMerge(t *testing.T) {
	t.Parallel()

	t.Run("keeps what the user did before and meanwhile, and can be repeated", func(t *testing.T) {
		r := committed(t, files{"a b.txt": poem, "-rf": "x\n", "run.sh": "x\n", "旧.txt": poem + poem})
		r.write(r.dir, files{"a b.txt": verse("1", "before")})
		r.git(r.dir, "add", "-A")
		r.fill("1", Setup{})
		r.write(r.work(), files{"a b.txt": verse("1", "before", "5", "node"), "旧.txt": verse("2", "node") + poem})
		r.sh(r.work(), "rm -- -rf; chmod +x run.sh; ln -s run.sh link")
		r.write(r.dir, files{"a b.txt": verse("1", "before", "9", "meanwhile"), "run.sh": "y\n"})
		r.sh(r.dir, "mv 旧.txt 新.txt")
		index := r.read(filepath.Join(r.dir, ".git"))

		merged := r.merge()
		assert.Equal(t, files{
			"a b.txt": verse("1", "before", "5", "node", "9", "meanwhile"), "run.sh": "y\n", "link": "-> run.sh", "新.txt": verse("2", "node") + poem,
		}, r.read(r.dir))
		r.sh(r.dir, "test -x run.sh")
		assert.Equal(t, []string{"-rf", "a b.txt", "link", "run.sh", "新.txt"}, r.changed(merged.Span))
		assert.Equal(t, index, r.read(filepath.Join(r.dir, ".git")))
		assertRepeats(t, merged, r.merge())
		assert.Len(t, r.kept(), 5)
	})

	t.Run("reaches into a nested repository", func(t *testing.T) {
		r := committed(t, files{"a.txt": ""})
		r.write(r.dir, files{"sub/s.txt": "0"})
		snapshottest.Commit(t, filepath.Join(r.dir, "sub"))
		snapshottest.Commit(t, r.dir)
		r.fill("1", Setup{})
		assert.Empty(t, r.git(r.work(), "status", "--porcelain"))
		r.write(r.work(), files{"sub/s.txt": "1"})
		r.merge()
		assert.Equal(t, " M s.txt\n", r.git(filepath.Join(r.dir, "sub"), "status", "--porcelain"))
	})

	t.Run("a merge cut short is finished by the next", func(t *testing.T) {
		r := plain(t, files{"a.txt": "0", "b.txt": "0"})
		r.fill("1", Setup{})
		r.write(r.work(), files{"a.txt": "1", "b.txt": "1"})
		s, err := r.copy().load()
		require.NoError(t, err)
		merged := r.merge()
		done, err := r.copy().load()
		require.NoError(t, err)
		s.Landing = &landing{done.MergedAt, merged.Span, done.Settled}
		require.NoError(t, r.copy().save(s))
		r.write(r.dir, files{"b.txt": "0"})

		assertRepeats(t, merged, r.merge())
		assert.Equal(t, files{"a.txt": "1", "b.txt": "1"}, r.read(r.dir))
	})

	t.Run("what is not allowed stays out and is listed", func(t *testing.T) {
		r := plain(t, files{"docs/a.md": "a", "main.go": "m", "notes": "a file"})
		r.fill("1", Setup{})
		r.sh(r.work(), "echo b > docs/a.md; rm main.go notes; mkdir notes; touch notes/n.md secret.go")
		merged, err := r.copy().Merge(t.Context(), MergeOptions{Owner: owner, Allows: func(path string) bool { return strings.HasSuffix(path, ".md") }})
		require.NoError(t, err)
		assert.Equal(t, []string{"main.go", "notes", "notes/n.md", "secret.go"}, merged.Refused)
		assert.Equal(t, files{"docs/a.md": "b\n", "main.go": "m", "notes": "a file"}, r.read(r.dir))
	})

	t.Run("a file that the node has made ignored is not deleted", func(t *testing.T) {
		r := plain(t, files{"data/a.csv": "a"})
		r.fill("1", Setup{})
		r.write(r.work(), files{".gitignore": "data/\n"})
		r.merge()
		assert.Equal(t, files{"data/a.csv": "a", ".gitignore": "data/\n"}, r.read(r.dir))
	})

	t.Run("a forced file replaces the ignored one of an earlier run, on every visit", func(t *testing.T) {
		r := plain(t, files{".gitignore": "out/\n", "out/report.md": "old\n"})
		for _, visit := range []string{"1", "2"} {
			r.fill(visit, Setup{})
			r.write(r.work(), files{"out/report.md": visit, "out/scratch": visit})
			assert.Equal(t, []string{"out/report.md"}, r.changed(r.merge("out/*.md").Span))
			assert.Equal(t, files{".gitignore": "out/\n", "out/report.md": visit}, r.read(r.dir))
		}
	})

	t.Run("an ignored file that came with the snapshot is not the node's change", func(t *testing.T) {
		r := plain(t, files{".gitignore": "out/\n", "out/plan.md": "plan\n"})
		require.NoError(t, r.copy().Fill(t.Context(), FillOptions{Owner: owner, Visit: "1", From: r.take("out")}))
		assert.Equal(t, "plan\n", r.read(r.work())["out/plan.md"])
		assert.Empty(t, r.kept("out"))
	})

	t.Run("the set-up's changes stay behind, unless the node builds on them", func(t *testing.T) {
		r := plain(t, files{"config": poem})
		r.fill("1", Setup{Commands: []string{"echo local >> config; echo a > lock; echo x > stamp"}})
		r.write(r.work(), files{"config": verse("1", "node") + "local\n", "lock": "a\nb\n"})
		r.merge()
		assert.Equal(t, files{"config": verse("1", "node"), "lock": "a\nb\n"}, r.read(r.dir))
	})

	t.Run("runs nothing that a repository's config names", func(t *testing.T) {
		r := committed(t, files{"a.txt": poem, "app/b.txt": poem, ".gitattributes": "* filter=x merge=x diff=x\n"})
		root, proof := r.dir, filepath.Join(t.TempDir(), "ran")
		plant := func(dir string) {
			for _, key := range []string{"filter.x.clean", "filter.x.smudge", "merge.x.driver", "diff.x.textconv", "core.fsmonitor"} {
				r.git(dir, "config", key, "touch '"+proof+"'; cat")
			}
			r.sh(dir, `mkdir -p .git/hooks; for h in post-index-change post-checkout reference-transaction; do printf '#!/bin/sh\ntouch "`+proof+`"' > .git/hooks/$h; chmod +x .git/hooks/$h; done`)
		}
		plant(root)
		r.open(filepath.Join(root, "app"))
		_, err := Propose(t.Context(), r.project)
		require.NoError(t, err)
		r.fill("1", Setup{})
		plant(filepath.Dir(r.work()))
		r.write(r.work(), files{"b.txt": verse("1", "node")})
		r.write(r.dir, files{"b.txt": verse("9", "user")})
		r.merge()
		r.fill("2", Setup{})
		assert.NoFileExists(t, proof)
		r.git(root, "status")
		assert.FileExists(t, proof, "plain git does run them")
	})
}

func TestConflict(t *testing.T) {
	t.Parallel()
	clash := func(t *testing.T) *rig {
		t.Helper()
		r := plain(t, files{"a.txt": poem, "other.txt": "0\n"})
		r.fill("1", Setup{Commands: []string{"touch stamp"}})
		r.write(r.work(), files{"a.txt": verse("1", "first", "5", "node"), "new.txt": "n\n"})
		r.write(r.dir, files{"a.txt": verse("5", "user", "9", "last"), "other.txt": "1\n"})
		r.conflict("a.txt")
		return r
	}
	settled := func(line string) files {
		return files{"a.txt": verse("1", "first", "5", line, "9", "last"), "other.txt": "1\n", "new.txt": "n\n"}
	}

	t.Run("rebases the copy, and holds until a person has edited the markers away", func(t *testing.T) {
		r := clash(t)
		marked := settled("<<<<<<< in the project\nuser\n=======\nnode\n>>>>>>> in this copy")
		marked["stamp"] = ""
		assert.Equal(t, marked, r.read(r.work()))
		assert.Equal(t, []string{"a.txt", "new.txt"}, r.kept())
		r.conflict("a.txt")

		r.sh(r.work(), "mv a.txt moved.txt")
		r.conflict("moved.txt")
		r.sh(r.work(), "grep -v 'in th' moved.txt > a.txt; rm moved.txt")
		r.conflict("a.txt")

		r.write(r.work(), settled("both"))
		r.merge()
		assert.Equal(t, settled("both"), r.read(r.dir))
	})

	for side, line := range map[Side]string{Ours: "user", Theirs: "node"} {
		t.Run("picking "+string(side)+" keeps the rest of both", func(t *testing.T) {
			r := clash(t)
			_, err := r.project.Take(t.Context(), snapshot.TakeOptions{Owner: "other"})
			require.NoError(t, err)
			require.NoError(t, r.vault.Forget(t.Context(), "other"), "it prunes whatever no owner keeps")
			require.NoError(t, r.copy().Resolve(t.Context(), side))
			require.NoError(t, r.copy().Resolve(t.Context(), side))
			r.merge()
			assert.Equal(t, settled(line), r.read(r.dir))
		})

		t.Run("picking "+string(side)+" settles binary, deleted and file-or-folder conflicts", func(t *testing.T) {
			r := plain(t, files{"b.bin": "\x00", "mine": "0", "yours": "0"})
			r.fill("1", Setup{})
			r.sh(r.work(), `printf '\0node' > b.bin; rm mine; echo node > yours; echo node > x; mkdir y; echo node > y/z`)
			r.sh(r.dir, `printf '\0user' > b.bin; echo user > mine; rm yours; mkdir x; echo user > x/z; echo user > y`)
			want := map[Side]files{Ours: r.read(r.dir), Theirs: r.read(r.work())}[side]
			for range 2 {
				r.conflict("b.bin", "mine", "x", "x/z", "y", "y/z", "yours")
			}
			require.NoError(t, r.copy().Resolve(t.Context(), side))
			r.merge()
			assert.Equal(t, want, r.read(r.dir))
		})
	}

	t.Run("picking a side keeps what was edited by hand", func(t *testing.T) {
		r := clash(t)
		r.sh(r.work(), "echo hand >> a.txt")
		assert.ErrorContains(t, r.copy().Resolve(t.Context(), "mine"), "choose ours or theirs")
		require.NoError(t, r.copy().Resolve(t.Context(), Theirs))
		r.merge()
		assert.Equal(t, settled("node")["a.txt"]+"hand\n", r.read(r.dir)["a.txt"])
	})

	t.Run("comes back if the user changes the same line again", func(t *testing.T) {
		r := clash(t)
		require.NoError(t, r.copy().Resolve(t.Context(), Theirs))
		r.write(r.dir, files{"a.txt": verse("5", "again", "9", "last")})
		r.conflict("a.txt")
		require.NoError(t, r.copy().Resolve(t.Context(), Ours))
		r.merge()
		assert.Equal(t, settled("again"), r.read(r.dir))
	})

	t.Run("a link that the rebase brings is turned to the copy, and does not come back", func(t *testing.T) {
		r := plain(t, files{"a.txt": "0\n"})
		r.fill("1", Setup{})
		r.write(r.work(), files{"a.txt": "node\n"})
		r.write(r.dir, files{"a.txt": "user\n"})
		require.NoError(t, os.Symlink(r.dir+"/a.txt", filepath.Join(r.dir, "link")))
		r.conflict("a.txt")
		assert.Equal(t, "-> a.txt", r.read(r.work())["link"])
		require.NoError(t, r.copy().Resolve(t.Context(), Theirs))
		assert.Equal(t, []string{"a.txt"}, r.changed(r.merge().Span))
	})
}

func assertRepeats(t *testing.T, first, again Merged) {
	t.Helper()
	assert.NotZero(t, again.Earlier)
	first.Earlier = again.Earlier
	assert.Equal(t, first, again)
}
