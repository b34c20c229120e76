package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"baton/backend/store/db"
)

// Delete removes ended executions, and returns to the disk the space that no other one needs.
func (s *Store) Delete(ctx context.Context, executions []db.Execution) error {
	err := s.Write(ctx, func(q *db.Queries) error {
		for _, execution := range executions {
			if err := deleteExecution(ctx, q, execution); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("delete executions: %w", err)
	}
	needed := func(hash string) (bool, error) { return s.Queries().ContentNeeded(ctx, hash) }
	return errors.Join(s.writer.compact(ctx), s.Contents.Sweep(needed))
}

func deleteExecution(ctx context.Context, q *db.Queries, execution db.Execution) error {
	span := SpanOf(execution.Seq)
	return errors.Join(
		q.DeleteEntries(ctx, db.DeleteEntriesParams(span)),
		q.DeleteAttempts(ctx, db.DeleteAttemptsParams(span)),
		q.DeletePrompts(ctx, db.DeletePromptsParams(span)),
		q.DeleteArtifacts(ctx, db.DeleteArtifactsParams(span)),
		q.DeleteReviews(ctx, db.DeleteReviewsParams(span)),
		q.DeleteNodes(ctx, execution.Seq),
		q.DeleteContents(ctx, execution.Seq),
		q.DeleteUnmerged(ctx, execution.Seq),
		q.DeleteRestore(ctx, execution.Seq),
		q.DeleteExecution(ctx, execution.Seq),
		q.DeleteUnusedBranch(ctx, *cmp.Or(execution.Branch, new(""))),
		q.DeleteUnusedRevision(ctx, db.DeleteUnusedRevisionParams{Workflow: execution.Workflow, Number: execution.Revision}),
	)
}
