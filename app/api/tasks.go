package api

import "baton/backend/service"

// Board lists the cards that match, with the counts for every filter.
func (a *API) Board(request service.BoardRequest) (service.Board, error) {
	return answer(a.svc.Board(a.ctx, request))
}

// Task returns a task in full.
func (a *API) Task(id string) (service.Task, error) {
	return answer(a.svc.Task(a.ctx, id))
}

// NewTask creates a task.
func (a *API) NewTask(request service.NewTaskRequest) (service.Task, error) {
	return answer(a.svc.NewTask(a.ctx, request))
}

// EditTask changes what a person has said about a task.
func (a *API) EditTask(edit service.TaskEdit) (service.Task, error) {
	return answer(a.svc.EditTask(a.ctx, edit))
}

// DeleteTask removes a task that has not started, or whose task.json is gone.
func (a *API) DeleteTask(id string) error {
	return failure(a.svc.DeleteTask(a.ctx, id))
}

// MoveTask asks that a task go to a column, or up to its next gate.
func (a *API) MoveTask(move service.TaskMove) (service.TaskOutcome, error) {
	return answer(a.svc.MoveTask(a.ctx, move))
}

// MoveStep asks that a step take another status.
func (a *API) MoveStep(move service.StepMove) (service.TaskOutcome, error) {
	return answer(a.svc.MoveStep(a.ctx, move))
}

// TaskDocument returns the text of one of a task's documents.
func (a *API) TaskDocument(id, name string) (string, error) {
	return answer(a.svc.TaskDocument(a.ctx, id, name))
}

// TaskChanges says what a task has changed, and whether it could close.
func (a *API) TaskChanges(id string) (service.TaskChanges, error) {
	return answer(a.svc.TaskChanges(a.ctx, id))
}

// CommitTask commits a task's own files, or merges its branch.
func (a *API) CommitTask(id, message string) (service.TaskOutcome, error) {
	return answer(a.svc.CommitTask(a.ctx, id, message))
}

// AcceptTaskEdits makes a task what its task.json now says, if digest names those edits.
func (a *API) AcceptTaskEdits(id, digest string) (service.Task, error) {
	return answer(a.svc.AcceptTaskEdits(a.ctx, id, digest))
}

// DiscardTaskEdits writes a task's task.json again, as Baton knows the task.
func (a *API) DiscardTaskEdits(id string) (service.Task, error) {
	return answer(a.svc.DiscardTaskEdits(a.ctx, id))
}

// TaskSettings returns how a project's tasks are run.
func (a *API) TaskSettings(dir string) (service.TaskSettings, error) {
	return answer(a.svc.TaskSettings(a.ctx, dir))
}

// SaveTaskSettings replaces a project's settings, other than its tracks.
func (a *API) SaveTaskSettings(dir string, settings service.TaskSettings) (service.TaskSettings, error) {
	return answer(a.svc.SaveTaskSettings(a.ctx, dir, settings))
}

// AdaptTrack gives a project its own copy of a track, and returns the reference that opens it.
func (a *API) AdaptTrack(dir, kind string) (string, error) {
	return answer(a.svc.AdaptTrack(a.ctx, dir, kind, ""))
}

// ResetTrack has a project use a built-in track again.
func (a *API) ResetTrack(dir, kind string) error {
	return failure(a.svc.ResetTrack(a.ctx, dir, kind))
}
