package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/engine"
	"baton/backend/workflow"
)

func TestReviews(t *testing.T) {
	gated := func(t *testing.T, gate string) *world {
		return run(t, nodes{"a": "review: " + gate}, "start>a", "a>b", "b>end").finish("a").is(engine.Waiting)
	}

	t.Run("NothingDownstreamStartsBeforeAcceptance", func(t *testing.T) {
		w := gated(t, "true")
		require.Equal(t, "a", w.ran())
		require.Equal(t, "a=a1", w.accept("a").inputs("b"))
	})
	t.Run("TheFirstDecisionWins", func(t *testing.T) {
		w := gated(t, "true").accept("a")
		late := engine.Decided{Review: 1, Action: workflow.Terminate}
		_, err := w.state.Vet(late)
		require.ErrorIs(t, err, engine.ErrSettled)
		require.Empty(t, w.apply(late))
	})
	t.Run("ARejectionNeedsAReasonAndGoesToTheProducer", func(t *testing.T) {
		w := gated(t, "true")
		require.ErrorContains(t, w.refusal("a", engine.Decided{Action: workflow.Reject, Reason: " "}), "needs a reason")
		again := w.reject("a", "too long").attempt("a")
		require.Equal(t, []string{"too long"}, again.Feedback)
		require.Equal(t, "a1", again.Previous.Text)
		require.Equal(t, []engine.Ref{{Path: "a", Name: "output", Version: 2}}, w.finish("a").review("a").Judges)
		require.Equal(t, "a=a2", w.accept("a").inputs("b"))
	})
	t.Run("ARejectionContinuesTheConversation", func(t *testing.T) {
		w := run(t, nodes{"a": "review: true"}, "start>a", "a>end")
		w.apply(engine.Connected{Attempt: 1, Session: "talk"})
		again := w.finish("a").reject("a", "no").attempt("a")
		require.Equal(t, "talk", again.Session)
		require.True(t, again.Continued)
		anew := w.fail("a", engine.CauseSessionLost).attempt("a")
		require.Empty(t, anew.Session)
		require.Equal(t, []string{"no"}, anew.Feedback)
	})
	t.Run("AnEditIsANewVersion", func(t *testing.T) {
		w := gated(t, "true").decide("a", engine.Decided{Action: workflow.Edit, Edit: output("mine")})
		added := effectsOf[engine.ArtifactAdded](w.effects)[1:]
		require.Equal(t, []any{"a1", 1, "mine", 2, engine.ByPerson},
			[]any{added[0].Artifact.Text, added[0].Artifact.Version, added[1].Artifact.Text, added[1].Artifact.Version, added[1].Author})
		require.Equal(t, "a=mine", w.inputs("b"))
	})
	t.Run("AGateLimitsItsActions", func(t *testing.T) {
		require.ErrorContains(t, gated(t, "{actions: [accept, reject]}").refusal("a", engine.Decided{Action: workflow.Edit, Edit: output("x")}), "allows accept, reject")
	})
	t.Run("AnEdgeGateHoldsThatEdgeAlone", func(t *testing.T) {
		w := run(t, nil, "start>a", "a>held review: true", "a>free", "held>end", "free>end").finish("a")
		require.Equal(t, "a=a1", w.inputs("free"))
		require.Equal(t, "a=mine", w.decide("a", engine.Decided{Action: workflow.Edit, Edit: output("mine")}).inputs("held"))
	})
	t.Run("EachOfSeveralReachesItsOwnNode", func(t *testing.T) {
		w := run(t, nodes{"x": task, "y": task, "z": task}, "start>x", "start>y", "start>z", "x>ax", "y>ay", "z>az", "ax>end", "ay>end", "az>end")
		require.Equal(t, "z=for z", w.decide("z", engine.Decided{Action: workflow.Accept, Reason: "for z"}).inputs("az"))
		require.Len(t, w.open, 2)
		require.Equal(t, "az ay", w.accept("y").running())
	})
	t.Run("ARejectionRunsEverythingBetweenAgain", func(t *testing.T) {
		w := run(t, nodes{"test": check, "sign": task}, "start>plan", "plan>code", "code>test", "test>sign", "sign>end").finish("plan", "code", "test")
		require.Equal(t, []string{"code", "plan"}, w.state.Producers(w.review("sign").Number))
		require.ErrorContains(t, w.refusal("sign", engine.Decided{Action: workflow.Reject, Reason: "no", To: "test"}), "code, plan")

		w.reject("sign", "nearest").finish("code", "test")
		require.Contains(t, w.review("sign").Judges, engine.Ref{Path: "test", Name: "output", Version: 2})
		require.ElementsMatch(t, []engine.AttemptSuperseded{{Attempt: 2}, {Attempt: 3}}, effectsOf[engine.AttemptSuperseded](w.effects))

		w.decide("sign", engine.Decided{Action: workflow.Reject, Reason: "earlier", To: "plan"}).finish("plan", "code", "test").accept("sign").is(engine.Completed)
		require.Equal(t, "plan code test code test plan code test", w.ran())
	})
	t.Run("ARejectionHaltsWorkThatBuildsOnTheRejected", func(t *testing.T) {
		w := run(t, nodes{"sign": task}, "start>a", "a>sign", "a>b", "sign>end", "b>end").finish("a").reject("sign", "no")
		require.Equal(t, []engine.Halt{{Attempt: 2}}, effectsOf[engine.Halt](w.effects))
		require.Equal(t, "a=a2", w.fail("b", engine.CauseHalted).finish("a").inputs("b"))
	})
	for onTimeout, status := range map[string]engine.Status{"pause": engine.Paused, "reject": engine.Running, "terminate": engine.Stopped, "fail": engine.Failed} {
		t.Run("ATimeoutNeverAccepts/"+onTimeout, func(t *testing.T) {
			w := gated(t, "{timeout: 1h, on_timeout: "+onTimeout+"}")
			w.apply(engine.Expired{Review: 1})
			require.NotContains(t, w.is(status).ran(), "b")
		})
	}
}

