package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"baton/backend/contract"
	"baton/backend/delivery"
	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// followDeliveries updates the deliveries whose executions have moved on. One that cannot be updated
// does not hold up the rest; opening it meets the same error.
func (s *Service) followDeliveries(ctx context.Context) {
	live, _ := s.store.Queries().LiveDeliveries(ctx, store.SpanOf(0).High)
	for _, row := range live {
		if row.Execution == nil || markText(row.Entry, s.runner.Undriven(*row.Execution)) != row.Mark {
			_ = s.followDelivery(ctx, row.ID, false)
		}
	}
}

// deliveryMark is how far a delivery's executions have got.
type deliveryMark struct {
	executions []db.Execution
	undriven   bool // the last of them has no driver
	text       string
}

func markText(lastEntry int64, undriven bool) string { return fmt.Sprint(lastEntry, undriven) }

func (s *Service) deliveryMark(ctx context.Context, q *db.Queries, id string) (mark deliveryMark, err error) {
	if mark.executions, err = q.ExecutionsOfDelivery(ctx, id); err != nil || len(mark.executions) == 0 {
		mark.text = "none"
		return mark, err
	}
	latest := mark.executions[len(mark.executions)-1]
	mark.undriven = s.runner.Undriven(latest.ID)
	last, err := q.LastEntry(ctx, db.LastEntryParams(store.SpanOf(latest.Seq)))
	mark.text = markText(last, mark.undriven)
	return mark, err
}

// followDelivery brings a delivery's cards, and what it asks, up to date. It reads and writes in one
// transaction, so that of two followers the later never stores the earlier state. tidied says
// that the caller is the last execution's driver, and has nothing left to do.
func (s *Service) followDelivery(ctx context.Context, id string, tidied bool) error {
	return s.changeDelivery(ctx, id, func(q *db.Queries, d *delivery.Delivery) error {
		mark, err := s.deliveryMark(ctx, q, id)
		if err != nil {
			return err
		}
		live := len(mark.executions) > 0 && !mark.undriven && !tidied // a driver may yet commit or merge
		for i, row := range mark.executions {
			live = live || row.EndedAt == nil
			if row.Seq < d.Progress.Seq || isRecheck(ctx, q, row) {
				continue
			}
			r := reading{s, q, row, store.SpanOf(row.Seq), row.Busy && mark.undriven && i == len(mark.executions)-1}
			if err := r.observeFor(ctx, d); err != nil {
				return err
			}
		}
		d.Progress.UnderWay = live
		if err := settleLanding(ctx, q, d, mark.executions); err != nil {
			return err
		}
		return q.MarkDelivery(ctx, db.MarkDeliveryParams{ID: id, Live: live, Mark: mark.text})
	})
}

