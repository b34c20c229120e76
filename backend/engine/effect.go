package engine

import (
	"time"

	"baton/backend/workflow"
)

// Effect follows from an event: a command for the runner, or a record for the store's projections.
// It must be committed with its event before anything is done about it.
type Effect interface {
	effect()
}

// Key identifies an attempt within an execution, twice over: by its place in the starting order,
// and by what it is a try of.
type Key struct {
	Number int
	Path   string
	Visit  int
	Try    int
}

// Start commands one attempt of an agent or a check.
type Start struct {
	Key
	Node    *workflow.Node
	Request string
	Inputs  []workflow.Input
	Sharers int // of the request: the items of all the maps around it, or 1

	Round, Rounds int                // of the innermost loop; zero outside one
	Feedback      []string           // reasons of rejections and reworks, oldest first
	Previous      *workflow.Artifact // the output that the last of them is about
	Answers       []string           // what a person has told this visit
	Failure       *Failure           // why the last attempt did not count
	Written       []string           // by this visit's earlier attempts
	Redone        bool               // it changed files in an execution that this one follows
	Defects       *workflow.Artifact // those that the node has tracked so far

	Changed *workflow.Artifact // in the working directory, by this node's earlier attempts and visits
	Open    *Span              // of an earlier attempt, whose changes have yet to be recorded
	Merge   *Merge             // set when the work is done, and only its merge is left

	Model     string
	Session   string   // the conversation to continue, if any
	Continued bool     // the agent has already replied to this brief in that conversation
	Muted     []string // guards
	Allowed   []string // permissions granted to an attempt that died before it heard
}

// Merge is finished work whose conflict a person has settled.
type Merge struct {
	Side   string // SideProject, SideNode or SideEdited
	Result workflow.Result
}

// Halt commands that a live attempt be stopped.
type Halt struct{ Attempt int }

// Sleep commands a Woke event, after a while.
type Sleep struct {
	Attempt int
	For     time.Duration
}

// Reply commands that a person's answer be handed to the agent that asked.
type Reply struct {
	Attempt, Question int
	Declined          bool
	Picked            []string
	Text              string
}

// Relay commands that a person's message be handed to a running agent.
type Relay struct {
	Attempt int
	Text    string
}

// AttemptMetered records what an attempt has spent so far.
type AttemptMetered struct {
	Attempt int
	Tokens  workflow.Tokens
	Calls   int
}

// AttemptEnded records how an attempt ended.
type AttemptEnded struct {
	Attempt int
	Status  Status
	Error   string
	Output  int // the version of the node's output that it gave, or 0
	Exit    *workflow.Exit
	Files   []string
	Span    *Span
}

// AttemptInherited records an attempt that a rework took over. An AttemptEnded follows it.
type AttemptInherited struct {
	Key
	Node *workflow.Node
}

// AttemptSuperseded records that a rejection or a later round has replaced an attempt's result.
type AttemptSuperseded struct{ Attempt int }

// Author is who made a version of an artifact.
type Author string

// The authors.
const (
	ByAgent  Author = "agent"
	ByCheck  Author = "check"
	ByPerson Author = "person"
	ByBaton  Author = "baton"
)

// ArtifactAdded records a new version of an artifact.
type ArtifactAdded struct {
	Path     string
	Artifact workflow.Artifact
	Author   Author
}

// ReviewOpened records that something waits for a person.
type ReviewOpened struct{ Review }

// ReviewEnd is how a review was closed.
type ReviewEnd string

// The ways in which a review ends.
const (
	ReviewDecided   ReviewEnd = "decided"
	ReviewExpired   ReviewEnd = "expired"
	ReviewWithdrawn ReviewEnd = "withdrawn"
	ReviewOutdated  ReviewEnd = "outdated" // another takes its place
)

// ReviewClosed records that a review no longer waits.
type ReviewClosed struct {
	Review int
	End    ReviewEnd
}

// DeadlinePassed records that a review stays open although its time is up.
type DeadlinePassed struct{ Review int }

// NodeMoved records a node's new status.
type NodeMoved struct {
	Path    string
	Status  Status
	Taken   []int          // indexes of the edges it takes
	Refused *workflow.Loop // that it would have sent round again, had there been a round left
}

func (Start) effect()             {}
func (Halt) effect()              {}
func (Sleep) effect()             {}
func (Reply) effect()             {}
func (Relay) effect()             {}
func (AttemptMetered) effect()    {}
func (AttemptEnded) effect()      {}
func (AttemptInherited) effect()  {}
func (AttemptSuperseded) effect() {}
func (ArtifactAdded) effect()     {}
func (ReviewOpened) effect()      {}
func (ReviewClosed) effect()      {}
func (DeadlinePassed) effect()    {}
func (NodeMoved) effect()         {}
