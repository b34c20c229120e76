package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/engine"
	"baton/backend/workflow"
)

func mapped(t *testing.T, keys, list string) *world {
	t.Helper()
	over := "type: map, over: nodes.plan.output, each: {" + reader + ", retries: 0}, " + keys
	return run(t, nodes{"plan": "format: json", "m": over}, "start>plan", "plan>m artifacts: []", "m>after", "after>end").json("plan", list)
}

func TestMaps(t *testing.T) {
	t.Run("GiveTheOutputsInTheListsOrder", func(t *testing.T) {
		w := mapped(t, "concurrency: 2", `["x", "y", "z"]`)
		require.Equal(t, "m[0] m[1]", w.running())
		require.Equal(t, "item=y", w.inputs("m[1]"))
		require.Equal(t, `m=["m[0]1","m[1]1","m[2]1"]`, w.finish("m[1]", "m[2]", "m[0]").inputs("after"))
	})
	t.Run("AnEmptyListGivesAnEmptyList", func(t *testing.T) {
		require.Equal(t, "m=[]", mapped(t, "", `[]`).inputs("after"))
	})
	t.Run("AnItemWaitsForThoseItNames", func(t *testing.T) {
		w := mapped(t, "key: item.id, after: item.needs", `[{"id": "ui", "needs": ["api"]}, {"id": "api"}]`)
		require.Equal(t, "m[api]", w.running())
		require.Contains(t, w.finish("m[api]").inputs("m[ui]"), "m[api]=m[api]1")
	})
	t.Run("KeepLongNumbersExact", func(t *testing.T) {
		require.Equal(t, `item={"id":1234567890123456789}`, mapped(t, "key: item.id", `[{"id": 1234567890123456789}]`).inputs("m[1234567890123456789]"))
	})
	t.Run("RunOverTheListAsAPersonEditedIt", func(t *testing.T) {
		w := run(t, nodes{"plan": "format: json", "m": "type: map, over: nodes.plan.output, each: {" + reader + "}"},
			"start>plan", "plan>m review: true, when: len(output) > 0", "m>end").json("plan", "[1, 2]")
		edit := func(list string) engine.Decided {
			result := output(list)
			result.Artifacts[0].Kind = workflow.KindJSON
			return engine.Decided{Action: workflow.Edit, Edit: result}
		}
		require.ErrorContains(t, w.refusal("plan", edit("[]")), "would not hold")
		require.Equal(t, "m[0]", w.decide("plan", edit("[2]")).running())
	})
	t.Run("ARejectionCanGoToOneItem", func(t *testing.T) {
		w := mapped(t, "review: true", `[1, 2]`).finish("m[0]", "m[1]").decide("m", engine.Decided{Action: workflow.Reject, Reason: "no", To: "m[1]"})
		require.Equal(t, `m=["m[0]1","m[1]2"]`, w.finish("m[1]").accept("m").inputs("after"))
	})
	t.Run("ItemsResumeOneByOne", func(t *testing.T) {
		require.Equal(t, "plan m[0] m[1] m[1]", mapped(t, "", `[1, 2]`).finish("m[0]").fail("m[1]", engine.CauseInterrupted).ran())
	})
	for list, message := range map[string]string{
		`{"not": "a list"}`:                                        "does not give a list",
		`[{"id": "a"}, {"id": "a"}]`:                               "two of its items",
		`[{"id": "a", "needs": ["b"]}]`:                            "not in the list",
		`[{"id": "a", "needs": "b"}, {"id": "b", "needs": ["a"]}]`: "in a circle",
	} {
		t.Run("ABadListGoesToAPersonWhoCanSendItBack/"+message, func(t *testing.T) {
			w := mapped(t, "key: item.id, after: item.needs", list).is(engine.Waiting)
			require.Contains(t, w.review("m").Message, message)
			require.Equal(t, "plan", w.reject("m", "mend the list").running())
		})
	}
}

func TestSubworkflows(t *testing.T) {
	inner := source([]string{"start>x", "x>y", "y>end"}, nodes{"x": "review: true"}, "")
	flow := load(t, []string{"start>a", "a>sub", "sub>b", "b>end"}, nodes{"sub": "type: subworkflow, workflow: inner"}, "", map[string]string{"inner": inner})

	t.Run("RunAsOneNode", func(t *testing.T) {
		w := begin(t, flow, request()).finish("a")
		require.Equal(t, "a=a1", w.inputs("sub/x"))
		require.Equal(t, "sub=sub/y1", w.finish("sub/x").accept("sub/x").finish("sub/y").inputs("b"))
	})
	t.Run("ARejectionCanLeaveThem", func(t *testing.T) {
		w := begin(t, flow, request()).finish("a", "sub/x").decide("sub/x", engine.Decided{Action: workflow.Reject, Reason: "no", To: "a"})
		require.Equal(t, "a=a2", w.finish("a").inputs("sub/x"))
	})
	t.Run("ARejectionCanEnterThem", func(t *testing.T) {
		w := begin(t, flow, request()).finish("a", "sub/x").accept("sub/x").finish("sub/y").fail("b", engine.CauseSetup)
		require.Equal(t, "sub=sub/y2", w.decide("b", engine.Decided{Action: workflow.Reject, Reason: "no", To: "sub/y"}).finish("sub/y").inputs("b"))
	})
	t.Run("KeepBackWhatTheirLastEdgeDoes", func(t *testing.T) {
		quiet := load(t, []string{"start>sub", "sub>b", "b>end"}, nodes{"sub": "type: subworkflow, workflow: inner"}, "",
			map[string]string{"inner": source([]string{"start>x", "x>end artifacts: []"}, nil, "")})
		require.Empty(t, begin(t, quiet, request()).finish("sub/x").inputs("b"))
	})
	t.Run("CanBeReworkedFromWithin", func(t *testing.T) {
		w := begin(t, flow, request()).finish("a", "sub/x").accept("sub/x").finish("sub/y", "b").rework("sub/y", "again")
		require.Equal(t, "sub/y b", w.finish("sub/y", "b").is(engine.Completed).ran())
	})
}

