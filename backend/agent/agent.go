// Package agent defines what Baton needs from something that does a node's work. Its
// subpackages are the back ends, and agenttest holds the suite that all of them pass.
package agent

import (
	"context"
	"errors"

	"baton/backend/workflow"
)

// Agent runs turns of conversations. It starts whatever it needs on first use, and again if that
// has died. It is safe for concurrent use.
type Agent interface {
	// Models lists the models that a Turn may name.
	Models(ctx context.Context) ([]Model, error)

	// Run sends one prompt and returns the final reply. It calls report, from one goroutine at a
	// time and never after it has returned. Cancelling ctx halts the agent: Run then returns
	// ctx's error once the agent has stopped working. Any other error says what a person can do
	// about it, and is a *SetupError when trying again cannot help and a *BusyError when only
	// waiting can.
	Run(ctx context.Context, turn Turn, report func(Event)) (string, error)

	// Close ends every process that the Agent started.
	Close() error
}

// Model is a model that an agent offers.
type Model struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Turn is one prompt to an agent.
type Turn struct {
	Session  string // continues this conversation; empty starts a new one
	Title    string
	Dir      string // absolute, and must exist
	Model    string // empty is the agent's default
	ReadOnly bool
	Prompt   string
	Node     *workflow.Node // what a simulated agent must satisfy; real ones read the prompt

	// Ask puts a question to a person and waits for the answer. Permissions within the turn's
	// access are granted without it. Calls may overlap; one whose context ends is withdrawn.
	Ask func(context.Context, Question) (Answer, error)

	// Messages are a person's words to the running agent. Run delivers each one that it takes
	// before it returns. It may be nil.
	Messages <-chan string
}

// Question is something an agent cannot go on without.
type Question struct {
	Text     string
	Options  []string // none means that only free text will do
	Multiple bool     // several options may be picked

	// Permission is set when the agent asks for leave rather than for information. It names
	// exactly what would be allowed, in the same words each time, so that it can be remembered.
	Permission string
}

// Answer is a person's reply to a Question.
type Answer struct {
	Declined bool // for a permission, anything else allows it once
	Picked   []string
	Text     string
}

// EventKind says what an Event reports.
type EventKind string

// The kinds of events. Session and Usage are accounts; the others make up the transcript.
const (
	Session    EventKind = "session"     // Text is the id that a later Turn can continue; Model answers in it
	Usage      EventKind = "usage"       // Tokens is what one model call cost
	Text       EventKind = "text"        // a piece of the reply
	Reasoning  EventKind = "reasoning"   // a piece of the model's reasoning
	ToolCall   EventKind = "tool_call"   // Text is the arguments
	ToolResult EventKind = "tool_result" // Text is what the tool gave back
	Files      EventKind = "files"       // paths that Baton has just seen change, one to a line
	Notice     EventKind = "notice"      // something Baton has to say, such as a refused permission
)

// Event is something that happened during a turn.
type Event struct {
	Kind   EventKind       `json:"kind"`
	Text   string          `json:"text"`
	Tool   string          `json:"tool,omitempty"`
	Call   string          `json:"call,omitempty"` // pairs a result with its call
	Failed bool            `json:"failed,omitempty"`
	Tokens workflow.Tokens `json:"-"`
	Model  string          `json:"-"`
}

// ErrSessionGone is what Run returns, before it has prompted, when Turn.Session cannot be continued.
var ErrSessionGone = errors.New("the agent no longer has that conversation")

// SetupError is a failure that only a person can mend, such as a missing program, key or model.
type SetupError struct {
	Message string // the cause, then the remedy
}

func (e *SetupError) Error() string { return e.Message }

// BusyError is a provider's rate limit or used-up quota: waiting may help, and costs no retry.
type BusyError struct {
	Message string // the provider's own words
}

func (e *BusyError) Error() string { return e.Message }
