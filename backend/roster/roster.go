// Package roster turns the names of agents into agents, as config.yaml has them at that moment.
package roster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"baton/backend/agent"
	"baton/backend/agent/acp"
	"baton/backend/agent/dsh"
	"baton/backend/config"
	"baton/backend/paths"
	"baton/backend/process"
)

// builtIn is the agent that needs no configuration.
const builtIn = "dsh"

// Options is what a Roster needs.
type Options struct {
	Dirs      paths.Dirs
	Env       func() []string // the environment in which agents are found and run
	Processes *process.Supervisor
}

// Roster owns the agents. It is safe for concurrent use.
type Roster struct {
	options Options
	closing sync.WaitGroup // replaced back ends that are being closed

	mu       sync.Mutex
	closed   bool
	latest   map[string]*backEnd   // by name
	backEnds map[*backEnd]struct{} // those too, and replaced ones still in use
}

// backEnd is a running agent and the settings that it was made from.
type backEnd struct {
	agent.Agent
	settings config.Agent
	users    int
}

// New returns a Roster. It does no I/O.
func New(options Options) *Roster {
	return &Roster{options: options, latest: map[string]*backEnd{}, backEnds: map[*backEnd]struct{}{}}
}

// Default returns the name of the agent to use when none is named.
func (r *Roster) Default() (string, error) {
	settings, err := r.load()
	return settings.DefaultAgent, err
}

// Get returns the agent of that name, or the default one for "". It starts nothing. All callers share
// its processes, so only the Roster's Close ends them. Each turn uses the settings as they then are.
//
// An unknown name, a missing program or a faulty config.yaml is a *agent.SetupError.
func (r *Roster) Get(name string) (agent.Agent, error) {
	name, settings, err := r.lookUp(name)
	if err != nil {
		return nil, err
	}
	if status := r.status(name, settings); !status.Available {
		return nil, &agent.SetupError{Message: status.Detail + ". " + status.Remedy}
	}
	return member{r, name}, nil
}

// Close ends every agent's processes.
func (r *Roster) Close() error {
	r.mu.Lock()
	open := slices.Collect(maps.Keys(r.backEnds))
	r.closed = true
	clear(r.backEnds)
	r.mu.Unlock()

	errs := make([]error, len(open))
	var closers sync.WaitGroup
	for i, b := range open {
		closers.Go(func() { errs[i] = b.Close() })
	}
	closers.Wait()
	r.closing.Wait()
	return errors.Join(errs...)
}

func (r *Roster) load() (config.Config, error) {
	settings, err := config.Load(r.options.Dirs.Config)
	if err != nil {
		return settings, &agent.SetupError{Message: err.Error()}
	}
	if _, ok := settings.Agents[builtIn]; !ok {
		settings.Agents[builtIn] = config.Agent{Kind: config.KindDSH}
	}
	return settings, nil
}

func (r *Roster) lookUp(name string) (string, config.Agent, error) {
	settings, err := r.load()
	if err != nil {
		return "", config.Agent{}, err
	}
	if name == "" {
		name = settings.DefaultAgent
	}
	found, ok := settings.Agents[name]
	if !ok {
		return "", found, &agent.SetupError{Message: fmt.Sprintf("There is no agent named %q. Use one of these: %s. Or add it in Baton's settings.",
			name, strings.Join(slices.Sorted(maps.Keys(settings.Agents)), ", "))}
	}
	return name, found, nil
}

func (r *Roster) newAgent(settings config.Agent) agent.Agent {
	if settings.Kind == config.KindACP {
		return acp.New(acp.Options{Command: settings.Command, Env: r.options.Env, Processes: r.options.Processes})
	}
	return dsh.New(dsh.Options{
		Command: settings.Command, URL: settings.URL, Env: r.options.Env, Processes: r.options.Processes,
		Fallback: func(command, env []string) agent.Agent {
			return acp.New(acp.Options{Command: command, Env: func() []string { return env }, Processes: r.options.Processes, Sandboxed: true})
		},
	})
}

// acquire returns the back end for a name, and its default model. Release it after use.
func (r *Roster) acquire(name string) (*backEnd, string, error) {
	_, settings, err := r.lookUp(name)
	if err != nil {
		return nil, "", err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil, "", errors.New("no agent can be started while Baton is closing")
	}
	b := r.latest[name]
	if b == nil || b.settings.Kind != settings.Kind || b.settings.URL != settings.URL || !slices.Equal(b.settings.Command, settings.Command) {
		replaced := b
		b = &backEnd{Agent: r.newAgent(settings), settings: settings}
		r.latest[name], r.backEnds[b] = b, struct{}{}
		r.closeIfUnused(name, replaced)
	}
	b.users++
	return b, settings.Model, nil
}

func (r *Roster) release(name string, b *backEnd) {
	r.mu.Lock()
	defer r.mu.Unlock()
	b.users--
	r.closeIfUnused(name, b)
}

// closeIfUnused lets the turns on a replaced back end finish first.
func (r *Roster) closeIfUnused(name string, b *backEnd) {
	if _, open := r.backEnds[b]; open && b.users == 0 && b != r.latest[name] {
		delete(r.backEnds, b)
		r.closing.Go(func() { _ = b.Close() })
	}
}

// member is the agent.Agent that goes by a name.
type member struct {
	roster *Roster
	name   string
}

func (m member) Models(ctx context.Context) ([]agent.Model, error) {
	b, _, err := m.roster.acquire(m.name)
	if err != nil {
		return nil, err
	}
	defer m.roster.release(m.name, b)
	return b.Models(ctx)
}

func (m member) Run(ctx context.Context, turn agent.Turn, report func(agent.Event)) (string, error) {
	b, model, err := m.roster.acquire(m.name)
	if err != nil {
		return "", err
	}
	defer m.roster.release(m.name, b)
	if turn.Model == "" {
		turn.Model = model
	}
	return b.Run(ctx, turn, report)
}

func (member) Close() error { return nil }
