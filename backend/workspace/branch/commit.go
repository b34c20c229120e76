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

// EntangledError is Commit's refusal when the agent's work cannot be had without the user's edits.
type EntangledError struct {
	Paths []string
	Dir   string // the worktree, where all of it still is
}

func (e *EntangledError) Error() string {
	return fmt.Sprintf("nothing was committed: in %s the agent changed lines that you have not committed, or that the set-up wrote, "+
		"and the two cannot be told apart. All of the work is in %s; undo those changes there and try again, or commit and merge it with git",
		merge.List(e.Paths), e.Dir)
}

// Commit puts on the branch what has changed in the worktree since Create or the latest Commit, and
// returns the branch's new tip, or "" if nothing has. Commits that the agent made itself come first.
// They are rewritten if they hold any of the user's edits.
func (b *Branch) Commit(ctx context.Context, message string) (string, error) {
	if strings.TrimSpace(message) == "" {
		return "", errors.New("a commit needs a message")
	}
	if err := b.load(); err != nil {
		return "", err
	}
	if !b.intact() {
		return "", fmt.Errorf("the worktree of the branch %q is gone, so there is nothing to commit from", b.state.Name)
	}
	interrupted, before := b.state.Moving, b.state.Tip
	if err := errors.Join(b.arrive(ctx), idle(b.state.GitDir, b.root())); err != nil {
		return "", err
	}
	seen, err := b.capture(ctx)
	if err != nil {
		return "", err
	}
	tip, err := b.record(ctx, seen, message)
	if err != nil {
		return "", err
	}
	b.state.Moving = true
	if err := b.remember(ctx, tip, seen); err != nil {
		return "", err
	}
	if err := b.arrive(ctx); err != nil || tip == before && !interrupted {
		return "", err
	}
	return tip, nil
}

// record makes the commits that lead from Tip to the worktree, and moves no ref.
func (b *Branch) record(ctx context.Context, seen, message string) (string, error) {
	tree, err := b.separate(ctx, seen)
	if conflict, ok := errors.AsType[*merge.Conflict](err); ok {
		return "", &EntangledError{conflict.Paths, b.root()}
	} else if err != nil {
		return "", err
	}
	own, err := b.replay(ctx)
	if err != nil {
		return "", err
	}
	rest, err := merge.Repo{Git: b.worktree()}.Diff(ctx, own.tip, tree)
	if err != nil || len(rest) == 0 {
		return own.tip, err
	}
	if err := unfiltered(ctx, b.worktree(), b.state.Filters, rest, "commit that yourself in "+b.root()); err != nil {
		return "", err
	}
	return commitTree(ctx, b.worktree(), tree, slices.Concat([]string{message}, own.folded), own.tip)
}

// separate returns a tree of the worktree without what was there to see but is not to be committed.
func (b *Branch) separate(ctx context.Context, tree string) (string, error) {
	if !b.state.Private {
		return tree, nil
	}
	return merge.Repo{Git: b.worktree()}.Trees(ctx, b.state.Seen, b.state.Tip, tree, merge.Options{Neighbours: true})
}

// history is the agent's own commits, put on top of Tip.
type history struct {
	tip    string
	folded []string // the messages of the last commits, if they could not be separated
}

// replay gathers the agent's commits from the branch and from wherever it has taken HEAD.
func (b *Branch) replay(ctx context.Context) (history, error) {
	h, call, known := history{tip: b.state.Tip}, b.worktree(), []string{"^" + b.state.Tip}
	for _, ref := range []string{b.ref(), "HEAD"} {
		head, err := resolve(ctx, call, ref)
		if err != nil {
			return history{}, err
		}
		if head == "" || head == b.state.Tip {
			continue
		}
		log, err := call.Output(ctx, "log", slices.Concat([]string{
			"-z", "--reverse", "--first-parent", "--date=raw", "--encoding=UTF-8", "--format=%H%x00%T%x00%P%x00%an%x00%ae%x00%ad%x00%B", head,
		}, known, []string{"--"})...)
		if err != nil {
			return history{}, err
		}
		for f := range slices.Chunk(git.Fields(log), 7) {
			author := []string{"GIT_AUTHOR_NAME=" + f[3], "GIT_AUTHOR_EMAIL=" + f[4], "GIT_AUTHOR_DATE=" + f[5]}
			if err := b.adopt(ctx, &h, commit{f[0], f[1], strings.Fields(f[2]), author, f[6]}); err != nil {
				return history{}, err
			}
		}
		known = append(known, "^"+head)
	}
	return h, nil
}

type commit struct {
	id, tree string
	parents  []string
	author   []string // as git's environment
	message  string
}

func (b *Branch) adopt(ctx context.Context, h *history, c commit) error {
	tree, err := b.separate(ctx, c.tree)
	if _, ok := errors.AsType[*merge.Conflict](err); ok {
		h.folded = append(h.folded, c.message)
		return nil
	} else if err != nil {
		return err
	}
	messages := slices.Concat(h.folded, []string{c.message})
	h.folded = nil
	// The user's edits could also come in by a merge's other parent.
	if tree == c.tree && len(c.parents) > 0 && c.parents[0] == h.tip && (len(c.parents) == 1 || !b.state.Private) {
		h.tip = c.id
		return nil
	}
	call := b.worktree()
	if changes, err := (merge.Repo{Git: call}).Diff(ctx, h.tip, tree); err != nil || len(changes) == 0 {
		return err
	}
	call.Env = c.author
	h.tip, err = commitTree(ctx, call, tree, messages, h.tip)
	return err
}

func commitTree(ctx context.Context, call git.Call, tree string, messages []string, parents ...string) (string, error) {
	config, err := call.ReadConfig(ctx)
	if err != nil {
		return "", err
	}
	for key, fallback := range map[string]string{"user.name": "Baton", "user.email": "baton@localhost"} {
		if value, _ := config.Get(key); value == "" {
			call.Config = append(call.Config, key+"="+fallback)
		}
	}
	call.Config = append(call.Config, "i18n.commitEncoding=UTF-8")
	var paragraphs []string
	for _, message := range messages {
		paragraphs = append(paragraphs, strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\x00", "").Replace(message)))
	}
	call.Stdin = strings.NewReader(strings.Join(paragraphs, "\n\n") + "\n")
	args := []string{tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return call.Text(ctx, "commit-tree", args...)
}

// arrive brings the branch, and the worktree's HEAD and index, to Tip if they are still on their way.
func (b *Branch) arrive(ctx context.Context) error {
	if !b.state.Moving {
		return nil
	}
	// No one else is using this worktree, so a lock is one that a killed git has left.
	_ = os.Remove(filepath.Join(b.state.GitDir, "index.lock"))
	if b.state.Filling {
		if err := b.worktree().Run(ctx, "read-tree", "--reset", "-u", b.state.Seen); err != nil {
			return fmt.Errorf("update the worktree of %q: %w", b.state.Name, err)
		}
	}
	for _, args := range [][]string{
		{"update-ref", "-m", "baton: commit", b.ref(), b.state.Tip},
		{"symbolic-ref", "HEAD", b.ref()},
		{"read-tree", "--reset", b.state.Tip},
	} {
		if err := b.worktree().Run(ctx, args[0], args[1:]...); err != nil {
			return fmt.Errorf("move the branch %q: %w", b.state.Name, err)
		}
	}
	b.state.Moving, b.state.Filling = false, false
	return b.save()
}
