// Package dshworkflow reads and writes the formats of dsh-workflow, the tool that Baton replaces.
//
// It translates a definition into a Baton workflow file and back, and reads a data directory. It stores nothing.
package dshworkflow

import "encoding/json"

// Definition is a workflow as dsh-workflow saves it. That tool keeps fields that it does not know and these
// types do not, so whoever must give a definition back unchanged keeps its JSON.
type Definition struct {
	Version     string           `json:"version"`
	ID          string           `json:"id"`
	Name        string           `json:"name"`
	Description string           `json:"description,omitempty"`
	CreatedAt   string           `json:"createdAt"`
	UpdatedAt   string           `json:"updatedAt"`
	Nodes       []Node           `json:"nodes"`
	Edges       []Edge           `json:"edges"`
	Settings    Settings         `json:"settings"`
	Loops       []Loop           `json:"loops"`
	Layout      map[string]Point `json:"layout"` // overrides Node.Position
	InputSchema *InputSchema     `json:"inputSchema,omitempty"`
	Revision    int              `json:"revision,omitempty"`
}

// Settings apply to a whole definition.
type Settings struct {
	MaxExecutionSteps  *int   `json:"maxExecutionSteps,omitempty"`
	DefaultNodeMaxRuns int    `json:"defaultNodeMaxRuns,omitempty"`
	WorkspaceDir       string `json:"workspaceDir,omitempty"`
}

// Loop bounds the cycle that is made of exactly these nodes.
type Loop struct {
	LoopID        string   `json:"loopId"`
	NodeIDs       []string `json:"nodeIds"`
	MaxIterations int      `json:"maxIterations"`
}

// Point is a place on the canvas.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// InputSchema describes the run form.
type InputSchema struct {
	Fields []Field `json:"fields,omitempty"`
}

// Field is one value of the run form.
type Field struct {
	Name        string   `json:"name"`
	Label       string   `json:"label,omitempty"`
	Type        string   `json:"type"`
	Required    bool     `json:"required,omitempty"`
	Default     any      `json:"default,omitempty"`
	Placeholder string   `json:"placeholder,omitempty"`
	Options     []string `json:"options,omitempty"`
	AcceptKinds []string `json:"acceptKinds,omitempty"`
}

// The types of node.
const (
	Start     = "start"
	End       = "end"
	Agent     = "agent"
	HumanTask = "human_task"
)

// Node is a node of any type; all types carry the same fields.
type Node struct {
	ID              string         `json:"id"`
	Type            string         `json:"type"`
	Name            string         `json:"name"`
	Position        *Point         `json:"position,omitempty"`
	Identity        Identity       `json:"identity"`
	RoleDescription string         `json:"roleDescription"`
	InputContract   InputContract  `json:"inputContract"`
	OutputContract  OutputContract `json:"outputContract"`
	ModelConfig     ModelConfig    `json:"modelConfig"`
	RuntimeConfig   RuntimeConfig  `json:"runtimeConfig"`
	Metadata        map[string]any `json:"metadata"`
	Disabled        bool           `json:"disabled,omitempty"`
	RoutingMode     string         `json:"routingMode,omitempty"`
	Review          *ReviewGate    `json:"review,omitempty"`
}

// Identity says who an agent is.
type Identity struct {
	Name string `json:"name"`
}

// InputContract says how a node treats what it is handed.
type InputContract struct {
	Description           string   `json:"description"`
	Processing            string   `json:"processing"`
	Selection             string   `json:"selection"`
	Ignore                string   `json:"ignore"`
	Constraints           []string `json:"constraints"`
	SourceMode            string   `json:"sourceMode"`
	SelectedSourceNodeIDs []string `json:"selectedSourceNodeIds"`
	IncludeReviewFeedback bool     `json:"includeReviewFeedback,omitempty"`
	AcceptedTypes         []string `json:"acceptedTypes,omitempty"`
}

