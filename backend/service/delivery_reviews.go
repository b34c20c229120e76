package service

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"baton/backend/delivery"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

var landings = []Choice{
	{delivery.Merge, "Merge it"},
	{delivery.PullRequest, "Push it and open a pull request"},
	{delivery.Command, "Print the command that merges it"},
	{delivery.Keep, "Keep the branch"},
}

// askingDeliveries leaves out the requirement, the cards and the progress, which can be large and which no review shows.
func (s *Service) askingDeliveries(ctx context.Context) ([]*delivery.Delivery, error) {
	s.followDeliveries(ctx)
	states, err := s.store.Queries().AskingDeliveries(ctx)
	asking := make([]*delivery.Delivery, len(states))
	for i := 0; i < len(states) && err == nil; i++ {
		err = json.Unmarshal(states[i], &asking[i])
	}
	if err != nil {
		return nil, err
	}
	return asking, nil
}

// deliveryReview is what a delivery asks, as the inbox shows it.
func deliveryReview(d *delivery.Delivery) Review {
	review := Review{
		ID: d.Review(), Delivery: d.ID, Execution: d.Execution, Workflow: "Delivery " + d.Key(), Node: "triage", Kind: d.Asks,
		Status: "open", OpenedAt: d.AskedAt, Artifacts: []ArtifactRef{},
	}
	if d.Asks == delivery.Intake {
		review.Message, review.Actions = d.IntakeMessage(), []workflow.Action{workflow.Accept, workflow.Terminate}
		review.Choices = listOf(delivery.Tiers, func(tier string) Choice { return Choice{tier, tier} })
		return review
	}
	parts := []string{"The work is accepted, and on its own branch. Choose how it lands, or reject to send it back to a developer."}
	if d.Tolerated {
		parts = append(parts, "You accepted that the check fails on the base, so the check did not judge this work.")
	}
	if d.Note != "" {
		parts = append(parts, d.Note)
	}
	review.Node, review.Message = "end", strings.Join(parts, "\n\n")
	review.Actions, review.Choices = []workflow.Action{workflow.Accept, workflow.Reject}, landings
	return review
}

// askerOf returns the delivery that a review's id belongs to, or "" if it is no delivery's.
func (s *Service) askerOf(ctx context.Context, review string) string {
	id, _, _ := strings.Cut(review, "-")
	row, _ := s.store.Queries().Delivery(ctx, id) // looking for it among executions meets any error again
	return row.ID
}

// stillAsking returns a delivery, up to date, if a review is the one that it waits with.
func (s *Service) stillAsking(ctx context.Context, id, review string) (*delivery.Delivery, error) {
	s.followDeliveries(ctx)
	d, err := readDelivery(ctx, s.store.Queries(), id)
	if err == nil && !d.WaitsOn(review) {
		err = refuse("Review %s no longer waits. Nothing has changed.", review)
	}
	return d, err
}

func (s *Service) deliveryReviewDetail(ctx context.Context, id, review string) (ReviewDetail, error) {
	s.followDeliveries(ctx)
	d, err := readDelivery(ctx, s.store.Queries(), id)
	if err != nil {
		return ReviewDetail{}, err
	}
	detail := ReviewDetail{Review: deliveryReview(d), Contents: []Artifact{}, Producers: []string{}}
	if !d.WaitsOn(review) {
		detail.ID, detail.Kind, detail.Status, detail.Message = review, delivery.Landing, "decided", fmt.Sprintf("Review %s no longer waits.", review)
		detail.Actions, detail.Choices = []workflow.Action{}, []Choice{}
	}
	return detail, nil
}

// answerDelivery has answer work on a delivery that still asks a review, with its project's lock held.
func (s *Service) answerDelivery(ctx context.Context, id, review string, answer func(*delivery.Delivery) (string, error)) (string, error) {
	d, err := s.stillAsking(ctx, id, review)
	if err != nil {
		return "", err
	}
	release, err := s.lockDeliveries(ctx, d.Project)
	if err != nil {
		return "", err
	}
	defer release()
	if d, err = s.stillAsking(ctx, id, review); err != nil {
		return "", err
	}
	return answer(d)
}

func (s *Service) decideDelivery(ctx context.Context, id string, decision Decision) (string, error) {
	if decision.Action == workflow.Terminate { // which needs no lock, nor even the project's folder
		return "", s.changeDelivery(ctx, id, func(_ *db.Queries, d *delivery.Delivery) error {
			if d.Asks != delivery.Intake || d.Review() != decision.Review {
				return refuse("Review %s cannot be terminated, as %s no longer waits to start.", decision.Review, d.Key())
			}
			return d.Move(&d.Cards[0], delivery.Event{At: time.Now(), By: delivery.ByPerson, To: delivery.Closed, Reason: decision.Reason})
		})
	}
	return s.answerDelivery(ctx, id, decision.Review, func(d *delivery.Delivery) (string, error) {
		review, picked := deliveryReview(d), strings.ToLower(cmp.Or(append(decision.Picked, decision.To)...))
		choices := listOf(review.Choices, func(c Choice) string { return c.ID })
		switch {
		case !slices.Contains(review.Actions, decision.Action):
			return "", refuse("This review does not allow %q; it allows %s and %s.", decision.Action, review.Actions[0], review.Actions[1])
		case decision.Action == workflow.Reject:
			return s.Rework(ctx, ReworkRequest{Execution: d.Execution, Node: delivery.Amend, Reason: decision.Reason, Original: true})
		case !slices.Contains(choices, picked) && (picked != "" || d.Asks == delivery.Landing):
			return "", refuseWithUsage("Name it with --to.", "Pick one of %s.", strings.Join(choices, ", "))
		case d.Asks == delivery.Landing:
			return s.land(ctx, d, picked)
		}
		options := d.Options
		options.Tier, options.Answers = cmp.Or(picked, d.Plan.Tier), cmp.Or(decision.Reason, options.Answers)
		return s.startWaiting(ctx, d, options)
	})
}
