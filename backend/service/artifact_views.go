package service

import (
	"time"

	"baton/backend/workflow"
)

// ArtifactRef names one version of an artifact within an execution.
type ArtifactRef struct {
	Node    string `json:"node"`
	Name    string `json:"name"`
	Version int    `json:"version"`
}

// Artifact is one version of an artifact. Lists leave Text out.
type Artifact struct {
	ArtifactRef
	Kind      workflow.Kind   `json:"kind"`
	Author    string          `json:"author"` // agent, check, person or baton
	Size      int64           `json:"size"`
	Text      string          `json:"text,omitempty"`
	Files     []workflow.File `json:"files"`
	CreatedAt time.Time       `json:"created_at"`
}
