package isolation

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSpare(t *testing.T) {
	t.Parallel()
	setup := func(t *testing.T) *rig {
		t.Helper()
		r := committed(t, files{
			".gitignore": "deps/\n*.log\n", "src/still.txt": "s", "src/edited.txt": "0", "src/private.txt": "p", "src/linked.txt": "l",
			"shut/a.txt": "a", "swapped/a.txt": "a", "gone.txt": "g", "old.txt": "o", "later.txt": "0", "run.sh": "",
		})
		require.NoError(t, os.Symlink(r.dir+"/src", filepath.Join(r.dir, "link")))
		r.fill("1", Setup{})
		return r
	}
	fill := func(r *rig, name string, spare *Copy) *Copy {
		next := At(r.project, filepath.Join(r.data, "copies", name))
		require.NoError(r, next.Fill(r.Context(), FillOptions{Owner: owner, Visit: "1", From: r.take(), Cache: r.data, Spare: func() *Copy { return spare }}))
		return next
	}
	still := func(r *rig, c *Copy) os.FileInfo {
		info, err := os.Stat(filepath.Join(c.Dir(), "src/still.txt"))
		require.NoError(r, err)
		return info
	}
	// describe covers names, kinds, permissions, hard links and what git makes of it all.
	describe := func(r *rig, c *Copy) string {
		cmd := exec.CommandContext(r.Context(), "sh", "-c", `find . -path ./.git -prune -o -printf '%p %y %m %n %l\n' | sort; git status -sb --ignored; git branch; git stash list; ls .git`)
		cmd.Dir, cmd.Env = c.Dir(), r.env
		output, err := cmd.CombinedOutput()
		require.NoError(r, err)
		return string(output)
	}

	t.Run("gives its untouched files and nothing else", func(t *testing.T) {
		r := setup(t)
		outside := t.TempDir()
		r.write(outside, files{"a.txt": "outside"})
		r.git(r.work(), "branch", "secret")
		r.sh(r.work(), `touch -r src/edited.txt time; printf 1 > src/edited.txt; touch -r time src/edited.txt
			mkdir -p deps/a empty src/.git; echo x > deps/a/b; chmod -R a-w deps; echo x > src/x.log; echo x > src/.git/config; mkfifo src/pipe
			chmod 600 src/private.txt; chmod 700 shut; ln src/linked.txt '`+outside+`/hard'; rm -r gone.txt swapped; ln -s '`+outside+`' swapped`)
		r.sh(r.dir, "printf 1 > later.txt; rm old.txt; mkdir old.txt; echo n > old.txt/new; chmod +x run.sh")
		was := still(r, r.copy())

		next, fresh := fill(r, "two", r.copy()), fill(r, "fresh", nil)
		assert.Equal(t, describe(r, fresh), describe(r, next))
		assert.Equal(t, r.read(fresh.Dir()), r.read(next.Dir()))
		assert.Equal(t, "outside", r.read(outside)["a.txt"])
		assert.NoDirExists(t, r.copy().home)

		r.write(next.Dir(), files{"later.txt": "2"})
		merged, err := next.Merge(t.Context(), MergeOptions{Owner: owner})
		require.NoError(t, err)
		assert.Equal(t, []string{"later.txt"}, r.changed(merged.Span))
		last := still(r, fill(r, "three", next))
		assert.True(t, os.SameFile(was, last) && was.ModTime().Equal(last.ModTime()), "it was handed on twice")
	})

	for name, hold := range map[string]func(*rig, *exec.Cmd){
		"works in it": func(r *rig, cmd *exec.Cmd) { cmd.Dir = r.work() },
		"has a file of it open": func(r *rig, cmd *exec.Cmd) {
			file, err := os.OpenFile(filepath.Join(r.work(), "src/still.txt"), os.O_WRONLY, 0)
			require.NoError(r, err)
			cmd.Stdout = file
		},
	} {
		t.Run("is left alone while a process "+name, func(t *testing.T) {
			r, cmd := setup(t), exec.CommandContext(t.Context(), "sleep", "600")
			hold(r, cmd)
			require.NoError(t, cmd.Start())
			t.Cleanup(func() { _ = cmd.Wait() })
			if file, ok := cmd.Stdout.(*os.File); ok {
				require.NoError(t, file.Close())
			}
			next := fill(r, "two", r.copy())
			assert.False(t, os.SameFile(still(r, r.copy()), still(r, next)))
			assert.True(t, r.copy().Filled("1"))
		})
	}
}
