package engine_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"baton/backend/engine"
	"baton/backend/workflow"
)

// TestMain seeds the properties. To explore, pass -rapid.seed=0 -rapid.checks=100000.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "400", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func chance(t *rapid.T, oneIn int) bool { return rapid.IntRange(1, oneIn).Draw(t, "chance") == oneIn }

func oneOf[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

// drawGraph draws forward edges at random, and closing edges wherever a node dominates another.
func drawGraph(t *rapid.T, size int, subs map[string]string) (edges []string, keys nodes) {
	ids, keys := []string{"start"}, nodes{}
	for i := range rapid.IntRange(1, size).Draw(t, "nodes") {
		ids = append(ids, fmt.Sprint("n", i))
		keys[ids[i+1]] = drawNode(t, subs)
	}
	ids = append(ids, "end")
	edge := func(from, to string, closing bool) {
		edge := from + ">" + to + " "
		if from != "start" && chance(t, 2) {
			conditions := []string{`"true"`, `"false"`, `'string(output) contains "yes"'`, `'string(output) contains "no"'`}
			if strings.HasPrefix(keys[from], check) {
				conditions = []string{"passed", `"!passed"`}
			}
			edge += "when: " + oneOf(t, conditions...) + ", "
		}
		if chance(t, 8) {
			edge += "review: true, "
		}
		if closing {
			edge += fmt.Sprint("max_iterations: ", rapid.IntRange(1, 3).Draw(t, "rounds"))
		}
		edges = append(edges, edge)
	}
	dominators := map[string][]string{"start": nil}
	for i, id := range ids[1:] {
		before := rapid.SliceOfNDistinct(rapid.IntRange(0, i), 1, min(i+1, 3), rapid.ID).Draw(t, "predecessors")
		common := slices.Clone(dominators[ids[i-before[0]]])
		for _, back := range before {
			edge(ids[i-back], id, false)
			common = slices.DeleteFunc(common, func(d string) bool { return !slices.Contains(dominators[ids[i-back]], d) })
		}
		dominators[id] = slices.Concat(common, []string{id})
		for _, head := range dominators[id] {
			if id != "end" && chance(t, 4) {
				edge(id, head, true)
			}
		}
	}
	return edges, keys
}

func drawNode(t *rapid.T, subs map[string]string) string {
	kinds := []string{reader, reader, check, "type: agent, identity: Writer, role: Write., retries: 1, budget: 50, on_failure: " + oneOf(t, "wait", "skip", "fail"), task,
		"type: map, concurrency: 1, over: '[1, 2]', each: {" + reader + ", review: " + oneOf(t, "false", "true") + "}",
		`type: map, over: '["a", "a/b", "c"]', writes: item, reads: '"c"', each: {` + reader + "}",
		reader + `, with: '{n: 1}', only_if: '` + oneOf(t, "true", "false") + "'", check + ", on_failure: wait"}
	if subs != nil {
		kinds = append(kinds, "type: subworkflow, workflow: inner")
	}
	return oneOf(t, kinds...) + oneOf(t, "", "", "", "", ", review: true", ", enabled: false", ", review: {timeout: 1h, on_timeout: reject}", ", routing: human", ", routing: condition")
}

func drawFlow(t *rapid.T) *workflow.Workflow {
	edges, keys := drawGraph(t, 3, nil)
	subs := map[string]string{"inner": source(edges, keys, "")}
	edges, keys = drawGraph(t, 7, subs)
	text := source(edges, keys, fmt.Sprint("budget: 400\nconcurrency: ", rapid.IntRange(1, 3).Draw(t, "concurrency"), "\ncarry_counts: ", chance(t, 2)))
	flow, problems := workflow.Load(workflow.Source{Key: "test", Text: []byte(text)}, func(workflow.Source, string) (workflow.Source, error) {
		return workflow.Source{Key: "inner", Text: []byte(subs["inner"])}, nil
	})
	if len(problems) > 0 {
		t.Skip(problems[0].Message) // such as human routing with one edge
	}
	t.Log(text, subs["inner"])
	return flow
}

// chaos plays agents, a person and crashes at random, and checks every effect as it comes.
type chaos struct {
	*world
	t *rapid.T

	checked  int
	shadow   map[string]engine.Status // each node's status, as of the effect being checked
	latest   map[engine.Ref]int       // each artifact's newest version
	keys     map[engine.Key]bool
	halted   map[int]bool
	visits   map[string]int
	meddling int // how many more times a person may send work round again, or a crash may strike
	meddled  bool
}

func play(t *rapid.T, flow *workflow.Workflow, started engine.Started) *chaos {
	c := &chaos{
		world: begin(t, flow, started), t: t, meddling: rapid.IntRange(0, 12).Draw(t, "meddling"), meddled: started.Legacy != nil,
		shadow: map[string]engine.Status{}, latest: map[engine.Ref]int{}, keys: map[engine.Key]bool{}, halted: map[int]bool{}, visits: map[string]int{},
	}
	for steps := 0; ; steps++ {
		c.check()
		if c.state.Status().Ended() {
			return c
		}
		if steps > 3000 { // nested loops multiply their rounds
			c.control(engine.Stop)
		}
		c.move()
	}
}

func (c *chaos) meddle(oneIn int) bool {
	if c.meddling == 0 || !chance(c.t, oneIn) {
		return false
	}
	c.meddling--
	return true
}

func (c *chaos) move() {
	switch {
	case c.meddle(24):
		c.crash()
	case c.meddle(25):
		c.control(oneOf(c.t, engine.Pause, engine.Step, engine.Resume, engine.Stop))
	case len(c.live) > 0 && (len(c.open) == 0 || chance(c.t, 2)):
		c.work(oneOf(c.t, c.live...))
	case len(c.state.Sleeps()) > 0:
		c.apply(engine.Woke{Attempt: c.state.Sleeps()[0].Attempt})
	case len(c.open) > 0:
		c.judge(oneOf(c.t, c.open...))
	default:
		c.is(engine.Paused).control(engine.Resume) // otherwise it would be stuck, with nobody asked
	}
}

// crash rebuilds the state from the log, as a new driver does.
func (c *chaos) crash() {
	c.replay()
	for _, number := range c.state.Live() {
		c.apply(engine.Finished{Attempt: number, Failure: &engine.Failure{Cause: engine.CauseInterrupted}})
	}
}

func (c *chaos) replay() {
	replayed := engine.New(c.flow)
	var effects []engine.Effect
	for _, event := range c.log {
		effects = append(effects, replayed.Apply(event)...)
	}
	require.Equal(c.t, c.effects, effects)
	require.Equal(c.t, c.state.Status(), replayed.Status())
	c.state = replayed
}

func (c *chaos) work(start engine.Start) {
	finished := engine.Finished{Attempt: start.Number, Result: output(oneOf(c.t, "yes", "no"))}
	switch {
	case c.halted[start.Number] && !chance(c.t, 4):
		finished.Result, finished.Failure = nil, &engine.Failure{Cause: engine.CauseHalted}
	case start.Node.Type == workflow.Check:
		finished.Result.Exit = &workflow.Exit{Code: oneOf(c.t, 0, 0, 1)}
	case c.meddle(6):
		c.apply(oneOf[engine.Event](c.t,
			engine.Spent{Attempt: start.Number, Tokens: workflow.Tokens{Input: oneOf[int64](c.t, 60, 500)}},
			engine.Asked{Attempt: start.Number, Question: c.meddling, Text: "Well?"},
			engine.Retracted{Attempt: start.Number, Question: c.meddling + 1},
			engine.Told{Attempt: start.Number, Text: "Also."},
			engine.Connected{Attempt: start.Number, Session: "talk"}))
		return
	case c.meddle(5):
		cause := oneOf(c.t, engine.CauseError, engine.CauseContract, engine.CauseBusy, engine.CauseSetup, engine.CauseGuard, engine.CauseSessionLost, engine.CauseConflict)
		if finished.Failure = (&engine.Failure{Cause: cause}); cause != engine.CauseConflict {
			finished.Result = nil
		}
	}
	c.apply(finished)
}

func (c *chaos) judge(r engine.Review) {
	d := engine.Decided{Review: r.Number, Action: r.Actions[0], Reason: "because", Edit: output("yes or no")}
	if c.meddle(2) {
		d.Action, c.meddled = oneOf(c.t, r.Actions...), true
		if r.Timeout > 0 && chance(c.t, 3) {
			c.apply(engine.Expired{Review: r.Number})
			return
		}
	} else if r.Kind == engine.KindDeadEnd {
		c.meddled = true
		if !c.meddle(1) { // going on from a dead end can grant rounds for ever
			d.Action = workflow.Terminate
		}
	}
	if producers := c.state.Producers(r.Number); d.Action == workflow.Reject && len(producers) > 0 && chance(c.t, 2) {
		d.To = oneOf(c.t, producers...)
	}
	if d.Action == workflow.Accept && len(r.Choices) > 0 {
		d.Picked = []string{oneOf(c.t, r.Choices...).ID}
	}
	_, err := c.state.Vet(d)
	require.NoError(c.t, err, "every action that a review offers can be taken")
	c.apply(d)
}

func (c *chaos) check() {
	for _, effect := range c.effects[c.checked:] {
		switch e := effect.(type) {
		case engine.NodeMoved:
			c.shadow[e.Path] = e.Status
		case engine.Halt:
			c.halted[e.Attempt] = true
		case engine.ArtifactAdded:
			ref := engine.Ref{Path: e.Path, Name: e.Artifact.Name}
			require.Greater(c.t, e.Artifact.Version, c.latest[ref], "versions only count up")
			c.latest[ref] = e.Artifact.Version
		case engine.Start:
			c.checkStart(e)
		}
	}
	c.checked = len(c.effects)

	writers := slices.DeleteFunc(slices.Clone(c.live), func(s engine.Start) bool { return s.Node.Access.ReadOnly })
	require.LessOrEqual(c.t, len(writers), 1, "writers take turns")
	require.LessOrEqual(c.t, len(c.live), c.flow.Concurrency)
	switch status := c.state.Status(); {
	case status.Ended():
		require.Empty(c.t, c.live)
		require.Empty(c.t, c.open)
	case status == engine.Waiting:
		require.NotEmpty(c.t, c.open, "it waits, so somebody must have been asked")
	}
	if c.state.Status() == engine.Completed {
		require.Equal(c.t, engine.Completed, c.status["end"])
		for _, n := range c.flow.Nodes {
			require.Contains(c.t, []engine.Status{engine.Completed, engine.Skipped}, c.status[n.ID], "%s is left", n.ID)
		}
	}
}

func (c *chaos) checkStart(start engine.Start) {
	key := engine.Key{Path: start.Path, Visit: start.Visit, Try: start.Try}
	require.False(c.t, c.keys[key], "%v was commanded twice", key)
	c.keys[key] = true

	top, _, _ := strings.Cut(strings.ReplaceAll(start.Path, "[", "/"), "/")
	n := c.flow.Node(top)
	for _, e := range n.In {
		if e.Closes == nil {
			require.Contains(c.t, []engine.Status{engine.Completed, engine.Skipped}, c.shadow[e.From.ID], "%s ran before %s had settled", start.Path, e.From.ID)
		}
	}
	if c.meddled || top != start.Path {
		return
	}
	for _, input := range start.Inputs {
		head := n.Loop != nil && n.Loop.Head == n
		if latest := c.latest[engine.Ref{Path: input.From, Name: input.Artifact.Name}]; !head && !slices.ContainsFunc(c.flow.Nodes, disabled) {
			require.Equal(c.t, latest, input.Artifact.Version, "%s got a stale result of %s", start.Path, input.From)
		}
	}
	bound := 1
	for l := n.Loop; l != nil; l = l.Parent {
		rounds := 1
		for _, e := range l.Closing {
			rounds += e.MaxIterations - 1
		}
		bound *= rounds
	}
	require.LessOrEqual(c.t, start.Visit, bound, "%s passed its loops' bounds", start.Path)
}

func disabled(n *workflow.Node) bool { return n.Disabled || n.OnlyIf != nil }

func TestAnyExecutionEndsOrWaitsAndReplaysTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { play(t, drawFlow(t), request()).replay() })
}

func TestAnyEndedExecutionCanBeReworkedOrResumed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := play(t, drawFlow(t), request())
		for range 2 {
			started, _ := c.state.Remainder()
			target := ""
			if len(c.starts) > 0 && chance(t, 2) {
				var err error
				target = oneOf(t, c.starts...).Path
				if started, err = c.state.Rework(c.flow, target, "again"); err != nil {
					require.ErrorContains(t, err, "has no node") // it was inside something that a later round skipped
					return
				}
			}
			// A node that on_failure skipped is unfinished, although its execution completed.
			failed := slices.ContainsFunc(effectsOf[engine.AttemptEnded](c.effects), func(a engine.AttemptEnded) bool { return a.Status == engine.Failed })
			wasComplete := c.state.Status() == engine.Completed && !failed
			c = play(t, c.flow, started)
			c.replay()
			if wasComplete && target == "" {
				require.Empty(t, c.ran(), "finished work is never repeated")
			}
			if wasComplete && c.state.Status() == engine.Completed && target != "" && !strings.ContainsAny(target, "[/") {
				require.Contains(t, strings.Fields(c.ran()), target)
			}
		}
	})
}
