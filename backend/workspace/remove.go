package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
)

// RemoveTree is os.RemoveAll, also for folders that are read-only, as Go's module cache is.
// It follows no link.
func RemoveTree(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
