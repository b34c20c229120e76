package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"baton/backend/artifact"
	"baton/backend/store/db"
	"baton/backend/workflow"
	"baton/backend/workspace/isolation"
	"baton/backend/workspace/snapshot"
)

// unmergedWork lists what an execution's copies hold that the working directory does not.
func unmergedWork(ctx context.Context, q *db.Queries, execution db.Execution) ([]db.Unmerged, error) {
	rows, err := q.Unmerged(ctx, execution.Seq)
	return slices.DeleteFunc(rows, func(row db.Unmerged) bool { return row.Base == row.Tip || row.LandedAt != nil }), err
}

func (s *Service) findUnmerged(ctx context.Context, id string, which Unmerged) (execution db.Execution, work db.Unmerged, err error) {
	if execution, err = s.find(ctx, id); err != nil {
		return execution, work, err
	}
	if execution.EndedAt != nil {
		_ = s.runner.RemoveCopies(ctx, &execution) // if its driver could not, what was last seen of them stands
	}
	rows, err := unmergedWork(ctx, s.store.Queries(), execution)
	for _, row := range slices.Backward(rows) {
		if row.Node == which.Node && (which.Visit == 0 || int(row.Visit) == which.Visit) {
			return execution, row, err
		}
	}
	if err == nil {
		err = refuseWithUsage("`baton show "+id+"` lists what it has.", "Execution %s has no unmerged work of %s.", id, which.Node)
	}
	return execution, work, err
}

// findStranded finds unmerged work that only a person can now land or discard.
func (s *Service) findStranded(ctx context.Context, id string, which Unmerged) (db.Execution, db.Unmerged, error) {
	execution, work, err := s.findUnmerged(ctx, id, which)
	if err == nil && execution.EndedAt == nil {
		err = refuse("Execution %s has not ended, and may yet merge that work itself. Stop it first.", id)
	}
	return execution, work, err
}

// UnmergedChanges is the diff of work that stayed in a copy. A Visit of 0 is the node's latest.
func (s *Service) UnmergedChanges(ctx context.Context, id string, which Unmerged) (artifact.Diff, error) {
	execution, work, err := s.findUnmerged(ctx, id, which)
	if err != nil {
		return artifact.Diff{}, err
	}
	return s.diffSnapshots(ctx, execution, work.Base, work.Tip)
}

// Land merges work that stayed in a copy, as far as its node's access allows, into the working directory of its ended execution.
func (s *Service) Land(ctx context.Context, id string, which Unmerged) error {
	execution, work, err := s.findStranded(ctx, id, which)
	if err != nil {
		return err
	}
	project, err := s.snapshotsOf(ctx, execution)
	if err != nil {
		return err
	}
	return s.changeFolder(ctx, execution.Dir, func(ctx context.Context) error {
		var access workflow.Access
		if work.Access != "" {
			access.Globs = strings.Split(work.Access, "\n")
		}
		merged, err := isolation.Land(ctx, project, snapshot.Span{From: work.Base, To: work.Tip}, isolation.MergeOptions{Owner: id, Allows: access.Allows})
		if conflict, ok := errors.AsType[*isolation.Conflict](err); ok {
			return refuseWithUsage(fmt.Sprintf("`baton changes %s --unmerged %s` prints it as a patch.", id, work.Node),
				"That work conflicts with the project in %s, so nothing was changed.", strings.Join(conflict.Paths, ", "))
		}
		if err != nil {
			return err
		}
		work.Base, work.Tip, work.LandedAt = merged.Span.From, merged.Span.To, new(time.Now().UnixMicro())
		return s.store.Write(ctx, func(q *db.Queries) error { return q.PutUnmerged(ctx, db.PutUnmergedParams(work)) })
	})
}

// Discard gives up work that stayed in a copy, so that its execution can be deleted.
func (s *Service) Discard(ctx context.Context, id string, which Unmerged) error {
	_, work, err := s.findStranded(ctx, id, which)
	if err != nil {
		return err
	}
	return s.store.Write(ctx, func(q *db.Queries) error {
		return q.DropUnmerged(ctx, db.DropUnmergedParams{Execution: work.Execution, Node: work.Node, Visit: work.Visit})
	})
}
