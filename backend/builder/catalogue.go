package builder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"baton/backend/workflow"
)

// The kinds of entries.
const (
	KindNodeType = "node_type"
	KindPreset   = "preset"
	KindTemplate = "template"
	KindAgent    = "agent"
	KindModel    = "model"
)

// Kinds lists them in the order of the catalogue, which also settles ties.
var Kinds = []string{KindNodeType, KindPreset, KindTemplate, KindAgent, KindModel}

const (
	maxMatches     = 40
	maxNearMatches = 10
)

// Entry is something that a workflow can use.
type Entry struct {
	CannotRun   string          `json:"cannot_run_here,omitempty"` // first, so that it is read before anything is built on it
	Kind        string          `json:"kind"`
	ID          string          `json:"id"`
	Name        string          `json:"name,omitempty"`
	Description string          `json:"description,omitempty"`
	Use         json.RawMessage `json:"use"` // a node, or keys of one, ready to paste
	Keys        []string        `json:"keys,omitempty"`
}

// Catalogue is the answer to a search.
type Catalogue struct {
	Entries    []Entry   `json:"entries"`
	Note       string    `json:"note,omitempty"`
	NotChecked []Finding `json:"not_checked,omitempty"`
}

// Use gives an Entry's Use from pairs of keys and texts.
func Use(pairs ...string) json.RawMessage {
	keys := object{}
	for pair := range slices.Chunk(pairs, 2) {
		keys[pair[0]], _ = json.Marshal(pair[1]) //nolint:errchkjson // it is text
	}
	return encode(keys)
}

var nodeTypes = map[workflow.NodeType]struct{ description, use string }{
	workflow.Start: {"Where an execution begins, with the request and the run inputs.", `{"type":"start"}`},
	workflow.End:   {"Where an execution ends. What reaches it is the result.", `{"type":"end"}`},
	workflow.Agent: {
		"An AI agent that reads, writes code or documents, reviews or decides. A contract fixes its JSON schema, files or verdict.",
		`{"type":"agent","identity":"Reviewer","role":"Judge the change.","access":"read"}`,
	},
	workflow.Check: {
		"A shell command or script that Baton runs, such as tests, a build or a linter. Edges branch or loop on `passed`.",
		`{"type":"check","run":"npm test"}`,
	},
	workflow.HumanTask: {"Waits for a person: a manual step, an approval, a sign-off or an answer.", `{"type":"human_task","instructions":"Read the diff."}`},
	workflow.Map: {
		"Fans out in parallel: runs one node for each item of a list, and gathers their outputs.",
		`{"type":"map","over":"output.steps","each":{"type":"agent","role":"Do the step that is your item.","isolate":true}}`,
	},
	workflow.Subworkflow: {"Calls a saved workflow or a template as one nested node.", `{"type":"subworkflow","workflow":"template:code-review"}`},
}

// NodeTypes lists the types of nodes, each with every key that it takes.
func NodeTypes() (entries []Entry) {
	format := workflow.Describe()
	for _, name := range format.Types {
		about := nodeTypes[workflow.NodeType(name)]
		entries = append(entries, Entry{Kind: KindNodeType, ID: name, Description: about.description, Use: []byte(about.use), Keys: describe("", format.Nodes[name][1:])})
	}
	return entries
}

func describe(prefix string, keys []workflow.Key) (lines []string) {
	for _, key := range keys {
		line := prefix + key.Name + ": " + cmp.Or(strings.Join(key.Choices, "|"), key.Type)
		if key.Required {
			line += ", required"
		} else if key.Default != "" {
			line += ", default " + key.Default
		}
		lines = append(append(lines, line), describe(prefix+key.Name+".", key.Keys)...)
	}
	return lines
}

// Agents lists the agents that are set up.
func (g *Gates) Agents() (c Catalogue) {
	if g.unlisted != nil {
		add(&c.NotChecked, "not_checked", "", "Agents and models were not checked, as the settings cannot be read: %v", g.unlisted)
	}
	for _, name := range g.names {
		entry := Entry{Kind: KindAgent, ID: name, Use: Use("agent", name)}
		if name == g.byDefault {
			entry.Description = "The default, which a node gets by leaving `agent` out."
		}
		if err := g.rosters[name].unavailable; err != nil {
			entry.CannotRun = unavailable(name, err)
		}
		c.Entries = append(c.Entries, entry)
	}
	return c
}

// Models lists every agent's models.
func (g *Gates) Models() Catalogue {
	c := Catalogue{NotChecked: g.Agents().NotChecked}
	g.listAll()
	for _, name := range g.names {
		models, err := g.rosters[name].models()
		if err != nil {
			add(&c.NotChecked, "not_checked", "", "The models of the agent %s were not checked: %v", name, err)
		}
		for _, model := range models {
			c.Entries = append(c.Entries, Entry{Kind: KindModel, ID: model.ID, Name: model.Name, Description: "Of the agent " + name + ".", Use: Use("agent", name, "model", model.ID)})
		}
	}
	return c
}

// Search keeps the entries that have every word. If several words find none, it keeps those that have the most.
func (c Catalogue) Search(query string) Catalogue {
	words := strings.Fields(strings.ToLower(query))
	byScore := make([][]Entry, len(words)+1)
	for _, entry := range c.Entries {
		text, score := strings.ToLower(strings.Join([]string{entry.Kind, entry.ID, entry.Name, entry.Description}, " ")), 0
		for _, word := range words {
			if strings.Contains(text, word) {
				score++
			}
		}
		byScore[score] = append(byScore[score], entry)
	}
	c.Entries = append([]Entry{}, byScore[len(words)]...)
	if more := len(c.Entries) - maxMatches; more > 0 {
		c.Entries, c.Note = c.Entries[:maxMatches], fmt.Sprintf("%d more match. Add a word or a kind.", more)
	}
	if len(c.Entries) == 0 {
		for score := len(words) - 1; score > 0; score-- {
			c.Entries, c.Note = append(c.Entries, byScore[score]...), "Nothing has every word. These are near matches, with some of them."
		}
		c.Entries = c.Entries[:min(len(c.Entries), maxNearMatches)]
	}
	return c
}
