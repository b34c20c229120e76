package contract_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/contract"
	"baton/backend/workflow"
)

func schemaNode(tb testing.TB, text string) *workflow.Node {
	tb.Helper()
	schema, err := workflow.NewSchema(text)
	require.NoError(tb, err)
	return &workflow.Node{Format: workflow.KindJSON, Contract: workflow.Contract{Schema: schema}}
}

func routing(node *workflow.Node) *workflow.Node {
	node.Routing = workflow.RouteAgent
	node.Out = []*workflow.Edge{{Route: "revise", Closes: &workflow.Loop{}}, {Route: "ship_it"}, {Route: "通过"}}
	return node
}

// wrote returns the work of a visit that wrote these files.
func wrote(tb testing.TB, reply string, files map[string]string) contract.Work {
	tb.Helper()
	dir := tb.TempDir()
	for path, text := range files {
		require.NoError(tb, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o700))
		require.NoError(tb, os.WriteFile(filepath.Join(dir, path), []byte(text), 0o600))
	}
	return contract.Work{Reply: reply, Dir: dir, Written: func(string) bool { return true }}
}

func problems(t *testing.T, err error) []string {
	t.Helper()
	var broken *contract.Broken
	require.ErrorAs(t, err, &broken)
	return broken.Problems
}

func TestCheck(t *testing.T) {
	t.Run("KeepsAPlainReplyAsItIs", func(t *testing.T) {
		result, err := contract.Check(&workflow.Node{Format: workflow.KindText}, contract.Work{Reply: " done\nRoute: x\n"})
		require.NoError(t, err)
		assert.Equal(t, workflow.Result{Artifacts: []workflow.Artifact{{Name: "output", Kind: workflow.KindText, Text: " done\nRoute: x\n"}}}, result)
	})
	t.Run("ListsEverythingThatIsWrong", func(t *testing.T) {
		node := routing(&workflow.Node{Contract: workflow.Contract{Files: []string{"a.md"}, Sections: []string{"Risks"}, Verdict: "v.md", Defects: "v.md"}})
		_, err := contract.Check(node, wrote(t, "Done.", map[string]string{"v.md": "Looks fine."}))
		found := problems(t, err)
		require.Len(t, found, 5)
		for i, want := range []string{`"Risks"`, "revise, ship_it, 通过", "a.md does not exist", "No defects found", "Acceptance verdict"} {
			assert.Contains(t, found[i], want)
			assert.Contains(t, err.Error(), found[i])
		}
	})
}

func TestCheckOutput(t *testing.T) {
	node := routing(schemaNode(t, `{"required": ["n"]}`))
	node.Contract.Files = []string{"never-written.md"}

	result, err := contract.CheckOutput(node, "\uFEFF{\"n\": 1}\r\n")
	require.NoError(t, err, "it needs neither files nor a route")
	assert.JSONEq(t, `{"n": 1}`, result.Output().Text)
	result, err = contract.CheckOutput(node, "{\"n\": 1}\nRoute: revise")
	require.NoError(t, err)
	assert.Equal(t, "revise", result.Route)
	_, err = contract.CheckOutput(node, "{}\nRoute: nowhere")
	assert.Len(t, problems(t, err), 2)
}

