package service

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"time"

	"baton/backend/compat/dshworkflow"
	"baton/backend/store"
	"baton/backend/store/db"
)

func digestOf(text []byte) []byte {
	sum := sha256.Sum256(text)
	return sum[:]
}

// earlierSave is a file of the versions folder.
type earlierSave struct {
	*opened
	file   string
	number int64
	at     time.Time
}

func (im *importer) workflows(ctx context.Context) error {
	versions, seen := im.dir.VersionsOf(), map[string]string{}
	err := im.each(ctx, im.dir.Files[dshworkflow.Workflows], func(file string) error {
		text, err := im.dir.Read(file)
		if err != nil {
			return refusal(err)
		}
		o, err := loadDsh(text, im.choices)
		if err != nil {
			return err
		}
		id := o.foreign.def.ID
		if first, taken := seen[id]; taken {
			return refuse("Its id, %s, is also that of %s. Give it another.", id, first)
		}
		seen[id] = file
		im.ask(o.foreign.Translation)
		saves, err := im.earlierSaves(ctx, versions[id])
		delete(versions, id)
		if err != nil {
			return err
		}
		return im.workflow(ctx, file, o, saves)
	})
	if err != nil {
		return err
	}
	orphans := slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(versions))...)))
	return im.each(ctx, orphans, func(string) error {
		return refuse("The workflow that it is a version of is missing, or could not be imported.")
	})
}

// earlierSaves reads those that have not been imported, oldest first.
func (im *importer) earlierSaves(ctx context.Context, files []string) (saves []earlierSave, err error) {
	err = im.each(ctx, files, func(file string) error {
		if before, err := imported(ctx, im.store.Queries(), dshworkflow.Versions, file); before != nil || err != nil {
			im.report.Unchanged.Versions++
			return err
		}
		var version dshworkflow.Version
		if err := im.dir.Decode(file, &version); err != nil {
			return refusal(err)
		}
		if version.Def == nil {
			return refuse("The file has no `def`.")
		}
		o, err := loadDsh(version.Def, im.choices)
		if err == nil {
			saves = append(saves, earlierSave{o, file, int64(revisionNumber(cmp.Or(version.Revision, o.foreign.def.Revision))), dshworkflow.Moment(version.SavedAt, o.savedAt())})
		}
		return err
	})
	slices.SortStableFunc(saves, func(a, b earlierSave) int { return cmp.Compare(a.number, b.number) })
	return saves, err
}

// revisionNumber leaves room for the revisions that follow.
func revisionNumber(written int) int { return max(1, min(written, 1<<30)) }

func (o *opened) savedAt() time.Time { return dshworkflow.Moment(o.foreign.def.UpdatedAt, time.Now()) }

// workflow saves a definition and its earlier versions together. Each keeps its number if that is free.
func (im *importer) workflow(ctx context.Context, file string, o *opened, saves []earlierSave) error {
	var owner db.Workflow
	var changed bool
	id, placed := o.foreign.def.ID, map[string]bool{}
	err := im.store.WriteRepeatable(ctx, func(q *db.Queries) error {
		before, err := imported(ctx, q, dshworkflow.Workflows, id)
		if err != nil {
			return err
		}
		if owner, err = store.Owner(ctx, q, true, o.definition.Source.Key); err != nil {
			return err
		}
		had := store.Revision{Workflow: owner.ID, Number: owner.Revision}
		// A workflow that was deleted here comes back only when its own file is named.
		changed = !bytes.Equal(before, digestOf(o.foreign.Text)) && (before == nil || owner.Revision > 0) || im.single && owner.Revision == 0
		merged, err := im.withEdits(ctx, q, o, changed)
		for i := 0; i < len(saves) && err == nil; i++ {
			save := saves[i]
			save.definition.Source.Key = owner.Origin
			if changed || save.number <= owner.Revision {
				placed[save.file], err = placeRevision(ctx, q, &owner, save.number, save.opened, save.at)
			}
			err = errors.Join(err, noteImported(ctx, q, dshworkflow.Versions, save.file, nil))
		}
		if err == nil && changed {
			err = errors.Join(saveCurrent(ctx, q, &owner, o, merged), store.CarryUnseen(ctx, q, had, im.options.AgentShell))
		}
		if err == nil && owner.Revision > 0 {
			owner, err = q.Workflow(ctx, owner.ID)
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, save := range saves {
		if placed[save.file] {
			im.report.Added.Versions++
		} else {
			im.fail(save.file, refuse("Revision %d of its workflow is something else here, or the workflow was deleted.", save.number))
		}
	}
	if im.single {
		im.report.Workflow = new(workflowSummary(owner))
	}
	im.tally(file, changed, func(c *ImportCounts) *int { return &c.Workflows }, o.foreign.Notes)
	return nil
}

// withEdits merges a changed definition with what was edited in Baton since its last import. It returns nil if nothing was.
func (im *importer) withEdits(ctx context.Context, q *db.Queries, o *opened, changed bool) (*opened, error) {
	edited, err := q.EditedImport(ctx, o.definition.Source.Key)
	if errors.Is(err, sql.ErrNoRows) || err == nil && !changed {
		return nil, nil //nolint:nilnil // see above
	}
	if err != nil {
		return nil, err
	}
	return im.mergeImport(ctx, o.definition.Source, edited)
}

func saveCurrent(ctx context.Context, q *db.Queries, owner *db.Workflow, o, merged *opened) error {
	number := max(int64(revisionNumber(o.foreign.def.Revision)), owner.Revision)
	placed, err := placeRevision(ctx, q, owner, number, o, o.savedAt())
	switch {
	case err != nil:
	case placed:
		err = q.PutDshDefinition(ctx, db.PutDshDefinitionParams{Workflow: owner.ID, Revision: number, Definition: o.foreign.original})
	default:
		if o.foreign.original, err = dshworkflow.With(o.foreign.original, map[string]any{"revision": number + 1}); err == nil {
			_, err = placeRevision(ctx, q, owner, number+1, o, time.Now())
		}
	}
	if err == nil && merged != nil {
		_, err = store.Save(ctx, q, merged.flow.Name, merged.definition)
		err = errors.Join(err, q.RebaseEditedImport(ctx, db.RebaseEditedImportParams{Workflow: owner.ID, Base: o.foreign.Text}))
	}
	return errors.Join(err, noteImported(ctx, q, dshworkflow.Workflows, o.foreign.def.ID, o.foreign.Text))
}

// placeRevision adds a revision if its number is free, and reports whether that number now holds this workflow.
func placeRevision(ctx context.Context, q *db.Queries, owner *db.Workflow, number int64, o *opened, at time.Time) (bool, error) {
	present, err := q.Revision(ctx, db.RevisionParams{Workflow: owner.ID, Number: number})
	if !errors.Is(err, sql.ErrNoRows) {
		return bytes.Equal(present.Source, o.foreign.Text), err
	}
	err = addDshRevision(ctx, q, *owner, number, o, at)
	owner.Revision = max(owner.Revision, number)
	return true, err
}
