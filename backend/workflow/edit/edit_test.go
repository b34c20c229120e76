package edit_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"baton/backend/workflow"
	"baton/backend/workflow/edit"
)

const handWritten = `# Mends the shop.
baton: 1
name: 'Fix it'   # shown in lists

nodes:
  start: {type: start}
  # The one who does the work.
  coder:
    type: agent
    role: >-
      Make the smallest change that
      solves the request, and say
      what you did.
    input: | # as it comes
      The request.
      The test output.
    retries: 1   # few
    contract:
      files:
      - a.md
      - b.md
  tests: { type: check, run: "go test ./..." }
  end: {type: end}
edges:
  - {from: start, to: coder}
  - from: coder
    to: tests
  - {from: tests, to: coder, when: "!passed", max_iterations: 3} # again
  - {from: tests, to: end, when: nodes.coder.output != "nodes.coder"}
layout: {}
`

const spreadJSON = "{\n\t\"baton\": 1,\n\t\"name\": \"\\ud83d\\ude00\",\n\t\"nodes\": {\n\t\t\"start\": {\"type\": \"start\"},\n" +
	"\t\t\"coder\": {\n\t\t\t\"type\": \"agent\"\n\t\t},\n\t\t\"end\": {\n\t\t\t\"type\": \"end\"\n\t\t}\n\t},\n" +
	"\t\"edges\": [\n\t\t{\"from\": \"start\", \"to\": \"coder\"},\n\t\t{\"from\": \"coder\", \"to\": \"end\"}\n\t]\n}"

const flowYAML = `--- # all in brackets
{baton: 1, name: Flow, # its name
  nodes: {
    # first
    start: {type: start}, coder: {type: agent, role: , review}, # both
    end: {type: end} # last
  },
  edges: [{from: start, to: coder}, {from: coder, to: end},],
}
`

const anchored = `baton: 1
nodes:
    start: {type: start}
    coder: &worker
        type: agent
        role: Work.
        contract: {files: [a.md]}
    twin: *worker
    other:
        <<: *worker
        retries:
    end: {type: end}
edges:
-   from: start
    to: coder
-
    # later
    from: coder
    to: end
`

func presets(id string) ([]byte, error) {
	if id != "code-reviewer" {
		return nil, errors.New("there is no such preset")
	}
	return []byte("type: agent\ncontract: {verdict: v.md}\n"), nil
}

func apply(t require.TestingT, file, ops string) (edit.Result, error) {
	var list []edit.Op
	require.NoError(t, json.Unmarshal([]byte("["+ops+"]"), &list))
	return edit.Apply([]byte(file), list, presets)
}

func edited(t require.TestingT, file, ops string) string {
	result, err := apply(t, file, ops)
	require.NoError(t, err)
	return string(result.File)
}

