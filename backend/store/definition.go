package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"baton/backend/store/db"
	"baton/backend/workflow"
)

// Definition is a workflow's text with everything that it includes, so that a revision means the
// same whatever becomes of the files.
type Definition struct {
	Source   workflow.Source // its Key is the workflow's origin
	Includes []Include
}

// Include is what one reference to a subworkflow or a preset led to.
type Include struct {
	From string `json:"from"`
	Ref  string `json:"ref"`
	Key  string `json:"key"`
	Text []byte `json:"text"`
}

// Gather loads a workflow, and keeps what resolve gave for it.
func Gather(source workflow.Source, resolve workflow.Resolver) (Definition, *workflow.Workflow, []workflow.Problem) {
	d := Definition{Source: source}
	flow, problems := workflow.Load(source, func(from workflow.Source, ref string) (workflow.Source, error) {
		if known, err := d.Resolve(from, ref); err == nil {
			return known, nil
		}
		found, err := resolve(from, ref)
		if err == nil {
			d.Includes = append(d.Includes, Include{from.Key, ref, found.Key, found.Text})
		}
		return found, err
	})
	return d, flow, problems
}

// Resolve is a workflow.Resolver that knows only the definition's includes.
func (d *Definition) Resolve(from workflow.Source, ref string) (workflow.Source, error) {
	at := slices.IndexFunc(d.Includes, func(i Include) bool { return i.From == from.Key && i.Ref == ref })
	if at < 0 {
		return workflow.Source{}, fmt.Errorf("%s was not saved with this revision", ref)
	}
	return workflow.Source{Key: d.Includes[at].Key, Text: d.Includes[at].Text}, nil
}

// Load returns the workflow that the definition describes.
func (d *Definition) Load() (*workflow.Workflow, []workflow.Problem) {
	return workflow.Load(d.Source, d.Resolve)
}

// Revision names a stored Definition.
type Revision struct {
	Workflow string
	Number   int64
}

// Definition reads a revision. The error for one that does not exist is sql.ErrNoRows.
func (s *Store) Definition(ctx context.Context, revision Revision) (Definition, error) {
	owner, err := s.Queries().Workflow(ctx, revision.Workflow)
	if err != nil {
		return Definition{}, err
	}
	row, err := s.Queries().Revision(ctx, db.RevisionParams(revision))
	if err != nil {
		return Definition{}, err
	}
	d := Definition{Source: workflow.Source{Key: owner.Origin, Text: row.Source}}
	return d, Decode(row.Includes, &d.Includes)
}

// Save makes a definition the current revision of the saved workflow from its origin. It is part of
// the caller's transaction, so that no other save comes between what the caller has read and this one.
func Save(ctx context.Context, q *db.Queries, name string, d Definition) (Revision, error) {
	return save(ctx, q, name, d, false)
}

// revise returns the workflow's current revision if that is this definition, and otherwise adds one.
func revise(ctx context.Context, q *db.Queries, saved bool, name string, d Definition) (Revision, error) {
	owner, err := Owner(ctx, q, saved, d.Source.Key)
	if err != nil {
		return Revision{}, err
	}
	revision := Revision{owner.ID, owner.Revision}
	current, err := q.RevisionDigest(ctx, db.RevisionDigestParams(revision))
	if err != nil && !errors.Is(err, sql.ErrNoRows) || bytes.Equal(current, d.digest()) {
		return revision, err
	}
	revision.Number++
	return revision, AddRevision(ctx, q, owner, revision.Number, name, d, time.Now())
}

func (d *Definition) digest() []byte {
	sum := sha256.Sum256(slices.Concat(encode(d.Includes, len(d.Includes) > 0).RawMessage, d.Source.Text))
	return sum[:]
}

// Owner returns the workflow from an origin. If there is none, it has a new id and the revision 0.
func Owner(ctx context.Context, q *db.Queries, saved bool, origin string) (db.Workflow, error) {
	owner, err := q.WorkflowFrom(ctx, db.WorkflowFromParams{Saved: saved, Origin: origin})
	if errors.Is(err, sql.ErrNoRows) {
		return db.Workflow{ID: NewID(), Origin: origin, Saved: saved}, nil
	}
	return owner, err
}

// AddRevision stores a definition under a number that is free. The highest number is the current revision.
func AddRevision(ctx context.Context, q *db.Queries, owner db.Workflow, number int64, name string, d Definition, at time.Time) error {
	if number > owner.Revision {
		if err := q.PutWorkflow(ctx, db.PutWorkflowParams{ID: owner.ID, Origin: owner.Origin, Saved: owner.Saved, Name: name, Revision: number}); err != nil {
			return err
		}
	}
	return q.AddRevision(ctx, db.AddRevisionParams{
		Workflow: owner.ID, Number: number, Name: name, SavedAt: at.UnixMicro(),
		Digest: d.digest(), Includes: encode(d.Includes, len(d.Includes) > 0), Source: d.Source.Text,
	})
}
