package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"

	"baton/backend/store/db"
	"baton/backend/workflow/edit"
)

// MaxUndo is how many steps of a draft can be undone.
const MaxUndo = 200

// Draft is an unsaved workflow, inside the transaction that changes it.
type Draft struct {
	db.Draft
	Queries *db.Queries
}

// ChangeDraft commits what change does to a draft, or none of it. The error for a draft that does
// not exist is sql.ErrNoRows.
func (s *Store) ChangeDraft(ctx context.Context, id string, change func(*Draft) error) (db.Draft, error) {
	var d Draft
	err := s.Write(ctx, func(q *db.Queries) (err error) {
		if d.Draft, err = q.Draft(ctx, id); err != nil {
			return err
		}
		d.Queries = q
		if err := change(&d); err != nil {
			return err
		}
		d.Version++
		return PutDraft(ctx, q, d.Draft)
	})
	return d.Draft, err
}

// PutDraft adds or replaces a draft.
func PutDraft(ctx context.Context, q *db.Queries, d db.Draft) error {
	d.Base, d.Theirs, d.Text, d.Kept = blob(d.Base), blob(d.Theirs), blob(d.Text), blob(d.Kept)
	return q.PutDraft(ctx, db.PutDraftParams(d))
}

// blob keeps an empty text from being stored as NULL.
func blob(data []byte) []byte {
	if data == nil {
		return []byte{}
	}
	return data
}

func (d *Draft) step(ctx context.Context, number int64) (splice edit.Splice, gesture string, found bool, err error) {
	row, err := d.Queries.DraftStep(ctx, db.DraftStepParams{Draft: d.ID, Number: number})
	if errors.Is(err, sql.ErrNoRows) {
		return splice, "", false, nil
	}
	return edit.Splice{At: int(row.At), Removed: row.Removed, Added: row.Added}, row.Gesture, err == nil, err
}

// Record gives the draft a new text, as a step that can be undone. Changes that follow one another
// with the same gesture, such as the keys of one typed word, are one step.
func (d *Draft) Record(ctx context.Context, text []byte, gesture string) error {
	if bytes.Equal(text, d.Text) {
		return nil
	}
	last, lastGesture, _, err := d.step(ctx, d.Step)
	if err != nil {
		return err
	}
	if gesture != "" && gesture == lastGesture {
		d.Text, d.Step = last.Reversed().On(d.Text), d.Step-1
	}
	if err := d.Queries.TrimDraftSteps(ctx, db.TrimDraftStepsParams{Draft: d.ID, Oldest: d.Step + 2 - MaxUndo, Newest: d.Step}); err != nil {
		return err
	}
	splice := edit.Between(d.Text, text)
	d.Text, d.Step = text, d.Step+1
	return d.Queries.AddDraftStep(ctx, db.AddDraftStepParams{
		Draft: d.ID, Number: d.Step, Gesture: gesture, At: int64(splice.At), Removed: blob(splice.Removed), Added: blob(splice.Added),
	})
}

// Undo takes back the last step, if there is one.
func (d *Draft) Undo(ctx context.Context) error {
	splice, _, found, err := d.step(ctx, d.Step)
	if found {
		d.Text, d.Step = splice.Reversed().On(d.Text), d.Step-1
	}
	return err
}

// Redo takes again the step that was last undone, if there is one.
func (d *Draft) Redo(ctx context.Context) error {
	splice, _, found, err := d.step(ctx, d.Step+1)
	if found {
		d.Text, d.Step = splice.On(d.Text), d.Step+1
	}
	return err
}
