package workflow_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"baton/backend/workflow"
)

// drawn makes a workflow of checks from edges written as FROM>TO or FROM>TO?CONDITION.
func drawn(edges string) string {
	nodes, list := []string{"s: {type: start}", "e: {type: end}"}, ""
	for edge := range strings.FieldsSeq(edges) {
		edge, when, conditional := strings.Cut(edge, "?")
		from, to, _ := strings.Cut(edge, ">")
		if node := to + ": {type: check, run: x}"; to != "e" && !slices.Contains(nodes, node) {
			nodes = append(nodes, node)
		}
		if !conditional {
			when = "null"
		}
		list += fmt.Sprintf("  - {from: %s, to: %s, when: %s}\n", from, to, when)
	}
	return "baton: 1\nnodes: {" + strings.Join(nodes, ", ") + "}\nedges:\n" + list
}

func codes(problems []workflow.Problem) []string {
	var codes []string
	for _, problem := range problems {
		codes = append(codes, problem.Code)
	}
	return slices.Compact(codes)
}

// search returns what can be reached along the edges that are allowed, the first node included.
func search(from *workflow.Node, allowed func(*workflow.Edge) bool) []*workflow.Node {
	found := []*workflow.Node{from}
	for i := 0; i < len(found); i++ {
		for _, e := range found[i].Out {
			if allowed(e) && !slices.Contains(found, e.To) {
				found = append(found, e.To)
			}
		}
	}
	return found
}

func TestLoops(t *testing.T) {
	t.Run("nest, and closing edges with one head share a loop", func(t *testing.T) {
		flow := valid(t, drawn("s>a a>b b>b b>a b>c c>a b>e"), nil)
		require.Len(t, flow.Loops, 2)
		outer, inner, edges := flow.Loops[0], flow.Loops[1], flow.Edges
		assert.Equal(t, workflow.Loop{Head: flow.Node("a"), Body: flow.Nodes[2:], Closing: []*workflow.Edge{edges[3], edges[5]}, Exits: edges[6:]}, *outer)
		assert.Equal(t, workflow.Loop{
			Index: 1, Head: flow.Node("b"), Parent: outer, Body: flow.Nodes[3:4], Closing: edges[2:3], Exits: []*workflow.Edge{edges[3], edges[4], edges[6]},
		}, *inner)
		assert.Same(t, inner, edges[3].Leaves)
		assert.Same(t, outer, edges[6].Leaves)
		assert.Equal(t, []int{3, 0}, []int{edges[3].MaxIterations, edges[4].MaxIterations})
	})

	t.Run("have a limit on nesting", func(t *testing.T) {
		edges := "s>n0 n0>e"
		for i := range workflow.MaxNesting + 1 {
			edges += fmt.Sprintf(" n%d>n%d n%[2]d>n%[1]d", i, i+1)
		}
		_, problems := load(drawn(edges), nil)
		assert.Equal(t, []string{"too_large"}, codes(problems))
	})

	t.Run("agree with the definition on any graph", rapid.MakeCheck(func(t *rapid.T) {
		size, edges := rapid.IntRange(1, 7).Draw(t, "size"), "s>n0 n0>e"
		for i := 1; i < size; i++ {
			edges += fmt.Sprintf(" n%d>n%d", rapid.IntRange(0, i-1).Draw(t, "parent"), i)
		}
		for _, pair := range rapid.SliceOfN(rapid.IntRange(0, size*size-1), 0, 6).Draw(t, "others") {
			edges += fmt.Sprintf(" n%d>n%d", pair/size, pair%size)
		}
		flow, problems := load(drawn(edges), nil)
		closes := func(e *workflow.Edge) bool {
			return !slices.Contains(search(flow.Start, func(step *workflow.Edge) bool { return step.To != e.To }), e.From)
		}
		forward := func(e *workflow.Edge) bool { return !closes(e) }
		if slices.ContainsFunc(flow.Edges, func(e *workflow.Edge) bool { return forward(e) && slices.Contains(search(e.To, forward), e.From) }) {
			require.Equal(t, []string{"invalid_cycle"}, codes(problems))
			return
		}
		require.Empty(t, problems)
		for _, e := range flow.Edges {
			require.Equal(t, closes(e), e.Closes != nil, "line %d", e.Line)
		}
		for _, l := range flow.Loops {
			for _, n := range flow.Nodes {
				ahead := search(n, func(e *workflow.Edge) bool { return e.To != l.Head })
				inBody := n == l.Head || slices.ContainsFunc(l.Closing, func(e *workflow.Edge) bool { return e.From != l.Head && slices.Contains(ahead, e.From) })
				require.Equal(t, inBody, l.Holds(n), "%s in the loop of %s", n.ID, l.Head.ID)
				require.Equal(t, inBody, slices.Contains(l.Body, n))
			}
		}
	}))
}

func TestEarlierNodes(t *testing.T) {
	var long strings.Builder
	for i := range 150 {
		fmt.Fprintf(&long, " n%d>n%d?nodes.n%d.passed", i, i+1, i/2)
	}
	for name, test := range map[string]struct {
		edges string
		want  []string
	}{
		"an edge reads its source and what led to it": {"s>a a>b b>e?nodes.a.passed&&nodes.b.passed", nil},
		"a branch beside it may still be running":     {"s>a s>b a>e b>e?nodes.a.passed", []string{"later_node"}},
		"the round before is gone":                    {"s>a a>b?nodes.b.passed b>a b>e", []string{"later_node"}},
		"a loop that was left has settled as a whole": {"s>a a>b b>a a>c c>e?nodes.b.passed", nil},
		"many targets are followed":                   {"s>n0 n150>e" + long.String(), nil},
		"one late read among many is found":           {"s>n0 n150>e n70>e?nodes.n140.passed" + long.String(), []string{"later_node"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, problems := load(drawn(test.edges), nil)
			assert.Equal(t, test.want, codes(problems))
		})
	}
}
