package delivery

import (
	"encoding/json"
	"io/fs"
	"regexp"
	"runtime"
	"strings"
)

// SuggestCheck returns the command that most likely tests a project, or "" if nothing says.
// The template fix-until-green makes the same choice in shell, as it must work when copied. A test holds the two together.
func SuggestCheck(project fs.FS) string {
	has := func(name string) bool {
		info, err := fs.Stat(project, name)
		return err == nil && info.Mode().IsRegular()
	}
	read := func(name string) (text []byte) {
		if has(name) {
			text, _ = fs.ReadFile(project, name) // an unreadable file suggests nothing
		}
		return text
	}
	var node struct{ Scripts struct{ Test string } }
	_ = json.Unmarshal([]byte(strings.TrimPrefix(string(read("package.json")), "\uFEFF")), &node) // nor does a broken one
	tested := node.Scripts.Test != "" && !strings.Contains(node.Scripts.Test, "no test specified")
	python := "python3"
	if runtime.GOOS == "windows" {
		python = "python"
	}

	for _, candidate := range []struct {
		applies bool
		command string
	}{
		{has(".baton/test.sh"), "sh -e .baton/test.sh"},
		{regexp.MustCompile(`(?m)^test *:`).Match(read("Makefile")), "make test"},
		{has("go.mod"), "go test ./..."},
		{has("Cargo.toml"), "cargo test"},
		{tested && has("pnpm-lock.yaml"), "pnpm test"},
		{tested && has("yarn.lock"), "yarn test"},
		{tested, "npm test"},
		{has("pyproject.toml") || has("pytest.ini") || has("setup.py"), python + " -m pytest"},
		{has("gradlew"), "./gradlew test"},
		{has("pom.xml"), "mvn --batch-mode test"},
	} {
		if candidate.applies {
			return candidate.command
		}
	}
	return ""
}
