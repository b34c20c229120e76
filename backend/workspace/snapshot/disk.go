package snapshot

import (
	"crypto/sha1"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// disk is a folder as it is now. No operation on it can reach outside.
type disk struct{ *os.Root }

func openDisk(dir string) (disk, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return disk{}, fmt.Errorf("open the working directory: %w", err)
	}
	return disk{root}, nil
}

// fileAbove returns the file or link that stands where path needs a folder, if there is one.
func (d disk) fileAbove(path string) string {
	for above := range parents(path) {
		if info, err := d.Lstat(above); err != nil {
			break
		} else if !info.IsDir() {
			return above
		}
	}
	return ""
}

// obstacles returns the other paths that must go before a file can be at path.
func (d disk) obstacles(path string) []string {
	if above := d.fileAbove(path); above != "" {
		return []string{above}
	}
	if info, err := d.Lstat(path); err != nil || !info.IsDir() {
		return nil
	}
	var within []string
	d.visit(path, func(name string, isDir bool) {
		if !isDir {
			within = append(within, name)
		}
	})
	return within
}

// visit meets everything in a folder, and then the folder. One that cannot be listed counts as a file.
func (d disk) visit(folder string, meet func(path string, isDir bool)) {
	entries, err := os.ReadDir(filepath.Join(d.Name(), folder))
	for _, entry := range entries {
		if path := folder + "/" + entry.Name(); entry.IsDir() {
			d.visit(path, meet)
		} else {
			meet(path, false)
		}
	}
	meet(folder, err == nil)
}

// inspect returns the entry that a snapshot would have for path, and nil if no file is there.
func (d disk) inspect(path string) *Entry {
	if d.fileAbove(path) != "" {
		return nil
	}
	info, err := d.Lstat(path)
	if gone(err) || err == nil && info.IsDir() {
		return nil
	}
	if err != nil || info.Size() > MaxFileSize {
		return &Entry{Omitted: true}
	}
	entry := entryOf(info.Mode())
	entry.Object, err = d.objectID(path, info)
	entry.Omitted = err != nil
	return &entry
}

// objectID returns the name that git gives a file's content.
func (d disk) objectID(path string, info fs.FileInfo) (string, error) {
	sum := sha1.New()
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := d.Readlink(path)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(sum, "blob %d\x00%s", len(target), filepath.ToSlash(target))
	case info.Mode().IsRegular():
		file, err := d.OpenFile(path, readFlags, 0)
		if err != nil {
			return "", err
		}
		defer file.Close()
		fmt.Fprintf(sum, "blob %d\x00", info.Size())
		if _, err := io.Copy(sum, file); err != nil {
			return "", err
		}
	default:
		return "", fs.ErrInvalid
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

// matches is same, for an entry that inspect found on a system that may have no executable bit.
func matches(found, entry *Entry) bool {
	if runtime.GOOS == "windows" && found != nil && entry != nil {
		return found.Object == entry.Object && found.Link == entry.Link
	}
	return same(found, entry)
}
