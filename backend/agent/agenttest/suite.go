package agenttest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/agent"
	"baton/backend/testrig"
	"baton/backend/workflow"
)

type test struct {
	name string
	run  func(*suite, *testing.T)
}

var anyAgentTests = []test{
	{"ListsModels", (*suite).listsModels},
	{"Replies", (*suite).replies},
	{"DoesNothingOnceCancelled", (*suite).doesNothingOnceCancelled},
}

var realAgentTests = []test{
	{"StreamsTextAndReasoning", (*suite).streams},
	{"WorksInItsDirectoryWithoutAsking", (*suite).works},
	{"MarksAFailedCommand", (*suite).marksFailure},
	{"CountsEachModelCall", (*suite).counts},
	{"ReportsNoUsageThatItWasNotTold", (*suite).countsNothing},
	{"ContinuesAConversation", (*suite).continues},
	{"SaysWhenAConversationIsGone", (*suite).sessionGone},
	{"UsesTheModelThatIsNamed", (*suite).usesModel},
	{"RefusesAnUnknownModel", (*suite).refusesModel},
	{"RefusesAMissingDirectory", (*suite).refusesDirectory},
	{"ChangesNothingWhenReadOnly", (*suite).readOnly},
	{"KeepsParallelTurnsApart", (*suite).parallel},
	{"NeverRepliesWithAProvidersError", (*suite).providerErrors},
	{"HaltsMidReply", (*suite).haltsMidReply},
	{"LeavesNoProcessAfterAHalt", (*suite).leavesNoProcess},
	{"DeliversAMessage", (*suite).deliversMessage},
	{"AsksAQuestion", (*suite).asksQuestion},
	{"AsksForPermissionBeyondItsAccess", (*suite).asksPermission},
	{"WithdrawsItsRequestWhenHalted", (*suite).withdraws},
}

func (s *suite) listsModels(t *testing.T) {
	models, err := s.Agent.Models(t.Context())
	require.NoError(t, err)
	require.NotEmpty(t, models)
	for _, model := range models {
		assert.NotEmpty(t, model.ID)
		assert.NotEmpty(t, model.Name)
	}
}

func (s *suite) replies(t *testing.T) {
	assert.NotEmpty(t, s.Start(t, s.Turn(t, testrig.Say("Hello."))).Reply())
}

func (s *suite) doesNothingOnceCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	turn := s.Turn(t)
	_, err := s.Agent.Run(ctx, turn, func(agent.Event) {})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Empty(t, s.Model.Asked(turn.Prompt))
}

func (s *suite) streams(t *testing.T) {
	const text = "The cart is fixed: 购物车 <b>ok</b>."
	a := s.Start(t, s.Turn(t, testrig.Reply{Reasoning: "Let me think.", Text: text, Hold: t.Name()}))
	a.Await(agent.Text, "The cart")
	s.Model.Release(t.Name())

	assert.Equal(t, text, a.Reply())
	assert.Equal(t, text, a.Text(agent.Text))
	assert.Equal(t, "Let me think.", a.Text(agent.Reasoning))
}

func (s *suite) works(t *testing.T) {
	turn := s.Turn(t)
	write := testrig.Write(filepath.Join(turn.Dir, "a.txt"), "apple\n")
	write.Text = "First the file."
	s.script(turn, write, testrig.Shell("cp a.txt b.txt && cat b.txt"), testrig.Say("Copied."))
	a := s.Start(t, turn)

	assert.Equal(t, "Copied.", a.Reply())
	assert.FileExists(t, filepath.Join(turn.Dir, "b.txt"))
	calls, results := a.Events(agent.ToolCall), a.Events(agent.ToolResult)
	require.Len(t, calls, 2)
	require.Len(t, results, 2)
	assert.NotEqual(t, calls[0].Call, calls[1].Call)
	for i, call := range calls {
		assert.NotEmpty(t, call.Tool)
		assert.Contains(t, call.Text, "a.txt")
		assert.Equal(t, call.Call, results[i].Call)
		assert.False(t, results[i].Failed)
	}
	assert.Contains(t, results[1].Text, "apple")
}

