package projectdocs

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	errOutside = errors.New("it leads outside the project")
	errNotFile = errors.New("it is not a file")
)

// project is the only way in which this package reads. Its root holds even if a link is changed
// between a look and a read.
type project struct{ root *os.Root }

func open(dir string) (project, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return project{}, err
	}
	root, err := os.OpenRoot(dir)
	return project{root}, err
}

func (p project) close() { _ = p.root.Close() }

// locate follows links, absolute ones too, and returns where in the project they end.
func (p project) locate(name string) (string, fs.FileInfo, error) {
	target, err := filepath.EvalSymlinks(filepath.Join(p.root.Name(), name))
	if err != nil {
		return "", nil, err
	}
	if name, err = filepath.Rel(p.root.Name(), target); err != nil || !filepath.IsLocal(name) {
		return "", nil, errOutside
	}
	info, err := p.root.Stat(name)
	return name, info, err
}

// read returns up to limit bytes of a located file, as UTF-8 if it has a byte-order mark.
func (p project) read(name string, info fs.FileInfo, limit int) ([]byte, error) {
	if !info.Mode().IsRegular() { // opening a pipe would wait for ever
		return nil, errNotFile
	}
	file, err := p.root.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), int64(limit)))
}

// cause is an error without the path, which its message already names.
func cause(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
