package workflow

import (
	"encoding/json"
	"maps"
	"slices"
)

// rule is a part of a JSON Schema.
type rule = map[string]any

// EditorSchema returns a JSON Schema of the workflow file, made from Describe. It is of draft 7,
// which all editors know, and holds only a file's shape: Load checks much more.
func EditorSchema() (json.RawMessage, error) {
	format := Describe()
	point := closed(rule{"x": rule{"type": "number"}, "y": rule{"type": "number"}})
	file := groupRule(format.Workflow)
	maps.Copy(file["properties"].(rule), rule{
		"baton":  rule{"const": 1},
		"nodes":  byName(defined("node")),
		"edges":  rule{"type": "array", "items": groupRule(format.Edge)},
		"layout": byName(oneOrMore(point)),
	})
	maps.Copy(file, rule{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": "Baton workflow",
		"required": []string{"baton", "nodes", "edges"}, "definitions": nodeRules(format),
	})
	return json.MarshalIndent(file, "", "  ")
}

// nodeRules defines a node, and each type of node.
func nodeRules(format Format) rule {
	has := func(key string) rule { return rule{"required": []string{key}} }
	definitions, anyType := rule{}, rule{}
	var byType []rule
	for _, kind := range format.Types {
		keys, needed := rule{}, []string{}
		for _, key := range format.Nodes[kind] {
			keys[key.Name], anyType[key.Name] = keyRule(key), true
			if key.Required {
				needed = append(needed, key.Name)
			}
		}
		ways := []rule{{"required": needed}, has("preset")}
		if keys["run_from"] != nil {
			ways = append(ways, has("run_from"))
		}
		own := closed(keys)
		own["anyOf"] = ways
		definitions[kind] = own
		byType = append(byType, rule{"if": rule{"required": []string{"type"}, "properties": rule{"type": rule{"const": kind}}}, "then": defined(kind)})
	}
	// Only its preset knows the type of a node that names none, so that may have the keys of any.
	anyType["type"] = rule{"enum": format.Types}
	node := closed(anyType)
	node["anyOf"], node["allOf"] = []rule{has("type"), has("preset")}, byType
	definitions["node"] = node
	return definitions
}

func groupRule(keys []Key) rule {
	properties := rule{}
	group := closed(properties)
	var required []string
	for _, key := range keys {
		if properties[key.Name] = keyRule(key); key.Required {
			required = append(required, key.Name)
			group["required"] = required
		}
	}
	return group
}

func keyRule(key Key) rule {
	r := valueRule(key)
	switch {
	case key.Default == "":
	case slices.Contains([]string{"number", "flag", "review"}, key.Type):
		r["default"] = json.RawMessage(key.Default)
	default:
		r["default"] = key.Default
	}
	return r
}

func valueRule(key Key) rule {
	text := rule{"type": []string{"string", "number", "boolean"}} // as in `run: true`
	if key.Name == "default" {                                    // of a JSON input, it may be anything
		return rule{}
	}
	switch key.Type {
	case "number":
		return rule{"type": "integer", "minimum": 0}
	case "flag":
		return rule{"type": "boolean"}
	case "duration":
		return rule{"type": []string{"string", "number"}, "pattern": `^(([0-9.]+ *(ns|us|ms|s|m|h) *)+|[0-9.]+)$`, "patternErrorMessage": "Write a length of time, such as 90s, 15m or 48h."}
	case "schema":
		return rule{"type": "object"}
	case "list":
		return oneOrMore(text)
	case "choice":
		return rule{"enum": key.Choices}
	case "choices":
		return oneOrMore(rule{"enum": key.Choices})
	case "access":
		return rule{"anyOf": []rule{{"enum": key.Choices}, {"type": "array", "minItems": 1, "items": rule{"type": "string"}}}}
	case "pairs":
		return byName(text)
	case "group":
		return groupRule(key.Keys)
	case "review":
		review := groupRule(key.Keys)
		review["type"] = []string{"boolean", "object"}
		return review
	case "groups":
		group := groupRule(key.Keys)
		group["type"] = []string{"object", "null"}
		return byName(group)
	case "node":
		return rule{"allOf": []rule{defined("node"), {"properties": rule{"type": rule{"enum": key.Choices}}}}}
	}
	return text
}

func closed(properties rule) rule {
	return rule{"type": "object", "properties": properties, "additionalProperties": false}
}

func byName(each rule) rule    { return rule{"type": "object", "additionalProperties": each} }
func defined(name string) rule { return rule{"$ref": "#/definitions/" + name} }
func oneOrMore(item rule) rule { return rule{"anyOf": []rule{item, {"type": "array", "items": item}}} }
