package service

import (
	"context"
	"slices"
)

// InboxItem is an open review, with what tells it from those of other executions.
type InboxItem struct {
	Review
	Project    string `json:"project"` // empty for a rehearsal
	Title      string `json:"title"`
	WorkflowID string `json:"workflow_id"`
	Revision   int    `json:"revision"`
}

// Inbox is Reviews for a list that spans projects.
func (s *Service) Inbox(ctx context.Context) ([]InboxItem, error) {
	items, err := s.ExecutionInbox(ctx)
	if err != nil {
		return nil, err
	}
	asking, err := s.askingDeliveries(ctx)
	for _, d := range asking {
		items = append(items, InboxItem{Review: deliveryReview(d), Project: d.Project, Title: d.Title})
	}
	slices.SortStableFunc(items, func(a, b InboxItem) int { return a.OpenedAt.Compare(b.OpenedAt) })
	return items, err
}

// ExecutionInbox is Inbox without what deliveries ask outside their executions, which costs more to find.
func (s *Service) ExecutionInbox(ctx context.Context) ([]InboxItem, error) {
	if err := s.expire(ctx); err != nil {
		return nil, err
	}
	rows, err := s.store.Queries().OpenReviews(ctx)
	if err != nil {
		return nil, err
	}
	items := make([]InboxItem, len(rows))
	for i, row := range rows {
		review, err := reviewView(row.Review, row.ExecutionID, row.Workflow)
		if err != nil {
			return nil, err
		}
		items[i] = InboxItem{review, row.Project, row.Title, row.WorkflowID, int(row.Revision)}
	}
	return items, nil
}
