package service

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workspace/snapshot"
)

const restoreNote = "Files that are ignored, as by .gitignore, are in no snapshot and stay as they are, unless a contract names them."

// PreviewRestore says what undoing the file changes of a node, and of those after it, would do.
func (s *Service) PreviewRestore(ctx context.Context, id, node string) (RestorePreview, error) {
	parent, err := s.replayEnded(ctx, id)
	if err != nil {
		return RestorePreview{}, err
	}
	if _, err := parent.State.Rework(parent.Flow, node, ""); err != nil {
		return RestorePreview{}, refusal(err)
	}
	if parent.Execution.Rehearsal {
		return RestorePreview{Steps: []RestoreStep{}, Note: "A rehearsal changed no file of yours."}, nil
	}
	project, err := s.snapshotsOf(ctx, parent.Execution)
	if err != nil {
		return RestorePreview{}, err
	}
	plan, err := project.PlanUndo(ctx, id, spansOf(parent.State.SpansFrom(node)))
	return RestorePreview{Note: restoreNote, Steps: listOf(plan.Steps, func(step snapshot.Step) RestoreStep {
		return RestoreStep{Path: step.Path, Action: string(step.Action), Conflict: step.Conflict, Unrestorable: step.Unrestorable}
	})}, err
}

func spansOf(spans []engine.Span) []snapshot.Span {
	return listOf(spans, func(span engine.Span) snapshot.Span { return snapshotSpan(span.From, span.To) })
}

func snapshotSpan(from, to string) snapshot.Span {
	return snapshot.Span{From: snapshot.ID(from), To: snapshot.ID(to)}
}

// undo puts back what some spans changed in an execution's folder, and has keep record the result.
// If keep fails, the folder is put back once more, as it was found.
func (s *Service) undo(ctx context.Context, execution db.Execution, owner string, spans []snapshot.Span, overwrite bool, keep func(snapshot.Span) error) error {
	project, err := s.snapshotsOf(ctx, execution)
	if err != nil {
		return err
	}
	release, err := s.lockDir(ctx, execution.Dir)
	if err != nil {
		return err
	}
	defer release()
	ctx = context.WithoutCancel(ctx)
	apply := func(spans ...snapshot.Span) (snapshot.Span, error) {
		plan, err := project.PlanUndo(ctx, owner, spans)
		if err != nil {
			return snapshot.Span{}, err
		}
		return project.Apply(ctx, plan, snapshot.ApplyOptions{Owner: owner, Overwrite: overwrite})
	}
	done, err := apply(spans...)
	if conflict, ok := errors.AsType[*snapshot.ConflictError](err); ok {
		return refuse("These files have been edited since, so nothing was restored: %s. To replace them all the same, add --overwrite; that can be undone.",
			strings.Join(conflict.Paths, ", "))
	}
	if err != nil {
		return err
	}
	if err = keep(done); err != nil {
		_, undoing := apply(done)
		err = errors.Join(err, undoing)
	}
	return err
}

// lockDir makes this the only writer of a folder, or refuses if an agent is at work there: a person
// would rather be told than left waiting.
func (s *Service) lockDir(ctx context.Context, dir string) (release func(), err error) {
	patience, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	if release, err = s.runner.LockDir(patience, dir, nil); err != nil && ctx.Err() == nil {
		if patience.Err() != nil {
			return nil, refuse("An execution is writing in %s. Try again when it has finished, or pause it.", dir)
		}
		return nil, refusal(err)
	}
	return release, err
}

// UndoRestore brings back what a rework's restore replaced. Calling it again restores once more.
func (s *Service) UndoRestore(ctx context.Context, id string, overwrite bool) error {
	execution, err := s.find(ctx, id)
	if err != nil {
		return err
	}
	last, err := s.store.Queries().Restore(ctx, execution.Seq)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return refuse("Execution %s did not begin with a restore, so there is none to undo.", id)
	case err != nil:
		return err
	case execution.Busy:
		return refuse("Execution %s is still at work on the restored files. Stop it first.", id)
	}
	return s.undo(ctx, execution, id, []snapshot.Span{snapshotSpan(last.Base, last.Tip)}, overwrite, func(done snapshot.Span) error {
		return s.store.Write(ctx, func(q *db.Queries) error {
			return q.PutRestore(ctx, db.PutRestoreParams{Execution: execution.Seq, Base: string(done.From), Tip: string(done.To), Undone: !last.Undone})
		})
	})
}

// startRestored starts a rework once the files of its node, and of those after it, are as they were.
func (s *Service) startRestored(ctx context.Context, parent *store.Journal, plan store.Plan, overwrite bool) (string, error) {
	if err := s.ready(ctx, &plan); err != nil {
		return "", err
	}
	err := s.undo(ctx, parent.Execution, parent.Execution.ID, spansOf(parent.State.SpansFrom(plan.ParentNode)), overwrite, func(done snapshot.Span) error {
		plan.Restored = &engine.Span{From: string(done.From), To: string(done.To)}
		return s.launch(ctx, plan)
	})
	return plan.ID, err
}
