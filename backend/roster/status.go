package roster

import (
	"context"
	"maps"
	"slices"
	"strings"

	"baton/backend/agent/dsh"
	"baton/backend/config"
	"baton/backend/process"
)

// Status says whether an agent's program is there.
type Status struct {
	Name      string `json:"name"`
	Kind      string `json:"kind"`
	Default   bool   `json:"default"`
	Available bool   `json:"available"`
	Detail    string `json:"detail"` // where it was found, or the places tried
	Remedy    string `json:"remedy"` // empty when it is available
}

// Offer is an agent that is installed, and that the settings could add.
type Offer struct {
	Name    string   `json:"name"`
	Kind    string   `json:"kind"`
	Command []string `json:"command"`
}

// knownAgents are programs that speak ACP when started like this.
var knownAgents = []Offer{
	{"claude", config.KindACP, []string{"claude-agent-acp"}},
	{"codex", config.KindACP, []string{"codex-acp"}},
	{"copilot", config.KindACP, []string{"copilot", "--acp"}},
	{"gemini", config.KindACP, []string{"gemini", "--acp"}},
	{"goose", config.KindACP, []string{"goose", "acp"}},
	{"kimi", config.KindACP, []string{"kimi", "acp"}},
	{"opencode", config.KindACP, []string{"opencode", "acp"}},
	{"qwen", config.KindACP, []string{"qwen", "--acp"}},
}

// Statuses lists the agents by name. It starts nothing, and does not call a host that has a URL.
func (r *Roster) Statuses(context.Context) ([]Status, error) {
	settings, err := r.load()
	statuses := []Status{}
	for _, name := range slices.Sorted(maps.Keys(settings.Agents)) {
		status := r.status(name, settings.Agents[name])
		status.Default = name == settings.DefaultAgent
		statuses = append(statuses, status)
	}
	return statuses, err
}

func (r *Roster) status(name string, settings config.Agent) Status {
	status := Status{Name: name, Kind: settings.Kind}
	if settings.URL != "" {
		status.Available = true
		status.Detail, _, _ = strings.Cut(settings.URL, "?") // without the token
		return status
	}
	env := r.options.Env()
	program, remedy := "dsh", "Install it, or correct the agent's command in Baton's settings."
	if len(settings.Command) > 0 {
		program = settings.Command[0]
	}
	path, err := process.LookPath(env, program)
	if err == nil {
		status.Available, status.Detail = true, path
		return status
	}
	if settings.Kind == config.KindDSH {
		remedy = dsh.Remedy(env)
	}
	status.Detail, status.Remedy = err.Error(), remedy
	return status
}

// Offers lists the known agents on the PATH, and the command inside DSH's desktop app.
func (r *Roster) Offers() []Offer {
	env := r.options.Env()
	offers := []Offer{}
	if bundled := dsh.Bundled(env); bundled != "" {
		offers = append(offers, Offer{"dsh-desktop", config.KindDSH, []string{bundled}})
	}
	for _, known := range knownAgents {
		if _, err := process.LookPath(env, known.Command[0]); err == nil {
			offers = append(offers, known)
		}
	}
	return offers
}
