package contract

import (
	"fmt"
	"slices"
	"strings"
)

func missingSections(required []string, output string) []string {
	if len(required) == 0 {
		return nil
	}
	lines := parseMarkdown(output).lines()
	for i := range lines {
		lines[i].text = title(lines[i].text)
	}
	var problems []string
	for _, section := range required {
		name := title(section)
		if !slices.ContainsFunc(lines, func(l line) bool { return l.opens(name) }) {
			problems = append(problems, fmt.Sprintf("The output has no section %q. Add it, under a heading of that name.", section))
		}
	}
	return problems
}

// opens reports whether a section starts here: at a heading that begins with its name, or at a line
// that is its name, alone or before a colon.
func (l line) opens(name string) bool {
	rest, ok := cutWord(l.text, name)
	rest = strings.TrimLeft(rest, decoration)
	return ok && (l.heading || rest == "" || rest[0] == ':')
}

// title is a heading without its marks and its number.
func title(heading string) string {
	heading = unmarked(plain(heading))
	name := strings.TrimLeft(heading, "0123456789.一二三四五六七八九十")
	if number := heading[:len(heading)-len(name)]; name != unmarked(name) || strings.HasSuffix(number, ".") {
		return unmarked(name)
	}
	return heading
}
