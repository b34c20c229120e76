package service

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"baton/backend/compat/dshworkflow"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
	"baton/backend/workspace"
)

// executions adds them in the order in which they began, so that a rework follows its parent.
func (im *importer) executions(ctx context.Context) error {
	files, began := slices.Clone(im.dir.Files[dshworkflow.Executions]), map[string]time.Time{}
	known := map[string]bool{}
	for _, file := range files {
		before, err := imported(ctx, im.store.Queries(), dshworkflow.Executions, strings.TrimSuffix(path.Base(file), ".json"))
		if err != nil {
			return err
		}
		var head struct{ StartedAt string }
		if known[file] = before != nil; !known[file] && im.dir.Decode(file, &head) == nil {
			began[file] = dshworkflow.Moment(head.StartedAt, time.Time{})
		}
	}
	settings, err := im.Settings(ctx)
	if err != nil {
		return err
	}
	im.keptDays = settings.Retention.Days
	slices.SortStableFunc(files, func(a, b string) int { return began[a].Compare(began[b]) })
	snapshots := map[string]*opened{}
	return im.each(ctx, files, func(file string) error {
		if known[file] {
			im.report.Unchanged.Executions++
			return nil
		}
		var x dshworkflow.ExecutionState
		err := im.dir.Decode(file, &x)
		if err == nil {
			err = x.Vet()
		}
		if err != nil {
			return refusal(err)
		}
		ran := snapshots[x.WorkflowID] // most runs of a workflow have the same one
		if ran == nil || !bytes.Equal(ran.foreign.original, x.DefSnapshot) {
			if ran, err = im.definitionOf(ctx, &x); err != nil {
				return err
			}
			snapshots[x.WorkflowID] = ran
		}
		return im.execution(ctx, file, &x, ran)
	})
}

// definitionOf is the record's own snapshot or, for a record that has none, the nearest revision.
func (im *importer) definitionOf(ctx context.Context, x *dshworkflow.ExecutionState) (*opened, error) {
	if len(x.DefSnapshot) > 0 && string(x.DefSnapshot) != "null" {
		return loadDsh(x.DefSnapshot, im.choices)
	}
	saved, err := im.DshWorkflow(ctx, x.WorkflowID, x.WorkflowVersion)
	if errors.Is(err, ErrNoDshWorkflow) {
		saved, err = im.DshWorkflow(ctx, x.WorkflowID, 0)
	}
	if errors.Is(err, ErrNoDshWorkflow) {
		err = refuse("The execution has no copy of its workflow, and %s is gone.", x.WorkflowID)
	}
	if err != nil {
		return nil, err
	}
	x.WorkflowVersion = saved.Revision
	return loadDsh(saved.Definition, im.choices)
}

func (im *importer) execution(ctx context.Context, file string, x *dshworkflow.ExecutionState, ran *opened) error {
	setting := dshworkflow.Setting{Flow: ran.flow, Names: ran.foreign.Names, Content: func(a dshworkflow.Artifact) (string, bool) { return im.dir.Content(x.ExecutionID, a) }}
	var err error
	if setting.Given, err = im.givenToParent(ctx, x); err != nil {
		return err
	}
	past, notes := dshworkflow.History(x, setting)
	if past.EndedAt.Before(keptSince(im.keptDays)) { // it would vanish within the hour, and count as deleted
		return refuse("The execution is past the limit in days, %d, for which Baton keeps one. Raise that limit in the settings, and import again.", im.keptDays)
	}
	past.Title, past.Definition = titleOf(past.Started.Given[0].Text), ran.definition
	written := cmp.Or(x.WorkingDirectory, ran.foreign.def.Settings.WorkspaceDir)
	past.Project, _ = im.choices.Folder(written)
	if resolved, err := workspace.Resolve(past.Project); err == nil {
		past.Project = resolved
	}
	past.Dir = cmp.Or(past.Project, written)

	release, err := im.store.Contents.Hold()
	if err != nil {
		return err
	}
	defer release()
	added := false
	err = im.store.WriteRepeatable(ctx, func(q *db.Queries) error {
		if before, err := imported(ctx, q, dshworkflow.Executions, past.ID); before != nil || err != nil {
			return err
		}
		if _, err := q.Execution(ctx, past.ID); err == nil {
			return refuse("Baton has an execution %s of its own.", past.ID)
		}
		if past.Revision, err = im.revisionOf(ctx, q, ran, int64(revisionNumber(cmp.Or(x.WorkflowVersion, ran.foreign.def.Revision)))); err != nil {
			return err
		}
		row, err := im.store.AddPast(ctx, q, past)
		if added = true; err == nil && past.Revision == (store.Revision{}) {
			err = q.PutDshDefinition(ctx, db.PutDshDefinitionParams{Workflow: row.Workflow, Revision: row.Revision, Definition: ran.foreign.original})
		}
		return errors.Join(err, noteImported(ctx, q, dshworkflow.Executions, past.ID, nil))
	})
	if err == nil {
		im.tally(file, added, func(c *ImportCounts) *int { return &c.Executions }, notes)
	}
	return err
}

