package workflow_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/workflow"
)

// condition compiles an expression on an edge from a subworkflow in a loop, where nearly every name is allowed.
func condition(t *testing.T, text string) *workflow.Expr {
	t.Helper()
	file := around("{type: subworkflow, workflow: sub}", "when: "+strconv.Quote(text)) + "  - {from: a, to: a}\ninputs: {n: {type: number}}"
	return valid(t, file, map[string]string{"sub": around("{type: agent}", "")}).Edges[1].When
}

func TestExpr(t *testing.T) {
	result := &workflow.Result{
		Artifacts: []workflow.Artifact{{Name: "output", Kind: workflow.KindJSON, Text: `{"e": 5, "d": 4, "c": 3, "b": [1, 2], "a": 0.5}`}},
		Exit:      &workflow.Exit{Code: 2}, Verdict: "rejected", Route: "back",
		Defects: []workflow.Defect{{"D1", "P0", true}, {"D2", "P1", false}, {"D3", "P2", true}, {"D4", "P3", true}},
	}
	scope := workflow.Scope{Result: result, Exhausted: true, Request: "Go.", Inputs: map[string]any{"n": 3.0}, Node: func(id string) *workflow.Result {
		return map[string]*workflow.Result{"a": result}[id]
	}}

	for _, text := range []string{
		`!passed && exit_code == 2 && exhausted`,
		`verdict == "rejected" && route in ["back"] && request startsWith "Go"`,
		`blocking == 2 && count(defects, .open) == 3 && defects[0].id == "D1" && any(defects, .severity == "P3")`,
		`output.a < 1 && 2 in output.b && output.missing == nil && output.missing?.deeper == nil && inputs.n == 3`,
		`nodes.a.output.c == 3 && nodes["a"].exit_code == 2`,
		`nodes.start.output == nil`,
		`let least = 1; all(output.b, # >= least) && reduce(output.b, #acc + #, 0) == 3 && map(output.b, #index) == [0, 1]`,
		`join(keys(output)) == "abcde" && values(output)[4] == 5 && toPairs(output)[2] == ["c", 3] && keys(groupBy(1..9, # % 5)) == [0, 1, 2, 3, 4]`,
		`join(::keys(output)) == "abcde" && fromPairs(toPairs(output)).c == 3`,
	} {
		t.Run("holds: "+text, func(t *testing.T) {
			holds, err := condition(t, text).Holds(scope)
			require.NoError(t, err)
			assert.True(t, holds)
		})
	}

	for text, want := range map[string]string{
		`output.missing`:         "gives nothing, not true or false",
		`output.c`:               "gives 3, not true or false",
		`output.b[7] == 1`:       "out of range",
		`keys(output.b) == []`:   "needs an object",
		`len(1..1000000000) > 0`: "memory budget",
		`let a = 1..5000; all(a, all(a, all(a, true)))`: "steps",
	} {
		t.Run("fails: "+text, func(t *testing.T) {
			_, err := condition(t, text).Holds(scope)
			assert.ErrorContains(t, err, want)
		})
	}

	t.Run("a map's expressions read its source and its item", func(t *testing.T) {
		text := around("{type: agent, format: json}\n  m: {type: map, over: output.b, key: 'item * 2', each: {type: agent}}", "")
		m := valid(t, text+"  - {from: a, to: m}", nil).Node("m")
		list, err := m.Over.Eval(scope)
		require.NoError(t, err)
		assert.Equal(t, []any{1, 2}, list)
		key, err := m.Key.Eval(workflow.Scope{Item: 4})
		require.NoError(t, err)
		assert.Equal(t, 8, key)
		assert.Empty(t, m.After.String())
	})
}

func FuzzExpr(f *testing.F) {
	for _, seed := range []string{
		`nil`, `let a = 1..3; all(a, # > 0) ? output?.a[1:] == nil : nodes["a"].passed`, `if passed { true } else { {a: 1}.a in [1] }`,
		`defects | filter(.open) | map(.id) | join() matches "D"`, `reduce(keys(inputs), #acc + #, "") != request ?? 1 ** 2`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		flow, problems := load(around("{type: subworkflow, workflow: sub}", "when: "+strconv.Quote(text)), map[string]string{"sub": around("{type: agent}", "")})
		if len(problems) == 0 {
			first, firstErr := flow.Edges[1].When.Holds(workflow.Scope{})
			second, secondErr := flow.Edges[1].When.Holds(workflow.Scope{})
			require.Equal(t, []bool{first, firstErr == nil}, []bool{second, secondErr == nil})
		}
	})
}

func TestSchema(t *testing.T) {
	const text = `{"type":"object","required":["score"],"properties":{"tags":{"items":{"$ref":"#/$defs/tag"}}},"$defs":{"tag":{"type":"string"}}}`
	n := valid(t, around("{type: agent, contract: {schema: "+text+"}}", ""), nil).Node("a")
	schema := n.Contract.Schema
	assert.Equal(t, workflow.KindJSON, n.Format)
	assert.Equal(t, text, schema.JSON()) //nolint:testifylint // the order of the keys matters
	assert.Contains(t, schema.Document(), "$defs")
	assert.NoError(t, schema.Validate(map[string]any{"score": 1.0}))
	assert.EqualError(t, schema.Validate(map[string]any{"tags": []any{"a", 1.0}}), "at /tags/1: got number, want string; missing property 'score'")
	assert.ErrorContains(t, schema.Validate(map[string]any{"score": 1.0, "tags": make([]any, 25)}), "; and 15 more")
}

func TestRunInputParse(t *testing.T) {
	for _, test := range []struct {
		kind                 workflow.InputType
		typed, text, refusal string
	}{
		{"text", " as typed ", " as typed ", ""},
		{"number", " 12345678901234567890 ", "12345678901234567890", ""},
		{"number", "+.5", "0.5", ""},
		{"number", "1,5", "", "must be a number"},
		{"number", "NaN", "", "must be a number"},
		{"boolean", "Yes", "true", ""},
		{"boolean", "maybe", "", "true or false"},
		{"select", "fast\n", "fast", ""},
		{"select", "Slwo", "", `must be fast or slow, not "Slwo" (did you mean "slow"?)`},
		{"json", "{ \"a\": [1] }\r\n", `{"a":[1]}`, ""},
		{"json", "{a}", "", "must be JSON"},
		{"file", "a.txt", "", "read from disk"},
	} {
		t.Run(string(test.kind)+" "+test.typed, func(t *testing.T) {
			input := workflow.RunInput{Name: "x", Type: test.kind, Options: []string{"fast", "slow"}}
			artifact, err := input.Parse(test.typed)
			if test.refusal != "" {
				assert.ErrorContains(t, err, test.refusal)
				return
			}
			require.NoError(t, err)
			kind := workflow.KindJSON
			if test.kind == "text" || test.kind == "select" {
				kind = workflow.KindText
			}
			assert.Equal(t, workflow.Artifact{Name: "x", Kind: kind, Text: test.text}, artifact)
		})
	}
}

func TestSuggest(t *testing.T) {
	known := []string{"to", "run", "from", "retries", "max_iterations"}
	for word, want := range map[string]string{
		"rnu": "run", "form": "from", "RETRIES": "retries", "maxIterations": "max_iterations", "iterations": "max_iterations",
		"max": "max_iterations", "colour": "", "x": "", "": "", "foo": "",
	} {
		assert.Equal(t, want, workflow.Suggest(word, known), word)
	}
}
