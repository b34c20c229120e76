package service

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"baton/backend/library"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// opened is a workflow that a reference led to.
type opened struct {
	ref        string
	definition store.Definition
	revision   store.Revision // zero unless it was read from the store
	owner      string         // the stored workflow that it is a revision or a draft of
	unkept     bool           // it is a draft with an agent's changes that no person has kept
	flow       *workflow.Workflow
	problems   []workflow.Problem
	foreign    *translated // set for a file of dsh-workflow's
}

// runnable refuses a workflow that has problems.
func (o *opened) runnable() error {
	if len(o.problems) == 0 {
		return nil
	}
	name := o.ref
	if strings.HasPrefix(name, DraftPrefix) {
		name = "The draft"
	}
	return &InputError{Message: name + " is not a valid workflow. Mend it and try again.", Problems: o.problems}
}

// open finds the workflow that a path, a stored workflow's id or name, or template:ID refers to.
// A revision of 0 is the current one.
func (s *Service) open(ctx context.Context, ref string, revision int) (*opened, error) {
	if id, ok := strings.CutPrefix(ref, DraftPrefix); ok {
		return s.openDrafted(ctx, id)
	}
	source, foreign, err := s.translatedSource(ref)
	if err == nil && filepath.Base(ref) == ref {
		// A file that was given a saved workflow's id for a name must not run in its place.
		if owner, unknown := s.store.Queries().Workflow(ctx, ref); unknown == nil {
			revision = cmp.Or(revision, int(owner.Revision))
		}
	}
	if errors.Is(err, fs.ErrNotExist) || revision != 0 {
		owner, err := s.stored(ctx, ref)
		if err != nil {
			return nil, err
		}
		if revision != 0 {
			owner.Revision = int64(revision)
		}
		return s.openRevision(ctx, store.Revision{Workflow: owner.ID, Number: owner.Revision})
	}
	if err != nil {
		return nil, err
	}
	o := &opened{ref: source.Key, foreign: foreign}
	o.definition, o.flow, o.problems = store.Gather(source, func(from workflow.Source, ref string) (workflow.Source, error) {
		return s.include(ctx, from, ref)
	})
	if foreign != nil {
		o.problems = foreign.Locate(foreign.original, o.problems)
	}
	return o, nil
}

func (s *Service) openRevision(ctx context.Context, revision store.Revision) (*opened, error) {
	definition, err := s.store.Definition(ctx, revision)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, refuseWithUsage("`baton revisions "+revision.Workflow+"` lists those it has.", "The workflow has no revision %d.", revision.Number)
	}
	if err != nil {
		return nil, err
	}
	o := &opened{ref: revision.Workflow, definition: definition, revision: revision, owner: revision.Workflow}
	o.flow, o.problems = definition.Load()
	return o, nil
}

// source reads a template or a file, in Baton's format. Its error is fs.ErrNotExist when ref names no file.
func (s *Service) source(ref string) (workflow.Source, error) {
	source, _, err := s.translatedSource(ref)
	return source, err
}

func (s *Service) writtenSource(ref string) (workflow.Source, error) {
	if id, ok := strings.CutPrefix(ref, library.TemplatePrefix); ok {
		text, err := s.library.Template(id)
		return workflow.Source{Key: ref, Text: text}, refusalIf[*library.Refusal](err)
	}
	if info, err := os.Stat(ref); !errors.Is(err, fs.ErrPermission) && (err != nil || !info.Mode().IsRegular()) {
		return workflow.Source{}, fs.ErrNotExist
	}
	path := canonical(ref)
	text, err := readUpTo(path, workflow.MaxFileSize)
	return workflow.Source{Key: path, Text: text}, err
}

// canonical gives one name to a file, however it is reached, and is absolute even if the file is gone.
func canonical(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(dir, filepath.Base(path))
	}
	return path
}

// readUpTo reads at most one byte more than limit, which is enough to know that a file is too long.
func readUpTo(path string, limit int64) ([]byte, error) {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(file, limit+1))
		err = errors.Join(err, file.Close())
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, refuse("Cannot read %s: %v.", path, failure.Err)
	}
	return data, err
}

