package merge

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"baton/backend/workspace/git"
)

// Entry is a file in a git tree. The zero Entry is a file that is not there.
type Entry struct{ Mode, Object string }

func (e Entry) Exists() bool { return e != Entry{} }

func (e Entry) IsFile() bool { return strings.HasPrefix(e.Mode, "100") }

func (e Entry) IsLink() bool { return e.Mode == "120000" }

// IsGitlink reports a submodule or, in a snapshot, a file whose content is not stored.
func (e Entry) IsGitlink() bool { return e.Mode == "160000" }

type Change struct{ Before, After Entry }

// Changes holds, by path, what differs between two trees.
type Changes map[string]Change

// Files holds, by path, what to put in a tree.
type Files map[string]Entry

func (c Changes) Paths() []string { return slices.Sorted(maps.Keys(c)) }

// Files returns what the changes lead to.
func (c Changes) Files() Files {
	files := make(Files, len(c))
	for path, change := range c {
		files[path] = change.After
	}
	return files
}

// Repo is a repository's objects. Nothing here touches its refs, its index or a work tree.
type Repo struct{ Git git.Call }

// Diff compares two trees or commits.
func (r Repo) Diff(ctx context.Context, from, to string) (Changes, error) {
	changes := Changes{}
	if from == to {
		return changes, nil
	}
	output, err := r.Git.Output(ctx, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to)
	if err != nil {
		return nil, err
	}
	entry := func(mode, object string) Entry {
		if mode == "000000" {
			return Entry{}
		}
		return Entry{mode, object}
	}
	for record := range slices.Chunk(git.Fields(output), 2) {
		was := strings.Fields(record[0][1:]) // two modes, two objects and a letter
		changes[record[1]] = Change{entry(was[0], was[2]), entry(was[1], was[3])}
	}
	return changes, nil
}

// Edit returns the tree that results from putting files in a tree or commit, or in nothing if it is "".
func (r Repo) Edit(ctx context.Context, tree string, files Files) (edited string, err error) {
	err = r.WithIndex(func(index git.Call) error {
		if err := index.Run(ctx, "read-tree", cmp.Or(tree, "--empty")); err != nil {
			return err
		}
		var gone, set bytes.Buffer
		for _, path := range slices.Sorted(maps.Keys(files)) {
			if entry := files[path]; entry.Exists() {
				fmt.Fprintf(&set, "%s %s\t%s\x00", entry.Mode, entry.Object, path)
			} else {
				fmt.Fprintf(&gone, "0 %s\t%s\x00", strings.Repeat("0", len(tree)), path)
			}
		}
		update := index
		update.Stdin = bytes.NewReader(slices.Concat(gone.Bytes(), set.Bytes()))
		if err := update.Run(ctx, "update-index", "-z", "--index-info"); err != nil {
			return err
		}
		edited, err = index.Text(ctx, "write-tree")
		return err
	})
	return edited, err
}

// WithIndex lends use a call whose index is its own, and does not exist yet.
func (r Repo) WithIndex(use func(git.Call) error) error {
	return withScratch(func(dir string) error {
		call := r.Git
		call.Index = filepath.Join(dir, "index")
		call.Config = append(slices.Clone(call.Config), "core.splitIndex=false", "index.sparse=false")
		return use(call)
	})
}

func withScratch(use func(dir string) error) error {
	dir, err := os.MkdirTemp("", "baton-merge-")
	if err != nil {
		return fmt.Errorf("make a folder to merge in: %w", err)
	}
	defer os.RemoveAll(dir)
	return use(dir)
}

// Read returns an entry's content, which is empty if it does not exist.
func (r Repo) Read(ctx context.Context, entry Entry) ([]byte, error) {
	if !entry.Exists() {
		return nil, nil
	}
	return r.Git.Output(ctx, "cat-file", "blob", entry.Object)
}

// Store returns the entry of a file with the given mode and content.
func (r Repo) Store(ctx context.Context, mode string, content []byte) (Entry, error) {
	r.Git.Stdin = bytes.NewReader(content)
	object, err := r.Git.Text(ctx, "hash-object", "-w", "--no-filters", "--stdin")
	return Entry{mode, object}, err
}
