// Package workspace owns the working directory: finding it, observing what changed in it, and
// making its writers take turns.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Resolve returns the absolute path of an existing folder, with ~ expanded and links resolved.
func Resolve(dir string) (string, error) {
	if dir == "" {
		return "", errors.New("no working directory was given; choose a folder")
	}
	resolved, info, err := locate(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the folder %s does not exist; create it or choose another", dir)
	case err != nil:
		return "", fmt.Errorf("cannot use the folder %s: %w", dir, err)
	case !info.IsDir():
		return "", fmt.Errorf("%s is a file, not a folder; choose a folder", dir)
	}
	return resolved, nil
}

func locate(path string) (string, fs.FileInfo, error) {
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", nil, err
		}
		path = home + rest
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", nil, err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return "", nil, err
	}
	info, err := os.Stat(path)
	return trueCase(path), info, err
}
