package isolation

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"baton/backend/workspace/merge"
	"baton/backend/workspace/snapshot"
)

// landingTries is how often a merge starts over because the user saved one of its files meanwhile.
const landingTries = 3

// Conflict is the error of a merge that needs a person.
type Conflict = merge.Conflict //nolint:errname // an outcome for a person, more than a failure

type MergeOptions struct {
	Owner  string
	Force  []string               // ignored files that count as work
	Allows func(path string) bool // nil allows all
}

type Merged struct {
	Span    snapshot.Span // the project before and after
	Earlier time.Time     // when that was, if Merge found it done before
	Refused []string      // what Allows kept out
	Skipped []string      // what stayed out because it would replace a file, and no snapshot can hold both
}

// Land merges the work that Remove kept into the project. On a *Conflict it changes nothing.
// The caller must be the project's only writer.
func Land(ctx context.Context, project *snapshot.Project, span snapshot.Span, options MergeOptions) (Merged, error) {
	return retry(ctx, project, options.Owner, func(store store) (Merged, error) {
		p, err := store.plan(ctx, state{Settled: span.From, Force: options.Force}, span.To, options.Allows, func(string) bool { return false })
		if err != nil {
			return Merged{}, err
		}
		if err := p.Conflict(); err != nil {
			return Merged{}, err
		}
		if p.Span.To, err = store.keep(ctx, p.Span.From, p.Files); err != nil {
			return Merged{}, err
		}
		_, err = project.Write(ctx, p.Span.From, p.Span.To)
		return p.Merged, err
	})
}

func retry(ctx context.Context, project *snapshot.Project, owner string, try func(store) (Merged, error)) (merged Merged, err error) {
	for range landingTries {
		err = withStore(ctx, project, owner, func(store store) (err error) {
			merged, err = try(store)
			return err
		})
		if !editedMeanwhile(err) {
			break
		}
	}
	if err != nil {
		return Merged{}, err
	}
	return merged, nil
}

func editedMeanwhile(err error) bool {
	_, edited := errors.AsType[*snapshot.ConflictError](err)
	return edited
}

// landing is a write to the project, and the copy's Settled once it is done.
type landing struct {
	At      time.Time
	Span    snapshot.Span
	Settled snapshot.ID
}

// Merge brings the node's work into the project, three-way. The caller must be the project's only
// writer. On a *Conflict the project is unchanged, and the copy holds the project as it is now with
// the node's work on top, and markers where they clash. Repeated, it returns the same span.
func (c *Copy) Merge(ctx context.Context, options MergeOptions) (Merged, error) {
	return retry(ctx, c.project, options.Owner, func(store store) (Merged, error) {
		s, now, err := c.look(ctx, options.Owner, options.Force)
		if err != nil {
			return Merged{}, err
		}
		if s.Landing != nil {
			if s, err = c.land(ctx, s); err != nil {
				return Merged{}, err
			}
		}
		p, err := store.plan(ctx, s, now, options.Allows, c.holdsLarge)
		switch {
		case err != nil:
			return Merged{}, err
		case len(p.Clashes) > 0:
			if err := c.rebase(ctx, store, s, p); err != nil {
				return Merged{}, err
			}
			return Merged{}, p.Conflict()
		case len(p.work) == 0 && s.Merged.To != "":
			p.Span, p.Earlier = s.Merged, s.MergedAt
			return p.Merged, nil
		}

		if s.Landing, err = store.landing(ctx, s.Settled, now, p); err != nil {
			return Merged{}, err
		}
		p.Span = s.Landing.Span
		if err := c.save(s); err != nil {
			return Merged{}, err
		}
		_, err = c.land(ctx, s)
		return p.Merged, err
	})
}

// landing makes the snapshots that a plan leads to. Mostly the copy as it is now serves for both.
func (s store) landing(ctx context.Context, settled, now snapshot.ID, p plan) (*landing, error) {
	l := &landing{At: time.Now(), Span: p.Span, Settled: now}
	all, err := s.Diff(ctx, settled, now)
	if err == nil && !maps.Equal(all, p.work) {
		l.Settled, err = s.keep(ctx, settled, p.work.Files())
	}
	if l.Span.To = l.Settled; err == nil && (p.overtaken || len(p.work) == 0) {
		l.Span.To, err = s.keep(ctx, p.Span.From, p.Files)
	}
	return l, err
}

