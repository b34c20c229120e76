package delivery

import (
	"slices"
	"strings"

	"baton/backend/workflow"
)

// DefaultTeam has every stage, on the delivery's agent, unless the settings say otherwise.
const DefaultTeam = "dev"

// TriageRole is the identity of the agent that picks a tier.
const TriageRole = "Triage"

// Roles are the identities of the agents in the built-in tiers, in lower case.
var Roles = []string{"triage", "product manager", "designer", "architect", "design reviewer", "developer", "qa engineer", "product owner"}

// Team is a set of stages, with who plays each role.
type Team struct {
	Description string        `json:"description" yaml:"description,omitempty"`
	Stages      []string      `json:"stages"      yaml:"stages,omitempty,flow"` // empty is all of them
	Roles       workflow.Cast `json:"roles"       yaml:"roles,omitempty"`
}

// has reports whether the team takes a stage. It can only leave stages out, and never prd or dev.
func (t Team) has(stage string) bool {
	if stage == stageReview && !t.has(stageTech) {
		return false
	}
	return len(t.Stages) == 0 || stage == stagePRD || stage == stageDev || slices.ContainsFunc(t.Stages, func(own string) bool { return strings.EqualFold(own, stage) })
}
