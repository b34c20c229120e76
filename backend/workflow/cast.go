package workflow

import "strings"

// Cast gives agents and models to roles. A role is a node's identity, in any case.
type Cast map[string]Player

// Player is what does a role's work. An empty field leaves the default.
type Player struct {
	Agent string `json:"agent,omitempty" yaml:"agent,omitempty"`
	Model string `json:"model,omitempty" yaml:"model,omitempty"`
}

// Staff returns the node with its role's player, unless it names an agent or a model of its own.
func (c Cast) Staff(n *Node) *Node {
	for role, player := range c {
		if n.Agent == "" && n.Model == "" && strings.EqualFold(role, n.Identity) {
			staffed := *n
			staffed.Agent, staffed.Model = player.Agent, player.Model
			return &staffed
		}
	}
	return n
}
