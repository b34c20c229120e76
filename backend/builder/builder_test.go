package builder_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/agent"
	"baton/backend/builder"
	"baton/backend/workflow"
)

// listing is an agent that only lists models.
type listing struct {
	agent.Agent
	models []agent.Model
	err    error
}

func (l listing) Models(context.Context) ([]agent.Model, error) { return l.models, l.err }

func gates(t *testing.T) *builder.Gates {
	agents := map[string]listing{
		"dsh": {models: []agent.Model{{ID: "deepseek-chat"}}}, "qwen": {models: []agent.Model{{ID: "qwen-max"}}},
		"down": {err: errors.New("no answer")}, "silent": {},
	}
	return builder.NewGates(t.Context(), builder.Machine{
		Agents:  func() ([]string, string, error) { return []string{"down", "dsh", "qwen", "silent"}, "dsh", nil },
		Agent:   func(name string) (agent.Agent, error) { return agents[name], nil },
		Command: func(*workflow.Node) error { return nil },
	})
}

// text is a workflow that starts at the node a.
func text(nodes, edges string) []byte {
	return fmt.Appendf(nil, "baton: 1\nnodes: {start: {type: start}, %s, end: {type: end}}\nedges: [{from: start, to: a}, %s]\n", nodes, edges)
}

func rehearse(t *testing.T, nodes, edges string) (trace builder.Trace, findings builder.Findings) {
	t.Helper()
	source := text(nodes, edges)
	flow, problems := workflow.Load(workflow.Source{Text: source}, func(workflow.Source, string) (workflow.Source, error) {
		return workflow.Source{Key: "inner", Text: text("a: {type: check, run: make}, b: {type: agent}", "{from: a, to: end, when: passed}, {from: a, to: b, when: '!passed'}, {from: b, to: end}")}, nil
	})
	require.Empty(t, problems)
	if findings = gates(t).Check(source, flow, nil); len(findings.Problems) == 0 {
		var err error
		trace, err = builder.DryRun(t.Context(), flow, []workflow.Artifact{{Name: "output", Kind: workflow.KindText}}, t.TempDir(), &findings)
		require.NoError(t, err)
	}
	return trace, findings
}

func said(findings builder.Findings) string {
	var all strings.Builder
	for class, list := range map[string][]builder.Finding{"wrong": findings.Problems, "unverifiable": findings.Unverifiable, "not checked": findings.NotChecked, "warning": findings.Warnings} {
		for _, finding := range list {
			fmt.Fprintf(&all, "%s: %s\n", class, finding.Message)
		}
	}
	return all.String()
}

// finds asserts that there is just one finding, which fits the pattern, or with no pattern that there is none.
func finds(t *testing.T, pattern string, findings builder.Findings) {
	t.Helper()
	if pattern != "" {
		pattern += ".*\n"
	}
	assert.Regexp(t, "^"+pattern+"$", said(findings))
}

func TestAModelMustBelongToItsAgent(t *testing.T) {
	for keys, want := range map[string]string{
		"model: deepseek-chat":          "",
		"model: official/deepseek-chat": "",
		"agent: qwen, model: qwen-max":  "",
		"agent: down":                   "",
		"agent: qwne, enabled: false":   "",
		"model: deepseek-caht":          `wrong: .*did you mean "deepseek-chat"`,
		"model: qwen-max":               "wrong: .*belongs to the agent qwen",
		"agent: qwne, model: qwen-max":  `wrong: .*did you mean "qwen"`,
		"agent: down, model: any":       "not checked: .*no answer",
		"agent: silent, model: any":     "not checked: .*lists no models",
	} {
		t.Run(keys, func(t *testing.T) {
			_, findings := rehearse(t, "a: {type: agent, "+keys+"}", "{from: a, to: end}")
			finds(t, want, findings)
		})
	}
}

const planner = `a: {type: agent, contract: {schema: {type: object, required: [plan, level], properties: {
	level: {enum: [low, high]}, title: {type: string}, extra: {type: object}, tags: {type: array}, plan: {$ref: "#/$defs/plan"}},
	$defs: {plan: {required: [steps], properties: {steps: {type: array, minItems: 1, items: {required: [id, cost], properties: {id: {type: string}, cost: {type: number}}}}}}}}}}`

