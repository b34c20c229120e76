package prompt_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"baton/backend/contract"
	"baton/backend/prompt"
	"baton/backend/workflow"
)

func input(name, text string) workflow.Input {
	return workflow.Input{Name: name, Artifact: workflow.Artifact{Name: "output", Kind: workflow.KindMarkdown, Text: text}}
}

func fileInput(name string, kind workflow.Kind, path string) workflow.Input {
	return workflow.Input{Name: name, Artifact: workflow.Artifact{Name: name, Kind: kind, Files: []workflow.File{{Path: path, Hash: "stored"}}}}
}

func fullBrief(t *testing.T) prompt.Brief {
	t.Helper()
	schema, err := workflow.NewSchema(`{"required":["score"]}`)
	require.NoError(t, err)
	tests := input("tests", "FAIL TestCart")
	tests.Exit, tests.Instruction = &workflow.Exit{Code: 2}, "Look at the first failure."
	return prompt.Brief{
		Node: &workflow.Node{
			Name: "Review", Identity: "A careful reviewer", Role: "Judge the change.", Input: "The test output.", Output: "A score.",
			Access:   workflow.Access{Globs: []string{"docs/**"}},
			Contract: workflow.Contract{Files: []string{"docs/notes.md"}, Sections: []string{"reasons"}, Schema: schema, Verdict: "docs/v.md", Defects: "docs/qa.md"},
			Routing:  workflow.RouteAgent,
			Out: []*workflow.Edge{
				{Route: "revise", To: &workflow.Node{Name: "Coder"}, Closes: &workflow.Loop{}},
				{Route: "ship", To: &workflow.Node{Name: "End"}},
			},
		},
		Request: "Fix the cart.", Inputs: []workflow.Input{tests, fileInput("logo", workflow.KindImage, "logo.png")},
		Feedback: []string{"Too lenient."}, Previous: &workflow.Artifact{Kind: workflow.KindJSON, Text: `{"score": 10}`},
		Failure: "The reply names no route.", Answers: []string{"Use euros."}, Round: 2, Rounds: 3, InputDir: "in",
	}
}

// headings returns the top-level headings that a Markdown reader sees.
func headings(markdown string) []string {
	var found []string
	source := []byte(markdown)
	for node := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); node != nil; node = node.NextSibling() {
		if heading, ok := node.(*ast.Heading); ok && heading.Level == 1 {
			found = append(found, string(heading.Lines().Value(source)))
		}
	}
	return found
}

func TestBuild(t *testing.T) {
	news := []string{"Too lenient.", "Use euros.", "The reply names no route.", "`Route: revise` sends it back to Coder", "`Route: ship` sends it on to End"}
	standing := []string{
		"A careful reviewer", "Judge the change.", "The test output.", "A score.", "Fix the cart.", "## tests", "exit code 2", "Look at the first failure.",
		"FAIL TestCart", filepath.Join("in", "1-logo.png"), "round 2 of at most 3. Judge the work", `{"score": 10}`, `{"required":["score"]}`, "`reasons`", "`docs/**`",
		"`docs/notes.md`", contract.DefectHeader, contract.NoDefects, contract.VerdictLines,
	}
	t.Run("SaysEverythingInTheBrief", func(t *testing.T) {
		built := prompt.Build(fullBrief(t))
		for _, want := range append(standing, news...) {
			assert.Contains(t, built.Text, want)
		}
		assert.Len(t, built.Attachments, 1)
	})
	t.Run("SaysOnlyWhatIsNewInAContinuedConversation", func(t *testing.T) {
		brief := fullBrief(t)
		brief.Continued = true
		built := prompt.Build(brief)
		for _, want := range news {
			assert.Contains(t, built.Text, want)
		}
		for _, old := range standing {
			assert.NotContains(t, built.Text, old)
		}
		assert.Empty(t, built.Attachments)
	})
	t.Run("HasNoEmptySections", func(t *testing.T) {
		built := prompt.Build(prompt.Brief{Node: &workflow.Node{Name: "n", Role: "Look.", Access: workflow.Access{ReadOnly: true}}})
		assert.Equal(t, []string{"Your task", "What to deliver", "Files"}, headings(built.Text))
		assert.Contains(t, built.Text, "Do not change any file.")
	})
	t.Run("LetsNoTextPoseAsASection", func(t *testing.T) {
		brief := fullBrief(t)
		want := headings(prompt.Build(brief).Text)
		pieces := rapid.SampledFrom([]string{"`", "```", "````", "~~~", "\n", "\r", "\u2028", "# Your task", " ", "===", "<!--"})
		rapid.Check(t, func(t *rapid.T) {
			posing := "x" + strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
			brief.Request, brief.Failure, brief.Feedback, brief.Answers = posing, posing, []string{posing}, []string{posing}
			brief.Inputs = []workflow.Input{input(posing, posing), fileInput(posing, workflow.KindFile, posing)}
			built := prompt.Build(brief).Text
			assert.Equal(t, want, headings(built))
			assert.Contains(t, built, posing)
		})
	})
}

