package branch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"baton/backend/workspace"
	"baton/backend/workspace/git"
	"baton/backend/workspace/snapshot"
)

// Remove deletes the worktree, after a snapshot. The branch stays unless all that is on it has been
// merged, and Merge still works afterwards.
func (b *Branch) Remove(ctx context.Context) error {
	if err := b.load(); err != nil {
		return err
	}
	_, err := os.Stat(b.state.UsersGitDir)
	repositoryGone := errors.Is(err, fs.ErrNotExist)
	if b.intact() {
		if err := b.preserve(ctx, repositoryGone); err != nil {
			return fmt.Errorf("the worktree in %s was not removed: %w", b.root(), err)
		}
	}
	b.state.Removed = true
	if err := b.save(); err != nil {
		return err
	}
	if repositoryGone {
		return workspace.RemoveTree(filepath.Dir(b.root()))
	}
	if err := errors.Join(b.dropWorktree(ctx), b.user().Run(ctx, "update-ref", "-d", b.seenRef())); err != nil {
		return fmt.Errorf("remove the worktree: %w", err)
	}
	return b.dropIfMerged(ctx)
}

// preserve takes the snapshot, and puts on the branch whatever the agent has committed by itself.
func (b *Branch) preserve(ctx context.Context, repositoryGone bool) (err error) {
	options := snapshot.TakeOptions{Owner: b.state.Owner}
	if b.state.Kept, err = b.project.At(b.root()).Take(ctx, options); err != nil {
		return err
	}
	if info, missing := os.Lstat(b.Dir()); b.state.Subfolder != "" && missing == nil && info.IsDir() {
		b.state.Kept, err = b.project.At(b.Dir()).Take(ctx, options)
	}
	if err != nil || repositoryGone {
		return err
	}
	dirty, err := uncommitted(ctx, b.worktree())
	if err != nil {
		return err
	}
	for _, path := range dirty {
		if info, err := os.Lstat(filepath.Join(b.root(), path)); err == nil && info.Size() > snapshot.MaxFileSize {
			return fmt.Errorf("%q is too large for a snapshot; commit, move or delete it there", path)
		}
	}
	if err := b.arrive(ctx); err != nil {
		return err
	}
	own, err := b.replay(ctx)
	if err != nil || len(own.folded) > 0 {
		return err // commits that hold the user's edits stay as they are, and Merge refuses them
	}
	b.state.Tip, b.state.Private, b.state.Moving = own.tip, false, true
	if err := b.save(); err != nil {
		return err
	}
	return b.arrive(ctx)
}

func (b *Branch) dropIfMerged(ctx context.Context) error {
	user := b.user()
	tip, err := resolve(ctx, user, b.ref())
	if err != nil || tip == "" || b.state.Into == "" || user.Run(ctx, "merge-base", "--is-ancestor", tip, heads+b.state.Into) != nil {
		return err
	}
	if inUse, err := checkedOut(ctx, user, b.state.Name); err != nil || inUse != "" {
		return err
	}
	return user.Run(ctx, "update-ref", "-d", b.ref(), tip)
}

// dropWorktree deletes the worktree and git's record of it. Pruning would drop the user's stale ones too.
func (b *Branch) dropWorktree(ctx context.Context) error {
	parent := filepath.Dir(b.root())
	if err := errors.Join(workspace.RemoveTree(parent), os.Mkdir(parent, 0o700)); err != nil {
		return err
	}
	err := b.user().Run(ctx, "worktree", "remove", "--force", "--force", "--", b.root())
	if failure, ok := errors.AsType[*git.Error](err); ok && strings.Contains(failure.Stderr, "is not a working tree") {
		err = nil
	}
	return errors.Join(err, os.Remove(parent))
}
