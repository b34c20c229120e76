package store

import (
	"context"
	"encoding/json"
	"errors"

	"baton/backend/artifact"
	"baton/backend/engine"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// project brings the tables that lists read up to date with an event and its effects.
func (e *Entry) project(ctx context.Context, event engine.Event, effects []engine.Effect) (err error) {
	span := e.journal.span
	switch event := event.(type) {
	case engine.Connected:
		if event.Model != "" {
			err = e.q.NameModel(ctx, db.NameModelParams{ID: span.Row(event.Attempt), Model: event.Model})
		}
	case engine.Noticed:
		err = e.addNotice(ctx, event)
	}
	for i := 0; i < len(effects) && err == nil; i++ {
		switch effect := effects[i].(type) {
		case engine.NodeMoved:
			e.moves[effect.Path] = effect
		case engine.Start:
			row := attemptRow(effect.Key, effect.Node)
			if row.Model = effect.Model; effect.Merge != nil {
				row.Type, row.Model = "merge", ""
			}
			err = e.addAttempt(ctx, row)
		case engine.AttemptInherited:
			row := attemptRow(effect.Key, effect.Node)
			row.Inherited = true
			err = e.addAttempt(ctx, row)
		case engine.AttemptMetered:
			e.metered[effect.Attempt] = true
			spent, _ := event.(engine.Spent)
			err = e.spend(ctx, effect.Attempt, &spent.Tokens)
		case engine.AttemptEnded:
			err = e.endAttempt(ctx, effect)
		case engine.AttemptSuperseded:
			err = e.q.SupersedeAttempt(ctx, span.Row(effect.Attempt))
		case engine.ArtifactAdded:
			err = e.addArtifact(ctx, effect)
		case engine.ReviewOpened:
			err = e.addReview(ctx, effect.Review)
		case engine.ReviewClosed:
			err = e.closeReview(ctx, effect, event)
		case engine.DeadlinePassed:
			err = e.q.ClearDeadline(ctx, span.Row(effect.Review))
		}
	}
	return err
}

func attemptRow(key engine.Key, node *workflow.Node) db.AddAttemptParams {
	return db.AddAttemptParams{
		ID: int64(key.Number), Node: key.Path, Type: string(node.Type), Role: node.Identity, Model: node.Model,
		Visit: int64(key.Visit), Try: int64(key.Try),
	}
}

func (e *Entry) addAttempt(ctx context.Context, row db.AddAttemptParams) error {
	row.ID, row.StartedAt = e.journal.span.Low+row.ID, e.at
	return e.q.AddAttempt(ctx, row)
}

func (e *Entry) addNotice(ctx context.Context, noticed engine.Noticed) error {
	attempt, err := e.q.Attempt(ctx, e.journal.span.Row(noticed.Attempt))
	if err != nil {
		return err
	}
	var notices []string
	if err := Decode(attempt.Notices, &notices); err != nil {
		return err
	}
	return e.q.NoticeAttempt(ctx, db.NoticeAttemptParams{ID: attempt.ID, Notices: encode(append(notices, noticed.Text), true)})
}

func (e *Entry) endAttempt(ctx context.Context, ended engine.AttemptEnded) error {
	meter, metered := e.journal.meters[ended.Attempt]
	delete(e.journal.meters, ended.Attempt)
	delete(e.metered, ended.Attempt)
	err := e.q.EndAttempt(ctx, db.EndAttemptParams{
		ID: e.journal.span.Row(ended.Attempt), Status: string(ended.Status), Output: int64(ended.Output),
		Tokens: encode(meter.Tokens, metered), Calls: int64(meter.Calls),
		Exit: encode(ended.Exit, ended.Exit != nil), Files: encode(ended.Files, len(ended.Files) > 0),
		Span: encode(ended.Span, ended.Span != nil), Error: optional(ended.Error), EndedAt: &e.at,
	})
	if err != nil {
		return err
	}
	defer delete(e.journal.watches, ended.Attempt)
	return e.spend(ctx, ended.Attempt, nil)
}

func (e *Entry) addArtifact(ctx context.Context, added engine.ArtifactAdded) error {
	id, err := e.journal.nextArtifact(ctx, e.q)
	if err != nil {
		return err
	}
	a, err := e.shelve(ctx, added.Artifact)
	if err != nil {
		return err
	}
	return e.q.AddArtifact(ctx, db.AddArtifactParams{
		ID: id, Node: added.Path, Name: a.Name, Version: int64(a.Version), Kind: string(a.Kind), Author: string(added.Author),
		Size: artifact.Size(a), CreatedAt: e.at, Files: encode(a.Files, len(a.Files) > 0), Text: a.Text,
	})
}

func (e *Entry) addReview(ctx context.Context, review engine.Review) error {
	detail, err := json.Marshal(review)
	if err != nil {
		return err
	}
	row := db.AddReviewParams{
		ID: e.journal.span.Row(review.Number), Execution: e.journal.Execution.Seq, Node: review.Path, Kind: string(review.Kind),
		Message: review.Message, Permission: review.Permission, Detail: detail, OpenedAt: e.at,
	}
	if review.Timeout > 0 {
		row.Deadline = new(e.at + review.Timeout.Microseconds())
	}
	return e.q.AddReview(ctx, row)
}

func (e *Entry) closeReview(ctx context.Context, closed engine.ReviewClosed, cause engine.Event) (err error) {
	row := db.CloseReviewParams{ID: e.journal.span.Row(closed.Review), Status: string(closed.End), ClosedAt: &e.at}
	if decided, ok := cause.(engine.Decided); ok && closed.End == engine.ReviewDecided {
		row.Verb, row.Reason = string(decided.Action), decided.Reason
		if decided.Always {
			err = e.q.Permit(ctx, db.PermitParams{Dir: e.journal.Execution.Project, Review: row.ID})
		}
	}
	return errors.Join(err, e.q.CloseReview(ctx, row))
}
