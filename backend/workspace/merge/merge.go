// Package merge combines two sets of changes to one git tree. It works on objects alone, at a cost
// that follows the size of the changes, and consults no attribute or merge driver.
package merge

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// namedPaths is the most files that a message names.
const namedPaths = 10

// Conflict is the error of a merge that needs a person.
type Conflict struct{ Paths []string } //nolint:errname // an outcome for a person, more than a failure

func (c *Conflict) Error() string {
	return "nothing was merged, because both sides changed " + List(c.Paths)
}

// List names paths for a message.
func List(paths []string) string {
	var names []string
	for _, path := range paths[:min(len(paths), namedPaths)] {
		names = append(names, strconv.Quote(path))
	}
	if more := len(paths) - len(names); more > 0 {
		names = append(names, fmt.Sprint("and ", more, " more"))
	}
	return strings.Join(names, ", ")
}

// Clash is a path at which the two sides cannot be combined.
type Clash struct {
	Change             // what their side did
	Shown        Entry // the text with markers, or else their version
	Ours, Theirs Entry // the file once it is settled for that side
	Width        int   // of the markers; 0 if there are none
}

type Result struct {
	Files   Files // to put in our tree; at a clash, what is Shown
	Clashes map[string]Clash
}

// Conflict returns a *Conflict if there are clashes, and otherwise nil.
func (r Result) Conflict() error {
	if len(r.Clashes) == 0 {
		return nil
	}
	return &Conflict{slices.Sorted(maps.Keys(r.Clashes))}
}

type Options struct {
	// Neighbours combines edits to lines that are next to each other, which git takes for a conflict.
	Neighbours bool
	// Allows, unless nil, says where their edit may follow a file that our side has renamed.
	Allows func(path string) bool
	// Unites, unless nil, names the text files in which conflicting lines are all kept.
	Unites func(path string) bool
}

// Trees merges into ours what theirs has changed since base. A conflict is a *Conflict.
func (r Repo) Trees(ctx context.Context, base, ours, theirs string, options Options) (string, error) {
	ourChanges, err := r.Diff(ctx, base, ours)
	if err != nil {
		return "", err
	}
	if len(ourChanges) == 0 {
		return r.Git.Text(ctx, "rev-parse", theirs+"^{tree}")
	}
	theirChanges, err := r.Diff(ctx, base, theirs)
	if err != nil {
		return "", err
	}
	result, err := r.Merge(ctx, ourChanges, theirChanges, options)
	if err != nil {
		return "", err
	}
	if err := result.Conflict(); err != nil {
		return "", err
	}
	return r.Edit(ctx, ours, result.Files)
}

// Merge combines two sets of changes to the same tree.
func (r Repo) Merge(ctx context.Context, ours, theirs Changes, options Options) (Result, error) {
	ours, theirs = maps.Clone(ours), maps.Clone(theirs)
	if err := r.followRenames(ctx, ours, theirs, options.Allows); err != nil {
		return Result{}, err
	}
	result := Result{Files: theirs.Files(), Clashes: map[string]Clash{}}
	for path, their := range theirs {
		our, both := ours[path]
		if !both || our.After == their.After {
			continue
		}
		merged, clash, err := r.mergeFile(ctx, path, our.After, their, options)
		if err != nil {
			return Result{}, fmt.Errorf("merge %q: %w", path, err)
		}
		if result.Files[path] = merged; clash != nil {
			result.Clashes[path] = *clash
		}
	}
	result.untangleFolders(ours, theirs)
	return result, nil
}

// untangleFolders finds where one side has a file and the other a folder. Each file involved is a clash.
func (r Result) untangleFolders(ours, theirs Changes) {
	files := ours.Files()
	maps.Copy(files, r.Files)
	involved := map[string]bool{}
	for path, entry := range files {
		for above := range Parents(path) {
			if entry.Exists() && files[above].Exists() {
				involved[path], involved[above] = true, true
			}
		}
	}
	for path := range involved {
		their := theirs[path]
		r.Files[path] = their.After
		r.Clashes[path] = Clash{Change: their, Shown: their.After, Ours: ours[path].After, Theirs: their.After}
	}
}

// Parents yields the folders above a path, outermost first.
func Parents(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(path) {
			if path[i] == '/' && !yield(path[:i]) {
				return
			}
		}
	}
}
