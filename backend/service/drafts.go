package service

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"strings"

	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
	"baton/backend/workflow/edit"
)

// DraftPrefix begins the reference by which a draft is run or copied as it is, saved or not.
const DraftPrefix = "draft:"

// draftMark joins an origin's key and a draft's id in the key under which unsaved edits are run.
const draftMark = "#draft-"

// DraftEdit is one step of a draft: a batch of operations, or a text typed over the old one.
type DraftEdit struct {
	Draft string    `json:"draft"`
	Ops   []edit.Op `json:"ops,omitempty"`
	Typed *Typed    `json:"typed,omitempty"`
	// Edits that follow one another with the same Gesture are undone together.
	Gesture string `json:"gesture,omitempty"`
}

// Typed is a change made in a text field.
type Typed struct {
	Was  string `json:"was"` // what the field showed before; what the draft has gained since is merged in
	Text string `json:"text"`
}

// OpenDraft returns the draft of a workflow, with any unsaved edits, and makes one if there is none.
// The reference may also be "new", or name an agent's draft.
func (s *Service) OpenDraft(ctx context.Context, ref string) (Draft, error) {
	if id, ok := strings.CutPrefix(ref, DraftPrefix); ok {
		return s.currentDraft(ctx, id)
	}
	name, err := s.originName(ctx, ref)
	if err != nil {
		return Draft{}, err
	}
	from, err := s.origin(ctx, name)
	if err != nil {
		return Draft{}, err
	}
	var d db.Draft
	err = s.store.Write(ctx, func(q *db.Queries) (err error) {
		if d, err = q.DraftOf(ctx, name); !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		d = db.Draft{ID: store.NewID(), Origin: name, Base: from.text(), Text: from.text()}
		return store.PutDraft(ctx, q, d)
	})
	if err != nil {
		return Draft{}, err
	}
	return s.currentDraft(ctx, d.ID)
}

func (s *Service) currentDraft(ctx context.Context, id string) (Draft, error) {
	view, err := s.SyncDraft(ctx, id, -1)
	if err != nil {
		return Draft{}, err
	}
	return *view, nil
}

// SyncDraft takes in what has happened to the draft's file or saved workflow. It returns nil if
// the draft is still at the version that the caller has.
func (s *Service) SyncDraft(ctx context.Context, id string, version int64) (*Draft, error) {
	d, from, err := s.draft(ctx, id)
	if err != nil {
		return nil, err
	}
	if from.outdates(d) {
		view, err := s.changeDraft(ctx, id, func(d *store.Draft, from origin) error { return catchUp(ctx, d, from) })
		return &view, err
	}
	if d.Version == version {
		return nil, nil //nolint:nilnil // nothing has changed
	}
	view, err := s.draftView(ctx, d)
	return &view, err
}

func (s *Service) draft(ctx context.Context, id string) (db.Draft, origin, error) {
	d, err := s.store.Queries().Draft(ctx, id)
	if err != nil {
		return d, origin{}, explainDraft(err, id)
	}
	from, err := s.origin(ctx, d.Origin)
	return d, from, err
}

func explainDraft(err error, id string) error {
	if errors.Is(err, sql.ErrNoRows) {
		return refuse("There is no draft %q. Its workflow may have been deleted. Open the workflow again.", id)
	}
	return err
}

// changeDraft reads the origin inside the transaction, so that no other Baton saves over it meanwhile.
func (s *Service) changeDraft(ctx context.Context, id string, change func(*store.Draft, origin) error) (Draft, error) {
	d, err := s.store.ChangeDraft(ctx, id, func(d *store.Draft) error {
		from, err := s.origin(ctx, d.Origin)
		if err != nil {
			return err
		}
		defer followInKept(d, d.Text)
		return change(d, from)
	})
	if err != nil {
		return Draft{}, explainDraft(err, id)
	}
	return s.draftView(ctx, d)
}