// OutputContract says what a node answers.
type OutputContract struct {
	Description      string          `json:"description"`
	Format           string          `json:"format"`
	Schema           json.RawMessage `json:"schema"`
	RequiredSections []string        `json:"requiredSections"`
	Targets          []string        `json:"targets"`
	Condition        *string         `json:"condition"`
	ArtifactTypes    []string        `json:"artifactTypes,omitempty"`
}

// ModelConfig names a model. Both names are free text.
type ModelConfig struct {
	Provider    string   `json:"provider"`
	Model       string   `json:"model"`
	Temperature *float64 `json:"temperature,omitempty"`
	MaxTokens   *int     `json:"maxTokens,omitempty"`
}

// RuntimeConfig limits a node's runs.
type RuntimeConfig struct {
	MaxRuns   *int   `json:"maxRuns,omitempty"`
	TimeoutMs int64  `json:"timeoutMs"`
	Retry     Retry  `json:"retry"`
	OnFailure string `json:"onFailure"`
}

// Retry says how often a failed run is tried again.
type Retry struct {
	Enabled    bool  `json:"enabled"`
	MaxRetries int   `json:"maxRetries"`
	BackoffMs  int64 `json:"backoffMs"`
}

// ReviewGate asks a person about an output. Only one that is enabled and required stops a run.
type ReviewGate struct {
	Enabled        bool     `json:"enabled"`
	Mode           string   `json:"mode"`
	AllowedActions []string `json:"allowedActions"`
	Timeout        *float64 `json:"timeout"` // seconds
	OnTimeout      string   `json:"onTimeout"`
}

// Edge joins two nodes.
type Edge struct {
	ID         string       `json:"id"`
	Source     Source       `json:"source"`
	Target     Target       `json:"target"`
	Transform  Transform    `json:"transform"`
	Condition  *Condition   `json:"condition"`
	Review     *ReviewGate  `json:"review,omitempty"`
	RoutingKey string       `json:"routingKey,omitempty"`
	DataFlow   *DataFlow    `json:"dataFlow,omitempty"`
	Routing    *EdgeRouting `json:"routing,omitempty"`
}

// Source is where an edge begins.
type Source struct {
	NodeID string `json:"nodeId"`
	Output string `json:"output"`
}

// Target is where an edge ends.
type Target struct {
	NodeID string `json:"nodeId"`
	Input  string `json:"input"`
}

// Transform is an instruction that goes with what crosses an edge.
type Transform struct {
	Enabled     bool   `json:"enabled"`
	Instruction string `json:"instruction"`
}

// Condition is an expression in the style of JavaScript about the source's output.
type Condition struct {
	Kind       string `json:"kind"`
	Expression string `json:"expression"`
}

// DataFlow narrows and renames what crosses an edge.
type DataFlow struct {
	ArtifactKeys []string          `json:"artifactKeys,omitempty"`
	InputMapping map[string]string `json:"inputMapping,omitempty"`
}

// EdgeRouting is how an edge is drawn. Points are offsets from the source's top left, and count only when Mode is manual.
type EdgeRouting struct {
	Mode   string  `json:"mode"`
	Type   string  `json:"type"`
	Points []Point `json:"points"`
}

// Version is an earlier save of a workflow.
type Version struct {
	ID         string          `json:"id"`
	WorkflowID string          `json:"workflowId"`
	Revision   int             `json:"revision"`
	SavedAt    string          `json:"savedAt"`
	Def        json.RawMessage `json:"def"`
}

// Template is a definition to start from.
type Template struct {
	ID          string          `json:"id"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Category    string          `json:"category"`
	Def         json.RawMessage `json:"def"`
	CreatedAt   string          `json:"createdAt"`
	UpdatedAt   string          `json:"updatedAt"`
}

// Preset is a node to start from.
type Preset struct {
	ID          string          `json:"id"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Node        json.RawMessage `json:"node"`
	CreatedAt   string          `json:"createdAt"`
}
