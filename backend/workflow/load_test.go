package workflow_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/workflow"
)

// shelf resolves references from a table.
func shelf(sources map[string]string) workflow.Resolver {
	return func(_ workflow.Source, ref string) (workflow.Source, error) {
		text, ok := sources[ref]
		if !ok {
			return workflow.Source{}, fmt.Errorf("there is no %s", ref)
		}
		return workflow.Source{Key: ref, Text: []byte(text)}, nil
	}
}

func load(text string, sources map[string]string) (*workflow.Workflow, []workflow.Problem) {
	return workflow.Load(workflow.Source{Key: "main.yaml", Text: []byte(text)}, shelf(sources))
}

func valid(t *testing.T, text string, sources map[string]string) *workflow.Workflow {
	t.Helper()
	flow, problems := load(text, sources)
	require.Empty(t, problems)
	return flow
}

// around puts the node a on line 4, and its edge to End, with these further keys, on line 8.
func around(node, edge string) string {
	return "baton: 1\nnodes:\n  start: {type: start}\n  a: " + node + "\n  end: {type: end}\nedges:\n" +
		"  - {from: start, to: a}\n  - {from: a, to: end, " + edge + "}\n"
}

func TestLoad(t *testing.T) {
	t.Run("fills in defaults", func(t *testing.T) {
		flow := valid(t, around("{type: agent}", ""), nil)
		assert.Equal(t, []any{"main", 8, int64(2_000_000)}, []any{flow.Name, flow.Concurrency, flow.Budget})
		assert.Equal(t, workflow.Node{
			ID: "a", Name: "a", Type: workflow.Agent, Line: 4, Index: 1, Routing: workflow.RouteStatic, Format: workflow.KindMarkdown,
			Retries: 2, Backoff: 2 * time.Second, OnFailure: workflow.FailureWaits, Budget: 200_000,
			In: flow.Edges[:1], Out: flow.Edges[1:],
		}, *flow.Node("a"))
		assert.Equal(t, workflow.Edge{From: flow.Node("a"), To: flow.End, Line: 8, Item: 1, Index: 1}, *flow.Edges[1])
		assert.Equal(t, 30*time.Minute, valid(t, around("{type: Check, run: true}", ""), nil).Node("a").Timeout)
	})

	t.Run("reads every key of an agent", func(t *testing.T) {
		flow := valid(t, around(`{type: agent, name: N, enabled: false, identity: I, role: R, input: In, output: Out, agent: q, model: m,
			format: text, access: [docs/, '*.md'], isolate: yes, timeout: 90, retries: 0, backoff: 1m, on_failure: skip, budget: 5_000,
			review: {actions: [accept, reject], timeout: 2h, on_timeout: fail}, routing: condition,
			contract: {files: ['./docs\a.md'], sections: Risks, verdict: v.md, defects: d.md}}`, ""), nil)
		assert.Equal(t, workflow.Node{
			ID: "a", Type: workflow.Agent, Name: "N", Line: 4, Index: 1, Disabled: true, Routing: workflow.RouteCondition,
			Review:   &workflow.Gate{Actions: []workflow.Action{"accept", "reject"}, Timeout: 2 * time.Hour, OnTimeout: workflow.TimeoutFails},
			Identity: "I", Role: "R", Input: "In", Output: "Out", Agent: "q", Model: "m", Format: workflow.KindText,
			Contract: workflow.Contract{Files: []string{"docs/a.md"}, Sections: []string{"Risks"}, Verdict: "v.md", Defects: "d.md"},
			Backoff:  time.Minute, OnFailure: workflow.FailureSkips, Budget: 5000, OwnBudget: true, Timeout: 90 * time.Second,
			Access: workflow.Access{Globs: []string{"docs/**", "*.md"}}, Isolate: true, In: flow.Edges[:1], Out: flow.Edges[1:],
		}, *flow.Node("a"))
	})

	t.Run("reads a human task and an edge", func(t *testing.T) {
		flow := valid(t, around("{type: human_task, instructions: Look., actions: edit, timeout: 1h, routing: human}",
			"route: on, review: true, artifacts: [], mapping: {z: output, y: a}, instruction: Mind it., when: null"), nil)
		task := flow.Node("a")
		assert.Equal(t, workflow.Gate{Actions: []workflow.Action{"edit"}, Timeout: time.Hour, OnTimeout: workflow.TimeoutPauses}, task.Task)
		assert.Equal(t, []string{"on"}, task.Routes())
		assert.Equal(t, workflow.Edge{
			From: task, To: flow.End, Line: 8, Item: 1, Index: 1, Route: "on", Review: &workflow.Gate{OnTimeout: workflow.TimeoutPauses},
			Artifacts: []string{}, Mapping: []workflow.Binding{{"z", "output"}, {"y", "a"}}, Instruction: "Mind it.",
		}, *flow.Edges[1])
	})

	t.Run("reads inputs, and the positions of nodes that exist", func(t *testing.T) {
		flow := valid(t, around("{type: agent}", "")+"layout: {a: {x: 1.5, y: -2}, gone: {x: 0, y: 0}}\n"+
			"inputs:\n  topic:\n  spec: {type: json, label: Spec, required: true, default: {b: [1, no, ~], a: <x>}}", nil)
		assert.Equal(t, map[string]workflow.Point{"a": {X: 1.5, Y: -2}}, flow.Layout)
		assert.Equal(t, []*workflow.RunInput{
			{Name: "topic", Label: "topic", Type: "text", Options: []string{}, Kinds: []workflow.Kind{}, Line: 11},
			{Name: "spec", Label: "Spec", Type: "json", Required: true, Default: new(`{"b":[1,"no",null],"a":"<x>"}`), Options: []string{}, Kinds: []workflow.Kind{}, Line: 12},
		}, flow.Inputs)
	})

	t.Run("reports every problem in line order, and returns what can be drawn", func(t *testing.T) {
		flow, problems := load(around("{type: agent, rol: x, retries: !many }", "when: 'output ==', wen: 1")+"  - {from: a, to: ned}\nbudgt: 1\n", nil)
		var got []string
		for _, p := range problems {
			got = append(got, fmt.Sprint(p.Line, " ", p.Code, " ", p.Node))
		}
		assert.Equal(t, []string{
			"4 unquoted_tag a", "4 unknown_key a", "8 invalid_expression a", "8 unknown_key a", "9 unknown_node a", "10 unknown_key ",
		}, got)
		assert.Len(t, flow.Nodes, 3)
		assert.Equal(t, "output ==", flow.Edges[1].When.String())
	})
}

