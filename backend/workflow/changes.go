package workflow

import (
	"slices"
	"strings"
)

// The values of File.Change.
const (
	Added    = "added"
	Modified = "modified"
	Removed  = "removed"
)

// Accumulate joins changes, oldest first, into one for each path, sorted. It leaves out a file that
// has ended up as it began.
func Accumulate(changes []File) []File {
	changes = slices.Clone(changes)
	slices.SortStableFunc(changes, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	var joined []File
	for first := 0; first < len(changes); {
		last := first
		for last+1 < len(changes) && changes[last+1].Path == changes[first].Path {
			last++
		}
		began, file := changes[first], changes[last]
		file.Was, file.WasSize = began.Was, began.WasSize
		undone := began.Change == Added && file.Change == Removed || last > first && file.Hash != "" && file.Hash == file.Was
		if file.Change != Removed {
			file.Change = Modified
			if began.Change == Added {
				file.Change = Added
			}
		}
		if !undone {
			joined = append(joined, file)
		}
		first = last + 1
	}
	return joined
}

// Changes reports whether the artifact is what a node changed in the working directory.
func (a Artifact) Changes() bool { return len(a.Files) > 0 && a.Files[0].Change != "" }
