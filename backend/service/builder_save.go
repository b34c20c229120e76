package service

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strings"

	"baton/backend/artifact"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow/edit"
)

// GraphSave has the builder save a workflow. With a draft or a graph, Workflow is the target.
type GraphSave struct {
	Handle
	Name     string
	MadeFrom func(workflowID string) int64 // the revision of the target that a graph was made from; 0 is the current one
	Merge    bool                          // take in what the workflow has gained since, if that touches other values
}

// Outdated is why a save was refused: the workflow has moved on since the draft was made from it.
type Outdated struct {
	Theirs    string `json:"their_change"`
	Yours     string `json:"your_change"`
	Mergeable bool   `json:"mergeable"`
}

// CreateGraph saves a new workflow, disabled. A saved workflow, or a draft of one, is copied.
func (s *Service) CreateGraph(ctx context.Context, request GraphSave) (Built, error) {
	sub, err := s.subject(ctx, request.Handle)
	if err == nil && sub.Origin != OriginNew {
		text := sub.Text
		sub, err = s.newSubject(ctx, OriginNew)
		sub.Text = text
	}
	if err != nil {
		return Built{}, err
	}
	return s.saveSubject(ctx, sub, request)
}

// SaveGraph saves the next revision of the workflow that a draft came from, and disables it. A draft
// or a graph that came from none becomes a new one. Unless the answer says Persisted, it saved nothing.
func (s *Service) SaveGraph(ctx context.Context, request GraphSave) (Built, error) {
	sub, err := s.subject(ctx, request.Handle)
	target := strings.TrimSpace(request.Workflow)
	switch {
	case err != nil || target == "":
	case sub.ID != "":
		var owner db.Workflow
		if owner, err = s.savedForAgent(ctx, target); err == nil && owner.ID != sub.Origin {
			err = refuse("The draft %s was not made from %q, and saves only onto the workflow that it came from. Leave workflow_id out. To change %[2]q, edit it by its workflow_id.", sub.ID, owner.Name)
		}
	case len(request.Graph) > 0:
		var base *opened
		if base, err = s.openRevision(ctx, store.Revision{Workflow: sub.Origin, Number: cmp.Or(request.MadeFrom(sub.Origin), sub.from.owner.Revision)}); err == nil {
			sub.Base = base.definition.Source.Text
			sub.Text, err = s.conform(ctx, sub.Base, request.Graph)
		}
	}
	if err != nil {
		return sub.place(), err
	}
	return s.saveSubject(ctx, sub, request)
}

func (s *Service) saveSubject(ctx context.Context, sub subject, request GraphSave) (built Built, err error) {
	if !sub.ByAgent {
		return built, refuse("The draft %s is the one that a person has in the editor, so they save it. Tell them what you changed.", sub.ID)
	}
	if sub.Text, _, err = s.rewrite(ctx, sub, BuildRequest{Name: request.Name}); err != nil {
		return built, err
	}
	if sub.from.kind != OriginSaved {
		sub.from.Source.Key = drawnKey(store.NewID())
	} else if theirs := sub.from.text(); !bytes.Equal(sub.Base, theirs) && !bytes.Equal(sub.Text, theirs) {
		merged, mergeable := edit.Merge(sub.Base, sub.Text, theirs)
		if !mergeable || !request.Merge {
			return s.showOutdated(ctx, sub, mergeable)
		}
		sub.Text = merged
	}
	built, o, err := s.assess(ctx, sub, RunRequest{})
	if err != nil || len(built.Problems) > 0 {
		return built, err
	}
	err = s.store.Write(ctx, func(q *db.Queries) error {
		if err := vetUnchanged(ctx, q, sub); err != nil {
			return err
		}
		if err := vetNameFree(ctx, q, o.flow.Name, sub.from.owner); err != nil {
			return err
		}
		revision, err := store.SaveUnseen(ctx, q, o.flow.Name, o.definition)
		if err == nil {
			err = errors.Join(noteEdited(ctx, q, sub.from), linkDraft(ctx, q, sub, revision.Workflow))
		}
		if err == nil {
			sub.from.owner, err = q.Workflow(ctx, revision.Workflow)
		}
		return err
	})
	if err != nil {
		return built, err
	}
	owner := sub.from.owner
	built.WorkflowID, built.Revision, built.Enabled, built.Persisted, built.Unsaved = owner.ID, owner.Revision, &owner.Enabled, true, false
	return built, nil
}

// showOutdated shows both changes. An inline graph becomes a draft, so that it is not lost.
func (s *Service) showOutdated(ctx context.Context, sub subject, mergeable bool) (Built, error) {
	theirs, err := s.patchBetween(sub.Base, sub.from.text())
	yours, failure := s.patchBetween(sub.Base, sub.Text)
	if err = errors.Join(err, failure); err == nil && sub.ID == "" {
		err = s.keepAsDraft(ctx, &sub)
	}
	built := sub.place()
	built.Outdated = &Outdated{theirs, yours, mergeable}
	return built, err
}

func (s *Service) patchBetween(before, after []byte) (string, error) {
	diff, err := s.textDiff(before, after)
	return strings.Join(listOf(diff.Files, func(file artifact.FileDiff) string { return file.Patch }), ""), err
}

// vetUnchanged refuses if the draft or its workflow changed during the gates, which are too slow to hold a transaction for.
func vetUnchanged(ctx context.Context, q *db.Queries, sub subject) error {
	d, _ := q.Draft(ctx, sub.ID)                   // one that is gone has changed,
	owner, _ := q.Workflow(ctx, sub.from.owner.ID) // and one that never was stored has not
	if d.ID != sub.ID || d.Version != sub.Version || owner.Revision != sub.from.owner.Revision || owner.Saved != sub.from.owner.Saved {
		return refuse("The draft or its workflow changed while it was being checked, so nothing was saved. Make the same call again.")
	}
	return nil
}

// vetNameFree keeps an agent's workflow from making a name ambiguous that commands and subworkflows go by.
func vetNameFree(ctx context.Context, q *db.Queries, name string, own db.Workflow) error {
	saved, err := q.SavedWorkflows(ctx)
	for _, other := range saved {
		if strings.EqualFold(other.Name, name) && !strings.EqualFold(own.Name, name) {
			return refuse("The saved workflow %s is already named %q, so nothing was saved. Call again with another `name`, or change that workflow with edit_workflow.", other.ID, other.Name)
		}
	}
	return err
}

// linkDraft makes a draft one of the workflow that it has been saved as, with nothing unsaved.
func linkDraft(ctx context.Context, q *db.Queries, sub subject, id string) error {
	if sub.ID == "" {
		return nil
	}
	row, err := q.Draft(ctx, sub.ID)
	d := &store.Draft{Draft: row, Queries: q}
	if err == nil {
		err = d.Record(ctx, sub.Text, "")
	}
	if err != nil {
		return err
	}
	agree(d, d.Text)
	d.Origin, d.Version, d.Unkept, d.Kept = id, d.Version+1, false, nil
	return store.PutDraft(ctx, q, d.Draft)
}
