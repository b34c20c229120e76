//go:build unix

package service_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/service"
)

func jsonList(items int, filler string) string {
	list := make([]string, items)
	for i := range list {
		list[i] = fmt.Sprint("entry ", i, filler)
	}
	return string(must(json.Marshal(list)))
}

func (d *desk) exported(execution service.Execution, pattern string) []string {
	return must(filepath.Glob(filepath.Join(d.dirs.Data, "executions", execution.ID, "inputs", pattern)))
}

func (d *desk) prompts(execution service.Execution) (prompts []string) {
	for _, attempt := range execution.Attempts {
		prompts = append(prompts, must(d.Attempt(d.tb.Context(), execution.ID, attempt.Number)).Prompt)
	}
	return prompts
}

func TestWhatAMapsItemsShareIsOneFile(t *testing.T) {
	const each = "each: {" + agentNode + "}"
	run := func(d *desk, keys, request, list string) service.Execution {
		d.write("inner.yaml", chain("", "a: "+agentNode))
		execution := d.settle(d.Run(t.Context(), service.RunRequest{
			Workflow: d.write("flow.yaml", chain("concurrency: 64\ninputs: {list: {type: json}}", "m: type: map, concurrency: 64, "+keys)),
			Rehearse: true, Request: request, Inputs: map[string][]string{"list": {list}},
		}))
		require.Equal(t, "completed", execution.Status)
		return execution
	}
	inline, attached := jsonList(400, strings.Repeat(".", 60)), jsonList(400, strings.Repeat(".", 110))
	for name, c := range map[string]struct{ keys, request, list string }{
		"a list that would fit in a prompt": {"over: inputs.list, " + each, "", inline},
		"a list that would not":             {"over: inputs.list, " + each, "", attached},
		"the request":                       {"over: fromJSON(request), " + each, inline, "[]"},
		"through a subworkflow":             {"over: inputs.list, each: {type: subworkflow, workflow: inner.yaml}", "", inline},
		"through a map in a map":            {"over: 1..200, each: {type: map, over: 1..2, " + each + "}", "", inline},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			execution := run(d, c.keys, c.request, c.list)
			files := d.exported(execution, "*/*")
			require.Len(t, files, 1)
			require.Contains(t, []string{c.request, c.list}, string(must(os.ReadFile(files[0]))))
			require.Zero(t, must(os.Stat(files[0])).Mode()&0o222, "no item can spoil it for the others")
			prompts := d.prompts(execution)
			require.Len(t, prompts, 400)
			for _, prompt := range prompts {
				require.Contains(t, prompt, "`"+files[0]+"`")
				require.Less(t, len(prompt), 1500)
			}
		})
	}
	for name, list := range map[string]string{"few items": jsonList(4, strings.Repeat(".", 5000)), "a short list": jsonList(150, "")} {
		t.Run("but not with "+name, func(t *testing.T) {
			d := newDesk(t)
			execution := run(d, "over: inputs.list, "+each, "", list)
			require.Empty(t, d.exported(execution, "*"))
			require.Contains(t, d.prompts(execution)[0], list)
		})
	}
}

func TestChecksShareAFolderThatIsWholeWhenEachBegins(t *testing.T) {
	d := newDesk(t)
	for i := range 50 {
		d.write(fmt.Sprint("data/", i, ".txt"), strings.Repeat("x", 1000))
	}
	count := `'cat "$(dirname "$(dirname "$BATON_INPUT")")"/shared/*-data/* | wc -c; cat "$BATON_INPUT"'`
	execution := d.settle(d.Run(t.Context(), service.RunRequest{
		Workflow: d.write("flow.yaml", chain("inputs: {data: {type: directory}}", "m: type: map, over: 1..8, each: {type: check, access: read, run: "+count+"}")),
		Dir:      d.project, Inputs: map[string][]string{"data": {filepath.Join(d.project, "data")}},
	}))
	folders := d.exported(execution, "*/*")
	require.Len(t, folders, 1)
	require.Len(t, execution.Attempts, 8)
	for _, attempt := range execution.Attempts {
		require.Regexp(t, `^ *50000\n.*"data":"`+regexp.QuoteMeta(folders[0]), attempt.Output)
	}
	require.NoError(t, d.Delete(t.Context(), []string{execution.ID}))
	require.NoDirExists(t, folders[0])
}
