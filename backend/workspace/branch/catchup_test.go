package branch

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCatchUp(t *testing.T) {
	diverged := func(t *testing.T, fromEdits bool, ours, base files) (*rig, string) {
		r := setup(t, files{"a": "a\n", "mine": "mine\n"})
		r.write(r.dir, files{"mine": "uncommitted\n"})
		work := r.create(fromEdits)
		r.write(work, ours)
		r.commit()
		r.write(r.dir, base)
		r.sh(r.dir, "git add . ':!mine'; git commit -qm moved")
		return r, work
	}
	catchUp := func(r *rig) error {
		return r.branch().CatchUp(r.Context(), func(path string) bool { return path == "notes" })
	}
	stale := func(r *rig) bool {
		stale, err := r.branch().Stale(r.Context())
		require.NoError(r, err)
		return stale
	}

	t.Run("LeavesOneCommitOnTheNewBaseAndTheUsersEditsOutOfIt", func(t *testing.T) {
		r, work := diverged(t, true, files{"b": "b\n", "notes": "ours\n"}, files{"a": "moved\n", "notes": "theirs\n"})
		require.NoError(t, catchUp(r))
		require.Equal(t, "moved\ntheirs\nours\nuncommitted\n M mine\n-Do the work\n", r.sh(work, "cat a notes mine; git status --short; git log --format=%s trunk.."))
		require.True(t, stale(r), "nothing has run on it yet")
		require.NoError(t, r.branch().MarkChecked())
		require.False(t, stale(r))
		require.Empty(t, r.commit())
		require.True(t, r.merge().FastForward)
	})
	t.Run("ChangesNoFileOnAConflictAndTakesItAsSettledWithGit", func(t *testing.T) {
		r, work := diverged(t, false, files{"a": "ours\n"}, files{"a": "theirs\n"})
		var conflict *Conflict
		require.ErrorAs(t, catchUp(r), &conflict)
		require.Equal(t, "ours\n", r.read(work, "a"))

		r.sh(work, "git merge -q trunk || true; echo both > a; git commit -qm settled -i a")
		require.NoError(t, catchUp(r))
		require.NoError(t, r.branch().MarkChecked())
		require.False(t, stale(r))
		r.merge()
		require.Equal(t, "both\n M mine\n", r.sh(r.dir, "cat a; git status --short"))
	})
}
