// Package isolation gives a node a copy of the project to work in, and merges its work back.
//
// Only Merge and Land write to the project, and they write all of a node's work or none of it. A copy
// is removed only after a snapshot. Its state is on disk, so that any call can be repeated by a new
// process after a crash. Calls on one copy must take turns.
package isolation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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
	relative, _ := within(c.home, c.Dir())
	info, err := os.Stat(c.Dir())
	return err == nil && info.IsDir() && destination(c.Dir(), maxHops) == filepath.Join(destination(c.home, maxHops), relative)
}

func (c *Copy) work() *snapshot.Project { return c.project.At(c.Dir()) }

func (c *Copy) take(ctx context.Context, owner string, force []string) (snapshot.ID, error) {
	return c.work().Take(ctx, snapshot.TakeOptions{Owner: owner, Force: force})
}

// Filled reports whether the copy is ready for a visit, or already holds work of it.
func (c *Copy) Filled(visit string) bool {
	s, err := c.load()
	return err == nil && s.Base != "" && s.Visit == visit && c.intact()
}

type FillOptions struct {
	Owner, Visit string
	From         snapshot.ID
	Setup        Setup
	Run          RunFunc
}

// Fill brings the copy to a snapshot of the project and sets it up, unless it is Filled for the visit.
// What an earlier visit left in it gives way, after a snapshot, except for ignored files.
func (c *Copy) Fill(ctx context.Context, options FillOptions) error {
	if c.Filled(options.Visit) {
		return nil
	}
	earlier, _ := c.load() // without it, only the list of forced files is missed
	s := state{Owner: options.Owner, Force: earlier.Force}
	if !c.intact() {
		if err := errors.Join(workspace.RemoveTree(c.mirror()), os.MkdirAll(c.home, 0o700), os.MkdirAll(c.Dir(), 0o777)); err != nil {
			return fmt.Errorf("make the folder for the copy: %w", err)
		}
	}
	if err := c.save(s); err != nil {
		return err
	}
	if err := c.reset(ctx, s, options.From); err != nil {
		return fmt.Errorf("fill the copy: %w", err)
	}
	if err := c.makeRepository(ctx, options.From); err != nil {
		return fmt.Errorf("make the copy's repository: %w", err)
	}
	if err := c.cutLinks(false); err != nil {
		return err
	}
	if err := options.Setup.Install(ctx, c.project.Dir(), c.Dir(), options.Run); err != nil {
		return err
	}
	if len(options.Setup.Commands) > 0 {
		if err := c.cutLinks(true); err != nil {
			return err
		}
	}
	if err := c.takeBase(ctx, &s, options.From); err != nil {
		return err
	}
	s.Visit, s.From, s.Settled = options.Visit, options.From, s.Base
	return c.save(s)
}

func (c *Copy) reset(ctx context.Context, s state, to snapshot.ID) error {
	force := s.Force
	for retried := false; ; retried = true {
		now, err := c.take(ctx, s.Owner, force)
		if err != nil {
			return err
		}
		_, err = c.work().Write(ctx, now, to)
		inTheWay, ok := errors.AsType[*snapshot.ConflictError](err)
		if !ok || retried {
			return err
		}
		force = slices.Concat(force, inTheWay.Paths) // they are ignored files
	}
}

// takeBase makes sure that the base also holds the ignored files that came with the snapshot.
func (c *Copy) takeBase(ctx context.Context, s *state, from snapshot.ID) (err error) {
	if s.Base, err = c.take(ctx, s.Owner, s.Force); err != nil {
		return err
	}
	return withStore(ctx, c.project, s.Owner, func(store store) error {
		changes, err := store.Diff(ctx, from, s.Base)
		var missed []string
		for path, change := range changes {
			if !change.After.Exists() && !change.Before.IsGitlink() {
				missed = append(missed, path)
			}
		}
		if len(missed) > 0 {
			s.force(missed)
			s.Base, err = c.take(ctx, s.Owner, s.Force)
		}
		return err
	})
}

// Keep takes a snapshot of the copy, and returns the span in which the node changed it.
func (c *Copy) Keep(ctx context.Context, owner string, force []string) (snapshot.Span, error) {
	s, now, err := c.look(ctx, owner, force)
	return snapshot.Span{From: s.Base, To: now}, err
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
		// A conflict that no one has touched goes back to what the node did, to be met again on landing.
		before, after := merge.Files{}, changes.Files()
		for path, clash := range s.Clashes {
			if change, ok := changes[path]; ok && change.After == clash.Shown {
				before[path], after[path] = clash.Before, clash.After
			}
		}
		if span.From, err = store.keep(ctx, s.Settled, before); err != nil {
			return err
		}
		span.To, err = store.keep(ctx, s.Settled, after)
		return err
	})
	return span, err
}
