package branch

import (
	"context"
	"fmt"
	"strings"

	"baton/backend/workspace/merge"
)

// Stale reports whether merging the branch now would give something that its last execution did not see.
func (b *Branch) Stale(ctx context.Context) (bool, error) {
	tip, head, err := b.ends(ctx)
	if err != nil {
		return false, err
	}
	base, err := optional(b.user().Text(ctx, "merge-base", head, tip))
	return base != tip && (b.state.Unchecked || tip != b.state.Tip || base != head), err
}

// Unchecked reports whether CatchUp has been called since MarkChecked.
func (b *Branch) Unchecked() bool { return b.state.Unchecked }

// MarkChecked says that the branch has been checked as it is.
func (b *Branch) MarkChecked() error {
	b.state.Unchecked = false
	return b.save()
}

// CatchUp puts the branch's work, as one commit, on the present tip of the branch that it started from.
// In the files that unites names, relative to Dir, conflicting lines are all kept. Any other conflict is
// a *Conflict, and changes no file.
func (b *Branch) CatchUp(ctx context.Context, unites func(path string) bool) error {
	_, head, err := b.ends(ctx)
	if err != nil {
		return err
	}
	b.state.Unchecked = true
	if err := b.save(); err != nil {
		return err
	}
	// Somebody may have committed in the worktree, such as to settle a conflict.
	if _, err := b.Commit(ctx, "Changes made in the worktree"); err != nil {
		return err
	}
	call := b.worktree()
	base, err := call.Text(ctx, "merge-base", head, b.state.Tip)
	if err != nil || base == head {
		return err
	}
	repo := merge.Repo{Git: call}
	tree, err := repo.Trees(ctx, base, head, b.state.Tip, merge.Options{Unites: func(path string) bool {
		inside, ok := strings.CutPrefix(path, b.state.Subfolder)
		return ok && unites(inside)
	}})
	if err != nil {
		return err
	}
	messages, err := call.Text(ctx, "log", "--reverse", "--first-parent", "--no-merges", "--encoding=UTF-8", "--format=%B", base+".."+b.state.Tip, "--")
	if err != nil {
		return err
	}
	tip, err := commitTree(ctx, call, tree, []string{messages}, head)
	if err == nil && b.state.Private {
		tree, err = repo.Trees(ctx, b.state.Tip, b.state.Seen, tip, merge.Options{Neighbours: true})
	}
	if err != nil {
		return err
	}
	b.state.Moving, b.state.Filling = true, true
	if err := b.remember(ctx, tip, tree); err != nil {
		return fmt.Errorf("bring in %s: %w", b.state.Into, err)
	}
	return b.arrive(ctx)
}
