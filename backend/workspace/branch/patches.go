package branch

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"baton/backend/workspace/merge"
)

// Patch is how the branch changes one file.
type Patch struct {
	merge.Change
	Path    string
	Unified string // empty if the file is binary, or its text is the same
	Text    bool
}

// Patches lists by path what merging the branch would bring. It changes nothing.
func (b *Branch) Patches(ctx context.Context) ([]Patch, error) {
	call, base := b.user(), b.state.Tip+"^" // for a branch with nothing to go into
	if fork, err := call.Text(ctx, "merge-base", heads+b.state.Into, b.ref()); err == nil {
		base = fork
	}
	changes, err := merge.Repo{Git: call}.Diff(ctx, base, b.ref())
	if err != nil {
		return nil, err
	}
	output, err := call.Output(ctx, "diff-tree", "-r", "-p", "--no-renames", "--ignore-submodules=none", base, b.ref())
	if err != nil {
		return nil, err
	}
	// Git prints the files in the order of their paths, and one whose type has changed twice in a row.
	paths, last := changes.Paths(), ""
	var patches []Patch
	for _, section := range strings.Split("\n"+strings.TrimSuffix(string(output), "\n"), "\ndiff --git ")[1:] {
		if names, _, _ := strings.Cut(section, "\n"); names != last {
			if len(patches) == len(paths) {
				return nil, fmt.Errorf("%q moved while it was being read; try again", b.state.Name)
			}
			path := paths[len(patches)]
			patches, last = append(patches, Patch{Change: changes[path], Path: path, Text: true}), names
		}
		patch := &patches[len(patches)-1]
		if _, hunks, found := strings.Cut(section, "\n@@"); found {
			patch.Unified = cmp.Or(patch.Unified, fmt.Sprintf("--- %q\n+++ %[1]q\n", patch.Path)) + "@@" + hunks + "\n"
		} else if strings.Contains(section, "\nBinary files ") {
			patch.Text = false
		}
	}
	return patches, nil
}
