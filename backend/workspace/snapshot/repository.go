package snapshot

import (
	"os"
	"path/filepath"
	"strings"

	"baton/backend/workspace/git"
)

// repository is one of the user's, seen from a folder in it. It is only ever read. It is found
// without git, which would cost every Take a process for each submodule.
type repository struct {
	dir    string
	top    string
	gitDir string // empty if the folder is in no repository
}

func repositoryAround(dir string) repository {
	for top := dir; ; top = filepath.Dir(top) {
		if repo, ok := repositoryAt(top); ok {
			repo.dir = dir
			return repo
		}
		if filepath.Dir(top) == top {
			return repository{}
		}
	}
}

func repositoryAt(top string) (repository, bool) {
	gitDir := filepath.Join(top, ".git")
	if link, ok := strings.CutPrefix(readText(gitDir), "gitdir: "); ok {
		gitDir = locate(top, link)
	}
	return repository{dir: top, top: top, gitDir: gitDir}, exists(filepath.Join(gitDir, "HEAD"))
}

// locate returns the path that a line of text gives, perhaps relative to dir.
func locate(dir, line string) string {
	if line = strings.TrimRight(line, "\r\n"); filepath.IsAbs(line) {
		return filepath.Clean(line)
	}
	return filepath.Join(dir, line)
}

func (r repository) call(program *git.Program) git.Call {
	return git.Call{Program: program, Dir: r.dir, GitDir: r.gitDir, WorkTree: r.top}
}

// excludes returns info/exclude, which a linked worktree shares with the main one.
func (r repository) excludes() string {
	common := locate(r.gitDir, readText(filepath.Join(r.gitDir, "commondir")))
	return readText(filepath.Join(common, "info", "exclude"))
}

// indexStamp changes when the repository starts or stops tracking a file.
func (r repository) indexStamp() uint64 {
	dir, err := os.Open(r.gitDir)
	if err != nil {
		return 0
	}
	defer dir.Close()
	s, _ := statIn(dir, "index")
	return s.stamp()
}
