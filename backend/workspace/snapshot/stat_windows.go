package snapshot

import (
	"os"
	"path/filepath"
)

const readFlags = os.O_RDONLY

func openFolder(path string) (*os.File, error) { return os.Open(path) }

func statIn(dir *os.File, name string) (stat, error) {
	return statPath(filepath.Join(dir.Name(), name))
}

func statPath(path string) (stat, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return stat{}, err
	}
	written := info.ModTime().UnixNano()
	return stat{mode: info.Mode(), size: info.Size(), modified: written, changed: written}, nil
}