func (s *suite) script(turn agent.Turn, replies ...testrig.Reply) {
	s.Model.SetScript(testrig.Script{testrig.On(turn.Prompt, replies...)})
}

func (s *suite) marksFailure(t *testing.T) {
	results := s.Finish(t, s.Turn(t, testrig.Shell("echo broken; exit 3"), testrig.Say("It fails."))).Events(agent.ToolResult)
	require.Len(t, results, 1)
	assert.True(t, results[0].Failed)
	assert.Contains(t, results[0].Text, "broken")
}

func (s *suite) counts(t *testing.T) {
	last := testrig.Reply{Text: "Done.", Usage: &testrig.Usage{Input: 3, CacheRead: 500, Output: 11}}
	usage := s.Finish(t, s.Turn(t, testrig.Shell("true"), last)).Events(agent.Usage)
	require.Len(t, usage, 2)
	assert.Equal(t, Calls(1), usage[0].Tokens)
	assert.Equal(t, workflow.Tokens{Input: 3, CacheRead: 500, Output: 11}, usage[1].Tokens)
}

func (s *suite) countsNothing(t *testing.T) {
	assert.Empty(t, s.Finish(t, s.Turn(t, testrig.Reply{Text: "Done.", NoUsage: true})).Events(agent.Usage))
}

func (s *suite) continues(t *testing.T) {
	turn := s.Turn(t, testrig.Say("First."), testrig.Say("Second."))
	turn.Session = s.Finish(t, turn).Text(agent.Session)
	require.NotEmpty(t, turn.Session)

	turn.Prompt = "Once more, please."
	again := s.Start(t, turn)
	assert.Equal(t, "Second.", again.Reply())
	assert.Equal(t, "Second.", again.Text(agent.Text))
	assert.Equal(t, turn.Session, again.Text(agent.Session))
	assert.Len(t, again.Events(agent.Usage), 1)
	assert.Equal(t, "First.", s.Model.Await(t, turn.Prompt, 1).Text("assistant"))
}

func (s *suite) sessionGone(t *testing.T) {
	turn := s.Turn(t)
	turn.Session = "00000000-0000-4000-8000-000000000000"
	assert.ErrorIs(t, s.Start(t, turn).Failure(), agent.ErrSessionGone)
	assert.Empty(t, s.Model.Asked(turn.Prompt))
}

func (s *suite) usesModel(t *testing.T) {
	if s.OtherModel == "" {
		t.Skip("the agent has one model")
	}
	turn := s.Turn(t)
	var used []string
	for i, name := range []string{"", s.OtherModel, ""} {
		turn.Model = name
		sessions := s.Finish(t, turn).Events(agent.Session)
		require.Len(t, sessions, 1)
		used = append(used, s.Model.Await(t, turn.Prompt, i+1).Model)
		assert.Contains(t, sessions[0].Model, used[i])
	}
	assert.Contains(t, s.OtherModel, used[1])
	assert.NotEqual(t, used[0], used[1])
	assert.Equal(t, used[0], used[2], "one turn's model must not become the default")
}

func (s *suite) refusesModel(t *testing.T) {
	turn := s.Turn(t)
	turn.Model = "no-such-model"
	RequireSetupError(t, s.Start(t, turn).Failure(), "no-such-model")
	assert.Empty(t, s.Model.Asked(turn.Prompt))
}

func (s *suite) refusesDirectory(t *testing.T) {
	turn := s.Turn(t)
	turn.Dir = filepath.Join(turn.Dir, "mistyped")
	RequireSetupError(t, s.Start(t, turn).Failure(), turn.Dir)
	assert.NoDirExists(t, turn.Dir)
}

