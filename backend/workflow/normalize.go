package workflow

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	maxTreeDepth = 100
	// maxTreeWeight bounds a tree with its aliases written out. A value weighs its text plus valueWeight.
	maxTreeWeight = 2 * MaxFileSize
	valueWeight   = 8
)

// Weigh returns the size in bytes of a tree with its aliases written out. It stops counting past most.
func Weigh(value *yaml.Node, most int) int {
	if value.Kind == yaml.AliasNode {
		value = value.Alias
	}
	weight := valueWeight + len(value.Value)
	for i := 0; i < len(value.Content) && weight <= most; i++ {
		weight += Weigh(value.Content[i], most-weight)
	}
	return weight
}

// normalizer rewrites a parsed tree in place, so that its readers meet only plain YAML.
type normalizer struct {
	lines    [][]rune // of the source, if it may hold a bare `!`
	weight   int
	overflow *Problem
	problems []Problem
}

func normalize(root *yaml.Node, source []byte) (*yaml.Node, []Problem) {
	var n normalizer
	if bytes.Contains(source, []byte("! ")) || bytes.Contains(source, []byte("!\t")) || bytes.Contains(source, []byte("!\n")) {
		for _, line := range regexp.MustCompile(`[\n\r\x85\x{2028}\x{2029}]`).Split(string(source), -1) {
			n.lines = append(n.lines, []rune(line))
		}
	}
	if root = n.value(root, 0); n.overflow != nil {
		return nil, []Problem{*n.overflow}
	}
	return root, n.problems
}

func (n *normalizer) value(value *yaml.Node, depth int) *yaml.Node {
	line := value.Line
	if value.Kind == yaml.AliasNode {
		value = value.Alias
	}
	value.Anchor = ""
	switch n.weight += valueWeight + len(value.Value); {
	case depth > maxTreeDepth:
		n.overflow = new(tooLarge.at(line, fmt.Sprintf("Values are nested more than %d deep", maxTreeDepth)))
	case n.weight > maxTreeWeight:
		n.overflow = new(tooLarge.at(line, fmt.Sprintf("With its aliases written out, the file has more than %d MiB", maxTreeWeight>>20)))
	case n.startsWithBang(value):
		n.problems = append(n.problems, unquotedBang.at(value.Line))
		*value = yaml.Node{Kind: yaml.ScalarNode, Tag: refusedTag, Line: value.Line}
	}
	for i := 0; i < len(value.Content) && n.overflow == nil; i++ {
		value.Content[i] = n.value(value.Content[i], depth+1)
	}
	if value.Kind == yaml.MappingNode && n.overflow == nil {
		n.flatten(value)
	}
	return value
}

// refusedTag marks a value that has been reported, so that it causes no second problem.
const refusedTag = "!!refused"

// startsWithBang finds `!passed`, and also `! passed`, of whose `!` the parser keeps no trace.
func (n *normalizer) startsWithBang(value *yaml.Node) bool {
	if value.Style&yaml.TaggedStyle != 0 {
		return !strings.HasPrefix(value.Tag, "!!")
	}
	if value.Line < 1 || value.Line > len(n.lines) || value.Column < 1 {
		return false
	}
	line := n.lines[value.Line-1]
	return value.Column <= len(line) && line[value.Column-1] == '!'
}

// flatten drops a mapping's repeated keys, and takes in those that `<<` merges.
func (n *normalizer) flatten(mapping *yaml.Node) {
	lines := make(map[string]int, len(mapping.Content)/2)
	kept := mapping.Content[:0]
	var merged []*yaml.Node
	for key, value := range pairs(mapping) {
		first, repeated := lines[key.Value]
		switch {
		case key.Tag == "!!merge" && value.Kind == yaml.MappingNode:
			merged = append(merged, value)
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case repeated:
			n.problems = append(n.problems, duplicateKey.at(key.Line, key.Value, first))
		default:
			lines[key.Value] = key.Line
			kept = append(kept, key, value)
		}
	}
	for _, other := range merged {
		if other.Kind != yaml.MappingNode {
			n.problems = append(n.problems, badValue.at(other.Line, "<<", describe(other), "an alias of a mapping"))
		}
		for key, value := range pairs(other) {
			if _, overridden := lines[key.Value]; !overridden {
				lines[key.Value] = key.Line
				kept = append(kept, key, value)
			}
		}
	}
	mapping.Content = kept
}
