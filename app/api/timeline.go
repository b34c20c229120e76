package api

import (
	"baton/backend/artifact"
	"baton/backend/service"
)

func (a *API) FollowTranscript(id string, number int, after int64) (service.TranscriptPage, error) {
	return answer(a.svc.FollowTranscript(a.ctx, id, number, after))
}

func (a *API) LiveFiles(id string, number int) ([]string, error) {
	return answer(a.svc.LiveFiles(a.ctx, id, number))
}

func (a *API) AttemptInputs(id string, number int) (service.AttemptInputs, error) {
	return answer(a.svc.AttemptInputs(a.ctx, id, number))
}

func (a *API) AttemptArtifacts(id string, number int) ([]service.Versioned, error) {
	return answer(a.svc.AttemptArtifacts(a.ctx, id, number))
}

func (a *API) Result(id string) ([]service.Versioned, error) {
	return answer(a.svc.Result(a.ctx, id))
}

func (a *API) ReworkTree(id string) ([]service.ExecutionSummary, error) {
	return answer(a.svc.ReworkTree(a.ctx, id))
}

func (a *API) Compare(left, right string) (service.Comparison, error) {
	return answer(a.svc.Compare(a.ctx, left, right))
}

func (a *API) CompareArtifact(left, right, node, name string) (artifact.Diff, error) {
	return answer(a.svc.CompareArtifact(a.ctx, left, right, node, name))
}