func TestRework(t *testing.T) {
	diamond := []string{"start>a", "a>b", "a>c", "b>d", "c>d", "d>end"}
	done := func(t *testing.T) *world {
		return run(t, nodes{"a": "review: true"}, diamond...).finish("a").accept("a").finish("b", "c", "d").is(engine.Completed)
	}

	t.Run("RunsTheNodeAndWhatFollowsAndInheritsTheRest", func(t *testing.T) {
		w := done(t).rework("b", "wrong tone")
		again := w.attempt("b")
		require.Equal(t, []any{"the request", []string{"wrong tone"}, "b1"}, []any{again.Request, again.Feedback, again.Previous.Text})
		require.Equal(t, "b=new c=c1", w.give("b", output("new")).inputs("d"))
		require.Equal(t, 2, w.attempt("d").Inputs[0].Artifact.Version)
		require.Equal(t, "b d", w.finish("d").is(engine.Completed).ran())
		require.Len(t, effectsOf[engine.AttemptInherited](w.effects), 2)
	})
	t.Run("NamesTheNodeThatWasMeant", func(t *testing.T) {
		w := done(t)
		_, err := w.state.Rework(w.flow, "stard", "x")
		require.ErrorContains(t, err, `did you mean "start"`)
	})
	t.Run("CanUseARevisionWithNewNodes", func(t *testing.T) {
		flow := load(t, append([]string{"d>extra", "extra>end"}, diamond[:5]...), nodes{"a": "review: true"}, "", nil)
		started, err := done(t).state.Rework(flow, "d", "x")
		require.NoError(t, err)
		require.Equal(t, "d extra", begin(t, flow, started).finish("d", "extra").is(engine.Completed).ran())
	})
	t.Run("TheRemainderIsWhatWasUnfinished", func(t *testing.T) {
		w := run(t, nil, diamond...).finish("a", "b").control(engine.Stop).fail("c", engine.CauseHalted)
		started, from := w.state.Remainder()
		require.Equal(t, "c", from)
		require.Equal(t, "c d", begin(t, w.flow, started).finish("c", "d").is(engine.Completed).ran())
	})
	t.Run("AnOutputThatWasNeverAcceptedIsReviewedAgain", func(t *testing.T) {
		w := run(t, nodes{"a": "review: true"}, diamond...).finish("a").decide("a", engine.Decided{Action: workflow.Terminate})
		started, _ := w.state.Remainder()
		require.Empty(t, begin(t, w.flow, started).is(engine.Waiting).ran())
	})
	t.Run("ALoopHasItsRoundsAfresh", func(t *testing.T) {
		w := run(t, nodes{"test": check}, fixLoop...).finish("fix").exit("test", 1).finish("fix", "test").rework("fix", "x")
		w.finish("fix").exit("test", 1).finish("fix", "test").is(engine.Completed)
	})
	t.Run("AFinishedLoopBeforeTheNodeDoesNotRunAgain", func(t *testing.T) {
		w := run(t, nil, "start>a", "a>a max_iterations: 2", "a>b", "b>end").finish("a", "a", "b").rework("b", "x")
		require.Equal(t, "a=a2", w.inputs("b"))
	})
	t.Run("ObeysACheckThatRunsBeforeItsNode", func(t *testing.T) {
		w := run(t, nodes{"test": check}, "start>test", "test>deploy when: passed", `test>no when: "!passed"`, "deploy>end", "no>end")
		require.Equal(t, "no", w.control(engine.Stop).fail("test", engine.CauseHalted).rework("deploy", "x").exit("test", 1).running())
	})
	t.Run("KeepsAPersonsWordToGoOnWithinALoop", func(t *testing.T) {
		w := run(t, nodes{"test": check, "audit": check}, "start>code", "code>test", `test>code when: "!passed", max_iterations: 1`, "test>audit when: passed",
			`audit>code when: "!passed"`, "audit>ship when: passed", "ship>end")
		w.finish("code").exit("test", 1).decide("test", engine.Decided{Action: workflow.Accept, To: "audit"}).finish("audit", "ship").is(engine.Completed)
		require.Equal(t, "ship", w.rework("ship", "x").running())
	})
	t.Run("AResumedRoundStillHasWhatBeganIt", func(t *testing.T) {
		w := run(t, nodes{"test": check}, fixLoop...).finish("fix").exit("test", 1).control(engine.Stop).fail("fix", engine.CauseHalted)
		started, _ := w.state.Remainder()
		require.Equal(t, "test=test1", begin(t, w.flow, started).inputs("fix"))
	})
	t.Run("OneItemOfAMap", func(t *testing.T) {
		w := mapped(t, "", `[1, 2]`).finish("m[0]", "m[1]", "after").rework("m[1]", "x")
		require.Equal(t, `m=["m[0]1","new"]`, w.give("m[1]", output("new")).inputs("after"))
	})
	t.Run("ARestoredVersionRunsWhatFollows", func(t *testing.T) {
		w := done(t)
		started, err := w.state.Restore("b", func(*workflow.Node, *workflow.Result) (*workflow.Result, error) { return output("old"), nil })
		require.NoError(t, err)
		require.Equal(t, "b=old c=c1", begin(t, w.flow, started).inputs("d"))
	})
}