func TestTrouble(t *testing.T) {
	one := func(t *testing.T, keys string) *world { return run(t, nodes{"a": keys}, "start>a", "a>end") }

	t.Run("RetriesBackOffAndThenWaitForAPerson", func(t *testing.T) {
		w := one(t, "backoff: 1s").fail("a", engine.CauseError).wake().fail("a", engine.CauseError).wake()
		require.Equal(t, "it broke", w.attempt("a").Failure.Message)
		sleeps := effectsOf[engine.Sleep](w.effects)
		require.Equal(t, []string{"1s", "2s"}, []string{sleeps[0].For.String(), sleeps[1].For.String()})
		require.Equal(t, engine.KindTrouble, w.fail("a", engine.CauseError).is(engine.Waiting).review("a").Kind)
		require.Equal(t, "other", w.decide("a", engine.Decided{Action: workflow.Retry, Model: "other"}).attempt("a").Model)
	})
	t.Run("ABusyProviderUsesNoRetry", func(t *testing.T) {
		one(t, "retries: 0").fail("a", engine.CauseBusy).wake().fail("a", engine.CauseBusy).wake().finish("a").is(engine.Completed)
	})
	t.Run("AUsedUpQuotaGoesToAPersonWhateverOnFailureSays", func(t *testing.T) {
		w := one(t, "on_failure: skip")
		for len(w.fail("a", engine.CauseBusy).sleeps) > 0 {
			w.wake()
		}
		require.Equal(t, engine.KindTrouble, w.review("a").Kind)
	})
	t.Run("AnInterruptionUsesNoRetry", func(t *testing.T) {
		require.Equal(t, 2, one(t, "retries: 0").fail("a", engine.CauseInterrupted).attempt("a").Try)
	})
	t.Run("APersonSuppliesTheOutput", func(t *testing.T) {
		one(t, "retries: 0").fail("a", engine.CauseContract).decide("a", engine.Decided{Action: workflow.Edit, Edit: output("mine")}).is(engine.Completed)
	})
	t.Run("AGuardGoesStraightToAPersonWhoCanMuteIt", func(t *testing.T) {
		w := one(t, "").fail("a", engine.CauseGuard).decide("a", engine.Decided{Action: workflow.Retry, Mute: true})
		require.Equal(t, []string{"stall"}, w.attempt("a").Muted)
	})
	t.Run("ABudgetHaltsTheAttemptAndCountsAcrossAttempts", func(t *testing.T) {
		w := one(t, "budget: 100")
		require.Empty(t, effectsOf[engine.Halt](w.spend(workflow.Tokens{Input: 60, CacheRead: 5000})))
		w.fail("a", engine.CauseInterrupted)
		require.Len(t, effectsOf[engine.Halt](w.spend(workflow.Tokens{Output: 60})), 1)
		require.Contains(t, w.fail("a", engine.CauseHalted).review("a").Message, "120 fresh tokens")
		require.ErrorContains(t, w.refusal("a", engine.Decided{Action: workflow.Retry, Budget: 110}), "above the 120")
		w.decide("a", engine.Decided{Action: workflow.Retry, Budget: 500}).finish("a").is(engine.Completed)
	})
	t.Run("TheExecutionsBudgetHaltsEveryAgentUnderOneReview", func(t *testing.T) {
		w := run(t, nodes{"": "budget: 100"}, "start>a", "start>b", "a>end", "b>end")
		require.Len(t, effectsOf[engine.Halt](w.spend(workflow.Tokens{Input: 101})), 2)
		require.Len(t, w.fail("a", engine.CauseHalted).fail("b", engine.CauseHalted).open, 1)
		require.Equal(t, "a b", w.accept("a").running())
	})
	t.Run("TheUsersSettingServesWhereTheWorkflowNamesNoBudget", func(t *testing.T) {
		for keys, halts := range map[string]int{"": 1, "budget: 200000": 0} {
			started := request()
			started.Budgets.Visit = 10
			w := begin(t, load(t, []string{"start>a", "a>end"}, nodes{"a": keys}, "", nil), started)
			require.Len(t, effectsOf[engine.Halt](w.spend(workflow.Tokens{Input: 11})), halts)
		}
	})
	t.Run("TheDefaultBudgetStretchesForAProviderWithNoCache", func(t *testing.T) {
		for cached, halts := range map[int64]int{0: 0, 100_000: 1} {
			w := one(t, "")
			for range 6 {
				w.spend(workflow.Tokens{Input: 39_000, CacheRead: cached})
			}
			require.Len(t, effectsOf[engine.Halt](w.effects), halts)
		}
	})
}

