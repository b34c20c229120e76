package branch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"baton/backend/workspace/git"
	"baton/backend/workspace/merge"
	"baton/backend/workspace/snapshot"
)

// Conflict is the error of a merge that has changed nothing, as it needs a person.
type Conflict = merge.Conflict //nolint:errname // an outcome for a person, more than a failure

// Outcome is what a merge did.
type Outcome struct {
	Into        string // the branch
	Commit      string // its tip
	Already     bool   // it held all of the work before
	FastForward bool
}

// Merge merges the branch into the one that it started from, wherever that is checked out, if at all.
// Edits there that are staged stay staged, and those that are not stay so. On an error nothing has
// changed. The caller must be the project's only writer.
func (b *Branch) Merge(ctx context.Context) (Outcome, error) {
	tip, head, err := b.ends(ctx)
	if err != nil {
		return Outcome{}, err
	}
	outcome, user := Outcome{Into: b.state.Into, Commit: head}, b.user()
	base, err := optional(user.Text(ctx, "merge-base", head, tip))
	switch {
	case err != nil:
		return Outcome{}, err
	case base == "":
		return Outcome{}, fmt.Errorf("%q and %q no longer share any history; merge them with git", b.state.Into, b.state.Name)
	case base == tip:
		outcome.Already = true
		return outcome, nil
	}
	if err := b.undisturbed(); err != nil {
		return Outcome{}, err
	}
	if outcome.Commit, outcome.FastForward = tip, base == head; !outcome.FastForward {
		tree, err := merge.Repo{Git: user}.Trees(ctx, base, head, tip, merge.Options{})
		if err != nil {
			return Outcome{}, err
		}
		message := fmt.Sprintf("Merge branch '%s' into %s", b.state.Name, b.state.Into)
		if outcome.Commit, err = commitTree(ctx, user, tree, []string{message}, head, tip); err != nil {
			return Outcome{}, err
		}
	}
	if err := b.advance(ctx, head, outcome.Commit); err != nil {
		return Outcome{}, err
	}
	return outcome, nil
}

// ends returns the tips of the branch and of the one that it goes into.
func (b *Branch) ends(ctx context.Context) (tip, head string, err error) {
	if err := b.load(); err != nil {
		return "", "", err
	}
	name, into := b.state.Name, b.state.Into
	if into == "" {
		return "", "", fmt.Errorf("%q started from a detached HEAD, so there is no branch to merge it into; merge it with git", name)
	}
	if err := b.arrive(ctx); err != nil {
		return "", "", err
	}
	if head, err = resolve(ctx, b.user(), heads+into); err == nil {
		tip, err = resolve(ctx, b.user(), b.ref())
	}
	if tip == "" && b.state.Removed && b.user().Run(ctx, "merge-base", "--is-ancestor", b.state.Tip, head) == nil {
		tip = b.state.Tip // Remove has dropped it
	}
	switch {
	case err != nil:
	case head == "":
		err = fmt.Errorf("the branch %q, from which %q started, no longer exists; merge it with git", into, name)
	case tip == "":
		err = fmt.Errorf("the branch %q no longer exists", name)
	case b.state.Private && tip != b.state.Tip:
		err = fmt.Errorf("%q has commits that Baton did not make, and they may hold your uncommitted edits; look at them, then merge it with git", name)
	}
	return tip, head, err
}

// undisturbed fails during a merge or the like in the user's work tree, or a rebase of Into in any.
func (b *Branch) undisturbed() error {
	common := filepath.Dir(filepath.Dir(b.state.GitDir))
	for _, pattern := range []string{"rebase-*/head-name", "worktrees/*/rebase-*/head-name"} {
		names, _ := fs.Glob(os.DirFS(common), pattern)
		for _, name := range names {
			if rebased, _ := os.ReadFile(filepath.Join(common, name)); strings.TrimSpace(string(rebased)) == heads+b.state.Into {
				return fmt.Errorf("a rebase of %q is under way; finish or abort it, then try again", b.state.Into)
			}
		}
	}
	return idle(b.state.UsersGitDir, b.state.Root)
}

// step is a change to a repository, and its reverse.
type step struct {
	call     git.Call
	verb     []string
	from, to string
}

func (s step) run(ctx context.Context, from, to string) error {
	return s.call.Run(ctx, s.verb[0], append(slices.Clone(s.verb[1:]), from, to)...)
}

