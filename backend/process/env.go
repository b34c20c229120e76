package process

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Getenv returns the value of a variable in env, where the last entry wins.
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := valueOf(entry, name); ok {
			return value
		}
	}
	return ""
}

// Without returns a copy of env that lacks the named variables.
func Without(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			_, ok := valueOf(entry, name)
			return ok
		})
	})
}

func valueOf(entry, name string) (string, bool) {
	key, value, ok := strings.Cut(entry, "=")
	return value, ok && (key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name))
}

// LookPath finds a program on the PATH of env rather than Baton's own, and returns its absolute
// path. It skips relative entries, which would let a project folder supply the program.
func LookPath(env []string, name string) (string, error) {
	if filepath.Base(name) != name {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("%s is not a program that can be run", name)
		}
		return filepath.Abs(path)
	}
	var tried []string
	for _, dir := range filepath.SplitList(Getenv(env, "PATH")) {
		if !filepath.IsAbs(dir) || slices.Contains(tried, dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, nil
		}
		tried = append(tried, dir)
	}
	if len(tried) == 0 {
		return "", fmt.Errorf("%s was not found, because PATH is empty", name)
	}
	return "", fmt.Errorf("%s was not found in %s", name, strings.Join(tried, ", "))
}
