package api

import (
	"baton/backend/artifact"
	"baton/backend/service"
	"baton/backend/workflow"
)

func (a *API) WorkflowFormat() (workflow.Format, error) {
	return workflow.Describe(), nil
}

func (a *API) Presets() ([]service.Template, error) {
	return answer(a.svc.Presets(a.ctx))
}

func (a *API) Completions(ref, node, key string) ([]string, error) {
	return answer(a.svc.Completions(a.ctx, ref, node, key))
}

func (a *API) OpenDraft(ref string) (service.Draft, error) {
	return answer(a.svc.OpenDraft(a.ctx, ref))
}

func (a *API) SyncDraft(id string, version int64) (*service.Draft, error) {
	return answer(a.svc.SyncDraft(a.ctx, id, version))
}

func (a *API) EditDraft(request service.DraftEdit) (service.Draft, error) {
	return answer(a.svc.EditDraft(a.ctx, request))
}

func (a *API) UndoDraft(id string) (service.Draft, error) {
	return answer(a.svc.UndoDraft(a.ctx, id))
}

func (a *API) RedoDraft(id string) (service.Draft, error) {
	return answer(a.svc.RedoDraft(a.ctx, id))
}

func (a *API) RevertDraft(id string) (service.Draft, error) {
	return answer(a.svc.RevertDraft(a.ctx, id))
}

func (a *API) SaveDraft(request service.DraftSave) (service.Draft, error) {
	return answer(a.svc.SaveDraft(a.ctx, request))
}

func (a *API) DraftDiff(id string) (artifact.Diff, error) {
	return answer(a.svc.DraftDiff(a.ctx, id))
}

// ExportDraft writes a draft to a new file, and returns the reference that opens that.
func (a *API) ExportDraft(id, path string) (string, error) {
	return answer(a.svc.ExportDraft(a.ctx, id, path, false))
}

// ExportDraftAs is ExportDraft by the system's dialog. It returns "" if the person cancels.
func (a *API) ExportDraftAs(title, name, id string) (string, error) {
	if a.shell.PickSave == nil {
		return "", errNoWindow
	}
	path, err := a.shell.PickSave(title, name)
	if err != nil || path == "" {
		return "", failure(err)
	}
	return answer(a.svc.ExportDraft(a.ctx, id, path, true))
}

func (a *API) Revisions(ref string) ([]service.Revision, error) {
	return answer(a.svc.Revisions(a.ctx, ref))
}

func (a *API) RevisionDiff(ref string, from, to int) (artifact.Diff, error) {
	return answer(a.svc.RevisionDiff(a.ctx, ref, from, to))
}

func (a *API) RestoreRevision(id string, revision int) (service.Draft, error) {
	return answer(a.svc.RestoreRevision(a.ctx, id, revision))
}

func (a *API) SaveTemplate(ref, id string) (service.Template, error) {
	return answer(a.svc.SaveTemplate(a.ctx, ref, id))
}

func (a *API) SavePreset(ref, node, id string) (service.Template, error) {
	return answer(a.svc.SavePreset(a.ctx, ref, node, id))
}

func (a *API) EnableWorkflow(ref string, enabled bool) error {
	return failure(a.svc.EnableWorkflow(a.ctx, ref, enabled))
}

func (a *API) DeleteWorkflow(ref string) error {
	return failure(a.svc.DeleteWorkflow(a.ctx, ref))
}