// advance moves Into from one commit to another, along with the work tree that has it checked out.
// Files go first and the ref last: after a crash in between, a repeat finds the earlier steps done.
func (b *Branch) advance(ctx context.Context, from, to string) error {
	// update-ref takes the new value first.
	moveRef := step{b.user(), []string{"update-ref", "-m", "baton: merge " + b.state.Name, heads + b.state.Into}, to, from}
	root, err := checkedOut(ctx, b.user(), b.state.Into)
	if err != nil {
		return err
	}
	if root == "" {
		return perform(ctx, moveRef)
	}
	_, tree, err := locate(ctx, b.program, root)
	if err != nil {
		return fmt.Errorf("%q is checked out in %s: %w", b.state.Into, root, err)
	}
	if err := idle(tree.GitDir, root); err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(tree.GitDir, "index.lock")); err == nil {
		return fmt.Errorf("another git is at work in %s, or has left %s behind; try again when it is gone", root, filepath.Join(tree.GitDir, "index.lock"))
	}
	moveRef.call = tree
	return withIndexCopy(tree, func(scratch git.Call) error {
		staged, files, err := b.carry(ctx, scratch, from, to)
		if err != nil {
			return err
		}
		if filepath.Clean(root) == b.state.Root {
			if _, err := b.project.Take(ctx, snapshot.TakeOptions{Owner: b.state.Owner}); err != nil {
				return err
			}
		}
		return perform(ctx,
			step{scratch, []string{"read-tree", "-m", "-u"}, files.From, files.To},
			step{tree, []string{"read-tree", "-m", "-i"}, staged.From, staged.To},
			moveRef)
	})
}

// perform takes all of the steps or none. It does not stop halfway for ctx.
func perform(ctx context.Context, steps ...step) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	for i, s := range steps {
		if err := s.run(ctx, s.from, s.to); err != nil {
			for _, done := range slices.Backward(steps[:i]) {
				err = errors.Join(err, done.run(ctx, done.to, done.from))
			}
			return fmt.Errorf("nothing was merged: %w", err)
		}
	}
	return nil
}

// trees is what something holds before a merge and after.
type trees struct{ From, To string }

// carry works out what the index and the files must become for the user's edits to sit on the new
// commit as they did on the old. It leaves the scratch index at files.From.
func (b *Branch) carry(ctx context.Context, scratch git.Call, from, to string) (staged, files trees, err error) {
	repo, options := merge.Repo{Git: scratch}, merge.Options{Neighbours: true}
	if unmerged, err := scratch.Output(ctx, "ls-files", "--unmerged"); err != nil || len(unmerged) > 0 {
		return staged, files, errors.Join(err, fmt.Errorf("%s has unresolved conflicts; settle them, then try again", scratch.WorkTree))
	}
	if staged.From, err = scratch.Text(ctx, "write-tree"); err != nil {
		return staged, files, err
	}
	if staged.To, err = repo.Trees(ctx, from, staged.From, to, options); err != nil {
		return staged, files, err
	}
	touched, err := repo.Diff(ctx, staged.From, staged.To)
	if err != nil {
		return staged, files, err
	}
	if err := unfiltered(ctx, scratch, b.state.Filters, touched, "merge the branch with git"); err != nil {
		return staged, files, err
	}
	untracked, blocked := inTheWay(scratch.WorkTree, touched)
	if len(blocked) > 0 {
		return staged, files, &Conflict{Paths: blocked}
	}
	if files.From, err = stage(ctx, scratch, untracked, func(path string) bool { _, ok := touched[path]; return ok }); err == nil {
		files.To, err = repo.Trees(ctx, staged.From, files.From, staged.To, options)
	}
	return staged, files, err
}

// inTheWay looks where changes add a file, since git would overwrite what it ignores. It returns the
// files that are already at such a path, and those that stand above or below one and are not to go.
func inTheWay(root string, changes merge.Changes) (same, blocked []string) {
	block := func(path string) {
		if _, going := changes[path]; !going {
			blocked = append(blocked, path)
		}
	}
paths:
	for path, change := range changes {
		if change.Before.Exists() || change.After.IsGitlink() {
			continue
		}
		for above := range merge.Parents(path) {
			if info, err := os.Lstat(filepath.Join(root, above)); err == nil && !info.IsDir() {
				block(above)
				continue paths
			}
		}
		top := filepath.Join(root, path)
		_ = filepath.WalkDir(top, func(found string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && found == top {
				same = append(same, path)
			} else if err == nil && !entry.IsDir() {
				block(path + filepath.ToSlash(found[len(top):]))
			}
			return nil
		})
	}
	slices.Sort(blocked)
	return same, slices.Compact(blocked)
}
