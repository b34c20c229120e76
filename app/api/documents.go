package api

import (
	"baton/backend/projectdocs"
	"baton/backend/service"
)

func (a *API) ProjectDocuments(dir string) (service.ProjectDocuments, error) {
	return answer(a.svc.ProjectDocuments(a.ctx, dir))
}

func (a *API) PreviewDocuments(dir string, list projectdocs.List) (service.Contribution, error) {
	return answer(a.svc.PreviewDocuments(a.ctx, dir, list))
}

func (a *API) SaveDocuments(dir string, list projectdocs.List) error {
	return failure(a.svc.SaveDocuments(dir, list))
}

func (a *API) DeleteDocumentList(dir, version string) error {
	return failure(a.svc.DeleteDocumentList(dir, version))
}

// BuiltInDocumentBudgets returns those that hold when neither doc.json nor the settings name one.
func (a *API) BuiltInDocumentBudgets() (projectdocs.Budgets, error) {
	return projectdocs.Inherited(projectdocs.Budgets{}), nil
}
