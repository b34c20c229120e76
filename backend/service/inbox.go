package service

import "context"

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
	reviews, err := s.Reviews(ctx)
	if err != nil {
		return nil, err
	}
	items := make([]InboxItem, len(reviews))
	for i, review := range reviews {
		if review.Delivery != "" {
			d, err := readDelivery(ctx, s.store.Queries(), review.Delivery)
			if err != nil {
				return nil, err
			}
			items[i] = InboxItem{Review: review, Project: d.Project, Title: d.Title}
			continue
		}
		execution, err := findExecution(ctx, s.store.Queries(), review.Execution)
		if err != nil {
			return nil, err
		}
		items[i] = InboxItem{review, execution.Project, execution.Title, execution.Workflow, int(execution.Revision)}
	}
	return items, nil
}
