package service

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"baton/backend/agent"
	"baton/backend/config"
	"baton/backend/roster"
	"baton/backend/store"
	"baton/backend/workspace"
)

const agentTestPatience = 2 * time.Minute

// AgentTest is how an agent fared when asked to run one shell command.
type AgentTest struct {
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// Settings reads config.yaml.
func (s *Service) Settings(context.Context) (config.Config, error) {
	settings, err := config.Load(s.options.Dirs.Config)
	return settings, refusalIf[*config.Invalid](err)
}

// SaveSettings writes config.yaml. Attempts that start afterwards use it.
func (s *Service) SaveSettings(_ context.Context, settings config.Config) error {
	return refusalIf[*config.Invalid](config.Save(s.options.Dirs.Config, settings))
}

// Agents says of each agent whether it can be used, without starting any.
func (s *Service) Agents(ctx context.Context) ([]roster.Status, error) {
	statuses, err := s.roster.Statuses(ctx)
	return orEmpty(statuses), refusal(err)
}

// KnownAgents lists the agents that are installed here and could be added to the settings.
func (s *Service) KnownAgents(context.Context) ([]roster.Offer, error) {
	return orEmpty(s.roster.Offers()), nil
}

// agent returns the agent of this name or, with none, the default one.
func (s *Service) agent(name string) (agent.Agent, error) {
	worker, err := s.roster.Get(name)
	return worker, refusal(err)
}

// Warm starts an agent in the background, so that it is ready when a person presses Run.
func (s *Service) Warm(_ context.Context, name string) error {
	if s.options.Rehearse {
		return nil
	}
	worker, err := s.agent(name)
	if err == nil {
		s.spawn(func(ctx context.Context) { _, _ = worker.Models(ctx) }) // a run meets the same error, and reports it
	}
	return err
}

// Models lists the models that an agent offers.
func (s *Service) Models(ctx context.Context, name string) ([]agent.Model, error) {
	worker, err := s.agent(name)
	if err != nil {
		return nil, err
	}
	models, err := worker.Models(ctx)
	return orEmpty(models), refusalIf[*agent.SetupError](err)
}

// TestAgent has an agent run one shell command in a project, and looks for its result among the
// agent's tool results rather than in what the agent says.
func (s *Service) TestAgent(ctx context.Context, name, dir string) (AgentTest, error) {
	dir, err := workspace.Resolve(dir)
	if err != nil {
		return AgentTest{}, refusal(err)
	}
	worker, err := s.agent(name)
	if err != nil {
		return AgentTest{Detail: err.Error()}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, agentTestPatience)
	defer cancel()

	word := "baton-" + store.NewID()
	command := "echo " + word
	test := AgentTest{Detail: "The agent answered, but did not run the command."}
	_, err = worker.Run(ctx, agent.Turn{
		Title: "Baton: a test of the agent", Dir: dir, ReadOnly: true,
		Prompt: "Run exactly this shell command once, do nothing else, and reply with what it printed:\n\n" + command,
		Ask: func(_ context.Context, question agent.Question) (agent.Answer, error) {
			return agent.Answer{Declined: !strings.HasSuffix(question.Permission, command)}, nil
		},
	}, func(event agent.Event) {
		switch {
		case event.Kind != agent.ToolResult || test.OK:
		case !event.Failed && strings.Contains(event.Text, word):
			test = AgentTest{OK: true, Detail: "The agent ran a shell command in " + dir + "."}
		default:
			test.Detail = "The agent could not run a shell command: " + titleOf(event.Text)
		}
	})
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return AgentTest{Detail: fmt.Sprintf("The agent did not finish within %s.", agentTestPatience)}, nil
	case err != nil:
		return AgentTest{Detail: refusal(err).Error()}, nil
	}
	return test, nil
}
