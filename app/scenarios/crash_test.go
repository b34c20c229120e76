//go:build unix

package scenarios_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/testrig"
)

const twoSteps = `
  first: {type: check, run: echo x >> first.log}
  slow: {type: check, run: ` + slowly + `}
edges: [{from: start, to: first}, {from: first, to: slow}, {from: slow, to: end}]`

func TestACrashInTheMiddleOfAStepIsResumedFromThatStep(t *testing.T) {
	u := newUser(t, twoSteps)
	driver := u.start("run", "flow.yaml")
	u.awaitSlow()
	id := u.latest().ID
	u.until("the output is in the transcript", func() bool { return transcript(u, id, 2) != "" })
	driver.crash()

	seen := u.do(0, "show", id)
	require.Equal(t, "interrupted", seen.Status)
	require.Equal(t, "first:completed slow:interrupted", story(seen))
	require.Equal(t, "interrupted", query[[]service.ExecutionSummary](u, "list")[0].Status)

	u.write("go", "now")
	require.Equal(t, "first:completed slow:interrupted slow:completed", story(u.do(0, "resume", id)))
	require.Equal(t, "x\n", u.read("first.log"))
	require.Contains(t, transcript(u, id, 2), "begun")
}

func transcript(u *user, id string, attempt int) string {
	c := u.start("transcript", id, fmt.Sprint(attempt))
	require.Zero(u.t, c.exit(), c.stderr.String())
	if !strings.Contains(c.stdout.String(), `"kind"`) {
		return ""
	}
	return c.stdout.String()
}

func TestAQuitLeavesTheExecutionToBeResumed(t *testing.T) {
	u := newUser(t, twoSteps)
	driver := u.start("run", "flow.yaml")
	u.awaitSlow()
	require.NoError(t, driver.Process.Signal(syscall.SIGTERM))
	left := driver.ends(130)
	require.Equal(t, "interrupted", left.Status)
	u.write("go", "now")
	require.Equal(t, "first:completed slow:interrupted slow:completed", story(u.do(0, "resume", left.ID)))
}

func TestCrashesAtAnyMomentRepeatNoFinishedNode(t *testing.T) {
	const length = 60
	var nodes, edges strings.Builder
	last := "start"
	for i := range length {
		fmt.Fprintf(&nodes, "\n  n%d: {type: check, access: read, run: echo n%d >> ran.log}", i, i)
		fmt.Fprintf(&edges, "\n  - {from: %s, to: n%d}", last, i)
		last = fmt.Sprint("n", i)
	}
	u := newUser(t, nodes.String()+"\nedges:"+edges.String()+"\n  - {from: "+last+", to: end}")
	id := u.do(3, "run", "flow.yaml", "--paused").ID

	random, crashes := rand.New(rand.NewPCG(1, 2)), 0
	for u.do(0, "show", id).Status != "completed" {
		before := u.read("ran.log")
		driver := u.start("resume", id)
		if random.IntN(4) > 0 { // the other crashes strike while it starts up
			for deadline := time.Now().Add(time.Second); u.read("ran.log") == before && time.Now().Before(deadline); {
				time.Sleep(time.Millisecond)
			}
		}
		time.Sleep(time.Duration(random.IntN(15_000)) * time.Microsecond)
		driver.crash()
		crashes++
	}

	done, ran := u.do(0, "show", id), u.read("ran.log")
	require.Greater(t, crashes, 1)
	for i := range length {
		node := fmt.Sprint("n", i)
		attempts := attemptsOf(done, node)
		for _, cutOff := range attempts[:len(attempts)-1] {
			require.Equal(t, "interrupted", cutOff.Status)
		}
		require.Equal(t, "completed", attempts[len(attempts)-1].Status)
		require.InDelta(t, 1, strings.Count(ran, node+"\n"), float64(len(attempts)-1), "%s ran with no attempt on record", node)
	}
}

