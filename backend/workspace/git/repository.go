package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"baton/backend/workspace"
)

// maxText is the most that is read of one of git's own text files.
const maxText = 16 << 20

// Repository is where the parts of a user's repository are. It is found without running git.
type Repository struct {
	Dir       string // the folder from which it was looked for
	Root      string // of the work tree
	GitDir    string
	CommonDir string // differs from GitDir in a linked worktree
}

// At returns the repository whose work tree begins at root.
func At(root string) (Repository, bool) {
	gitDir := follow(root, ".git", "gitdir: ", filepath.Join(root, ".git"))
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); err != nil {
		return Repository{}, false
	}
	return Repository{root, root, gitDir, commonDir(gitDir)}, true
}

// Around returns the nearest repository at or above dir.
func Around(dir string) (Repository, bool) {
	for root := dir; ; root = filepath.Dir(root) {
		if repo, ok := At(root); ok {
			repo.Dir = dir
			return repo, true
		}
		if root == filepath.Dir(root) {
			return Repository{}, false
		}
	}
}

// Owning is Around, less a repository that ignores the whole of dir and tracks nothing in it, as one
// of dotfiles in the home folder may.
func (p *Program) Owning(ctx context.Context, dir string) (Repository, bool) {
	repo, ok := Around(dir)
	ignores := func(args ...string) bool { return repo.Call(p).Run(ctx, "check-ignore", args...) == nil }
	// The first question spares git from reading the index.
	if ok && repo.Root != dir && ignores("-q", "--no-index", "--", dir) && ignores("-q", "--", dir) {
		return Repository{}, false
	}
	return repo, ok
}

// Call returns a call that starts in Dir.
func (r Repository) Call(program *Program) Call {
	return Call{Program: program, Dir: r.Dir, GitDir: r.GitDir, WorkTree: r.Root}
}

// Shared returns the text of a file that all the repository's worktrees share, such as info/exclude.
func (r Repository) Shared(name string) string {
	return workspace.ReadStart(filepath.Join(r.CommonDir, name), maxText)
}

func commonDir(gitDir string) string { return follow(gitDir, "commondir", "", gitDir) }

// follow returns the path that a file in dir names, or otherwise if it is no such file.
func follow(dir, file, prefix, otherwise string) string {
	path, ok := strings.CutPrefix(strings.TrimRight(workspace.ReadStart(filepath.Join(dir, file), maxText), "\r\n"), prefix)
	switch {
	case !ok || path == "":
		return otherwise
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
