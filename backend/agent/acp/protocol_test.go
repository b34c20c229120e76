package acp

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/agent"
	"baton/backend/agent/agenttest"
	"baton/backend/testrig"
	"baton/backend/workflow"
)

func continuing(turn *agent.Turn) { turn.Session = "s" }

func readOnly(turn *agent.Turn) { turn.ReadOnly = true }

func TestBrokenProgram(t *testing.T) {
	for name, c := range map[string]struct {
		command []string
		says    []string
	}{
		"NoCommand":    {nil, []string{"no command"}},
		"Missing":      {[]string{"no-such-agent"}, []string{"no-such-agent was not found in", "Install it"}},
		"Exits":        {[]string{"sh", "-c", "echo unknown $0 >&2; exit 2", "flag"}, []string{"exit status 2", "unknown flag", "Check in a terminal"}},
		"PrintsJunk":   {[]string{"yes"}, []string{"something other than ACP", "y\ny"}},
		"EndlessLine":  {[]string{"cat", "/dev/zero"}, []string{"more than 10 MB"}},
		"ClosesOutput": {[]string{"sh", "-c", "exec sleep 600 >&-"}, []string{"exited"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := newAgent(t, testrig.BareEnv(t), Options{Command: c.command}).Models(t.Context())
			agenttest.RequireSetupError(t, err, c.says...)
		})
	}
	t.Run("NeverAnswers", func(t *testing.T) {
		options := Options{Command: []string{"sleep", "600"}, answerLimit: 50 * time.Millisecond}
		_, err := newAgent(t, testrig.BareEnv(t), options).Models(t.Context())
		agenttest.RequireSetupError(t, err, "did not answer initialize")
	})
	t.Run("SpeaksAnotherVersion", func(t *testing.T) {
		agenttest.RequireSetupError(t, perform(t, play{"initialize": {{Result: object{"protocolVersion": 7}}}}).Failure(), "version 7")
	})
	t.Run("DiesMidTurn", func(t *testing.T) {
		err := perform(t, prompted(say("Half a"), step{Exit: 9})).Failure()
		assert.ErrorContains(t, err, "exit status 9")
		assert.ErrorContains(t, err, "out of memory")
		assert.NotErrorAs(t, err, new(*agent.SetupError))
	})
	t.Run("ABannerDoesNoHarm", func(t *testing.T) {
		banner := step{Print: "Welcome!\n{\"level\":\"info\"}\n[1]"}
		assert.Equal(t, "Hello.", perform(t, play{"initialize": {banner}, "session/prompt": {banner, say("Hello.")}}).Reply())
	})
}

func TestStopping(t *testing.T) {
	t.Run("EndsAnAgentThatIgnoresTheCancel", func(t *testing.T) {
		stubborn := testrig.NewStubborn(t)
		a := perform(t, prompted(step{Shell: stubborn.Command}, step{Hang: true}))
		stubborn.Await()
		a.Cancel()
		assert.ErrorIs(t, a.Failure(), context.Canceled)
		assert.False(t, stubborn.Alive())
	})
	t.Run("CloseEndsATurn", func(t *testing.T) {
		rig := double(t, prompted(say("Working"), step{Hang: true}), Options{})
		a := rig.Start(t, rig.Turn(t))
		a.Await(agent.Text, "Working")
		require.NoError(t, rig.Agent.Close())
		assert.ErrorIs(t, a.Failure(), errClosed)
		assert.ErrorIs(t, rig.Start(t, rig.Turn(t)).Failure(), errClosed)
	})
}

func TestContinuing(t *testing.T) {
	canLoad := []step{{Result: object{"protocolVersion": 1, "agentCapabilities": object{"loadSession": true}}}}
	t.Run("DropsTheHistoryThatALoadReplays", func(t *testing.T) {
		old := say("Old. ")
		old.Update["_meta"], old.Times = object{"usage": object{"inputTokens": 5}}, 3000
		a := perform(t, play{"initialize": canLoad, "session/load": {old}, "session/prompt": {say("New.")}}, continuing)
		assert.Equal(t, "New.", a.Reply())
		assert.Equal(t, "New.", a.Text(agent.Text))
		assert.Empty(t, a.Events(agent.Usage))
	})
	t.Run("IsGoneWhereTheAgentSavesNothing", func(t *testing.T) {
		assert.ErrorIs(t, perform(t, nil, continuing).Failure(), agent.ErrSessionGone)
	})
	t.Run("IsNotGoneForWantOfALogin", func(t *testing.T) {
		a := perform(t, play{"initialize": canLoad, "session/load": {{Error: sdk.NewAuthRequired(nil)}}}, continuing)
		agenttest.RequireSetupError(t, a.Failure(), "login")
	})
}