func TestAReviewAndADecisionBothOutliveACrash(t *testing.T) {
	u := newUser(t, `
  slow: {type: check, access: read, run: `+slowly+`}
  one: {type: human_task, instructions: First.}
  two: {type: human_task, instructions: Second.}
edges: [{from: start, to: slow}, {from: start, to: one}, {from: start, to: two}, {from: slow, to: end}, {from: one, to: end}, {from: two, to: end}]`)
	driver := u.start("run", "flow.yaml")
	u.awaitSlow()
	waiting := u.awaitReview().Waiting

	// The driver is frozen, so it never hears of the decision that it dies with.
	require.NoError(t, driver.Process.Signal(syscall.SIGSTOP))
	u.do(0, "review", waiting[0].ID, "accept", "--reason", "acknowledged")
	driver.crash()

	require.Equal(t, waiting[1:], query[[]service.Review](u, "reviews"))
	require.Contains(t, u.refused("review", waiting[0].ID, "terminate"), "no longer waits")
	require.Contains(t, u.refused("review", waiting[0].ID+"9", "accept"), "no review")
	require.Equal(t, "slow:interrupted", story(u.latest()), "a refused decision changes nothing")

	u.write("go", "now")
	done := u.do(0, "review", waiting[1].ID, "accept")
	require.Equal(t, "completed", done.Status)
	require.Equal(t, "acknowledged", done.Decided[0].Reason)
}

func TestTheAnswerToADeadAgentsQuestionReachesItsNextAttempt(t *testing.T) {
	u := newUser(t, solo(worker),
		testrig.On("teal", testrig.Say("Teal it is.")),
		testrig.On("Worker", testrig.Ask("Which colour?", "red", "green")))
	driver := u.start("run", "flow.yaml")
	question := u.awaitReview().Waiting[0]
	require.Equal(t, "question", question.Kind)
	driver.crash()

	done := u.do(0, "review", question.ID, "accept", "--reason", "teal")
	require.Equal(t, "work:interrupted work:completed", story(done))
	require.Equal(t, "Teal it is.", done.Attempts[1].Output)
	require.NotNil(t, done.Attempts[0].Tokens, "what was spent before the crash is still counted")
}

func TestOtherCommandsLeaveALiveExecutionAlone(t *testing.T) {
	u := newUser(t, twoSteps)
	driver := u.start("run", "flow.yaml")
	u.awaitSlow()
	id := u.latest().ID
	query[any](u, "doctor")
	u.do(0, "run", "template:draft-and-polish", "--rehearse")
	require.Equal(t, "running", u.do(0, "resume", id).Status)

	u.write("go", "now")
	require.Equal(t, "first:completed slow:completed", story(driver.ends(0)))
}

func TestSimultaneousResumesGiveOneAttempt(t *testing.T) {
	for name, end := range map[string]func(u *user, driver *command){
		"AfterACrash": func(_ *user, driver *command) { driver.crash() },
		"AfterAStop": func(u *user, driver *command) {
			u.do(0, "stop", u.latest().ID)
			driver.ends(4)
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t, twoSteps)
			driver := u.start("run", "flow.yaml")
			u.awaitSlow()
			end(u, driver)
			id := u.latest().ID

			exits := make(chan int, 4)
			for range cap(exits) {
				rival := u.start("resume", id)
				go func() { exits <- rival.exit() }()
			}
			for range cap(exits) - 1 {
				require.Zero(t, <-exits)
			}
			u.write("go", "now")
			require.Zero(t, <-exits)
			require.Equal(t, "completed", u.latest().Status)
			require.Equal(t, "x\nx\n", u.read("slow.log"))
			require.Equal(t, "x\n", u.read("first.log"))
		})
	}
}

func TestPauseAndStepReachADriverInAnotherProcess(t *testing.T) {
	u := newUser(t, `
  slow: {type: check, run: `+slowly+`}
  b: {type: check, run: "true"}
  c: {type: check, run: "true"}
edges: [{from: start, to: slow}, {from: slow, to: b}, {from: b, to: c}, {from: c, to: end}]`)
	driver := u.start("run", "flow.yaml")
	u.awaitSlow()
	id := u.do(0, "pause", u.latest().ID).ID
	u.write("go", "now")
	require.Equal(t, "paused", driver.ends(3).Status)
	require.Equal(t, "slow:completed b:completed", story(u.do(3, "step", id)))
	u.do(0, "resume", id)
}
