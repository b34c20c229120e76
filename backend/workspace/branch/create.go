package branch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"baton/backend/workspace/git"
	"baton/backend/workspace/snapshot"
)

// CheckName fails unless name is a valid name for a branch, and free in the repository that dir is in.
func CheckName(ctx context.Context, program *git.Program, dir, name string) error {
	call := git.Call{Program: program, Dir: dir}
	if strings.HasPrefix(name, "-") || name == "HEAD" || name == "@" || call.Run(ctx, "check-ref-format", heads+name) != nil {
		return errors.Join(ctx.Err(), fmt.Errorf(`%q cannot be a branch's name; use one such as fix/login, without spaces, ".." or any of ~^:?*[\ and not starting with - or a dot`, name))
	}
	top, _, _ := strings.Cut(name, "/")
	existing, err := call.Text(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", heads+top)
	for other := range strings.SplitSeq(existing, "\n") {
		if strings.HasPrefix(other+"/", name+"/") || strings.HasPrefix(name, other+"/") {
			return fmt.Errorf("the branch %q already exists; choose a name other than %q", other, name)
		}
	}
	return err
}

type CreateOptions struct {
	Git               *git.Program
	Project           *snapshot.Project
	Owner, Name, Home string
	// Base is the commit to start from, if not HEAD.
	Base string
	// FromEdits puts the user's uncommitted edits in the worktree. They stay out of every commit.
	FromEdits bool
}

// Create makes the branch at the user's HEAD, and its worktree under Home. Repeated with the same Home,
// it finishes what was begun there.
func Create(ctx context.Context, options CreateOptions) (*Branch, error) {
	b := &Branch{program: options.Git, project: options.Project, home: filepath.Clean(options.Home)}
	err := b.load()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = b.begin(ctx, options)
	case err != nil:
	case b.state.Name != options.Name || b.state.Removed:
		err = fmt.Errorf("%s has been used for the branch %q; choose another folder", b.home, b.state.Name)
	case b.state.Seen == "":
		err = b.beginAgain(ctx)
	}
	if err == nil && b.state.Seen == "" {
		err = b.fill(ctx, options)
	}
	if err != nil {
		return nil, err
	}
	return b, nil
}

func (b *Branch) begin(ctx context.Context, options CreateOptions) error {
	repo, user, err := locate(ctx, b.program, b.project.Dir())
	if err != nil {
		return err
	}
	if err := CheckName(ctx, b.program, repo.Root, options.Name); err != nil {
		return err
	}
	b.state = state{Owner: options.Owner, Name: options.Name, Into: repo.Current, Root: repo.Root, UsersGitDir: user.GitDir, Tip: cmp.Or(options.Base, repo.Head)}
	if b.state.Subfolder, err = user.Text(ctx, "rev-parse", "--show-prefix"); err != nil {
		return err
	}
	if b.state.Filters, err = requiredFilters(ctx, user); err != nil {
		return err
	}
	if err := os.MkdirAll(b.home, 0o700); err != nil {
		return fmt.Errorf("make the folder for the worktree: %w", err)
	}
	if err := b.save(); err != nil {
		return err
	}
	if err := b.createRef(ctx); err != nil {
		return errors.Join(err, os.Remove(b.statePath())) // the name may be someone else's by now
	}
	return nil
}

func (b *Branch) createRef(ctx context.Context) error {
	if err := b.user().Run(ctx, "update-ref", "-m", "baton: create", b.ref(), b.state.Tip, ""); err != nil {
		return fmt.Errorf("create the branch %q: %w", b.state.Name, err)
	}
	return nil
}

func (b *Branch) fill(ctx context.Context, options CreateOptions) error {
	if err := b.checkOut(ctx); err != nil {
		return fmt.Errorf("make the worktree: %w", err)
	}
	if !options.FromEdits {
		var err error
		if b.state.Seen, err = b.user().Text(ctx, "rev-parse", b.state.Tip+"^{tree}"); err != nil {
			return err
		}
		return b.save()
	}
	if err := b.bringEdits(ctx); err != nil {
		return fmt.Errorf("bring your uncommitted edits to the worktree: %w", err)
	}
	return b.setAside(ctx)
}

// Prepare sets up the project's folder in the worktree, before any work is done there. What it
// leaves stays out of every commit. Once it has succeeded, it does nothing.
func (b *Branch) Prepare(ctx context.Context, prepare func() error) error {
	if err := b.load(); err != nil || b.state.Prepared {
		return err
	}
	if err := prepare(); err != nil {
		return err
	}
	b.state.Prepared = true
	return b.setAside(ctx)
}

// setAside keeps all that is in the worktree now out of later commits.
func (b *Branch) setAside(ctx context.Context) error {
	seen, err := b.capture(ctx)
	if err != nil {
		return err
	}
	return b.remember(ctx, b.state.Tip, seen)
}

// beginAgain leaves things as begin does, after a Create that was cut short.
func (b *Branch) beginAgain(ctx context.Context) error {
	if err := b.dropWorktree(ctx); err != nil {
		return err
	}
	at, err := resolve(ctx, b.user(), b.ref())
	if err == nil && at == "" {
		err = b.createRef(ctx)
	}
	return err
}

func (b *Branch) checkOut(ctx context.Context) error {
	if err := b.user().Run(ctx, "worktree", "add", "-q", "--no-checkout", "--", b.root(), b.state.Name); err != nil {
		return err
	}
	var err error
	if b.state.GitDir, err = (git.Call{Program: b.program, Dir: b.root()}).Text(ctx, "rev-parse", "--absolute-git-dir"); err != nil {
		return err
	}
	if err := b.worktree().Run(ctx, "read-tree", "--reset", "-u", b.state.Tip); err != nil {
		return err
	}
	return os.MkdirAll(b.Dir(), 0o777) // the project's folder may have nothing committed yet
}

func (b *Branch) bringEdits(ctx context.Context) error {
	options := snapshot.TakeOptions{Owner: b.state.Owner}
	edited, err := b.project.Take(ctx, options)
	if err != nil {
		return err
	}
	work := b.project.At(b.Dir())
	committed, err := work.Take(ctx, options)
	if err == nil {
		_, err = work.Write(ctx, committed, edited)
	}
	return err
}
