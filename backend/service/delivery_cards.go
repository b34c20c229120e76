package service

import (
	"context"
	"strings"
	"time"

	"baton/backend/delivery"
	"baton/backend/store/db"
)

func findCard(d *delivery.Delivery, key string) (*delivery.Card, error) {
	if card := d.Card(key); card != nil {
		return card, nil
	}
	return nil, refuse("%s has no card %q. It has %s.", d.Key(), key, strings.Join(listOf(d.Cards, func(c delivery.Card) string { return c.Key }), ", "))
}

// ChangeCard moves one of a delivery's cards by hand, or names an assignee. Closing a requirement also
// removes its worktree, and keeps what was done there on its branch.
func (s *Service) ChangeCard(ctx context.Context, change CardChange) (Delivery, error) {
	if len(change.Assignee) > searchedBytes || len(change.Reason) > delivery.MaxRequirement {
		return Delivery{}, refuse("An assignee has at most %d bytes, and a reason %d KB.", searchedBytes, delivery.MaxRequirement>>10)
	}
	s.followDeliveries(ctx)
	event := delivery.Event{At: time.Now(), By: delivery.ByPerson, To: strings.ToLower(change.To), Reason: change.Reason}
	if change.ByAgent {
		event.By = delivery.ByAgent
	}
	err := s.changeDelivery(ctx, change.Delivery, func(_ *db.Queries, d *delivery.Delivery) error {
		switch card, err := findCard(d, change.Card); {
		case err != nil:
			return err
		case (change.To == "") == (change.Duty == ""):
			return refuse("Give either a status to move the card to, or a duty to assign.")
		case change.To != "":
			return refusal(d.Move(card, event))
		default:
			return refusal(card.Assign(strings.ToLower(change.Duty), strings.TrimSpace(change.Assignee), event))
		}
	})
	if err != nil {
		return Delivery{}, err
	}
	view, err := s.Delivery(ctx, change.Delivery)
	if err != nil || event.To != delivery.Closed || view.Branch == nil || view.Branch.Status != branchOpen {
		return view, err
	}
	if err := s.CloseBranch(ctx, view.Executions[0].ID); err != nil {
		return view, err
	}
	return s.Delivery(ctx, change.Delivery)
}
