package engine_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"baton/backend/engine"
	"baton/backend/workflow"
)

// world stands in for the runner: it keeps what the engine commands, and lets a test answer.
type world struct {
	t     require.TestingT
	flow  *workflow.Workflow
	state *engine.State

	log     []engine.Event
	effects []engine.Effect
	starts  []engine.Start
	live    []engine.Start
	sleeps  []engine.Sleep
	open    []engine.Review
	status  map[string]engine.Status
}

// load builds a workflow from its edges, each "from>to" and then any further keys, and its nodes.
// A node that only an edge names is an agent that reads. subs are the texts of subworkflows.
func load(t require.TestingT, edges []string, nodes map[string]string, top string, subs map[string]string) *workflow.Workflow {
	text := source(edges, nodes, top)
	flow, problems := workflow.Load(workflow.Source{Key: "test", Text: []byte(text)}, func(_ workflow.Source, ref string) (workflow.Source, error) {
		return workflow.Source{Key: ref, Text: []byte(subs[ref])}, nil
	})
	require.Empty(t, problems, text)
	return flow
}

const reader = "type: agent, identity: Worker, role: Work., access: read"

func source(edges []string, nodes map[string]string, top string) string {
	var ids []string
	var edgeLines, nodeLines strings.Builder
	for _, edge := range edges {
		ends, keys, _ := strings.Cut(edge, " ")
		from, to, _ := strings.Cut(ends, ">")
		fmt.Fprintf(&edgeLines, "  - {from: %s, to: %s, %s}\n", from, to, keys)
		for _, id := range []string{from, to} {
			if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	for _, id := range ids {
		keys := nodes[id]
		switch {
		case id == "start" || id == "end":
			keys = "type: " + id + ", " + keys
		case !strings.HasPrefix(keys, "type:"):
			keys = reader + ", " + keys
		}
		fmt.Fprintf(&nodeLines, "  %s: {%s}\n", id, keys)
	}
	return fmt.Sprintf("baton: 1\nname: Test\n%s\nnodes:\n%sedges:\n%s", top, nodeLines.String(), edgeLines.String())
}

func text(name, content string) workflow.Artifact {
	return workflow.Artifact{Name: name, Kind: workflow.KindText, Text: content}
}

func output(content string) *workflow.Result {
	return &workflow.Result{Artifacts: []workflow.Artifact{text(workflow.OutputName, content)}}
}

func begin(t require.TestingT, flow *workflow.Workflow, started engine.Started) *world {
	w := &world{t: t, flow: flow, state: engine.New(flow), status: map[string]engine.Status{}}
	w.apply(started)
	return w
}

func request() engine.Started { return engine.Started{Given: output("the request").Artifacts} }

type nodes = map[string]string

func run(t require.TestingT, keys nodes, edges ...string) *world {
	return begin(t, load(t, edges, keys, keys[""], nil), request())
}

func (w *world) apply(event engine.Event) []engine.Effect {
	effects := w.state.Apply(event)
	w.log, w.effects = append(w.log, event), append(w.effects, effects...)
	if woke, ok := event.(engine.Woke); ok {
		w.sleeps = slices.DeleteFunc(w.sleeps, func(s engine.Sleep) bool { return s.Attempt == woke.Attempt })
	}
	for _, effect := range effects {
		switch e := effect.(type) {
		case engine.Start:
			w.starts, w.live = append(w.starts, e), append(w.live, e)
		case engine.AttemptEnded:
			w.live = slices.DeleteFunc(w.live, func(s engine.Start) bool { return s.Number == e.Attempt })
		case engine.Sleep:
			w.sleeps = append(w.sleeps, e)
		case engine.ReviewOpened:
			w.open = append(w.open, e.Review)
		case engine.ReviewClosed:
			w.open = slices.DeleteFunc(w.open, func(r engine.Review) bool { return r.Number == e.Review })
		case engine.NodeMoved:
			w.status[e.Path] = e.Status
		}
	}
	return effects
}

func paths(starts []engine.Start) string {
	names := make([]string, len(starts))
	for i, start := range starts {
		names[i] = start.Path
	}
	return strings.Join(names, " ")
}

// ran is every attempt so far, in starting order.
func (w *world) ran() string { return paths(w.starts) }

func (w *world) running() string { return paths(w.live) }

func (w *world) attempt(path string) engine.Start {
	at := slices.IndexFunc(w.live, func(s engine.Start) bool { return s.Path == path })
	require.GreaterOrEqual(w.t, at, 0, "%s is not running; these are: %s", path, w.running())
	return w.live[at]
}

// inputs are those of a live attempt, as name=text.
func (w *world) inputs(path string) string {
	var inputs []string
	for _, input := range w.attempt(path).Inputs {
		inputs = append(inputs, input.Name+"="+input.Artifact.Text)
	}
	return strings.Join(inputs, " ")
}

func (w *world) give(path string, result *workflow.Result) *world {
	w.apply(engine.Finished{Attempt: w.attempt(path).Number, Result: result})
	return w
}

// finish has attempts succeed, each with its path and visit as its output.
func (w *world) finish(paths ...string) *world {
	for _, path := range paths {
		w.exit(path, 0)
	}
	return w
}

func (w *world) exit(path string, code int) *world {
	start := w.attempt(path)
	result := output(fmt.Sprint(path, start.Visit))
	if start.Node.Type == workflow.Check {
		result.Exit = &workflow.Exit{Code: code}
	}
	return w.give(path, result)
}

func (w *world) json(path, document string) *world {
	result := output(document)
	result.Artifacts[0].Kind = workflow.KindJSON
	return w.give(path, result)
}

func (w *world) fail(path string, cause engine.Cause) *world {
	w.apply(engine.Finished{Attempt: w.attempt(path).Number, Failure: &engine.Failure{Cause: cause, Message: "it broke", Guard: "stall"}})
	return w
}

func (w *world) spend(tokens workflow.Tokens) []engine.Effect {
	return w.apply(engine.Spent{Attempt: w.live[0].Number, Tokens: tokens})
}

func (w *world) wake() *world {
	require.NotEmpty(w.t, w.sleeps)
	w.apply(engine.Woke{Attempt: w.sleeps[0].Attempt})
	return w
}

func (w *world) control(control engine.Control) *world {
	w.apply(engine.Controlled{Control: control})
	return w
}

func (w *world) review(path string) engine.Review {
	at := slices.IndexFunc(w.open, func(r engine.Review) bool { return r.Path == path })
	require.GreaterOrEqual(w.t, at, 0, "no review waits at %s; these do: %v", path, w.open)
	return w.open[at]
}

func (w *world) decide(path string, d engine.Decided) *world {
	d.Review = w.review(path).Number
	d, err := w.state.Vet(d)
	require.NoError(w.t, err)
	w.apply(d)
	return w
}

func (w *world) refusal(path string, d engine.Decided) error {
	d.Review = w.review(path).Number
	_, err := w.state.Vet(d)
	require.Empty(w.t, w.apply(d), "a refused decision must change nothing")
	return err
}

func (w *world) accept(path string) *world {
	return w.decide(path, engine.Decided{Action: workflow.Accept})
}

func (w *world) reject(path, reason string) *world {
	return w.decide(path, engine.Decided{Action: workflow.Reject, Reason: reason})
}

func (w *world) is(status engine.Status) *world {
	require.Equal(w.t, status, w.state.Status(), "running: %s; waiting: %v", w.running(), w.open)
	return w
}

func (w *world) rework(path, reason string) *world {
	started, err := w.state.Rework(w.flow, path, reason)
	require.NoError(w.t, err)
	return begin(w.t, w.flow, started)
}

func effectsOf[E engine.Effect](effects []engine.Effect) []E {
	var found []E
	for _, effect := range effects {
		if e, ok := effect.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

const (
	check = "type: check, run: make test, access: read"
	task  = "type: human_task, instructions: Look."
)
