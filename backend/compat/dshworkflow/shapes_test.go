package dshworkflow_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/compat/dshworkflow"
	"baton/backend/engine"
	"baton/backend/workflow"
)

// drawn makes a definition of edges written FROM>TO, each perhaps followed by a space and more of
// its fields. Every node but start and end is an agent, with the further fields that nodes has for it.
func drawn(top string, nodes map[string]string, edges ...string) []byte {
	ids, links := []string{"start", "end"}, []string{}
	for i, edge := range edges {
		ends, more, _ := strings.Cut(edge, " \"")
		if more != "" {
			more = `, "` + more
		}
		from, to, _ := strings.Cut(ends, ">")
		links = append(links, fmt.Sprintf(`{"id": "e%d", "source": {"nodeId": %q}, "target": {"nodeId": %q}%s}`, i+1, from, to, more))
		for _, id := range []string{from, to} {
			if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	var written []string
	for i, id := range ids {
		kind := "agent"
		if i < 2 {
			kind = id
		}
		written = append(written, fmt.Sprintf(`{"id": %q, "type": %q%s}`, id, kind, strings.TrimSuffix(", "+nodes[id], ", ")))
	}
	return fmt.Appendf(nil, `{"id": "wf", %s "nodes": [%s], "edges": [%s]}`, top, strings.Join(written, ",\n"), strings.Join(links, ",\n"))
}

func when(expression string) string {
	return fmt.Sprintf(`"condition": {"kind": "expression", "expression": %q}`, expression)
}

func codes(notes []dshworkflow.Note) (list []string) {
	for _, note := range notes {
		list = append(list, note.Code)
	}
	return list
}

func TestShapes(t *testing.T) {
	type of = map[string]string
	const jsonOutput = `"outputContract": {"format": "json"}`
	for name, test := range map[string]struct {
		file  []byte
		has   []string
		notes []string
	}{
		"ids that Baton forbids change, and never take a good one's": {
			drawn("", nil, "start>a.b", "a.b>a_b", "a_b>?", "?>end"),
			[]string{"a_b_2: {type: agent, name: a.b", "{from: a_b, to: node}"},
			[]string{"renamed", "renamed"},
		},
		"a node that nothing leads to is kept and never runs": {
			drawn("", nil, "start>a", "a>end", "c>end", "b>c"), []string{`{from: start, to: b, when: "false"}`}, []string{"unreachable"},
		},
		"an end that nothing leads to is joined":     {drawn("", nil, "start>a", "start>b"), []string{"{from: a, to: end}", "{from: b, to: end}"}, []string{"end_unreachable", "end_unreachable"}},
		"edges into the start and out of the end go": {drawn("", nil, "start>a", "a>start", "a>end", "end>a"), nil, []string{"edge_dropped", "edge_dropped"}},
		"a loop with two ways in is left one": {
			drawn("", nil, "start>a", "start>b", "a>b", "b>a", "b>end"), []string{"{from: b, to: a, max_iterations: 3}"}, []string{"loop_entry"},
		},
		"a loop has the bound of its own entry, and so has one inside it": {
			drawn(`"loops": [{"nodeIds": ["a"], "maxIterations": 9}, {"nodeIds": ["b", "a"], "maxIterations": 4}],`, nil, "start>a", "a>b", "b>b", "b>a", "b>end"),
			[]string{"{from: b, to: b, max_iterations: 4}", "{from: b, to: a, max_iterations: 4}"},
			nil,
		},
		"maxRuns lowers a bound": {
			drawn("", of{"a": `"runtimeConfig": {"maxRuns": 2.0, "timeoutMs": "5000"}`}, "start>a", "a>a", "a>end"), []string{"max_iterations: 2", "timeout: 5s"}, []string{"loop_bound"},
		},
		"the edge with no condition is weighed last": {
			drawn("", of{"a": jsonOutput + `, "routingMode": "condition"`}, "start>a", "a>b", "a>end "+when("output.ok"), "b>end"),
			[]string{"{from: a, to: end, when: output.ok}\n  - {from: a, to: b}"},
			nil,
		},
		"a condition with no equivalent goes to a person": {
			drawn("", of{"a": `"routingMode": "condition"`}, "start>a", "a>end "+when("/x/.test(output)")), []string{"routing: human"}, []string{"condition"},
		},
		"a route that nothing picks is dropped": {drawn("", nil, "start>a", `a>end "routingKey": "x"`), []string{"{from: a, to: end}"}, []string{"route_unused"}},
		"sources that are not selected hand nothing over": {
			drawn("", of{"c": `"inputContract": {"sourceMode": "selected", "selectedSourceNodeIds": ["a"]}`}, "start>a", "start>b", "a>c", "b>c", "c>end"),
			[]string{"{from: a, to: c}", "{from: b, to: c, artifacts: []}"},
			nil,
		},
		"data flow that names the output is kept": {
			drawn("", nil, "start>a", `a>end "dataFlow": {"inputMapping": {"the plan": "main"}}`), []string{"mapping: {the_plan: output}"}, nil,
		},
		"a gate keeps its actions and its time-out": {
			drawn("", nil, "start>a", `a>end "review": {"enabled": true, "mode": "required", "allowedActions": ["accept_after_edit", "reject"], "timeout": 90, "onTimeout": "auto_reject"}`),
			[]string{"review: {actions: [reject, edit], timeout: 1m30s, on_timeout: reject}"},
			nil,
		},
		"an optional gate stops nothing": {drawn("", of{"a": `"review": {"enabled": true, "mode": "optional"}`}, "start>a", "a>end"), nil, []string{"optional_review"}},
		"a current model and a chosen time-out are kept": {
			drawn("", of{"a": `"modelConfig": {"model": "deepseek-v4-pro"}, "runtimeConfig": {"timeoutMs": 60000}`}, "start>a", "a>end"), []string{"model: deepseek-v4-pro", "timeout: 1m"}, nil,
		},
		"fields that do not fit are mended": {
			drawn(`"inputSchema": {"fields": [{"name": "output", "type": "artifact"}, {"name": "n", "type": "number", "default": "many"}]},`, nil, "start>end"),
			[]string{"output_2: {type: file, label: output}", "n: {type: number}"},
			[]string{"input_type", "renamed", "invalid_default"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			translation, _ := translate(t, test.file, nil)
			for _, part := range test.has {
				assert.Contains(t, string(translation.Text), part)
			}
			assert.Equal(t, test.notes, codes(translation.Notes))
		})
	}
}

func TestConditionsMeanWhatTheyDidInJavaScript(t *testing.T) {
	output := workflow.Artifact{Name: workflow.OutputName, Kind: workflow.KindJSON, Text: `{"a": "x === y", "tags": ["p", "q"], "n": 3, "null": 1}`}
	for script, want := range map[string]bool{
		`output.a === "x === y"`:                    true,
		`output.n !== 3 || output.gone === null;`:   true,
		`output.tags.length > 2`:                    false,
		`output.tags.includes('q')`:                 true,
		`!output.a.includes("==")`:                  false,
		`output.a.toUpperCase().startsWith("X")`:    true,
		`(output.n - 1) * 2 === 4 && output.null>0`: true,
	} {
		for _, format := range []workflow.Kind{workflow.KindJSON, workflow.KindText} {
			_, flow := translate(t, drawn("", map[string]string{"a": fmt.Sprintf(`"outputContract": {"format": %q}`, format)}, "start>a", "a>end "+when(script)), nil)
			require.NotNil(t, flow.Edges[1].When, script)
			output.Kind = format
			holds, err := flow.Edges[1].When.Holds(workflow.Scope{Result: &workflow.Result{Artifacts: []workflow.Artifact{output}}})
			require.NoError(t, err, script)
			assert.Equal(t, want, holds, flow.Edges[1].When)
		}
	}
}

func TestAnAnswerHoldsForTheFoldersInside(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("these paths are Windows's own")
	}
	choices := dshworkflow.Choices{dshworkflow.About(dshworkflow.AboutFolder, `d:/work/`): "/home/work"}
	dir, question := choices.Folder(`D:\work\shop\api`)
	assert.Equal(t, "/home/work/shop/api", dir)
	assert.Nil(t, question)
	dir, question = choices.Folder(`D:/workshop`)
	assert.Empty(t, dir)
	assert.Equal(t, &dshworkflow.Question{Kind: dshworkflow.AboutFolder, Value: `D:\workshop`}, question)
}

func TestFaultyDefinitionsSayWhy(t *testing.T) {
	for file, why := range map[string]string{
		"{\n\"nodes\": [{\"id\": \"a\", \"disabled\": \"yes\"}]}": "on line 2, /nodes/0/disabled must be true or false",
		`{"revision": "many"}`:                      "/revision must be a number",
		`{"nodes": [{"id": "a"}, {"id": "a"}]}`:     `"a" is used twice`,
		"{\n\n\"id\": ":                             "broken on line 3",
		strings.Repeat(" ", workflow.MaxFileSize+1): "more than 8 MiB",
	} {
		_, err := dshworkflow.Parse([]byte(file))
		require.ErrorContains(t, err, why)
	}
}

func TestADefinitionIsRecognizedEvenIfItsJSONIsBroken(t *testing.T) {
	assert.True(t, dshworkflow.Recognize([]byte(`{"id": "wf", "edges": [{"source": {"nodeId": "a"},}]}`)))
	assert.False(t, dshworkflow.Recognize([]byte("baton: 1\ndescription: Sets \"nodeId\".")))
}

// FuzzImport holds that no file crashes the reading of a definition or of an execution, that a
// translation is always YAML, and that the log of a record folds to an end.
func FuzzImport(f *testing.F) {
	for _, file := range samples(f) {
		f.Add(file)
	}
	records, err := filepath.Glob("testdata/data-dir/executions/*.json")
	require.NoError(f, err)
	for _, path := range records {
		file, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(file)
	}
	f.Add(drawn("", map[string]string{"a": `"name": "a: b\t#", "roleDescription": "x\n  - y \n\u2028z", "routingMode": "agent"`},
		"start>a", "start>b", `a>b "routingKey": "no"`, "b>a "+when("output.length > 1"), "c>b"))

	f.Fuzz(func(t *testing.T, file []byte) {
		var record dshworkflow.ExecutionState
		isRecord := json.Unmarshal(file, &record) == nil && record.Vet() == nil
		if isRecord {
			file = record.DefSnapshot
		}
		def, err := dshworkflow.Parse(file)
		if err != nil {
			return
		}
		translation, err := dshworkflow.Translate(def, nil)
		if err != nil {
			return
		}
		flow, problems := workflow.Load(workflow.Source{Text: translation.Text}, nil)
		require.NotNil(t, flow, "%v\n%s", problems, translation.Text)
		if translation.Locate(file, problems); len(problems) > 0 {
			return
		}
		_, err = json.Marshal(dshworkflow.Export(flow, translation.Names))
		require.NoError(t, err)
		if isRecord {
			past, _ := dshworkflow.History(&record, dshworkflow.Setting{Flow: flow, Names: translation.Names, Content: func(dshworkflow.Artifact) (string, bool) { return "", false }})
			state := engine.New(flow)
			past.Started.Paused = true
			state.Apply(past.Started)
			state.Apply(engine.Controlled{Control: engine.Stop})
			require.True(t, state.Status().Ended())
			state.Remainder()
		}
	})
}
