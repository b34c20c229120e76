package branch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"baton/backend/workspace/git"
	"baton/backend/workspace/merge"
)

// InRepository reports whether there is any sign of a repository at or above dir. It needs no git, so
// that a git which is missing, or a repository which is broken, does not pass for there being none.
func InRepository(dir string) bool {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); !errors.Is(err, fs.ErrNotExist) {
		return true
	}
	return filepath.Dir(dir) != dir && InRepository(filepath.Dir(dir))
}

// Uncommitted lists the uncommitted files under dir, relative to it.
func Uncommitted(ctx context.Context, program *git.Program, dir string) ([]string, error) {
	call := git.Call{Program: program, Dir: dir}
	prefix, err := call.Text(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return nil, err
	}
	paths, err := uncommitted(ctx, call)
	for i := range paths {
		paths[i] = strings.TrimPrefix(paths[i], prefix)
	}
	return paths, err
}

// Head returns the commit that is checked out in dir, or "" if there is none yet.
func Head(ctx context.Context, program *git.Program, dir string) (string, error) {
	return resolve(ctx, git.Call{Program: program, Dir: dir}, "HEAD")
}

// Holding returns the first of some commits that holds all the others, or "" if none does.
func Holding(ctx context.Context, program *git.Program, dir string, commits []string) string {
	call := git.Call{Program: program, Dir: dir}
candidates:
	for _, candidate := range commits {
		for _, other := range commits {
			if other != candidate && call.Run(ctx, "merge-base", "--is-ancestor", other, candidate) != nil {
				continue candidates
			}
		}
		return candidate
	}
	return ""
}

// CommitFiles commits some files under dir, as they are on disk, to whatever is checked out there.
// Everything else stays as it was, staged or not.
func CommitFiles(ctx context.Context, program *git.Program, dir string, files []string, message string) (commit string, err error) {
	repo, user, err := locate(ctx, program, dir)
	if err != nil && !errors.Is(err, ErrNoCommit) {
		return "", err
	}
	prefix, err := user.Text(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return "", err
	}
	user.Dir = ""
	paths, changes := make([]string, len(files)), merge.Changes{}
	for i, file := range files {
		paths[i] = prefix + file
	}
	filters, err := requiredFilters(ctx, user)
	if err = errors.Join(err, idle(user.GitDir, user.WorkTree)); err != nil {
		return "", err
	}
	stageAll := func(index git.Call) error {
		return feed(index, paths).Run(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	}
	var tree string
	err = merge.Repo{Git: user}.WithIndex(func(scratch git.Call) error {
		base, err := scratch.Text(ctx, "write-tree")
		if repo.Head != "" && err == nil {
			base, err = repo.Head, scratch.Run(ctx, "read-tree", repo.Head)
		}
		if err = errors.Join(err, stageAll(scratch)); err != nil {
			return err
		}
		if tree, err = scratch.Text(ctx, "write-tree"); err == nil {
			changes, err = merge.Repo{Git: user}.Diff(ctx, base, tree)
		}
		return err
	})
	if err == nil {
		err = unfiltered(ctx, user, filters, changes, "commit them with git")
	}
	if err == nil {
		commit, err = commitTree(ctx, user, tree, []string{message}, strings.Fields(repo.Head)...)
	}
	if err == nil {
		err = stageAll(user)
	}
	if err == nil {
		err = user.Run(ctx, "update-ref", "-m", "baton: commit", "HEAD", commit, repo.Head)
	}
	if err != nil {
		return "", fmt.Errorf("nothing was committed: %w", err)
	}
	return commit, nil
}
