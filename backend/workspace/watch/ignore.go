package watch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// rule is a line of a .gitignore, as it bears on folders. This only saves watches, so it need not be
// as exact as git, and is not worth a process.
type rule struct {
	dir     string
	pattern string
	negated bool
}

func readRules(dir string) []rule {
	text, _ := os.ReadFile(filepath.Join(dir, ".gitignore"))
	var rules []rule
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		pattern, negated := strings.CutPrefix(strings.TrimRight(line, "/ \r\n"), "!")
		if pattern == "" || line[0] == '#' {
			continue
		}
		if strings.HasSuffix(pattern, "/**") {
			pattern += "/*" // to git, this is what the folder holds and not the folder
		}
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		rules = append(rules, rule{dir, strings.TrimPrefix(pattern, "/"), negated})
	}
	return rules
}

func ignored(rules []rule, folder string) bool {
	for _, r := range slices.Backward(rules) {
		if doublestar.MatchUnvalidated(r.pattern, strings.TrimPrefix(filepath.ToSlash(folder[len(r.dir):]), "/")) {
			return !r.negated
		}
	}
	return false
}
