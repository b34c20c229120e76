package service

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"baton/backend/library"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
	"baton/backend/workflow/edit"
)

// What a draft can be of. OriginNew is also the reference that opens an empty one.
const (
	OriginNew      = "new"
	OriginTemplate = "template"
	OriginSaved    = "saved"
	OriginFile     = "file"
)

const emptyWorkflow = `baton: 1
name: Untitled
nodes:
  start: {type: start}
  end: {type: end}
edges: []
layout:
  start: {x: 0, y: 0}
  end: {x: 560, y: 0}
`

// origin is what a draft is of, as it is now.
type origin struct {
	store.Definition // with includes only if it is saved
	kind             string
	owner            db.Workflow // if it is saved
	missing          bool        // its file or template is gone
}

func (o origin) text() []byte { return o.Source.Text }

// originName gives one name to a workflow, however a reference names it.
func (s *Service) originName(ctx context.Context, ref string) (string, error) {
	if ref == OriginNew {
		return ref, nil
	}
	source, err := s.source(ref)
	if !errors.Is(err, fs.ErrNotExist) {
		return source.Key, err
	}
	if d, err := s.store.Queries().DraftOf(ctx, canonical(ref)); err == nil && !bytes.Equal(d.Text, d.Base) {
		return d.Origin, nil // the file is gone, and its unsaved edits are not
	}
	owner, err := s.stored(ctx, ref)
	if err != nil || owner.Saved {
		return owner.ID, err
	}
	// An execution names its draft, file or template by such an id.
	if _, id, drafted := strings.Cut(owner.Origin, draftMark); drafted {
		d, _, err := s.draft(ctx, id)
		return d.Origin, err
	}
	if source, err = s.source(owner.Origin); errors.Is(err, fs.ErrNotExist) {
		return "", refuse("The workflow %q was deleted, moved or never saved. Its executions still show it as it ran.", owner.Name)
	}
	return source.Key, err
}

func (s *Service) origin(ctx context.Context, name string) (o origin, err error) {
	switch {
	case name == OriginNew:
		o.kind, o.Source = OriginNew, workflow.Source{Key: OriginNew + ":Untitled", Text: []byte(emptyWorkflow)}
	case strings.HasPrefix(name, library.TemplatePrefix):
		o.Source, err = s.source(name)
		o.kind, o.missing = OriginTemplate, err != nil
	case filepath.IsAbs(name):
		var foreign *translated
		o.Source, foreign, err = s.translatedSource(name)
		o.kind, o.missing, o.Source.Key = OriginFile, err != nil, name
		if foreign != nil {
			o.kind = OriginTemplate // saving makes a copy, as the file is another tool's
		}
	default:
		if o.owner, err = s.store.Queries().Workflow(ctx, name); err != nil {
			return o, err
		}
		o.kind = OriginSaved
		o.Definition, err = s.store.Definition(ctx, store.Revision{Workflow: name, Number: o.owner.Revision})
		return o, err
	}
	return o, nil
}

// resolver falls back on what a saved workflow was saved with, as the files beside it may be gone.
func (s *Service) resolver(ctx context.Context, o origin) workflow.Resolver {
	return func(from workflow.Source, ref string) (workflow.Source, error) {
		found, err := s.include(ctx, from, ref)
		if err != nil {
			if kept, absent := o.Resolve(from, ref); absent == nil {
				return kept, nil
			}
		}
		return found, err
	}
}

// outdates reports whether the origin has changed since the draft last looked at it.
func (o origin) outdates(d db.Draft) bool {
	seen := d.Base
	if d.Conflicted {
		seen = d.Theirs
	}
	return !o.missing && !bytes.Equal(o.text(), seen)
}

func agree(d *store.Draft, text []byte) { d.Base, d.Theirs, d.Conflicted = text, nil, false }

// catchUp merges the origin's changes into a draft, or notes that they conflict with its own.
func catchUp(ctx context.Context, d *store.Draft, from origin) error {
	if from.missing {
		agree(d, d.Base)
		return nil
	}
	merged, ok := edit.Merge(d.Base, d.Text, from.text())
	if !ok {
		d.Theirs, d.Conflicted = from.text(), true
		return nil
	}
	agree(d, from.text())
	return d.Record(ctx, merged, "")
}
