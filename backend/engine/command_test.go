package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/engine"
	"baton/backend/workflow"
)

func TestProposedCommands(t *testing.T) {
	planned := func(t *testing.T, keys, plan string) *world {
		return run(t, nodes{"plan": "format: json, " + keys, "test": "type: check, run_from: output.run, access: read"},
			"start>plan", "plan>test", "test>end").json("plan", plan)
	}
	const showing = "review: true, commands: output.shown"

	t.Run("RunOnceAPersonHasAcceptedTheReviewThatShowedThem", func(t *testing.T) {
		w := planned(t, showing, `{"shown": ["make test", null], "run": "make test"}`)
		require.Contains(t, w.review("plan").Message, "\n    $ make test")
		require.Equal(t, "make test", w.accept("plan").attempt("test").Node.Run)
	})
	t.Run("AreAskedAboutIfTheyDifferAtAll", func(t *testing.T) {
		w := planned(t, showing, `{"shown": "make test", "run": "make  test"}`).accept("plan").is(engine.Waiting)
		require.Equal(t, engine.KindCommand, w.review("test").Kind)
		require.Equal(t, "make  test", w.accept("test").attempt("test").Node.Run)
	})
	t.Run("AreNotApprovedByARejection", func(t *testing.T) {
		w := planned(t, showing, `{"shown": "rm x"}`).reject("plan", "No.").json("plan", `{"run": "rm x"}`).accept("plan")
		w.is(engine.Waiting).reject("test", "Still no.")
		require.Equal(t, "plan plan plan", w.ran())
	})
	t.Run("AreThoseOfAnEditAndNotOfWhatItReplaced", func(t *testing.T) {
		edit := output(`{"shown": "mine", "run": "theirs"}`)
		edit.Artifacts[0].Kind = workflow.KindJSON
		w := planned(t, showing, `{"shown": "theirs"}`).decide("plan", engine.Decided{Action: workflow.Edit, Edit: edit})
		require.Equal(t, engine.KindCommand, w.review("test").Kind)
	})
	t.Run("CannotHideAnything", func(t *testing.T) {
		w := planned(t, "", `{"run": "rm x\rmake test\u200b"}`)
		require.Contains(t, w.review("test").Message, `$ "rm x\rmake test\u200b"`)
	})
	t.Run("StayApprovedInARework", func(t *testing.T) {
		w := planned(t, "", `{"run": "make test"}`).accept("test").finish("test").is(engine.Completed)
		require.Equal(t, "test", w.rework("test", "Again.").running())
	})
	t.Run("ComeFromAPersonIfThereIsNone", func(t *testing.T) {
		w := planned(t, "", `{}`)
		require.Error(t, w.refusal("test", engine.Decided{Action: workflow.Accept}))
		w.decide("test", engine.Decided{Action: workflow.Accept, Reason: "make check\n"})
		require.Equal(t, "make check", w.attempt("test").Node.Run)
	})
}

func TestPlaceholders(t *testing.T) {
	given := func(t *testing.T, folder string) *world {
		flow := load(t, []string{"start>write", "write>look", "look>end"}, nodes{
			"write": `type: agent, access: ["{{inputs.folder}}/*.md"], contract: {files: ["{{ inputs.folder }}/prd.md"]}`,
			"look":  `type: human_task, instructions: "Read {{inputs.folder}}."`,
		}, "inputs: {folder: {}}", nil)
		return begin(t, flow, engine.Started{Given: append(request().Given, text("folder", folder))})
	}

	t.Run("TakeTheRunInputs", func(t *testing.T) {
		w := given(t, "tasks/a")
		require.Equal(t, []string{"tasks/a/prd.md"}, w.attempt("write").Node.Contract.Files)
		require.True(t, w.attempt("write").Node.Access.Allows("tasks/a/prd.md"))
		require.False(t, w.attempt("write").Node.Access.Allows("tasks/b/prd.md"))
		require.Equal(t, "Read tasks/a.", w.finish("write").review("look").Message)
	})
	t.Run("NeverActAsAGlob", func(t *testing.T) {
		access := given(t, "**").attempt("write").Node.Access
		require.False(t, access.Allows("src/main.md"))
		require.True(t, access.Allows("**/prd.md"))
	})
	for _, folder := range []string{"", "..", "/etc", `..\up`, "C:/x"} {
		t.Run("StayInsideTheFolder_"+folder, func(t *testing.T) {
			w := given(t, folder).is(engine.Failed)
			require.Contains(t, w.state.Reason(), "write cannot start")
		})
	}
}

func TestAMapInOrderStartsEachItemAfterTheOneBefore(t *testing.T) {
	w := run(t, nodes{"m": "type: map, over: '[1, 2, 3]', in_order: true, each: {" + task + "}"}, "start>m", "m>end")
	for _, item := range []string{"m[0]", "m[1]", "m[2]"} {
		require.Len(t, w.open, 1)
		w.accept(item)
	}
	w.is(engine.Completed)
}