// RequireSetupError checks that err is a *agent.SetupError that says all of these things.
func RequireSetupError(tb testing.TB, err error, says ...string) {
	tb.Helper()
	require.ErrorAs(tb, err, new(*agent.SetupError))
	for _, text := range says {
		require.ErrorContains(tb, err, text)
	}
}

func (s *suite) readOnly(t *testing.T) {
	turn := s.Turn(t)
	turn.ReadOnly = true
	turn.Ask = func(context.Context, agent.Question) (agent.Answer, error) { return agent.Answer{Declined: true}, nil }
	for _, attempt := range []testrig.Reply{testrig.Write(filepath.Join(turn.Dir, "a.txt"), "a"), testrig.Shell("touch b.txt")} {
		s.script(turn, attempt, testrig.Say("I could not."))
		assert.NotEmpty(t, s.Finish(t, turn).Events(agent.ToolCall))
	}
	entries, err := os.ReadDir(turn.Dir)
	require.NoError(t, err)
	assert.Empty(t, entries)
}

func (s *suite) parallel(t *testing.T) {
	const count = 16
	var turns []agent.Turn
	var script testrig.Script
	for i := range count {
		turn := s.Turn(t)
		turn.Prompt += fmt.Sprintf(" Part %d.", i)
		turns = append(turns, turn)
		write := testrig.Write(filepath.Join(turn.Dir, "part"), turn.Prompt).HeldUntil(t.Name())
		script = append(script, testrig.On(turn.Prompt, write, testrig.Say(fmt.Sprint("Finished ", i))))
	}
	s.Model.SetScript(script)
	var attempts []*Attempt
	for _, turn := range turns {
		attempts = append(attempts, s.Start(t, turn))
	}
	s.Model.Await(t, t.Name(), count) // all are at work at once
	s.Model.Release(t.Name())

	for i, a := range attempts {
		assert.Equal(t, fmt.Sprint("Finished ", i), a.Reply())
		assert.Equal(t, a.Reply(), a.Text(agent.Text))
		assert.Equal(t, Calls(2), a.Tokens())
		written, err := os.ReadFile(filepath.Join(turns[i].Dir, "part"))
		require.NoError(t, err)
		assert.Equal(t, turns[i].Prompt, string(written))
	}
}

func (s *suite) providerErrors(t *testing.T) {
	for name, c := range map[string]struct {
		reply       testrig.Reply
		busy, setup bool
	}{
		"RateLimit": {reply: testrig.Fail(http.StatusTooManyRequests, "Rate limit"), busy: true}, // qwen-code rewords the rest
		"Quota":     {reply: testrig.OutOfQuota(), busy: true},
		"BadKey":    {reply: testrig.Fail(http.StatusUnauthorized, "Your key is not valid"), setup: true},
		"Other":     {reply: testrig.Fail(http.StatusBadRequest, "That request is too odd")},
	} {
		t.Run(name, func(t *testing.T) {
			work := testrig.Shell("true")
			work.Text = "Nearly there."
			a := s.Start(t, s.Turn(t, work, c.reply))
			err := a.Failure()

			assert.ErrorContains(t, err, c.reply.Text)
			assert.Equal(t, c.busy, errors.As(err, new(*agent.BusyError)), "busy")
			assert.Equal(t, c.setup, errors.As(err, new(*agent.SetupError)), "setup")
			assert.Equal(t, Calls(1), a.Tokens())
		})
	}
}

func (s *suite) haltsMidReply(t *testing.T) {
	turn := s.Turn(t, testrig.Say("I shall begin by ").HeldUntil("never"))
	a := s.Start(t, turn)
	a.Await(agent.Text, "I shall")
	a.Cancel()
	require.ErrorIs(t, a.Failure(), context.Canceled)

	turn.Session, turn.Prompt = a.Text(agent.Session), "Carry on after the halt."
	s.script(turn, testrig.Say("Finished."))
	assert.Equal(t, "Finished.", s.Start(t, turn).Reply())
}