func TestChangesOnlyWhatItMust(t *testing.T) {
	for name, c := range map[string]struct {
		file, ops string
		changes   []string // old and new texts
	}{
		"AValueKeepsItsComment":   {handWritten, `{"op":"set","node":"coder","key":"retries","value":4}`, []string{"retries: 1 ", "retries: 4 "}},
		"AValueKeepsItsQuotes":    {handWritten, `{"op":"set","key":"name","value":"It's done"}`, []string{"'Fix it'", "'It''s done'"}},
		"TheSameValueIsNoChange":  {handWritten, `{"op":"set","node":"tests","key":"run","value":"go test ./..."}`, nil},
		"AWordOfAFoldedText":      {handWritten, `{"op":"set","node":"coder","key":"role","value":"Make the smallest change that answers the request, and say what you did."}`, []string{"solves", "answers"}},
		"ALineOfALiteralText":     {handWritten, `{"op":"set","node":"coder","key":"input","value":"The request.\nThe plan.\nThe test output.\n"}`, []string{"The request.\n", "The request.\n      The plan.\n"}},
		"ALiteralBecomesOneLine":  {handWritten, `{"op":"set","node":"coder","key":"input","value":"All"}`, []string{"| # as it comes\n      The request.\n      The test output.", "All # as it comes"}},
		"SeveralLinesAreALiteral": {handWritten, `{"op":"set","node":"coder","key":"output","value":"a\nb"}`, []string{"b.md\n", "b.md\n    output: |-\n      a\n      b\n"}},
		"AnItemOfAList":           {handWritten, `{"op":"set","node":"coder","key":"contract.files","value":["0.md","a.md","b.md"]}`, []string{"      - a.md", "      - 0.md\n      - a.md"}},
		"AKeyInBrackets":          {handWritten, `{"op":"set","node":"tests","key":"review.timeout","value":"1h"}`, []string{`..." }`, `...", review: {timeout: 1h} }`}},
		"TextThatLooksLikeSyntax": {handWritten, `{"op":"set","edge":"coder->tests","key":"when","value":"!a: b"}`, []string{"    to: tests\n", "    to: tests\n    when: \"!a: b\"\n"}},
		"AWorkflowKeyGoesOnTop":   {handWritten, `{"op":"set","key":"budget","value":5}`, []string{"lists\n", "lists\nbudget: 5\n"}},
		"AnEmptiedContractGoes":   {handWritten, `{"op":"unset","node":"coder","key":"contract.files"}`, []string{"    contract:\n      files:\n      - a.md\n      - b.md\n", ""}},
		"PositionsGoUnderLayout": {
			handWritten, `{"op":"move","node":"coder","at":{"x":1,"y":-2.5}},{"op":"bend","edge":"tests->coder","points":[{"x":3,"y":4}]}`,
			[]string{"layout: {}", "layout:\n  coder: {x: 1, y: -2.5}\n  tests->coder: [{x: 3, y: 4}]"},
		},
		"ARenameTakesItsReferences": {
			handWritten, `{"op":"rename_node","node":"coder","to":"dev"}`,
			[]string{"  coder:", "  dev:", ": coder", ": dev", "nodes.coder.output", "nodes.dev.output"},
		},
		"ANodeOnALoopsEdgeTakesTheBound": {
			handWritten, `{"op":"add_node","preset":"code-reviewer","edge":"tests->coder"}`,
			[]string{
				"  end:", "  code_reviewer:\n    preset: code-reviewer\n  end:",
				`to: coder, when: "!passed", max_iterations: 3} # again`, "to: code_reviewer, when: \"!passed\"} # again\n  - {from: code_reviewer, to: coder, max_iterations: 3}",
			},
		},
		"APresetsContractIsKept": {
			"nodes:\n  a: {preset: code-reviewer}\n", `{"op":"set","node":"a","key":"contract.defects","value":"d.md"}`,
			[]string{"reviewer}", "reviewer, contract: {verdict: v.md, defects: d.md}}"},
		},
		"AnUnquotedBangIsMended":  {"edges:\n- from: a\n  to: b\n  when: !passed\n", `{"op":"set","edge":"a->b","key":"when","value":"!passed"}`, []string{"!passed", `"!passed"`}},
		"JSONStaysJSON":           {spreadJSON, `{"op":"set","node":"coder","key":"role","value":"a\nb"}`, []string{`"agent"`, "\"agent\",\n\t\t\t\"role\": \"a\\nb\""}},
		"JSONGetsALayout":         {spreadJSON, `{"op":"move","node":"end","at":{"x":1,"y":2}}`, []string{"\t]\n", "\t],\n\t\"layout\": {\n\t\t\"end\": {\"x\": 1, \"y\": 2}\n\t}\n"}},
		"CompactJSONStaysCompact": {`{"nodes":{"a":{"type":"agent"}}}`, `{"op":"set","node":"a","key":"access","value":["x","y"]}`, []string{`"agent"`, `"agent","access":["x","y"]`}},
		"AnAliasBecomesAMerge":    {anchored, `{"op":"set","node":"twin","key":"role","value":"Rest."}`, []string{"twin: *worker", "twin:\n        <<: *worker\n        role: Rest."}},
		"AMergedKeyIsUnsetByNull": {anchored, `{"op":"unset","node":"other","key":"role"}`, []string{"retries:\n", "retries:\n        role: null\n"}},
		"AliasesOutliveTheirAnchor": {
			"nodes:\n  a: &x {type: agent}\n  b: *x\n  c: {<<: *x, role: R}\n", `{"op":"remove_node","node":"a"}`,
			[]string{"  a: &x {type: agent}\n", "", "b: *x", "b: {type: agent}", "<<: *x, role: R", "role: R, type: agent"},
		},
		"BendsFollowTheirEdge": {
			"edges: [{from: a, to: b}, {from: a, to: b, when: x}]\nlayout:\n  a->b: [{x: 1, y: 1}]\n  a->b#2: [{x: 2, y: 2}]\n", `{"op":"remove_edge","edge":"a->b"}`,
			[]string{"{from: a, to: b}, ", "", "  a->b: [{x: 1, y: 1}]\n  a->b#2", "  a->b"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			wanted := strings.NewReplacer(c.changes...).Replace(c.file)
			for variant, as := range variants {
				if strings.Contains(c.file, "\n") {
					assert.Equal(t, as(wanted), edited(t, as(c.file), c.ops), variant)
				}
			}
			assert.Equal(t, wanted, edited(t, c.file, c.ops))
		})
	}
}

