package service

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"baton/backend/atomicfile"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
	"baton/backend/workflow/edit"
)

// drawnPrefix begins the origin of a saved workflow that was made in the editor, and not imported.
const drawnPrefix = "drawn:"

// drawnKey is such an origin. Its last part names a workflow that has no name.
func drawnKey(id string) string { return drawnPrefix + id + "/Untitled" }

// DraftSave asks for a draft to be saved.
type DraftSave struct {
	Draft string `json:"draft"`
	// Over is the Version of the draft whose Conflict a person has seen, and chose to save over.
	Over int64 `json:"over,omitempty"`
}

// SaveDraft writes a draft to its file, or as the next revision of its saved workflow. A draft of a
// template or of nothing becomes a new saved workflow. What changed there meanwhile is merged in;
// if it cannot be, nothing is saved, and the draft comes back with its Conflict.
func (s *Service) SaveDraft(ctx context.Context, request DraftSave) (Draft, error) {
	return s.changeDraft(ctx, request.Draft, func(d *store.Draft, from origin) error {
		if d.Unkept {
			return refuseUnkept()
		}
		if from.kind == OriginNew || from.kind == OriginTemplate {
			from.Source.Key = drawnKey(d.ID)
			return s.saveRevision(ctx, d, from)
		}
		if d.Conflicted && request.Over == d.Version && !from.outdates(d.Draft) {
			// Their text becomes a step of the draft, so that Undo brings it back.
			ours, theirs := d.Text, d.Theirs
			if err := errors.Join(d.Record(ctx, theirs, ""), d.Record(ctx, ours, "")); err != nil {
				return err
			}
			agree(d, theirs)
		}
		if err := catchUp(ctx, d, from); err != nil || d.Conflicted {
			return err
		}
		if from.kind == OriginSaved {
			return s.saveRevision(ctx, d, from)
		}
		if agree(d, d.Text); !from.missing && bytes.Equal(d.Text, from.text()) {
			return nil
		}
		return writeWorkflowFile(d.Origin, d.Text)
	})
}

func (s *Service) saveRevision(ctx context.Context, d *store.Draft, from origin) error {
	o := s.load(ctx, d.Draft, from)
	if len(o.problems) > 0 {
		return &InputError{Message: "A saved workflow must be valid. Mend its problems first; your edits are kept meanwhile.", Problems: o.problems}
	}
	revision, err := store.Save(ctx, d.Queries, o.flow.Name, o.definition)
	if err == nil {
		err = noteEdited(ctx, d.Queries, from)
	}
	agree(d, d.Text)
	d.Origin = revision.Workflow
	return err
}

// noteEdited keeps what an imported workflow was before its first edit, for the next import to merge with.
func noteEdited(ctx context.Context, q *db.Queries, from origin) error {
	if from.kind != OriginSaved || strings.HasPrefix(from.Source.Key, drawnPrefix) {
		return nil
	}
	return q.NoteEditedImport(ctx, db.NoteEditedImportParams{Workflow: from.owner.ID, Base: from.text()})
}

// saveImported saves a file as a revision. If the workflow has been edited since that file was last
// imported, the two are merged.
func (s *Service) saveImported(ctx context.Context, o *opened) (revision store.Revision, err error) {
	file := o.definition.Source
	err = s.store.Write(ctx, func(q *db.Queries) error {
		edited, err := q.EditedImport(ctx, file.Key)
		if err == nil {
			if o, err = s.mergeImport(ctx, file, edited); err == nil {
				err = q.RebaseEditedImport(ctx, db.RebaseEditedImportParams{Workflow: edited.Workflow, Base: file.Text})
			}
		}
		if err == nil || errors.Is(err, sql.ErrNoRows) {
			revision, err = s.saveFromOutside(ctx, q, o.flow.Name, o.definition)
		}
		return err
	})
	return revision, err
}

func (s *Service) mergeImport(ctx context.Context, file workflow.Source, edited db.EditedImportRow) (*opened, error) {
	if merged, ok := edit.Merge(edited.Base, file.Text, edited.Source); ok {
		if o := s.load(ctx, db.Draft{Text: merged}, origin{Definition: store.Definition{Source: file}}); len(o.problems) == 0 {
			return o, nil
		}
	}
	patch, err := s.patchBetween(edited.Source, file.Text)
	if err != nil {
		return nil, err
	}
	return nil, refuse("The saved workflow was edited after %s was imported, and the two changes conflict. Make them agree, in the file or in the editor. The file differs thus:\n%s",
		file.Key, patch)
}

// writeWorkflowFile replaces a file whole or not at all, through any link, and keeps its permissions.
func writeWorkflowFile(path string, text []byte) error {
	target, _ := filepath.EvalSymlinks(path)
	path, mode := cmp.Or(target, path), fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		if info.Mode().IsRegular() && isDshFile(path) {
			return refuse("%s was saved by dsh-workflow, which could not read it afterwards. Export the workflow to another file.", path)
		}
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return refuse("%s is read-only. Make it writable, or export the workflow to another file.", path)
		}
	}
	err := os.MkdirAll(filepath.Dir(path), 0o750)
	if err == nil {
		err = atomicfile.Write(path, text, mode)
	}
	if err != nil {
		return refuse("Cannot write %s: %v. Your edits are kept.", path, err)
	}
	return nil
}

// ExportDraft writes a draft's text to a file, and returns the reference that opens that. It
// replaces a file that is there only if told to.
func (s *Service) ExportDraft(ctx context.Context, id, path string, replace bool) (string, error) {
	d, _, err := s.draft(ctx, id)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(path) {
		return "", refuse("%q is not a full path. Give the folder too.", path)
	}
	if _, err := os.Lstat(path); err == nil && !replace {
		return "", refuse("%s is already there. Choose another name.", path)
	}
	err = writeWorkflowFile(path, d.Text)
	return canonical(path), err
}

func (s *Service) saved(ctx context.Context, ref string) (db.Workflow, error) {
	owner, err := s.stored(ctx, ref)
	if err == nil && !owner.Saved {
		err = refuseWithUsage("`baton workflows` lists those that are.", "%s is not a saved workflow.", ref)
	}
	return owner, err
}

// DeleteWorkflow removes a saved workflow and its drafts. Its executions keep the revisions that they ran.
func (s *Service) DeleteWorkflow(ctx context.Context, ref string) error {
	owner, err := s.saved(ctx, ref)
	if err != nil {
		return err
	}
	return s.store.Write(ctx, func(q *db.Queries) error {
		return errors.Join(q.DeleteDraftsOf(ctx, owner.ID), q.RetireWorkflow(ctx, owner.ID), q.DeleteUnrunRevisions(ctx, owner.ID))
	})
}
