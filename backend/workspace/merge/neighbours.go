package merge

import (
	"slices"

	"github.com/aymanbagabas/go-udiff"
)

// mergeNeighbours merges edits to lines that are next to each other, which git takes for a conflict.
// It fails if both sides change one line, or if one adds lines where the order would be a guess.
func mergeNeighbours(base, ours, theirs string) (string, bool) {
	edits := slices.Concat(udiff.Lines(base, ours), udiff.Lines(base, theirs))
	udiff.SortEdits(edits)
	edits = slices.Compact(edits)
	for i := 1; i < len(edits); i++ {
		last, next := edits[i-1], edits[i]
		joinsLines := last.End == next.Start && last.New != "" && last.New[len(last.New)-1] != '\n'
		if last.End > next.Start || last.Start == next.End || joinsLines {
			return "", false
		}
	}
	merged, err := udiff.Apply(base, edits)
	return merged, err == nil
}
