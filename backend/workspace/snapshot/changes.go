package snapshot

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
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
		if changes, err = compare(ctx, store, from, to); err != nil {
			return err
		}
		return measure(ctx, store, changes)
	})
	return changes, err
}

func compare(ctx context.Context, store git.Call, from, to ID) ([]Change, error) {
	if !isID(from) || !isID(to) {
		return nil, fmt.Errorf("compare snapshots: %q and %q are not both their IDs", from, to)
	}
	output, err := store.Output(ctx, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to)
	if err != nil {
		return nil, fmt.Errorf("compare snapshots, which may no longer be kept: %w", err)
	}
	var changes []Change
	for record := range slices.Chunk(git.Fields(output), 2) {
		was := strings.Fields(record[0][1:]) // two modes, two objects and a letter
		changes = append(changes, Change{record[1], parseEntry(was[0], was[2]), parseEntry(was[1], was[3])})
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	if !slices.ContainsFunc(changes, func(c Change) bool { return c.Before == nil || c.After == nil }) {
		return changes, nil
	}

	unseen, err := readUnseen(ctx, store, from, to)
	if err != nil {
		return nil, err
	}
	for i, change := range changes {
		if change.Before == nil && unseen[0].covers(change.Path) {
			changes[i].Before = &Entry{Omitted: true, Ignored: true}
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return c.After == nil && unseen[1].covers(c.Path) }), nil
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

func readUnseen(ctx context.Context, store git.Call, ids ...ID) ([]unseenPaths, error) {
	unseen := make([]unseenPaths, len(ids))
	return unseen, readObjects(ctx, store, ids, func(i int, object io.Reader) error {
		text, err := io.ReadAll(object)
		_, message, _ := strings.Cut(string(text), "\n\n")
		for line := range strings.SplitSeq(message, "\n") {
			if path, err := strconv.Unquote(line); err == nil {
				unseen[i] = append(unseen[i], path)
			}
		}
		return err
	})
}

// measure fills in the sizes of stored files.
func measure(ctx context.Context, store git.Call, changes []Change) error {
	var entries []*Entry
	var objects strings.Builder
	for _, change := range changes {
		for _, entry := range []*Entry{change.Before, change.After} {
			if entry != nil && !entry.Omitted {
				entries = append(entries, entry)
				objects.WriteString(entry.Object + "\n")
			}
		}
	}
	if len(entries) == 0 {
		return nil
	}
	store.Stdin = strings.NewReader(objects.String())
	output, err := store.Text(ctx, "cat-file", "--buffer", "--batch-check=%(objectsize)")
	if err != nil {
		return err
	}
	for i, line := range strings.Split(output, "\n") {
		if entries[i].Size, err = strconv.ParseInt(line, 10, 64); err != nil {
			return fmt.Errorf("read a snapshot: git says %q", line)
		}
	}
	return nil
}

// Read calls each, in order, with the place and the content of every entry that is not Omitted.
func (p *Project) Read(ctx context.Context, entries []Entry, each func(int, io.Reader) error) error {
	var objects []string
	var places []int
	for i, entry := range entries {
		if !entry.Omitted {
			objects, places = append(objects, entry.Object), append(places, i)
		}
	}
	if len(objects) == 0 {
		return nil
	}
	return p.Git(ctx, func(store git.Call) error {
		return readObjects(ctx, store, objects, func(i int, content io.Reader) error { return each(places[i], content) })
	})
}

func readObjects(ctx context.Context, store git.Call, objects []string, each func(int, io.Reader) error) error {
	output, sink := io.Pipe()
	store.Stdin = strings.NewReader(strings.Join(objects, "\n") + "\n")
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		// An early end must not pass for the end of a file.
		sink.CloseWithError(cmp.Or(store.Pipe(ctx, sink, "cat-file", "--buffer", "--batch=%(objectsize)"), io.ErrUnexpectedEOF))
	}()
	defer func() { _ = output.Close(); <-ended }()

	reader := bufio.NewReaderSize(output, 64<<10)
	for i := range objects {
		header, err := reader.ReadString('\n')
		if err != nil {
			return fmt.Errorf("read a snapshot: %w", err)
		}
		size, err := strconv.ParseInt(strings.TrimSpace(header), 10, 64)
		if err != nil {
			return fmt.Errorf("read a snapshot, which may no longer be kept: git says %q", strings.TrimSpace(header))
		}
		content := &io.LimitedReader{R: reader, N: size}
		if err := each(i, content); err != nil {
			return err
		}
		if _, err := reader.Discard(int(content.N) + 1); err != nil {
			return fmt.Errorf("read a snapshot: %w", err)
		}
	}
	return nil
}
