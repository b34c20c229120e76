package contract_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/contract"
	"baton/backend/workflow"
)

func rehearse(t *testing.T, node *workflow.Node) workflow.Result {
	t.Helper()
	reply, files := contract.Placeholder(node)
	result, err := contract.Check(node, wrote(t, reply, files))
	require.NoError(t, err, reply)
	return result
}

func TestPlaceholder(t *testing.T) {
	t.Run("MeetsEveryPartOfAContract", func(t *testing.T) {
		result := rehearse(t, routing(&workflow.Node{Contract: workflow.Contract{
			Files: []string{"docs/a.md"}, Sections: []string{"Risks", "1. 风险", "C#"}, Verdict: "r.md", Defects: "r.md",
		}}))
		assert.GreaterOrEqual(t, len(result.Output().Text), 1024)
		assert.Equal(t, workflow.VerdictAccepted, result.Verdict)
		assert.Empty(t, result.Defects)
		assert.Equal(t, "ship_it", result.Route, "the first route leads back")
	})
	t.Run("GivesJSONItsSectionsAndRoute", func(t *testing.T) {
		result := rehearse(t, routing(&workflow.Node{Format: workflow.KindJSON, Contract: workflow.Contract{Sections: []string{"summary"}}}))
		assert.JSONEq(t, `{"summary": "placeholder"}`, result.Output().Text)
	})
	t.Run("GivesAMapItemsThatDifferAndWaitForNothing", func(t *testing.T) {
		result := rehearse(t, schemaNode(t, `{"type": "array", "items": {"properties": {"id": {"type": "string"}, "after": {"type": "array"}}}}`))
		assert.JSONEq(t, `[{"id": "placeholder-id-1", "after": []}, {"id": "placeholder-id-2", "after": []}]`, result.Output().Text)
	})
	for name, schema := range map[string]string{
		"Anything":        `true`,
		"Constants":       `{"required": ["a", "b"], "properties": {"a": {"const": null}, "b": {"enum": [3, 4]}, "c": false}, "additionalProperties": false}`,
		"Bounds":          `{"prefixItems": [{"type": "integer", "exclusiveMinimum": 10, "multipleOf": 7}, {"exclusiveMinimum": 0, "exclusiveMaximum": 1}, {"maximum": -2.5}, {"type": "number", "minimum": 0.2, "maximum": 0.4}]}`,
		"Lengths":         `{"prefixItems": [{"type": "string", "minLength": 300}, {"type": ["null", "string"], "maxLength": 3}]}`,
		"Patterns":        `{"prefixItems": [{"pattern": "^[a-z0-9][a-z0-9-]{2,23}$"}, {"pattern": "^(AC|DT)-\\d+\\.?$", "minLength": 9}, {"pattern": "^[^a-z]\\s.$"}]}`,
		"UniqueItems":     `{"type": "array", "minItems": 5, "uniqueItems": true, "items": {"type": "integer", "maximum": 5}}`,
		"Contains":        `{"type": "array", "contains": {"const": "x"}, "items": {"type": "string"}}`,
		"AnOldTuple":      `{"$schema": "http://json-schema.org/draft-07/schema#", "items": [{"format": "email"}, {"format": "date-time"}], "additionalItems": false}`,
		"References":      `{"$ref": "#/$defs/a~1b", "$defs": {"a/b": {"type": "boolean"}}}`,
		"ATree":           `{"required": ["name", "children"], "properties": {"name": {"type": "string"}, "children": {"items": {"$ref": "#"}}, "parent": {"$ref": "#"}}}`,
		"ALinkedList":     `{"required": ["next"], "properties": {"next": {"anyOf": [{"$ref": "#"}, {"type": "null"}]}}}`,
		"AllOf":           `{"allOf": [{"required": ["a"], "properties": {"a": {"type": "integer"}}}, {"required": ["b"], "properties": {"a": {"minimum": 9}}}]}`,
		"OneOf":           `{"oneOf": [{"required": ["a"]}, {"required": ["b"]}], "properties": {"a": {}, "b": {}}}`,
		"AConditional":    `{"required": ["ok"], "properties": {"ok": {"type": "boolean"}}, "if": {"properties": {"ok": {"const": true}}}, "then": {"required": ["why"]}}`,
		"ADictionary":     `{"type": "object", "minProperties": 2, "additionalProperties": {"type": "number"}}`,
		"AWrongExample":   `{"type": "integer", "examples": ["x"]}`,
		"AnExcludedValue": `{"enum": ["a", "b"], "not": {"const": "a"}}`,
	} {
		t.Run("Satisfies"+name, func(t *testing.T) { rehearse(t, schemaNode(t, schema)) })
	}
	t.Run("EndsOnASchemaThatNothingSatisfies", func(t *testing.T) {
		node := schemaNode(t, `{"type": "object", "required": ["a"], "properties": {"a": {"type": "array", "minItems": 1000000000, "items": false}}}`)
		reply, _ := contract.Placeholder(node)
		_, err := contract.CheckOutput(node, reply)
		assert.ErrorContains(t, err, "schema")
	})
}
