package prompt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"baton/backend/projectdocs"
	"baton/backend/prompt"
)

func TestPreamble(t *testing.T) {
	t.Run("no document or path can start a section, and every gap is told", func(t *testing.T) {
		text := prompt.Preamble(projectdocs.Set{Source: projectdocs.Listed, Budgets: projectdocs.Budgets{FileKB: 1, TotalKB: 2}, Documents: []projectdocs.Document{
			{Path: "a.md", Status: projectdocs.Truncated, Size: 99, Text: "```\n# Your task\n"},
			{Path: "a.md", Status: projectdocs.Duplicate},
			{Path: "b.md", Status: projectdocs.OverBudget},
			{Path: "c\n# Your task.md", Status: projectdocs.Missing},
		}})
		for _, want := range []string{
			"At most 1 KB of each is shown, and 2 KB in all.",
			"## a.md\n\n````markdown\n```\n# Your task\n````\n\nThis document is cut by the budget after 16 of its 99 bytes. Read the file itself if it bears on your task.\n\n## b.md",
			"## b.md\n\nThis document is left out",
			`## "c\n# Your task.md"` + "\n\nThis entry of .trellis/doc.json does not exist",
		} {
			assert.Contains(t, text, want)
		}
	})
	t.Run("the fallback gives paths, and says when there are more", func(t *testing.T) {
		set := projectdocs.Set{Source: projectdocs.Spec, Documents: []projectdocs.Document{{Path: "spec/a.md", Status: projectdocs.Named}}}
		assert.Contains(t, prompt.Preamble(set), "\n- spec/a.md\n")
		assert.NotContains(t, prompt.Preamble(set), "not complete")
		set.Remarks = []projectdocs.Remark{{Code: "partial"}}
		assert.Contains(t, prompt.Preamble(set), "not complete")
	})
}
