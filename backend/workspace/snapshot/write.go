package snapshot

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"baton/backend/workspace/git"
)

const (
	// StagePrefix begins the name of the folder in which a write gathers new files and old ones.
	StagePrefix = ".baton-writing-"
	// namedConflicts is the most files that a ConflictError's message names.
	namedConflicts = 10
)

// ConflictError is the refusal to overwrite files that are not as they were expected to be.
type ConflictError struct{ Paths []string }

func (e *ConflictError) Error() string {
	var names []string
	for _, path := range e.Paths[:min(len(e.Paths), namedConflicts)] {
		names = append(names, strconv.Quote(path))
	}
	if more := len(e.Paths) - len(names); more > 0 {
		names = append(names, fmt.Sprint("and ", more, " more"))
	}
	return "nothing was changed, because these files have been edited meanwhile: " + strings.Join(names, ", ")
}

// Write moves the folder from one snapshot to another, touching only the paths in which they differ.
// It skips, and returns, those in Baton's own directories and those that are Omitted in either,
// unless from merely ignored them. If a path is as in neither snapshot, or something is in its way,
// the error is a *ConflictError. On any error the folder is left as it was. The caller must be the
// folder's only writer.
func (p *Project) Write(ctx context.Context, from, to ID) (skipped []string, err error) {
	err = p.Git(ctx, func(git.Call) error {
		all, err := p.compare(ctx, from, to)
		if err != nil {
			return err
		}
		var changes []Change
		own := p.vault.ownWithin(p.dir)
		for _, change := range all {
			if change.Before.unstored() && change.Before.Ignored {
				change.Before = nil
			}
			if change.Before.unstored() || change.After.unstored() || own.covers(change.Path) {
				skipped = append(skipped, change.Path)
			} else {
				changes = append(changes, change)
			}
		}
		return p.write(ctx, changes)
	})
	return skipped, err
}

// write does all that needs room on the disk first, and then only renames, which can be reversed.
func (p *Project) write(ctx context.Context, changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	d, err := openDisk(p.dir)
	if err != nil {
		return err
	}
	defer d.Close()
	t := &transaction{disk: d, changes: changes, stage: StagePrefix + rand.Text()}
	if err := t.begin(); err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	defer func() { _ = d.RemoveAll(t.stage) }() // or else the next write does

	var entries []Entry
	for _, change := range changes {
		entries = append(entries, *cmp.Or(change.After, &Entry{Omitted: true}))
	}
	if err := p.Read(ctx, entries, t.prepare); err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	if err := cmp.Or(t.check(), ctx.Err()); err != nil {
		return err
	}
	if err := t.apply(); err != nil {
		if failure := t.rollBack(); failure != nil {
			return fmt.Errorf("%w; and not every file could be put back, though a snapshot holds them all: %w", err, failure)
		}
		return fmt.Errorf("nothing was changed: %w", err)
	}
	return nil
}

type transaction struct {
	disk
	changes []Change
	stage   string
	undo    []func() error
}

func (t *transaction) staged(kind string, i int) string {
	return t.stage + "/" + kind + strconv.Itoa(i)
}

func (t *transaction) begin() error {
	for _, change := range t.changes {
		isGit := func(name string) bool { return strings.EqualFold(name, ".git") }
		if parts := strings.Split(change.Path, "/"); slices.ContainsFunc(parts, isGit) || slices.Contains(parts, "..") {
			return fmt.Errorf("%q is not a path in the project", change.Path)
		}
	}
	names, _ := list(t.Name())
	for _, name := range names {
		if strings.HasPrefix(name, StagePrefix) { // left by a crash; a snapshot holds all that is in it
			_ = t.RemoveAll(name)
		}
	}
	if err := t.Mkdir(t.stage, 0o700); err != nil {
		return err
	}
	_ = t.WriteFile(t.stage+"/.gitignore", []byte("*\n"), 0o600) // only keeps it from git status
	return nil
}

// prepare writes the new content of a change into the stage.
func (t *transaction) prepare(i int, content io.Reader) (err error) {
	change, name := t.changes[i], t.staged("new", i)
	defer func() { err = about("write", change.Path, err) }()
	if change.After.Link {
		target, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		return t.Symlink(filepath.FromSlash(string(target)), name)
	}
	file, err := t.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, change.After.permissions())
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	if old, missing := t.Lstat(change.Path); err == nil && missing == nil && old.Mode().IsRegular() && change.Before != nil {
		err = file.Chmod(withExecutable(old.Mode(), change.After.Executable))
	}
	return cmp.Or(err, file.Close())
}

