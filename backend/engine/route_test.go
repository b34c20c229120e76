package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/engine"
	"baton/backend/workflow"
)

func TestJoins(t *testing.T) {
	uneven := []string{"start>a", "a>b", "b>join", "start>c", "c>join", "join>end"}
	for name, order := range map[string][]string{"ShortBranchFirst": {"c", "a", "b"}, "LongBranchFirst": {"a", "b", "c"}} {
		t.Run("RunsOnceWithBothInputs/"+name, func(t *testing.T) {
			w := run(t, nil, uneven...).finish(order[:2]...)
			require.NotContains(t, w.ran(), "join")
			require.Equal(t, "b=b1 c=c1", w.finish(order[2]).inputs("join"))
			require.Equal(t, "a c b join", w.finish("join").is(engine.Completed).ran())
		})
	}
	t.Run("RunsOnWhatWasTaken", func(t *testing.T) {
		w := run(t, nodes{"c": check}, "start>c", "c>yes when: passed", `c>no when: "!passed"`, "no>after", "yes>join", "after>join", "join>end")
		require.Equal(t, "yes=yes1", w.finish("c", "yes").inputs("join"))
		require.Equal(t, engine.Skipped, w.status["after"])
		w.finish("join").is(engine.Completed)
	})
	t.Run("WaitsForAPersonShortOfEnd", func(t *testing.T) {
		w := run(t, nodes{"c": check}, "start>c", "c>end when: passed", `c>sink when: "!passed"`).exit("c", 1).finish("sink").is(engine.Waiting)
		require.Equal(t, engine.KindDeadEnd, w.review("sink").Kind)
		w.accept("sink").is(engine.Completed)
	})
	t.Run("EndWaitsForWhatIsLeft", func(t *testing.T) {
		run(t, nil, "start>a", "a>end", "start>sink").finish("a").is(engine.Running).finish("sink").is(engine.Completed)
	})
	t.Run("ADisabledNodePassesItsInputsThrough", func(t *testing.T) {
		w := run(t, nodes{"b": "enabled: false"}, "start>a", "a>b", "b>c", "c>end")
		require.Equal(t, "a=a1", w.finish("a").inputs("c"))
	})
}

func TestRouting(t *testing.T) {
	t.Run("StaticTakesEveryEdgeThatHolds", func(t *testing.T) {
		w := run(t, nodes{"a": "format: json"}, "start>a", "a>x when: output.n > 1", "a>y when: output.n > 2", "a>z when: output.n > 9", "x>end", "y>end", "z>end")
		require.Equal(t, "x y", w.json("a", `{"n": 3}`).running())
	})
	t.Run("ConditionTakesTheFirst", func(t *testing.T) {
		w := run(t, nodes{"a": "format: json, routing: condition"}, "start>a", "a>x when: output.n > 1", "a>y when: output.n > 2", "x>end", "y>end")
		require.Equal(t, "x", w.json("a", `{"n": 3}`).running())
	})
	t.Run("AnAgentNamesItsRoute", func(t *testing.T) {
		w := run(t, nodes{"a": "routing: agent"}, "start>a", "a>x route: left", "a>y route: right", "x>end", "y>end")
		result := output("done")
		result.Route = "right"
		require.Equal(t, "y", w.give("a", result).running())
	})
	t.Run("APersonPicksTheRoute", func(t *testing.T) {
		w := run(t, nodes{"a": "routing: human"}, "start>a", "a>x route: left", "a>y route: right", "x>end", "y>end").finish("a").is(engine.Waiting)
		require.ErrorContains(t, w.refusal("a", engine.Decided{Action: workflow.Accept}), "left, right")
		require.Equal(t, "y", w.decide("a", engine.Decided{Action: workflow.Accept, To: "right"}).running())
	})
	t.Run("AConditionReadsAnEarlierNode", func(t *testing.T) {
		w := run(t, nil, "start>a", "a>b", `b>x when: 'nodes.a.output == "a1"'`, `b>y when: 'nodes.a.output != "a1"'`, "x>end", "y>end")
		require.Equal(t, "x", w.finish("a", "b").running())
	})
	t.Run("NoEdgeToTakeWaitsForAPerson", func(t *testing.T) {
		w := run(t, nodes{"c": check}, "start>c", "c>a when: passed", "a>end").exit("c", 1).is(engine.Waiting)
		require.Equal(t, "a", w.accept("c").running())
	})
	t.Run("AConditionThatCannotBeWorkedOutWaitsForAPerson", func(t *testing.T) {
		w := run(t, nodes{"a": "format: json"}, "start>a", "a>end when: output.score > 1").json("a", `{}`).is(engine.Waiting)
		require.Contains(t, w.review("a").Message, "could not be worked out")
	})
	t.Run("AFailedCheckTakesOnlyConditions", func(t *testing.T) {
		w := run(t, nodes{"c": check}, "start>c", "c>always", `c>fix when: "!passed"`, "always>end", "fix>end")
		require.Equal(t, "fix", w.exit("c", 2).running())
	})
	t.Run("AFailedCheckWithNoConditionFailsAndHaltsTheRest", func(t *testing.T) {
		w := run(t, nodes{"c": check}, "start>c", "start>a", "c>end", "a>end").exit("c", 2)
		require.Equal(t, []engine.Halt{{Attempt: 2}}, effectsOf[engine.Halt](w.effects))
		w.is(engine.Running).fail("a", engine.CauseHalted).is(engine.Failed)
		require.Contains(t, w.state.Reason(), "exit code 2")
	})
	t.Run("EdgesSelectAndRenameArtifacts", func(t *testing.T) {
		flow := load(t, []string{"start>a artifacts: [tone], mapping: {topic: subject}", "a>b mapping: {draft: output}", "b>c artifacts: []", "c>end"},
			nil, "inputs: {subject: {type: text}, tone: {type: text}, other: {type: text}}", nil)
		w := begin(t, flow, engine.Started{Given: append(request().Given, text("subject", "cats"), text("tone", "dry"), text("other", "x"))})
		require.Equal(t, "topic=cats tone=dry", w.inputs("a"))
		require.Equal(t, "draft=a1", w.finish("a").inputs("b"))
		require.Empty(t, w.finish("b").inputs("c"))
		require.Equal(t, "the request", w.attempt("c").Request)
	})
}

