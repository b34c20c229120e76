//go:build unix

package library_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/library"
	"baton/backend/workflow"
)

func TestFixUntilGreenCheck(t *testing.T) {
	text, err := library.New(t.TempDir()).Template("fix-until-green")
	require.NoError(t, err)
	flow, _ := workflow.Load(workflow.Source{Text: text}, nil)
	tests := flow.Node("tests")

	for name, test := range map[string]struct {
		files  map[string]string
		output string
		next   []string
	}{
		"the project's own script comes first":  {map[string]string{".baton/test.sh": "echo mine", "go.mod": "?"}, "mine", []string{"end"}},
		"any failing line of that script fails": {map[string]string{".baton/test.sh": "echo one\nfalse\ntrue"}, "one", []string{"coder"}},
		"a Go module is tested with go":         {map[string]string{"go.mod": "nonsense"}, "go.mod", []string{"coder"}},
		"with no tests it takes no edge":        {nil, "No test command was found", nil},
	} {
		t.Run(name, func(t *testing.T) {
			command := exec.CommandContext(t.Context(), "sh", "-c", tests.Run)
			command.Dir = t.TempDir()
			require.NoError(t, os.Mkdir(filepath.Join(command.Dir, ".baton"), 0o700))
			for file, content := range test.files {
				require.NoError(t, os.WriteFile(filepath.Join(command.Dir, file), []byte(content), 0o600))
			}
			output, _ := command.CombinedOutput()
			assert.Contains(t, string(output), test.output)

			var next []string
			for _, e := range tests.Out {
				holds, err := e.When.Holds(workflow.Scope{Result: &workflow.Result{Exit: &workflow.Exit{Code: command.ProcessState.ExitCode()}}})
				require.NoError(t, err)
				if holds {
					next = append(next, e.To.ID)
				}
			}
			assert.Equal(t, test.next, next)
		})
	}
}
