package isolation

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"baton/backend/workspace/snapshot"
)

// holdsLarge reports whether the copy has, at path, a file that is too large for a snapshot.
func (c *Copy) holdsLarge(path string) bool {
	info, err := os.Lstat(filepath.Join(c.Dir(), path))
	return err == nil && info.Mode().IsRegular() && info.Size() > snapshot.MaxFileSize
}

// carry copies a large file to the project, unless something is already there.
func (c *Copy) carry(path string) error {
	project, err := os.OpenRoot(c.project.Dir())
	if err != nil {
		return err
	}
	defer project.Close()
	if _, err := project.Lstat(path); err == nil || !c.holdsLarge(path) {
		return nil
	}
	source, err := os.OpenInRoot(c.Dir(), path)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	staged, err := os.CreateTemp(project.Name(), snapshot.StagePrefix)
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	if err := errors.Join(duplicate(staged, source, info), project.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
		return err
	}
	return project.Rename(filepath.Base(staged.Name()), path)
}

// duplicate gives a file the content, mode and time of another, and closes both.
func duplicate(to, from *os.File, info fs.FileInfo) error {
	_, err := io.Copy(to, from)
	return errors.Join(err, to.Chmod(info.Mode().Perm()), to.Close(), from.Close(), os.Chtimes(to.Name(), time.Time{}, info.ModTime()))
}
