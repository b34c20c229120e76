package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"baton/backend/workspace/git"
)

const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeOmitted    = "160000"
)

// Entry is a file in a snapshot.
type Entry struct {
	Object     string `json:"object"`
	Size       int64  `json:"size"`
	Executable bool   `json:"executable,omitempty"`
	Link       bool   `json:"link,omitempty"` // the content is the link's target

	// Omitted says that the content is not stored: the file was too large, unreadable or ignored.
	Omitted bool `json:"omitted,omitempty"`
	// Ignored says that the snapshot did not look at this path, which may not even have existed.
	Ignored bool `json:"ignored,omitempty"`
}

// Mode returns the entry's mode in a git tree.
func (e Entry) Mode() string {
	switch {
	case e.Omitted:
		return modeOmitted
	case e.Link:
		return modeLink
	case e.Executable:
		return modeExecutable
	}
	return modeFile
}

// permissions are those of a new file.
func (e Entry) permissions() fs.FileMode {
	if e.Executable {
		return 0o777
	}
	return 0o666
}

func entryOf(mode fs.FileMode) Entry {
	return Entry{Link: mode&fs.ModeSymlink != 0, Executable: mode.IsRegular() && mode&0o100 != 0}
}

func omitted(s stat) Entry {
	return Entry{Object: fmt.Sprintf("%016x%016x%08x", s.size, uint64(s.modified), 1), Size: s.size, Omitted: true}
}

// parseEntry returns nil for the mode of a missing file. It leaves a stored file's Size unknown.
func parseEntry(mode, object string) *Entry {
	if strings.Trim(mode, "0") == "" {
		return nil
	}
	entry := &Entry{Object: object, Executable: mode == modeExecutable, Link: mode == modeLink, Omitted: mode == modeOmitted}
	if entry.Omitted {
		entry.Size, _ = strconv.ParseInt(object[:16], 16, 64)
	}
	return entry
}

// same reports whether two entries, either of which may be nil, are known to be alike.
func same(a, b *Entry) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Object == b.Object && a.Mode() == b.Mode()
}

func (e *Entry) unstored() bool { return e != nil && e.Omitted }

// Change is a path that differs between two snapshots.
type Change struct {
	Path   string `json:"path"`   // relative, with forward slashes
	Before *Entry `json:"before"` // nil if it was added
	After  *Entry `json:"after"`  // nil if it was deleted
}

// Changes returns what differs between two snapshots, sorted by path. A file that is ignored in the
// later one is not listed. One that is ignored only in the earlier has an Omitted, Ignored Before.
func (p *Project) Changes(ctx context.Context, from, to ID) (changes []Change, err error) {
	if from == to {
		return nil, nil
	}
	err = p.Git(ctx, func(store git.Call) error {
		if changes, err = p.compare(ctx, from, to); err != nil {
			return err
		}
		return measure(ctx, store, changes)
	})
	return changes, err
}

// Diff is Changes by the stored trees alone: it has no sizes, and takes what is ignored for absent.
func (p *Project) Diff(ctx context.Context, from, to ID) (changes []Change, err error) {
	if from == to {
		return nil, nil
	}
	err = p.Git(ctx, func(git.Call) error {
		changes, _, err = p.diff(ctx, from, to)
		return err
	})
	return changes, err
}

func (p *Project) diff(ctx context.Context, from, to ID) ([]Change, []header, error) {
	if !isID(from) || !isID(to) {
		return nil, nil, fmt.Errorf("compare snapshots: %q and %q are not both their IDs", from, to)
	}
	headers, err := readHeaders(ctx, p.git, from, to)
	if err != nil || headers[0].tree == headers[1].tree {
		return nil, headers, err
	}
	trees := [2]string{headers[0].tree, headers[1].tree}
	known, _ := p.diffs.Load(trees)
	output, ok := known.([]byte)
	if !ok {
		if output, err = p.git.Output(ctx, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to); err != nil {
			return nil, nil, fmt.Errorf("compare snapshots: %w", err)
		}
		p.diffs.Store(trees, output)
	}
	var changes []Change
	for record := range slices.Chunk(git.Fields(output), 2) {
		was := strings.Fields(record[0][1:]) // two modes, two objects and a letter
		changes = append(changes, Change{record[1], parseEntry(was[0], was[2]), parseEntry(was[1], was[3])})
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return changes, headers, nil
}

func (p *Project) compare(ctx context.Context, from, to ID) ([]Change, error) {
	changes, headers, err := p.diff(ctx, from, to)
	for i, change := range changes {
		if change.Before == nil && headers[0].unseen.covers(change.Path) {
			changes[i].Before = &Entry{Omitted: true, Ignored: true}
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return c.After == nil && headers[1].unseen.covers(c.Path) }), err
}

// IgnoresFolder reports whether a snapshot has left out a whole folder, such as one of dependencies.
func (p *Project) IgnoresFolder(ctx context.Context, id ID) (ignores bool, err error) {
	err = p.Git(ctx, func(store git.Call) error {
		headers, err := readHeaders(ctx, store, id)
		ignores = slices.ContainsFunc(headers[0].unseen, func(path string) bool { return strings.HasSuffix(path, "/") })
		return err
	})
	return ignores, err
}

// unseenPaths is what a snapshot did not look at. A folder ends in a slash.
type unseenPaths []string

func (u unseenPaths) covers(path string) bool {
	_, found := slices.BinarySearch(u, path)
	for above := range parents(path) {
		_, hidden := slices.BinarySearch(u, path[:len(above)+1])
		found = found || hidden
	}
	return found
}
