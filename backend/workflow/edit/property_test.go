package edit_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"baton/backend/library"
	"baton/backend/workflow"
	"baton/backend/workflow/edit"
)

type object = map[string]any

func samples(t *testing.T) []string {
	files := []string{handWritten, spreadJSON, flowYAML, strings.ReplaceAll(handWritten, "\n", "  \n")}
	shelf := library.New(t.TempDir())
	entries, err := shelf.Templates()
	require.NoError(t, err)
	for _, entry := range entries {
		text, err := shelf.Template(entry.ID)
		require.NoError(t, err)
		files = append(files, string(text))
	}
	return files
}

func TestNoEditGivesTheSameBytes(t *testing.T) {
	for _, file := range append(samples(t), anchored, strings.ReplaceAll(handWritten, "\n", " \t\n")) {
		for name, as := range variants {
			require.Equal(t, as(file), edited(t, as(file), ""), name)
		}
	}
}

func meaning(t require.TestingT, file []byte) (values object) {
	data, err := workflow.Values(file)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &values))
	return values
}

func anyValue(depth int) *rapid.Generator[any] {
	pieces := []string{"a", "word ", " ", "\n", ": ", " #", "-", "!", "'", `"`, `\`, "{", "]", ",", "*", "&", "|", "true", "12", "null", "~", "\t", "é", "😀", "\u2028", "\x7f", "---", "?"}
	choices := []*rapid.Generator[any]{
		rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6), func(parts []string) any { return strings.Join(parts, "") }),
		rapid.SampledFrom([]any{true, 3.0, -0.5, strings.Repeat("long ", 20) + "end", "two\nlines", "two\nlines\n"}),
	}
	if depth > 0 {
		choices = append(choices,
			rapid.Map(rapid.SliceOfN(anyValue(depth-1), 0, 3), func(items []any) any { return append([]any{}, items...) }),
			rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "1", "x y"}), anyValue(depth-1), 0, 3).AsAny())
	}
	return rapid.OneOf(choices...)
}

// Each edit is made twice, on the text and on plain values, and the parser must find the two equal.
func TestEditsMeanWhatTheySay(t *testing.T) {
	// The model has no values that nodes share.
	files := slices.DeleteFunc(samples(t), func(file string) bool { return strings.Contains(file, ": &") })
	ownLine := regexp.MustCompile(`(?m)^\s*(# [A-Za-z .]*[a-z.]) *$`)
	rapid.Check(t, func(t *rapid.T) {
		sample := rapid.OneOf(rapid.SampledFrom(files[:4]), rapid.SampledFrom(files)).Draw(t, "sample")
		variant := rapid.SampledFrom([]string{"Plain", "CRLF", "BOM"}).Draw(t, "variant")
		file := []byte(variants[variant](sample))
		model := meaning(t, file)
		for range rapid.IntRange(1, 6).Draw(t, "batches") {
			var ops []edit.Op
			for range rapid.IntRange(1, 3).Draw(t, "operations") {
				ops = append(ops, drawOp(t, model))
			}
			result, err := edit.Apply(file, ops, presets)
			require.NoError(t, err, "%s", file)
			file = result.File
			require.Equal(t, model, meaning(t, file), "%s", file)
		}
		require.Equal(t, sample == spreadJSON, json.Valid([]byte(strings.TrimPrefix(string(file), "\ufeff"))))
		require.Equal(t, variant == "CRLF", strings.Count(string(file), "\r\n") == strings.Count(string(file), "\n"))
		for _, comment := range ownLine.FindAllStringSubmatch(sample, -1) {
			require.Contains(t, string(file), comment[1])
		}
	})
}

// Where nodes share values there is no simple model, but no edit may be refused, and Apply checks each result.
func TestAnchorsRefuseNoEdit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		file := []byte(anchored)
		for range rapid.IntRange(1, 8).Draw(t, "edits") {
			result, err := edit.Apply(file, []edit.Op{drawOp(t, meaning(t, file))}, presets)
			require.NoError(t, err, "%s", file)
			file = result.File
		}
	})
}

// drawOp draws an operation, and makes it on the model.
func drawOp(t *rapid.T, model object) edit.Op {
	nodes, edges := model["nodes"].(object), model["edges"].([]any)
	kind := rapid.SampledFrom([]string{"set", "set", "set", "unset", "remove_node", "add_node", "add_edge", "move"}).Draw(t, "op")
	if len(nodes) == 0 || kind == "add_node" {
		id := "n"
		for nodes[id] != nil {
			id += "n"
		}
		nodes[id] = object{"type": "agent"}
		return edit.Op{Op: "add_node", Node: id, Value: []byte(`{"type": "agent"}`)}
	}
	ids := rapid.SampledFrom(slices.Sorted(maps.Keys(nodes)))
	op := edit.Op{Op: kind, Node: ids.Draw(t, "node")}
	keys := nodes[op.Node].(object)
	layout, _ := model["layout"].(object)
	switch kind {
	case "set", "unset":
		op.Key = rapid.SampledFrom(append(slices.Sorted(maps.Keys(keys)), "extra", "role")).Draw(t, "key")
		if delete(keys, op.Key); kind == "set" {
			keys[op.Key] = anyValue(2).Draw(t, "value")
			op.Value, _ = json.Marshal(keys[op.Key])
		}
	case "remove_node":
		delete(nodes, op.Node)
		delete(layout, op.Node)
		model["edges"] = slices.DeleteFunc(edges, func(e any) bool { return e.(object)["from"] == op.Node || e.(object)["to"] == op.Node })
	case "add_edge":
		route := strings.Repeat("r", 1+len(edges)) + rapid.StringMatching(`[a-z]{12}`).Draw(t, "route")
		op.From, op.To, op.Value = op.Node, ids.Draw(t, "to"), []byte(`{"route": "`+route+`"}`)
		model["edges"] = append(edges, object{"from": op.From, "to": op.To, "route": route})
	case "move":
		if layout == nil {
			layout = object{}
		}
		op.At = &workflow.Point{X: float64(rapid.IntRange(-9, 9).Draw(t, "x"))}
		layout[op.Node], model["layout"] = object{"x": op.At.X, "y": 0.0}, layout
	}
	return op
}
