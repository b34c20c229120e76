package service

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"time"

	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/transcript"
	"baton/backend/workflow"
)

func attemptView(row db.Attempt, abandoned bool) (Attempt, error) {
	view := Attempt{
		Number: store.Number(row.ID), Node: row.Node, Type: row.Type, Visit: int(row.Visit), Attempt: int(row.Try),
		Status: seen(row.Status, abandoned), Inherited: row.Inherited, Superseded: row.Superseded, Files: []string{}, Notices: []string{}, Error: row.Error,
		Model: row.Model, Calls: int(row.Calls), StartedAt: time.UnixMicro(row.StartedAt), EndedAt: moment(row.EndedAt),
	}
	var exit *workflow.Exit
	err := errors.Join(store.Decode(row.Tokens, &view.Tokens), store.Decode(row.Files, &view.Files), store.Decode(row.Exit, &exit), store.Decode(row.Notices, &view.Notices))
	if exit != nil {
		view.Passed, view.ExitCode = new(exit.Passed()), &exit.Code
	}
	view.HitRate = hitRate(view.Tokens)
	return view, err
}

// Attempt returns one attempt, with exactly what it was told.
func (s *Service) Attempt(ctx context.Context, id string, number int) (detail AttemptDetail, err error) {
	execution, err := findExecution(ctx, s.store.Queries(), id)
	if err != nil {
		return detail, err
	}
	err = s.observe(ctx, execution, func(q *db.Queries, _ db.Execution, abandoned bool) error {
		row, err := findAttempt(ctx, q, execution, number)
		if err != nil {
			return err
		}
		if detail.Attempt, err = attemptView(row, abandoned); err != nil {
			return err
		}
		if detail.Prompt, err = s.store.Prompt(ctx, q, row.ID); err != nil {
			return err
		}
		if row.Output == 0 {
			return nil
		}
		output, _, err := s.findArtifact(ctx, q, execution, ArtifactRef{Node: row.Node, Version: int(row.Output)})
		detail.Output = output.Text
		return err
	})
	return detail, err
}

func findAttempt(ctx context.Context, q *db.Queries, execution db.Execution, number int) (db.Attempt, error) {
	row, err := q.Attempt(ctx, store.SpanOf(execution.Seq).Row(number))
	if number < 1 || number > math.MaxInt32 || errors.Is(err, sql.ErrNoRows) {
		err = refuse("Execution %s has no attempt %d.", execution.ID, number)
	}
	return row, err
}

// Transcript returns a page of what an attempt has streamed.
func (s *Service) Transcript(ctx context.Context, request TranscriptRequest) (TranscriptPage, error) {
	execution, err := findExecution(ctx, s.store.Queries(), request.Execution)
	if err == nil {
		_, err = findAttempt(ctx, s.store.Queries(), execution, request.Attempt)
	}
	var page transcript.Page
	switch path := s.runner.Transcript(execution.ID, request.Attempt); {
	case err != nil:
	case request.After != nil:
		page, err = transcript.After(path, *request.After)
	case request.Before != nil:
		page, err = transcript.Before(path, *request.Before)
	default:
		page, err = transcript.Tail(path)
	}
	return TranscriptPage{Events: orEmpty(page.Events), Start: page.Start, End: page.End}, err
}
