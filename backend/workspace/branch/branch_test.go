package branch

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/workspace/git"
	"baton/backend/workspace/snapshot"
	"baton/backend/workspace/snapshot/snapshottest"
)

const (
	name = "baton/修复"
	poem = "1\n2\n3\n4\n5\n6\n7\n8\n9\n"
)

type files = map[string]string

// verse is the poem with some lines replaced.
func verse(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(poem) }

// rig is a repository on the branch trunk.
type rig struct {
	testing.TB
	dir     string
	vault   *snapshot.Vault
	options CreateOptions
}

func setup(tb testing.TB, content files) *rig {
	env, data := snapshottest.Env(tb), tb.TempDir()
	program, err := git.Find(env)
	require.NoError(tb, err)
	r := &rig{TB: tb, dir: filepath.Join(tb.TempDir(), "my 项目")}
	r.vault = snapshot.NewVault(filepath.Join(data, "snapshots"), []string{data}, func() []string { return env })
	r.options = CreateOptions{Git: program, Owner: "execution", Name: name, Home: filepath.Join(data, "branch")}
	r.write(r.dir, content)
	snapshottest.Commit(tb, r.dir)
	r.git(r.dir, "branch", "-m", "trunk")
	r.open(r.dir)
	return r
}

func (r *rig) open(dir string) {
	project, err := r.vault.Project(dir)
	require.NoError(r, err)
	r.options.Project = project
}

func (r *rig) create(fromEdits bool) string {
	r.options.FromEdits = fromEdits
	b, err := Create(r.Context(), r.options)
	require.NoError(r, err)
	return b.Dir()
}

// branch is a new value each time, as it would be in a new process.
func (r *rig) branch() *Branch {
	b, err := Open(r.options.Git, r.options.Project, r.options.Home)
	require.NoError(r, err)
	return b
}

func (r *rig) commit() string {
	r.Helper()
	id, err := r.branch().Commit(r.Context(), "-Do the work")
	require.NoError(r, err)
	return id
}

func (r *rig) merge() Outcome {
	r.Helper()
	outcome, err := r.branch().Merge(r.Context())
	require.NoError(r, err)
	return outcome
}

// refusal merges, and requires that this fails and changes nothing.
func (r *rig) refusal() error {
	r.Helper()
	before := r.state()
	_, err := r.branch().Merge(r.Context())
	require.Error(r, err)
	require.Equal(r, before, r.state())
	return err
}

// state is all that is the user's.
func (r *rig) state() string {
	return r.sh(r.dir, "git rev-parse HEAD trunk; cksum .git/HEAD .git/index; find . -name .git -prune -o -type f -exec cksum {} + | sort")
}

func (r *rig) write(dir string, content files) {
	for path, text := range content {
		snapshottest.Write(r, dir, path, text)
	}
}

func (r *rig) read(dir, path string) string {
	content, err := os.ReadFile(filepath.Join(dir, path))
	require.NoError(r, err)
	return string(content)
}

func (r *rig) git(dir string, args ...string) string {
	return snapshottest.Git(r, dir, append([]string{"-c", "core.quotePath=false"}, args...)...)
}

func (r *rig) sh(dir, command string) string {
	r.Helper()
	cmd := exec.CommandContext(r.Context(), "sh", "-ec", `git() { command git -c user.name=Agent -c user.email=agent@example.com "$@"; }; `+command)
	cmd.Dir, cmd.Env = dir, snapshottest.Env(r)
	output, err := cmd.CombinedOutput()
	require.NoError(r, err, "%s", output)
	return string(output)
}

func (r *rig) onBranch() string {
	return r.git(r.dir, "diff", "--name-status", "--no-renames", "trunk..."+name)
}

