package workflow

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// parse turns a file into a tree without aliases, merge keys or repeated keys. The tree is nil if
// nothing can be made of the file.
func parse(file []byte) (*yaml.Node, []Problem) {
	root, yamlText, problems := parseAsWritten(file)
	if root == nil {
		return nil, problems
	}
	if isWorkflow(root) {
		lowerKeys(root, workflowPart)
	} else {
		lowerKeys(root, nodePart)
	}
	return normalize(root, yamlText)
}

// Tree parses a file and leaves its aliases, merge keys and repeated keys as they are written.
// A workflow's own keys are in lower case.
func Tree(file []byte) (root *yaml.Node, isJSON bool, err error) {
	root, yamlText, problems := parseAsWritten(file)
	if root == nil {
		return nil, false, problems[0].asError()
	}
	if isWorkflow(root) {
		lowerKeys(root, workflowPart)
	}
	return root, yamlText == nil, nil
}

// Values returns what a file says as JSON, with its aliases written out and its keys in order.
func Values(file []byte) (json.RawMessage, error) {
	root, problems := parse(file)
	if root == nil {
		return nil, problems[0].asError()
	}
	return appendJSON(nil, root), nil
}

// parseAsWritten also returns the text that the YAML parser saw, which is nil for JSON.
func parseAsWritten(file []byte) (*yaml.Node, []byte, []Problem) {
	if len(file) > MaxFileSize {
		return nil, nil, []Problem{tooLarge.at(1, fmt.Sprintf("The file has more than %d MiB", MaxFileSize>>20))}
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, nil, []Problem{notText.at(1)}
	}
	// JSON is not quite YAML: the two disagree on tabs and on how an emoji is escaped.
	if root := parseJSON(text); root != nil {
		return root, nil, nil
	}
	text = trimLines(text)
	root, problems := parseYAML(text)
	return root, text, problems
}

// trimLines makes line ends plain, as what cannot be seen there would otherwise end up in commands and prompts.
func trimLines(text []byte) []byte {
	trimmed := make([]byte, 0, len(text)+1)
	for line := range bytes.Lines(text) {
		trimmed = append(append(trimmed, bytes.TrimRight(line, " \t\r\n")...), '\n')
	}
	return trimmed
}

func parseYAML(text []byte) (*yaml.Node, []Problem) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, []Problem{emptyFile.at(1)}
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, []Problem{explainSyntax(err, text)}
		case isBlank(document.Content[0]):
		case root != nil:
			return nil, []Problem{manyDocuments.at(document.Line)}
		default:
			root = document.Content[0]
		}
	}
}

// explainSyntax looks for the usual causes of an error. The parser's line is that of the fault, or
// of the block around it.
func explainSyntax(err error, text []byte) Problem {
	line, cause := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if parts := regexp.MustCompile(`^line (\d+): (.*)`).FindStringSubmatch(cause); parts != nil {
		line, _ = strconv.Atoi(parts[1])
		cause = parts[2]
	}
	suspects := []struct {
		pattern  *regexp.Regexp
		from, to int // the lines on which it could have caused this error
		wording  wording
	}{
		{regexp.MustCompile(`^ *\t`), line, line + 1, tabIndent},
		{regexp.MustCompile(`^[^#]*\b(when|over|key|after|run): +!`), line, math.MaxInt, unquotedBang},
		{regexp.MustCompile(`^[\s-]*([\w-]+:)?\x{a0}`), line - 1, line + 1, noBreakSpace},
		{regexp.MustCompile("^```"), 1, line, codeFence},
		{regexp.MustCompile(`^\s*//`), line - 2, line + 1, slashComment},
	}
	number := 0
	for source := range bytes.Lines(text) {
		number++
		for _, suspect := range suspects {
			if suspect.from <= number && number <= suspect.to && suspect.pattern.Match(source) {
				return suspect.wording.at(number)
			}
		}
	}
	return badSyntax.at(min(line, number), cause)
}

func isNull(value *yaml.Node) bool  { return value.Tag == "!!null" }
func isBlank(value *yaml.Node) bool { return isNull(value) && value.Value == "" }
