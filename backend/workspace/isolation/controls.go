package isolation

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// maxControl is the most of a file that a fingerprint reads. Its size stands in for the rest.
const maxControl = 1 << 20

// controlPatterns match, within a git directory, the files that decide what git runs.
var controlPatterns = []string{
	"config", "config.worktree", "commondir", "info/attributes", "hooks/*",
	"modules/*/config", "modules/*/info/attributes", "modules/*/hooks/*",
}

// Fingerprint holds a digest of each file that makes git run programs. A path is relative to the
// folder given to Controls if the file is within it, and absolute otherwise.
type Fingerprint map[string]string

// Controls reads the hooks, config and attributes of the repository that dir is in, if any.
func Controls(dir string) Fingerprint {
	found := Fingerprint{}
	note := func(path string) {
		name := path
		if relative, ok := within(dir, path); ok {
			name = filepath.ToSlash(relative)
		}
		found[name] = digest(path)
	}
	repo, ok := findRepository(dir)
	if !ok {
		return found
	}
	if pointer := filepath.Join(repo.root, ".git"); pointer != repo.gitDir {
		note(pointer)
	}
	for _, gitDir := range slices.Compact([]string{repo.gitDir, repo.commonDir}) {
		for _, pattern := range controlPatterns {
			names, _ := fs.Glob(os.DirFS(gitDir), pattern)
			for _, name := range names {
				if !strings.HasSuffix(name, ".sample") {
					note(filepath.Join(gitDir, name))
				}
			}
		}
	}
	for _, setting := range hooksPath().FindAllSubmatch(readControl(filepath.Join(repo.commonDir, "config")), -1) {
		hooks := string(setting[1])
		if !filepath.IsAbs(hooks) {
			hooks = filepath.Join(repo.root, hooks)
		}
		entries, _ := os.ReadDir(hooks)
		for _, entry := range entries {
			note(filepath.Join(hooks, entry.Name()))
		}
	}
	return found
}

// hooksPath finds the setting as git writes it. Asking git would cost a process for every attempt.
var hooksPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?im)^\s*hooksPath\s*=\s*"?([^"\r\n]+)`) })

// Changed returns, sorted, the files that were added, changed or removed by the time of after.
func (f Fingerprint) Changed(after Fingerprint) []string {
	var changed []string
	for _, side := range []Fingerprint{f, after} {
		for path := range side {
			if f[path] != after[path] {
				changed = append(changed, path)
			}
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}

func digest(path string) string {
	target, _ := os.Readlink(path)
	info, err := os.Stat(path)
	if err != nil {
		return "-> " + target
	}
	return fmt.Sprintf("%s %d %x %s", info.Mode(), info.Size(), sha256.Sum256(readControl(path)), target)
}

// readControl returns the start of a regular file. Opening anything else, such as a pipe, could block.
func readControl(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, maxControl))
	return content
}

// repository is where the parts of a user's git repository are.
type repository struct {
	root      string // of the work tree
	gitDir    string
	commonDir string // differs from gitDir in a linked worktree
}

func findRepository(dir string) (repository, bool) {
	for root := dir; ; root = filepath.Dir(root) {
		gitDir := follow(root, ".git", "gitdir: ", filepath.Join(root, ".git"))
		if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); err == nil {
			return repository{root, gitDir, follow(gitDir, "commondir", "", gitDir)}, true
		}
		if root == filepath.Dir(root) {
			return repository{}, false
		}
	}
}

// follow returns the path that a file in dir names, or otherwise if it is no such file.
func follow(dir, file, prefix, otherwise string) string {
	path, ok := strings.CutPrefix(strings.TrimSpace(string(readControl(filepath.Join(dir, file)))), prefix)
	switch {
	case !ok || path == "":
		return otherwise
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// within returns path relative to dir, if it is dir or lies under it.
func within(dir, path string) (string, bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}