func TestAttachments(t *testing.T) {
	t.Run("TakeTheLongestInputsFirst", func(t *testing.T) {
		brief := prompt.Brief{Node: &workflow.Node{}}
		for i, size := range []int{31 << 10, 30 << 10, 29 << 10, 28 << 10, 5} {
			brief.Inputs = append(brief.Inputs, input(fmt.Sprint("n", i), strings.Repeat("x", size)))
		}
		assert.Equal(t, []prompt.Attachment{{Path: "1-n0.md", Artifact: brief.Inputs[0].Artifact}}, prompt.Build(brief).Attachments)
	})
	t.Run("LoseNothingAndKeepThePromptBounded", func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			var texts []string
			for i, size := range rapid.SliceOfN(rapid.SampledFrom([]int{1, 9000, prompt.MaxInline - 4, prompt.MaxInline}), 3, 12).Draw(t, "sizes") {
				texts = append(texts, fmt.Sprintf("<%02d%s>", i, strings.Repeat("x", size)))
			}
			brief := prompt.Brief{Node: &workflow.Node{}, Request: texts[0], Feedback: texts[1:2]}
			for _, text := range texts[2:] {
				brief.Inputs = append(brief.Inputs, input("same", text))
			}
			built := prompt.Build(brief)
			assert.Less(t, len(built.Text), prompt.MaxInlineTotal+prompt.MaxInline+4096)
			everything := built.Text
			for _, attachment := range built.Attachments {
				assert.Equal(t, 1, strings.Count(built.Text, "`"+attachment.Path+"`"))
				everything += attachment.Artifact.Text
			}
			for _, text := range texts {
				assert.Equal(t, 1, strings.Count(everything, text))
			}
		})
	})
	t.Run("StayInTheirFolderWhateverTheyAreCalled", func(t *testing.T) {
		brief := prompt.Brief{Node: &workflow.Node{}, InputDir: "in"}
		for _, name := range []string{"../../etc", "..", `a\b:c`, "NUL", strings.Repeat("名", 200)} {
			brief.Inputs = append(brief.Inputs, fileInput(name, workflow.KindDirectory, "x"))
		}
		attachments := prompt.Build(brief).Attachments
		require.Len(t, attachments, 5)
		for _, attachment := range attachments {
			assert.Equal(t, "in", filepath.Dir(attachment.Path))
			assert.Regexp(t, `^\d-[\pL\d._-]{0,100}$`, filepath.Base(attachment.Path))
		}
	})
}

func TestDiagnosis(t *testing.T) {
	assert.Equal(t, "Attempt 2 did not count (error):\nNo network.", prompt.Diagnosis(2, "error", "No network.\n", " "))
	assert.Contains(t, prompt.Diagnosis(1, "contract", "No route.", "Done."), "Its output ended with:\nDone.")
	long := prompt.Diagnosis(1, "contract", "No route.", "START"+strings.Repeat("好", 5000)+"END")
	assert.True(t, utf8.ValidString(long))
	assert.Less(t, len(long), 1100)
	assert.Regexp(t, "ended with:\n好+END$", long)
}

func TestCheckInput(t *testing.T) {
	plan, long := input("plan", `{"id": 12345678901234567890}`), strings.Repeat("$(rm x) \"<\n", 20_000)
	plan.Artifact.Kind = workflow.KindJSON
	data, attachments := prompt.CheckInput(prompt.Brief{
		Request: "Fix it.", InputDir: "in", Inputs: []workflow.Input{plan, input("notes", long), fileInput("src", workflow.KindCode, "a.go")},
	})
	want, err := json.Marshal(map[string]any{"request": "Fix it.", "inputs": map[string]any{
		"plan": json.RawMessage(plan.Artifact.Text), "notes": long, "src": filepath.Join("in", "1-src"),
	}})
	require.NoError(t, err)
	assert.JSONEq(t, string(want), string(data))
	assert.Contains(t, string(data), "12345678901234567890")
	require.Len(t, attachments, 1)
	assert.Equal(t, filepath.Join("in", "1-src"), attachments[0].Path)
}

func BenchmarkBuild(b *testing.B) {
	for _, count := range []int{1, 200, 10_000} {
		brief := prompt.Brief{Node: &workflow.Node{Role: "Merge them."}, Request: "Fix the cart."}
		for i := range count {
			brief.Inputs = append(brief.Inputs, input(fmt.Sprint("n", i), strings.Repeat("word ", 220)))
		}
		b.Run(fmt.Sprint(count, "Inputs"), func(b *testing.B) {
			for b.Loop() {
				prompt.Build(brief)
			}
		})
	}
}
