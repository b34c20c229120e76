package runner

import (
	"context"

	"baton/backend/engine"
	"baton/backend/store/db"
	"baton/backend/workspace/snapshot"
)

// mourn ends the attempts that died with the last driver, with what they had changed by now.
func (d *driver) mourn(ctx context.Context) (events []engine.Event) {
	for _, number := range d.journal.CutOff() {
		f := engine.Finished{Attempt: number, Failure: &engine.Failure{
			Cause: engine.CauseInterrupted, Message: "Baton quit or crashed during this attempt, which may have left its work half done.",
		}}
		if span, earlier := d.journal.State.Trail(number); span != nil {
			project, closed, err := d.CloseSpan(ctx, &d.journal.Execution, *span)
			if err == nil {
				err = d.describe(ctx, project, closed, earlier, &f)
			}
			if err != nil {
				f.Span, f.Files = span, nil
				events = append(events, engine.Noticed{Attempt: number, Text: "What it changed could not be worked out: " + err.Error()})
			}
		}
		events = append(events, f)
	}
	return events
}

// closeOrphans ends the spans that dead drivers left open in a folder, before its next writer's
// changes can be taken for theirs. If that fails, their next drivers close them after all.
func (r *Runner) closeOrphans(ctx context.Context, dir string) {
	for _, id := range r.busyIn(ctx, dir) {
		if !r.Undriven(id) {
			continue
		}
		journal, err := r.Store.Replay(ctx, id)
		if err != nil {
			continue
		}
		for _, number := range journal.CutOff() {
			if span, _ := journal.State.Trail(number); span != nil && span.To == "" {
				if _, closed, err := r.CloseSpan(ctx, &journal.Execution, *span); err == nil {
					_ = record(ctx, journal, func(*engine.State) (engine.Event, error) {
						return engine.Snapshotted{Attempt: number, Span: closed}, nil
					})
				}
			}
		}
	}
}

// CloseSpan ends a span now, unless it has an end.
func (r *Runner) CloseSpan(ctx context.Context, execution *db.Execution, span engine.Span) (*snapshot.Project, engine.Span, error) {
	project, err := r.Snapshots(ctx, execution)
	if err == nil && span.To == "" {
		span.To, err = project.Take(ctx, snapshot.TakeOptions{Owner: execution.ID, Force: span.Forced})
	}
	return project, span, err
}
