package builder

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"baton/backend/agent"
	"baton/backend/agent/rehearsal"
	"baton/backend/contract"
	"baton/backend/engine"
	"baton/backend/workflow"
)

const (
	dryRunPatience = 30 * time.Second
	spareSteps     = 10_000 // for loops and maps, which multiply
	stepsPerNode   = 10
	maxListed      = 200 // of each list in a trace
	maxDetours     = 3   // at one node, after which a loop that placeholders cannot leave is given up
)

// Trace is where a dry run went.
type Trace struct {
	ReachedEnd bool     `json:"reached_end"`
	Attempts   int      `json:"attempts"`
	Ran        []string `json:"ran"`     // the nodes, in the order of their first ends
	Reviews    []Pause  `json:"reviews"` // where a real execution would wait for a person
	NotTaken   []Branch `json:"branches_not_taken"`
	Omitted    int      `json:"omitted,omitempty"` // from those lists, which are cut
}

// Pause is a review that the dry run passed.
type Pause struct {
	Node string `json:"node"`
	Kind string `json:"kind"`
}

// Branch is an edge that was never taken although its source ran.
type Branch struct {
	Edge    string   `json:"edge"`
	When    string   `json:"when,omitempty"`
	Route   string   `json:"route,omitempty"`
	Skipped []string `json:"skipped,omitempty"` // the nodes after it that never ran
}

// dryRun drives the real engine with a rehearsal's stand-ins, in memory.
type dryRun struct {
	Trace
	flow     *workflow.Workflow
	findings *Findings
	scratch  string
	state    *engine.State
	events   []engine.Event
	results  map[*workflow.Node]workflow.Result
	nodes    map[string]*workflow.Node // by path
	paths    map[*workflow.Node]string // of the nodes that ran
	failed   *workflow.Node
	order    []*workflow.Node
	taken    map[*workflow.Edge]bool
	paused   map[Pause]bool
	detours  map[string]int // by path: how often it was sent on where placeholders led nowhere
}

// DryRun rehearses a valid workflow, passing every review, and adds to the findings. It writes only
// the files of contracts, under scratch.
func DryRun(ctx context.Context, flow *workflow.Workflow, given []workflow.Artifact, scratch string, findings *Findings) (Trace, error) {
	d := &dryRun{
		flow: flow, findings: findings, scratch: scratch, state: engine.New(flow), events: []engine.Event{engine.Started{Given: given}},
		results: map[*workflow.Node]workflow.Result{}, nodes: map[string]*workflow.Node{}, paths: map[*workflow.Node]string{},
		taken: map[*workflow.Edge]bool{}, paused: map[Pause]bool{}, detours: map[string]int{},
		Trace: Trace{Ran: []string{}, Reviews: []Pause{}, NotTaken: []Branch{}},
	}
	deadline, steps := time.Now().Add(dryRunPatience), spareSteps
	flow.Walk(func(*workflow.Node) { steps += stepsPerNode })
	for ; len(d.events) > 0 && steps > 0 && time.Now().Before(deadline); steps-- {
		event := d.events[0]
		d.events = d.events[1:]
		for _, effect := range d.state.Apply(event) {
			d.carryOut(ctx, effect)
		}
		if err := ctx.Err(); err != nil {
			return Trace{}, err
		}
	}
	switch d.ReachedEnd = d.state.Status() == engine.Completed; {
	case len(d.events) > 0 && !d.state.Status().Ended():
		add(&findings.Unverifiable, "unfinished", "", "The dry run was cut off after %d attempts. Check that the bounds of its loops are meant to be so high.", d.Attempts)
	case d.failed != nil && mistyped.MatchString(strings.TrimSuffix(d.state.Reason(), ".")):
		d.judge(d.failed, d.state.Reason())
	case d.state.Status() == engine.Failed:
		add(&findings.Unverifiable, "unfinished", "", "With placeholders the execution fails: %s If that is for want of a run input, pass it in `inputs`.", d.state.Reason())
	}
	d.listBranches()
	d.Ran, d.Reviews, d.NotTaken = cut(d.Ran, &d.Omitted), cut(d.Reviews, &d.Omitted), cut(d.NotTaken, &d.Omitted)
	return d.Trace, nil
}

