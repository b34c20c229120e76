package service

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"baton/backend/artifact"
	"baton/backend/store/db"
	"baton/backend/task"
)

const (
	lessonsWorkflow = "template:record-lessons"

	maxTaskDocuments     = 200
	maxTaskDocumentBytes = 2 << 20
)

// Task returns a task in full.
func (s *Service) Task(ctx context.Context, id string) (Task, error) {
	return s.changeTask(ctx, id, nil)
}

func (s *Service) changeTask(ctx context.Context, id string, change func(*ledger) error) (Task, error) {
	l, err := s.withTask(ctx, id, change)
	if err != nil {
		return Task{}, err
	}
	return l.view(ctx)
}

func (l *ledger) view(ctx context.Context) (view Task, err error) {
	s := l.service
	view = Task{
		Card: l.Card, Description: l.Description, Stages: l.stages(), StepMoves: map[string][]string{},
		Waiting: orEmpty(l.waiting), Edits: l.Edits(), EditsDigest: l.EditsDigest(), Documents: []TaskDocument{},
	}
	for _, step := range l.Steps {
		view.StepMoves[step.ID] = l.StepMoves(step)
	}
	if track := l.Track(); track != nil {
		if evidence, ran := l.Checks[track.Check]; ran {
			view.Check = &evidence
		}
		view.Folder, view.Documents = l.Folder().Path(), l.documents(ctx)
	}
	if l.Status == task.Completed {
		view.Lessons = &RunRequest{Workflow: lessonsWorkflow, Dir: l.Project, Request: l.Request()}
	}
	if view.Workflow, err = l.workflow(ctx); err != nil {
		return view, err
	}
	if view.WaitsFor, _, err = l.dependencies(ctx); err != nil {
		return view, err
	}
	events, err := s.store.Queries().TaskEvents(ctx, l.ID)
	if err != nil {
		return view, err
	}
	view.Events = listOf(events, func(e db.TaskEvent) TaskEvent {
		return TaskEvent{time.UnixMicro(e.At), e.Kind, e.Subject, e.Detail, e.Note}
	})
	executions, err := l.executions(ctx)
	if slices.Reverse(executions); err == nil {
		view.Executions, err = s.summaries(ctx, executions)
	}
	return view, err
}

// executions are those of the task that have not been deleted, oldest first.
func (l *ledger) executions(ctx context.Context) (rows []db.Execution, err error) {
	for _, id := range l.Executions {
		if row, err := l.service.store.Queries().Execution(ctx, id); err == nil {
			rows = append(rows, row)
		} else if !errors.Is(err, sql.ErrNoRows) {
			return nil, err
		}
	}
	return rows, nil
}

func (l *ledger) stages() []TaskStage {
	track := l.Track()
	if track == nil {
		return []TaskStage{}
	}
	current := slices.Index(track.Stages, l.Stage)
	if l.Status == task.Completed || l.Finished() {
		current = len(track.Stages)
	}
	stages := make([]TaskStage, len(track.Stages))
	for i, id := range track.Stages {
		stages[i] = TaskStage{ID: id, Planning: track.Plans(id), Status: "pending"}
		switch {
		case i == current:
			stages[i].Status = "current"
		case i < current && !l.Adopted && (slices.Contains(l.Skipped, id) || !l.Started()):
			stages[i].Status = "skipped"
		case i < current:
			stages[i].Status = "done"
		}
	}
	return stages
}

// workDir is where the task's files are now: in the worktree of its branch, or in the project.
func (l *ledger) workDir(ctx context.Context) string {
	if l.Branch != "" {
		if row, err := l.service.store.Queries().Execution(ctx, l.Execution); err == nil {
			return row.Dir
		}
	}
	return l.Project
}

func (l *ledger) documents(ctx context.Context) []TaskDocument {
	documents, folder := []TaskDocument{}, l.Folder().Path()
	root, err := os.OpenRoot(l.workDir(ctx)) // no link leads out of it
	if err != nil {
		return documents
	}
	defer func() { _ = root.Close() }()
	_ = fs.WalkDir(root.FS(), folder, func(name string, entry fs.DirEntry, err error) error { // what cannot be read is not listed
		if len(documents) == maxTaskDocuments {
			return fs.SkipAll
		}
		if err == nil && entry.Type().IsRegular() && !task.IsFile(name) {
			if info, err := entry.Info(); err == nil {
				documents = append(documents, TaskDocument{strings.TrimPrefix(name, folder+"/"), info.Size()})
			}
		}
		return nil
	})
	return documents
}

// TaskDocument returns the text of one of a task's documents.
func (s *Service) TaskDocument(ctx context.Context, id, name string) (string, error) {
	l, err := s.readLedger(ctx, id)
	if err != nil {
		return "", err
	}
	documents := l.documents(ctx)
	at := slices.IndexFunc(documents, func(d TaskDocument) bool { return d.Name == name })
	if at < 0 {
		return "", refuse("%s has no document %q.", l.Slug, name)
	}
	if documents[at].Size > maxTaskDocumentBytes {
		return "", refuse("%s is over %d MB. Open it from the project's folder.", name, maxTaskDocumentBytes>>20)
	}
	data, err := readUpTo(filepath.Join(l.workDir(ctx), path.Join(l.Folder().Path(), name)), maxTaskDocumentBytes)
	text, isText := artifact.Decode(data)
	if err == nil && !isText {
		return "", refuse("%s is not text. Open it from the project's folder.", name)
	}
	return text, err
}
