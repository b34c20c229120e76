package artifact

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"baton/backend/workflow"
)

// Export writes an artifact to path: as that folder if IsFolder says so, and otherwise as that
// file. It creates the folders that it needs and writes nothing outside path. If a file is in the
// way, the error is fs.ErrExist and nothing has been written.
func (s *Store) Export(a workflow.Artifact, path string) error {
	dir, files := path, Files(a)
	if !IsFolder(a) {
		dir, files[0].Path = filepath.Dir(path), filepath.Base(path)
	}
	if err := export(dir, files, s.opener(a)); err != nil {
		return fmt.Errorf("export %s to %s: %w", a.Name, path, err)
	}
	return nil
}

// Pack writes an artifact to w as one file: itself, or a zip archive if it is a folder.
func (s *Store) Pack(a workflow.Artifact, w io.Writer) error {
	open := s.opener(a)
	pour := func(file workflow.File, into io.Writer) error {
		content, err := open(file.Hash)
		if err != nil {
			return err
		}
		_, err = io.Copy(into, content)
		return errors.Join(err, content.Close())
	}
	if !IsFolder(a) {
		return pour(Files(a)[0], w)
	}
	archive := zip.NewWriter(w)
	for _, file := range Files(a) {
		header := &zip.FileHeader{Name: file.Path, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(modeOf(file))
		entry, err := archive.CreateHeader(header)
		if err == nil {
			err = pour(file, entry)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

// opener returns what reads the Files of an artifact.
func (s *Store) opener(a workflow.Artifact) func(hash string) (io.ReadCloser, error) {
	if a.Kind == kindReading {
		return s.openReading
	}
	if a.Kind.Textual() {
		return func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(a.Text)), nil }
	}
	return s.Open
}

func modeOf(file workflow.File) fs.FileMode {
	if file.Executable {
		return 0o755
	}
	return 0o644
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
	created, err := root.OpenFile(file.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, modeOf(file))
	if err != nil {
		return err
	}
	_, err = io.Copy(created, content)
	if err := errors.Join(err, created.Close()); err != nil {
		return errors.Join(err, root.Remove(file.Path))
	}
	return nil
}
