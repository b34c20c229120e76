package dshworkflow

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"baton/backend/artifact"
	"baton/backend/workflow"
)

// Recognize reports whether a file is a definition, sound or not, rather than a Baton workflow.
func Recognize(file []byte) bool {
	var marks struct {
		Baton json.RawMessage
		Nodes []struct{ ID json.RawMessage }
		ID    json.RawMessage
	}
	return decode(file, &marks) == nil && marks.Baton == nil && marks.Nodes != nil &&
		(marks.ID != nil || len(marks.Nodes) > 0 && marks.Nodes[0].ID != nil)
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
func Plain(file []byte) json.RawMessage {
	text, _ := artifact.Decode(file)
	return json.RawMessage(text)
}

func decode(file []byte, into any) error {
	text, ok := artifact.Decode(file)
	if !ok {
		return errors.New("the file is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8")
	}
	err := json.Unmarshal([]byte(text), into)
	line := func(offset int64) int { return 1 + strings.Count(text[:min(offset, int64(len(text)))], "\n") }
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("the JSON is broken on line %d: %w", line(fault.Offset), err)
	}
	if fault, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		what := "the file"
		if fault.Field != "" {
			what = "`" + fault.Field + "`"
		}
		return fmt.Errorf("on line %d, %s holds %s; make it %s", line(fault.Offset), what, "a JSON "+fault.Value, jsonType(fault.Type))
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
	case reflect.Float64:
		return "a number"
	default:
		return "a whole number"
	}
}
