package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
)

// MaxFiles is the most files and folders that Scan lists.
const MaxFiles = 100_000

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
	entries, err := walk(ctx, root, skip)
	if err != nil {
		return Listing{}, err
	}
	files := make(map[string]stamp, len(entries))
	var clock settling
	for path, entry := range entries {
		if err := ctx.Err(); err != nil {
			return Listing{}, err
		}
		if info, err := entry.Info(); err == nil {
			files[path] = stampOf(info)
			clock.note(files[path])
		}
	}
	return Listing{files}, clock.wait(ctx)
}

// walk only reads names, which is what lets Scan refuse a huge tree quickly.
func walk(ctx context.Context, root string, skip []string) (map[string]fs.DirEntry, error) {
	skipped := map[string]bool{}
	for _, dir := range skip {
		if resolved, err := Resolve(dir); err == nil {
			skipped[resolved] = true
		}
	}
	entries := map[string]fs.DirEntry{}
	seen := 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if path == root {
			return err
		}
		if err != nil || entry.Name() == ".git" || entry.Name() == "node_modules" || skipped[path] {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		if seen++; seen > MaxFiles {
			return fmt.Errorf("%w: %s holds more than %d", ErrTooLarge, root, MaxFiles)
		}
		if entry.IsDir() {
			return ctx.Err()
		}
		relative, err := filepath.Rel(root, path)
		entries[filepath.ToSlash(relative)] = entry
		return err
	})
	return entries, err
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
