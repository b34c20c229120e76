package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"baton/backend/store/db"
)

// AddPreamble records what is about to be sent before an attempt's prompt. A conversation that is
// continued needs no second copy of the same text: it then records nothing, and reports false.
func (s *Store) AddPreamble(ctx context.Context, execution *db.Execution, attempt int, node string, continued bool, text string) (bool, error) {
	release, err := s.Contents.Hold()
	if err != nil {
		return false, err
	}
	defer release()
	hash, _, err := s.Contents.Put(strings.NewReader(text))
	if err != nil {
		return false, err
	}
	span := SpanOf(execution.Seq)
	if continued {
		last, err := s.Queries().LastPreamble(ctx, db.LastPreambleParams{Low: span.Low, High: span.Row(attempt), Node: node})
		if last == hash || err != nil && !errors.Is(err, sql.ErrNoRows) {
			return false, err
		}
	}
	return true, s.Write(ctx, func(q *db.Queries) error {
		return errors.Join(
			q.NeedContent(ctx, db.NeedContentParams{Execution: execution.Seq, Hash: hash}),
			q.SetPreamble(ctx, db.SetPreambleParams{ID: span.Row(attempt), Preamble: hash}),
		)
	})
}

// Prompt returns exactly what an attempt was sent. An inherited attempt was sent nothing.
func (s *Store) Prompt(ctx context.Context, q *db.Queries, attempt int64) (string, error) {
	row, err := q.Prompt(ctx, attempt)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	if err != nil || row.Preamble == "" {
		return row.Text, err
	}
	preamble, err := s.Contents.Text(row.Preamble)
	return preamble + row.Text, err
}