var variants = map[string]func(string) string{
	"Plain":   func(text string) string { return text },
	"CRLF":    func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"BOM":     func(text string) string { return "\ufeff" + text },
	"Unended": func(text string) string { return strings.TrimSuffix(text, "\n") },
	"UTF16": func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	},
}

func TestPaste(t *testing.T) {
	placed := edited(t, handWritten, `{"op":"move","node":"coder","at":{"x":10,"y":20}},{"op":"move","node":"tests","at":{"x":110,"y":20}},
		{"op":"bend","edge":"tests->coder","points":[{"x":60,"y":90}]},{"op":"set","edge":"tests->coder","key":"when","value":"nodes.coder.output == ''"}`)
	result, err := edit.Apply([]byte(placed), []edit.Op{{Op: "paste", Text: placed, At: &workflow.Point{Y: 200}}}, presets)
	require.NoError(t, err)
	assert.Equal(t, []string{"coder_2", "tests_2"}, result.Nodes)
	assert.Equal(t, []string{"coder_2->tests_2", "tests_2->coder_2"}, result.Edges)

	flow, _ := workflow.Load(workflow.Source{Text: result.File}, nil)
	assert.Equal(t, flow.Node("coder").Role, flow.Node("coder_2").Role)
	assert.Equal(t, "nodes.coder_2.output == ''", flow.Node("tests_2").Out[0].When.String())
	assert.Equal(t, workflow.Point{X: 100, Y: 200}, flow.Layout["tests_2"])
	assert.Equal(t, []workflow.Point{{X: 50, Y: 270}}, flow.Bends["tests_2->coder_2"])
}

func TestRefuses(t *testing.T) {
	for wanted, c := range map[string][2]string{
		`(operation 1): there is no node "codr" (did you mean "coder"?)`: {handWritten, `{"op":"remove_node","node":"end"},{"op":"remove_node","node":"codr"}`},
		"Use add_edge, add_node":     {handWritten, `{"op":"frobnicate"}`},
		"It takes node, at":          {handWritten, `{"op":"move","node":"coder"}`},
		"already a node":             {handWritten, `{"op":"rename_node","node":"coder","to":"tests"}`},
		"cannot be a node's id":      {handWritten, `{"op":"add_node","node":"a b","value":{"type":"agent"}}`},
		"already such an edge":       {handWritten, `{"op":"add_edge","from":"coder","to":"tests"}`},
		"no such preset":             {handWritten, `{"op":"add_node","preset":"nobody"}`},
		"holds no nodes":             {handWritten, `{"op":"paste","text":"Dear reader"}`},
		"change more than it should": {"a: 1\n      # deep\n", `{"op":"set","key":"a","value":"x\ny"}`},
		"mended first, at line 1":    {"a: [", `{"op":"unset","key":"name"}`},
		"line 2: It is written in a": {"a: 1\n? b\n: 2\n", `{"op":"unset","key":"name"}`},
		"nested more than":           {"nodes: &a {b: *a}", `{"op":"unset","key":"name"}`},
		"is not a workflow":          {"- a", `{"op":"unset","key":"name"}`},
	} {
		_, err := apply(t, c[0], c[1])
		assert.ErrorContains(t, err, wanted)
	}
}

func TestRetypeKeepsEncodingAndLineEnds(t *testing.T) {
	for name, as := range variants {
		file, err := edit.Retype([]byte(as("a: é\nb: 2\nc: 3")), "a: è\nx: 0\nb: 2\nc: 3")
		require.NoError(t, err)
		assert.Equal(t, as("a: è\nx: 0\nb: 2\nc: 3"), string(file), name)
	}
	file, err := edit.Retype([]byte("a: 1\nb: 2\r\nc: 3\n"), "a: 1\nb: 2\nc: 4\n")
	require.NoError(t, err)
	assert.Equal(t, "a: 1\nb: 2\r\nc: 4\n", string(file))
}

