package api

import (
	"baton/backend/artifact"
	"baton/backend/service"
)

// FileChanges compares a node's files with how they were before it.
func (a *API) FileChanges(id string, ref service.ArtifactRef) (artifact.Diff, error) {
	return answer(a.svc.FileChanges(a.ctx, id, ref))
}

// AttemptChanges is the diff of what one attempt changed.
func (a *API) AttemptChanges(id string, number int) (artifact.Diff, error) {
	return answer(a.svc.AttemptChanges(a.ctx, id, number))
}

// PreviewRestore says what a rework's restore would do.
func (a *API) PreviewRestore(id, node string) (service.RestorePreview, error) {
	return answer(a.svc.PreviewRestore(a.ctx, id, node))
}

// UndoRestore brings back what a rework's restore replaced.
func (a *API) UndoRestore(id string, overwrite bool) error {
	return failure(a.svc.UndoRestore(a.ctx, id, overwrite))
}

// UnmergedChanges is the diff of work that stayed in a copy.
func (a *API) UnmergedChanges(id string, which service.Unmerged) (artifact.Diff, error) {
	return answer(a.svc.UnmergedChanges(a.ctx, id, which))
}

// Land merges work that stayed in a copy.
func (a *API) Land(id string, which service.Unmerged) error {
	return failure(a.svc.Land(a.ctx, id, which))
}

// Discard gives up work that stayed in a copy.
func (a *API) Discard(id string, which service.Unmerged) error {
	return failure(a.svc.Discard(a.ctx, id, which))
}

// Repository says whether executions in a folder can work on a branch.
func (a *API) Repository(dir string) (service.Repository, error) {
	return answer(a.svc.Repository(a.ctx, dir))
}

// MergeBranch merges an execution's branch.
func (a *API) MergeBranch(id string) error {
	return failure(a.svc.MergeBranch(a.ctx, id))
}

// CloseBranch removes the worktree of an execution's branch.
func (a *API) CloseBranch(id string) error {
	return failure(a.svc.CloseBranch(a.ctx, id))
}

// Storage says what Baton keeps on disk.
func (a *API) Storage() (service.Storage, error) {
	return answer(a.svc.Storage(a.ctx))
}

// Prune deletes the executions that the retention settings no longer keep.
func (a *API) Prune() (int, error) {
	return answer(a.svc.Prune(a.ctx))
}
