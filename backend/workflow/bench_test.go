package workflow_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/workflow"
)

// generated is a JSON workflow of agents: a fan, a chain, or a chain whose every node loops and reads an earlier one.
func generated(shape string, count int) string {
	type object = map[string]any
	nodes, edges := object{"start": object{"type": "start"}, "end": object{"type": "end"}}, []object{}
	last := "start"
	for i := range count {
		id := fmt.Sprint("n", i)
		nodes[id] = object{"type": "agent", "identity": id, "role": "Answer.", "access": "read"}
		edges = append(edges, object{"from": last, "to": id})
		if shape == "loops" {
			edges = append(edges, object{"from": id, "to": id, "when": fmt.Sprintf("nodes.n%d.output == ''", i/2)})
		}
		if shape == "fan" || i == count-1 {
			edges = append(edges, object{"from": id, "to": "end"})
		} else {
			last = id
		}
	}
	text, _ := json.MarshalIndent(object{"baton": 1, "nodes": nodes, "edges": edges}, "", " ")
	return string(text)
}

func BenchmarkLoad(b *testing.B) {
	for _, test := range []struct {
		syntax, shape string
		count         int
	}{
		{"json", "fan", 200}, {"yaml", "fan", 200}, {"json", "chain", 1000}, {"json", "chain", 10_000}, {"yaml", "chain", 10_000},
		{"json", "loops", 1000}, {"json", "loops", 10_000},
	} {
		b.Run(fmt.Sprint(test.syntax, "/", test.shape, "/", test.count), func(b *testing.B) {
			text := []byte(generated(test.shape, test.count))
			if test.syntax == "yaml" {
				text = append([]byte("# A comment is not JSON.\n"), text...)
			}
			b.ReportAllocs()
			for b.Loop() {
				_, problems := workflow.Load(workflow.Source{Text: text}, nil)
				require.Empty(b, problems)
			}
		})
	}
}
