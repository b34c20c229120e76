package artifact

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"baton/backend/workflow"
)

// Export writes an artifact to path: as that folder if IsFolder says so, and otherwise as that
// file. It creates the folders that it needs and writes nothing outside path. If a file is in the
// way, the error is fs.ErrExist and nothing has been written.
func (s *Store) Export(a workflow.Artifact, path string) error {
	dir, files := path, slices.DeleteFunc(slices.Clone(a.Files), func(file workflow.File) bool { return file.Hash == "" })
	if !IsFolder(a) {
		var only workflow.File
		if !a.Kind.Textual() {
			only = a.Files[0]
		}
		only.Path = filepath.Base(path)
		dir, files = filepath.Dir(path), []workflow.File{only}
	}
	open := s.Open
	if a.Kind.Textual() {
		open = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(a.Text)), nil }
	}
	if err := export(dir, files, open); err != nil {
		return fmt.Errorf("export %s to %s: %w", a.Name, path, err)
	}
	return nil
}

func export(dir string, files []workflow.File, open func(hash string) (io.ReadCloser, error)) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()

	for _, file := range files {
		_, err := root.Lstat(file.Path)
		if err == nil {
			return fmt.Errorf("%s: %w; choose another place", file.Path, fs.ErrExist)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, file := range files {
		content, err := open(file.Hash)
		if err != nil {
			return err
		}
		if err := errors.Join(create(root, file, content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func create(root *os.Root, file workflow.File, content io.Reader) error {
	if err := root.MkdirAll(filepath.Dir(file.Path), 0o750); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if file.Executable {
		mode = 0o755
	}
	created, err := root.OpenFile(file.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(created, content)
	if err := errors.Join(err, created.Close()); err != nil {
		return errors.Join(err, root.Remove(file.Path))
	}
	return nil
}
