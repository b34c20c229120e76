package service

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"strings"

	"baton/backend/delivery"
	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
	"baton/backend/workspace"
)

// FindDelivery returns the id of the delivery that a person means: by its key within a project, such
// as req-3, by its id, or by that of one of its executions.
func (s *Service) FindDelivery(ctx context.Context, dir, ref string) (string, error) {
	q := s.store.Queries()
	if execution, err := q.Execution(ctx, ref); err == nil && execution.Delivery != "" {
		return execution.Delivery, nil
	}
	digits, isKey := strings.CutPrefix(strings.ToLower(ref), "req-")
	if !isKey {
		_, err := readDelivery(ctx, q, ref)
		return ref, err
	}
	project, err := workspace.Resolve(dir)
	if err != nil {
		return "", refusal(err)
	}
	number, _ := strconv.ParseInt(digits, 10, 64) // none has the number that a failure gives
	id, err := q.DeliveryNumbered(ctx, db.DeliveryNumberedParams{Project: project, Number: number})
	if errors.Is(err, sql.ErrNoRows) {
		err = refuseWithUsage("`baton delivery list` shows them.", "There is no delivery %s in %s.", ref, project)
	}
	return id, err
}

// Delivery returns a delivery in full.
func (s *Service) Delivery(ctx context.Context, id string) (Delivery, error) {
	s.followDeliveries(ctx)
	q := s.store.Queries()
	d, err := readDelivery(ctx, q, id)
	if err != nil {
		return Delivery{}, err
	}
	view := s.outlineDelivery(ctx, d)
	if view.Status = string(engine.Stopped); d.Asks != "" {
		view.Status = string(engine.Waiting)
		view.Waiting = append(view.Waiting, deliveryReview(d))
	}
	rows, err := q.ExecutionsOfDelivery(ctx, id)
	if err != nil || len(rows) == 0 {
		return view, err
	}
	if view.Executions, err = s.summaries(ctx, rows); err != nil {
		return view, err
	}
	latest, err := s.Timeline(ctx, rows[len(rows)-1].ID)
	if err != nil {
		return view, err
	}
	view.Status, view.Branch, view.Waiting = latest.Status, latest.Branch, append(view.Waiting, latest.Waiting...)
	request := UsageRequest{Executions: listOf(rows, func(row db.Execution) string { return row.ID })}
	if d.Progress.Triage != nil {
		request.also = []db.Ledger{triageExpense(d)}
	}
	usage, err := s.Usage(ctx, request)
	if view.Usage = &usage; err == nil {
		view.Documents, err = s.deliveryDocuments(ctx, d, rows)
	}
	return view, err
}

// outlineDelivery is a delivery without anything of its executions.
func (s *Service) outlineDelivery(ctx context.Context, d *delivery.Delivery) Delivery {
	team, _ := s.team(ctx, d.Options.Team) // one that has been removed since has every stage
	d.Cards = orEmpty(d.Cards)
	return Delivery{
		Delivery: *d, Key: d.Key(), Stages: d.Stages(team), Waiting: []Review{}, Executions: []ExecutionSummary{}, Documents: []DeliveryDocument{},
	}
}

// deliveryDocuments reads the record and not the worktree, so they outlast that.
func (s *Service) deliveryDocuments(ctx context.Context, d *delivery.Delivery, executions []db.Execution) ([]DeliveryDocument, error) {
	documents := []DeliveryDocument{}
	at := slices.IndexFunc(executions, func(e db.Execution) bool { return e.ID == d.Execution })
	if at < 0 {
		return documents, nil
	}
	artifacts, err := s.store.Queries().Artifacts(ctx, db.ArtifactsParams(store.SpanOf(executions[at].Seq)))
	for _, row := range artifacts {
		var files []workflow.File
		err = errors.Join(err, store.Decode(row.Files, &files))
		for _, file := range files {
			name, inside := strings.CutPrefix(file.Path, d.Folder+"/")
			if !inside || file.Hash == "" || file.Link {
				continue
			}
			document := DeliveryDocument{name, file.Hash, file.Size}
			if known := slices.IndexFunc(documents, func(other DeliveryDocument) bool { return other.Name == name }); known >= 0 {
				documents[known] = document
			} else {
				documents = append(documents, document)
			}
		}
	}
	return documents, err
}

// DeleteDelivery removes a delivery with its cards and its executions.
func (s *Service) DeleteDelivery(ctx context.Context, id string) error {
	if _, err := readDelivery(ctx, s.store.Queries(), id); err != nil {
		return err
	}
	rows, err := s.store.Queries().ExecutionsOfDelivery(ctx, id)
	if err == nil && len(rows) > 0 {
		err = s.Delete(ctx, listOf(rows, func(row db.Execution) string { return row.ID }))
	}
	if err != nil {
		return err
	}
	return s.store.Write(ctx, func(q *db.Queries) error { return q.DeleteDelivery(ctx, id) })
}