func TestCreate(t *testing.T) {
	t.Parallel()

	t.Run("says what is missing", func(t *testing.T) {
		r, dir := setup(t, files{"a": ""}), t.TempDir()
		_, err := Inspect(t.Context(), r.options.Git, dir)
		assert.ErrorIs(t, err, ErrNoRepository)
		r.git(dir, "init", "-q")
		_, err = Inspect(t.Context(), r.options.Git, dir)
		assert.ErrorIs(t, err, ErrNoCommit)
		_, err = Open(r.options.Git, r.options.Project, r.options.Home)
		assert.ErrorIs(t, err, fs.ErrNotExist)
	})

	t.Run("refuses a name that is bad or taken", func(t *testing.T) {
		r := setup(t, files{"a": ""})
		r.git(r.dir, "branch", "fix/one")
		for want, names := range map[string][]string{
			"cannot be":      {"", "-f", "a b", "a..b", "HEAD", "@{-1}", "a.lock", "/a"},
			"already exists": {"trunk", "trunk/x", "fix"},
		} {
			for _, r.options.Name = range names {
				_, err := Create(t.Context(), r.options)
				assert.ErrorContains(t, err, want, r.options.Name)
			}
		}
		assert.NoDirExists(t, r.options.Home)
	})

	for _, fromEdits := range []bool{false, true} {
		t.Run(map[bool]string{false: "from HEAD", true: "from the edits"}[fromEdits]+" leaves the user's things alone", func(t *testing.T) {
			r := setup(t, files{"a.txt": "head\n", "-gone": ""})
			r.sh(r.dir, "echo staged > a.txt; git add a.txt; echo edited > a.txt; rm -- -gone; mkdir new; echo n > 'new/文 件'")
			before := r.state()
			repo, err := Inspect(t.Context(), r.options.Git, r.dir)
			require.NoError(t, err)
			assert.Equal(t, []string{"-gone", "a.txt", "new/文 件"}, repo.Dirty)
			assert.Equal(t, "trunk", repo.Current)

			work := r.create(fromEdits)
			assert.Equal(t, map[bool]string{false: "", true: " D -gone\n M a.txt\n?? new/\n"}[fromEdits], r.git(work, "status", "--porcelain"))
			assert.Equal(t, name+"\n", r.git(work, "branch", "--show-current"))
			assert.Empty(t, r.commit())
			assert.Equal(t, before, r.state())
		})
	}

	t.Run("is finished by a repeat, which keeps the work once it is", func(t *testing.T) {
		r := setup(t, files{"a.txt": ""})
		failure := errors.New("no network")
		prepare := func() error {
			dir := r.create(false)
			b, err := Create(t.Context(), r.options)
			require.NoError(t, err)
			return b.Prepare(t.Context(), func() error {
				r.write(dir, files{"generated.txt": ""})
				return failure
			})
		}
		require.ErrorIs(t, prepare(), failure)
		failure = nil
		require.NoError(t, prepare())
		r.write(r.create(false), files{"b.txt": "b"})
		require.NoError(t, prepare())
		r.commit()
		assert.Equal(t, "A\tb.txt\n", r.onBranch())
	})
}

