package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Within returns path relative to dir, if it is dir or lies under it. It goes by the names alone.
func Within(dir, path string) (string, bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// Nested reports whether either of two paths is Within the other.
func Nested(a, b string) bool {
	_, under := Within(a, b)
	_, above := Within(b, a)
	return under || above
}

// From returns a path as a program that works in dir means it. It does not clean the path, because
// what ".." means depends on the links before it.
func From(dir, path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, "~") || filepath.VolumeName(path) != "" || path != "" && os.IsPathSeparator(path[0]) {
		return path
	}
	return dir + string(filepath.Separator) + path
}

// Locate reports whether an absolute path is inside dir even when links are followed, and names it
// relative to dir if so.
func Locate(dir, path string) (name string, inside bool) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return path, false
	}
	defer root.Close()
	stays := func(name string) bool {
		_, err := root.Stat(name)
		return err == nil || errors.Is(err, fs.ErrNotExist)
	}
	physical, _ := filepath.EvalSymlinks(dir)
	for _, base := range []string{dir, cmp.Or(physical, dir)} {
		rest, ok := strings.CutPrefix(filepath.FromSlash(path+"/"), filepath.Clean(base)+string(filepath.Separator))
		if !ok {
			continue
		}
		rest = filepath.FromSlash("./") + strings.TrimRight(rest, string(filepath.Separator))
		// Both readings must stay inside: the system's, and that of a program that cleans the path first.
		if stays(rest) && stays(filepath.Clean(rest)) {
			return filepath.ToSlash(filepath.Clean(rest)), true
		}
	}
	return path, false
}
