package service

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/task"
	"baton/backend/workspace"
)

const (
	maxTaskTitle       = 200
	maxTaskDescription = 64 << 10
)

// NewTask creates a task and, unless it is a plain card, its folder.
func (s *Service) NewTask(ctx context.Context, request NewTaskRequest) (Task, error) {
	project, err := s.OpenProject(ctx, request.Dir)
	if err != nil {
		return Task{}, err
	}
	l := &ledger{service: s}
	l.Card = task.Card{ID: store.NewID(), Project: project.Dir, Type: strings.ToLower(request.Type), Status: task.Planning, CreatedAt: time.Now()}
	switch {
	case l.Type == task.Plain && request.Workflow == "":
		return Task{}, refuseWithUsage("Name it with --workflow.", "A plain card needs the workflow that it runs.")
	case l.Type == task.Plain:
		o, err := s.openRunnable(ctx, request.Workflow, 0)
		if err != nil {
			return Task{}, err
		}
		l.Workflow = o.ref
	case l.Track() == nil:
		return Task{}, refuse("%q is not a type of task. Use feat, issue, refactor or card.", request.Type)
	case request.Workflow != "":
		return Task{}, refuse("A task of type %s runs its track. Only a plain card names a workflow.", l.Type)
	}
	if strings.ContainsAny(request.Name, `/\`) || strings.Contains(request.Name, "..") {
		return Task{}, refuse("%q cannot be a task's name. Use letters, digits and hyphens.", request.Name)
	}

	release, err := s.lockTasks(ctx, l.Project)
	if err != nil {
		return Task{}, err
	}
	defer release()
	l.Slug = task.NewSlug(l.Type, cmp.Or(request.Name, request.Title), l.CreatedAt, func(slug string) bool {
		_, err := s.store.Queries().TaskBySlug(ctx, db.TaskBySlugParams{Project: l.Project, Slug: slug})
		return err == nil || task.Folder{Slug: slug}.Taken(l.Project)
	})
	err = l.edit(ctx, TaskEdit{
		Title: &request.Title, Description: &request.Description, Mode: new(cmp.Or(request.Mode, task.Standard)), DependsOn: &request.DependsOn, AutoStart: &request.AutoStart,
	})
	if err == nil && l.Track() != nil {
		err = refusal(l.Overwrite())
	}
	if err != nil {
		return Task{}, err
	}
	l.noted = l.Brief()
	l.note("created", "", "")
	if err := l.save(context.WithoutCancel(ctx)); err != nil {
		return Task{}, errors.Join(err, l.Folder().Remove(l.Project))
	}
	return l.view(ctx)
}

// EditTask changes what a person has said about a task.
func (s *Service) EditTask(ctx context.Context, edit TaskEdit) (Task, error) {
	return s.changeTask(ctx, edit.Task, func(l *ledger) error {
		if l.Archive != "" {
			return refuse("%s is archived, and does not change.", l.Slug)
		}
		return l.edit(ctx, edit)
	})
}

// edit makes all of an edit or none of it.
func (l *ledger) edit(ctx context.Context, edit TaskEdit) error {
	title := strings.Join(strings.Fields(*cmp.Or(edit.Title, &l.Title)), " ")
	description := strings.TrimSpace(strings.ReplaceAll(*cmp.Or(edit.Description, &l.Description), "\r\n", "\n"))
	mode := strings.ToLower(*cmp.Or(edit.Mode, &l.Mode))
	switch {
	case title == "" || title != l.Title && utf8.RuneCountInString(title) > maxTaskTitle:
		return refuse("A task needs a title, of at most %d characters. Put the rest in its description.", maxTaskTitle)
	case description != l.Description && len(description) > maxTaskDescription:
		return refuse("The description is over %d KB. Put the material in the project folder and refer to it.", maxTaskDescription>>10)
	case !utf8.ValidString(title + description):
		return refuse("The title or the description is not UTF-8 text.")
	case mode != task.Standard && mode != task.Quick:
		return refuse("A task's mode is standard or quick, not %q.", mode)
	case mode != l.Mode && l.Started():
		return refuse("%s has started as %s, so its mode stays.", l.Slug, l.Mode)
	}
	if edit.DependsOn != nil {
		slugs := slices.Compact(slices.Sorted(slices.Values(*edit.DependsOn)))
		if err := l.vetDependencies(ctx, slugs, map[string]bool{}, true); err != nil {
			return err
		}
		l.DependsOn = slugs
	}
	if edit.AutoStart != nil && *edit.AutoStart {
		l.Vouched = l.workflowDigest(ctx)
	}
	if track := l.Track(); track != nil && mode != l.Mode && (l.Stage == "" || l.Column == task.Backlog) {
		l.Stage = track.First(mode)
	}
	l.Title, l.Description, l.Mode, l.AutoStart, l.Stalled = title, description, mode, *cmp.Or(edit.AutoStart, &l.AutoStart), ""
	return nil
}

func (l *ledger) vetDependencies(ctx context.Context, slugs []string, seen map[string]bool, direct bool) error {
	for _, slug := range slugs {
		if slug == l.Slug {
			return refuse("That would make %s wait for itself.", l.Slug)
		}
		if seen[slug] {
			continue
		}
		seen[slug] = true
		other, err := l.sibling(ctx, slug)
		if other != nil {
			err = l.vetDependencies(ctx, other.DependsOn, seen, false)
		} else if err == nil && direct {
			err = l.service.unknownTask(ctx, l.Project, slug)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sibling reads another task of the project as it was last stored, or gives nil.
func (l *ledger) sibling(ctx context.Context, slug string) (*ledger, error) {
	id, err := l.service.store.Queries().TaskBySlug(ctx, db.TaskBySlugParams{Project: l.Project, Slug: slug})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil //nolint:nilnil // a dependency may have been deleted
	}
	if err != nil {
		return nil, err
	}
	return l.service.readLedger(ctx, id)
}

// FindTask returns the id of a project's task. An open one comes before an archived one of the same slug.
func (s *Service) FindTask(ctx context.Context, dir, slug string) (string, error) {
	former, _ := filepath.Abs(dir) // if there is none, it names no task
	dir, err := workspace.Resolve(dir)
	if err != nil {
		// A task outlives its project's folder, and can still be deleted.
		if id, unknown := s.store.Queries().TaskBySlug(ctx, db.TaskBySlugParams{Project: former, Slug: slug}); unknown == nil {
			return id, nil
		}
		return "", refusal(err)
	}
	if _, err := s.refreshBoard(ctx, dir); err != nil {
		return "", err
	}
	id, err := s.store.Queries().TaskBySlug(ctx, db.TaskBySlugParams{Project: dir, Slug: slug})
	if !errors.Is(err, sql.ErrNoRows) {
		return id, err
	}
	if row, err := s.store.Queries().Task(ctx, slug); err == nil && row.Project == dir {
		return slug, nil
	}
	return "", s.unknownTask(ctx, dir, slug)
}

func (s *Service) unknownTask(ctx context.Context, project, slug string) error {
	rows, _ := s.store.Queries().TaskStamps(ctx, project) // without them the refusal only says less
	slugs := listOf(rows, func(row db.TaskStampsRow) string { return row.Slug })
	return refuseWithUsage("`baton task list` shows those that it has.", "%s has no task %q.%s", project, slug, didYouMean(slug, slugs))
}

// DeleteTask removes a task that has not started, whose execution was given up, or whose task.json or project is gone. Its documents stay.
func (s *Service) DeleteTask(ctx context.Context, id string) error {
	forget := func(q *db.Queries) error { return q.DeleteTask(ctx, id) }
	if row, err := s.store.Queries().Task(ctx, id); err == nil && projectGone(row.Project) {
		return s.store.Write(ctx, forget)
	}
	l, err := s.withTask(ctx, id, nil)
	if err != nil {
		return err
	}
	release, err := s.lockTasks(ctx, l.Project)
	if err != nil {
		return err
	}
	defer release()
	if l, err = s.readLedger(ctx, id); err != nil {
		return err
	}
	untouched, givenUp := !l.Started() && l.Status == task.Planning, l.ExecutionStatus == "stopped" || l.ExecutionStatus == "failed"
	if !l.Gone && (l.Archive != "" || !untouched && !givenUp) {
		return refuse("%s has been worked on, so it stays. Archive it, or stop its execution first.", l.Slug)
	}
	if err := l.abandon(ctx); err != nil {
		return err
	}
	if l.Track() != nil {
		if err := l.Folder().Remove(l.Project); err != nil {
			return refusal(err)
		}
	}
	return s.store.Write(ctx, forget)
}