// withExecutable lets whoever may read a file run it, or no one.
func withExecutable(mode fs.FileMode, executable bool) fs.FileMode {
	switch {
	case entryOf(mode).Executable == executable:
		return mode
	case executable:
		return mode | 0o100 | mode&0o044>>2
	}
	return mode &^ 0o111
}

// check makes sure that the write destroys nothing that a snapshot lacks.
func (t *transaction) check() error {
	deleted := map[string]string{} // by lower case
	going := map[string]bool{}
	for _, change := range t.changes {
		if change.After == nil {
			deleted[strings.ToLower(change.Path)], going[change.Path] = change.Path, true
		}
	}
	var conflicts []string
	for _, change := range t.changes {
		found := t.inspect(change.Path)
		if !matches(found, change.Before) && !matches(found, change.After) && !t.alias(change, deleted) {
			conflicts = append(conflicts, change.Path)
		}
		if change.After != nil {
			conflicts = append(conflicts, slices.DeleteFunc(t.obstacles(change.Path), func(name string) bool { return going[name] })...)
		}
	}
	if len(conflicts) > 0 {
		slices.Sort(conflicts)
		return &ConflictError{slices.Compact(conflicts)}
	}
	return nil
}

// alias reports whether a file to be created only seems to exist, as one in another case is yet to go.
func (t *transaction) alias(change Change, deleted map[string]string) bool {
	other, ok := deleted[strings.ToLower(change.Path)]
	if !ok || change.Before != nil {
		return false
	}
	a, errA := t.Lstat(change.Path)
	b, errB := t.Lstat(other)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

func (t *transaction) apply() error {
	var emptied []string
	for i, change := range t.changes {
		if change.After != nil || t.fileAbove(change.Path) != "" {
			continue
		}
		if info, err := t.Lstat(change.Path); gone(err) || err == nil && info.IsDir() {
			continue
		}
		if err := t.move(change.Path, t.staged("old", i)); err != nil {
			return about("delete", change.Path, err)
		}
		emptied = slices.AppendSeq(emptied, parents(change.Path))
	}
	for i, change := range t.changes {
		if change.After != nil {
			if err := t.place(i, change.Path); err != nil {
				return about("write", change.Path, err)
			}
		}
	}
	slices.Sort(emptied)
	for _, folder := range slices.Backward(slices.Compact(emptied)) {
		if info, err := t.Lstat(folder); err == nil && info.IsDir() && t.fileAbove(folder) == "" {
			_ = t.Remove(folder) // fails unless it is empty
		}
	}
	return nil
}

func (t *transaction) place(i int, path string) error {
	for above := range parents(path) {
		if info, err := t.Lstat(above); err == nil && info.IsDir() {
			continue
		}
		if err := t.Mkdir(above, 0o777); err != nil {
			return err
		}
		t.undo = append(t.undo, func() error { return t.Remove(above) })
	}
	fresh, old := t.staged("new", i), t.staged("old", i)
	info, err := t.Lstat(path)
	if err != nil {
		return t.move(fresh, path)
	}
	if info.IsDir() && len(t.obstacles(path)) > 0 {
		return fs.ErrExist
	}
	// With a second link to the old file, one rename replaces it and the path is never missing.
	if t.Link(path, old) != nil {
		if err := t.move(path, old); err != nil {
			return err
		}
		return t.move(fresh, path)
	}
	if err := t.Rename(fresh, path); err != nil {
		return err
	}
	t.undo = append(t.undo, func() error { return t.Rename(old, path) })
	return nil
}

func (t *transaction) move(from, to string) error {
	if err := t.Rename(from, to); err != nil {
		return err
	}
	t.undo = append(t.undo, func() error { return t.Rename(to, from) })
	return nil
}

func (t *transaction) rollBack() (err error) {
	for _, undo := range slices.Backward(t.undo) {
		err = errors.Join(err, undo())
	}
	return err
}

// about words an error in terms of the user's file rather than the stage's.
func about(verb, path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*os.LinkError](err); ok {
		err = cause.Err
	} else if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot %s %q: %w", verb, path, err)
}
