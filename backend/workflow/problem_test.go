package workflow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/workflow"
)

type fault struct {
	name, text string
	code       string
	line       int
	says       string
}

func faults() []fault {
	const agent, check = "{type: agent}", "{type: check, run: x}"
	plain := around(agent, "")
	blockEdge := func(when string) string {
		return around(check, "") + "  - from: a\n    to: end\n    when: " + when + "\n"
	}
	bomb := "baton: 1\na0: &a0 [x, x]\n"
	for i := 1; i < 60; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	return []fault{
		{"an item outside a map", around(`{type: agent, access: ["{{item.files}}"]}`, ""), "unavailable_name", 4, "only a map's `each` has one"},
		{"a round outside a loop", around(agent, "when: round < 3"), "unavailable_name", 8, "only a node in a loop"},
		{"further inputs without names", around("{type: agent, with: request}", ""), "invalid_expression", 4, "does not give an object"},
		{"defects tracked in no file", around("{type: agent, contract: {track_defects: true}}", ""), "missing_key", 4, "contract.defects"},
		{"a change from a reader", around("{type: agent, access: read, contract: {changes: true}}", ""), "conflict", 4, "`contract.changes`"},
		{"a contract for an excluded file", around(`{type: agent, access: ["!docs/"], contract: {files: [docs/a.md]}}`, ""), "conflict", 4, "docs/a.md"},
		{"a command from two places", around("{type: check, run: x, run_from: request}", ""), "conflict", 4, "`run_from`"},
		{"a command that is not text", around("{type: check, run_from: '1 + 1'}", ""), "invalid_expression", 4, "does not give text"},
		{"a command from a later node", around("{type: check, run_from: nodes.end.output}", ""), "later_node", 4, "`run_from`"},
		{"commands that nobody reviews", around("{type: agent, commands: output}", ""), "missing_key", 4, "`review`"},
		{"a placeholder for no input", around("{type: agent, access: ['{{inputs.dir}}/*']}", ""), "unknown_input", 4, `"dir"`},
		{"an empty file", "# nothing\n", "empty", 1, "baton: 1"},
		{"another kind of file", "name: CI\non: push\n", "version", 1, "not marked"},
		{"a list", "- a", "version", 1, "not marked"},
		{"no version", plain[len("baton: 1\n"):], "version", 1, "Add `baton: 1`"},
		{"a later version", "baton: 2\nsteps: []", "version", 1, "update Baton"},
		{"Latin-1", plain + "name: caf\xe9", "encoding", 1, "UTF-8"},
		{"broken YAML", plain + "name: a: b", "syntax", 9, "quotes"},
		{"a tab", "baton: 1\nnodes:\n\tstart: {type: start}", "syntax", 3, "tab"},
		{"a no-break space", strings.Replace(plain, "baton: ", "baton:\u00a0", 1), "syntax", 1, "no-break"},
		{"a code fence", "```yaml\n" + plain + "```", "syntax", 1, "fence"},
		{"a comment in JSON", "// Mine.\n" + generated("chain", 1), "syntax", 1, "`//`"},
		{"terminal codes in a name", plain + `name: "\e[32m"`, "invalid_value", 9, "control characters"},
		{"a NUL in a command", around(`{type: check, run: "a\0"}`, ""), "invalid_value", 4, "NUL"},
		{"two documents", plain + "---\n" + plain, "several_documents", 9, "one workflow"},
		{"a repeated key", around(agent+"\n  a: "+check, ""), "duplicate_key", 5, "line 4"},
		{"a repeated key in JSON", strings.Replace(generated("chain", 1), `"baton": 1,`, "\"baton\": 1,\n\"baton\": 1,", 1), "duplicate_key", 3, "line 2"},
		{"an alias bomb", bomb, "too_large", 0, "aliases"},
		{"an alias of itself", "a: &a [*a]", "too_large", 1, "nested"},
		{"a huge file", strings.Repeat(" ", workflow.MaxFileSize+1), "too_large", 1, "8 MiB"},
		{"too many edges", "baton: 1\nnodes: {}\nedges: [" + strings.Repeat("a,", workflow.MaxEdges+1) + "]", "too_large", 3, "50000 edges"},

		{"a tag", blockEdge("!passed"), "unquoted_tag", 11, `"!passed"`},
		{"a tag with more after it", blockEdge("!passed and exhausted"), "unquoted_tag", 11, "quotes"},
		{"a tag that breaks the syntax", blockEdge("!passed && exhausted"), "unquoted_tag", 11, "quotes"},
		{"a tag in braces", around(check, "when: !passed"), "unquoted_tag", 8, "quotes"},
		{"a tag before a comma", around(check, "when: !passed, review: true"), "unquoted_tag", 8, "quotes"},
		{"a bare ! in a condition", blockEdge("! passed"), "unquoted_tag", 11, "quotes"},
		{"a bare ! in a command", around("{name: é, type: check, run: ! grep x y}", ""), "unquoted_tag", 4, "quotes"},
		{"an empty condition", blockEdge(""), "invalid_value", 11, "an expression"},

		{"a misspelt artifact", around(agent, "mapping: {draft: ouptut}"), "unknown_artifact", 8, `did you mean "output"?`},
		{"a misspelt key", around("{type: check, rnu: x}", ""), "unknown_key", 4, `did you mean "run"?`},
		{"another type's key", around("{type: agent, run: x}", ""), "unknown_key", 4, "belongs to type check"},
		{"a misspelt type", around("{type: agnet, role: x}", "when: passed"), "invalid_value", 4, `did you mean "agent"?`},
		{"no type", around("{role: x}", ""), "missing_key", 4, "`type`"},
		{"no command", around("{type: check}", ""), "missing_key", 4, "`run`"},
		{"no each", around("{type: map, over: '[1]'}", ""), "missing_key", 4, "`each`"},
		{"an each that is End", around("{type: map, over: '[1]', each: {type: end}}", ""), "invalid_value", 4, "or subworkflow"},
		{"a list for text", around("{type: agent, role: [a]}", ""), "invalid_value", 4, "a list"},
		{"a fraction for a count", plain + "concurrency: 1.5", "invalid_value", 9, "whole number"},
		{"a time in days", around("{type: agent, timeout: 2d}", ""), "invalid_value", 4, "48h"},
		{"an empty review", around("{type: agent, review: }", ""), "invalid_value", 4, "true, false"},
		{"a time-out that accepts", around(agent, "review: {timeout: 1h, on_timeout: accept}"), "invalid_value", 8, "pause, reject, terminate or fail"},
		{"a review with no way on", around(agent, "review: {actions: [reject]}"), "invalid_value", 8, "accept or edit"},
		{"an id with a slash", strings.NewReplacer(" a:", " a/b:", " a,", " a/b,", " a}", " a/b}").Replace(plain), "invalid_id", 4, "letters"},
		{"a path that climbs out", around("{type: agent, contract: {files: [a/../../b]}}", ""), "invalid_path", 4, "inside"},
		{"an absolute path", around("{type: agent, contract: {verdict: /etc/x}}", ""), "invalid_path", 4, "inside"},
		{"a Windows path", around(`{type: agent, contract: {defects: 'C:\x'}}`, ""), "invalid_path", 4, "inside"},
		{"a broken glob", around("{type: agent, access: ['[a']}", ""), "invalid_value", 4, "glob"},
		{"a file that may not be written", around("{type: agent, access: read, contract: {files: a.md}}", ""), "conflict", 4, `"a.md"`},
		{"a verdict that may not be written", around("{type: agent, access: [docs/], contract: {verdict: v.md}}", ""), "conflict", 4, `"v.md"`},
		{"a schema for Markdown", around("{type: agent, format: markdown, contract: {schema: {}}}", ""), "conflict", 4, "format"},
		{"a bad schema", around("{type: agent, contract: {schema: {required: x}}}", "when: output.ok"), "invalid_schema", 4, "/required"},
		{"a schema from a file", around("{type: agent, contract: {schema: {$ref: other.json}}}", ""), "invalid_schema", 4, "other.json, and Baton loads nothing"},
		{"a bad default", plain + "inputs: {n: {type: number, default: x}}", "invalid_default", 9, "a number"},
		{"a select without options", plain + "inputs: {n: {type: select}}", "missing_key", 9, "options"},
		{"an input named output", plain + "inputs: {output: {}}", "invalid_id", 9, "request"},

		{"no start", strings.Replace(plain, "type: start", "type: agent", 1), "missing_start", 3, "Add"},
		{"no end", strings.Replace(plain, "type: end", "type: agent", 1), "missing_end", 3, "Add"},
		{"two starts", around(agent+"\n  b: {type: start}", ""), "multiple_start", 5, "after start"},
		{"two ends", around(agent+"\n  b: {type: end}", "") + "  - {from: a, to: b}", "multiple_end", 6, "after b"},
		{"an island", around(agent+"\n  b: "+agent, ""), "unreachable_node", 5, "never run"},
		{"a misspelt node", strings.Replace(plain, "to: end", "to: edn", 1), "unknown_node", 8, `did you mean "end"?`},
		{"an edge to Start", plain + "  - {from: a, to: start}", "edge_to_start", 9, "To loop"},
		{"an edge from End", plain + "  - {from: end, to: a}", "edge_from_end", 9, "leave"},
		{"a bound off a loop", around(agent, "max_iterations: 2"), "not_a_loop", 8, "leads back"},
		{"a route that is ignored", around(agent, "route: x"), "route_unused", 8, "routing: agent"},
		{"no route to pick", around("{type: agent, routing: agent}", ""), "missing_route", 4, "route"},
		{"a check that picks a route", around("{type: check, run: x, routing: agent}", ""), "conflict", 4, "check"},

		{"a misspelt name", around(check, "when: passde"), "invalid_expression", 8, `did you mean "passed"?`},
		{"a condition that is a number", around(check, "when: exit_code"), "invalid_expression", 8, "neither true nor false"},
		{"mismatched types", around(check, `when: 'exit_code == "0"'`), "invalid_expression", 8, "mismatched"},
		{"an endless expression", around(check, "when: '"+strings.Repeat("(", 1<<20)+"'"), "invalid_expression", 8, "longer than"},
		{"the clock", around(check, "when: 'now().Hour() > 1'"), "invalid_expression", 8, "clock"},
		{"the whole environment", around(check, "when: 'len($env) > 1'"), "invalid_expression", 8, "nothing named"},
		{"all nodes", around(check, "when: 'len(nodes) > 1'"), "invalid_expression", 8, "nodes.ID.output"},
		{"passed of an agent", around(agent, "when: passed"), "unavailable_name", 8, "only a check"},
		{"a verdict without its file", around(agent, `when: verdict == "accepted"`), "unavailable_name", 8, "contract.verdict"},
		{"defects without their file", around(agent, "when: nodes.a.blocking == 0"), "unavailable_name", 8, "contract.defects"},
		{"a field of text", around(agent, "when: output.ok"), "unavailable_name", 8, "format: json"},
		{"a map over text", around(agent+"\n  m: {type: map, over: output, each: {type: agent}}", "") + "  - {from: a, to: m}", "unavailable_name", 5, "format: json"},
		{"an item outside a map", around(agent, "when: item == 1"), "unavailable_name", 8, "map"},
		{"exhausted outside a loop", around(agent, "when: exhausted"), "unavailable_name", 8, "loop"},
		{"a misspelt verdict", around("{type: agent, contract: {verdict: v.md}}", `when: verdict == "acepted"`), "impossible_value", 8, `did you mean "accepted"?`},
		{"an unknown input", around(agent, "when: inputs.fats") + "inputs: {fast: {type: boolean}}", "unknown_input", 8, `did you mean "fast"?`},
		{"an unknown node", around(agent, "when: nodes.strat.output == 1"), "unknown_node", 8, `did you mean "start"?`},
		{"a later node", around(agent, "when: nodes.end.output == 1"), "later_node", 8, "does not come before"},
		{"a map's own output", around("{type: map, over: nodes.a.output, each: {type: agent}}", ""), "later_node", 4, "does not come before"},
	}
}

