package workflow_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/library"
	"baton/backend/workflow"
)

func page(tb testing.TB, name string) string {
	text, err := os.ReadFile("../../docs/" + name)
	require.NoError(tb, err)
	return string(text)
}

func documented(tb testing.TB) (examples []string) {
	names, err := fs.Glob(os.DirFS("../../docs"), "*.md")
	require.NoError(tb, err)
	ours := regexp.MustCompile(`(?m)^(baton|type):`) // a workflow or a preset
	for _, name := range append(names, "../README.md") {
		for _, block := range regexp.MustCompile("(?s)```yaml\r?\n(.*?)```").FindAllStringSubmatch(page(tb, name), -1) {
			if ours.MatchString(block[1]) {
				examples = append(examples, block[1])
			}
		}
	}
	require.NotEmpty(tb, examples)
	return examples
}

func TestDocs(t *testing.T) {
	lib := library.New(t.TempDir())

	t.Run("every example loads", func(t *testing.T) {
		resolve := func(_ workflow.Source, ref string) (workflow.Source, error) {
			find := lib.Template
			kind, id, _ := strings.Cut(ref, ":")
			if kind == "preset" {
				find = lib.Preset
			}
			text, err := find(id)
			return workflow.Source{Key: ref, Text: text}, err
		}
		for _, example := range documented(t) {
			var problems []workflow.Problem
			if src := (workflow.Source{Text: []byte(example)}); !strings.HasPrefix(example, "type:") {
				_, problems = workflow.Load(src, resolve)
			} else {
				_, problems = workflow.LoadPreset(src, resolve)
			}
			assert.Empty(t, problems, example)
		}
	})

	t.Run("every problem code is listed", func(t *testing.T) {
		text := page(t, "workflow-file.md")
		for _, test := range faults() {
			assert.True(t, strings.Contains(text, "`"+test.code+"`"), test.code) //nolint:testifylint // Contains would print the page
		}
	})

	t.Run("every built-in is listed", func(t *testing.T) {
		templates, err := lib.Templates()
		require.NoError(t, err)
		presets, err := lib.Presets()
		require.NoError(t, err)
		for _, entry := range append(templates, presets...) {
			assert.Contains(t, page(t, "templates.md"), "| `"+entry.ID+"` |")
		}
	})
}
