package service

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"baton/backend/compat/dshworkflow"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
	"baton/backend/workflow/edit"
)

// ErrNoDshWorkflow is the error for an id or a revision that no workflow has.
var ErrNoDshWorkflow = errors.New("there is no such workflow or revision")

// DshWorkflow is a revision of a workflow as a script for dsh-workflow sees it.
type DshWorkflow struct {
	ID         string // the script's, or Baton's for a workflow that was made here
	Workflow   string // Baton's
	Revision   int
	Definition json.RawMessage    // as it was sent, with what has been edited in Baton since
	Names      dshworkflow.Names  // what Baton calls its nodes, fields and edges
	Notes      []dshworkflow.Note // what the translation left out; only after a save
}

// SaveDshWorkflow makes a definition the next revision of the workflow with its id, and sets its
// revision and updatedAt. A new workflow starts at 1 or, with keepRevision, at the definition's own number.
func (s *Service) SaveDshWorkflow(ctx context.Context, definition json.RawMessage, keepRevision bool) (DshWorkflow, error) {
	o, err := s.openDsh(ctx, definition)
	if err != nil {
		return DshWorkflow{}, err
	}
	t, now := o.foreign, time.Now()
	view := DshWorkflow{ID: t.def.ID, Names: t.Names, Notes: t.Notes}
	err = s.store.Write(ctx, func(q *db.Queries) error {
		owner, err := savedAsDsh(ctx, q, t.def.ID)
		if errors.Is(err, ErrNoDshWorkflow) {
			owner, err = store.Owner(ctx, q, true, dshPrefix+t.def.ID)
		} else if err == nil {
			o, err = s.keepingTheUnsaid(ctx, owner, o)
		}
		if err != nil {
			return err
		}
		if view.Workflow, view.Revision = owner.ID, int(owner.Revision)+1; keepRevision {
			view.Revision = max(view.Revision, t.def.Revision)
		}
		if t.original, err = dshworkflow.With(t.original, map[string]any{"revision": view.Revision, "updatedAt": dshworkflow.Stamp(now)}); err != nil {
			return err
		}
		view.Definition = t.original
		return errors.Join(addDshRevision(ctx, q, owner, int64(view.Revision), o, now), q.ForgetEditedImport(ctx, owner.ID))
	})
	return view, err
}

// keepingTheUnsaid returns a workflow with only what a script has changed in its definition. That format has
// no word for much, such as access, so an agent that may only read would otherwise come back as a writer.
func (s *Service) keepingTheUnsaid(ctx context.Context, owner db.Workflow, sent *opened) (*opened, error) {
	shown, err := s.dshView(ctx, owner)
	if err != nil {
		return nil, err
	}
	before, err := s.openDsh(ctx, shown.Definition)
	if _, unfit := errors.AsType[*InputError](err); unfit { // no script can have sent it back
		return sent, nil
	}
	current, failure := s.store.Definition(ctx, store.Revision{Workflow: owner.ID, Number: owner.Revision})
	if err = errors.Join(err, failure); err != nil || bytes.Equal(current.Source.Text, before.foreign.Text) {
		return sent, err
	}
	source := current.Source
	if source.Text, err = edit.Carry(source.Text, before.foreign.Text, sent.foreign.Text); err != nil {
		return nil, refusal(err)
	}
	o := &opened{ref: sent.ref, foreign: sent.foreign}
	o.definition, o.flow, o.problems = store.Gather(source, func(from workflow.Source, ref string) (workflow.Source, error) { return s.include(ctx, from, ref) })
	if len(o.problems) > 0 {
		return nil, &InputError{Problems: o.problems, Message: "This does not fit what the workflow has in Baton's own format. Change it in Baton, or save it under another id."}
	}
	return o, nil
}

// TranslateDsh returns a definition as a valid Baton workflow file, and saves nothing.
func (s *Service) TranslateDsh(ctx context.Context, definition json.RawMessage) (dshworkflow.Translation, error) {
	o, err := s.openDsh(ctx, definition)
	if err != nil {
		return dshworkflow.Translation{}, err
	}
	return o.foreign.Translation, nil
}

func (s *Service) openDsh(ctx context.Context, definition json.RawMessage) (*opened, error) {
	choices, err := s.dshChoices(ctx)
	if err != nil {
		return nil, err
	}
	return loadDsh(definition, choices)
}

func loadDsh(definition []byte, choices dshworkflow.Choices) (*opened, error) {
	t, err := translate(definition, choices)
	if err != nil {
		return nil, err
	}
	if t.def.ID == "" {
		return nil, refuse("The definition has no id. Give it one.")
	}
	return t.load()
}

