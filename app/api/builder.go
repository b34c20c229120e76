package api

import "baton/backend/service"

func (a *API) WorkflowChange(ref string) (service.AgentChange, error) {
	return answer(a.svc.WorkflowChange(a.ctx, ref))
}

func (a *API) ApproveWorkflow(ref string, shown int64) error {
	return failure(a.svc.ApproveWorkflow(a.ctx, ref, shown))
}

func (a *API) DraftChange(id string) (service.AgentChange, error) {
	return answer(a.svc.DraftChange(a.ctx, id))
}

func (a *API) KeepAgentChanges(id string, shown int64) (service.Draft, error) {
	return answer(a.svc.KeepAgentChanges(a.ctx, id, shown))
}

func (a *API) UndoAgentChanges(id string) (service.Draft, error) {
	return answer(a.svc.UndoAgentChanges(a.ctx, id))
}

func (a *API) AgentDrafts() ([]service.AgentDraft, error) {
	return answer(a.svc.AgentDrafts(a.ctx))
}

func (a *API) Describe(request service.DescribeRequest) error {
	return failure(a.svc.Describe(a.ctx, request))
}

func (a *API) Description(draft string) (service.Description, error) {
	return a.svc.Description(draft), nil
}

func (a *API) StopDescribing(draft string) error {
	a.svc.StopDescribing(draft)
	return nil
}