func TestMerge(t *testing.T) {
	const (
		retries  = `{"op":"set","node":"coder","key":"retries","value":5}`
		timeout  = `{"op":"set","node":"tests","key":"timeout","value":"1m"}`
		run      = `{"op":"set","node":"tests","key":"run","value":"make"}`
		addOne   = `{"op":"add_node","node":"one","value":{"type":"agent"},"at":{"x":1,"y":1}},{"op":"add_edge","from":"coder","to":"one"}`
		addOther = `{"op":"add_node","node":"other","value":{"type":"agent"},"at":{"x":2,"y":2}},{"op":"add_edge","from":"coder","to":"other"}`
	)
	merge := func(base, ours, theirs string) (string, bool) {
		file, ok := edit.Merge([]byte(base), []byte(ours), []byte(theirs))
		return string(file), ok
	}
	for name, c := range map[string][3]string{
		"DifferentLines":  {handWritten, retries, timeout},
		"OneLine":         {handWritten, run, timeout},
		"TwoNewNodes":     {handWritten, addOne, addOther},
		"TwoNewNodesJSON": {spreadJSON, addOne, addOther},
	} {
		t.Run("Joins"+name, func(t *testing.T) {
			merged, ok := merge(c[0], edited(t, c[0], c[1]), edited(t, c[0], c[2]))
			require.True(t, ok)
			assert.Equal(t, meaning(t, []byte(edited(t, edited(t, c[0], c[2]), c[1]))), meaning(t, []byte(merged)))
			assert.Equal(t, strings.Count(c[0], "#"), strings.Count(merged, "#"))
		})
	}

	t.Run("KeepsTheCommentsOfBoth", func(t *testing.T) {
		merged, ok := merge(handWritten, "# Ours.\n"+handWritten, edited(t, handWritten, run)+"# Theirs.\n")
		require.True(t, ok)
		assert.Equal(t, "# Ours.\n"+edited(t, handWritten, run)+"# Theirs.\n", merged)
	})

	for name, c := range map[string][2]string{
		"OneValue":           {edited(t, handWritten, run), edited(t, handWritten, strings.Replace(run, "make", "just", 1))},
		"AChangeAndARemoval": {edited(t, handWritten, `{"op":"set","node":"coder","key":"model","value":"m"}`), edited(t, handWritten, `{"op":"remove_node","node":"coder"}`)},
		"OneComment":         {strings.Replace(handWritten, "# few", "# some", 1), strings.Replace(handWritten, "# few", "# many", 1)},
		"ATextThatIsNotYAML": {edited(t, handWritten, run), handWritten + "]"},
	} {
		t.Run("Refuses"+name, func(t *testing.T) {
			_, ok := merge(handWritten, c[0], c[1])
			assert.False(t, ok)
		})
	}
}

func BenchmarkApply(b *testing.B) {
	for _, size := range []int{200, 1000, 10_000} {
		var nodes, edges strings.Builder
		var moves []edit.Op
		for i := range size {
			fmt.Fprintf(&nodes, "  n%d: {type: agent, role: Do step %[1]d.}\n", i)
			fmt.Fprintf(&edges, "  - {from: n%d, to: n%d}\n", i, (i+1)%size)
			moves = append(moves, edit.Op{Op: "move", Node: fmt.Sprint("n", i), At: &workflow.Point{X: float64(i)}})
		}
		placed, err := edit.Apply([]byte("baton: 1\nnodes:\n"+nodes.String()+"edges:\n"+edges.String()), moves, presets)
		require.NoError(b, err)
		for name, ops := range map[string][]edit.Op{"SetOne": {{Op: "set", Node: "n7", Key: "retries", Value: []byte("1")}}, "MoveAll": moves} {
			b.Run(fmt.Sprint(name, size), func(b *testing.B) {
				for b.Loop() {
					_, err := edit.Apply(placed.File, ops, presets)
					require.NoError(b, err)
				}
			})
		}
	}
}

func TestAKeyKeepsItsCase(t *testing.T) {
	const file = "Baton: 1\nNodes:\n  a: {Type: agent, Role: Old}\n"
	assert.Equal(t, strings.Replace(file, "Old", "New", 1), edited(t, file, `{"op":"set","node":"a","key":"role","value":"New"}`))
}
