package service

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/task"
	"baton/backend/workspace/snapshot"
)

const restoreNote = "Files that are ignored, as by .gitignore, are in no snapshot and stay as they are, unless a contract names them."

// RestorePreview is what a restore would do.
type RestorePreview struct {
	Steps []RestoreStep `json:"steps"`
	Note  string        `json:"note"` // what it cannot bring back
}

// RestoreStep is what a restore would do to one file.
type RestoreStep struct {
	Path         string `json:"path"`
	Action       string `json:"action"`       // restore, delete or create
	Conflict     bool   `json:"conflict"`     // somebody else has changed it since
	Unrestorable bool   `json:"unrestorable"` // it was ignored or too large to keep, and stays as it is
}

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
	if wasImported(parent.Execution) {
		return RestorePreview{Steps: []RestoreStep{}, Note: nothingToRestore}, nil
	}
	project, err := s.snapshotsOf(ctx, parent.Execution)
	if err != nil {
		return RestorePreview{}, err
	}
	spans, _, err := s.spansFrom(ctx, parent, node)
	if err != nil {
		return RestorePreview{}, err
	}
	plan, err := planUndo(ctx, project, id, spans)
	return RestorePreview{Note: restoreNote + vanishedNote(plan), Steps: listOf(plan.Steps, func(step snapshot.Step) RestoreStep { return RestoreStep(step) })}, err
}

func vanishedNote(plan snapshot.Plan) string {
	if len(plan.Vanished) == 0 {
		return ""
	}
	return " Ignored files were moved or removed (" + strings.Join(plan.Vanished, ", ") + "), so a file to be deleted may be the only copy of one."
}

// spansFrom returns what a node and those after it changed, and the paths of those nodes.
func (s *Service) spansFrom(ctx context.Context, parent *store.Journal, node string) ([]snapshot.Span, []string, error) {
	rows, err := s.store.Queries().Unmerged(ctx, parent.Execution.Seq)
	landed := map[string][]engine.Span{}
	for _, row := range rows {
		if row.LandedAt != nil {
			landed[row.Node] = append(landed[row.Node], engine.Span{From: row.Base, To: row.Tip, At: *row.LandedAt})
		}
	}
	spans, owners := parent.State.SpansFrom(node, landed)
	for i := 0; i < len(spans) && err == nil; i++ {
		_, spans[i], err = s.runner.CloseSpan(ctx, &parent.Execution, spans[i])
	}
	return listOf(spans, func(span engine.Span) snapshot.Span { return snapshot.Span{From: span.From, To: span.To} }), owners, err
}

// undo puts back what some spans changed in an execution's folder. keep records the span that would
// reverse this, and then calls write: so not even a crash leaves what is replaced out of reach.
func (s *Service) undo(ctx context.Context, execution db.Execution, spans []snapshot.Span, overwrite bool, keep func(done snapshot.Span, write func() error) error) error {
	defer s.doing("Restoring files in %s", execution.Dir)()
	project, err := s.snapshotsOf(ctx, execution)
	if err != nil {
		return err
	}
	return s.changeFolder(ctx, execution.Dir, func(ctx context.Context) error {
		plan, err := planUndo(ctx, project, execution.ID, spans)
		if err == nil {
			_, err = project.Apply(ctx, plan, snapshot.ApplyOptions{Owner: execution.ID, Overwrite: overwrite, Around: keep})
		}
		if conflict, ok := errors.AsType[*snapshot.ConflictError](err); ok {
			return refuseWithUsage("Add --overwrite for that.",
				"Nothing was restored, because these files may hold somebody else's work: %s.%s You can replace them all the same, and undo it afterwards.",
				strings.Join(conflict.Paths, ", "), cmp.Or(vanishedNote(plan), " They have been edited since."))
		}
		return err
	})
}

// planUndo leaves each task.json alone, as Baton keeps those current.
func planUndo(ctx context.Context, project *snapshot.Project, owner string, spans []snapshot.Span) (snapshot.Plan, error) {
	plan, err := project.PlanUndo(ctx, owner, spans)
	plan.Steps = slices.DeleteFunc(plan.Steps, func(step snapshot.Step) bool { return task.IsFile(step.Path) })
	return plan, err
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
	put := func(row db.Restore) error {
		return s.store.Write(ctx, func(q *db.Queries) error { return q.PutRestore(ctx, db.PutRestoreParams(row)) })
	}
	return s.undo(ctx, execution, []snapshot.Span{{From: last.Base, To: last.Tip}}, overwrite, func(done snapshot.Span, write func() error) error {
		err := put(db.Restore{Execution: execution.Seq, Base: done.From, Tip: done.To, Undone: !last.Undone})
		if err == nil {
			err = write()
		}
		if err != nil {
			err = errors.Join(err, put(last))
		}
		return err
	})
}

// startRestored starts a rework once the files of its node, and of those after it, are as they were.
func (s *Service) startRestored(ctx context.Context, parent *store.Journal, plan store.Plan, overwrite bool) (string, error) {
	if err := s.ready(ctx, &plan); err != nil {
		return "", err
	}
	if _, err := s.snapshotsOf(ctx, parent.Execution); err != nil {
		return "", err
	}
	spans, owners, err := s.spansFrom(ctx, parent, plan.ParentNode)
	if err != nil {
		return "", err
	}
	plan.Started.Legacy.Undone(owners)
	return plan.ID, s.undo(ctx, parent.Execution, spans, overwrite, func(done snapshot.Span, write func() error) error {
		plan.Restored = &engine.Span{From: done.From, To: done.To}
		return s.launch(context.WithoutCancel(ctx), plan, write)
	})
}
