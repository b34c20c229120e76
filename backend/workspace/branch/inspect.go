package branch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"baton/backend/workspace/git"
	"baton/backend/workspace/merge"
)

const heads = "refs/heads/"

var (
	ErrNoRepository = errors.New("a branch needs a git repository")
	ErrNoCommit     = errors.New("a branch needs a commit to start from")
)

// Repo is a user's repository, seen from a folder in it.
type Repo struct {
	Root    string
	Head    string   // the commit
	Current string   // the branch; empty if HEAD is detached
	Dirty   []string // the uncommitted files under the folder, relative to Root
}

// Inspect describes the repository that dir is in, and changes nothing.
func Inspect(ctx context.Context, program *git.Program, dir string) (Repo, error) {
	repo, call, err := locate(ctx, program, dir)
	if err == nil {
		repo.Dirty, err = uncommitted(ctx, call)
	}
	return repo, err
}

// locate is Inspect without Dirty. The call stays with the repository whatever its config later says.
func locate(ctx context.Context, program *git.Program, dir string) (repo Repo, call git.Call, err error) {
	call = git.Call{Program: program, Dir: dir}
	if repo.Root, err = call.Text(ctx, "rev-parse", "--show-toplevel"); err != nil {
		if failure, ok := errors.AsType[*git.Error](err); ok && strings.Contains(failure.Stderr, "not a git repository") {
			err = fmt.Errorf("%w, and %s is not in one; run git init and commit there, or run without a branch", ErrNoRepository, dir)
		}
		return Repo{}, call, err
	}
	repo.Root = filepath.FromSlash(repo.Root)
	if call.GitDir, err = call.Text(ctx, "rev-parse", "--absolute-git-dir"); err != nil {
		return Repo{}, call, err
	}
	call.WorkTree = repo.Root
	if repo.Head, err = resolve(ctx, call, "HEAD"); err == nil && repo.Head == "" {
		err = fmt.Errorf("%w, and %s has none yet; commit there first, or run without a branch", ErrNoCommit, repo.Root)
	}
	if err != nil {
		return Repo{}, call, err
	}
	current, err := optional(call.Text(ctx, "symbolic-ref", "-q", "HEAD"))
	repo.Current = strings.TrimPrefix(current, heads)
	return repo, call, err
}

// optional takes git's exit status 1 for an empty answer.
func optional(answer string, err error) (string, error) {
	if git.Exited(err, 1) {
		return "", nil
	}
	return answer, err
}

// resolve returns the commit of a ref, or "" if there is no such ref.
func resolve(ctx context.Context, call git.Call, ref string) (string, error) {
	return optional(call.Text(ctx, "rev-parse", "-q", "--verify", ref+"^{commit}"))
}

func uncommitted(ctx context.Context, call git.Call) ([]string, error) {
	output, err := call.Output(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", ".")
	var paths []string
	for _, record := range git.Fields(output) {
		paths = append(paths, record[len("XY "):])
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// checkedOut returns the work tree that has a branch checked out, if there is one.
func checkedOut(ctx context.Context, call git.Call, branch string) (string, error) {
	// The pattern would also match branches below it, but those cannot exist beside it.
	return call.Text(ctx, "for-each-ref", "--count=1", "--format=%(worktreepath)", heads+branch)
}

// idle fails if the work tree of a git directory is in the middle of a merge, a rebase or the like.
func idle(gitDir, root string) error {
	for _, sign := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}, {"BISECT_LOG", "bisect"},
	} {
		if _, err := os.Lstat(filepath.Join(gitDir, sign[0])); err == nil {
			return fmt.Errorf("a %s is under way in %s; finish or abort it, then try again", sign[1], root)
		}
	}
	return nil
}

// requiredFilters returns the filters without which files must not be stored, as those of Git LFS.
func requiredFilters(ctx context.Context, call git.Call) ([]string, error) {
	output, err := optional(call.Text(ctx, "config", "-z", "--type=bool", "--get-regexp", `^filter\..+\.required$`))
	var names []string
	for _, setting := range git.Fields([]byte(output)) {
		if name, ok := strings.CutSuffix(setting, ".required\ntrue"); ok {
			names = append(names, strings.TrimPrefix(name, "filter."))
		}
	}
	return names, err
}

// unfiltered fails if any of the changes is to a file that needs one of the filters, which Baton never runs.
func unfiltered(ctx context.Context, call git.Call, filters []string, changes merge.Changes, remedy string) error {
	if len(filters) == 0 {
		return nil
	}
	paths := slices.DeleteFunc(changes.Paths(), func(path string) bool { return !changes[path].After.IsFile() })
	output, err := feed(call, paths).Output(ctx, "check-attr", "-z", "--stdin", "filter")
	if err != nil {
		return err
	}
	var needy []string
	for record := range slices.Chunk(git.Fields(output), 3) {
		if slices.Contains(filters, record[2]) {
			needy = append(needy, record[0])
		}
	}
	if len(needy) > 0 {
		return fmt.Errorf("Baton runs no git filter, and one is required for %s; %s", merge.List(needy), remedy)
	}
	return nil
}