func cut[T any](list []T, omitted *int) []T {
	*omitted += max(len(list)-maxListed, 0)
	return list[:min(len(list), maxListed)]
}

func (d *dryRun) carryOut(ctx context.Context, effect engine.Effect) {
	switch e := effect.(type) {
	case engine.Start:
		d.Attempts++
		d.events = append(d.events, engine.Finished{Attempt: e.Number, Result: new(d.standIn(ctx, e))})
	case engine.ReviewOpened:
		d.events = append(d.events, d.decide(e.Review))
	case engine.NodeMoved:
		n := d.nodeAt(e.Path)
		if e.Status == engine.Failed {
			d.failed = cmp.Or(d.failed, n)
		}
		if e.Status != engine.Completed {
			return
		}
		if _, ran := d.paths[n]; !ran {
			d.paths[n], d.order, d.Ran = e.Path, append(d.order, n), append(d.Ran, e.Path)
		}
		for _, edge := range n.Out {
			d.taken[edge] = d.taken[edge] || slices.Contains(e.Taken, edge.Index)
		}
	}
}

// nodeAt finds a node by its path. What holds it has always moved before it.
func (d *dryRun) nodeAt(path string) *workflow.Node {
	n := cmp.Or(d.nodes[path], d.flow.Node(path))
	for at := len(path) - 1; n == nil && at > 0; at-- {
		switch outer := d.nodes[path[:at]]; {
		case outer == nil:
		case path[at] == '[' && outer.Each != nil:
			n = outer.Each
		case path[at] == '/' && outer.Sub != nil:
			n = outer.Sub.Node(path[at+1:])
		}
	}
	d.nodes[path] = n
	return n
}

func (d *dryRun) standIn(ctx context.Context, start engine.Start) workflow.Result {
	result, known := d.results[start.Node]
	switch {
	case known:
	case start.Node.Type == workflow.Check:
		result = rehearsal.Check()
	default:
		reply, err := rehearsal.New().Run(ctx, agent.Turn{Dir: d.scratch, Node: start.Node}, func(agent.Event) {})
		if err == nil {
			result, err = contract.Check(start.Node, contract.Work{Reply: reply, Dir: d.scratch, Changed: true, Written: func(string) bool { return true }})
		}
		if err != nil {
			add(&d.findings.Unverifiable, "no_placeholder", start.Node.ID,
				"No placeholder meets the contract of %s, so what reads its output is not verified: %v Check that the contract can be met, or give its schema `examples`.", start.Node.ID, err)
			result = workflow.Result{Artifacts: []workflow.Artifact{{Name: workflow.OutputName, Kind: contract.Format(start.Node), Text: reply}}}
		}
	}
	d.results[start.Node] = result
	result.Artifacts = slices.Clone(result.Artifacts) // the engine numbers them
	return result
}

// decide passes a review. Where placeholders have led nowhere, it says why and sends the work on.
func (d *dryRun) decide(review engine.Review) engine.Decided {
	n, _ := d.state.Subject(review.Number)
	const answer = "A placeholder, given by the dry run."
	decision := engine.Decided{Review: review.Number, Action: workflow.Accept, Reason: answer}
	if pause := (Pause{review.Path, string(review.Kind)}); review.Kind == engine.KindDeadEnd || review.Kind == engine.KindTrouble {
		d.judge(n, review.Message)
		d.detours[review.Path]++
	} else if !d.paused[pause] {
		d.paused[pause], d.Reviews = true, append(d.Reviews, pause)
	}
	if len(review.Choices) > 0 {
		decision.Picked = []string{forward(n, review.Choices)}
	}
	if !slices.Contains(review.Actions, workflow.Accept) {
		output := workflow.Artifact{Name: workflow.OutputName, Kind: workflow.KindMarkdown, Text: answer}
		if _, result := d.state.Subject(review.Number); result != nil {
			output = result.Output()
		} else if n.Type == workflow.Map {
			output.Kind, output.Text = workflow.KindJSON, "[]"
		}
		decision.Action, decision.Edit = workflow.Edit, &workflow.Result{Artifacts: []workflow.Artifact{output}}
	}
	if _, err := d.state.Vet(decision); err != nil || d.detours[review.Path] > maxDetours {
		return engine.Decided{Review: review.Number, Action: workflow.Terminate}
	}
	return decision
}

