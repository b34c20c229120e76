package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/config"
	"baton/backend/contract"
	"baton/backend/library"
	"baton/backend/projectdocs"
	"baton/backend/workflow"
)

var (
	fenced     = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	codeSpan   = regexp.MustCompile("`([^`]+)`")
	flagName   = regexp.MustCompile(`(?:^|[\s\[|])--([a-z][a-z-]*)`)
	invocation = regexp.MustCompile(`(?m)(?:^|\$ |=\S+ )(?:baton|baton-headless|build/run\.sh) +([^#|&>\n]*)`)
)

// manual returns the text of every page, by its path.
func manual(t *testing.T) map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"../../*.md", "../../docs/*.md"} {
		paths, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			pages[path] = strings.ReplaceAll(string(text), "\r\n", "\n")
		}
	}
	return pages
}

// found returns a pattern's first group, of each match.
func found(pattern *regexp.Regexp, text string) (groups []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

func TestLinksInTheDocsResolve(t *testing.T) {
	pages := manual(t)
	link, heading, dropped := regexp.MustCompile(`\]\(([^):]+)\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\pL\pN _-]`)
	for path, text := range pages {
		for _, target := range found(link, codeSpan.ReplaceAllString(fenced.ReplaceAllString(text, ""), "")) {
			name, anchor, _ := strings.Cut(target, "#")
			file := path
			if name != "" {
				file = filepath.Join(filepath.Dir(path), name)
			}
			_, err := os.Stat(file)
			assert.NoError(t, err, "in %s", path)
			leadsThere := func(title string) bool {
				return strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(title), ""), " ", "-") == anchor
			}
			assert.True(t, anchor == "" || slices.ContainsFunc(found(heading, fenced.ReplaceAllString(pages[file], "")), leadsThere), "%s links to %s", path, target)
		}
	}
}

// commandLines returns what a page has after `baton`, and the first cells of its tables of commands.
func commandLines(page string) (lines []string) {
	for _, block := range fenced.FindAllStringSubmatch(page, -1) {
		if block[1] == "sh" || block[1] == "console" {
			lines = append(lines, found(invocation, block[2])...)
		}
	}
	for _, span := range found(codeSpan, fenced.ReplaceAllString(page, "")) {
		lines = append(lines, found(invocation, span)...)
	}
	for _, table := range found(regexp.MustCompile(`(?m)^\| Command \| Does \|\n((?:\|.*\n)+)`), page) {
		for _, cell := range found(regexp.MustCompile(`(?m)^\| (.*?) \|`), table) {
			for _, span := range found(codeSpan, cell) {
				lines = append(lines, strings.TrimPrefix(span, "baton "))
			}
		}
	}
	return lines
}

func TestCommandsInTheDocsExist(t *testing.T) {
	root := new(cli).rootCommand(nil)
	root.InitDefaultCompletionCmd()
	word, named := regexp.MustCompile(`^[a-z-]+$`), map[*cobra.Command]bool{}
	for path, page := range manual(t) {
		for _, line := range commandLines(page) {
			cmd, rest := root, strings.Fields(line)
			for len(rest) > 0 && cmd.HasSubCommands() && word.MatchString(rest[0]) && rest[0][0] != '-' {
				at := slices.IndexFunc(cmd.Commands(), func(sub *cobra.Command) bool { return sub.Name() == rest[0] })
				if !assert.GreaterOrEqual(t, at, 0, "%s names `baton %s`", path, line) {
					break
				}
				cmd, rest = cmd.Commands()[at], rest[1:]
				named[cmd] = true
			}
			cmd.InitDefaultHelpFlag()
			for _, name := range found(flagName, line) {
				assert.NotNil(t, cmd.Flag(name), "%s names --%s in `baton %s`", path, name, line)
			}
		}
	}
	for _, cmd := range root.Commands() {
		assert.True(t, named[cmd], "no page names `%s`", cmd.CommandPath())
	}
}

func hasFlag(cmd *cobra.Command, name string) bool {
	return cmd.Flag(name) != nil || slices.ContainsFunc(cmd.Commands(), func(sub *cobra.Command) bool { return hasFlag(sub, name) })
}

func TestFlagsAndTemplatesInTheDocsExist(t *testing.T) {
	root, shelf := new(cli).rootCommand(nil), library.New(t.TempDir())
	ofOtherPrograms := []string{"before"}
	for path, page := range manual(t) {
		for _, span := range found(codeSpan, fenced.ReplaceAllString(page, "")) {
			for _, name := range found(flagName, span) {
				assert.True(t, span[0] != '-' || hasFlag(root, name) || slices.Contains(ofOtherPrograms, name), "%s names --%s", path, name)
			}
		}
		for _, id := range found(regexp.MustCompile(`template:([a-z][a-z-]*[a-z])\b`), page) {
			assert.True(t, shelf.Builtin(id), "%s names template:%s", path, id)
		}
	}
}

// The workflow package loads the examples of workflows and presets.
func TestFilesInTheDocsAreAccepted(t *testing.T) {
	saved := func(name, text string) (dir string) {
		dir = t.TempDir()
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		return dir
	}
	notSettings, kinds := regexp.MustCompile(`(?m)^(baton:|type:|- insert:)`), map[string]bool{}
	for path, page := range manual(t) {
		for _, block := range fenced.FindAllStringSubmatch(page, -1) {
			var err error
			switch language, text := block[1], block[2]; {
			case language == "yaml" && !notSettings.MatchString(text):
				_, err = config.Load(saved("config.yaml", text))
			case language == "json" && strings.Contains(text, `"budgets"`):
				set, list, _ := projectdocs.Load(saved(projectdocs.ListPath, text), projectdocs.Budgets{})
				assert.True(t, len(list.Files) > 0 && len(set.Remarks) == 0, "in %s: %v", path, set.Remarks)
			case language == "json":
				err = json.Unmarshal([]byte(text), new(any))
			case language == "markdown":
				work := contract.Work{Dir: saved("qa.md", text), Written: func(string) bool { return true }}
				_, err = contract.Check(&workflow.Node{Contract: workflow.Contract{Defects: "qa.md"}}, work)
			default:
				continue
			}
			assert.NoError(t, err, "in %s", path)
			kinds[block[1]] = true
		}
	}
	assert.Len(t, kinds, 3, "examples of each language are found")
}
