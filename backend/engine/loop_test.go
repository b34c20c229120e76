package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/engine"
	"baton/backend/workflow"
)

var fixLoop = []string{"start>fix", "fix>test", `test>fix when: "!passed", max_iterations: 2`, "test>end when: passed"}

func TestLoops(t *testing.T) {
	checks := nodes{"test": check, "inner": check, "outer": check, "pick": check}

	t.Run("GoRoundUntilTheCheckPasses", func(t *testing.T) {
		w := run(t, checks, fixLoop...).finish("fix").exit("test", 1)
		require.Equal(t, "test=test1", w.inputs("fix"))
		require.Equal(t, [3]int{2, 2, 2}, [3]int{w.attempt("fix").Visit, w.attempt("fix").Round, w.attempt("fix").Rounds})
		w.finish("fix", "test").is(engine.Completed)
	})
	t.Run("AnUnconditionalLoopRunsItsRoundsAndExitsOnce", func(t *testing.T) {
		w := run(t, nil, "start>a", "a>b", "b>a", "b>after", "after>end").finish("a", "b", "a", "b", "a", "b")
		require.Equal(t, "b=b3", w.inputs("after"))
		require.Equal(t, "a b a b a b after", w.finish("after").is(engine.Completed).ran())
	})
	t.Run("ASelfLoop", func(t *testing.T) {
		require.Equal(t, "a a", run(t, nil, "start>a", "a>a max_iterations: 2", "a>end").finish("a", "a").is(engine.Completed).ran())
	})
	t.Run("WorkFoundWantingWaitsForAPerson", func(t *testing.T) {
		exhausted := func() *world {
			return run(t, checks, fixLoop...).finish("fix").exit("test", 1).finish("fix").exit("test", 1).is(engine.Waiting)
		}
		exhausted().accept("test").is(engine.Completed)
		exhausted().decide("test", engine.Decided{Action: workflow.Terminate}).is(engine.Stopped)
		exhausted().decide("test", engine.Decided{Action: workflow.Retry}).finish("fix").exit("test", 1).is(engine.Waiting)
	})
	t.Run("WorkFoundWantingTakesOnlyExitsWithACondition", func(t *testing.T) {
		w := run(t, nil, "start>a", `a>a when: "true", max_iterations: 1`, "a>plain", "a>escalate when: exhausted", "plain>end", "escalate>end")
		require.Equal(t, "escalate", w.finish("a").running())
	})
	t.Run("AnyExitCanHandleExhaustion", func(t *testing.T) {
		w := run(t, checks, append([]string{"fix>rescue when: exhausted", "rescue>end"}, fixLoop...)...)
		require.Equal(t, "rescue", w.finish("fix").exit("test", 1).finish("fix").exit("test", 1).running())
	})
	t.Run("AJoinGetsNothingFromTheRoundBefore", func(t *testing.T) {
		w := run(t, checks, "start>pick", "pick>left when: passed", `pick>right when: "true"`, "left>join", "right>join", "join>pick max_iterations: 2", "join>end")
		require.Equal(t, "left=left1 right=right1", w.finish("pick", "left", "right").inputs("join"))
		require.Equal(t, "right=right2", w.finish("join").exit("pick", 1).finish("right").inputs("join"))
		w.finish("join").is(engine.Completed)
	})
	t.Run("ABranchThatFailedInALaterRoundGivesNothing", func(t *testing.T) {
		w := run(t, nodes{"left": "retries: 0, on_failure: skip"}, "start>a", "a>left", "a>right", "left>join", "right>join", "join>a max_iterations: 2", "join>end")
		require.Equal(t, "right=right2", w.finish("a", "left", "right", "join", "a", "right").fail("left", engine.CauseError).inputs("join"))
	})
	t.Run("ARoundEndsWhenItsWholeBodyHasSettled", func(t *testing.T) {
		w := run(t, nil, "start>a", "a>fast", "a>slow", "fast>a max_iterations: 2", "slow>a max_iterations: 2", "fast>end")
		require.Equal(t, "slow", w.finish("a", "fast").running())
		require.Equal(t, "fast=fast1 slow=slow1", w.finish("slow").inputs("a"))
	})
	t.Run("AnInnerLoopCountsAfreshEachTimeItIsEntered", func(t *testing.T) {
		w := run(t, checks, "start>plan", "plan>fix", "fix>inner", `inner>fix when: "!passed", max_iterations: 2`, "inner>outer when: passed",
			`outer>plan when: "!passed"`, "outer>end when: passed")
		for _, outer := range []int{1, 0} {
			w.finish("plan", "fix").exit("inner", 1).finish("fix", "inner").exit("outer", outer)
		}
		w.is(engine.Completed)
	})
	t.Run("ARejectionUsesNoRound", func(t *testing.T) {
		w := run(t, nodes{"test": check, "fix": "review: true"}, fixLoop...).finish("fix").reject("fix", "no").finish("fix").reject("fix", "no")
		require.Equal(t, 2, w.finish("fix").accept("fix").exit("test", 1).attempt("fix").Round)
	})
}