// stored finds a workflow in the store: by its id or dsh-workflow's, by the name it was saved under, or by the file or
// template that was run.
func (s *Service) stored(ctx context.Context, ref string) (db.Workflow, error) {
	q := s.store.Queries()
	found, err := q.Workflow(ctx, ref)
	if errors.Is(err, sql.ErrNoRows) {
		found, err = q.WorkflowFrom(ctx, db.WorkflowFromParams{Saved: true, Origin: dshPrefix + ref})
	}
	if !errors.Is(err, sql.ErrNoRows) {
		return found, err
	}
	saved, err := q.SavedWorkflows(ctx)
	if err != nil {
		return found, err
	}
	named := slices.DeleteFunc(slices.Clone(saved), func(w db.Workflow) bool { return !strings.EqualFold(w.Name, ref) })
	if len(named) == 1 {
		return named[0], nil
	}
	if len(named) > 1 {
		ids := listOf(named, func(w db.Workflow) string { return w.ID })
		return found, refuse("Several saved workflows are named %q. Give one of their ids: %s.", ref, strings.Join(ids, ", "))
	}
	source, err := s.source(ref)
	if errors.Is(err, fs.ErrNotExist) {
		names := listOf(saved, func(w db.Workflow) string { return w.Name })
		return found, refuse("%q is not a workflow file, a saved workflow or template:ID.%s", ref, didYouMean(ref, names))
	}
	if err != nil {
		return found, err
	}
	if found, err = q.WorkflowFrom(ctx, db.WorkflowFromParams{Origin: source.Key}); errors.Is(err, sql.ErrNoRows) {
		return found, refuse("%s has no revisions yet. It gets its first when it is run.", ref)
	}
	return found, err
}

// include resolves a preset, or a subworkflow: a file beside the one that names it, a saved
// workflow or a template, in that order.
func (s *Service) include(ctx context.Context, from workflow.Source, ref string) (workflow.Source, error) {
	if inner, ok := strings.CutPrefix(from.Key, store.StoredPrefix); ok {
		id, key, _ := strings.Cut(inner, "#")
		return s.includeStored(ctx, id, func(d *store.Definition) (workflow.Source, error) {
			return d.Resolve(workflow.Source{Key: key}, ref)
		})
	}
	if id, ok := strings.CutPrefix(ref, workflow.PresetPrefix); ok {
		text, err := s.library.Preset(id)
		return workflow.Source{Key: ref, Text: text}, err
	}
	if strings.HasPrefix(ref, library.TemplatePrefix) {
		return s.source(ref)
	}
	path := ref
	if !filepath.IsAbs(ref) && filepath.IsAbs(from.Key) {
		path = filepath.Join(filepath.Dir(from.Key), ref)
	}
	if filepath.IsAbs(path) {
		if source, err := s.source(path); !errors.Is(err, fs.ErrNotExist) {
			return source, err
		}
	}
	if owner, err := s.stored(ctx, ref); err == nil && owner.Saved {
		return s.includeStored(ctx, owner.ID, func(d *store.Definition) (workflow.Source, error) { return d.Source, nil })
	}
	if source, err := s.source(library.TemplatePrefix + ref); err == nil {
		return source, nil
	}
	saved, _ := s.store.Queries().SavedWorkflows(ctx) // without them the error only says less
	known := slices.Concat(listOf(saved, func(w db.Workflow) string { return w.Name }), s.library.TemplateIDs())
	return workflow.Source{}, fmt.Errorf("%q is not a file beside this one, a saved workflow or a template%s", ref, workflow.DidYouMean(ref, known))
}

// includeStored picks a source from a saved workflow, whose own includes stay as they were saved.
func (s *Service) includeStored(ctx context.Context, id string, pick func(*store.Definition) (workflow.Source, error)) (workflow.Source, error) {
	owner, err := s.store.Queries().Workflow(ctx, id)
	if err != nil {
		return workflow.Source{}, err
	}
	definition, err := s.store.Definition(ctx, store.Revision{Workflow: id, Number: owner.Revision})
	if err != nil {
		return workflow.Source{}, err
	}
	source, err := pick(&definition)
	source.Key = store.StoredPrefix + id + "#" + source.Key
	return source, err
}
