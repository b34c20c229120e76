package artifact_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/artifact"
	"baton/backend/workflow"
)

func markdown(text string) workflow.Artifact {
	return workflow.Artifact{Name: "output", Kind: workflow.KindMarkdown, Text: text}
}

// edited returns two versions of a text, in which every tenth line differs.
func edited(lines int) (from, to workflow.Artifact) {
	var before, after strings.Builder
	for i := range lines {
		fmt.Fprintf(&before, "line %d\n", i)
		if i%10 == 0 {
			after.WriteString("edited ")
		}
		fmt.Fprintf(&after, "line %d\n", i)
	}
	return markdown(before.String()), markdown(after.String())
}

func TestDiff(t *testing.T) {
	store := artifact.NewStore(t.TempDir())
	diff := func(from, to workflow.Artifact) []artifact.FileDiff {
		found, err := store.Diff(from, to)
		require.NoError(t, err)
		return found.Files
	}
	t.Run("ComparesTexts", func(t *testing.T) {
		assert.Equal(t, []artifact.FileDiff{}, diff(markdown("a"), markdown("a")))
		assert.Equal(t, []artifact.FileDiff{{
			Path: "output.md", Status: artifact.Modified, Patch: "--- a/output.md\n+++ b/output.md\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n",
		}}, diff(markdown("a\nb\n"), markdown("a\nc\n")))
	})
	t.Run("ShowsOnlyTheChangedLinesOfAMuchEditedText", func(t *testing.T) {
		patch := diff(edited(3000))[0].Patch
		assert.Equal(t, 300, strings.Count(patch, "\n-line"))
	})
	t.Run("ComparesATextWithAFileOfAnotherName", func(t *testing.T) {
		file := capture(t, store, filepath.Join(tree(t, map[string]string{"edit.txt": "\uFEFFa\nc\n"}), "edit.txt"))
		found := diff(markdown("a\nb\n"), file)
		require.Len(t, found, 1)
		assert.Contains(t, found[0].Patch, " a\n-b\n+c\n")
	})
	t.Run("PairsFilesByPath", func(t *testing.T) {
		assert.Equal(t, []artifact.FileDiff{
			{Path: "bin", Status: artifact.Modified, Binary: true},
			{Path: "gone", Status: artifact.Removed, Patch: "--- a/gone\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-x\n"},
			{Path: "new", Status: artifact.Added, Patch: "--- /dev/null\n+++ b/new\n@@ -0,0 +1,1 @@\n+y\n"},
		}, diff(
			capture(t, store, tree(t, map[string]string{"same": "s", "bin": "\x00", "gone": "x\n"})),
			capture(t, store, tree(t, map[string]string{"same": "s", "bin": "\x00\x01", "new": "y\n"})),
		))
	})
	t.Run("ListsWhatIsTooLargeWithoutReadingIt", func(t *testing.T) {
		huge := workflow.Artifact{Kind: workflow.KindFile, Files: []workflow.File{{Path: "dump", Hash: "absent", Size: artifact.MaxDiffBytes}}}
		assert.Equal(t, []artifact.FileDiff{{Path: "dump", Status: artifact.Modified, TooLarge: true}}, diff(markdown("a"), huge))
	})
}

func TestBetweenTwoVersionsOfChanges(t *testing.T) {
	changes := func(files ...workflow.File) workflow.Artifact {
		return workflow.Artifact{Kind: workflow.KindCode, Files: files}
	}
	same := workflow.File{Path: "same", Change: artifact.Removed, Was: "s0"}
	assert.Equal(t, []workflow.File{
		{Path: "dropped", Change: artifact.Removed, Was: "d1"},
		{Path: "reverted", Change: artifact.Modified, Was: "r1", Hash: "r0"},
		{Path: "touched", Change: artifact.Modified, Was: "t0", Hash: "t2"},
	}, artifact.Between(
		changes(workflow.File{Path: "dropped", Change: artifact.Added, Hash: "d1"}, workflow.File{Path: "reverted", Change: artifact.Modified, Was: "r0", Hash: "r1"}, same),
		changes(same, workflow.File{Path: "touched", Change: artifact.Modified, Was: "t0", Hash: "t2"}),
	))
}

func BenchmarkDiff(b *testing.B) {
	for _, lines := range []int{100, 10_000, 100_000} {
		from, to := edited(lines)
		b.Run(fmt.Sprint(lines, "Lines"), func(b *testing.B) {
			for b.Loop() {
				_, err := artifact.NewStore("").Diff(from, to)
				require.NoError(b, err)
			}
		})
	}
}