func addDshRevision(ctx context.Context, q *db.Queries, owner db.Workflow, number int64, o *opened, at time.Time) error {
	if err := store.AddRevision(ctx, q, owner, number, o.flow.Name, o.definition, at); err != nil {
		return err
	}
	return errors.Join(store.CarryUnseen(ctx, q, store.Revision{Workflow: owner.ID, Number: owner.Revision}, false),
		q.PutDshDefinition(ctx, db.PutDshDefinitionParams{Workflow: owner.ID, Revision: number, Definition: o.foreign.original}))
}

// savedAsDsh finds a saved workflow by the id that a script knows it by.
func savedAsDsh(ctx context.Context, q *db.Queries, id string) (db.Workflow, error) {
	owner, err := q.WorkflowFrom(ctx, db.WorkflowFromParams{Saved: true, Origin: dshPrefix + id})
	if errors.Is(err, sql.ErrNoRows) {
		owner, err = q.Workflow(ctx, id)
	}
	if errors.Is(err, sql.ErrNoRows) || err == nil && !owner.Saved {
		err = ErrNoDshWorkflow
	}
	return owner, err
}

// DshWorkflow reads a saved workflow by the id that a script knows it by. A revision of 0 is the current one.
func (s *Service) DshWorkflow(ctx context.Context, id string, revision int) (DshWorkflow, error) {
	owner, err := savedAsDsh(ctx, s.store.Queries(), id)
	if err != nil {
		return DshWorkflow{}, err
	}
	if revision != 0 {
		owner.Revision = int64(revision)
	}
	return s.dshView(ctx, owner)
}

// DshRevision reads the revision that an execution ran, by Baton's id for its workflow, which need not be saved.
func (s *Service) DshRevision(ctx context.Context, workflowID string, revision int) (DshWorkflow, error) {
	owner, err := s.store.Queries().Workflow(ctx, workflowID)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNoDshWorkflow
	}
	if err != nil {
		return DshWorkflow{}, err
	}
	owner.Revision = int64(revision)
	return s.dshView(ctx, owner)
}

// DshWorkflows lists the current revisions of all saved workflows, by name.
func (s *Service) DshWorkflows(ctx context.Context) ([]DshWorkflow, error) {
	saved, err := s.store.Queries().SavedWorkflows(ctx)
	views := make([]DshWorkflow, len(saved))
	for i := 0; i < len(saved) && err == nil; i++ {
		views[i], err = s.dshView(ctx, saved[i])
	}
	return views, err
}

// dshView describes the revision that owner names.
func (s *Service) dshView(ctx context.Context, owner db.Workflow) (DshWorkflow, error) {
	q, view := s.store.Queries(), DshWorkflow{ID: owner.ID, Workflow: owner.ID, Revision: int(owner.Revision)}
	if id, ok := strings.CutPrefix(owner.Origin, dshPrefix); ok {
		view.ID = id
	}
	kept, err := q.DshDefinition(ctx, db.DshDefinitionParams{Workflow: owner.ID, Revision: owner.Revision})
	if err == nil {
		t, err := translate(kept.Definition, nil)
		if err != nil {
			return view, err
		}
		if view.ID, view.Names, view.Definition = t.def.ID, t.Names, kept.Definition; kept.Revision == owner.Revision {
			return view, nil
		}
	} else if !errors.Is(err, sql.ErrNoRows) {
		return view, err
	}

	now, err := s.exported(ctx, store.Revision{Workflow: owner.ID, Number: owner.Revision}, view.Names)
	if err != nil {
		return view, err
	}
	times, err := q.RevisionTimes(ctx, db.RevisionTimesParams{Workflow: owner.ID, Number: owner.Revision})
	if err != nil {
		return view, err
	}
	now.Revision, now.UpdatedAt = view.Revision, dshworkflow.Stamp(time.UnixMicro(times.Newest))
	if view.Definition == nil {
		now.ID, now.CreatedAt = view.ID, dshworkflow.Stamp(time.UnixMicro(times.Oldest))
		view.Definition, err = json.Marshal(now)
		return view, err
	}
	then, err := s.exported(ctx, store.Revision{Workflow: owner.ID, Number: kept.Revision}, view.Names)
	if err == nil {
		view.Definition, err = dshworkflow.Amend(kept.Definition, then, now)
	}
	return view, err
}

func (s *Service) exported(ctx context.Context, revision store.Revision, names dshworkflow.Names) (dshworkflow.Definition, error) {
	definition, err := s.store.Definition(ctx, revision)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNoDshWorkflow
	}
	if err != nil {
		return dshworkflow.Definition{}, err
	}
	flow, _ := definition.Load()
	if flow == nil {
		flow = &workflow.Workflow{}
	}
	return dshworkflow.Export(flow, names), nil
}
