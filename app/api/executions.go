package api

import "baton/backend/service"

func (a *API) Run(request service.RunRequest) (string, error) {
	return answer(a.svc.Run(a.ctx, request))
}

func (a *API) Executions(request service.ListRequest) ([]service.ExecutionSummary, error) {
	return answer(a.svc.Executions(a.ctx, request))
}

func (a *API) Execution(id string) (service.Execution, error) {
	return answer(a.svc.Execution(a.ctx, id))
}

func (a *API) Timeline(id string) (service.Execution, error) {
	return answer(a.svc.Timeline(a.ctx, id))
}

func (a *API) Attempt(id string, number int) (service.AttemptDetail, error) {
	return answer(a.svc.Attempt(a.ctx, id, number))
}

func (a *API) Transcript(request service.TranscriptRequest) (service.TranscriptPage, error) {
	return answer(a.svc.Transcript(a.ctx, request))
}

func (a *API) Pause(id string) error {
	return failure(a.svc.Pause(a.ctx, id))
}

func (a *API) Resume(id string) (string, error) {
	return answer(a.svc.Resume(a.ctx, id))
}

func (a *API) Step(id string) error {
	return failure(a.svc.Step(a.ctx, id))
}

func (a *API) Stop(id string) error {
	return failure(a.svc.Stop(a.ctx, id))
}

func (a *API) Tell(id, node, text string) error {
	return failure(a.svc.Tell(a.ctx, id, node, text))
}

func (a *API) Rework(request service.ReworkRequest) (string, error) {
	return answer(a.svc.Rework(a.ctx, request))
}

func (a *API) Delete(ids []string) error {
	return failure(a.svc.Delete(a.ctx, ids))
}
