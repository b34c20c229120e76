package isolation

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"

	"baton/backend/workspace"
	"baton/backend/workspace/git"
	"baton/backend/workspace/merge"
	"baton/backend/workspace/snapshot"
)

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
	write := c.reset
	if !c.intact() {
		write = c.checkOut
	}
	if err := os.MkdirAll(c.home, 0o700); err != nil {
		return fmt.Errorf("make the folder for the copy: %w", err)
	}
	if err := c.save(s); err != nil {
		return err
	}
	if err := write(ctx, s, options.From); err != nil {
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

// checkOut makes Dir anew, in a third of the time of a write that could be rolled back. It works in a
// folder of its own, as a git that has outlived a crash may still be writing to an earlier one.
func (c *Copy) checkOut(ctx context.Context, s state, id snapshot.ID) error {
	unfinished := filepath.Join(c.home, "unfinished")
	_ = workspace.RemoveTree(unfinished)
	dir := filepath.Join(unfinished, rand.Text())
	if err := errors.Join(workspace.RemoveTree(c.mirror()), os.MkdirAll(filepath.Dir(c.Dir()), 0o777), os.MkdirAll(dir, 0o777)); err != nil {
		return err
	}
	defer os.RemoveAll(unfinished)
	return withStore(ctx, c.project, s.Owner, func(store store) error {
		return store.WithIndex(func(index git.Call) error {
			index.WorkTree = dir
			if err := index.Run(ctx, "read-tree", "--reset", "-u", id); err != nil {
				return err
			}
			listed, err := index.Output(ctx, "ls-files", "--stage", "-z")
			for _, record := range git.Fields(listed) {
				// Git makes an empty folder for a file whose content the snapshot lacks.
				if mode, rest, _ := strings.Cut(record, " "); (merge.Entry{Mode: mode}).IsGitlink() {
					_, path, _ := strings.Cut(rest, "\t")
					err = errors.Join(err, os.Remove(filepath.Join(dir, path)))
				}
			}
			if err != nil {
				return err
			}
			return robustio.Rename(dir, c.Dir())
		})
	})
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
