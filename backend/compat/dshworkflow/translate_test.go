package dshworkflow_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/compat/dshworkflow"
	"baton/backend/workflow"
)

var update = flag.Bool("update", false, "write the translations in testdata/translated anew")

func samples(tb testing.TB) map[string][]byte {
	tb.Helper()
	paths, err := filepath.Glob("testdata/*.json")
	require.NoError(tb, err)
	require.Len(tb, paths, 8)
	files := map[string][]byte{}
	for _, path := range paths {
		files[strings.TrimSuffix(filepath.Base(path), ".json")], err = os.ReadFile(path)
		require.NoError(tb, err)
	}
	return files
}

func translate(t *testing.T, file []byte, choices dshworkflow.Choices) (dshworkflow.Translation, *workflow.Workflow) {
	t.Helper()
	def, err := dshworkflow.Parse(file)
	require.NoError(t, err)
	translation, err := dshworkflow.Translate(def, choices)
	require.NoError(t, err)
	flow, problems := workflow.Load(workflow.Source{Text: translation.Text}, nil)
	require.Empty(t, problems, string(translation.Text))
	return translation, flow
}

func TestSamples(t *testing.T) {
	choices := dshworkflow.Choices{dshworkflow.About(dshworkflow.AboutFolder, "D:/"): ""}
	for name, file := range samples(t) {
		t.Run(name, func(t *testing.T) {
			require.True(t, dshworkflow.Recognize(file))
			translation, flow := translate(t, file, choices)
			assert.False(t, dshworkflow.Recognize(translation.Text))

			got := string(translation.Text)
			for _, note := range translation.Notes {
				got += "# " + strings.TrimSpace(note.Node+" "+note.Message) + "\n"
			}
			golden := filepath.Join("testdata", "translated", name+".yaml")
			if *update {
				require.NoError(t, os.WriteFile(golden, []byte(got), 0o600))
			}
			want, err := os.ReadFile(golden)
			require.NoError(t, err)
			assert.Equal(t, string(want), got)

			exported, err := json.Marshal(dshworkflow.Export(flow, translation.Names))
			require.NoError(t, err)
			_, again := translate(t, exported, choices)
			assert.Equal(t, dshworkflow.Export(flow, translation.Names), dshworkflow.Export(again, translation.Names), "an export translates to the same workflow")
		})
	}
}
