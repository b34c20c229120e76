// Package workflow owns the definition: the file format, its validation, the analysis of its
// graph, its expressions, and the values that flow along its edges. It does no I/O.
//
// A Workflow that Load returns without problems has every default filled in and never changes
// afterwards, so any number of executions may share it.
package workflow

import (
	"slices"
	"strconv"
	"time"
)

// Defaults for keys that a file leaves out.
const (
	DefaultConcurrency   = 8
	DefaultBudget        = 2_000_000
	DefaultVisitBudget   = 200_000
	DefaultRetries       = 2
	DefaultBackoff       = 2 * time.Second
	DefaultCheckTimeout  = 30 * time.Minute
	DefaultMaxIterations = 3
)

// Workflow is a graph of nodes and edges.
type Workflow struct {
	Name        string
	Description string
	Workdir     string
	Concurrency int
	Budget      int64
	OwnBudget   bool // the file names it, so no setting replaces it
	CarryCounts bool // a resume keeps its loops' rounds and what its budgets have spent
	Inputs      []*RunInput
	Nodes       []*Node            // in file order
	Edges       []*Edge            // in file order
	Layout      map[string]Point   // by node id
	Bends       map[string][]Point // by the names that an EdgeNamer gives

	Start, End *Node
	Loops      []*Loop
	byID       map[string]*Node
}

// Node returns the node with this id, or nil.
func (w *Workflow) Node(id string) *Node { return w.byID[id] }

// Walk calls visit for every node, and after a map or a subworkflow for the nodes inside it.
// A workflow that several nodes run is walked once.
func (w *Workflow) Walk(visit func(*Node)) { w.walk(visit, map[*Workflow]bool{}) }

func (w *Workflow) walk(visit func(*Node), seen map[*Workflow]bool) {
	seen[w] = true
	for _, n := range w.Nodes {
		for ; n != nil; n = n.Each {
			visit(n)
			if n.Sub != nil && !seen[n.Sub] {
				n.Sub.walk(visit, seen)
			}
		}
	}
}

// Point is a position on the canvas.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// NodeType says what a node does.
type NodeType string

// The node types.
const (
	Start       NodeType = "start"
	End         NodeType = "end"
	Agent       NodeType = "agent"
	Check       NodeType = "check"
	HumanTask   NodeType = "human_task"
	Map         NodeType = "map"
	Subworkflow NodeType = "subworkflow"
)

// Routing says how a node picks among its edges.
type Routing string

// The routing modes.
const (
	RouteStatic    Routing = "static"
	RouteCondition Routing = "condition"
	RouteAgent     Routing = "agent"
	RouteHuman     Routing = "human"
)

// OnFailure says what follows once an agent has used up its retries, or a check has failed.
type OnFailure string

// The values of on_failure.
const (
	FailureWaits  OnFailure = "wait"
	FailureSkips  OnFailure = "skip"
	FailureFails  OnFailure = "fail"
	FailureRoutes OnFailure = "route" // checks only: its edges decide
)

// Node is one vertex of a workflow, or the inline node of a map.
type Node struct {
	ID       string // a map's inline node has the map's id
	Type     NodeType
	Name     string // defaults to the id
	Line     int
	Disabled bool
	OnlyIf   *Expr // unless it holds, the node passes its inputs through
	With     *Expr // gives further inputs, by name
	Review   *Gate // nil when nobody gates the output
	Routing  Routing

	// Agents.
	Identity, Role, Input, Output string
	Agent, Model                  string
	Format                        Kind // of the output: KindMarkdown, KindText or KindJSON
	Contract                      Contract
	Retries                       int
	Backoff                       time.Duration // before the first retry; it doubles each time
	Budget                        int64
	OwnBudget                     bool
	Commands                      *Expr // those that accepting its review approves

	// Agents and checks.
	Access    Access
	Isolate   bool
	Timeout   time.Duration // of one attempt; zero is unlimited
	OnFailure OnFailure

	// Checks.
	Run     string
	RunFrom *Expr // gives the command, in place of Run

	// Human tasks.
	Instructions string
	Task         Gate

	// Maps.
	Over, Key, After *Expr
	Writes, Reads    *Expr // an item's paths, which order it among the others
	Each             *Node
	Concurrency      int
	InOrder          bool // each item waits for the one before

	// Subworkflows.
	Workflow string
	Sub      *Workflow

	Index   int     // in Workflow.Nodes
	In, Out []*Edge // in file order, closing edges included
	Loop    *Loop   // the innermost loop that holds this node, or nil
	open    bool    // it has placeholders for Bind
}

