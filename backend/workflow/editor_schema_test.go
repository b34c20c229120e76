package workflow_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/workflow"
)

func TestEditorSchema(t *testing.T) {
	text, err := workflow.EditorSchema()
	require.NoError(t, err)
	schema, err := workflow.NewSchema(string(text))
	require.NoError(t, err)
	// check puts a preset where a node would be.
	check := func(t *testing.T, file string) error {
		values, err := workflow.Values([]byte(file))
		require.NoError(t, err)
		var value map[string]any
		require.NoError(t, json.Unmarshal(values, &value))
		if value["baton"] == nil {
			value = map[string]any{"baton": 1, "nodes": map[string]any{"a": value}, "edges": []any{}}
		}
		return schema.Validate(value)
	}

	t.Run("is current in the docs", func(t *testing.T) {
		assert.JSONEq(t, string(text), page(t, "workflow.schema.json"), "run: go run . schema > docs/workflow.schema.json")
	})

	t.Run("accepts every built-in and every example", func(t *testing.T) {
		paths, err := filepath.Glob("../library/*/*.yaml")
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		for _, path := range paths {
			file, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.NoError(t, check(t, string(file)), path)
		}
		for _, example := range documented(t) {
			assert.NoError(t, check(t, example), example)
		}
	})

	t.Run("refuses what Load refuses", func(t *testing.T) {
		for file, says := range map[string]string{
			around("{type: agent, rol: x}", ""):                             "'rol'",
			around("{preset: p, rol: x}", ""):                               "'rol'",
			around("{type: agent, run: x}", ""):                             "'run'",
			around("{type: check}", ""):                                     "'run'",
			around("{role: x}", ""):                                         "'type'",
			around("{type: agnet}", ""):                                     "/nodes/a/type",
			around("{type: agent, timeout: soon}", ""):                      "/nodes/a/timeout",
			around("{type: agent, contract: {verdit: v.md}}", ""):           "'verdit'",
			around("{type: agent, review: {action: accept}}", ""):           "'action'",
			around("{type: map, over: '[1]', each: {type: end}}", ""):       "/nodes/a/each/type",
			around("{type: agent}", "wen: 'true'"):                          "'wen'",
			around("{type: agent}", "") + "inputs: {a: {lable: x}}":         "'lable'",
			strings.Replace(around("{type: agent}", ""), "edges", "egs", 1): "'egs'",
		} {
			_, problems := load(file, map[string]string{"preset:p": "type: agent"})
			assert.NotEmpty(t, problems, file)
			assert.ErrorContains(t, check(t, file), says, file)
		}
	})
}
