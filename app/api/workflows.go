package api

import "baton/backend/service"

func (a *API) Projects() ([]service.Project, error) {
	return answer(a.svc.Projects(a.ctx))
}

func (a *API) OpenProject(dir string) (service.Project, error) {
	return answer(a.svc.OpenProject(a.ctx, dir))
}

func (a *API) ProjectWorkflows(dir string) ([]service.WorkflowFile, error) {
	return answer(a.svc.ProjectWorkflows(a.ctx, dir))
}

func (a *API) Workflow(ref string, revision int) (service.Workflow, error) {
	return answer(a.svc.Workflow(a.ctx, ref, revision))
}

func (a *API) Workflows() ([]service.WorkflowSummary, error) {
	return answer(a.svc.Workflows(a.ctx))
}

func (a *API) Templates() ([]service.Template, error) {
	return answer(a.svc.Templates(a.ctx))
}
