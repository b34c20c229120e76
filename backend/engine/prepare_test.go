package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/engine"
	"baton/backend/workflow"
)

func (w *world) resume() *world {
	started, _ := w.control(engine.Stop).halted().state.Remainder()
	return begin(w.t, w.flow, started)
}

func (w *world) halted() *world {
	for len(w.live) > 0 {
		w.fail(w.live[0].Path, engine.CauseHalted)
	}
	return w
}

func TestOnlyIfAndWith(t *testing.T) {
	chain := func(t *testing.T, plan string) *world {
		return run(t, nodes{"plan": "format: json", "design": "only_if: output.design", "build": `with: "{size: nodes.plan.output.size, none: nil}"`},
			"start>plan", "plan>design", "design>build", "build>end").json("plan", plan)
	}
	t.Run("PassInputsThroughANodeThatIsNotWanted", func(t *testing.T) {
		w := chain(t, `{"design":false,"size":3}`)
		require.Equal(t, `size=3 plan={"design":false,"size":3}`, w.inputs("build"))
		require.Equal(t, engine.Skipped, w.status["design"])
		require.Equal(t, "build", w.resume().running())
	})
	t.Run("RunANodeThatIs", func(t *testing.T) {
		require.Equal(t, "design=design1", chain(t, `{"design":true}`).finish("design").inputs("build"))
	})
	t.Run("FailOnAConditionThatIsNeitherTrueNorFalse", func(t *testing.T) {
		require.Contains(t, chain(t, `{}`).is(engine.Failed).state.Reason(), "design cannot start: `output.design` gives nothing")
	})
}

func TestACastStaffsOnlyNodesThatNameNobody(t *testing.T) {
	started := request()
	started.Cast = workflow.Cast{"worker": {Agent: "qwen", Model: "big"}}
	w := begin(t, load(t, []string{"start>a", "a>b", "b>end"}, nodes{"b": "model: own"}, "", nil), started).resume()
	require.Equal(t, "qwen big", w.attempt("a").Node.Agent+" "+w.attempt("a").Model)
	require.Equal(t, " own", w.finish("a").attempt("b").Node.Agent+" "+w.attempt("b").Model)
}

func TestCountsAcrossAResume(t *testing.T) {
	looping := func(t *testing.T, top string) *world {
		return run(t, nodes{"": top, "test": check}, "start>fix", "fix>test", `test>fix when: "!passed"`, "test>end when: passed").
			finish("fix").exit("test", 1).finish("fix").exit("test", 1)
	}
	t.Run("StartAfreshByDefault", func(t *testing.T) {
		looping(t, "").resume().finish("fix").exit("test", 1).is(engine.Running)
	})
	t.Run("GoOnWithCarryCounts", func(t *testing.T) {
		w := looping(t, "carry_counts: true").resume().resume()
		require.Equal(t, 3, w.attempt("fix").Round)
		require.Equal(t, engine.KindDeadEnd, w.finish("fix").exit("test", 1).review("test").Kind)
	})
	t.Run("IncludeWhatWasSpent", func(t *testing.T) {
		for _, keys := range []nodes{{"": "carry_counts: true\nbudget: 100"}, {"": "carry_counts: true", "a": "budget: 100"}} {
			w := run(t, keys, "start>a", "a>end")
			w.spend(workflow.Tokens{Output: 60})
			w = w.resume()
			require.Len(t, effectsOf[engine.Halt](w.spend(workflow.Tokens{Output: 60})), 1)
			require.Contains(t, w.halted().review("a").Message, "120 fresh tokens")
			require.Equal(t, int64(60), w.state.Tokens().Output)
		}
	})
	t.Run("KeepTheRoundThatAFinishedLoopEndedIn", func(t *testing.T) {
		w := run(t, nodes{"a": "routing: condition"}, "start>a", "a>a when: round < 2", "a>b", "b>end").finish("a", "a", "b")
		require.Equal(t, "b", w.rework("b", "Again.").running())
	})
}