func TestSubworkflows(t *testing.T) {
	calls := func(ref string) string { return around("{type: subworkflow, workflow: "+ref+"}", "") }

	t.Run("are loaded once and walked once, also inside a map", func(t *testing.T) {
		text := around("{type: map, over: '[1]', each: {type: subworkflow, workflow: sub}}\n  b: {type: subworkflow, workflow: sub}", "")
		flow := valid(t, text+"  - {from: a, to: b}", map[string]string{"sub": around("{type: agent}", "")})
		assert.Same(t, flow.Node("a").Each.Sub, flow.Node("b").Sub)
		var walked []workflow.NodeType
		flow.Walk(func(n *workflow.Node) { walked = append(walked, n.Type) })
		assert.Equal(t, []workflow.NodeType{"start", "map", "subworkflow", "start", "agent", "end", "subworkflow", "end"}, walked)
	})

	t.Run("cannot run themselves through another", func(t *testing.T) {
		_, problems := load(calls("b"), map[string]string{"b": calls("main.yaml"), "main.yaml": calls("b")})
		assert.Equal(t, []workflow.Problem{{
			Code: "recursion", Node: "a", Line: 4,
			Message: `In b, line 4: The workflow "main.yaml" is used inside itself, so it would never end. Remove this use of it.`,
		}}, problems)
	})

	t.Run("stop at a depth when every key is new", func(t *testing.T) {
		_, problems := workflow.Load(workflow.Source{Text: []byte(calls("x"))}, func(from workflow.Source, _ string) (workflow.Source, error) {
			return workflow.Source{Key: from.Key + "x", Text: from.Text}, nil
		})
		require.Len(t, problems, 1)
		assert.Equal(t, "too_large", problems[0].Code)
	})

	t.Run("cannot double without end", func(t *testing.T) {
		sources := map[string]string{"s0": around("{type: agent}", "")}
		for i := range 30 {
			use := fmt.Sprintf("{type: subworkflow, workflow: s%d}", i)
			sources[fmt.Sprint("s", i+1)] = around(use+"\n  b: "+use, "") + "  - {from: a, to: b}"
		}
		valid(t, sources["s10"], sources)
		_, problems := load(sources["s30"], sources)
		assert.Equal(t, []string{"too_large"}, codes(problems))
	})

	t.Run("need their required inputs handed over", func(t *testing.T) {
		sources := map[string]string{"sub": around("{type: agent}", "") + "inputs: {spec: {required: true}}"}
		text := strings.Replace(around("{type: agent}", ""), "edges:", "  b: {type: subworkflow, workflow: sub}\nedges:", 1)
		_, problems := load(text+"  - {from: a, to: b}", sources)
		require.Len(t, problems, 1)
		assert.Equal(t, "missing_input", problems[0].Code)
		valid(t, text+"  - {from: a, to: b, mapping: {spec: output}}", sources)
	})
}

