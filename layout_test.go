package main

import (
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// list runs go list, and returns the fields of each line.
func list(t *testing.T, args ...string) (lines [][]string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	output, err := cmd.Output()
	require.NoError(t, err)
	for line := range strings.Lines(string(output)) {
		lines = append(lines, strings.Split(strings.TrimSpace(line), "\t"))
	}
	require.NotEmpty(t, lines)
	return lines
}

const importsFormat = "{{.ImportPath}}\t{{join .Imports \"\t\"}}"

func TestImportsPointOneWay(t *testing.T) {
	for _, line := range list(t, "-f", importsFormat, "./backend/...") {
		for _, imported := range line[1:] {
			assert.NotRegexp(t, `^baton/(app|frontend|backend/service)|wailsapp`, imported, "in %s", line[0])
		}
	}
	for _, line := range list(t, "-f", importsFormat, "./app/...") {
		for _, imported := range line[1:] {
			assert.NotRegexp(t, `^baton/backend/(engine|runner|store)`, imported, "%s must go through the service", line[0])
		}
	}
}

func TestTheEngineIsPure(t *testing.T) {
	pure := []string{"baton/backend/workflow", "cmp", "encoding/json", "errors", "fmt", "iter", "maps", "reflect", "slices", "strconv", "strings", "time"}
	assert.Subset(t, pure, list(t, "-f", importsFormat, "./backend/engine")[0][1:])

	for _, name := range list(t, "-f", `{{join .GoFiles "\t"}}`, "./backend/engine")[0] {
		source, err := os.ReadFile(filepath.Join("backend", "engine", name))
		require.NoError(t, err)
		assert.NotRegexp(t, `(?m)^\s*go |time\.(Now|Since|Until|After|Sleep|New|Tick)|fmt\.Print`, string(source), name)
	}
}

func TestTheHeadlessProgramLinksNoWindowAndNoTestRig(t *testing.T) {
	linked := slices.Concat(list(t, "-deps", ".")...)
	require.Contains(t, linked, "baton/backend/service")
	for _, path := range linked {
		assert.NotRegexp(t, `wailsapp|systray|^runtime/cgo$|^testing$|testrig`, path)
	}
}

func TestEveryPackageExplainsItselfOnce(t *testing.T) {
	for _, line := range list(t, "-f", "{{.Dir}}\t{{join .GoFiles \"\t\"}}", "./...") {
		comments := 0
		for _, name := range line[1:] {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(line[0], name), nil, parser.PackageClauseOnly|parser.ParseComments)
			require.NoError(t, err)
			if file.Doc != nil {
				comments++
			}
		}
		assert.True(t, comments == 1 || len(line) == 1, "%s has %d package comments", line[0], comments)
	}
}
