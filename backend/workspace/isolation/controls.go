package isolation

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"baton/backend/workspace"
	"baton/backend/workspace/git"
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
		if relative, ok := workspace.Within(dir, path); ok {
			name = filepath.ToSlash(relative)
		}
		found[name] = digest(path)
	}
	repo, ok := git.Around(dir)
	if !ok {
		return found
	}
	if pointer := filepath.Join(repo.Root, ".git"); pointer != repo.GitDir {
		note(pointer)
	}
	for _, gitDir := range slices.Compact([]string{repo.GitDir, repo.CommonDir}) {
		for _, pattern := range controlPatterns {
			names, _ := fs.Glob(os.DirFS(gitDir), pattern)
			for _, name := range names {
				if !strings.HasSuffix(name, ".sample") {
					note(filepath.Join(gitDir, name))
				}
			}
		}
	}
	for _, setting := range hooksPath().FindAllStringSubmatch(repo.Shared("config"), -1) {
		hooks := setting[1]
		if !filepath.IsAbs(hooks) {
			hooks = filepath.Join(repo.Root, hooks)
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
	return fmt.Sprintf("%s %d %x %s", info.Mode(), info.Size(), sha256.Sum256([]byte(workspace.ReadStart(path, maxControl))), target)
}
