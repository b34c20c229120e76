package service

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"baton/backend/store/db"
	"baton/backend/task"
	"baton/backend/workspace"
)

// maxSearched is how much of a task's text a search looks in.
const maxSearched = 1000

// unlinked is the mark of a task that is starting an execution. It makes the task stale.
const unlinked = -1

// ledger is one task, read under its project's lock. Every change to a task goes through one.
type ledger struct {
	task.Task
	service *Service
	waiting []Review
	mark    int64
	events  []db.AddTaskEventParams

	stored db.TaskRow
	noted  task.Card // as its events have it so far
}

// lockTasks makes the caller the only one to change a project's tasks, in any process.
func (s *Service) lockTasks(ctx context.Context, project string) (release func(), err error) {
	if _, err := workspace.Resolve(project); err != nil {
		return nil, refusal(err)
	}
	return workspace.Lock(ctx, filepath.Join(s.options.Dirs.Data, "task-locks"), project, nil)
}

func (s *Service) readLedger(ctx context.Context, id string) (*ledger, error) {
	row, err := s.store.Queries().Task(ctx, id)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, refuseWithUsage("`baton task list` shows them.", "There is no task %q.", id)
	}
	l := &ledger{service: s, stored: row, mark: row.Mark}
	if err == nil {
		err = json.Unmarshal(row.State, &l.Task)
	}
	l.noted, l.Written = l.Brief(), task.Written(filepath.Join(s.options.Dirs.Data, "task-writes", id))
	return l, err
}

// withTask has change work on a task that is up to date with its file and its execution, and then
// stores it. What change did before an error is stored too, as it may have started an execution.
func (s *Service) withTask(ctx context.Context, id string, change func(*ledger) error) (*ledger, error) {
	l, err := s.readLedger(ctx, id)
	if err != nil {
		return nil, err
	}
	release, err := s.lockTasks(ctx, l.Project)
	if err != nil {
		return nil, err
	}
	defer release()
	if l, err = s.readLedger(ctx, id); err != nil {
		return nil, err
	}
	l.readFile()
	if err := l.follow(ctx); err != nil {
		return nil, err
	}
	if change != nil {
		err = change(l)
		ctx = context.WithoutCancel(ctx)
		err = errors.Join(err, l.follow(ctx))
	}
	return l, errors.Join(err, l.save(ctx))
}

func (l *ledger) readFile() {
	pending := l.Edited != nil
	if l.ReadFile(); l.Edited != nil && !pending {
		l.note("edited", "", "")
	}
}

func (l *ledger) note(kind, subject, note string) {
	l.events = append(l.events, db.AddTaskEventParams{Task: l.ID, At: time.Now().UnixMicro(), Kind: kind, Subject: subject, Note: note})
}

// noteMoves adds an event for each way in which the task has moved since the last call.
func (l *ledger) noteMoves() {
	if l.Stage != l.noted.Stage && l.Status != task.Completed {
		l.note("stage", l.Stage, "")
	}
	was := map[string]string{}
	for _, step := range l.noted.Steps {
		was[step.ID] = step.Status
	}
	for _, step := range l.Steps {
		if before, known := was[step.ID]; step.Status != before && (known || step.Status != task.Pending) {
			l.note("step", step.ID, step.BlockedReason+step.Notes)
			l.events[len(l.events)-1].Detail = step.Status
		}
	}
	if l.Status != l.noted.Status {
		l.note("status", l.Status, "")
	}
	l.noted = l.Brief()
}

// save writes the task.json and then the database, each only if it has changed.
func (l *ledger) save(ctx context.Context) error {
	put, err := l.changes(ctx)
	if put == nil {
		return err
	}
	if err = l.service.store.Write(ctx, put); err == nil {
		l.Written.Clear()
	}
	return err
}

// changes writes the task.json, and returns the write that stores the task, or nil if there is nothing new.
func (l *ledger) changes(ctx context.Context) (func(*db.Queries) error, error) {
	if err := l.WriteFile(); err != nil {
		l.Fault = refusal(err).Error()
	}
	l.Settle(len(l.waiting) > 0)
	if l.noteMoves(); len(l.events) > 0 {
		l.UpdatedAt = time.UnixMicro(l.events[len(l.events)-1].At)
	}
	words := searchable(l.Title + "\n" + l.Slug + "\n" + l.Description)
	row := db.PutTaskParams{
		ID: l.ID, Project: l.Project, Archive: l.Archive, Slug: l.Slug, Type: l.Type, Place: l.Column, Needs: l.Needs != "",
		UnderWay: l.UnderWay(), Queued: l.Queued(), OnBranch: l.Branch != "", Mark: l.mark, UpdatedAt: l.UpdatedAt.UnixMicro(),
		Stamp: l.Stamp, Words: strings.ToValidUTF8(words[:min(len(words), maxSearched)], ""),
	}
	if l.Starting != nil {
		row.Follows, row.Mark = l.Starting.Execution, unlinked
	} else if row.UnderWay || row.OnBranch {
		row.Follows = l.Execution
	}
	state, err := json.Marshal(l.Task)
	if err == nil {
		row.Card, err = json.Marshal(l.Brief())
	}
	if err != nil || bytes.Equal(state, l.stored.State) && l.mark == l.stored.Mark && len(l.events) == 0 {
		return nil, err
	}
	events := l.events
	l.events, l.stored.State, l.stored.Mark = nil, state, l.mark
	return func(q *db.Queries) error {
		err := errors.Join(q.PutTask(ctx, row), q.PutTaskState(ctx, db.PutTaskStateParams{Task: l.ID, State: state}))
		for i := 0; i < len(events) && err == nil; i++ {
			err = q.AddTaskEvent(ctx, events[i])
		}
		return err
	}, nil
}
