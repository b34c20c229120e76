// Package config owns config.yaml: the agents, the guards' thresholds and the prices. A person
// and the settings page edit the same file, so saving keeps what the person wrote around the values.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"baton/backend/artifact"
	"baton/backend/delivery"
	"baton/backend/guard"
	"baton/backend/projectdocs"
	"baton/backend/workflow"
)

const (
	fileName = "config.yaml"
	maxSize  = 1 << 20
	// maxWeight bounds the file with its aliases written out.
	maxWeight   = 4 * maxSize
	maxNamed    = 200 // of agents, and of teams
	maxProblems = 100

	builtInAgent = "dsh"
)

// The kinds of agents.
const (
	KindDSH = "dsh"
	KindACP = "acp"
)

// Config is the settings. The maps of one that Load or Defaults returned are never nil.
type Config struct {
	DefaultAgent string                   `json:"default_agent" yaml:"default_agent,omitempty"`
	Agents       map[string]Agent         `json:"agents"        yaml:"agents"`
	Guards       guard.Settings           `json:"guards"        yaml:"guards"`
	Currency     string                   `json:"currency"      yaml:"currency,omitempty"`
	Prices       map[string]Price         `json:"prices"        yaml:"prices"` // by model
	Teams        map[string]delivery.Team `json:"teams" yaml:"teams"`
	Budgets      Budgets                  `json:"budgets" yaml:"budgets,omitempty"`
	Retention    Retention                `json:"retention" yaml:"retention,omitempty"`

	Documents projectdocs.Budgets `json:"documents" yaml:"documents,omitempty"` // for projects that name none
}

// Budgets are in fresh tokens, for workflows that name none. Zero is the built-in default.
type Budgets struct {
	Execution int64 `json:"execution" yaml:"execution,omitempty"`
	Visit     int64 `json:"visit" yaml:"visit,omitempty"` // of one node, with its retries
}

// Retention says which ended executions are deleted. Zero keeps them all.
type Retention struct {
	Days       int `json:"days" yaml:"days,omitempty"`             // how long after its end one is kept
	Executions int `json:"executions" yaml:"executions,omitempty"` // how many of the latest are kept
}

// Agent says how to reach an agent.
type Agent struct {
	Kind    string   `json:"kind"              yaml:"kind"`
	Command []string `json:"command,omitempty" yaml:"command,omitempty,flow"`
	URL     string   `json:"url,omitempty"     yaml:"url,omitempty"` // of a DSH host that is already running
	Model   string   `json:"model,omitempty"   yaml:"model,omitempty"`
}

// Price is what a million tokens of each sort cost.
type Price struct {
	Input      float64 `json:"input"       yaml:"input,omitempty"`
	CacheRead  float64 `json:"cache_read"  yaml:"cache_read,omitempty"`
	CacheWrite float64 `json:"cache_write" yaml:"cache_write,omitempty"`
	Output     float64 `json:"output"      yaml:"output,omitempty"`
}

// Cost returns what these tokens cost.
func (p Price) Cost(t workflow.Tokens) float64 {
	return (p.Input*float64(t.Input) + p.CacheRead*float64(t.CacheRead) +
		p.CacheWrite*float64(t.CacheWrite) + p.Output*float64(t.Output)) / 1e6
}

// Defaults returns the settings of someone who has no file.
func Defaults() Config {
	return Config{
		DefaultAgent: builtInAgent,
		Agents:       map[string]Agent{},
		Guards:       guard.Defaults(),
		Currency:     "USD",
		Prices:       map[string]Price{},
		Teams:        map[string]delivery.Team{},
	}
}

// Invalid is a refusal of settings, with everything that is wrong with them.
type Invalid struct { //nolint:errname // reads as config.Invalid
	Path     string // empty when the fault is in the settings given to Save
	Problems []Problem
}

// Problem is one thing that is wrong.
type Problem struct {
	Line    int // zero if it has none
	Message string
}

func (e *Invalid) Error() string {
	lines := make([]string, len(e.Problems))
	for i, problem := range e.Problems {
		switch {
		case e.Path == "":
			lines[i] = problem.Message
		case problem.Line == 0:
			lines[i] = e.Path + ": " + problem.Message
		default:
			lines[i] = fmt.Sprintf("%s:%d: %s", e.Path, problem.Line, problem.Message)
		}
	}
	return strings.Join(lines, "\n")
}

// Load reads config.yaml in dir. What the file leaves out has its default, and so has everything
// if there is no file. A file that cannot be accepted gives an *Invalid.
func Load(dir string) (Config, error) {
	found, err := read(filepath.Join(dir, fileName))
	if err != nil {
		return Config{}, err
	}
	return found.config, nil
}

func read(path string) (*file, error) {
	refuse := func(message string) error { return &Invalid{path, []Problem{{Message: message}}} }
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &file{config: Defaults()}, nil
	}
	if err == nil && (!info.Mode().IsRegular() || info.Size() > maxSize) {
		return nil, refuse("this is not a file of at most 1 MiB; move it away to start from the defaults")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the settings: %w", err)
	}
	text, ok := artifact.Decode(data)
	if !ok {
		return nil, refuse("the file is not UTF-8 text; save it again as UTF-8")
	}
	found := parse(artifact.PlainLines(text))
	if len(found.problems) > 0 {
		return nil, &Invalid{path, found.problems[:min(len(found.problems), maxProblems)]}
	}
	return found, nil
}
