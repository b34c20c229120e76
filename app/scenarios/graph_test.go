//go:build unix

package scenarios_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/testrig"
)

func names(inputs map[string]any) []string { return slices.Sorted(maps.Keys(inputs)) }

func TestBranchesOfDifferentLengthMeetOnce(t *testing.T) {
	for name, waits := range map[string][2]string{
		"ShortFirst": {"true", "until [ -e short.done ]; do sleep 0.02; done"},
		"LongFirst":  {"until [ -e long.done ]; do sleep 0.02; done", "true"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t, `
  short: {type: check, access: read, run: "`+waits[0]+`; touch short.done"}
  long1: {type: check, access: read, run: "`+waits[1]+`"}
  long2: {type: check, access: read, run: touch long.done}
  join: {type: check, run: cat "$BATON_INPUT"}
edges: [{from: start, to: short}, {from: start, to: long1}, {from: long1, to: long2}, {from: short, to: join}, {from: long2, to: join}, {from: join, to: end}]`)
			joins := attemptsOf(u.do(0, "run", "flow.yaml"), "join")
			require.Len(t, joins, 1)
			require.Equal(t, []string{"long2", "short"}, names(inputsOf(t, joins[0])))
		})
	}
}

func TestASkippedBranchNeitherBlocksAJoinNorPassesForTheEnd(t *testing.T) {
	u := newUser(t, `
  probe: {type: check, run: "true"}
  taken: {type: check, run: "true"}
  skipped: {type: check, run: "true"}
  join: {type: check, run: cat "$BATON_INPUT"; false}
edges:
  - {from: start, to: probe}
  - {from: probe, to: taken, when: passed}
  - {from: probe, to: skipped, when: "!passed"}
  - {from: taken, to: join}
  - {from: skipped, to: join}
  - {from: join, to: end, when: passed}`)
	stuck := u.do(3, "run", "flow.yaml")
	require.Equal(t, []string{"taken"}, names(inputsOf(t, attemptsOf(stuck, "join")[0])))
	require.Equal(t, "dead_end", stuck.Waiting[0].Kind)
	require.Equal(t, "stopped", u.do(4, "review", stuck.Waiting[0].ID, "terminate").Status)
}

func TestAJoinInALoopSeesOnlyItsOwnRound(t *testing.T) {
	u := newUser(t, `
  head: {type: check, run: "[ ! -e once ] && touch once"}
  sometimes: {type: check, run: "true"}
  always: {type: check, run: "true"}
  join: {type: check, run: cat "$BATON_INPUT"}
edges:
  - {from: start, to: head}
  - {from: head, to: sometimes, when: passed}
  - {from: head, to: always, when: "true"}
  - {from: always, to: always, max_iterations: 2}
  - {from: sometimes, to: join}
  - {from: always, to: join}
  - {from: join, to: head, max_iterations: 2}
  - {from: join, to: end}`)
	done := u.do(0, "run", "flow.yaml")
	joins := attemptsOf(done, "join")
	require.Len(t, joins, 2)
	require.Equal(t, []string{"always", "sometimes"}, names(inputsOf(t, joins[0])))
	require.Equal(t, []string{"always"}, names(inputsOf(t, joins[1])))
	require.Len(t, attemptsOf(done, "always"), 4)
}

func TestARejectionRunsTheChecksAgainBeforeTheGateReturns(t *testing.T) {
	u := newUser(t, `
  coder: {`+worker+`}
  tests: {type: check, run: cat code.txt}
  signoff: {type: human_task, instructions: Read it.}
edges: [{from: start, to: coder}, {from: coder, to: tests}, {from: tests, to: signoff}, {from: signoff, to: end}]`,
		testrig.On("make it better", testrig.Shell("echo second > code.txt"), testrig.Say("Better.")),
		testrig.On("Worker", testrig.Shell("echo first > code.txt"), testrig.Say("Written.")))
	first := u.do(3, "run", "flow.yaml")
	require.Contains(t, u.refused("review", first.Waiting[0].ID, "reject"), "needs a reason")

	second := u.do(3, "review", first.Waiting[0].ID, "reject", "--reason", "make it better")
	require.Equal(t, "coder:completed tests:completed coder:completed tests:completed", story(second))
	require.Equal(t, "second\n", second.Attempts[3].Output)
	require.Equal(t, []string{"code.txt"}, second.Attempts[2].Files)
	for i, attempt := range second.Attempts {
		require.Equal(t, i < 2, attempt.Superseded)
	}
	require.ElementsMatch(t, []service.ArtifactRef{{Node: "tests", Name: "output", Version: 2}, {Node: "coder", Name: "output", Version: 2}, {Node: "coder", Name: "files", Version: 2}}, second.Waiting[0].Artifacts)
	require.Contains(t, u.model.Asked("make it better")[0].Text("assistant"), "Written.", "the conversation goes on, although its host is new")
}

func TestParallelReviewsEachReachTheirOwnBranch(t *testing.T) {
	var flow strings.Builder
	var edges []string
	for _, id := range []string{"a", "b", "c"} {
		fmt.Fprintf(&flow, "\n  %[1]s: {type: human_task, instructions: Say.}\n  after_%[1]s: {type: check, run: cat \"$BATON_INPUT\"}", id)
		edges = append(edges, strings.ReplaceAll("{from: start, to: X}, {from: X, to: after_X}, {from: after_X, to: end}", "X", id))
	}
	u := newUser(t, flow.String()+"\nedges: ["+strings.Join(edges, ", ")+"]")
	waiting := u.do(3, "run", "flow.yaml").Waiting
	require.Len(t, waiting, 3)

	for left, review := range slices.Backward(waiting) {
		after := u.do(min(left, 1)*3, "review", review.ID, "accept", "--reason", "for "+review.Node)
		require.Equal(t, waiting[:left], after.Waiting)
		require.Len(t, after.Attempts, 3-left)
		require.Equal(t, map[string]any{review.Node: "for " + review.Node}, inputsOf(t, attemptsOf(after, "after_"+review.Node)[0]))
	}
}

func TestOfSimultaneousDecisionsTheFirstWins(t *testing.T) {
	u := newUser(t, solo("type: human_task, instructions: Say."))
	review := u.do(3, "run", "flow.yaml").Waiting[0].ID
	rivals := map[string]*command{}
	for _, word := range []string{"one", "two", "three", "four"} {
		rivals[word] = u.start("review", review, "accept", "--reason", word)
	}
	var winners []string
	for word, rival := range rivals {
		if rival.exit() == 0 {
			winners = append(winners, word)
		} else {
			require.Contains(t, rival.stderr.String(), "no longer waits")
		}
	}
	require.Equal(t, []string{u.latest().Decided[0].Reason}, winners)
}
