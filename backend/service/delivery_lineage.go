package service

import (
	"context"
	"slices"

	"baton/backend/delivery"
	"baton/backend/store/db"
	"baton/backend/workspace/branch"
)

// All the executions of a delivery share its files, and a rework inherits results without looking at those.
// So a delivery goes on only from its latest execution, and only a check that really ran vouches for a new base.

func isRecheck(ctx context.Context, q *db.Queries, execution db.Execution) bool {
	owner, err := q.Workflow(ctx, execution.Workflow)
	return err == nil && owner.Origin == delivery.Recheck
}

// latestOfTier returns the id of the last execution of a delivery that is not a check before merging.
func latestOfTier(ctx context.Context, q *db.Queries, id string) (string, error) {
	rows, err := q.ExecutionsOfDelivery(ctx, id)
	for _, row := range slices.Backward(rows) {
		if !isRecheck(ctx, q, row) {
			return row.ID, nil
		}
	}
	return "", err
}

// vetDeliveryGoesOn refuses to rework or resume an execution whose results no longer describe its delivery's files.
func (s *Service) vetDeliveryGoesOn(ctx context.Context, execution db.Execution) error {
	if execution.Delivery == "" {
		return nil
	}
	if isRecheck(ctx, s.store.Queries(), execution) {
		return refuseWithUsage("`baton reviews` lists it.", "Execution %s only ran the check before a merge. To run that again, merge from the delivery's review.", execution.ID)
	}
	latest, err := latestOfTier(ctx, s.store.Queries(), execution.Delivery)
	if err == nil && latest != execution.ID {
		err = refuse("This delivery has gone on in execution %s, which may have changed its files. Resume or rework that one.", latest)
	}
	return err
}

// vetDeliveryForgets refuses to delete the execution that a delivery with an open branch would go on from.
func (s *Service) vetDeliveryForgets(ctx context.Context, execution db.Execution) error {
	if execution.Delivery == "" {
		return nil
	}
	latest, err := latestOfTier(ctx, s.store.Queries(), execution.Delivery)
	if err == nil && latest == execution.ID {
		err = refuse("Execution %s is the latest of a delivery that has not landed. Land the delivery, or close its requirement, first.", execution.ID)
	}
	return err
}

// markChecked clears a branch that has been put on a newer base, if a completed execution ran a check there.
func (s *Service) markChecked(ctx context.Context, execution db.Execution, worktree *branch.Branch) error {
	if !worktree.Unchecked() {
		return nil
	}
	timeline, err := s.Timeline(ctx, execution.ID)
	if err != nil || !slices.ContainsFunc(timeline.Attempts, func(a Attempt) bool { return a.Passed != nil && !a.Inherited }) {
		return err
	}
	return worktree.MarkChecked()
}
