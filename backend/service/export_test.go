package service

import (
	"context"

	"baton/backend/delivery"
	"baton/backend/store/db"
)

// PutDeliveries stores made-up deliveries, which have no executions.
func (s *Service) PutDeliveries(ctx context.Context, deliveries []*delivery.Delivery) error {
	return s.store.Write(ctx, func(q *db.Queries) error {
		for _, d := range deliveries {
			if err := putDelivery(ctx, q, d); err != nil {
				return err
			}
		}
		return nil
	})
}
