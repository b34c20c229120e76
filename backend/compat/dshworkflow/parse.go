package dshworkflow

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"baton/backend/artifact"
	"baton/backend/workflow"
)

var batonMark = regexp.MustCompile(`\bbaton["']?\s*:`)

// Recognize reports whether a file is a definition, sound or not, rather than a Baton workflow.
func Recognize(file []byte) bool {
	var marks struct {
		Baton, ID jsontext.Value
		Nodes     []struct{ ID jsontext.Value }
	}
	if text := Plain(file); json.Unmarshal(text, &marks, lenient) != nil {
		return bytes.Contains(text, []byte(`"nodeId"`)) && !batonMark.Match(text)
	}
	return marks.Baton == nil && marks.Nodes != nil && (marks.ID != nil || len(marks.Nodes) > 0 && marks.Nodes[0].ID != nil)
}

// Parse reads a definition. Its error is meant for a person.
func Parse(file []byte) (*Definition, error) {
	if len(file) > workflow.MaxFileSize {
		return nil, fmt.Errorf("the definition has more than %d MiB, which is over the limit", workflow.MaxFileSize>>20)
	}
	var d Definition
	if err := decode(file, &d); err != nil {
		return nil, err
	}
	if len(d.Nodes) > workflow.MaxNodes || len(d.Edges) > workflow.MaxEdges {
		return nil, fmt.Errorf("the definition has more than %d nodes or %d edges, which is over the limit", workflow.MaxNodes, workflow.MaxEdges)
	}
	seen := map[string]bool{}
	for _, n := range d.Nodes {
		if seen[n.ID] {
			return nil, fmt.Errorf("the node id %q is used twice; rename one", n.ID)
		}
		seen[n.ID] = true
	}
	d.Revision = max(d.Revision, 1)
	return &d, nil
}

// Plain returns a file's JSON as UTF-8 with no byte order mark.
func Plain(file []byte) []byte {
	text, _ := artifact.Decode(file)
	return []byte(text)
}

// lenient accepts what JavaScript did: half a surrogate pair, a repeated key, and 5.0 or "5" for 5.
var lenient = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.MatchCaseInsensitiveNames(true),
	json.WithUnmarshalers(json.JoinUnmarshalers(json.UnmarshalFunc(number[int]), json.UnmarshalFunc(number[int64]), json.UnmarshalFunc(number[float64]))),
)

func number[T int | int64 | float64](written []byte, into *T) error {
	var value float64
	if json.Unmarshal(bytes.Trim(written, `"`), &value) != nil {
		return errors.New("not a number")
	}
	const largestExact = 1 << 53
	*into = T(max(-largestExact, min(value, largestExact)))
	return nil
}

func decode(file []byte, into any) error {
	text, ok := artifact.Decode(file)
	if !ok {
		return errors.New("the file is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8")
	}
	err := json.Unmarshal([]byte(text), into, lenient)
	line := func(offset int64) int { return 1 + strings.Count(text[:min(offset, int64(len(text)))], "\n") }
	if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("the JSON is broken on line %d: %w", line(fault.ByteOffset), fault.Err)
	}
	if fault, ok := errors.AsType[*json.SemanticError](err); ok && fault.GoType != nil {
		return fmt.Errorf("on line %d, %s must be %s", line(fault.ByteOffset), cmp.Or(string(fault.JSONPointer), "the whole"), jsonType(fault.GoType))
	}
	return err
}

func jsonType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "an array"
	case reflect.Struct, reflect.Map:
		return "an object"
	default:
		return "a number"
	}
}
