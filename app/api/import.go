package api

import (
	"cmp"
	"context"

	"baton/backend/service"
)

// ImportOffer returns the data directory to offer, or "".
func (a *API) ImportOffer() (string, error) {
	return answer(a.svc.ImportOffer(a.ctx))
}

func (a *API) DeclineImport(path string) error {
	return failure(a.svc.DeclineImport(a.ctx, path))
}

// SurveyImport returns null for a path that is not dsh-workflow's.
func (a *API) SurveyImport(path string) (*service.ImportSurvey, error) {
	return answer(a.svc.SurveyImport(a.ctx, path))
}

type runningImport struct {
	progress service.ImportProgress
	cancel   context.CancelFunc
}

func (a *API) ImportDsh(request service.ImportRequest) (service.ImportReport, error) {
	ctx, cancel := context.WithCancel(a.ctx)
	defer cancel()
	defer a.importing.Store(nil)
	publish := func(p service.ImportProgress) { a.importing.Store(&runningImport{p, cancel}) }
	publish(service.ImportProgress{})
	return answer(a.svc.ImportDsh(ctx, request, publish))
}

// ImportProgress says how far ImportDsh has come.
func (a *API) ImportProgress() (service.ImportProgress, error) {
	return cmp.Or(a.importing.Load(), &runningImport{}).progress, nil
}

// CancelImport stops ImportDsh, if it is at work. What it has imported stays.
func (a *API) CancelImport() error {
	if running := a.importing.Load(); running != nil {
		running.cancel()
	}
	return nil
}