func TestOneFaultGivesOneProblem(t *testing.T) {
	for _, test := range faults() {
		t.Run(test.name, func(t *testing.T) {
			_, problems := load(test.text, nil)
			require.Len(t, problems, 1)
			assert.Equal(t, test.code, problems[0].Code, problems[0].Message)
			assert.Contains(t, problems[0].Message, test.says)
			if test.line != 0 {
				assert.Equal(t, test.line, problems[0].Line)
			}
		})
	}
}

func TestAFloodOfProblemsIsCutShort(t *testing.T) {
	_, problems := load(strings.ReplaceAll(generated("chain", 1500), `"to": "n`, `"to": "m`), nil)
	require.Len(t, problems, 1001)
	assert.Contains(t, problems[1000].Message, "500 more")
}

func FuzzLoad(f *testing.F) {
	for _, test := range faults() {
		if len(test.text) < 1000 {
			f.Add(test.text)
		}
	}
	for _, example := range documented(f) {
		f.Add(example)
	}
	f.Fuzz(func(t *testing.T, text string) {
		flow, problems := load(text, map[string]string{"sub": text, "preset:p": text})
		for _, problem := range problems {
			require.Positive(t, problem.Line, problem.Message)
		}
		_, _ = workflow.NodeSource([]byte(text), "a")
		if flow == nil {
			require.NotEmpty(t, problems)
			return
		}
		for _, e := range flow.Edges {
			if e.When != nil {
				_, _ = e.When.Holds(workflow.Scope{})
			}
		}
		require.True(t, len(problems) > 0 || flow.Start != nil && flow.End != nil)
	})
}
