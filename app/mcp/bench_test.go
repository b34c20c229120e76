package mcp_test

import (
	"fmt"
	"strings"
	"testing"
)

// pipeline is a chain of agents with schemas, in which every tenth sends work back.
func pipeline(size int) string {
	var nodes, edges strings.Builder
	last := "start"
	for i := range size {
		id := fmt.Sprint("n", i)
		fmt.Fprintf(&nodes, `%q: {"type": "agent", "role": "Do step %d.", "contract": {"schema": {"properties": {"done": {"type": "boolean"}}}}},`, id, i)
		fmt.Fprintf(&edges, `{"from": %q, "to": %q},`, last, id)
		if i%10 == 1 {
			fmt.Fprintf(&edges, `{"from": %q, "to": %q, "when": "!output.done"},`, id, last)
		}
		last = id
	}
	return fmt.Sprintf(`{"nodes": {"start": {"type": "start"}, %s "end": {"type": "end"}}, "edges": [%s {"from": %q, "to": "end"}]}`, &nodes, &edges, last)
}

// BenchmarkTools times whole calls, as a client in the same process sees them.
func BenchmarkTools(b *testing.B) {
	for _, size := range []int{5, 200, 5000} {
		c, graph, count := connect(b), pipeline(size), 0
		draft := c.ok("draft_workflow", `{"graph": %s}`, graph).DraftID
		for _, tool := range []struct{ name, arguments string }{
			{"draft_workflow", `{"graph": ` + graph + `, "name": "%d"}`},
			{"edit_workflow", `{"draft_id": "` + draft + `", "ops": [{"op": "update", "node": "n2", "value": {"role": "Role %d."}}]}`},
			{"dry_run_workflow", `{"draft_id": "` + draft + `", "request": "%d"}`},
			{"save_workflow", `{"draft_id": "` + draft + `", "name": "Name %d"}`},
		} {
			b.Run(fmt.Sprint(tool.name, "/", size), func(b *testing.B) {
				for b.Loop() {
					count++
					c.ok(tool.name, tool.arguments, count)
				}
			})
		}
	}
	c := connect(b)
	b.Run("search_catalog", func(b *testing.B) {
		for b.Loop() {
			c.ok("search_catalog", `{"query": "review code"}`)
		}
	})
}