func TestCommit(t *testing.T) {
	t.Parallel()

	t.Run("holds the agent's changes and none of the user's, even in one file", func(t *testing.T) {
		r := setup(t, files{"app/a.txt": poem, "app/b.txt": poem, "app/-old": "x", "app/dir": "a file", ".gitignore": "*.log\n"})
		r.write(r.dir, files{"app/a.txt": verse("1", "user") + "user\n", "app/b.txt": "user", "app/mine.txt": "user"})
		r.open(filepath.Join(r.dir, "app"))
		work := r.create(true)
		r.write(work, files{"a.txt": verse("1", "user", "2", "agent") + "user\nagent\n", "新 file": "n", "x.log": ""})
		r.sh(work, "rm -- -old dir; mkdir dir; touch dir/f ../top; git init -q nested; touch nested/in")

		assert.Equal(t, r.commit()+"\n", r.git(r.dir, "rev-parse", name))
		assert.Equal(t, "D\tapp/-old\nM\tapp/a.txt\nD\tapp/dir\nA\tapp/dir/f\nA\tapp/nested/in\nA\tapp/新 file\nA\ttop\n", r.onBranch())
		assert.Equal(t, verse("2", "agent")+"agent\n", r.git(r.dir, "show", name+":app/a.txt"))
		assert.Equal(t, "Baton -Do the work\n", r.git(r.dir, "log", "-1", "--format=%an %s", name))
		assert.Equal(t, " M app/a.txt\n M app/b.txt\n?? app/mine.txt\n", r.git(work, "status", "--porcelain"))
		assert.Empty(t, r.commit())

		r.git(r.dir, "gc", "-q", "--prune=now")
		r.sh(work, "echo more >> a.txt")
		r.commit()
		assert.Equal(t, verse("2", "agent")+"agent\nmore\n", r.git(r.dir, "show", name+":app/a.txt"))
	})

	t.Run("names the files where the two cannot be told apart, and loses nothing", func(t *testing.T) {
		r := setup(t, files{"a.txt": poem})
		r.write(r.dir, files{"a.txt": verse("5", "user"), "draft.txt": "the user's draft\n"})
		work := r.create(true)
		r.write(work, files{"a.txt": verse("5", "agent"), "c.txt": ""})
		r.sh(work, "mv draft.txt final.txt")
		_, err := r.branch().Commit(t.Context(), "Work")
		var entangled *EntangledError
		require.ErrorAs(t, err, &entangled)
		assert.Equal(t, []string{"a.txt", "final.txt"}, entangled.Paths)
		assert.Empty(t, r.onBranch())
		assert.Equal(t, verse("5", "agent"), r.read(work, "a.txt"))
	})

	t.Run("honours line ends and identity", func(t *testing.T) {
		r := setup(t, files{"a.txt": "one\n"})
		r.sh(r.dir, "git config core.autocrlf true; git config user.name Owner; git config user.email owner@example.com")
		work := r.create(false)
		assert.Equal(t, "one\r\n", r.read(work, "a.txt"))
		r.write(work, files{"a.txt": "one\r\ntwo\r\n"})
		r.commit()
		assert.Equal(t, "one\ntwo\n", r.git(r.dir, "show", name+":a.txt"))
		assert.Equal(t, "Owner owner@example.com\n", r.git(r.dir, "log", "-1", "--format=%an %ae", name))
		r.merge()
		assert.Equal(t, "one\r\ntwo\r\n", r.read(r.dir, "a.txt"))
	})

	t.Run("keeps the agent's own commits, also on a detached HEAD", func(t *testing.T) {
		r := setup(t, files{"a.txt": poem})
		work := r.create(false)
		own := r.sh(work, "git checkout -q --detach; echo x >> a.txt; git commit -qam Own; touch b.txt; git rev-parse HEAD")
		r.commit()
		assert.Equal(t, own, r.git(r.dir, "rev-parse", name+"^"))
		assert.Equal(t, "## "+name+"\n", r.git(work, "status", "-sb"))
	})

	t.Run("takes the user's edits out of the agent's own commits", func(t *testing.T) {
		r := setup(t, files{"a.txt": poem})
		r.write(r.dir, files{"a.txt": verse("1", "secret"), "mine.txt": "secret"})
		work := r.create(true)
		r.sh(work, "git add mine.txt; git commit -qm Theirs; echo agent >> a.txt; git commit -qam First; touch b.txt; git add -A; git commit -qm Second")
		assert.ErrorContains(t, r.refusal(), "may hold your uncommitted edits")
		assert.NotEmpty(t, r.commit())
		assert.Equal(t, "Agent Second\nAgent First\n", r.git(r.dir, "log", "--format=%an %s", "trunk.."+name))
		assert.NotContains(t, r.git(r.dir, "log", "-p", name), "secret")
		assert.Equal(t, "M\ta.txt\nA\tb.txt\n", r.onBranch())
	})

	t.Run("leaves a submodule as it is", func(t *testing.T) {
		r := setup(t, files{"a.txt": ""})
		r.sh(r.dir, "git init -q sub; echo s > sub/s.txt; git -C sub add .; git -C sub commit -qm Sub; git add sub; git commit -qm Link")
		work := r.create(true)
		assert.Equal(t, "s\n", r.read(work, "sub/s.txt"))
		r.write(work, files{"b.txt": ""})
		r.commit()
		assert.Equal(t, "A\tb.txt\n", r.onBranch())
		r.merge()
		assert.Empty(t, r.git(r.dir, "status", "--porcelain"))
	})

	t.Run("is finished by a repeat if the branch had not yet moved", func(t *testing.T) {
		r := setup(t, files{"a.txt": ""})
		r.write(r.create(false), files{"b.txt": ""})
		id, b := r.commit(), r.branch()
		r.git(r.dir, "update-ref", heads+name, "trunk")
		b.state.Moving = true
		require.NoError(t, b.save())
		assert.Equal(t, id, r.commit())
		assert.Equal(t, "A\tb.txt\n", r.onBranch())
	})

	t.Run("refuses a file that a required filter should have encrypted", func(t *testing.T) {
		r := setup(t, files{".gitattributes": "*.key filter=crypt\n"})
		r.git(r.dir, "config", "filter.crypt.required", "yes")
		r.write(r.create(false), files{"a.key": "clear"})
		_, err := r.branch().Commit(t.Context(), "Work")
		assert.ErrorContains(t, err, `required for "a.key"`)
		assert.Empty(t, r.onBranch())
	})
}

