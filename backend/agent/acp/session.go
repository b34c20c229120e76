package acp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"baton/backend/agent"
)

// askingModes are what agents call the mode in which they ask before each change, best first.
var askingModes = []string{"read-only", "approve", "default"}

// session is a conversation that is open in a peer.
type session struct {
	id    sdk.SessionId
	modes *sdk.SessionModeState
	mode  choice
	model choice
}

// choice is a setting of a session. One that the agent does not offer has no id.
type choice struct {
	id      sdk.SessionConfigId
	current string
	options []sdk.SessionConfigSelectOption
}

// openSession starts a conversation, or continues the one with that id.
func (p *peer) openSession(ctx context.Context, id sdk.SessionId, dir string) (session, error) {
	method, params := sdk.AgentMethodSessionNew, map[string]any{"cwd": dir, "mcpServers": []sdk.McpServer{}}
	if id != "" {
		params["sessionId"] = id
		switch can := p.hello.AgentCapabilities; {
		case can.SessionCapabilities.Resume != nil:
			method = sdk.AgentMethodSessionResume
		case can.LoadSession:
			method = sdk.AgentMethodSessionLoad
		default:
			return session{}, agent.ErrSessionGone
		}
	}
	var opened struct {
		SessionID     sdk.SessionId
		Modes         *sdk.SessionModeState
		ConfigOptions []sdk.SessionConfigOption
	}
	err := p.call(ctx, method, params, &opened)
	// Agents word this in many ways, and any other trouble will show again in a new conversation.
	if refusal, ok := errors.AsType[*sdk.RequestError](err); ok && id != "" && refusal.Code != codeAuthRequired {
		return session{}, fmt.Errorf("%w: %s", agent.ErrSessionGone, said(err))
	}
	if err != nil {
		return session{}, p.explain("open a conversation", err)
	}
	if id == "" {
		if id = opened.SessionID; id == "" {
			return session{}, fmt.Errorf("%s opened a conversation without an id. Check that it is an ACP agent", p.name())
		}
	}
	return session{id, opened.Modes, findChoice(opened.ConfigOptions, "mode"), findChoice(opened.ConfigOptions, "model")}, nil
}

func findChoice(settings []sdk.SessionConfigOption, category string) choice {
	for _, setting := range settings {
		s := setting.Select
		if s == nil || string(s.Id) != category && (s.Category == nil || string(*s.Category) != category) {
			continue
		}
		found := choice{id: s.Id, current: string(s.CurrentValue)}
		if s.Options.Ungrouped != nil {
			found.options = *s.Options.Ungrouped
		}
		if s.Options.Grouped != nil {
			for _, group := range *s.Options.Grouped {
				found.options = append(found.options, group.Options...)
			}
		}
		return found
	}
	return choice{}
}

func (c choice) offers(value string) bool {
	return slices.ContainsFunc(c.options, func(o sdk.SessionConfigSelectOption) bool { return string(o.Value) == value })
}

func (s session) models() []agent.Model {
	models := []agent.Model{}
	for _, option := range s.model.options {
		models = append(models, agent.Model{ID: string(option.Value), Name: option.Name})
	}
	return models
}

// set changes a setting for that session alone; the older session/set_model may also save it as the
// user's default.
func (p *peer) set(ctx context.Context, s session, c choice, value string) error {
	if value == c.current {
		return nil
	}
	params := sdk.SetSessionConfigOptionValueId{SessionId: s.id, ConfigId: c.id, Value: sdk.SessionConfigValueId(value)}
	return p.explain("switch to "+value, p.call(ctx, sdk.AgentMethodSessionSetConfigOption, params, nil))
}

// chooseModel returns the id of the model that will answer.
func (p *peer) chooseModel(ctx context.Context, s session, wanted string) (string, error) {
	if wanted == "" {
		return s.model.current, nil
	}
	if s.model.offers(wanted) {
		return wanted, p.set(ctx, s, s.model, wanted)
	}
	var all []string
	for _, model := range s.models() {
		all = append(all, model.ID)
	}
	remedy := "Use one of these: " + strings.Join(all, ", ")
	if len(all) == 0 {
		remedy = "It offers Baton no choice, so leave the model out, and choose it in the agent's own command or settings"
	}
	return "", &agent.SetupError{Message: fmt.Sprintf("%s cannot use the model %q. %s.", p.name(), wanted, remedy)}
}

// makeAsk puts a session in the mode that asks before each change, and reports whether it has one.
func (p *peer) makeAsk(ctx context.Context, s session) (bool, error) {
	for _, mode := range askingModes {
		if s.mode.offers(mode) {
			return true, p.set(ctx, s, s.mode, mode)
		}
		if s.modes != nil && slices.ContainsFunc(s.modes.AvailableModes, func(m sdk.SessionMode) bool { return string(m.Id) == mode }) {
			params := sdk.SetSessionModeRequest{SessionId: s.id, ModeId: sdk.SessionModeId(mode)}
			return true, p.explain("switch to "+mode, p.call(ctx, sdk.AgentMethodSessionSetMode, params, nil))
		}
	}
	return false, nil
}
