//go:build unix

package library_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/delivery"
	"baton/backend/library"
	"baton/backend/workflow"
)

func TestFixUntilGreenCheck(t *testing.T) {
	text, err := library.New(t.TempDir()).Template("fix-until-green")
	require.NoError(t, err)
	flow, _ := workflow.Load(workflow.Source{Text: text}, nil)
	tests := flow.Node("tests")

	t.Run("it chooses what a delivery suggests", func(t *testing.T) {
		const echoing = `for program in sh make go cargo npm pnpm yarn python3 mvn; do eval "$program() { echo $program \"\$@\"; }"; done` + "\n"
		project := t.TempDir()
		require.NoError(t, os.Mkdir(filepath.Join(project, ".baton"), 0o700))
		for _, file := range [][2]string{ // from the last choice to the first
			{"pom.xml"}, {"gradlew", "echo $0 $1"}, {"setup.py"}, {"package.json", `{"scripts": {"test": "echo no test specified"}}`},
			{"package.json", `{"scripts": {"test": "vitest"}}`}, {"yarn.lock"}, {"pnpm-lock.yaml"}, {"Cargo.toml"}, {"go.mod"}, {"Makefile", "test:"}, {".baton/test.sh"},
		} {
			require.NoError(t, os.WriteFile(filepath.Join(project, file[0]), []byte(file[1]), 0o700))
			command := exec.CommandContext(t.Context(), "sh", "-c", echoing+tests.Run)
			command.Dir = project
			output, err := command.Output()
			require.NoError(t, err)
			assert.Equal(t, delivery.SuggestCheck(os.DirFS(project))+"\n", string(output), "with %s", file[0])
		}
	})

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
