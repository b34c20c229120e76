package workflow

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// parseJSON gives JSON the tree that YAML has, line numbers included. It returns nil for anything else.
func parseJSON(text []byte) *yaml.Node {
	// Repeated names are reported later, as in YAML.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	top := &yaml.Node{}
	open := []*yaml.Node{top}
	for line, counted := 1, int64(0); ; {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) && len(top.Content) == 1 {
			return top.Content[0]
		} else if err != nil {
			return nil
		}
		if token.Kind() == '}' || token.Kind() == ']' {
			open = open[:len(open)-1]
			continue
		}
		line += bytes.Count(text[counted:decoder.InputOffset()], []byte("\n"))
		counted = decoder.InputOffset()
		value, parent := &yaml.Node{Kind: yaml.ScalarNode, Line: line}, open[len(open)-1]
		parent.Content = append(parent.Content, value)
		switch token.Kind() {
		case '{':
			value.Kind, value.Content, open = yaml.MappingNode, make([]*yaml.Node, 0, 8), append(open, value)
		case '[':
			value.Kind, open = yaml.SequenceNode, append(open, value)
		case '"':
			value.Tag, value.Value = "!!str", token.String()
		case 'n':
			value.Tag, value.Value = "!!null", "null"
		default:
			value.Value = token.String()
		}
	}
}

// CheckDepth refuses JSON that is nested deeper than a workflow may be. Indenting such a text
// would make it thousands of times as long.
func CheckDepth(text []byte) error {
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true)); decoder.StackDepth() <= maxTreeDepth; {
		if _, err := decoder.ReadToken(); err != nil {
			return nil //nolint:nilerr // it has ended, or whoever decodes it will say what is wrong
		}
	}
	return fmt.Errorf("its values are nested more than %d deep", maxTreeDepth)
}

// appendJSON writes a tree as compact JSON. Keys keep their order, which guides an agent that reads a schema.
func appendJSON(out []byte, value *yaml.Node) []byte {
	if value.Kind == yaml.ScalarNode {
		return appendScalar(out, value)
	}
	brackets, mapping := "[]", value.Kind == yaml.MappingNode
	if mapping {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, child := range value.Content {
		if i > 0 && (!mapping || i%2 == 0) {
			out = append(out, ',')
		}
		if mapping && i%2 == 0 {
			out = append(appendQuoted(out, child.Value), ':')
		} else {
			out = appendJSON(out, child)
		}
	}
	return append(out, brackets[1])
}

func appendScalar(out []byte, value *yaml.Node) []byte {
	switch value.ShortTag() {
	case "!!null", "!!bool", "!!int", "!!float":
		if json.Valid([]byte(value.Value)) {
			return append(out, value.Value...)
		}
		var decoded any
		if value.Decode(&decoded) == nil {
			if encoded, err := json.Marshal(decoded); err == nil {
				return append(out, encoded...)
			}
		}
	}
	return appendQuoted(out, value.Value)
}

func appendQuoted(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // it mends invalid UTF-8 as well as reporting it
	return out
}
