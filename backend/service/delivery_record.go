package service

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"baton/backend/delivery"
	"baton/backend/store/db"
)

// searchedBytes is how much of a card's title a search reads.
const searchedBytes = 300

func readDelivery(ctx context.Context, q *db.Queries, id string) (*delivery.Delivery, error) {
	row, err := q.Delivery(ctx, id)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, refuseWithUsage("`baton delivery list` shows them.", "There is no delivery %q.", id)
	}
	if err != nil {
		return nil, err
	}
	d := &delivery.Delivery{}
	return d, json.Unmarshal(row.State, d)
}

// putDelivery stores a delivery, and its cards as the board reads them.
func putDelivery(ctx context.Context, q *db.Queries, d *delivery.Delivery) error {
	d.Settle()
	state, err := json.Marshal(d)
	if err != nil {
		return err
	}
	err = errors.Join(
		q.PutDelivery(ctx, db.PutDeliveryParams{ID: d.ID, Project: d.Project, Number: int64(d.Number), Asks: d.Asks != "", State: state}),
		q.DeleteDeliveryCards(ctx, d.ID))
	for i := 0; i < len(d.Cards) && err == nil; i++ {
		card := d.Cards[i]
		card.Details, card.Events = nil, nil
		row := db.AddDeliveryCardParams{
			Delivery: d.ID, Project: d.Project, Lane: card.Lane(), Place: card.Column, Needs: card.Needs, UpdatedAt: card.UpdatedAt.UnixMicro(),
			Words: searchable(fmt.Sprintf("%s %s %.*s", card.Requirement, card.Key, searchedBytes, strings.ReplaceAll(card.Title, "\x00", ""))),
		}
		if row.Card, err = json.Marshal(card); err == nil {
			err = q.AddDeliveryCard(ctx, row)
		}
	}
	return err
}

// changeDelivery changes a delivery within one transaction. An error from change leaves it as it was.
func (s *Service) changeDelivery(ctx context.Context, id string, change func(*db.Queries, *delivery.Delivery) error) error {
	return s.store.Write(ctx, deliveryChange(ctx, id, change))
}

// deliveryChange is such a change as part of any transaction.
func deliveryChange(ctx context.Context, id string, change func(*db.Queries, *delivery.Delivery) error) func(*db.Queries) error {
	return func(q *db.Queries) error {
		d, err := readDelivery(ctx, q, id)
		if err == nil {
			err = change(q, d)
		}
		if err != nil {
			return err
		}
		return putDelivery(ctx, q, d)
	}
}
