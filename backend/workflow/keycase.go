package workflow

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// part says where the format's own keys are within a value, as opposed to names that the author chose.
type part struct {
	named  *part            // set if the keys are the author's: what each of them holds
	within map[string]*part // otherwise, what those keys hold that have keys of their own
}

var workflowPart, nodePart = func() (workflow, node *part) {
	flat := &part{}
	node = &part{within: map[string]*part{"contract": flat, "review": flat}}
	node.within["each"] = node
	return &part{within: map[string]*part{
		"inputs": {named: flat}, "nodes": {named: node}, "layout": {named: flat},
		"edges": {within: map[string]*part{"review": flat}},
	}}, node
}()

// isWorkflow tells a workflow from a preset, or from a value on its way into a file.
func isWorkflow(root *yaml.Node) bool {
	for key, value := range pairs(root) {
		if strings.EqualFold(key.Value, "baton") && value.Kind == yaml.ScalarNode {
			return true
		}
	}
	return false
}

// lowerKeys puts the format's own keys in lower case. Ids, input names and schemas stay as written.
func lowerKeys(root *yaml.Node, of *part) {
	visited := map[*yaml.Node]bool{} // of anchored values, which aliases may multiply or lead round to
	var visit func(*yaml.Node, *part, int)
	visit = func(value *yaml.Node, of *part, depth int) {
		if value.Kind == yaml.AliasNode {
			value = value.Alias
		}
		if of == nil || depth > maxTreeDepth || visited[value] {
			return
		}
		if value.Anchor != "" {
			visited[value] = true
		}
		for i := 0; value.Kind == yaml.SequenceNode && i < len(value.Content); i++ {
			visit(value.Content[i], of, depth+1)
		}
		for key, inner := range pairs(value) {
			switch {
			case key.Tag == "!!merge":
				visit(inner, of, depth+1)
			case of.named != nil:
				visit(inner, of.named, depth+1)
			case key.Kind == yaml.ScalarNode && key.Anchor == "":
				key.Value = strings.Map(lowerASCII, key.Value)
				visit(inner, of.within[key.Value], depth+1)
			}
		}
	}
	visit(root, of, 0)
}

// lowerASCII keeps a key's length, by which the editor finds it in the text.
func lowerASCII(c rune) rune {
	if 'A' <= c && c <= 'Z' {
		return c - 'A' + 'a'
	}
	return c
}