func TestStreaming(t *testing.T) {
	t.Run("LosesNothingOfABurst", func(t *testing.T) {
		burst := say("x")
		burst.Times = 5000
		assert.Equal(t, strings.Repeat("x", burst.Times), perform(t, prompted(burst)).Reply())
	})
	t.Run("KeepsCallsWithOneIDApart", func(t *testing.T) {
		start := step{Update: object{"sessionUpdate": "tool_call", "toolCallId": "1", "kind": "read", "rawInput": object{"b": "<", "a": 1}}}
		end := step{Update: object{"sessionUpdate": "tool_call_update", "toolCallId": "1", "status": "failed", "rawOutput": "no such file"}}
		a := perform(t, prompted(start, end, end, start, end))
		a.Reply()
		made := agent.Event{Kind: agent.ToolCall, Tool: "read", Call: "1", Text: `{"a":1,"b":"<"}`}
		result := agent.Event{Kind: agent.ToolResult, Tool: "read", Call: "1", Text: "no such file", Failed: true}
		assert.Equal(t, []agent.Event{made, made}, a.Events(agent.ToolCall))
		assert.Equal(t, []agent.Event{result, result}, a.Events(agent.ToolResult))
	})
	t.Run("RefusesWhatItDidNotOffer", func(t *testing.T) {
		assert.Contains(t, perform(t, prompted(step{Request: "fs/write_text_file", Params: object{}})).Reply(), "Method not found")
	})
}

func TestUsage(t *testing.T) {
	t.Run("ComesWithTheResultWhereItIsNotStreamed", func(t *testing.T) {
		a := perform(t, prompted(step{Result: object{"stopReason": "refusal", "usage": object{"inputTokens": 9, "outputTokens": 2, "totalTokens": 11}}}))
		assert.ErrorContains(t, a.Failure(), "refused")
		assert.Equal(t, workflow.Tokens{Input: 9, Output: 2}, a.Tokens())
	})
	t.Run("IsNotCountedTwice", func(t *testing.T) {
		spent, chunk := object{"inputTokens": 9, "totalTokens": 9}, say("Done.")
		chunk.Update["_meta"] = object{"usage": spent}
		a := perform(t, prompted(chunk, step{Result: object{"stopReason": "end_turn", "usage": spent}}))
		a.Reply()
		assert.Equal(t, workflow.Tokens{Input: 9}, a.Tokens())
	})
	t.Run("IsNeitherContextFillNorZero", func(t *testing.T) {
		fill := step{Update: object{"sessionUpdate": "usage_update", "used": 500, "size": 9000}}
		a := perform(t, prompted(fill, step{Result: object{"stopReason": "end_turn", "usage": object{"inputTokens": 0, "totalTokens": 0}}}))
		a.Reply()
		assert.Empty(t, a.Events(agent.Usage))
	})
	for name, u := range map[string]usage{
		"AllIncluded":   {InputTokens: 100, OutputTokens: 10, TotalTokens: 110},
		"NoTotal":       {InputTokens: 100, OutputTokens: 10},
		"CacheApart":    {InputTokens: 35, OutputTokens: 10, TotalTokens: 110},
		"ThoughtsApart": {InputTokens: 100, OutputTokens: 7, TotalTokens: 110},
		"BothApart":     {InputTokens: 35, OutputTokens: 7, TotalTokens: 110},
	} {
		t.Run(name, func(t *testing.T) {
			u.CachedReadTokens, u.CachedWriteTokens, u.ThoughtTokens = 60, 5, 3
			assert.Equal(t, workflow.Tokens{Input: 35, CacheRead: 60, CacheWrite: 5, Output: 10}, u.tokens())
		})
	}
}

