// Package snapshottest makes projects for tests and benchmarks of the working directory.
package snapshottest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	filesPerFolder = 20
	fanOut         = 40
)

// File returns the path of a generated tree's nth file.
func File(n int) string {
	folder := n / filesPerFolder
	return fmt.Sprintf("src/area%03d/part%02d/file%06d.go", folder/fanOut, folder%fanOut, n)
}

// Generate fills dir with distinct source files of about 1 KB, twenty to a folder, and adds an
// ignored folder with the .gitignore that names it.
func Generate(tb testing.TB, dir string, files int) {
	tb.Helper()
	Write(tb, dir, ".gitignore", "node_modules/\n*.log\n")
	Write(tb, dir, "node_modules/left/index.js", "module.exports = 1\n")
	for n := range files {
		var text strings.Builder
		for line := range 20 {
			fmt.Fprintf(&text, "func step%dOf%d(x int) int { return x * %d }\n", line, n, n*7919+line*104729)
		}
		Write(tb, dir, File(n), text.String())
	}
}

// Write writes a file under dir, with the folders above it.
func Write(tb testing.TB, dir, path, content string) {
	tb.Helper()
	path = filepath.Join(dir, path)
	require.NoError(tb, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(tb, os.WriteFile(path, []byte(content), 0o644))
}

// Env returns an environment with this process's PATH and an empty home folder.
func Env(tb testing.TB) []string {
	tb.Helper()
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + tb.TempDir()}
}

// Git runs git in dir as a user with no config would, and returns what it printed.
func Git(tb testing.TB, dir string, args ...string) string {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), "git", append([]string{
		"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main", "-c", "gc.auto=0",
	}, args...)...)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null"}
	output, err := cmd.CombinedOutput()
	require.NoError(tb, err, "git %v: %s", args, output)
	return string(output)
}

// Commit makes dir a repository if it is not one, and commits all that is in it.
func Commit(tb testing.TB, dir string) {
	tb.Helper()
	Git(tb, dir, "init", "-q")
	Git(tb, dir, "add", "-A")
	Git(tb, dir, "commit", "-q", "--allow-empty", "-m", "Add the files")
}