// givenToParent returns nil if the record is no rework, or its parent is gone. It refuses a family that is a circle.
func (im *importer) givenToParent(ctx context.Context, x *dshworkflow.ExecutionState) ([]workflow.Artifact, error) {
	for ancestor := &x.ParentExecutionID; ancestor != nil && *ancestor != ""; {
		if *ancestor == x.ExecutionID {
			return nil, refuse("The execution is recorded as a rework of itself.")
		}
		row, err := im.store.Queries().Execution(ctx, *ancestor)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return nil, err
		}
		ancestor = row.Parent
	}
	parent, err := im.store.Replay(ctx, x.ParentExecutionID)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	started, _ := parent.State.Remainder()
	return started.Given, nil
}

// revisionOf finds or makes the saved revision that an execution ran. It returns the zero value if
// the workflow is gone, or that number holds something else, as it can after dsh-workflow rolled one back.
func (im *importer) revisionOf(ctx context.Context, q *db.Queries, ran *opened, number int64) (store.Revision, error) {
	owner, err := store.Owner(ctx, q, true, ran.definition.Source.Key)
	if err != nil || number > owner.Revision {
		return store.Revision{}, err
	}
	same, err := placeRevision(ctx, q, &owner, number, ran, ran.savedAt())
	if err == nil && !same { // it may have been translated before a question was answered
		kept, absent := q.DshDefinition(ctx, db.DshDefinitionParams{Workflow: owner.ID, Revision: number})
		anew, unfit := translate(kept.Definition, im.choices)
		same = absent == nil && unfit == nil && kept.Revision == number && bytes.Equal(anew.Text, ran.foreign.Text)
	}
	if err != nil || !same {
		return store.Revision{}, err
	}
	return store.Revision{Workflow: owner.ID, Number: number}, nil
}

const nothingToRestore = "An imported execution has no record of its file changes, so none can be restored. Rework it without a restore."

// wasImported goes by the agent, which every execution that Baton started has.
func wasImported(execution db.Execution) bool { return execution.Agent == "" }

// placeImported finds a folder for the rework of an imported execution, whose own may be another
// machine's: the one that a person has since named for it, or else its workflow's.
func (s *Service) placeImported(ctx context.Context, plan *store.Plan) error {
	if plan.Parent == nil || !wasImported(*plan.Parent) {
		return nil
	}
	choices, err := s.dshChoices(ctx)
	if err != nil {
		return err
	}
	current, err := s.currentRevision(ctx, plan.Parent.Workflow)
	if err != nil {
		return err
	}
	answered, _ := choices.Folder(plan.Dir)
	for _, dir := range []string{answered, cmp.Or(current.flow, plan.Flow).Workdir} {
		if resolved, err := workspace.Resolve(dir); err == nil {
			plan.Dir, plan.Project = resolved, resolved
			return nil
		}
	}
	return refuseWithUsage("`baton import PATH --folder OLD=NEW` does that too.",
		"Execution %s was imported, and its folder is not on this machine. Give its workflow a working directory, and try again.", plan.Parent.ID)
}