// forward picks the first choice that does not go back.
func forward(n *workflow.Node, choices []engine.Choice) string {
	return choices[max(0, slices.IndexFunc(choices, func(choice engine.Choice) bool {
		return !slices.ContainsFunc(n.Out, func(e *workflow.Edge) bool { return e.Closes != nil && cmp.Or(e.Route, e.To.ID) == choice.ID })
	}))].ID
}

var (
	// mistyped matches the failures of an expression that other values of the same types would meet too.
	mistyped = regexp.MustCompile(`invalid operation: \S+ \S+ \S+$|mismatched types|interface conversion|cannot fetch|invalid argument for|not true or false|does not give (a list|an object)|must be text or a number`)
	// failed matches any failure of an expression.
	failed = regexp.MustCompile(`could not be worked out|cannot start`)
)

// judge tells a wrong binding from one that only the placeholders keep from working.
func (d *dryRun) judge(n *workflow.Node, message string) {
	cause := strings.TrimSuffix(message, ".")
	top := d.flow.Node(n.ID) == n
	explained := top && slices.ContainsFunc(d.findings.Unverifiable, func(f Finding) bool {
		return f.Code == "unverifiable" && strings.Contains(f.Message, quoted(cause)+"`") && f.Node == n.ID
	})
	// After a detour, or a placeholder that broke its contract, the values are not ones that a real run would have.
	trusted := top && len(d.detours) == 0 && !slices.ContainsFunc(d.findings.Unverifiable, func(f Finding) bool { return f.Code == "no_placeholder" })
	switch {
	case explained:
	case trusted && mistyped.MatchString(cause):
		add(&d.findings.Problems, "wrong_binding", n.ID, "%s. Make the expression fit the type of what it reads. The output of a node that was skipped is nil, which `?.` and `??` allow for.", cause)
	case failed.MatchString(cause) || mistyped.MatchString(cause):
		add(&d.findings.Unverifiable, "unverifiable", n.ID, "With placeholders: %s. Real values may well work, so this does not block a save.", cause)
	default:
		add(&d.findings.Warnings, "dead_end", n.ID, "With placeholders: %s. A real execution would then wait for a person. If that is not meant, add an edge for this case.", cause)
	}
}

// quoted is the expression that a message quotes, or "".
func quoted(message string) string {
	if parts := strings.Split(message, "`"); len(parts) > 2 {
		return parts[1]
	}
	return ""
}

func (d *dryRun) listBranches() {
	listed := map[*workflow.Node]bool{}
	for _, n := range d.order {
		prefix, namer := strings.TrimSuffix(d.paths[n], n.ID), workflow.EdgeNamer{}
		for _, e := range n.Out {
			if name := namer.Next(n.ID, e.To.ID); !d.taken[e] {
				branch := Branch{Edge: prefix + name, When: e.When.String(), Route: e.Route}
				for queue := []*workflow.Node{e.To}; len(queue) > 0; queue = queue[1:] {
					if _, ran := d.paths[queue[0]]; !ran && !listed[queue[0]] {
						listed[queue[0]], branch.Skipped = true, append(branch.Skipped, fmt.Sprint(prefix, queue[0].ID))
						for _, next := range queue[0].Out {
							queue = append(queue, next.To)
						}
					}
				}
				branch.Skipped = cut(branch.Skipped, &d.Omitted)
				d.NotTaken = append(d.NotTaken, branch)
			}
		}
	}
}
