package isolation

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"baton/backend/atomicfile"
	"baton/backend/workspace/git"
	"baton/backend/workspace/merge"
	"baton/backend/workspace/snapshot"
)

// state is what is known about a copy. It is saved with gob, as JSON would spoil a name that is not UTF-8.
type state struct {
	Owner, Visit string
	From         snapshot.ID // the project, when the copy was filled or last rebased
	Base         snapshot.ID // the copy without the node's work; empty until it is filled
	Settled      snapshot.ID // Base, with the work that has been merged
	Force        []string    // ignored files that count as work
	Clashes      map[string]merge.Clash

	Merged   snapshot.Span // the project around the latest merge
	MergedAt time.Time
	Landing  *landing      // a write to the project that may not have finished
	Next     *transition   // a write to the copy that may not have finished
	Removed  snapshot.Span // the unmerged work, once the copy is gone
}

// force adds to the forced files, and reports whether any was new.
func (s *state) force(paths []string) bool {
	known := len(s.Force)
	s.Force = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Force, paths))))
	return len(s.Force) > known
}

func (c *Copy) statePath() string { return filepath.Join(c.home, "state") }

func (c *Copy) load() (s state, err error) {
	saved, err := os.ReadFile(c.statePath())
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(saved)).Decode(&s)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return state{}, fmt.Errorf("read the state of the copy in %s: %w", c.home, err)
	}
	return s, nil
}

func (c *Copy) save(s state) error {
	var saved bytes.Buffer
	err := gob.NewEncoder(&saved).Encode(s)
	if err == nil {
		err = atomicfile.Write(c.statePath(), saved.Bytes(), 0o600)
	}
	if err != nil {
		return fmt.Errorf("save the state of the copy: %w", err)
	}
	return nil
}

// store is a project's snapshots, while their objects are held in place.
type store struct {
	merge.Repo
	project *snapshot.Project
	owner   string
}

func withStore(ctx context.Context, project *snapshot.Project, owner string, use func(store) error) error {
	return project.Git(ctx, func(call git.Call) error { return use(store{merge.Repo{Git: call}, project, owner}) })
}

// keep makes a snapshot that is another with some files put in it.
func (s store) keep(ctx context.Context, id snapshot.ID, files merge.Files) (snapshot.ID, error) {
	if len(files) == 0 {
		return id, nil
	}
	tree, err := s.Edit(ctx, id, files)
	if err != nil {
		return "", err
	}
	return s.project.Keep(ctx, s.owner, tree)
}

// Diff compares two snapshots.
func (s store) Diff(ctx context.Context, from, to snapshot.ID) (merge.Changes, error) {
	listed, err := s.project.Diff(ctx, from, to)
	return byPath(listed), err
}

// changes is Diff, except that a file which has merely become ignored is not taken for deleted.
func (s store) changes(ctx context.Context, from, to snapshot.ID) (merge.Changes, error) {
	listed, err := s.project.Changes(ctx, from, to)
	return byPath(listed), err
}

func byPath(listed []snapshot.Change) merge.Changes {
	changes := make(merge.Changes, len(listed))
	for _, change := range listed {
		changes[change.Path] = merge.Change{Before: entryOf(change.Before), After: entryOf(change.After)}
	}
	return changes
}

func entryOf(entry *snapshot.Entry) merge.Entry {
	if entry == nil || entry.Ignored {
		return merge.Entry{}
	}
	return merge.Entry{Mode: entry.Mode(), Object: entry.Object}
}

// unstored returns the changed files whose content the later snapshot lacks.
func unstored(changes merge.Changes) []string {
	return slices.DeleteFunc(changes.Paths(), func(path string) bool { return !changes[path].After.IsGitlink() })
}