func TestConcurrency(t *testing.T) {
	fan := []string{"start>a", "start>b", "start>c", "a>end", "b>end", "c>end"}
	t.Run("KeepsToTheLimit", func(t *testing.T) {
		w := run(t, nodes{"": "concurrency: 2"}, fan...)
		require.Equal(t, "a b", w.running())
		require.Equal(t, "a c", w.finish("b").running())
	})
	t.Run("WritersTakeTurnsWhileReadersRun", func(t *testing.T) {
		const writer = "type: agent, identity: Writer, role: Write."
		w := run(t, nodes{"a": writer, "b": writer}, fan...)
		require.Equal(t, "a c", w.running())
		require.Equal(t, "c b", w.finish("a").running())
	})
	t.Run("AGateAndABackoffHoldNoSlot", func(t *testing.T) {
		w := run(t, nodes{"": "concurrency: 1", "a": "review: true"}, fan...)
		require.Equal(t, "c", w.finish("a").fail("b", engine.CauseError).running())
	})
}

func TestControl(t *testing.T) {
	chain := []string{"start>a", "a>b", "b>c", "c>end"}
	t.Run("APauseLetsTheRunningAttemptFinish", func(t *testing.T) {
		w := run(t, nil, chain...).control(engine.Pause).is(engine.Running).finish("a").is(engine.Paused)
		require.Equal(t, "b", w.control(engine.Resume).running())
	})
	t.Run("AStepRunsOneAttempt", func(t *testing.T) {
		w := run(t, nil, chain...).control(engine.Pause).finish("a").control(engine.Step).finish("b").is(engine.Paused)
		require.Equal(t, "a b", w.ran())
		w.control(engine.Resume).finish("c").is(engine.Completed)
	})
	t.Run("AStopWhilePausedEnds", func(t *testing.T) {
		run(t, nil, chain...).control(engine.Pause).finish("a").control(engine.Stop).is(engine.Stopped)
	})
	t.Run("AnEndedExecutionNeverChanges", func(t *testing.T) {
		w := run(t, nil, chain...).control(engine.Stop).fail("a", engine.CauseHalted).is(engine.Stopped)
		require.Empty(t, w.apply(engine.Controlled{Control: engine.Resume}))
	})
}