func TestMerge(t *testing.T) {
	t.Parallel()
	worked := func(t *testing.T) *rig {
		t.Helper()
		r := setup(t, files{"a.txt": poem, "b.txt": poem, ".gitignore": "*.log\n"})
		work := r.create(false)
		r.write(work, files{"a.txt": verse("5", "agent"), "-new 文/c.txt": "c\n", "d": "d\n", "kept.log": "agent\n"})
		r.git(work, "add", "-f", "kept.log")
		r.commit()
		return r
	}

	t.Run("staged edits stay staged and the rest stay unstaged, in a file that the branch changed", func(t *testing.T) {
		r := worked(t)
		r.write(r.dir, files{"a.txt": verse("9", "committed")})
		r.git(r.dir, "commit", "-qam", "Meanwhile")
		r.write(r.dir, files{"a.txt": verse("9", "committed", "1", "staged")})
		r.git(r.dir, "add", "a.txt")
		r.write(r.dir, files{"a.txt": verse("9", "committed", "1", "staged", "4", "edited"), "b.txt": "edited", "mine": ""})

		outcome := r.merge()
		assert.Equal(t, Outcome{Into: "trunk", Commit: strings.TrimSpace(r.git(r.dir, "rev-parse", "HEAD"))}, outcome)
		assert.Equal(t, r.git(r.dir, "rev-parse", name), r.git(r.dir, "rev-parse", "HEAD^2"))
		check := func() {
			assert.Equal(t, verse("9", "committed", "5", "agent"), r.git(r.dir, "show", "HEAD:a.txt"))
			assert.Equal(t, verse("9", "committed", "5", "agent", "1", "staged"), r.git(r.dir, "show", ":a.txt"))
			assert.Equal(t, verse("9", "committed", "5", "agent", "1", "staged", "4", "edited"), r.read(r.dir, "a.txt"))
			assert.Equal(t, "edited", r.read(r.dir, "b.txt"))
			assert.Equal(t, "MM a.txt\n M b.txt\n?? mine\n", r.git(r.dir, "status", "--porcelain"))
		}
		check()
		assert.True(t, r.merge().Already)

		r.git(r.dir, "update-ref", "HEAD", "HEAD^") // as after a crash before the last step
		assert.False(t, r.merge().Already)
		check()
	})

	t.Run("goes into the branch it started from, not the one checked out", func(t *testing.T) {
		r := worked(t)
		r.git(r.dir, "checkout", "-qb", "main")
		assert.True(t, r.merge().FastForward)
		assert.Equal(t, r.git(r.dir, "rev-parse", name), r.git(r.dir, "rev-parse", "trunk"))
		assert.Equal(t, poem, r.read(r.dir, "a.txt"))
		assert.Equal(t, "## main\n", r.git(r.dir, "status", "-sb"))
	})

	t.Run("updates another worktree that has it checked out", func(t *testing.T) {
		r, other := worked(t), filepath.Join(t.TempDir(), "other")
		r.git(r.dir, "checkout", "-qb", "main")
		r.git(r.dir, "worktree", "add", "-q", other, "trunk")
		r.merge()
		assert.Equal(t, verse("5", "agent"), r.read(other, "a.txt"))
		assert.Empty(t, r.git(other, "status", "--porcelain"))
	})

	for with, c := range map[string]struct{ command, path string }{
		"a commit":           {"echo user > a.txt; git commit -qam User", "a.txt"},
		"a staged edit":      {"echo user > a.txt; git add a.txt", "a.txt"},
		"an edit":            {"echo user > a.txt", "a.txt"},
		"an untracked file":  {"echo user > d", "d"},
		"an ignored file":    {"echo user > kept.log", "kept.log"},
		"an ignored folder":  {"mkdir d; touch d/x.log", "d/x.log"},
		"a file as a folder": {"touch './-new 文'", "-new 文"},
	} {
		t.Run("backs out of a conflict with "+with, func(t *testing.T) {
			r := worked(t)
			r.sh(r.dir, c.command)
			assert.Equal(t, &Conflict{Paths: []string{c.path}}, r.refusal())
		})
	}

	for want, command := range map[string]string{
		"a merge is under way":  "git checkout -qb side; git commit -q --allow-empty -m Side; git checkout -q trunk; git merge -q --no-ff --no-commit side",
		"a rebase of \"trunk\"": "git commit -q --allow-empty -m More; git rebase -q --exec false HEAD^ || true",
		"another git":           "touch .git/index.lock",
		"nothing was merged":    "touch .git/refs/heads/trunk.lock",
	} {
		t.Run("refuses with: "+want, func(t *testing.T) {
			r := worked(t)
			r.sh(r.dir, command)
			before := r.git(r.dir, "--no-optional-locks", "status", "--porcelain", "-b")
			_, err := r.branch().Merge(t.Context())
			assert.ErrorContains(t, err, want)
			assert.Equal(t, before, r.git(r.dir, "--no-optional-locks", "status", "--porcelain", "-b"))
			assert.Equal(t, poem, r.read(r.dir, "a.txt"))
		})
	}
}