func TestWrongBindingsAreToldFromUnverifiableOnes(t *testing.T) {
	for _, test := range []struct{ node, when, want string }{
		{planner, `output.plan.steps[0].cost >= 0 && all(output.plan.steps, .id != "")`, ""},
		{planner, `output.level in ["low", "high"] && len(output.extra) >= 0`, ""},
		{planner, `output.paln != nil`, `wrong: .*did you mean "plan"`},
		{planner, `nodes.a.output?.plan?.step != nil`, `wrong: .*did you mean "steps"`},
		{planner, `any(filter(output.plan.steps, .cost > 0), .idd == "x")`, `wrong: .*did you mean "id"`},
		{planner, `output.level == "hihg"`, `wrong: .*did you mean "high"`},
		{planner, `output.title.length > 0`, "wrong: .*of type string"},
		{planner, `output.title > 5`, "wrong: .*string > int"},
		{planner, `output.title`, "wrong: .*not true or false"},
		{planner, `output.extra.depth > 1`, `unverifiable: .*does not list the field "depth"`},
		{planner, `any(output.tags, .name == "x")`, "unverifiable: .*items of that list"},
		{planner, `output.plan.steps[7].cost > 1`, "unverifiable: With placeholders"},
		{planner, `int(output.title) > 1`, "unverifiable: With placeholders"},
		{"a: {type: agent, format: json}", `output.score > 3`, "unverifiable: .*no `contract.schema`"},
		{"a: {type: agent, format: json}", `let o = output; o.score > 3`, "unverifiable: .*no `contract.schema`"},
		{"a: {type: agent, format: json}", `(output ?? {}).score > 3`, "unverifiable: .*no `contract.schema`"},
		{"a: {type: check, run: ls}", `fromJSON(output).count > 3`, "unverifiable: .*what the check a prints"},
		{"a: {type: agent, contract: {schema: {type: string, pattern: '^a$', minLength: 2}}}", `output.x == nil`, "wrong: .*of type string"},
		{"a: {type: agent, contract: {schema: {type: string, pattern: '^a$', minLength: 2}}}", `true`, "unverifiable: No placeholder"},
	} {
		t.Run(test.when, func(t *testing.T) {
			_, findings := rehearse(t, test.node+", b: {type: human_task}", fmt.Sprintf("{from: a, to: b, when: %q}, {from: a, to: end}, {from: b, to: end}", test.when))
			finds(t, test.want, findings)
		})
	}

	t.Run("a node's own condition is judged like an edge's", func(t *testing.T) {
		_, findings := rehearse(t, planner+", b: {type: agent, only_if: output.title > 5}", "{from: a, to: b}, {from: b, to: end}")
		finds(t, "wrong: .*string > int", findings)
	})

	t.Run("a map's item has the schema of its list", func(t *testing.T) {
		_, findings := rehearse(t, planner+", m: {type: map, over: output.plan.steps, key: item.di, each: {type: agent, access: read}}", "{from: a, to: m}, {from: m, to: end}")
		finds(t, `wrong: .*did you mean "id"`, findings)
	})
}

func TestTheDryRun(t *testing.T) {
	t.Run("names each branch not taken, with its condition and what it skipped", func(t *testing.T) {
		trace, findings := rehearse(t,
			"a: {type: agent, review: true, contract: {verdict: v.md}}, fix: {type: agent}, more: {type: agent}, m: {type: map, over: \"['x/y]']\", key: item, each: {type: subworkflow, workflow: inner}}",
			`{from: a, to: m, when: verdict == "accepted"}, {from: a, to: fix, when: verdict != "accepted"}, {from: fix, to: more}, {from: more, to: a}, {from: m, to: end}`)
		finds(t, "", findings)
		assert.True(t, trace.ReachedEnd)
		assert.Equal(t, []builder.Pause{{Node: "a", Kind: "output"}}, trace.Reviews)
		assert.Equal(t, []builder.Branch{
			{Edge: "a->fix", When: `verdict != "accepted"`, Skipped: []string{"fix", "more"}},
			{Edge: "m[x/y]]/a->b", When: "!passed", Skipped: []string{"m[x/y]]/b"}},
		}, trace.NotTaken)
	})

	for name, test := range map[string]struct {
		nodes, edges, want string
		attempts           int
	}{
		"goes round a plain loop":                   {"a: {type: agent}", "{from: a, to: a, max_iterations: 4}, {from: a, to: end}", "", 4},
		"leaves a loop that never converges":        {"a: {type: check, run: ls}", "{from: a, to: a, when: passed}, {from: a, to: end, when: '!passed'}", "warning: .*had its 3 rounds", 3},
		"says when a branch misses the end":         {"a: {type: check, run: ls}, b: {type: agent}", "{from: a, to: b, when: passed}, {from: a, to: end, when: '!passed'}", "warning: ", 2},
		"takes a list that a person types on trust": {"a: {type: map, over: 'request ?? []', each: {type: human_task}}", "{from: a, to: end}", "unverifiable: .*a person types", 0},
		"goes on from a dead end":                   {"a: {type: check, run: ls}", "{from: a, to: end, when: '!passed'}", "warning: .*none of its edges", 1},
		"picks a person's route forward":            {"a: {type: agent, routing: human}", "{from: a, to: a, route: again}, {from: a, to: end, route: on}", "", 1},
		"passes a gate that only edits":             {"a: {type: agent, review: {actions: [edit]}}", "{from: a, to: end}", "", 1},
		"approves a proposed command":               {planner + ", c: {type: check, run_from: output.title}", "{from: a, to: c}, {from: c, to: end}", "", 2},
	} {
		t.Run(name, func(t *testing.T) {
			trace, findings := rehearse(t, test.nodes, test.edges)
			finds(t, test.want, findings)
			assert.True(t, trace.ReachedEnd)
			assert.Equal(t, test.attempts, trace.Attempts)
		})
	}

	t.Run("is cut off where loops multiply", func(t *testing.T) {
		trace, findings := rehearse(t, "a: {type: agent}, b: {type: agent}", "{from: a, to: b}, {from: b, to: b, max_iterations: 9999}, {from: b, to: a, max_iterations: 9999}, {from: b, to: end}")
		assert.False(t, trace.ReachedEnd)
		finds(t, "unverifiable: The dry run was cut off", findings)
	})
}

