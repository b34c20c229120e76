package isolation

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"baton/backend/workspace"
	"baton/backend/workspace/git"
	"baton/backend/workspace/snapshot"
)

// sharedSettings are those of the user's repository that decide what git sees as changed, and who commits.
const sharedSettings = `^(user\.(name|email)|core\.(autocrlf|eol|filemode|excludesfile|attributesfile))$`

// usersRepository returns the repository that a folder belongs to. One that ignores the whole folder,
// as a repository of dotfiles in the home folder may, does not count.
func usersRepository(ctx context.Context, program *git.Program, dir string) (repository, git.Call, bool) {
	repo, ok := findRepository(dir)
	call := git.Call{Program: program, Dir: dir, GitDir: repo.gitDir, WorkTree: repo.root}
	return repo, call, ok && (repo.root == dir || call.Run(ctx, "check-ignore", "-q", "--", dir) != nil)
}

// makeRepository gives the copy a new repository of its own. It has the user's refs and borrows their
// objects, which git only ever reads. Without a commit of the user's, it starts from the snapshot.
func (c *Copy) makeRepository(ctx context.Context, from snapshot.ID) error {
	return c.project.Git(ctx, func(store git.Call) error {
		if err := workspace.RemoveTree(filepath.Join(c.Dir(), ".git")); err != nil {
			return err
		}
		repo, user, ok := usersRepository(ctx, store.Program, c.project.Dir())
		if ok {
			head, err := user.Text(ctx, "rev-parse", "-q", "--verify", "HEAD^{commit}")
			if err == nil {
				return c.cloneRepository(ctx, repo, user, head)
			} else if !git.Exited(err, 1) {
				return err
			}
		}
		own, err := initRepository(ctx, store.Program, c.Dir(), from, map[string]string{
			"objects/info/alternates": filepath.Join(store.GitDir, "objects") + "\n",
		})
		if err != nil {
			return err
		}
		own.Config = []string{"user.name=Baton", "user.email=baton@localhost"}
		head, err := own.Text(ctx, "commit-tree", "-m", "The project as it was copied", from+"^{tree}")
		if err != nil {
			return err
		}
		return errors.Join(own.Run(ctx, "update-ref", "HEAD", head), own.Run(ctx, "read-tree", head))
	})
}

func initRepository(ctx context.Context, program *git.Program, root, sampleID string, files map[string]string) (git.Call, error) {
	own := git.Call{Program: program, GitDir: filepath.Join(root, ".git"), WorkTree: root, Own: true}
	if err := workspace.RemoveTree(own.GitDir); err != nil {
		return own, err
	}
	format := map[int]string{40: "sha1", 64: "sha256"}[len(sampleID)]
	fresh := git.Call{Program: program, Dir: root, Own: true}
	if err := fresh.Run(ctx, "init", "-q", "--template=", "--initial-branch=main", "--object-format="+format); err != nil {
		return own, err
	}
	for name, content := range files {
		if path := filepath.Join(own.GitDir, name); content != "" {
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
				return own, err
			}
		}
	}
	return own, nil
}

func (c *Copy) cloneRepository(ctx context.Context, repo repository, user git.Call, head string) error {
	refs, err := user.Output(ctx, "for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/remotes")
	if err != nil {
		return err
	}
	current := head
	if branch, err := user.Text(ctx, "symbolic-ref", "-q", "HEAD"); err == nil {
		current = "ref: " + branch
	}
	files := map[string]string{
		"HEAD": current + "\n", "packed-refs": string(refs),
		"objects/info/alternates": filepath.Join(repo.commonDir, "objects") + "\n",
	}
	for _, name := range []string{"shallow", "info/exclude", "info/attributes"} {
		files[name] = string(readControl(filepath.Join(repo.commonDir, name)))
	}
	own, err := initRepository(ctx, user.Program, c.mirrored(repo.root), head, files)
	if err != nil {
		return err
	}
	settings, err := user.Output(ctx, "config", "-z", "--get-regexp", sharedSettings)
	if err != nil && !git.Exited(err, 1) {
		return err
	}
	for _, setting := range git.Fields(settings) {
		key, value, _ := strings.Cut(setting, "\n")
		if err := own.Run(ctx, "config", "--", key, cmp.Or(value, "true")); err != nil {
			return err
		}
	}
	if err := own.Run(ctx, "read-tree", head); err != nil || repo.root == c.project.Dir() {
		return err
	}
	return checkOutAround(ctx, own, c.Dir())
}

// checkOutAround brings the rest of the repository to HEAD, since a build may need files above the project.
func checkOutAround(ctx context.Context, own git.Call, project string) error {
	relative, _ := within(own.WorkTree, project)
	outside := func(args ...string) ([]string, error) {
		listed, err := own.Output(ctx, "ls-files", append(args, "-z")...)
		return slices.DeleteFunc(git.Fields(listed), func(path string) bool {
			_, inside := within(relative, path)
			_, above := within(path, relative)
			return inside || above
		}), err
	}
	tracked, err := outside("--cached")
	if err != nil {
		return err
	}
	checkout := own
	checkout.Stdin = strings.NewReader(strings.Join(tracked, "\x00"))
	if err := checkout.Run(ctx, "checkout-index", "-f", "-u", "-z", "--stdin"); err != nil {
		return err
	}
	stale, err := outside("--others", "--exclude-standard")
	for _, path := range stale {
		err = errors.Join(err, workspace.RemoveTree(filepath.Join(own.WorkTree, path)))
	}
	return err
}
