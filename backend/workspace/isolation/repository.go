package isolation

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"

	"baton/backend/atomicfile"
	"baton/backend/workspace"
	"baton/backend/workspace/git"
)

// sharedSettings are those of the user's repository that decide what git sees as changed, and who commits.
var sharedSettings = []string{"user.name", "user.email", "core.autocrlf", "core.eol", "core.filemode", "core.excludesfile", "core.attributesfile"}

var settingEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// repository is a copy's own. It is made apart from the copy, while the files are being written.
type repository struct {
	own  git.Call
	root string // the user's folder whose place in the mirror is to be its work tree
}

// makeRepository makes a new repository in scratch. It has the user's refs and borrows their objects,
// which git only ever reads. Without a commit of the user's, it starts from the snapshot.
func (c *Copy) makeRepository(ctx context.Context, options FillOptions, scratch string) (r repository, err error) {
	from := options.From
	err = c.project.Git(ctx, func(store git.Call) error {
		r = repository{git.Call{Program: store.Program, Dir: scratch, GitDir: filepath.Join(scratch, ".git"), Own: true}, c.project.Dir()}
		if users, ok := store.Program.Owning(ctx, c.project.Dir()); ok {
			if cloned, err := r.clone(ctx, users, options.Cache); cloned || err != nil {
				return err
			}
		}
		if err := r.init(ctx, from, map[string]string{"objects/info/alternates": filepath.Join(store.GitDir, "objects") + "\n"}); err != nil {
			return err
		}
		own := r.own
		own.Config = []string{"user.name=Baton", "user.email=baton@localhost"}
		head, err := own.Text(ctx, "commit-tree", "-m", "The project as it was copied", from+"^{tree}")
		if err != nil {
			return err
		}
		return errors.Join(own.Run(ctx, "update-ref", "HEAD", head), own.Run(ctx, "read-tree", head))
	})
	return r, err
}

// init runs git init, and puts files in the place of those that it wrote. A config is added to its own.
func (r *repository) init(ctx context.Context, sampleID string, files map[string]string) error {
	format := map[int]string{40: "sha1", 64: "sha256"}[len(sampleID)]
	if err := r.own.Run(ctx, "init", "-q", "--template=", "--initial-branch=main", "--object-format="+format); err != nil {
		return err
	}
	probed, err := os.ReadFile(filepath.Join(r.own.GitDir, "config"))
	files["config"] = string(probed) + files["config"]
	for name, content := range files {
		if path := filepath.Join(r.own.GitDir, name); content != "" && err == nil {
			err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666))
		}
	}
	return err
}

// clone does nothing, and reports false, if the user has no commit checked out.
func (r *repository) clone(ctx context.Context, users git.Repository, cache string) (bool, error) {
	user := users.Call(r.own.Program)
	listed, err := user.Output(ctx, "for-each-ref", "--format=%(HEAD)%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/remotes")
	if err != nil {
		return false, err
	}
	var head, current string
	var refs strings.Builder
	for line := range strings.Lines(string(listed)) {
		if refs.WriteString(line[1:]); line[0] == '*' {
			head, current, _ = strings.Cut(line[1:], " ")
			current = "ref: " + current
		}
	}
	if head == "" {
		if head, err = user.Text(ctx, "rev-parse", "-q", "--verify", "HEAD^{commit}"); git.Exited(err, 1) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		current = head + "\n"
	}
	config, err := user.ReadConfig(ctx)
	if err != nil {
		return false, err
	}
	files := map[string]string{"HEAD": current, "packed-refs": refs.String(), "objects/info/alternates": filepath.Join(users.CommonDir, "objects") + "\n"}
	for _, name := range []string{"shallow", "info/exclude", "info/attributes"} {
		files[name] = users.Shared(name)
	}
	for _, key := range sharedSettings {
		if value, ok := config.Get(key); ok {
			section, name, _ := strings.Cut(key, ".")
			files["config"] += fmt.Sprintf("[%s]\n\t%s = \"%s\"\n", section, name, settingEscapes.Replace(value))
		}
	}
	if err := r.init(ctx, head, files); err != nil {
		return false, err
	}
	r.root = users.Root
	return true, r.readTree(ctx, head, cache)
}

// readTree writes the index of a commit, which is the same for every copy.
func (r *repository) readTree(ctx context.Context, head, cache string) error {
	index, cached := filepath.Join(r.own.GitDir, "index"), filepath.Join(cache, "index-"+head)
	if cache != "" {
		if content, err := os.ReadFile(cached); err == nil {
			return os.WriteFile(index, content, 0o666)
		}
	}
	if err := r.own.Run(ctx, "read-tree", head); err != nil || cache == "" {
		return err
	}
	if content, err := os.ReadFile(index); err == nil {
		_ = atomicfile.Write(cached, content, 0o600) // the next copy is only slower
	}
	return nil
}

// install moves the repository into the copy, in the place of any that is there.
func (c *Copy) install(ctx context.Context, r repository) error {
	root := c.mirrored(r.root)
	own := git.Call{Program: r.own.Program, GitDir: filepath.Join(root, ".git"), WorkTree: root, Own: true}
	if err := errors.Join(workspace.RemoveTree(filepath.Join(c.Dir(), ".git")), workspace.RemoveTree(own.GitDir)); err != nil {
		return err
	}
	if err := robustio.Rename(r.own.GitDir, own.GitDir); err != nil || root == c.Dir() {
		return err
	}
	return checkOutAround(ctx, own, c.Dir())
}

// checkOutAround brings the rest of the repository to HEAD, since a build may need files above the project.
func checkOutAround(ctx context.Context, own git.Call, project string) error {
	relative, _ := workspace.Within(own.WorkTree, project)
	outside := func(args ...string) ([]string, error) {
		listed, err := own.Output(ctx, "ls-files", append(args, "-z")...)
		return slices.DeleteFunc(git.Fields(listed), func(path string) bool { return workspace.Nested(relative, path) }), err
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