func TestFailures(t *testing.T) {
	for reason, says := range map[string]string{"refusal": "refused", "max_tokens": "ran out of tokens", "max_turn_requests": "limit", "cancelled": "cancelled"} {
		t.Run(reason, func(t *testing.T) {
			assert.ErrorContains(t, perform(t, prompted(say("I cannot."), step{Result: object{"stopReason": reason}})).Failure(), says)
		})
	}
	for _, c := range []struct {
		err         *sdk.RequestError
		says        string
		busy, setup bool
	}{
		{err: sdk.NewRequestError(429, "Slow down", nil), says: "Slow down", busy: true},
		{err: sdk.NewInternalError("You have hit your usage limit"), says: "You have hit your usage limit", busy: true},
		{err: sdk.NewRequestError(-32603, "Internal error: API Error: 529", nil), says: "API Error: 529", busy: true},
		{err: sdk.NewInternalError(object{"message": "Invalid API key"}), says: "Invalid API key", setup: true},
		{err: sdk.NewInternalError(object{"details": "400 line 429 is too long"}), says: "line 429"},
	} {
		t.Run(c.says, func(t *testing.T) {
			err := perform(t, prompted(step{Error: c.err})).Failure()
			assert.ErrorContains(t, err, c.says)
			assert.Equal(t, c.busy, errors.As(err, new(*agent.BusyError)), "busy")
			assert.Equal(t, c.setup, errors.As(err, new(*agent.SetupError)), "setup")
		})
	}
}

func TestModels(t *testing.T) {
	group := func(id string) object {
		return object{"group": id, "name": id, "options": []any{object{"value": id + "/big", "name": "Big"}}}
	}
	grouped := play{"session/new": {{Result: object{"sessionId": "s", "configOptions": []any{object{
		"id": "llm", "name": "Model", "category": "model", "type": "select", "currentValue": "a/big", "options": []any{group("a"), group("b")},
	}}}}}}
	big := func(turn *agent.Turn) { turn.Model = "Big" }

	t.Run("ComeFromAllGroups", func(t *testing.T) {
		models, err := double(t, grouped, Options{}).Agent.Models(t.Context())
		require.NoError(t, err)
		assert.Equal(t, []agent.Model{{ID: "a/big", Name: "Big"}, {ID: "b/big", Name: "Big"}}, models)
	})
	t.Run("AreListedWhenAnotherIsNamed", func(t *testing.T) {
		agenttest.RequireSetupError(t, perform(t, grouped, big).Failure(), "a/big, b/big")
	})
	t.Run("NoneCanBeNamedWhereNoneIsOffered", func(t *testing.T) {
		agenttest.RequireSetupError(t, perform(t, nil, big).Failure(), "no choice")
	})
}

func TestMessages(t *testing.T) {
	messages := make(chan string, 1)
	listening := func(turn *agent.Turn) { turn.Messages = messages }
	t.Run("FollowThePrompt", func(t *testing.T) {
		messages <- "Use tabs."
		assert.Contains(t, perform(t, prompted(step{Echo: true}), listening).Reply(), "Use tabs.")
	})
	t.Run("AreNotTakenByATurnThatFails", func(t *testing.T) {
		messages <- "Use tabs."
		assert.ErrorContains(t, perform(t, prompted(step{Exit: 1}), listening).Failure(), "exited")
		assert.Len(t, messages, 1)
	})
}

func TestForms(t *testing.T) {
	request := step{Request: "elicitation/create", Params: object{"mode": "form", "message": "Set up the server.", "requestedSchema": object{
		"required": []string{"port"},
		"properties": object{
			"colour": object{"type": "array", "items": object{"anyOf": []any{object{"const": "r", "title": "Red"}}}},
			"name":   object{"type": "string"},
			"port":   object{"type": "integer", "title": "Port"},
			"tls":    object{"type": "boolean"},
		},
	}}}
	answering := func(answers ...agent.Answer) (string, agenttest.Person) {
		var person agenttest.Person
		return perform(t, prompted(request), func(turn *agent.Turn) {
			person = agenttest.Attend(turn)
			for _, answer := range answers {
				person.Answers <- answer
			}
		}).Reply(), person
	}
	red, no := agent.Answer{Picked: []string{"Red"}}, agent.Answer{Declined: true}

	t.Run("AreFilledFieldByField", func(t *testing.T) {
		reply, person := answering(red, no, agent.Answer{Text: "eighty"}, agent.Answer{Text: " 80\n"}, agent.Answer{Text: "yes"})
		assert.JSONEq(t, `{"action": "accept", "content": {"colour": ["r"], "port": 80, "tls": true}}`, reply)
		assert.Equal(t, agent.Question{Text: "Set up the server.\n\ncolour", Options: []string{"Red"}, Multiple: true}, <-person.Asked)
		_, _ = <-person.Asked, <-person.Asked
		assert.Contains(t, (<-person.Asked).Text, "only take a whole number")
	})
	t.Run("AreDeclinedWithARequiredField", func(t *testing.T) {
		reply, _ := answering(red, no, no)
		assert.JSONEq(t, `{"action": "decline"}`, reply)
	})
}
