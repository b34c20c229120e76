package engine

import "baton/backend/workflow"

// Event is a fact from outside the engine. Events are what the log stores, so their names and JSON
// are a storage format.
type Event interface {
	apply(*State)
}

// Started is the first event of every execution.
type Started struct {
	Given    []workflow.Artifact `json:"given"` // the request, named output, and the run inputs
	Paused   bool                `json:"paused,omitempty"`
	Legacy   *Legacy             `json:"legacy,omitempty"`   // set for a rework
	Consents []Consent           `json:"consents,omitempty"` // asked before anything runs
	Budgets  Budgets             `json:"budgets,omitzero"`
	Cast     workflow.Cast       `json:"cast,omitempty"`
	Approved []string            `json:"approved,omitempty"` // commands that a person has approved beforehand
	Restores *Ref                `json:"restores,omitempty"` // the earlier version that Legacy puts back, for the record
}

// Budgets are the user's settings as the execution began, for a workflow that names none. Zero is the default.
type Budgets struct {
	Execution int64 `json:"execution,omitempty"`
	Visit     int64 `json:"visit,omitempty"`
}

// Consent is a permission that Baton itself wants. Once given, it holds for the whole project.
type Consent struct {
	Permission string `json:"permission"`
	Message    string `json:"message"`
}

// Span is two snapshots of the working directory. What differs between them is an attempt's doing.
type Span struct {
	From   string   `json:"from"`
	To     string   `json:"to,omitempty"`     // empty while the attempt works
	At     int64    `json:"at"`               // orders spans, also those of different executions
	Forced []string `json:"forced,omitempty"` // captured even if ignored
}

// Snapshotted keeps a live attempt's Span, so that a crash does not lose track of its changes.
type Snapshotted struct {
	Attempt int  `json:"attempt"`
	Span    Span `json:"span"`
}

// Noticed is something about an attempt that a person should know. It changes nothing.
type Noticed struct {
	Attempt int    `json:"attempt"`
	Text    string `json:"text"`
}

func (Noticed) apply(*State) {}

// Outdated says that what a review showed has changed since: files, or the version that a gate holds.
type Outdated struct {
	Review int                 `json:"review"`
	Paths  []string            `json:"paths"`          // of the nodes whose files they are
	Now    []workflow.Artifact `json:"now"`            // for each of those
	Edit   *Decided            `json:"edit,omitempty"` // a vetted edit that is not to pass the gate
}

// Connected names the conversation that an attempt's agent holds.
type Connected struct {
	Attempt int    `json:"attempt"`
	Session string `json:"session"`
	Model   string `json:"model,omitempty"` // that answers in it
}

// Spent is the cost of one model call.
type Spent struct {
	Attempt int             `json:"attempt"`
	Tokens  workflow.Tokens `json:"tokens"`
}

// Finished ends an attempt, with a Result or a Failure, and with both when only its merge failed.
// Every Start is answered by one.
type Finished struct {
	Attempt int                `json:"attempt"`
	Result  *workflow.Result   `json:"result,omitempty"`
	Failure *Failure           `json:"failure,omitempty"`
	Files   []string           `json:"files,omitempty"`
	Span    *Span              `json:"span,omitempty"`
	Changed *workflow.Artifact `json:"changed,omitempty"` // Start.Changed with this attempt's changes, if it made any
	Heard   int                `json:"heard,omitempty"`   // how many Relay messages reached the agent
}

// Failure is why an attempt gave no result.
type Failure struct {
	Cause   Cause  `json:"cause"`
	Message string `json:"message"`
	Guard   string `json:"guard,omitempty"` // the one that tripped
	Tail    string `json:"tail,omitempty"`  // the last that the agent said
}

// Cause is a class of failure. It settles what happens next.
type Cause string

// The causes.
const (
	CauseError       Cause = "error"       // retried after a back-off
	CauseContract    Cause = "contract"    // retried at once, told what it broke
	CauseBusy        Cause = "busy"        // retried after a longer wait, without using a retry
	CauseSetup       Cause = "setup"       // only a person can mend it
	CauseGuard       Cause = "guard"       // goes to a person
	CauseConflict    Cause = "conflict"    // its copy could not be merged; goes to a person
	CauseSessionLost Cause = "session"     // tried again in a new conversation
	CauseHalted      Cause = "halted"      // by a Halt
	CauseInterrupted Cause = "interrupted" // its driver quit or died
)

// Woke ends a Sleep.
type Woke struct {
	Attempt int `json:"attempt"`
}

// Asked is a live agent's question, or its request for a permission.
type Asked struct {
	Attempt    int      `json:"attempt"`
	Question   int      `json:"question"` // unique within the attempt
	Text       string   `json:"text"`
	Options    []string `json:"options,omitempty"`
	Multiple   bool     `json:"multiple,omitempty"`
	Permission string   `json:"permission,omitempty"`
}

// Retracted says that an agent no longer waits for an answer.
type Retracted struct {
	Attempt  int `json:"attempt"`
	Question int `json:"question"`
}

// Told is a person's message to a running agent.
type Told struct {
	Attempt int    `json:"attempt"`
	Text    string `json:"text"`
}

// Decided is a person's decision.
type Decided struct {
	Review   int              `json:"review"`
	Action   workflow.Action  `json:"action"`
	Reason   string           `json:"reason,omitempty"`
	To       string           `json:"to,omitempty"`       // the path that a rejection goes to
	Picked   []string         `json:"picked,omitempty"`   // ids of the review's choices
	Edit     *workflow.Result `json:"edit,omitempty"`     // the one artifact replaced, and what a new output implies
	Restores int              `json:"restores,omitempty"` // the earlier version that Edit is, for the record
	Model    string           `json:"model,omitempty"`
	Budget   int64            `json:"budget,omitempty"`
	Mute     bool             `json:"mute,omitempty"`
	Always   bool             `json:"always,omitempty"` // a permission holds for the whole project
}

// Expired says that a review's time is up.
type Expired struct {
	Review int `json:"review"`
}

// Controlled is a person's pause, resume, step or stop.
type Controlled struct {
	Control Control `json:"control"`
}

// Control is what a Controlled event asks for.
type Control string

// The controls.
const (
	Pause  Control = "pause"  // live attempts finish; no other starts
	Resume Control = "resume" // ends a pause
	Step   Control = "step"   // pauses, and lets one more attempt start
	Stop   Control = "stop"
)
