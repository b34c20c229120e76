package contract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"baton/backend/workflow"
)

// readJSON returns the one JSON value in a reply, as text and decoded. For JSON, the required
// sections are keys of that value.
func readJSON(contract *workflow.Contract, reply string) (text string, value any, problems []string) {
	text, err := findJSON(reply)
	if err != nil {
		return "", nil, []string{err.Error() + " Reply with exactly one JSON value, in a ```json code block."}
	}
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return "", nil, []string{syntaxProblem(text, err)}
	}
	if contract.Schema != nil {
		if err := contract.Schema.Validate(value); err != nil {
			problems = append(problems, fmt.Sprintf("The JSON does not match the schema: %v. Correct it and send all of it again.", err))
		}
	}
	object, _ := value.(map[string]any)
	for _, key := range contract.Sections {
		if _, ok := object[key]; !ok {
			problems = append(problems, fmt.Sprintf("The JSON has no key %q. Add it at the top level of an object.", key))
		}
	}
	return text, value, problems
}

func syntaxProblem(text string, err error) string {
	where := ""
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := text[:syntax.Offset]
		where = ", after " + excerpt(strings.ToValidUTF8(before[max(len(before)-60, 0):], ""))
	}
	return fmt.Sprintf("The JSON is not valid: %v%s. Correct it and send all of it again.", err, where)
}

// findJSON returns what is meant as the reply's JSON, valid or not: the whole reply, or else a code
// block, or else a value among the prose.
func findJSON(reply string) (string, error) {
	if json.Valid([]byte(reply)) {
		return strings.TrimSpace(reply), nil
	}
	found, prose := fencedJSON(reply)
	if len(found) == 0 {
		found = bracketed(prose)
	}
	found = slices.CompactFunc(found, func(a, b string) bool { return compact(a) == compact(b) })
	switch len(found) {
	case 0:
		return "", errors.New("The reply holds no JSON.")
	case 1:
		return found[0], nil
	}
	return "", fmt.Errorf("The reply holds %d different pieces of JSON, and it is not clear which is the output.", len(found))
}

func compact(text string) string {
	var compacted bytes.Buffer
	if json.Compact(&compacted, []byte(text)) != nil {
		return text
	}
	return compacted.String()
}

// fencedJSON returns the code blocks that hold JSON, and the reply with all its code blocks blanked out.
func fencedJSON(reply string) (blocks []string, prose string) {
	doc, blanked := parseMarkdown(reply), []byte(reply)
	walk(doc.root, func(node ast.Node) bool {
		block, ok := node.(*ast.FencedCodeBlock)
		if !ok {
			return true
		}
		code, language := strings.TrimSpace(doc.textOf(block)), strings.ToLower(string(block.Language(doc.source)))
		if strings.HasPrefix(language, "json") || language == "" && (strings.HasPrefix(code, "{") || json.Valid([]byte(code))) {
			blocks = append(blocks, code)
		}
		for _, line := range block.Lines().Sliced(0, block.Lines().Len()) {
			clear(blanked[line.Start:line.Stop])
		}
		return false
	})
	return blocks, string(blanked)
}

// bracketed returns the outermost bracketed stretches of prose that are meant as JSON. One that is
// cut short or malformed is returned whole, so that no value from within it can pass for the output.
func bracketed(prose string) []string {
	var found []string
	for at := 0; ; {
		offset := strings.IndexAny(prose[at:], "{[")
		if offset < 0 {
			return found
		}
		start := at + offset
		at = start + closing(prose[start:])
		stretch, before := prose[start:at], strings.TrimRight(prose[:start], " \t")
		// Citations, check boxes and interface{} are valid JSON too, but they sit within a sentence.
		setApart := before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, ":")
		after := strings.TrimLeft(prose[at:], " \t\r.")
		setApart = setApart && (after == "" || after[0] == '\n')
		opensWithText := strings.HasPrefix(strings.TrimLeft(stretch, "{[ \t\r\n"), `"`)
		if opensWithText || setApart && (stretch[0] == '{' || json.Valid([]byte(stretch))) {
			found = append(found, stretch)
		}
	}
}

// closing returns the offset after the bracket that closes the one with which text opens, or its length.
func closing(text string) int {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
