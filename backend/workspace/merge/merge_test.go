package merge

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/workspace/git"
	"baton/backend/workspace/snapshot/snapshottest"
)

type texts = map[string]string

func newRepo(t *testing.T, format string) (Repo, func(texts) string) {
	t.Helper()
	program, err := git.Find(snapshottest.Env(t))
	require.NoError(t, err)
	dir := t.TempDir()
	snapshottest.Git(t, dir, "init", "-q", "--bare", "--object-format="+format)
	repo := Repo{git.Call{Program: program, GitDir: dir, Own: true}}
	return repo, func(content texts) string {
		files := Files{}
		for path, text := range content {
			files[path], err = repo.Store(t.Context(), "100644", []byte(text))
			require.NoError(t, err)
		}
		tree, err := repo.Edit(t.Context(), "", files)
		require.NoError(t, err)
		return tree
	}
}

func TestTrees(t *testing.T) {
	t.Parallel()
	repo, tree := newRepo(t, "sha256")
	var long string
	for line := range 20 {
		long += fmt.Sprintln("line", line)
	}
	for name, c := range map[string]struct {
		base, ours, theirs, want texts
		conflicts                []string
	}{
		"the same change on both sides":        {base: texts{"a": "0", "b": ""}, ours: texts{"a": "1"}, theirs: texts{"a": "1"}, want: texts{"a": "1"}},
		"our edit follows their rename":        {base: texts{"a": long}, ours: texts{"a": long + "x\n"}, theirs: texts{"b": "y\n" + long}, want: texts{"b": "y\n" + long + "x\n"}},
		"a file becomes a folder on one side":  {base: texts{"a": "0"}, ours: texts{"a": "0", "b": ""}, theirs: texts{"a/x": "1"}, want: texts{"a/x": "1", "b": ""}},
		"two names for one file":               {base: texts{"a": long}, ours: texts{"b": long}, theirs: texts{"c": long}, conflicts: []string{"b", "c"}},
		"two new files of one name":            {ours: texts{"a": "1\n"}, theirs: texts{"a": "2\n"}, conflicts: []string{"a"}},
		"a new file in a folder that has gone": {base: texts{"a/x": "0"}, ours: texts{"a/x": "0", "a/y": "1"}, theirs: texts{"a": "2"}, conflicts: []string{"a", "a/y"}},
		"edits to neighbouring lines":          {base: texts{"a": "1\n2\n"}, ours: texts{"a": "x\n2\n"}, theirs: texts{"a": "1\ny\n"}, conflicts: []string{"a"}},
	} {
		t.Run(name, func(t *testing.T) {
			merged, err := repo.Trees(t.Context(), tree(c.base), tree(c.ours), tree(c.theirs), Options{})
			if c.conflicts != nil {
				assert.Equal(t, &Conflict{c.conflicts}, err)
			} else if assert.NoError(t, err) {
				assert.Equal(t, tree(c.want), merged)
			}
		})
	}
}

func TestMarkers(t *testing.T) {
	t.Parallel()
	repo, tree := newRepo(t, "sha1")
	for name, end := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
		t.Run("a heading's underline is not taken for a marker, with "+name, func(t *testing.T) {
			version := func(title string) string {
				return strings.Join([]string{"top", title, "=======", title, "end", ""}, end)
			}
			side := func(title string) Changes {
				changes, err := repo.Diff(t.Context(), tree(texts{"a": "top" + end + "end" + end}), tree(texts{"a": version(title)}))
				require.NoError(t, err)
				return changes
			}
			result, err := repo.Merge(t.Context(), side("Ours"), side("Theirs"), Options{})
			require.NoError(t, err)
			clash := result.Clashes["a"]
			shown, err := repo.Read(t.Context(), clash.Shown)
			require.NoError(t, err)
			assert.Equal(t, 2, Markers(shown))
			assert.True(t, clash.Separated(shown))
			assert.Equal(t, version("Ours"), string(clash.Pick(shown, true)))
			assert.Equal(t, version("Theirs"), string(clash.Pick(shown, false)))
			assert.False(t, clash.Separated(clash.Pick(shown, true)))
		})
	}
}

func TestMergeNeighbours(t *testing.T) {
	t.Parallel()
	for name, c := range map[string][4]string{
		"two lines that touch":             {"1\n2\n", "x\n2\n", "1\ny\n", "x\ny\n"},
		"a line added after a deleted one": {"1\n2\n", "1\n", "1\n2\ny\n", "1\ny\n"},
		"a line added before a changed":    {"1\n2\n", "1\nx\n", "1\ny\n2\n", "1\ny\nx\n"},
		"not one line":                     {"1\n", "x\n", "y\n", ""},
		"not two additions in one place":   {"1\n", "1\nx\n", "1\ny\n", ""},
		"not within a deleted block":       {"1\n2\n3\n", "1\n", "1\n2\ny\n3\n", ""},
		"not onto an unfinished line":      {"1\n2\n", "1\nx", "1\n2\ny\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			merged, ok := mergeNeighbours(c[0], c[1], c[2])
			assert.Equal(t, c[3], merged)
			assert.Equal(t, c[3] != "", ok)
		})
	}
}
