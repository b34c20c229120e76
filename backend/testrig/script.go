// Package testrig runs real agents against a scripted model, for tests. Only the model is fake:
//
//	model := testrig.NewModel(t, testrig.Script{
//		testrig.On("Senior Go developer", testrig.Write("cart.go", "package cart\n"), testrig.Say("Fixed.")),
//		testrig.On("Reviewer", testrig.Say("Looks right.").HeldUntil("go on")),
//	})
//	cmd := exec.Command(testrig.Headless(t), "run", "fix.yaml")
//	cmd.Env = testrig.Env(t, model)
//
// The DSH that Env puts on the PATH is the one locked in dsh-pin, which build/lib/dsh.sh installs.
// The command scripted-model serves the same model to tests that are not written in Go.
package testrig

import "net/http"

// Script says how a Model answers. For each call the model looks for the newest user message that
// contains some rule's When, and takes the first such rule. If there is none it takes the first
// rule with an empty When, and failing that it says "Done."
type Script []Rule

// Rule answers the prompts that contain When.
type Rule struct {
	When string `json:"when"`

	// Replies answer the first, second and later calls after the matching message, and the last one
	// repeats. So a list that ends in a tool call is an agent that loops.
	Replies []Reply `json:"replies"`

	// Match is a regular expression. What it finds in the prompt takes the place of {{match}} in the
	// arguments of tool calls.
	Match string `json:"match,omitempty"`

	// Times is how many calls the rule answers, in all conversations, before the rules after it get
	// their turn. Zero is no limit.
	Times int `json:"times,omitempty"`
}

// On returns a rule that answers prompts containing when.
func On(when string, replies ...Reply) Rule { return Rule{When: when, Replies: replies} }

// Only limits a rule to that many calls.
func (r Rule) Only(times int) Rule {
	r.Times = times
	return r
}

// Reply is the answer to one model call. Reasoning and Text are streamed a word at a time.
type Reply struct {
	Reasoning string `json:"reasoning,omitempty"`
	Text      string `json:"text,omitempty"`
	Calls     []Call `json:"calls,omitempty"`
	Finish    string `json:"finish,omitempty"`  // such as "length"; by default "stop" or "tool_calls"
	PaceMS    int    `json:"pace_ms,omitempty"` // milliseconds between words

	Usage   *Usage `json:"usage,omitempty"` // nil is DefaultUsage
	NoUsage bool   `json:"no_usage,omitempty"`

	// Status fails the call with that HTTP status, and Text as the provider's message. The answer
	// tells clients not to retry soon, so that a test need not sit through their back-off.
	Status int `json:"status,omitempty"`

	// Hold streams Reasoning and Text, then keeps back the rest until Model.Release(Hold).
	Hold string `json:"hold,omitempty"`
}

// Call is a tool call. "write" and "bash" are renamed for agents that know them by other names.
type Call struct {
	Tool string         `json:"tool"`
	Args map[string]any `json:"args"`
}

// Usage is what a call costs. The figures do not overlap.
type Usage struct {
	Input     int64 `json:"input"`
	CacheRead int64 `json:"cache_read"`
	Output    int64 `json:"output"`
}

// DefaultUsage is what a call costs unless its Reply says otherwise.
var DefaultUsage = Usage{Input: 40, CacheRead: 60, Output: 7}

// Say replies with text, which ends the agent's turn.
func Say(text string) Reply { return Reply{Text: text} }

// Use calls any tool.
func Use(tool string, args map[string]any) Reply { return Reply{Calls: []Call{{tool, args}}} }

// Write creates a file. DSH refuses to overwrite one that the agent has not read; use Shell for that.
func Write(path, content string) Reply {
	return Use("write", map[string]any{"file_path": path, "content": content})
}

// Shell runs a command in the agent's sandbox.
func Shell(command string) Reply {
	return Use("bash", map[string]any{"command": command, "description": "Run a command"})
}

// Escalate has DSH ask for permission to run a command outside its sandbox.
func Escalate(command string) Reply {
	return Shell(command).With("sandbox_permissions", "danger-full-access").With("justification", "The task needs it.")
}

// Ask has DSH put a question to the person.
func Ask(question string, options ...string) Reply {
	labels := []any{}
	for _, option := range options {
		labels = append(labels, map[string]any{"label": option})
	}
	item := map[string]any{"id": "q", "question": question, "options": labels}
	return Use("ask_user_question", map[string]any{"questions": []any{item}})
}

// Fail answers with an HTTP error, such as 401 for a bad key or 500.
func Fail(status int, message string) Reply { return Reply{Status: status, Text: message} }

// RateLimited is the provider's 429.
func RateLimited() Reply { return Fail(http.StatusTooManyRequests, "Rate limit reached") }

// OutOfQuota is the provider's 402.
func OutOfQuota() Reply { return Fail(http.StatusPaymentRequired, "Insufficient Balance") }

// Hang opens the stream and sends nothing, until the agent gives up.
func Hang() Reply { return Reply{Hold: "for ever"} }

// HeldUntil sets Hold.
func (r Reply) HeldUntil(name string) Reply {
	r.Hold = name
	return r
}

// With adds an argument to the reply's first tool call.
func (r Reply) With(name string, value any) Reply {
	r.Calls[0].Args[name] = value
	return r
}
