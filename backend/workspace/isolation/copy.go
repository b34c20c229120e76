// Package isolation gives a node a copy of the project to work in, and merges its work back.
//
// Only Merge and Land write to the project, and they write all of a node's work or none of it. A copy
// is removed only after a snapshot. Its state is on disk, so that any call can be repeated by a new
// process after a crash. Calls on one copy must take turns.
package isolation

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"baton/backend/workspace"
	"baton/backend/workspace/merge"
	"baton/backend/workspace/snapshot"
)

// Copy is a node's copy of a project.
type Copy struct {
	project *snapshot.Project
	home    string
}

// At returns the copy that is kept in home, a folder of Baton's for it alone. It does no I/O.
func At(project *snapshot.Project, home string) *Copy {
	return &Copy{project, filepath.Clean(home)}
}

// Dir returns the folder in which the agent works.
func (c *Copy) Dir() string { return c.mirrored(c.project.Dir()) }

// mirror stands for the root of the file system. Keeping the project's whole path under it leaves
// room for the repository around the project, and lets relative paths mean what they did.
func (c *Copy) mirror() string { return filepath.Join(c.home, "at") }

func (c *Copy) mirrored(path string) string {
	volume := filepath.VolumeName(path)
	return filepath.Join(c.mirror(), strings.Trim(volume, `:\`), path[len(volume):])
}

// intact reports whether Dir is a folder, and no link has taken its place or that of one above it.
func (c *Copy) intact() bool {
	relative, _ := workspace.Within(c.home, c.Dir())
	info, err := os.Stat(c.Dir())
	return err == nil && info.IsDir() && destination(c.Dir(), maxHops) == filepath.Join(destination(c.home, maxHops), relative)
}

func (c *Copy) work() *snapshot.Project { return c.project.At(c.Dir()) }

func (c *Copy) take(ctx context.Context, owner string, force []string) (snapshot.ID, error) {
	return c.work().Take(ctx, snapshot.TakeOptions{Owner: owner, Force: force})
}

// Keep takes a snapshot of the copy, and returns the span in which the node changed it. A conflict
// that no one has touched yet shows as what the node did, so that Land would meet it again.
func (c *Copy) Keep(ctx context.Context, owner string, force []string) (span snapshot.Span, err error) {
	s, now, err := c.look(ctx, owner, force)
	if err != nil {
		return span, err
	}
	err = withStore(ctx, c.project, s.Owner, func(store store) error {
		span, err = store.rewind(ctx, snapshot.Span{From: s.Base, To: now}, s.Clashes)
		return err
	})
	return span, err
}

// look returns the state of a filled copy, and a snapshot of it.
func (c *Copy) look(ctx context.Context, owner string, force []string) (state, snapshot.ID, error) {
	s, err := c.load()
	if err != nil {
		return state{}, "", err
	}
	if s.Base == "" || !c.intact() {
		return state{}, "", fmt.Errorf("the copy in %s is gone or was never filled; run the node again", c.Dir())
	}
	if s.Next != nil {
		if s, err = c.advance(ctx, s); err != nil {
			return state{}, "", err
		}
	}
	if s.Owner = cmp.Or(owner, s.Owner); s.force(force) {
		if err := c.save(s); err != nil {
			return state{}, "", err
		}
	}
	now, err := c.take(ctx, s.Owner, s.Force)
	return s, now, err
}

// Remove deletes the copy. The span, for Land, holds the work that was never merged; it is zero if
// there is none. If there is some, a small file stays in home so that a repeat gives the same span.
func (c *Copy) Remove(ctx context.Context, owner string) (snapshot.Span, error) {
	s, err := c.load()
	if err != nil {
		return snapshot.Span{}, err
	}
	if s.Base != "" {
		if s.Removed, err = c.unmerged(ctx, owner, s); err != nil {
			return snapshot.Span{}, fmt.Errorf("the copy in %s was not removed: %w", c.Dir(), err)
		}
		if err := c.save(state{Removed: s.Removed}); err != nil {
			return snapshot.Span{}, err
		}
	}
	err = workspace.RemoveTree(c.mirror())
	if err == nil && s.Removed == (snapshot.Span{}) {
		err = workspace.RemoveTree(c.home)
	}
	if err != nil {
		return s.Removed, fmt.Errorf("remove the copy: %w", err)
	}
	return s.Removed, nil
}

func (c *Copy) unmerged(ctx context.Context, owner string, s state) (span snapshot.Span, err error) {
	if !c.intact() {
		return span, nil
	}
	s, now, err := c.look(ctx, owner, nil)
	if err != nil {
		return span, err
	}
	err = withStore(ctx, c.project, s.Owner, func(store store) error {
		changes, err := store.changes(ctx, s.Settled, now)
		if err != nil || len(changes) == 0 {
			return err
		}
		if large := unstored(changes); len(large) > 0 {
			return fmt.Errorf("a snapshot cannot hold %s (unreadable, or over %d MB); move or delete it there", merge.List(large), snapshot.MaxFileSize>>20)
		}
		if span.To, err = store.keep(ctx, s.Settled, changes.Files()); err == nil {
			span, err = store.rewind(ctx, snapshot.Span{From: s.Settled, To: span.To}, s.Clashes)
		}
		return err
	})
	return span, err
}
