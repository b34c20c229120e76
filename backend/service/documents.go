package service

import (
	"context"

	"baton/backend/projectdocs"
	"baton/backend/prompt"
	"baton/backend/workspace"
)

// Contribution is what a project's documents add to the prompt of each of its agents.
type Contribution struct {
	Set      projectdocs.Set `json:"set"`
	Preamble string          `json:"preamble"` // exactly as it is sent
}

// ProjectDocuments is a project's documents, with what an editor of their list needs.
type ProjectDocuments struct {
	Contribution
	List       projectdocs.List    `json:"list"`
	Inherited  projectdocs.Budgets `json:"inherited"` // what holds where the list names no budget
	Limits     projectdocs.Budgets `json:"limits"`
	Candidates []string            `json:"candidates"`
}

func (s *Service) documentBudgets(ctx context.Context) (projectdocs.Budgets, error) {
	settings, err := s.Settings(ctx)
	return settings.Documents, err
}

func (s *Service) documentsOf(ctx context.Context, dir string) (string, projectdocs.Budgets, error) {
	dir, err := workspace.Resolve(dir)
	if err != nil {
		return "", projectdocs.Budgets{}, refusal(err)
	}
	settings, err := s.documentBudgets(ctx)
	return dir, settings, err
}

// ProjectDocuments returns what an agent that started now in a project would be given.
func (s *Service) ProjectDocuments(ctx context.Context, dir string) (view ProjectDocuments, err error) {
	dir, settings, err := s.documentsOf(ctx, dir)
	if err != nil {
		return view, err
	}
	if view.Set, view.List, err = projectdocs.Load(dir, settings); err != nil {
		return view, refusal(err)
	}
	view.Preamble, view.Inherited = prompt.Preamble(view.Set), projectdocs.Inherited(settings)
	view.Limits = projectdocs.Budgets{FileKB: projectdocs.MaxFileKB, TotalKB: projectdocs.MaxTotalKB}
	view.Candidates, err = projectdocs.Candidates(dir)
	return view, err
}

// PreviewDocuments returns what a list would give if it were saved.
func (s *Service) PreviewDocuments(ctx context.Context, dir string, list projectdocs.List) (Contribution, error) {
	dir, settings, err := s.documentsOf(ctx, dir)
	if err != nil {
		return Contribution{}, err
	}
	set, err := projectdocs.Preview(dir, list, settings)
	return Contribution{set, prompt.Preamble(set)}, refusal(err)
}

// SaveDocuments writes a project's doc.json, unless that has changed since the list was read.
func (s *Service) SaveDocuments(dir string, list projectdocs.List) error {
	dir, err := workspace.Resolve(dir)
	if err == nil {
		err = projectdocs.Save(dir, list)
	}
	return refusal(err)
}

// DeleteDocumentList removes a project's doc.json, unless that is no longer of this version.
func (s *Service) DeleteDocumentList(dir, version string) error {
	dir, err := workspace.Resolve(dir)
	if err == nil {
		err = projectdocs.Delete(dir, version)
	}
	return refusal(err)
}