func TestRemove(t *testing.T) {
	t.Parallel()

	t.Run("keeps uncommitted work in a snapshot, and the branch until it is merged", func(t *testing.T) {
		r := setup(t, files{"a.txt": poem})
		r.write(r.dir, files{"a.txt": verse("1", "user")})
		work := r.create(true)
		r.sh(work, "echo agent >> a.txt; git commit -qam Own; echo late > late.txt; mkdir ro; touch ro/f; chmod a-w ro")
		require.NoError(t, r.branch().Remove(t.Context()))
		assert.NoDirExists(t, work)
		assert.Equal(t, 1, strings.Count(r.git(r.dir, "worktree", "list"), "\n"))
		assert.Equal(t, poem+"agent\n", r.git(r.dir, "show", name+":a.txt"))
		require.NoError(t, r.options.Project.Git(t.Context(), func(store git.Call) error {
			late, err := store.Text(t.Context(), "show", r.branch().Kept()+":late.txt")
			assert.Equal(t, "late", late)
			return err
		}))

		r.merge()
		assert.Equal(t, verse("1", "user")+"agent\n", r.read(r.dir, "a.txt"))
		require.NoError(t, r.branch().Remove(t.Context()))
		assert.Equal(t, "refs/heads/trunk\n", r.git(r.dir, "for-each-ref", "--format=%(refname)"))
		assert.True(t, r.merge().Already)
	})

	t.Run("copes with a repository that is gone", func(t *testing.T) {
		r := setup(t, files{"a.txt": poem})
		work := r.create(false)
		require.NoError(t, os.RemoveAll(filepath.Join(r.dir, ".git")))
		require.NoError(t, r.branch().Remove(t.Context()))
		assert.NoDirExists(t, work)
	})
}

func TestRunsNothingOfTheRepositorys(t *testing.T) {
	t.Parallel()
	r, proof := setup(t, files{"a.txt": poem, "b.txt": poem}), filepath.Join(t.TempDir(), "ran")
	r.write(r.dir, files{"a.txt": verse("9", "committed"), ".git/info/attributes": "* filter=x merge=x diff=x\n"})
	r.sh(r.dir, "git checkout -qb side; git commit -qam Meanwhile; git checkout -q trunk")
	program := filepath.Join(t.TempDir(), "program")
	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\ntouch '"+proof+"'\n"), 0o755))
	require.NoError(t, os.MkdirAll(filepath.Join(r.dir, ".git/hooks"), 0o755))
	for hook := range strings.FieldsSeq("pre-commit commit-msg post-commit post-checkout post-merge pre-merge-commit post-index-change reference-transaction") {
		require.NoError(t, os.Symlink(program, filepath.Join(r.dir, ".git/hooks", hook)))
	}
	for key := range strings.FieldsSeq("filter.x.clean filter.x.smudge merge.x.driver diff.x.textconv diff.external core.fsmonitor gpg.program") {
		r.git(r.dir, "config", key, program)
	}
	r.git(r.dir, "config", "commit.gpgSign", "true")

	r.write(r.dir, files{"b.txt": verse("1", "user")})
	_, err := Inspect(t.Context(), r.options.Git, r.dir)
	require.NoError(t, err)
	r.write(r.create(true), files{"a.txt": verse("5", "agent"), "b.txt": verse("1", "user", "5", "agent")})
	r.commit()
	user := r.branch().user()
	require.NoError(t, user.Run(t.Context(), "merge", "-q", "--ff-only", "side"))
	assert.False(t, r.merge().FastForward)
	require.NoError(t, r.branch().Remove(t.Context()))
	assert.Equal(t, verse("5", "agent", "9", "committed"), r.read(r.dir, "a.txt"))

	assert.NoFileExists(t, proof)
	r.git(r.dir, "status")
	assert.FileExists(t, proof, "plain git does run them")
}

func BenchmarkBranch(b *testing.B) {
	r := setup(b, files{"a.txt": ""})
	snapshottest.Generate(b, r.dir, 30_000)
	snapshottest.Commit(b, r.dir)
	var work string
	round := ""
	measure := func(name string, prepare, timed func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				round += "x"
				prepare()
				b.StartTimer()
				timed()
			}
		})
	}
	edit := func() { r.write(work, files{"a.txt": round}) }
	home := r.options.Home
	measure("create", func() { r.options.Name, r.options.Home = round, home+round }, func() { work = r.create(false) })
	measure("commit", edit, func() { r.commit() })
	measure("merge", func() { edit(); r.commit() }, func() { r.merge() })
}
