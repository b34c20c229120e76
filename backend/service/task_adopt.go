package service

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"

	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/task"
	"baton/backend/workspace"
)

// ImportTasks opens a project that has a .trellis folder, and adopts its tasks.
func (s *Service) ImportTasks(ctx context.Context, dir string) (TaskImport, error) {
	dir, err := workspace.Resolve(dir)
	if err != nil {
		return TaskImport{}, refusal(err)
	}
	if dir = task.ProjectOf(dir); dir == "" {
		return TaskImport{}, refuse("That folder has no .trellis, so it has no tasks to import. Give a project that has one, a data directory of dsh-workflow, or a workflow file.")
	}
	if _, err := s.OpenProject(ctx, dir); err != nil {
		return TaskImport{}, err
	}
	open, err := s.Board(ctx, BoardRequest{Dir: dir})
	if err != nil {
		return TaskImport{}, err
	}
	archive, err := s.Board(ctx, BoardRequest{Dir: dir, Archive: wholeArchive})
	counts := TaskImport{Dir: dir, Tasks: len(open.Cards), Archived: len(archive.Cards)}
	for _, card := range slices.Concat(open.Cards, archive.Cards) {
		if card.Problem != "" {
			counts.Problems++
		}
	}
	return counts, err
}

// taskProjects lists the projects that may have tasks, without those whose folders are gone.
func (s *Service) taskProjects(ctx context.Context) ([]string, error) {
	known, err := s.store.Queries().TaskProjects(ctx)
	recent, failure := s.store.Queries().Projects(ctx, recentProjects)
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(append(known, recent...)))), projectGone), errors.Join(err, failure)
}

// projectGone reports whether a project's folder has been removed or moved.
func projectGone(project string) bool {
	info, err := os.Stat(project)
	return errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir()
}

// arrivals is how a project's folders differ from what is stored of them.
type arrivals struct {
	fresh   map[task.Folder]string
	changed []string // ids
}

func (s *Service) lookForTasks(ctx context.Context, project string) (found arrivals, err error) {
	rows, err := s.store.Queries().TaskStamps(ctx, project)
	if err != nil {
		return found, err
	}
	if found.fresh, err = task.Scan(project); err != nil {
		return found, refuse("The tasks of %s cannot be listed: %v.", project, err)
	}
	for _, row := range rows {
		folder := task.Folder{Archive: row.Archive, Slug: row.Slug}
		if found.fresh[folder] != row.Stamp {
			found.changed = append(found.changed, row.ID)
		}
		delete(found.fresh, folder)
	}
	return found, nil
}

// scanTasks adopts a project's new tasks, and notes which task.json files have changed or gone.
func (s *Service) scanTasks(ctx context.Context, project string) error {
	found, err := s.lookForTasks(ctx, project)
	if err == nil && len(found.fresh)+len(found.changed) > 0 {
		err = s.adoptTasks(ctx, project)
	}
	if err == nil {
		s.scanned.Store(project, true)
	}
	return err
}

func (s *Service) adoptTasks(ctx context.Context, project string) error {
	release, err := s.lockTasks(ctx, project)
	if err != nil {
		return err
	}
	defer release()
	found, err := s.lookForTasks(ctx, project)
	if err != nil {
		return err
	}
	awaited := sync.OnceValue(func() []string { return s.awaitedTasks(ctx, project) })
	var ledgers, vanished []*ledger
	var writes []func(*db.Queries) error
	for _, id := range found.changed {
		l, err := s.readLedger(ctx, id)
		if err != nil {
			return err
		}
		if l.readFile(); l.Gone && l.Status == task.Completed {
			l.findInArchive(found.fresh)
		}
		// A task that only ever mirrored a folder goes with it, unless it holds another back.
		if l.Gone && l.Adopted && l.Starting == nil && len(l.Executions)+len(l.DependsOn) == 0 && !slices.Contains(awaited(), l.Slug) {
			vanished = append(vanished, l)
		} else if err := l.follow(ctx); err != nil {
			return err
		} else {
			ledgers = append(ledgers, l)
		}
	}
	// First, as one of them may be among the fresh folders, in another place.
	if err := s.retire(ctx, vanished); err != nil {
		return err
	}
	for folder := range found.fresh {
		l, err := s.adopt(ctx, project, folder)
		if err != nil {
			return err
		}
		ledgers = append(ledgers, l)
	}
	for _, l := range ledgers {
		if put, err := l.changes(ctx); err != nil {
			return err
		} else if put != nil {
			writes = append(writes, put)
		}
	}
	err = s.store.Write(ctx, func(q *db.Queries) (err error) {
		for i := 0; i < len(writes) && err == nil; i++ {
			err = writes[i](q)
		}
		return err
	})
	for i := 0; i < len(ledgers) && err == nil; i++ {
		ledgers[i].Written.Clear()
	}
	return err
}

