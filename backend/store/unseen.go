package store

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"baton/backend/store/db"
)

// StoredPrefix begins the key of a source inside a saved workflow: stored:ID#KEY.
const StoredPrefix = "stored:"

// SaveUnseen is Save for what an agent has written. A new revision is unseen, and its workflow disabled.
func SaveUnseen(ctx context.Context, q *db.Queries, name string, d Definition) (Revision, error) {
	return save(ctx, q, name, d, true)
}

// save also marks a revision that is made on top of an unseen one, or takes one in as a
// subworkflow: saving a change of one's own is not the same as having read the agent's.
func save(ctx context.Context, q *db.Queries, name string, d Definition, unseen bool) (Revision, error) {
	owner, err := Owner(ctx, q, true, d.Source.Key)
	if err != nil {
		return Revision{}, err
	}
	revision, err := revise(ctx, q, true, name, d)
	had := Revision{revision.Workflow, owner.Revision}
	if err == nil && !unseen {
		_, unseen, err = Unseen(ctx, q, d, had)
	}
	if err != nil || !unseen {
		return revision, err
	}
	return revision, CarryUnseen(ctx, q, had, true)
}

// CarryUnseen marks the revisions after one, and disables their workflow, if that one is unseen or they are an agent's.
func CarryUnseen(ctx context.Context, q *db.Queries, had Revision, byAgent bool) error {
	if unseen, err := q.IsUnseen(ctx, db.IsUnseenParams(had)); err != nil || !unseen && !byAgent {
		return err
	}
	if marked, err := q.MarkUnseenAfter(ctx, db.MarkUnseenAfterParams(had)); err != nil || marked == 0 {
		return err
	}
	return q.EnableWorkflow(ctx, db.EnableWorkflowParams{ID: had.Workflow, Enabled: false})
}

// Unseen finds a saved workflow whose unseen changes a definition holds. The definition is the
// revision base, or was made from it; the zero Revision stands for none.
func Unseen(ctx context.Context, q *db.Queries, d Definition, base Revision) (id string, found bool, err error) {
	if found, err = q.IsUnseen(ctx, db.IsUnseenParams(base)); found || err != nil {
		return base.Workflow, found, err
	}
	var seen []Include
	if base.Number > 0 && len(d.Includes) > 0 {
		row, err := q.Revision(ctx, db.RevisionParams(base))
		if err = errors.Join(err, Decode(row.Includes, &seen)); err != nil {
			return "", false, err
		}
	}
	for _, included := range d.Includes {
		key, stored := strings.CutPrefix(included.Key, StoredPrefix)
		if !stored || slices.ContainsFunc(seen, func(i Include) bool { return i.Key == included.Key && bytes.Equal(i.Text, included.Text) }) {
			continue
		}
		id, _, _ = strings.Cut(key, "#")
		owner, err := q.Workflow(ctx, id)
		if err == nil {
			found, err = q.IsUnseen(ctx, db.IsUnseenParams{Workflow: id, Number: owner.Revision})
		}
		if found || err != nil {
			return id, found, err
		}
	}
	return "", false, nil
}