func TestQuestions(t *testing.T) {
	asked := func(t *testing.T) *world {
		w := run(t, nil, "start>a", "a>end")
		w.apply(engine.Asked{Attempt: 1, Question: 7, Text: "Which?", Options: []string{"red", "blue"}})
		return w.is(engine.Waiting)
	}
	blue := engine.Decided{Action: workflow.Accept, Picked: []string{"blue"}}

	t.Run("TheAnswerGoesToTheLiveAgent", func(t *testing.T) {
		w := asked(t)
		require.True(t, w.state.Busy())
		require.Equal(t, []engine.Reply{{Attempt: 1, Question: 7, Picked: []string{"blue"}}}, effectsOf[engine.Reply](w.decide("a", blue).is(engine.Running).effects))
	})
	t.Run("TheAnswerReachesTheNextAttemptOfADeadAgent", func(t *testing.T) {
		w := asked(t).fail("a", engine.CauseInterrupted).is(engine.Waiting)
		require.Contains(t, w.decide("a", blue).attempt("a").Answers[0], "blue")
	})
	t.Run("AMessageThatCameTooLateGetsAnotherAttempt", func(t *testing.T) {
		w := run(t, nil, "start>a", "a>end")
		w.apply(engine.Told{Attempt: 1, Text: "also this"})
		require.Equal(t, []string{"also this"}, w.finish("a").attempt("a").Answers)
	})
}
