package workflow

import (
	"fmt"
	"slices"
	"strings"
)

// The words that keys with a fixed list of values take. The first is the default.
var (
	formats      = []Kind{KindMarkdown, KindText, KindJSON}
	failureModes = map[NodeType][]OnFailure{Agent: {FailureWaits, FailureSkips, FailureFails}, Check: {FailureRoutes, FailureWaits}}
	routings     = []Routing{RouteStatic, RouteCondition, RouteAgent, RouteHuman}
	timeoutModes = []OnTimeout{TimeoutPauses, TimeoutRejects, TimeoutTerminates, TimeoutFails}
	gateActions  = []Action{Accept, Reject, Edit, Terminate}
	inputTypes   = []InputType{InputText, InputNumber, InputBoolean, InputSelect, InputJSON, InputFile, InputFiles, InputDirectory}
	kinds        = []Kind{KindText, KindMarkdown, KindJSON, KindCode, KindImage, KindFile, KindDirectory, KindOffice}
)

func wordsOf[T ~string](list []T) []string {
	words := make([]string, len(list))
	for i, word := range list {
		words[i] = string(word)
	}
	return words
}

// Format describes every key of a workflow file but `baton`, `nodes`, `edges` and `layout`.
type Format struct {
	Workflow []Key            `json:"workflow"`
	Types    []string         `json:"types"` // of nodes
	Nodes    map[string][]Key `json:"nodes"` // by type
	Edge     []Key            `json:"edge"`
}

// Key describes one key, for a form or for an agent that writes workflows.
type Key struct {
	Name string `json:"name"`
	// Type is line, text, command, number, duration, flag, expression, schema or list (of lines);
	// choice or choices; agent, model, preset, workflow or node_id, which name one; access; pairs
	// (of lines); group (a mapping of Keys); review (a flag or a group); groups (by name); or node.
	Type     string   `json:"type"`
	Default  string   `json:"default,omitempty"` // as it would be written
	Required bool     `json:"required,omitempty"`
	Choices  []string `json:"choices,omitempty"`
	Keys     []Key    `json:"keys,omitempty"`
}

// Describe returns the format, from the same lists of keys and words that Load reads by.
func Describe() Format {
	structural := func(name string) bool { return slices.Contains([]string{"baton", "nodes", "edges", "layout"}, name) }
	format := Format{
		Workflow: describeKeys(slices.DeleteFunc(slices.Clone(workflowKeys), structural), "workflow"),
		Types:    wordsOf(nodeTypes), Nodes: map[string][]Key{}, Edge: describeKeys(edgeKeys, "edge"),
	}
	for _, kind := range nodeTypes {
		// What says which node it is comes first, and what it does with its result last.
		keys := describeKeys(slices.Concat(commonKeys[:3], ownKeys(kind), commonKeys[3:]), string(kind))
		if kind == Start || kind == End {
			keys = slices.DeleteFunc(keys, func(k Key) bool { return k.Type == "expression" })
		}
		for _, required := range requiredKeys {
			if required.of == kind {
				keys[slices.IndexFunc(keys, func(k Key) bool { return k.Name == required.key })].Required = true
			}
		}
		format.Nodes[string(kind)] = keys
	}
	return format
}

func describeKeys(names []string, owner string) []Key {
	keys := make([]Key, len(names))
	for i, name := range names {
		keys[i] = describeKey(name, owner)
		keys[i].Name = name
	}
	return keys
}

func oneWord[T ~string](words []T) Key {
	return Key{Type: "choice", Default: string(words[0]), Choices: wordsOf(words)}
}

func count(byDefault int) Key { return Key{Type: "number", Default: fmt.Sprint(byDefault)} }

func describeKey(name, owner string) Key {
	switch owner + "." + name {
	case "workflow.budget":
		return count(DefaultBudget)
	case "input.type":
		return oneWord(inputTypes)
	case "check.timeout":
		return Key{Type: "duration", Default: strings.TrimSuffix(DefaultCheckTimeout.String(), "0s")}
	case "agent.routing":
		return oneWord(routings)
	}
	switch name {
	case "name", "workdir", "identity", "route", "label", "default", "verdict", "defects":
		return Key{Type: "line"}
	case "description", "role", "input", "output", "instructions", "instruction":
		return Key{Type: "text"}
	case "agent", "model", "preset", "workflow", "schema":
		return Key{Type: name}
	case "when", "over", "key", "after", "writes", "reads", "run_from", "commands", "only_if", "with":
		return Key{Type: "expression"}
	case "files", "sections", "artifacts", "options":
		return Key{Type: "list"}
	case "isolate", "required", "in_order", "carry_counts", "track_defects", "changes":
		return Key{Type: "flag", Default: "false"}
	case "enabled":
		return Key{Type: "flag", Default: "true"}
	case "from", "to":
		return Key{Type: "node_id", Required: true}
	case "type":
		return Key{Type: "choice", Required: true, Choices: wordsOf(nodeTypes)}
	case "run":
		return Key{Type: "command"}
	case "mapping":
		return Key{Type: "pairs"}
	case "timeout":
		return Key{Type: "duration"}
	case "backoff":
		return Key{Type: "duration", Default: DefaultBackoff.String()}
	case "concurrency":
		return count(DefaultConcurrency)
	case "budget":
		return count(DefaultVisitBudget)
	case "retries":
		return count(DefaultRetries)
	case "max_iterations":
		return count(DefaultMaxIterations)
	case "format":
		return oneWord(formats)
	case "on_failure":
		return oneWord(failureModes[NodeType(owner)])
	case "on_timeout":
		return oneWord(timeoutModes)
	case "routing":
		return oneWord(slices.DeleteFunc(slices.Clone(routings), func(r Routing) bool { return r == RouteAgent }))
	case "actions":
		return Key{Type: "choices", Choices: wordsOf(gateActions)}
	case "kinds":
		return Key{Type: "choices", Choices: wordsOf(kinds)}
	case "access":
		return Key{Type: "access", Default: "write", Choices: []string{"write", "read"}}
	case "contract":
		return Key{Type: "group", Keys: describeKeys(contractKeys, name)}
	case "review":
		return Key{Type: "review", Default: "false", Keys: describeKeys(taskKeys[1:], name)}
	case "inputs":
		return Key{Type: "groups", Keys: describeKeys(inputKeys, "input")}
	case "each":
		return Key{Type: "node", Choices: wordsOf(eachTypes)}
	}
	return Key{}
}
