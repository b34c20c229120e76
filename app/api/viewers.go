package api

import (
	"baton/backend/artifact"
	"baton/backend/service"
	"baton/backend/workflow"
)

func (a *API) Inbox() ([]service.InboxItem, error) {
	return answer(a.svc.Inbox(a.ctx))
}

func (a *API) ListChanges(id string, ref service.ArtifactRef, from int) (service.ChangeList, error) {
	return answer(a.svc.ListChanges(a.ctx, id, ref, from))
}

func (a *API) Patch(change workflow.File) (artifact.FileDiff, error) {
	return answer(a.svc.Patch(a.ctx, change))
}

func (a *API) Preview(file workflow.File) (artifact.Preview, error) {
	return answer(a.svc.Preview(a.ctx, file))
}
