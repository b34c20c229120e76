package rest

import (
	"fmt"
	"strings"

	anchored "github.com/rogpeppe/go-internal/diff"
)

// degradedLines is where dsh-workflow said that a diff may not be the shortest.
const degradedLines = 2000

// Lines is the difference between two texts, with every line of both. Equal texts give no Ops.
type Lines struct {
	Added    int  `json:"added"`
	Removed  int  `json:"removed"`
	Degraded bool `json:"degraded"`
	Ops      []Op `json:"ops"`
}

type Op struct {
	Type    string `json:"type" jsonschema:"One of same, del, add."`
	OldLine int    `json:"oldLine,omitempty"`
	NewLine int    `json:"newLine,omitempty"`
	Text    string `json:"text"`
}

func compare(before, after string) Lines {
	lines := Lines{Ops: []Op{}}
	if before == after {
		return lines
	}
	before, after = terminated(before), terminated(after)
	old := strings.Split(before, "\n")
	var oldLine, newLine int
	keepUpTo := func(line int) {
		for ; oldLine < line; oldLine, newLine = oldLine+1, newLine+1 {
			lines.Ops = append(lines.Ops, Op{"same", oldLine + 1, newLine + 1, old[oldLine]})
		}
	}
	_, hunks, _ := strings.Cut(string(anchored.Diff("", []byte(before), "", []byte(after))), "\n+++ \n")
	for line := range strings.Lines(hunks) {
		switch text := strings.TrimSuffix(line[1:], "\n"); line[0] {
		case '@':
			var first int
			_, _ = fmt.Sscanf(line, "@@ -%d", &first) // every hunk begins so
			keepUpTo(first - 1)
		case ' ':
			keepUpTo(oldLine + 1)
		case '-':
			oldLine, lines.Removed = oldLine+1, lines.Removed+1
			lines.Ops = append(lines.Ops, Op{Type: "del", OldLine: oldLine, Text: text})
		case '+':
			newLine, lines.Added = newLine+1, lines.Added+1
			lines.Ops = append(lines.Ops, Op{Type: "add", NewLine: newLine, Text: text})
		}
	}
	keepUpTo(len(old) - 1)
	lines.Degraded = max(oldLine, newLine) > degradedLines
	return lines
}

// terminated ends the last line, so that adding one after it does not count as changing it.
func terminated(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