// EditDraft makes one step. The draft keeps it even if the workflow is then invalid.
func (s *Service) EditDraft(ctx context.Context, request DraftEdit) (Draft, error) {
	var result edit.Result
	view, err := s.changeDraft(ctx, request.Draft, func(d *store.Draft, from origin) (err error) {
		switch {
		case (request.Typed == nil) == (len(request.Ops) == 0):
			return refuse("An edit is either a list of operations or a typed text.")
		case request.Typed != nil:
			result.File, err = retype(d.Text, *request.Typed)
		default:
			result, err = edit.Apply(d.Text, request.Ops, s.presetsOf(ctx, from))
		}
		if err != nil {
			return refusal(err)
		}
		if err := d.Record(ctx, result.File, request.Gesture); err != nil || !d.Conflicted {
			return err
		}
		return catchUp(ctx, d, from) // the edit may have settled the conflict
	})
	view.NewNodes, view.NewEdges = result.Nodes, result.Edges
	return view, err
}

func (s *Service) presetsOf(ctx context.Context, from origin) edit.Presets {
	return func(id string) ([]byte, error) {
		preset, err := s.resolver(ctx, from)(from.Source, workflow.PresetPrefix+id)
		return preset.Text, err
	}
}

func retype(current []byte, typed Typed) ([]byte, error) {
	was, badWas := edit.Retype(current, typed.Was)
	now, badNow := edit.Retype(current, typed.Text)
	if err := errors.Join(badWas, badNow); err != nil {
		return nil, err
	}
	merged, ok := edit.Merge(was, now, current)
	if !ok {
		return nil, refuse("The draft was changed elsewhere while you typed, in the same place. Copy what you need, and show the text again.")
	}
	return merged, nil
}

// UndoDraft takes back a draft's last step, if it has one.
func (s *Service) UndoDraft(ctx context.Context, id string) (Draft, error) {
	return s.changeDraft(ctx, id, func(d *store.Draft, _ origin) error { return d.Undo(ctx) })
}

// RedoDraft takes again the step that was last undone, if there is one.
func (s *Service) RedoDraft(ctx context.Context, id string) (Draft, error) {
	return s.changeDraft(ctx, id, func(d *store.Draft, _ origin) error { return d.Redo(ctx) })
}

// RevertDraft makes a draft the same as its origin is now. That too can be undone.
func (s *Service) RevertDraft(ctx context.Context, id string) (Draft, error) {
	return s.changeDraft(ctx, id, func(d *store.Draft, from origin) error {
		if !from.missing {
			agree(d, from.text())
		}
		return d.Record(ctx, d.Base, "")
	})
}

// RestoreRevision gives a draft the text of an earlier revision, to be saved as the next one.
func (s *Service) RestoreRevision(ctx context.Context, id string, revision int) (Draft, error) {
	return s.changeDraft(ctx, id, func(d *store.Draft, _ origin) error {
		o, err := s.open(ctx, d.Origin, revision)
		if err != nil {
			return err
		}
		return d.Record(ctx, o.definition.Source.Text, "")
	})
}

// Completions lists what an expression can read: a `when` on an edge from a node, or a key of a map.
func (s *Service) Completions(ctx context.Context, ref, node, key string) ([]string, error) {
	o, err := s.open(ctx, ref, 0)
	if err != nil || o.flow == nil || o.flow.Node(node) == nil {
		return []string{}, err
	}
	return o.flow.Completions(o.flow.Node(node), key), nil
}

// openDrafted gives the origin itself if the draft has no edits, so that a run counts as one of that.
func (s *Service) openDrafted(ctx context.Context, id string) (*opened, error) {
	d, from, err := s.draft(ctx, id)
	if err != nil {
		return nil, err
	}
	if bytes.Equal(d.Text, from.text()) && from.kind != OriginNew && !from.missing {
		return s.open(ctx, d.Origin, 0)
	}
	// Under a key of its own, so that a rework goes on with what ran rather than with the origin.
	o, key := s.load(ctx, d, from), from.Source.Key+draftMark+d.ID
	o.definition.Source.Key = key
	for i, included := range o.definition.Includes {
		if included.From == from.Source.Key {
			o.definition.Includes[i].From = key
		}
	}
	return o, nil
}

func (s *Service) load(ctx context.Context, d db.Draft, from origin) *opened {
	o := &opened{ref: DraftPrefix + d.ID, owner: from.owner.ID, unkept: d.Unkept}
	o.definition, o.flow, o.problems = store.Gather(workflow.Source{Key: from.Source.Key, Text: d.Text}, s.resolver(ctx, from))
	return o
}