func TestOperations(t *testing.T) {
	file := text("a: {type: agent, role: Old., contract: {files: [a.md], verdict: v.md}}", "{from: a, to: end, when: nodes.a.verdict != ''}")
	apply := func(written string) (string, error) {
		ops, err := builder.ReadOps([]byte(written))
		require.NoError(t, err)
		result, err := builder.Edit(file, ops, nil)
		return string(result.File), err
	}
	for written, want := range map[string]string{
		`{"op":"rename_node","node_id":"a","new_node_id":"b"}`:                                      "{from: b, to: end, when: nodes.b.verdict",
		`{"op":"update_node_config","id":"a","config":{"role":null,"contract":{"verdict":"w.md"}}}`: "a: {type: agent, contract: {files: [a.md], verdict: w.md}}",
		`{"op":"update","from":"a","to":"end","value":{"when":null}}`:                               "{from: a, to: end}",
		`{"op":"set_node_name","id":"a","name":"Named"}`:                                            "name: Named}",
		`{"op":"set_workflow_inputs","inputs":{"n":{"type":"number"}}}`:                             "inputs:\n  n: {type: number}\nnodes:",
		`{"op":"update","value":{"inputs":{"n":{"type":"number"}}}}`:                                "inputs:\n  n: {type: number}\nnodes:",
		`{"op":"add_node","node":{"id":"c","type":"check","config":{"run":"ls"}}}`:                  "run: ls",
		`{"op":"add_edge","edge":{"from_node":"a","to_node":"a","max_iterations":2}}`:               "{from: a, to: a, max_iterations: 2}",
		`{"op":"add_node","node":{"id":"b","kind":"check","config":{"run":"make"}}}`:                "b: {run: make, type: check}",
		`{"op":"remove_edge","from_node":"a","to_node":"end","from_port":"main"}`:                   "edges: [{from: start, to: a}]",
		`"[{\"op\":\"set_node_position\",\"id\":\"a\",\"position\":{\"x\":1,\"y\":2}}]"`:            "a: {x: 1, y: 2}",
	} {
		t.Run(written, func(t *testing.T) {
			got, err := apply(written)
			require.NoError(t, err)
			assert.Contains(t, got, want)
		})
	}
	for second, want := range map[string]string{
		`3`:                                                     `it is not an object`,
		`{"node":"a"}`:                                          "must be one of add_edge, add_node",
		`{"op":"remove_nod"}`:                                   `did you mean "remove_node"`,
		`{"op":"rename_node","node":"a"}`:                       "It takes node, to",
		`{"op":"move","node":"a","at":[1,2]}`:                   "`at` must be {x, y}, not array. It takes node, at",
		`{"op":"update","node":"a","valu":{}}`:                  `did you mean "value"`,
		`{"op":"remove_node","node":"statt"}`:                   `did you mean "start"`,
		`{"op":"remove_node","node":"a","id":"end"}`:            "give only one",
		`{"op":"add_node","node":"a","value":{"type":"agent"}}`: "put its remove_node first",
	} {
		t.Run(second, func(t *testing.T) {
			got, err := apply(`[{"op":"unset","node":"a","key":"role"},` + second + `]`)
			require.ErrorContains(t, err, want)
			assert.Regexp(t, `^ops\[1\].*No operation was applied$`, err.Error())
			assert.Empty(t, got)
		})
	}
}

func TestSearch(t *testing.T) {
	all := builder.Catalogue{Entries: builder.NodeTypes()}
	for i := range 50 {
		all.Entries = append(all.Entries, builder.Entry{Kind: builder.KindModel, ID: fmt.Sprint("m", i), Description: "Writes a script."})
	}
	exact := all.Search("SHELL  tests")
	require.Len(t, exact.Entries, 1)
	assert.Contains(t, exact.Entries[0].Keys, "timeout: duration, default 30m")
	assert.Empty(t, exact.Note)

	assert.Len(t, all.Search("script").Entries, 40)
	assert.Empty(t, all.Search("zebra").Entries)

	near := all.Search("zebra m7 writes script")
	require.Len(t, near.Entries, 10)
	assert.Equal(t, "m7", near.Entries[0].ID)
	assert.Contains(t, near.Note, "near matches")
}
