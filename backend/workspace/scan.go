package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
)

// MaxFiles is the most files and folders that Scan lists.
const MaxFiles = 100_000

// minShare is the fewest files that are worth a goroutine of their own.
const minShare = 256

// ErrTooLarge is Scan's error for a directory that holds more than MaxFiles.
var ErrTooLarge = errors.New("too many files to follow changes")

// Listing is the state of a directory's files at one moment.
type Listing struct {
	files map[string]stamp // by relative path, with forward slashes
}

// Scan lists the files under dir, without reading them or following links. It leaves out .git,
// node_modules, the skip directories and whatever it may not read. Any write made after it returns
// shows in the next Scan.
func Scan(ctx context.Context, dir string, skip ...string) (Listing, error) {
	root, err := Resolve(dir)
	if err != nil {
		return Listing{}, err
	}
	w := walker{root: root, room: MaxFiles}
	for _, dir := range skip {
		if resolved, err := Resolve(dir); err == nil {
			w.skipped = append(w.skipped, resolved)
		}
	}
	if err := w.walk(ctx, ""); err != nil {
		return Listing{}, err
	}

	var workers sync.WaitGroup
	for share := range slices.Chunk(w.found, len(w.found)/runtime.GOMAXPROCS(0)+minShare) {
		workers.Go(func() {
			for i := 0; i < len(share) && ctx.Err() == nil; i++ {
				share[i].info, _ = share[i].entry.Info()
			}
		})
	}
	workers.Wait()

	files := make(map[string]stamp, len(w.found))
	var clock settling
	for _, file := range w.found {
		if file.info != nil {
			current := stampOf(file.info)
			files[file.path] = current
			clock.note(current)
		}
	}
	return Listing{files}, cmp.Or(ctx.Err(), clock.wait(ctx))
}

// walker only reads names, which is what lets Scan refuse a huge tree quickly.
type walker struct {
	root    string
	skipped []string
	room    int // for further files and folders
	found   []found
}

type found struct {
	path  string
	entry fs.DirEntry
	info  fs.FileInfo // nil if it has gone meanwhile
}

// walk lists a folder, given as "" or as a relative path that ends in a slash.
func (w *walker) walk(ctx context.Context, folder string) error {
	dir := filepath.Join(w.root, folder)
	if folder != "" && slices.Contains(w.skipped, dir) {
		return nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil && folder == "" {
		return fmt.Errorf("list the working directory: %w", err)
	}
	if w.room -= len(entries); w.room < 0 {
		return fmt.Errorf("%w: %s holds more than %d", ErrTooLarge, w.root, MaxFiles)
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == ".git" || name == "node_modules":
		case !entry.IsDir():
			w.found = append(w.found, found{path: folder + name, entry: entry})
		default:
			if err := w.walk(ctx, folder+name+"/"); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// Has reports whether a file is in the listing.
func (l Listing) Has(path string) bool {
	_, ok := l.files[path]
	return ok
}

// Changed returns the files that were added, changed or removed between l and a later listing. The
// result is sorted, and never nil.
func (l Listing) Changed(after Listing) []string {
	changed := []string{}
	for path, now := range after.files {
		if was, ok := l.files[path]; !ok || was != now {
			changed = append(changed, path)
		}
	}
	for path := range l.files {
		if _, ok := after.files[path]; !ok {
			changed = append(changed, path)
		}
	}
	slices.Sort(changed)
	return changed
}