func (s *suite) leavesNoProcess(t *testing.T) {
	stubborn := testrig.NewStubborn(t)
	turn, other := s.Turn(t), s.Turn(t)
	other.Prompt = "Stand by."
	s.Model.SetScript(testrig.Script{
		testrig.On(turn.Prompt, testrig.Shell(stubborn.Command+" & wait")),
		testrig.On(other.Prompt, testrig.Say("Done.").HeldUntil(t.Name())),
	})
	a, bystander := s.Start(t, turn), s.Start(t, other)
	stubborn.Await()
	s.Model.Await(t, other.Prompt, 1)
	a.Cancel()

	require.ErrorIs(t, a.Failure(), context.Canceled)
	assert.False(t, stubborn.Alive())
	s.Model.Release(t.Name())
	assert.Equal(t, "Done.", bystander.Reply())
}

func (s *suite) deliversMessage(t *testing.T) {
	const message = "Use tabs, not spaces."
	turn := s.Turn(t)
	s.Model.SetScript(testrig.Script{
		testrig.On(message, testrig.Say("Tabs it is.")),
		testrig.On(turn.Prompt, testrig.Say("Spaces, then.").HeldUntil(t.Name())),
	})
	messages := make(chan string)
	turn.Messages = messages
	a := s.Start(t, turn)
	s.Model.Await(t, turn.Prompt, 1)
	messages <- message
	s.Model.Release(t.Name())

	assert.Contains(t, a.Reply(), "Tabs it is.")
	assert.Len(t, s.Model.Asked(message), 1)
}

func (s *suite) asksQuestion(t *testing.T) {
	if s.Question == nil {
		t.Skip("the agent cannot ask questions")
	}
	for name, c := range map[string]struct {
		answer agent.Answer
		heard  string
	}{
		"Picked":   {agent.Answer{Picked: []string{"Blue"}}, "Blue"},
		"FreeText": {agent.Answer{Text: "Green"}, "Green"},
		"Both":     {agent.Answer{Picked: []string{"Red"}, Text: "but darker"}, "but darker"},
		"Declined": {agent.Answer{Declined: true}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			turn := s.Turn(t, s.Question("Which colour?", "Red", "Blue"), testrig.Say("Thanks."))
			person := Attend(&turn)
			a := s.Start(t, turn)
			assert.Equal(t, agent.Question{Text: "Which colour?", Options: []string{"Red", "Blue"}}, Receive(t, person.Asked))
			person.Answers <- c.answer

			assert.Equal(t, "Thanks.", a.Reply())
			assert.Contains(t, s.Model.Await(t, turn.Prompt, 2).Text("tool"), c.heard)
			assert.Equal(t, c.answer.Declined, a.Events(agent.ToolResult)[0].Failed)
		})
	}
}

func (s *suite) overreach(t *testing.T) (agent.Turn, string) {
	if s.Overreach == nil {
		t.Skip("the agent never asks for permission")
	}
	outside := filepath.Join(t.TempDir(), "outside.txt")
	return s.Turn(t, s.Overreach(outside), testrig.Say("Done.")), outside
}

func (s *suite) asksPermission(t *testing.T) {
	turn, outside := s.overreach(t)
	person := Attend(&turn)

	person.Answers <- agent.Answer{Declined: true}
	s.Finish(t, turn)
	first := Receive(t, person.Asked)
	assert.Contains(t, first.Permission, outside)
	assert.NoFileExists(t, outside)

	person.Answers <- agent.Answer{}
	s.Finish(t, turn)
	assert.Equal(t, first.Permission, Receive(t, person.Asked).Permission)
	assert.FileExists(t, outside)
}

func (s *suite) withdraws(t *testing.T) {
	turn, outside := s.overreach(t)
	person := Attend(&turn)
	a := s.Start(t, turn)
	Receive(t, person.Asked)
	a.Cancel()

	require.ErrorIs(t, a.Failure(), context.Canceled)
	Receive(t, person.Withdrawn)
	assert.NoFileExists(t, outside)
}