func TestPresets(t *testing.T) {
	presets := map[string]string{
		"preset:base":   "type: agent\nidentity: Base\nrole: Work.\nmodel: big\nretries: 5",
		"preset:reader": "preset: base\naccess: read\nrole: Read.",
		"preset:typo":   "type: agent\n\nrol: Work.",
		"preset:self":   "preset: self",
		"preset:deep":   "type: map\nover: '[1]'\neach: {preset: deep}",
	}

	t.Run("give the keys that a node leaves alone", func(t *testing.T) {
		n := valid(t, around("{preset: reader, retries: 1, model: null}", ""), presets).Node("a")
		assert.Equal(t, []any{"Base", "Read.", "", 1, true}, []any{n.Identity, n.Role, n.Model, n.Retries, n.Access.ReadOnly})
	})

	for id, want := range map[string]string{
		"typo": `In the preset typo, line 3: "rol" is not a key`, "self": "inside itself", "deep": "nested more than", "none": "there is no preset:none",
	} {
		t.Run("report the fault of "+id+" where it is used", func(t *testing.T) {
			_, problems := load(around("{preset: "+id+"}", ""), presets)
			require.Len(t, problems, 1)
			assert.Equal(t, []any{"a", 4}, []any{problems[0].Node, problems[0].Line})
			assert.Contains(t, problems[0].Message, want)
		})
	}

	t.Run("are cut from a workflow with comments, and without aliases", func(t *testing.T) {
		text := []byte("nodes:\n  a: &a\n    type: agent\n    role: &r Work.\n  b:\n    <<: *a\n    # Why.\n    input: *r\n")
		source, err := workflow.NodeSource(text, "b")
		require.NoError(t, err)
		assert.Equal(t, "# Why.\ninput: Work.\ntype: agent\nrole: Work.\n", string(source))
		_, err = workflow.NodeSource(text, "bb")
		assert.ErrorContains(t, err, `did you mean "b"`)
	})

	t.Run("are cut from JSON with their types", func(t *testing.T) {
		source, err := workflow.NodeSource([]byte(`{"nodes": {"a": {"type": "check", "run": "! true", "name": "1", "timeout": 5, "isolate": true}}}`), "a")
		require.NoError(t, err)
		assert.Equal(t, "type: check\nrun: '! true'\nname: \"1\"\ntimeout: 5\nisolate: true\n", string(source))
	})
}