func TestJSON(t *testing.T) {
	node := &workflow.Node{Format: workflow.KindJSON}
	for name, test := range map[string]struct{ reply, want string }{
		"Alone":                   {" {\"a\": 1}\n", `{"a": 1}`},
		"AScalar":                 {"42", "42"},
		"Fenced":                  {"Here:\n\n```json\n{\"a\": 1}\n```\nDone.", `{"a": 1}`},
		"FencedWithCRLF":          {"```JSON\r\n{\"a\": 1}\r\n```\r\n", `{"a": 1}`},
		"FencedWithNoLanguage":    {"```\n[1]\n```", "[1]"},
		"FencedWithinAList":       {"1. Result:\n   ```json\n   {\"a\": 1}\n   ```", `{"a": 1}`},
		"FencedBesideAnExample":   {"Not {\"a\": 0} but\n```json\n{\"a\": 1}\n```", `{"a": 1}`},
		"HoldingAFence":           {"```json\n{\"a\": \"```go\\n}\"}\n```", "{\"a\": \"```go\\n}\"}"},
		"AmongProse":              {`I found {"a": {"b": "}"}} in the end.`, `{"a": {"b": "}"}}`},
		"AmongOtherBrackets":      {"- [ ] see [1], [x](y) and interface{}\n\n{\"a\": 1}", `{"a": 1}`},
		"BesideCode":              {"```go\nm := map[string]int{\"b\": 2}\n```\nSo: {\"a\": 1}", `{"a": 1}`},
		"AListAfterAColon":        {"The ids: [1, 2].", "[1, 2]"},
		"SaidTwice":               {"```json\n{\"a\": 1}\n```\n```json\n{\"a\":1}\n```", `{"a": 1}`},
		"WithAVeryLongNumberKept": {`{"a": 12345678901234567890}`, `{"a": 12345678901234567890}`},
	} {
		t.Run("Finds"+name, func(t *testing.T) {
			result, err := contract.Check(node, contract.Work{Reply: test.reply})
			require.NoError(t, err)
			assert.Equal(t, test.want, result.Output().Text)
		})
	}
	for name, test := range map[string]struct{ reply, want string }{
		"Prose":                {"All good, see [1].", "no JSON"},
		"TwoBlocks":            {"```json\n{\"a\": 1}\n```\n```json\n{\"a\": 2}\n```", "2 different"},
		"TwoValues":            {`Either {"a": 1} or {"a": 2}.`, "2 different"},
		"OneCutShort":          {`Here {"items": [{"a": 1}, {"a"`, "not valid"},
		"OneWithBareKeys":      {`{outer: {"a": 1}}`, "not valid"},
		"BareKeysCutShort":     {`So {outer: {"a": 1}`, "JSON"},
		"ATrailingComma":       {"```json\n{\"a\": 1,}\n```", `after "{\"a\": 1,}"`},
		"ANumberOutOfRange":    {`{"a": 1e999}`, "not valid"},
		"BracketsWithoutAnEnd": {strings.Repeat("[{", 1<<19), "JSON"},
	} {
		t.Run("Refuses"+name, func(t *testing.T) {
			_, err := contract.Check(node, contract.Work{Reply: test.reply})
			assert.ErrorContains(t, err, test.want)
		})
	}
	t.Run("NamesWhereTheSchemaIsBroken", func(t *testing.T) {
		_, err := contract.Check(schemaNode(t, `{"properties": {"n": {"type": "integer"}}}`), contract.Work{Reply: `{"n": "1"}`})
		assert.ErrorContains(t, err, "/n")
	})
	t.Run("TakesSectionsForKeys", func(t *testing.T) {
		node := &workflow.Node{Format: workflow.KindJSON, Contract: workflow.Contract{Sections: []string{"a", "b"}}}
		_, err := contract.Check(node, contract.Work{Reply: `{"a": null}`})
		assert.Equal(t, []string{`The JSON has no key "b". Add it at the top level of an object.`}, problems(t, err))
	})
}

func TestSections(t *testing.T) {
	for _, test := range []struct {
		section, reply string
		found          bool
	}{
		{"Risks", "## Risks\nNone.", true},
		{"Risks", "### 2.1. ⚠️ **risks** and limits\r\n", true},
		{"Risks", "Risks\n=====", true},
		{"Risks", "Intro.\n**Risks:** none", true},
		{"## Risks", "RISKS\nNone.", true},
		{"风险", "## 二、风险与对策", true},
		{"3D view", "# 3D view", true},
		{"Risk", "## Risky ideas", false},
		{"Risks", "Risks are left out here.", false},
		{"Risks", "```\n## Risks\n```", false},
		{"Risks", "> ## Risks", false},
		{"Risks", "<!--\n## Risks\n-->", false},
	} {
		_, err := contract.Check(&workflow.Node{Contract: workflow.Contract{Sections: []string{test.section}}}, contract.Work{Reply: test.reply})
		assert.Equal(t, test.found, err == nil, "%q in %q", test.section, test.reply)
	}
}

