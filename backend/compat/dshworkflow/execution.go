package dshworkflow

import "encoding/json"

// ExecutionState is one run. Its maps are keyed by node id, but for LoopCount and EdgeState.
type ExecutionState struct {
	ID                string                     `json:"id,omitempty"` // in a saved file, ExecutionID again
	ExecutionID       string                     `json:"executionId"`
	WorkflowID        string                     `json:"workflowId"`
	WorkflowVersion   int                        `json:"workflowVersion"`
	DefSnapshot       json.RawMessage            `json:"defSnapshot,omitempty"`
	Status            string                     `json:"status"`
	StartedAt         string                     `json:"startedAt"`
	EndedAt           string                     `json:"endedAt,omitempty"`
	UserInput         string                     `json:"userInput,omitempty"`
	WorkingDirectory  string                     `json:"workingDirectory,omitempty"`
	CreatedBy         string                     `json:"createdBy,omitempty"`
	ParentExecutionID string                     `json:"parentExecutionId,omitempty"`
	ReworkNodeID      string                     `json:"reworkNodeId,omitempty"`
	StepCount         int                        `json:"stepCount"`
	NodeRunCount      map[string]int             `json:"nodeRunCount"`
	LoopCount         map[string]int             `json:"loopCount"`
	NodeStates        map[string]NodeState       `json:"nodeStates"`
	Outputs           map[string][]Output        `json:"outputs"`
	Artifacts         map[string][]Artifact      `json:"artifacts"`
	EdgeState         map[string]EdgeState       `json:"edgeState"`
	ReviewTasks       []ReviewTask               `json:"reviewTasks"`
	HumanTasks        []HumanTaskState           `json:"humanTasks"`
	AuditLog          []AuditEntry               `json:"auditLog"`
	PendingFeedback   map[string]PendingFeedback `json:"pendingFeedback"`
	Error             *RunError                  `json:"error,omitempty"`
}

// NodeState is how far a node has come.
type NodeState struct {
	Status           string   `json:"status"`
	Iteration        int      `json:"iteration"`
	InputReady       []string `json:"inputReady"`
	Attempt          int      `json:"attempt"`
	LastInputVersion *int64   `json:"lastInputVersion,omitempty"`
}

// Output is the answer of one run of a node.
type Output struct {
	RunIndex   int             `json:"runIndex"`
	Content    string          `json:"content"`
	DurationMs int64           `json:"durationMs"`
	FinishedAt string          `json:"finishedAt"`
	ParsedJSON json.RawMessage `json:"parsedJson,omitempty"`
	TokenUsage *TokenUsage     `json:"tokenUsage,omitempty"`
}

// TokenUsage is what one run of a node cost.
type TokenUsage struct {
	Prompt     int64 `json:"prompt"`
	Completion int64 `json:"completion"`
}

// Artifact is one version of a node's output. Version repeats in saved files, so only the order of a list can be trusted.
type Artifact struct {
	ID            string         `json:"id"`
	Type          string         `json:"type"`
	Kind          string         `json:"kind,omitempty"`
	MimeType      string         `json:"mimeType,omitempty"`
	Content       string         `json:"content"` // only its beginning, when Storage is "reference"
	Storage       string         `json:"storage,omitempty"`
	StorageRef    *StorageRef    `json:"storageRef,omitempty"`
	Files         []ArtifactFile `json:"files,omitempty"`
	SourceNodeID  string         `json:"sourceNodeId"`
	Version       int            `json:"version"`
	ParentVersion *int           `json:"parentVersion"`
	CreatedBy     string         `json:"createdBy"`
	ReviewComment string         `json:"reviewComment,omitempty"`
	CreatedAt     string         `json:"createdAt"`
}

// StorageRef says where a large content is. Path is absolute on the machine that wrote it.
type StorageRef struct {
	Kind      string `json:"kind"`
	Path      string `json:"path"`
	SizeBytes int64  `json:"sizeBytes,omitempty"`
	SHA256    string `json:"sha256,omitempty"`
	FileName  string `json:"fileName,omitempty"`
	MimeType  string `json:"mimeType,omitempty"`
}

// ArtifactFile is one file of a code artifact.
type ArtifactFile struct {
	Path       string      `json:"path"`
	Content    string      `json:"content"`
	Language   string      `json:"language,omitempty"`
	StorageRef *StorageRef `json:"storageRef,omitempty"`
}

// EdgeState says whether an edge is open.
type EdgeState struct {
	Passable     bool   `json:"passable"`
	ReviewTaskID string `json:"reviewTaskId,omitempty"`
}

// NodeGate is the EdgeID of a review of a node's output as a whole.
const NodeGate = "__node__"

// ReviewTask is a gate that was put to a person.
type ReviewTask struct {
	ID            string   `json:"id"`
	ExecutionID   string   `json:"executionId"`
	EdgeID        string   `json:"edgeId"`
	SourceNodeID  string   `json:"sourceNodeId"`
	TargetNodeIDs []string `json:"targetNodeIds"`
	ArtifactID    string   `json:"artifactId"`
	ArtifactIDs   []string `json:"artifactIds,omitempty"`
	Status        string   `json:"status"`
	Comment       *string  `json:"comment"`
	CreatedAt     string   `json:"createdAt"`
	ResolvedAt    string   `json:"resolvedAt,omitempty"`
	TimeoutAt     string   `json:"timeoutAt,omitempty"`
}

// HumanTaskState is a human task that was put to a person.
type HumanTaskState struct {
	ID          string  `json:"id"`
	ExecutionID string  `json:"executionId"`
	NodeID      string  `json:"nodeId"`
	Prompt      string  `json:"prompt"`
	Status      string  `json:"status"`
	Content     *string `json:"content"`
	Note        *string `json:"note"`
	CreatedAt   string  `json:"createdAt"`
	ResolvedAt  string  `json:"resolvedAt,omitempty"`
}

// AuditEntry is one thing that happened to a review.
type AuditEntry struct {
	ReviewID    string  `json:"reviewId"`
	ArtifactID  string  `json:"artifactId"`
	Action      string  `json:"action"`
	Operator    string  `json:"operator"`
	Comment     *string `json:"comment"`
	FromVersion *int    `json:"fromVersion"`
	ToVersion   *int    `json:"toVersion"`
	Timestamp   string  `json:"timestamp"`
}

// PendingFeedback is what a node will be told when it next runs.
type PendingFeedback struct {
	Instruction       string          `json:"instruction"`
	Text              string          `json:"text"`
	ReviewID          string          `json:"reviewId"`
	InputArtifacts    json.RawMessage `json:"inputArtifacts"`
	ModifiedArtifacts json.RawMessage `json:"modifiedArtifacts"`
	CreatedAt         string          `json:"createdAt"`
}

// RunError says why a run failed or was terminated.
type RunError struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	NodeID  string `json:"nodeId,omitempty"`
}
