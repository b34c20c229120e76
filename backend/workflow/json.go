package workflow

import (
	"bytes"
	"encoding/json"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// parseJSON gives valid JSON the tree that YAML has, line numbers included.
func parseJSON(text []byte) *yaml.Node {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	open := []*yaml.Node{{}}
	for line, counted := 1, int64(0); ; {
		token, err := decoder.Token()
		if err != nil {
			return open[0].Content[0]
		}
		if token == json.Delim('}') || token == json.Delim(']') {
			open = open[:len(open)-1]
			continue
		}
		line += bytes.Count(text[counted:decoder.InputOffset()], []byte("\n"))
		counted = decoder.InputOffset()
		value, parent := &yaml.Node{Kind: yaml.ScalarNode, Line: line}, open[len(open)-1]
		parent.Content = append(parent.Content, value)
		switch token := token.(type) {
		case json.Delim:
			if value.Kind = yaml.SequenceNode; token == '{' {
				value.Kind = yaml.MappingNode
			}
			open = append(open, value)
		case string:
			value.Tag, value.Value = "!!str", token
		case nil:
			value.Tag, value.Value = "!!null", "null"
		default:
			value.Value = fmt.Sprint(token)
		}
	}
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
	buffer := bytes.NewBuffer(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}
