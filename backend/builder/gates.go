package builder

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"baton/backend/agent"
	"baton/backend/workflow"
)

// listPatience is how long an agent may take to list its models, which it must be started for.
const listPatience = 20 * time.Second

// Finding is something to say about a workflow.
type Finding struct {
	Code    string `json:"code"`
	Message string `json:"message"` // the cause, then the remedy
	Node    string `json:"node,omitempty"`
	Source  string `json:"source,omitempty"` // the line that it is about, as an agent sees no line numbers
}

// Findings are sorted by what follows from them. Only problems block a save.
type Findings struct {
	Problems     []Finding `json:"problems"`
	Unverifiable []Finding `json:"unverifiable,omitempty"`
	Warnings     []Finding `json:"warnings,omitempty"`
	NotChecked   []Finding `json:"not_checked,omitempty"` // a list that they depend on was unreachable
}

const codeCannotRun = "cannot_run_here"

// CannotRun says why an execution would be refused on this machine, or is "".
func (f Findings) CannotRun() string {
	for _, finding := range slices.Concat(f.Problems, f.Warnings) {
		if finding.Code != codeWritersQueue {
			return finding.Message
		}
	}
	return ""
}

const codeWritersQueue = "writers_queue"

func add(list *[]Finding, code, node, format string, args ...any) {
	if finding := (Finding{Code: code, Node: node, Message: fmt.Sprintf(format, args...)}); !slices.Contains(*list, finding) {
		*list = append(*list, finding)
	}
}

// Machine is what the gates ask of this computer. Its tests are the ones that starting an execution uses.
type Machine struct {
	Agents  func() (names []string, byDefault string, err error)
	Agent   func(name string) (agent.Agent, error) // fails for one that is not installed
	Command func(*workflow.Node) error             // fails for a check whose program is missing
}

// Gates check what workflows refer to. They ask the machine each thing once, so they are for one request.
type Gates struct {
	machine   Machine
	names     []string
	byDefault string
	unlisted  error
	rosters   map[string]*roster
	commands  map[string]error
}

// roster is what is known of one agent.
type roster struct {
	unavailable error
	models      func() ([]agent.Model, error)
}

// NewGates starts no agent. One is started only when its models are first needed.
func NewGates(ctx context.Context, machine Machine) *Gates {
	g := &Gates{machine: machine, rosters: map[string]*roster{}, commands: map[string]error{}}
	g.names, g.byDefault, g.unlisted = machine.Agents()
	for _, name := range g.names {
		worker, err := machine.Agent(name)
		g.rosters[name] = &roster{err, sync.OnceValues(func() ([]agent.Model, error) {
			if err != nil {
				return nil, err
			}
			ctx, cancel := context.WithTimeout(ctx, listPatience)
			defer cancel()
			return worker.Models(ctx)
		})}
	}
	return g
}

// Check returns the problems that loading a text gave, with everything that the gates find in its workflow.
func (g *Gates) Check(text []byte, flow *workflow.Workflow, problems []workflow.Problem) Findings {
	lines := strings.Split(string(text), "\n")
	findings := func(problems []workflow.Problem) []Finding {
		found := make([]Finding, len(problems))
		for i, p := range problems {
			found[i] = Finding{Code: p.Code, Message: p.Message, Node: p.Node}
			if p.Line > 1 && p.Line <= len(lines) {
				found[i].Source = fmt.Sprintf("%.200s", strings.TrimSpace(lines[p.Line-1]))
			}
		}
		return found
	}
	if flow == nil {
		return Findings{Problems: findings(problems)}
	}
	wrong, unverified := flow.CheckFields()
	f := Findings{Problems: findings(slices.Concat(problems, wrong)), Unverifiable: findings(unverified), Warnings: findings(flow.Hints())}
	flow.Walk(func(n *workflow.Node) { g.checkNode(&f, n) })
	return f
}

func (g *Gates) checkNode(f *Findings, n *workflow.Node) {
	switch {
	case n.Disabled:
	case n.Type == workflow.Agent:
		g.checkAgent(f, n)
	case n.Type == workflow.Check:
		if _, asked := g.commands[n.Run]; !asked {
			if g.commands[n.Run] = g.machine.Command(n); g.commands[n.Run] != nil {
				add(&f.Warnings, codeCannotRun, n.ID, "%v", g.commands[n.Run])
			}
		}
	}
}

func (g *Gates) checkAgent(f *Findings, n *workflow.Node) {
	name := cmp.Or(n.Agent, g.byDefault)
	listed := g.rosters[name]
	switch {
	case g.unlisted != nil:
		add(&f.NotChecked, "not_checked", "", "Agents and models were not checked, as the settings cannot be read: %v", g.unlisted)
		return
	case listed == nil:
		add(&f.Problems, "unknown_agent", n.ID, "%s names the agent %q, which is not set up here%s. Use %s, or leave `agent` out for the default.",
			n.ID, name, workflow.DidYouMean(name, g.names), strings.Join(g.names, ", "))
		return
	case listed.unavailable != nil:
		add(&f.Warnings, codeCannotRun, "", "%s", unavailable(name, listed.unavailable))
	}
	if n.Model == "" {
		return
	}
	switch models, err := listed.models(); {
	case err != nil:
		add(&f.NotChecked, "not_checked", "", "The model %q was not checked, as the agent %s could not list its models: %v", n.Model, name, err)
	case len(models) == 0:
		add(&f.NotChecked, "not_checked", "", "The model %q was not checked, as the agent %s lists no models. Leave `model` out unless the user asked for it.", n.Model, name)
	case !Offers(models, n.Model):
		ids := ModelIDs(models)
		add(&f.Problems, "unknown_model", n.ID, "%s names the model %q, which the agent %s does not offer%s. %sUse %s, or leave `model` out.",
			n.ID, n.Model, name, workflow.DidYouMean(n.Model, ids), g.ownerOf(n.Model), strings.Join(ids, ", "))
	}
}

func unavailable(name string, cause error) string {
	return fmt.Sprintf("The agent %s cannot run here: %v", name, cause)
}

// listAll has the agents list their models side by side, as each may take seconds to start.
func (g *Gates) listAll() {
	var listing sync.WaitGroup
	for _, listed := range g.rosters {
		listing.Go(func() { _, _ = listed.models() })
	}
	listing.Wait()
}

// ownerOf is a sentence about another agent that offers a model, or "".
func (g *Gates) ownerOf(model string) string {
	g.listAll()
	for _, name := range g.names {
		if models, _ := g.rosters[name].models(); len(models) > 0 && Offers(models, model) {
			return fmt.Sprintf("It belongs to the agent %s, so `agent: %[1]s` would go with it. ", name)
		}
	}
	return ""
}

// Offers reports whether an agent with these models may be asked for one. A name may be qualified
// by its provider, and an agent may list none: in both cases the agent itself will check.
func Offers(models []agent.Model, name string) bool {
	return len(models) == 0 || slices.ContainsFunc(models, func(m agent.Model) bool { return m.ID == name || strings.HasSuffix(name, "/"+m.ID) })
}

// ModelIDs lists the names by which a node asks for the models.
func ModelIDs(models []agent.Model) []string {
	ids := make([]string, len(models))
	for i, model := range models {
		ids[i] = model.ID
	}
	return ids
}
