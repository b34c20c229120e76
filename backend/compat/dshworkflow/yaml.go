package dshworkflow

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// lineLength is the most text that a mapping or a list has on one line.
const lineLength = 80

// mapping builds YAML whose keys stay in the order in which they were put.
type mapping struct{ *yaml.Node }

func newMapping() mapping { return mapping{&yaml.Node{Kind: yaml.MappingNode}} }

func (m mapping) put(key string, value *yaml.Node) { m.Content = append(m.Content, text(key), value) }

// The methods below leave out an empty value.

func (m mapping) text(key, value string) {
	if value = strings.TrimSpace(strings.ReplaceAll(value, "\r\n", "\n")); value != "" {
		m.put(key, text(value))
	}
}

func (m mapping) list(key string, values []string) {
	if listed := list(values); len(listed.Content) > 0 {
		m.put(key, listed)
	}
}

func (m mapping) nest(key string, inner mapping) {
	if len(inner.Content) > 0 {
		m.put(key, inner.Node)
	}
}

func (m mapping) duration(key string, seconds float64) {
	const century = 100 * 365 * 24 * 3600
	if seconds <= 0 {
		return
	}
	written := time.Duration(math.Ceil(min(seconds, century)*1000) * float64(time.Millisecond)).String()
	if strings.HasSuffix(written, "m0s") {
		written = strings.Replace(strings.TrimSuffix(written, "0s"), "h0m", "h", 1)
	}
	m.text(key, written)
}

func text(value string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
	if value == "<<" || value != strings.TrimSpace(value) || strings.ContainsAny(value, "\t\u0085\u2028\u2029") {
		n.Style = yaml.DoubleQuotedStyle // which alone keeps every character
	}
	return n
}

func literal(value string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: value} }

func whole(value int) *yaml.Node { return literal(strconv.Itoa(value)) }

func list(values []string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.SequenceNode}
	for _, value := range values {
		if value = strings.TrimSpace(value); value != "" {
			n.Content = append(n.Content, text(value))
		}
	}
	return n
}

func point(p Point) *yaml.Node {
	m := newMapping()
	for _, axis := range []struct {
		name string
		at   float64
	}{{"x", p.X}, {"y", p.Y}} {
		const farthest = 1e9
		m.Content = append(m.Content, literal(axis.name), literal(strconv.FormatFloat(math.Round(max(-farthest, min(axis.at, farthest))*100)/100, 'f', -1, 64)))
	}
	return m.Node
}

// fold puts each short mapping and list on one line, and returns how long this one is there.
func fold(n *yaml.Node) int {
	length := len(n.Value) + 2
	if strings.Contains(n.Value, "\n") {
		length += lineLength
	}
	for _, inner := range n.Content {
		length += fold(inner)
	}
	if n.Kind != yaml.ScalarNode {
		if n.Style = 0; length <= lineLength {
			n.Style = yaml.FlowStyle
		}
	}
	return length
}

// restyle makes a tree that was read from JSON look as YAML does.
func restyle(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.ScalarNode && n.Tag == "!!str" {
		return text(n.Value)
	}
	plain := &yaml.Node{Kind: n.Kind, Value: n.Value}
	for _, inner := range n.Content {
		plain.Content = append(plain.Content, restyle(inner))
	}
	return plain
}

func (m mapping) bytes() ([]byte, error) {
	var file bytes.Buffer
	encoder := yaml.NewEncoder(&file)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(m.Node), encoder.Close())
	return file.Bytes(), err
}

// block folds what is inside a mapping or a list, but not the thing itself.
func block(n *yaml.Node) *yaml.Node {
	fold(n)
	if len(n.Content) > 0 {
		n.Style = 0
	}
	return n
}
