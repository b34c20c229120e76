package service

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"

	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/task"
	"baton/backend/workflow"
	"baton/backend/workspace"
)

const defaultTaskLimit = 3

// TaskSettings returns how a project's tasks are run.
func (s *Service) TaskSettings(ctx context.Context, dir string) (TaskSettings, error) {
	dir, err := workspace.Resolve(dir)
	if err != nil {
		return TaskSettings{}, refusal(err)
	}
	return s.taskSettings(ctx, dir)
}

func (s *Service) taskSettings(ctx context.Context, project string) (TaskSettings, error) {
	q, settings := s.store.Queries(), TaskSettings{Limit: defaultTaskLimit, Tracks: map[string]string{}}
	stored, err := q.TaskSettings(ctx, project)
	if err == nil {
		err = json.Unmarshal(stored, &settings)
	}
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return settings, err
	}
	for _, track := range task.Tracks {
		// A track of the project's own may have been deleted since.
		if ref := settings.Tracks[track.Type]; ref != track.Template() {
			if owner, err := q.Workflow(ctx, ref); err != nil || !owner.Saved {
				settings.Tracks[track.Type] = track.Template()
			}
		}
	}
	if settings.Current != "" {
		if _, err := q.Task(ctx, settings.Current); err != nil {
			settings.Current = ""
		}
	}
	return settings, nil
}

func (s *Service) changeTaskSettings(ctx context.Context, dir string, change func(project string, settings *TaskSettings) error) (TaskSettings, error) {
	dir, err := workspace.Resolve(dir)
	if err != nil {
		return TaskSettings{}, refusal(err)
	}
	release, err := s.lockTasks(ctx, dir)
	if err != nil {
		return TaskSettings{}, err
	}
	defer release()
	settings, err := s.taskSettings(ctx, dir)
	if err == nil {
		err = change(dir, &settings)
	}
	var stored []byte
	if err == nil {
		stored, err = json.Marshal(settings)
	}
	if err != nil {
		return settings, err
	}
	return settings, s.store.Write(ctx, func(q *db.Queries) error {
		return q.PutTaskSettings(ctx, db.PutTaskSettingsParams{Project: dir, Settings: stored})
	})
}

// SaveTaskSettings replaces a project's settings, other than its tracks.
func (s *Service) SaveTaskSettings(ctx context.Context, dir string, wanted TaskSettings) (TaskSettings, error) {
	if wanted.Limit < 0 {
		return TaskSettings{}, refuse("The limit on work in progress must be 0 or more.")
	}
	return s.changeTaskSettings(ctx, dir, func(_ string, settings *TaskSettings) error {
		wanted.Tracks = settings.Tracks
		*settings = wanted
		return nil
	})
}

// AdaptTrack gives a project a saved workflow of its own for a type of task, and returns its id. That
// is a copy of from or, with none, of the track as it is. It is kept in the database and not in the
// project, where an agent could take a gate out of it.
func (s *Service) AdaptTrack(ctx context.Context, dir, kind, from string) (string, error) {
	settings, err := s.changeTrack(ctx, dir, kind, func(project string, track *task.Track, current string) (string, error) {
		if from == "" && current != track.Template() {
			return current, nil
		}
		o, err := s.openRunnable(ctx, cmp.Or(from, current), 0)
		if err != nil {
			return "", err
		}
		if at := slices.IndexFunc(track.Stages[1:3], func(stage string) bool { return o.flow.Node(stage) == nil }); at >= 0 {
			return "", refuse("A %s track needs a node named %s. Start from %s.", kind, track.Stages[1+at], track.Template())
		}
		return s.saveCopy(ctx, o, "track:"+project+"/"+kind)
	})
	return settings.Tracks[kind], err
}

// ResetTrack has a project's tasks of one type run the built-in track again.
func (s *Service) ResetTrack(ctx context.Context, dir, kind string) error {
	_, err := s.changeTrack(ctx, dir, kind, func(_ string, track *task.Track, _ string) (string, error) { return track.Template(), nil })
	return err
}

func (s *Service) changeTrack(ctx context.Context, dir, kind string, pick func(project string, track *task.Track, current string) (string, error)) (TaskSettings, error) {
	track := task.TrackOf(kind)
	if track == nil {
		return TaskSettings{}, refuse("%q is not a track. Use feat, issue or refactor.", kind)
	}
	return s.changeTaskSettings(ctx, dir, func(project string, settings *TaskSettings) (err error) {
		settings.Tracks[kind], err = pick(project, track, settings.Tracks[kind])
		return err
	})
}

// saveCopy saves a workflow under another origin, with all that it includes, and returns its id.
func (s *Service) saveCopy(ctx context.Context, o *opened, origin string) (string, error) {
	if err := s.vetSeen(ctx, o); err != nil {
		return "", err
	}
	source := workflow.Source{Key: origin, Text: o.definition.Source.Text}
	definition, _, _ := store.Gather(source, func(includer workflow.Source, ref string) (workflow.Source, error) {
		if includer.Key == source.Key {
			includer = o.definition.Source
		}
		return o.definition.Resolve(includer, ref)
	})
	var revision store.Revision
	err := s.store.Write(ctx, func(q *db.Queries) (err error) {
		revision, err = store.Save(ctx, q, o.flow.Name, definition)
		return err
	})
	return revision.Workflow, err
}