// observeFor has a delivery take in what one execution of its tier has done.
func (r reading) observeFor(ctx context.Context, d *delivery.Delivery) error {
	var view Execution
	artifacts, err := r.q.Artifacts(ctx, db.ArtifactsParams(r.span))
	if err := errors.Join(err, r.reviews(ctx, &view), r.nodes(ctx, &view), r.attempts(ctx, &view, false)); err != nil {
		return err
	}
	// read gives the last version of an artifact that was there by some time.
	read := func(node, name string, by time.Time) *workflow.Artifact {
		for _, row := range slices.Backward(artifacts) {
			if row.Node == node && row.Name == name && row.CreatedAt <= by.UnixMicro() {
				_, content, failure := r.findArtifact(ctx, r.q, r.row, ArtifactRef{node, name, int(row.Version)})
				err = errors.Join(err, failure)
				return &content
			}
		}
		return &workflow.Artifact{}
	}
	record := delivery.Record{
		Execution: r.row.ID, Seq: r.row.Seq, Status: engine.Status(seen(r.row.Status, r.abandoned)), Reason: r.row.Reason,
		At: time.Now(), StartedAt: time.UnixMicro(r.row.StartedAt), Nodes: map[string]engine.Status{},
	}
	if r.row.EndedAt != nil {
		record.At = time.UnixMicro(*r.row.EndedAt)
	} else if record.Status == engine.Waiting && len(view.Waiting) > 0 {
		record.At, record.Reason = view.Waiting[0].OpenedAt, titleOf(view.Waiting[0].Message)
	}
	for path, node := range view.Nodes {
		record.Nodes[path] = engine.Status(node.Status)
	}
	record.Blueprint = read(delivery.Blueprint, workflow.OutputName, record.At).Text
	reviews := slices.Concat(view.Waiting, view.Decided)
	for _, a := range view.Attempts {
		if a.Inherited {
			continue
		}
		attempt := delivery.Attempt{Number: a.Number, Node: a.Node, Status: engine.Status(a.Status), StartedAt: a.StartedAt, EndedAt: a.EndedAt, Tokens: a.Tokens}
		if a.Error != nil {
			attempt.Error = titleOf(*a.Error)
		}
		if delivery.Reports(a.Node) && attempt.Status == engine.Completed {
			attempt.Defects = contract.TrackedIn(read(a.Node, workflow.DefectsName, *a.EndedAt))
			attempt.Conditional = slices.ContainsFunc(reviews, func(r Review) bool { return r.Node == delivery.Conditions && r.OpenedAt.Equal(*a.EndedAt) })
		}
		if a.Node == delivery.Baseline && a.Passed != nil {
			err = errors.Join(err, r.noteBaseline(ctx, d, a))
		}
		record.Attempts = append(record.Attempts, attempt)
	}
	d.Tolerated = failsAsOnBase(view.Attempts)
	d.Observe(record)
	return err
}

// failsAsOnBase reports whether the check failed on the base, and has not passed on the work as it now is.
func failsAsOnBase(attempts []Attempt) bool {
	passed := map[string]bool{delivery.Baseline: true}
	for _, a := range attempts {
		if a.Passed != nil {
			passed[a.Node] = *a.Passed
		}
	}
	return !passed[delivery.Baseline] && !passed[delivery.Check]
}

// noteBaseline keeps the command that ran on the base. Only an approved one does, so the first becomes
// the project's, unless it was given for this delivery alone.
func (r reading) noteBaseline(ctx context.Context, d *delivery.Delivery, attempt Attempt) error {
	command, err := r.q.Prompt(ctx, r.span.Row(attempt.Number))
	adopted := d.Check == "" && !d.OwnCheck
	if d.Check = command.Text; err != nil || !adopted {
		return err
	}
	return changeDeliverySettings(ctx, r.q, d.Project, func(settings *DeliverySettings) {
		if settings.Check == "" {
			settings.Check = command.Text
		}
	})
}

// settleLanding has a delivery ask how to land for just as long as its work is complete, on a branch that is open and idle.
func settleLanding(ctx context.Context, q *db.Queries, d *delivery.Delivery, executions []db.Execution) error {
	ready := false
	if len(executions) > 0 && executions[0].Branch != nil {
		row, err := q.Branch(ctx, *executions[0].Branch)
		if err != nil {
			return err
		}
		ready = row.Status == branchOpen && d.Cards[0].Status == delivery.Accepted && !d.Progress.UnderWay
		switch latest := executions[len(executions)-1]; {
		case row.Status == branchMerged:
			d.Landed, d.Note = delivery.Merge, row.Note
		case ready && strings.HasPrefix(row.Note, notCommitted):
			d.Note = row.Note
		case row.Status == branchClosed && d.Landed == "" && d.Cards[0].Status == delivery.Accepted:
			d.Landed, d.Note = delivery.Keep, fmt.Sprintf(keptOnBranch, row.Name)
		case ready && d.Asks == "" && latest.Status != string(engine.Completed):
			d.Note = "With the newer base brought in, the check did not pass, so nothing was merged. " + latest.Reason
		}
	}
	switch {
	case ready && d.Asks == "":
		d.Ask(delivery.Landing, time.Now())
	case !ready && d.Asks == delivery.Landing:
		d.Asks = ""
	}
	return nil
}
