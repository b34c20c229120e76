package isolation

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"baton/backend/workspace/merge"
	"baton/backend/workspace/snapshot"
)

// Side is whose version of a conflicting hunk stands.
type Side string

const (
	Ours   Side = "ours"   // the project's
	Theirs Side = "theirs" // the node's
)

// unsettled returns the files that hold conflict markers, or a conflict that no one has touched.
// It reads every changed file, as markers may have been moved to another.
func (s store) unsettled(ctx context.Context, work merge.Changes, clashes map[string]merge.Clash) ([]string, error) {
	var open, paths []string
	var files []snapshot.Entry
	for path, change := range work {
		if clash, ok := clashes[path]; ok && change.After == clash.Shown {
			open = append(open, path)
		} else if change.After.IsFile() {
			paths, files = append(paths, path), append(files, snapshot.Entry{Object: change.After.Object})
		}
	}
	err := s.project.Read(ctx, files, func(i int, content io.Reader) error {
		text, err := io.ReadAll(content)
		markers, path := merge.Markers(text), paths[i]
		if before := work[path].Before; err == nil && markers > 0 && before.IsFile() {
			var earlier []byte
			earlier, err = s.Read(ctx, before)
			markers -= merge.Markers(earlier)
		}
		if markers > 0 || clashes[path].Separated(text) {
			open = append(open, path)
		}
		return err
	})
	slices.Sort(open)
	return open, err
}

// rewind takes each clash that is still as it was shown back to what the node did.
func (s store) rewind(ctx context.Context, span snapshot.Span, clashes map[string]merge.Clash) (snapshot.Span, error) {
	if len(clashes) == 0 {
		return span, nil
	}
	changes, err := s.Diff(ctx, span.From, span.To)
	before, after := merge.Files{}, merge.Files{}
	for path, clash := range clashes {
		if change, ok := changes[path]; ok && change.After == clash.Shown {
			before[path], after[path] = clash.Before, clash.After
		}
	}
	if err == nil {
		span.From, err = s.keep(ctx, span.From, before)
	}
	if err == nil {
		span.To, err = s.keep(ctx, span.To, after)
	}
	return span, err
}

// transition is a write to the copy, and the state that holds once it is done.
type transition struct {
	Write snapshot.Span
	Links []string // that come from the project, and may lead back to it
	State state
}

// rebase puts the project as it is now under the node's work.
func (c *Copy) rebase(ctx context.Context, store store, s state, p plan) error {
	incoming, err := store.changes(ctx, s.From, p.Span.From)
	if err != nil {
		return err
	}
	project, err := store.Diff(ctx, s.Settled, p.Span.From)
	if err != nil {
		return err
	}
	for _, path := range slices.Concat(p.Refused, p.Skipped, unstored(incoming)) {
		delete(incoming, path)
	}
	base, files := incoming.Files(), incoming.Files()
	maps.Copy(files, p.Files)
	for path := range p.Files {
		delete(base, path)
		if change, differs := project[path]; differs {
			base[path] = change.After
		}
	}

	next := transition{State: state{Owner: s.Owner, Visit: s.Visit, From: p.Span.From, Force: s.Force, Clashes: p.Clashes}}
	ours, theirs := merge.Files{}, merge.Files{}
	for path, clash := range p.Clashes {
		ours[path], theirs[path] = clash.Ours, clash.Theirs
	}
	for path, change := range incoming {
		if _, worked := p.Files[path]; !worked && change.After.IsLink() {
			next.Links = append(next.Links, path)
		}
	}
	if next.Write.From, err = c.take(ctx, s.Owner, slices.AppendSeq(slices.Clone(s.Force), maps.Keys(files))); err != nil {
		return err
	}
	var errs [4]error
	next.Write.To, errs[0] = store.keep(ctx, next.Write.From, files)
	next.State.Base, errs[1] = store.keep(ctx, s.Settled, base)
	// These two only keep the settled texts in the store until Resolve needs them.
	_, errs[2] = store.keep(ctx, s.Settled, ours)
	_, errs[3] = store.keep(ctx, s.Settled, theirs)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	next.State.Settled = next.State.Base
	// The project's new rules may ignore some of the work, which must not drop out of it unseen.
	next.State.force(slices.Collect(maps.Keys(p.Files)))
	return c.begin(ctx, s, next)
}

