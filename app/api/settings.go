package api

import (
	"baton/backend/agent"
	"baton/backend/config"
	"baton/backend/roster"
	"baton/backend/service"
)

func (a *API) Agents() ([]roster.Status, error) {
	return answer(a.svc.Agents(a.ctx))
}

func (a *API) KnownAgents() ([]roster.Offer, error) {
	return answer(a.svc.KnownAgents(a.ctx))
}

func (a *API) Warm(name string) error {
	return failure(a.svc.Warm(a.ctx, name))
}

func (a *API) Models(name string) ([]agent.Model, error) {
	return answer(a.svc.Models(a.ctx, name))
}

func (a *API) TestAgent(name, dir string) (service.AgentTest, error) {
	return answer(a.svc.TestAgent(a.ctx, name, dir))
}

func (a *API) Settings() (config.Config, error) {
	return answer(a.svc.Settings(a.ctx))
}

func (a *API) SaveSettings(settings config.Config) error {
	return failure(a.svc.SaveSettings(a.ctx, settings))
}

func (a *API) Permissions(dir string) ([]string, error) {
	return answer(a.svc.Permissions(a.ctx, dir))
}

func (a *API) ForgetPermission(dir, permission string) error {
	return failure(a.svc.ForgetPermission(a.ctx, dir, permission))
}