// retire takes tasks off the board, and keeps what they last were.
func (s *Service) retire(ctx context.Context, vanished []*ledger) error {
	if len(vanished) == 0 {
		return nil
	}
	return s.store.Write(ctx, func(q *db.Queries) (err error) {
		for i := 0; i < len(vanished) && err == nil; i++ {
			l := vanished[i]
			record := db.PutVanishedTaskParams{Project: l.Project, Slug: l.Slug, Archive: l.Archive, State: l.stored.State}
			err = errors.Join(q.PutVanishedTask(ctx, record), q.DeleteTask(ctx, l.ID))
		}
		return err
	})
}

// adopt makes a task of a folder. One that vanished comes back as it was, so that whatever was done
// to its task.json meanwhile is an edit like any other.
func (s *Service) adopt(ctx context.Context, project string, folder task.Folder) (*ledger, error) {
	records, err := s.store.Queries().VanishedTasks(ctx, db.VanishedTasksParams{Project: project, Slug: folder.Slug})
	if err != nil {
		return nil, err
	}
	l := &ledger{service: s}
	if len(records) == 0 {
		l.Task = task.Adopt(store.NewID(), project, folder)
	} else {
		samePlace := slices.IndexFunc(records, func(r db.VanishedTasksRow) bool { return r.Archive == folder.Archive })
		if err := json.Unmarshal(records[max(samePlace, 0)].State, &l.Task); err != nil {
			return nil, err
		}
		l.ID, l.Archive, l.AutoStart = store.NewID(), folder.Archive, false
		l.ReadFile()
	}
	l.noted = l.Brief()
	if l.note("adopted", l.Stage, ""); l.Edited != nil {
		l.note("edited", "", "")
	}
	return l, nil
}

// awaitedTasks lists the slugs on whose completion other tasks would start by themselves.
func (s *Service) awaitedTasks(ctx context.Context, project string) (slugs []string) {
	queued, _ := s.store.Queries().QueuedTasks(ctx) // if this fails, so does the write that follows
	for _, row := range queued {
		if l, err := s.readLedger(ctx, row.ID); err == nil && row.Project == project {
			slugs = append(slugs, l.DependsOn...)
		}
	}
	return slugs
}

// findInArchive follows a completed task that somebody else has archived.
func (l *ledger) findInArchive(fresh map[task.Folder]string) {
	for folder := range fresh {
		if folder.Slug == l.Slug && folder.Archive != "" {
			delete(fresh, folder)
			l.Archive = folder.Archive
			l.note("archived", l.Archive, "")
			l.readFile()
			return
		}
	}
}

// AcceptTaskEdits makes a task what its task.json now says, if digest is still its EditsDigest.
// An execution of it that waits is stopped.
func (s *Service) AcceptTaskEdits(ctx context.Context, id, digest string) (Task, error) {
	return s.changeTask(ctx, id, func(l *ledger) error {
		switch {
		case l.Edited == nil:
			return refuse("Nobody has changed the task.json of %s, so there is nothing to accept.", l.Slug)
		case digest != l.EditsDigest():
			return refuseWithUsage("`baton task show "+l.Slug+"` prints it, with the command that accepts it.",
				"That does not name the changes that the task.json of %s has now. Look at the difference first.", l.Slug)
		}
		if err := l.abandon(ctx); err != nil {
			return err
		}
		l.note("accepted", "", "")
		l.Take(*l.Edited)
		return nil
	})
}

// DiscardTaskEdits writes a task's task.json again, as Baton knows the task.
func (s *Service) DiscardTaskEdits(ctx context.Context, id string) (Task, error) {
	return s.changeTask(ctx, id, func(l *ledger) error {
		if l.Agreed == nil || l.Edited == nil && l.Fault == "" {
			return refuse("Baton has no other version of the task.json of %s to go back to.", l.Slug)
		}
		l.note("discarded", "", "")
		return refusal(l.Overwrite())
	})
}
