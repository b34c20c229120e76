package api

import (
	"baton/backend/artifact"
	"baton/backend/service"
)

func (a *API) Reviews() ([]service.Review, error) {
	return answer(a.svc.Reviews(a.ctx))
}

func (a *API) Review(id string) (service.ReviewDetail, error) {
	return answer(a.svc.Review(a.ctx, id))
}

func (a *API) Decide(decision service.Decision) (string, error) {
	return answer(a.svc.Decide(a.ctx, decision))
}

func (a *API) Artifacts(id string) ([]service.Artifact, error) {
	return answer(a.svc.Artifacts(a.ctx, id))
}

func (a *API) Artifact(id string, ref service.ArtifactRef) (service.Artifact, error) {
	return answer(a.svc.Artifact(a.ctx, id, ref))
}

func (a *API) Diff(id string, ref service.ArtifactRef, from int) (artifact.Diff, error) {
	return answer(a.svc.Diff(a.ctx, id, ref, from))
}

func (a *API) Restore(id string, ref service.ArtifactRef) (string, error) {
	return answer(a.svc.Restore(a.ctx, id, ref))
}