// Routes lists the route names on the node's edges, once each, in file order.
func (n *Node) Routes() []string {
	var routes []string
	for _, e := range n.Out {
		if e.Route != "" && !slices.Contains(routes, e.Route) {
			routes = append(routes, e.Route)
		}
	}
	return routes
}

// Access is what a node may write.
type Access struct {
	ReadOnly bool
	Globs    []string // when set, the only paths it may write; one that begins with ! takes paths out
}

// Contract is what an agent's work must meet before it counts.
type Contract struct {
	Files    []string // relative, with forward slashes
	Sections []string
	Schema   *Schema
	Verdict  string
	Defects  string

	TrackDefects bool // each report must account for the defects that earlier ones left open
	Changes      bool // the visit must change a file
}

// Action is something a person can do at a review.
type Action string

// The actions. A Gate may limit the first four; Retry belongs to trouble and dead ends.
const (
	Accept    Action = "accept"
	Reject    Action = "reject"
	Edit      Action = "edit"
	Terminate Action = "terminate"
	Retry     Action = "retry"
)

// OnTimeout says what a review's time-out does. None of them accepts.
type OnTimeout string

// The values of on_timeout.
const (
	TimeoutPauses     OnTimeout = "pause"
	TimeoutRejects    OnTimeout = "reject"
	TimeoutTerminates OnTimeout = "terminate"
	TimeoutFails      OnTimeout = "fail"
)

// Gate is the settings of a review that the workflow asks for.
type Gate struct {
	Actions   []Action      // empty allows all
	Timeout   time.Duration // zero waits for ever
	OnTimeout OnTimeout
}

// Edge carries a node's result to another node.
type Edge struct {
	From, To      *Node
	Line          int
	Item          int // its place in the file's list, which may hold edges that could not be read
	When          *Expr
	Route         string
	Review        *Gate
	Artifacts     []string  // nil lets all cross; an empty list lets none
	Mapping       []Binding // in file order
	Instruction   string    // told to the target beside these inputs
	MaxIterations int       // set on closing edges only

	Index  int   // in Workflow.Edges
	Closes *Loop // the loop that this edge closes, or nil
	Leaves *Loop // the outermost loop that holds From but not To, or nil
}

// EdgeArrow joins the two ids in an edge's name.
const EdgeArrow = "->"

// EdgeNamer names edges in file order: `a->b`, and `a->b#2` for the second between the same nodes.
type EdgeNamer map[string]int

// Next names the next edge.
func (n EdgeNamer) Next(from, to string) string {
	name := from + EdgeArrow + to
	if n[name]++; n[name] > 1 {
		return name + "#" + strconv.Itoa(n[name])
	}
	return name
}

// Binding hands an artifact of an edge's source to its target under an input name.
type Binding struct {
	Input, Artifact string
}

// Loop is everything that the closing edges of one head run again. Two loops are either disjoint
// or nested, and a loop is entered only through its head.
type Loop struct {
	Index   int // in Workflow.Loops
	Head    *Node
	Parent  *Loop   // the innermost loop around this one, or nil
	Body    []*Node // the head and the nodes of nested loops included
	Closing []*Edge
	Exits   []*Edge // every edge from the body to a node outside it, in file order
}

// Holds reports whether the node is in this loop's body.
func (l *Loop) Holds(n *Node) bool {
	for around := n.Loop; around != nil; around = around.Parent {
		if around == l {
			return true
		}
	}
	return false
}

// InputType is the type of a run input.
type InputType string

// The types of run inputs.
const (
	InputText      InputType = "text"
	InputNumber    InputType = "number"
	InputBoolean   InputType = "boolean"
	InputSelect    InputType = "select"
	InputJSON      InputType = "json"
	InputFile      InputType = "file"
	InputFiles     InputType = "files"
	InputDirectory InputType = "directory"
)

// RunInput is a typed value that a person gives when starting an execution.
type RunInput struct {
	Name     string    `json:"name"`
	Label    string    `json:"label"`
	Type     InputType `json:"type"`
	Required bool      `json:"required"`
	Default  *string   `json:"default"` // as a person would type it
	Options  []string  `json:"options"`
	Kinds    []Kind    `json:"kinds"` // the kinds that a file-backed input accepts; empty is any
	Line     int       `json:"-"`
}
