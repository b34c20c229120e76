package workflow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestKeysMayBeInAnyCase(t *testing.T) {
	t.Run("and the author's names keep theirs", func(t *testing.T) {
		flow := valid(t, `Baton: 1
Inputs: {Name: {Type: JSON, Default: {Name: 1}}}
NODES:
  Start: {Type: start}
  Name: &shared {Type: Agent, Review: {Timeout: 1s}, Contract: {Schema: {properties: {Name: {minLength: 1}}}}}
  all: {Type: map, Over: "[1]", Each: {<<: [*shared, {Retries: 7}], Preset: p}}
  end: {Type: end}
Edges: [{From: Start, To: Name, Mapping: {To: output}}, {From: Name, To: all}, {From: all, To: end}]
Layout: {Name: {X: 3}}`, map[string]string{"preset:p": "Role: Do it."})
		assert.JSONEq(t, `{"Name": 1}`, *flow.Inputs[0].Default)
		assert.JSONEq(t, `{"properties": {"Name": {"minLength": 1}}}`, flow.Node("Name").Contract.Schema.JSON())
		each := flow.Node("all").Each
		assert.Equal(t, []any{"Name", "To", 3.0, 7, "Do it."}, []any{flow.Inputs[0].Name, flow.Edges[0].Mapping[0].Input, flow.Layout["Name"].X, each.Retries, each.Role})
	})

	t.Run("so two spellings of one are a repeat", func(t *testing.T) {
		_, problems := load(around("{type: agent, role: a, Role: b}", ""), nil)
		assert.Equal(t, []string{"duplicate_key"}, codes(problems))
	})
}

func TestPresetsMultiplyOnlySoFar(t *testing.T) {
	nodes := "{preset: p}"
	for i := range 70 {
		nodes += fmt.Sprintf("\n  n%d: {preset: p}", i)
	}
	_, problems := load(around(nodes, ""), map[string]string{"preset:p": `{"type": "agent", "role": "` + strings.Repeat("x", 1<<20) + `"}`})
	require.Contains(t, codes(problems), "too_large")
	assert.Contains(t, fmt.Sprint(problems), "With its presets written out")
}