func TestItemsAreOrderedByTheirPaths(t *testing.T) {
	planned := func(t *testing.T, list string) *world {
		return run(t, nodes{"plan": "format: json", "m": `type: map, over: output, writes: item.w, reads: item.r, ` +
			`each: {type: agent, isolate: true, access: ["{{item.w}}"]}`}, "start>plan", "plan>m", "m>end").json("plan", list)
	}
	t.Run("SoThatOnlyThoseWhichShareNoneRunTogether", func(t *testing.T) {
		w := planned(t, `[{"w":["a.go"],"r":["lib/b.go"]}, {"w":["lib/"]}, {"w":["library.go"]}, {"w":["./Library.go"]}, {"w":["."]}]`)
		require.Equal(t, "m[1] m[2]", w.running())
		require.Equal(t, "m[3]", w.finish("m[1]", "m[2]").running())
		require.Equal(t, "m[4]", w.finish("m[3]").running())
		require.Equal(t, "m[0]", w.finish("m[4]").running())
	})
	t.Run("InTheListsOrderIfTheyReadOneAnother", func(t *testing.T) {
		w := planned(t, `[{"w":["a"],"r":["b"]}, {"w":["b"],"r":["a"]}]`)
		require.Equal(t, "m[0]", w.running())
		w.finish("m[0]", "m[1]").is(engine.Completed)
	})
	t.Run("AndHeldToThemAsTheyAreSpelled", func(t *testing.T) {
		access := planned(t, `[{"w":["app/[id].tsx", "lib", "!x"]}]`).attempt("m[0]").Node.Access
		for path, allowed := range map[string]bool{"app/[id].tsx": true, "app/i.tsx": false, "lib/a/b.go": true, "library": false, "!x": true} {
			require.Equal(t, allowed, access.Allows(path), path)
		}
	})
	t.Run("UnlessOneLeavesTheWorkingDirectory", func(t *testing.T) {
		require.Contains(t, planned(t, `[{"w":["../x"]}]`).review("m").Message, `"../x" is not a path inside the working directory`)
	})
}

func TestACheckThatWaitsOnFailure(t *testing.T) {
	failed := func(t *testing.T) *world {
		return run(t, nodes{"base": check + ", on_failure: wait", "again": "type: check, run_from: nodes.base.command, access: read"},
			"start>base", "base>a", "a>again", "again>end").exit("base", 1).is(engine.Waiting)
	}
	t.Run("GoesOnIfAPersonAccepts", func(t *testing.T) {
		require.Equal(t, "a", failed(t).accept("base").resume().running())
	})
	t.Run("RunsTheCommandThatAPersonGivesInstead", func(t *testing.T) {
		w := failed(t)
		require.Error(t, w.refusal("base", engine.Decided{Action: workflow.Edit, Edit: output(" ")}))
		w.decide("base", engine.Decided{Action: workflow.Edit, Edit: output("make unit\n")})
		require.Equal(t, 2, w.attempt("base").Try)
		require.Equal(t, "make unit", w.finish("base", "a").attempt("again").Node.Run)
	})
	t.Run("CanBeRetriedAfterAResume", func(t *testing.T) {
		w := failed(t).resume().decide("base", engine.Decided{Action: workflow.Retry})
		require.Equal(t, "make test", w.attempt("base").Node.Run)
	})
}

func TestAHumanTaskTakesItsRouteAtOnceOrAsksForIt(t *testing.T) {
	asking := func() *world {
		return run(t, nodes{"ask": task + ", routing: human"}, "start>ask", "ask>a", "ask>b", "a>end", "b>end")
	}
	require.Equal(t, "b", asking().decide("ask", engine.Decided{Action: workflow.Accept, To: "b"}).running())
	require.Equal(t, engine.KindRoute, asking().accept("ask").review("ask").Kind)
}

func TestResumingAReworkOfASkippedNodeRunsIt(t *testing.T) {
	done := run(t, nil, "start>a", `a>b when: "false"`, `a>end when: "true"`, "b>end").finish("a").is(engine.Completed)
	resumed := done.rework("b", "After all.").resume().resume()
	require.Equal(t, []string{"After all."}, resumed.attempt("b").Feedback)
	resumed.finish("b").is(engine.Completed)
}

func TestASignOffShowsWhatEarlierRoundsChangedAlsoAfterAResume(t *testing.T) {
	w := run(t, nodes{"test": check, "ask": task}, "start>test", `test>fix when: "!passed"`, "fix>test", "test>ask when: passed", "ask>end").exit("test", 1)
	changed := &workflow.Artifact{Name: workflow.FilesName, Kind: workflow.KindCode, Files: []workflow.File{{Path: "a.go", Change: workflow.Modified}}}
	w.apply(engine.Finished{Attempt: w.attempt("fix").Number, Result: output("Mended."), Changed: changed})
	mended := engine.Ref{Path: "fix", Name: workflow.FilesName, Version: 1}
	require.Contains(t, w.finish("test").review("ask").Judges, mended)
	require.Contains(t, w.resume().resume().review("ask").Judges, mended)
}
