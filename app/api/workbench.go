package api

import (
	"baton/backend/config"
	"baton/backend/service"
	"baton/backend/workflow"
)

func (a *API) History(request service.HistoryRequest) (service.History, error) {
	return answer(a.svc.History(a.ctx, request))
}

func (a *API) LastResults(ref string) ([]service.ExecutionSummary, error) {
	return answer(a.svc.LastResults(a.ctx, ref))
}

func (a *API) Import(path string) (service.WorkflowSummary, error) {
	return answer(a.svc.Import(a.ctx, path))
}

func (a *API) DeleteTemplate(id string) error {
	return failure(a.svc.DeleteTemplate(a.ctx, id))
}

func (a *API) DeletePreset(id string) error {
	return failure(a.svc.DeletePreset(a.ctx, id))
}

func (a *API) Doctor() (service.Diagnosis, error) {
	return answer(a.svc.Doctor(a.ctx))
}

// BuiltInBudgets returns those that hold when neither a workflow nor the settings name one.
func (a *API) BuiltInBudgets() (config.Budgets, error) {
	return config.Budgets{Execution: workflow.DefaultBudget, Visit: workflow.DefaultVisitBudget}, nil
}

// UseLanguage gives the tray, the menus and the notifications the page's language: "en", "zh-CN",
// or "" for the system's. It returns the one that is then in use.
func (a *API) UseLanguage(preferred string) (string, error) {
	if a.shell.UseLanguage == nil {
		return "", errNoWindow
	}
	return answer(a.shell.UseLanguage(preferred))
}