func (c *Copy) land(ctx context.Context, s state) (state, error) {
	large, err := c.project.Write(ctx, s.Landing.Span.From, s.Landing.Span.To)
	if err == nil {
		for _, path := range large {
			if err := c.carry(path); err != nil {
				return s, fmt.Errorf("all but %q is merged; mend this and merge again: %w", path, err)
			}
		}
		s.Merged, s.MergedAt, s.Settled, s.Clashes = s.Landing.Span, s.Landing.At, s.Landing.Settled, nil
	} else if ctx.Err() != nil {
		return s, err
	}
	s.Landing = nil
	return s, errors.Join(err, c.save(s))
}

// plan is a merge that has been worked out. Its Span.From is the project as it is now.
type plan struct {
	Merged
	merge.Result
	work      merge.Changes // the node's, less what is refused or skipped
	overtaken bool          // the project differs from what the work was done on
}

// plan fails with a *Conflict if the work still holds an earlier one. Of the files that no snapshot
// holds, it lets through only new ones that are carriable.
func (s store) plan(ctx context.Context, of state, now snapshot.ID, allows, carriable func(string) bool) (p plan, err error) {
	if p.work, err = s.changes(ctx, of.Settled, now); err != nil {
		return plan{}, err
	}
	if allows != nil {
		p.Refused = withhold(p.work, func(path string) bool { return !allows(path) })
	}
	open, err := s.unsettled(ctx, p.work, of.Clashes)
	if err != nil {
		return plan{}, err
	}
	if len(open) > 0 {
		return plan{}, &Conflict{Paths: open}
	}

	// Forcing the work's paths shows what it would replace even where the project ignores that.
	p.Span.From, err = s.project.Take(ctx, snapshot.TakeOptions{Owner: s.owner, Force: slices.Concat(of.Force, p.work.Paths())})
	if err != nil {
		return plan{}, err
	}
	ours, err := s.Diff(ctx, of.Settled, p.Span.From)
	if err != nil {
		return plan{}, err
	}
	p.overtaken = len(ours) > 0
	p.Skipped = withhold(p.work, func(path string) bool {
		work, inProject := p.work[path], ours[path].After
		if work.After.IsGitlink() {
			return work.Before.Exists() || inProject.Exists() || !carriable(path)
		}
		return work.Before.IsGitlink() || inProject.IsGitlink()
	})
	if p.Result, err = s.Merge(ctx, ours, p.work, merge.Options{Allows: allows}); err != nil {
		return plan{}, err
	}
	if len(p.Clashes) > 0 && of.Settled == of.Base {
		err = s.dropFalseClashes(ctx, &p, of)
	}
	return p, err
}

// withhold takes paths out of the changes, along with the files that could exist only if those went.
func withhold(changes merge.Changes, out func(path string) bool) []string {
	var withheld []string
	staying := map[string]bool{} // true for a file, false for a folder above one
	for path, change := range changes {
		if !out(path) {
			continue
		}
		withheld = append(withheld, path)
		if !change.After.Exists() {
			for above := range merge.Parents(path) {
				staying[above] = false
			}
			staying[path] = true
		}
	}
	for path := range changes {
		_, blocked := staying[path]
		for above := range merge.Parents(path) {
			blocked = blocked || staying[above]
		}
		if blocked {
			withheld = append(withheld, path)
		}
	}
	for _, path := range withheld {
		delete(changes, path)
	}
	slices.Sort(withheld)
	return slices.Compact(withheld)
}

// dropFalseClashes lets the node's version stand where no one has changed the project's, and the two
// differ only because of the set-up, or because a forced file was ignored and so never copied.
func (s store) dropFalseClashes(ctx context.Context, p *plan, of state) error {
	since, err := s.project.Changes(ctx, of.From, p.Span.From)
	if err != nil {
		return err
	}
	changed := map[string]bool{}
	for _, change := range since {
		if change.Before == nil || !change.Before.Ignored || !matchesAny(of.Force, change.Path) {
			changed[change.Path] = true
			for above := range merge.Parents(change.Path) {
				changed[above] = true
			}
		}
	}
	maps.DeleteFunc(p.Clashes, func(path string, clash merge.Clash) bool {
		work, own := p.work[path]
		if !own || changed[path] || clash.Before != work.Before {
			return false
		}
		for above := range merge.Parents(path) {
			if _, tangled := p.Clashes[above]; tangled {
				return false
			}
		}
		p.Files[path] = work.After
		return true
	})
	return nil
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = path.Clean(filepath.ToSlash(pattern))
		return name == pattern || strings.HasPrefix(name, pattern+"/") || doublestar.MatchUnvalidated(pattern, name)
	})
}