func TestRoutes(t *testing.T) {
	text, json := routing(&workflow.Node{}), routing(&workflow.Node{Format: workflow.KindJSON})
	for _, test := range []struct {
		node                 *workflow.Node
		reply, route, output string
	}{
		{text, "Good.\n\nRoute: ship_it\n\n", "ship_it", "Good."},
		{text, "Good.\r\n**route:** `Ship_It`.", "ship_it", "Good."},
		{text, "好。\nroute：通过", "通过", "好。"},
		{text, "Route: revise", "revise", "Route: revise"},
		{text, "Route: revise\n\nIt is slow.", "revise", "Route: revise\n\nIt is slow."},
		{text, "Route: /login is fine.\nRoute: ship_it", "ship_it", "Route: /login is fine."},
		{json, "```json\n{\"a\": 1}\n```\nRoute: revise", "revise", `{"a": 1}`},
		{json, "```json\n{\"route\": \"revise\"}\n```", "revise", `{"route": "revise"}`},
		{json, `{"result": {"route": "ship_it"}}`, "ship_it", `{"result": {"route": "ship_it"}}`},
	} {
		result, err := contract.Check(test.node, contract.Work{Reply: test.reply})
		require.NoError(t, err, test.reply)
		assert.Equal(t, test.route, result.Route, test.reply)
		assert.Equal(t, test.output, result.Output().Text, test.reply)
	}
	for reply, want := range map[string]string{
		"I would ship_it.":                         "no route",
		"> Route: ship_it\n\nThat was the input.":  "no route",
		"```\nRoute: ship_it\n```\nAs in the log.": "no route",
		"Route: merge":                             `"merge"`,
		"Route: ship_it or revise":                 "does not exist",
		"Route: ship_it\nRoute: revise\nHmm.":      "several",
	} {
		_, err := contract.Check(text, contract.Work{Reply: reply})
		assert.ErrorContains(t, err, want, reply)
	}
}

func TestFiles(t *testing.T) {
	node := &workflow.Node{Contract: workflow.Contract{Files: []string{"docs/a.md"}}}
	check := func(work contract.Work) error {
		_, err := contract.Check(node, work)
		return err
	}
	t.Run("AreListedOnce", func(t *testing.T) {
		assert.Equal(t, []string{"a", "b", "c"}, contract.Files(&workflow.Node{Contract: workflow.Contract{Files: []string{"a", "b"}, Verdict: "a", Defects: "c"}}))
	})
	t.Run("MayBeBinaryOrLarge", func(t *testing.T) {
		assert.NoError(t, check(wrote(t, "ok", map[string]string{"docs/a.md": strings.Repeat("\x00\xff", 1<<20)})))
	})
	t.Run("MustNotBeBlank", func(t *testing.T) {
		for _, text := range []string{"", "\uFEFF \r\n"} {
			assert.ErrorContains(t, check(wrote(t, "ok", map[string]string{"docs/a.md": text})), "docs/a.md is empty")
		}
	})
	t.Run("MustComeFromThisVisit", func(t *testing.T) {
		work := wrote(t, "ok", map[string]string{"docs/a.md": "old"})
		work.Written = func(string) bool { return false }
		assert.ErrorContains(t, check(work), "left from earlier")
	})
	t.Run("MustNotBeFolders", func(t *testing.T) {
		assert.ErrorContains(t, check(wrote(t, "ok", map[string]string{"docs/a.md/x": "x"})), "folder")
	})
	t.Run("MustNotLieBeyondALink", func(t *testing.T) {
		outside, work := wrote(t, "", map[string]string{"a.md": "secret"}), wrote(t, "ok", nil)
		require.NoError(t, os.Symlink(outside.Dir, filepath.Join(work.Dir, "docs")))
		assert.ErrorContains(t, check(work), "inside the working directory")
	})
}

func BenchmarkCheck(b *testing.B) {
	large := strings.Repeat("Some prose with [a link](x).\n\n", 30_000) + "## Risks\n\n{\"a\": 1}"
	for name, test := range map[string]struct {
		node  *workflow.Node
		reply string
	}{
		"Plain":       {&workflow.Node{}, strings.Repeat("word ", 200)},
		"Sections1MB": {&workflow.Node{Contract: workflow.Contract{Sections: []string{"Risks"}}}, large},
		"JSON1MB":     {&workflow.Node{Format: workflow.KindJSON}, large},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := contract.Check(test.node, contract.Work{Reply: test.reply}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
