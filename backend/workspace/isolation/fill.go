package isolation

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"baton/backend/workspace"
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
	Cache        string // a folder for what copies of the project can share; none if empty

	// Spare, unless nil, is asked for another copy of the project if this one has to be made anew. That
	// one's work must be done with: it may be used up, for the files that nothing has touched.
	Spare func() *Copy
}

// Fill brings the copy to a snapshot of the project and sets it up, unless it is Filled for the visit.
// What an earlier visit left in it gives way, after a snapshot, except for ignored files.
func (c *Copy) Fill(ctx context.Context, options FillOptions) error {
	if c.Filled(options.Visit) {
		return nil
	}
	earlier, unreadable := c.load() // without it, only the list of forced files is missed
	s := state{Owner: options.Owner, Force: earlier.Force}
	if err := os.MkdirAll(c.home, 0o700); err != nil {
		return fmt.Errorf("make the folder for the copy: %w", err)
	}
	if earlier.Base != "" || unreadable != nil {
		if err := c.save(s); err != nil {
			return err
		}
	}
	exact, err := c.layOut(ctx, s, options)
	if err != nil {
		return fmt.Errorf("fill the copy: %w", err)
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
	if exact && options.Setup.Empty() {
		s.Base = options.From
	} else if err := c.takeBase(ctx, &s, options.From); err != nil {
		return err
	}
	s.Visit, s.From, s.Settled = options.Visit, options.From, s.Base
	return c.save(s)
}

// layOut brings the files and the repository into place. Until they are whole they lie in a folder of
// their own, as a git that has outlived a crash may still be writing to an earlier one.
func (c *Copy) layOut(ctx context.Context, s state, options FillOptions) (exact bool, err error) {
	unfinished := filepath.Join(c.home, "unfinished")
	_ = workspace.RemoveTree(unfinished)
	scratch := filepath.Join(unfinished, rand.Text())
	if err := os.MkdirAll(scratch, 0o777); err != nil {
		return false, err
	}
	defer func() { _ = workspace.RemoveTree(unfinished) }()

	var repo repository
	var making errgroup.Group
	making.Go(func() (err error) {
		repo, err = c.makeRepository(ctx, options, scratch)
		return err
	})
	if c.intact() {
		err = c.reset(ctx, s, options.From)
	} else {
		exact, err = c.checkOut(ctx, options, scratch)
	}
	if err := cmp.Or(err, making.Wait()); err != nil {
		return false, err
	}
	return exact, c.install(ctx, repo)
}

// checkOut makes Dir anew, out of a spare copy if there is one.
func (c *Copy) checkOut(ctx context.Context, options FillOptions, scratch string) (exact bool, err error) {
	if err := errors.Join(workspace.RemoveTree(c.mirror()), os.MkdirAll(filepath.Dir(c.Dir()), 0o777)); err != nil {
		return false, err
	}
	if options.Spare != nil {
		if spare := options.Spare(); spare != nil && spare.intact() && spare.idle() {
			exact, err := c.work().CheckOut(ctx, options.From, scratch, spare.Dir())
			if !spare.intact() {
				_ = workspace.RemoveTree(spare.home) // or else Remove does
			}
			if err == nil {
				return exact, nil
			}
			// It may hold what cannot be deleted, such as another user's files.
			if scratch, err = os.MkdirTemp(scratch, ""); err != nil {
				return false, err
			}
		}
	}
	return c.work().CheckOut(ctx, options.From, scratch, "")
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