func (c *Copy) begin(ctx context.Context, s state, next transition) error {
	s.Next = &next
	if err := c.save(s); err != nil {
		return err
	}
	_, err := c.advance(ctx, s)
	return err
}

// advance carries out the state's transition, or gives it up if the copy has since been edited.
func (c *Copy) advance(ctx context.Context, s state) (state, error) {
	next := s.Next
	if _, err := c.work().Write(ctx, next.Write.From, next.Write.To); editedMeanwhile(err) {
		s.Next = nil
		return s, errors.Join(fmt.Errorf("update the copy; try again: %w", err), c.save(s))
	} else if err != nil {
		return s, fmt.Errorf("update the copy: %w", err)
	}
	s = next.State
	if len(next.Links) > 0 {
		if err := c.adoptLinks(ctx, &s, next.Links); err != nil {
			return s, err
		}
	}
	return s, c.save(s)
}

// adoptLinks turns links inward, in such a way that this is no change of the node's.
func (c *Copy) adoptLinks(ctx context.Context, s *state, paths []string) error {
	var links []string
	for _, path := range paths {
		links = append(links, filepath.Join(c.Dir(), path))
	}
	if err := c.turnInward(links); err != nil {
		return err
	}
	now, err := c.take(ctx, s.Owner, s.Force)
	if err != nil {
		return err
	}
	return withStore(ctx, c.project, s.Owner, func(store store) error {
		changes, err := store.changes(ctx, s.Base, now)
		if err != nil {
			return err
		}
		maps.DeleteFunc(changes, func(path string, _ merge.Change) bool { return !slices.Contains(paths, path) })
		s.Base, err = store.keep(ctx, s.Base, changes.Files())
		s.Settled = s.Base
		return err
	})
}

// Resolve settles for one side every conflict that is still open in the copy. In a text file only the
// conflicting hunks are chosen, and what was edited by hand stays. Merge then brings the result back.
func (c *Copy) Resolve(ctx context.Context, side Side) error {
	if side != Ours && side != Theirs {
		return fmt.Errorf("%q is not a side; choose %s or %s", side, Ours, Theirs)
	}
	s, now, err := c.look(ctx, "", nil)
	if err != nil {
		return err
	}
	return withStore(ctx, c.project, s.Owner, func(store store) error {
		work, err := store.changes(ctx, s.Settled, now)
		if err != nil {
			return err
		}
		open, err := store.unsettled(ctx, work, s.Clashes)
		if err != nil {
			return err
		}
		files := merge.Files{}
		for _, path := range open {
			if files[path], err = store.pick(ctx, s.Clashes[path], work[path].After, side); err != nil {
				return err
			}
		}
		next := transition{Write: snapshot.Span{From: now}, State: s}
		if next.Write.To, err = store.keep(ctx, now, files); err != nil {
			return err
		}
		// A text stays under watch, in case a hunk that was half settled by hand has left a line behind.
		next.State.Clashes = maps.Clone(s.Clashes)
		maps.DeleteFunc(next.State.Clashes, func(_ string, clash merge.Clash) bool { return clash.Width == 0 })
		return c.begin(ctx, s, next)
	})
}

func (s store) pick(ctx context.Context, clash merge.Clash, found merge.Entry, side Side) (merge.Entry, error) {
	switch {
	case found == clash.Shown && side == Ours:
		return clash.Ours, nil
	case found == clash.Shown:
		return clash.Theirs, nil
	}
	text, err := s.Read(ctx, found)
	if err != nil {
		return merge.Entry{}, err
	}
	return s.Store(ctx, found.Mode, clash.Pick(text, side == Ours))
}
