package service

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"baton/backend/store/db"
)

// prunePeriod is how often a process that stays applies the retention settings.
const prunePeriod = time.Hour

// Delete removes ended executions for good. Their reworks stay whole.
func (s *Service) Delete(ctx context.Context, ids []string) error {
	defer s.doing("Deleting executions, %d in all", len(ids))()
	executions := make([]db.Execution, len(ids))
	for i, id := range ids {
		var err error
		if executions[i], err = findExecution(ctx, s.store.Queries(), id); err != nil {
			return err
		}
		if err := s.vetDeletion(ctx, executions[i], ids); err != nil {
			return err
		}
	}
	return s.erase(ctx, executions)
}

// erase deletes executions that vetDeletion has passed.
func (s *Service) erase(ctx context.Context, executions []db.Execution) error {
	if err := s.store.Delete(ctx, executions); err != nil {
		return err
	}
	ids := listOf(executions, func(execution db.Execution) string { return execution.ID })
	return errors.Join(append(listOf(ids, s.runner.Forget), s.vault.Forget(ctx, ids...))...)
}

func (s *Service) vetDeletion(ctx context.Context, execution db.Execution, going []string) error {
	if execution.EndedAt == nil {
		// One whose log cannot be read can never be stopped.
		_, damage := s.store.Replay(ctx, execution.ID)
		if damage == nil || !s.runner.Undriven(execution.ID) {
			return refuse("Execution %s has not ended. Stop it before deleting it.", execution.ID)
		}
	}
	if _, err := os.Stat(execution.Dir); err == nil { // with the project gone, its copies have nowhere to land
		if err := s.runner.RemoveCopies(ctx, &execution); err != nil {
			return refusal(err)
		}
		if work, err := unmergedWork(ctx, s.store.Queries(), execution); err != nil {
			return err
		} else if len(work) > 0 {
			return refuseWithUsage(fmt.Sprintf("Run `baton land %s %s`, or add --discard.", execution.ID, work[0].Node),
				"Execution %s has work of %s that was never merged. Land it or discard it first.", execution.ID, work[0].Node)
		}
	}
	if execution.Branch == nil {
		return nil
	}
	row, err := s.store.Queries().Branch(ctx, *execution.Branch)
	if err != nil || row.Status != branchOpen {
		return err
	}
	if err := s.vetDeliveryForgets(ctx, execution); err != nil {
		return err
	}
	sharing, err := s.store.Queries().ExecutionsOnBranch(ctx, execution.Branch)
	if err == nil && !slices.ContainsFunc(sharing, func(other db.Execution) bool { return !slices.Contains(going, other.ID) }) {
		err = refuseWithUsage(fmt.Sprintf("Run `baton merge %s` or `baton merge %[1]s --close`.", execution.ID),
			"Execution %s still has the worktree of the branch %s. Merge or close that first.", execution.ID, row.Name)
	}
	return err
}

// expendable lists the executions that the retention settings no longer keep. It spares any that
// has not ended, has unmerged work, or has an open branch.
func (s *Service) expendable(ctx context.Context) ([]string, error) {
	settings, err := s.Settings(ctx)
	if err != nil {
		return nil, err
	}
	limits := db.ExpendableExecutionsParams{EndedBefore: new(keptSince(settings.Retention.Days).UnixMicro())}
	if count := settings.Retention.Executions; count > 0 {
		if limits.Below, err = s.store.Queries().NthLatestExecution(ctx, int64(count-1)); err != nil && !errors.Is(err, sql.ErrNoRows) {
			return nil, err
		}
	}
	return s.store.Queries().ExpendableExecutions(ctx, limits)
}

// keptSince is the time before which an execution must have ended for retention to delete it.
func keptSince(days int) time.Time {
	if days <= 0 {
		return time.Time{}
	}
	return time.Now().AddDate(0, 0, -days)
}

// Prune deletes the executions that the retention settings no longer keep, and says how many.
func (s *Service) Prune(ctx context.Context) (int, error) {
	defer s.doing("Deleting what the retention settings no longer keep")()
	ids, err := s.expendable(ctx)
	var going []db.Execution
	for _, id := range ids {
		if execution, err := findExecution(ctx, s.store.Queries(), id); err == nil && s.vetDeletion(ctx, execution, nil) == nil {
			going = append(going, execution)
		}
	}
	if err != nil || len(going) == 0 {
		return 0, err
	}
	return len(going), s.erase(ctx, going)
}

func (s *Service) keepPruning(ctx context.Context) {
	prune := func() { _, _ = s.Prune(ctx) } // the settings page shows what is still expendable
	prune()
	every(ctx, prunePeriod, prune)
}
