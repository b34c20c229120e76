package workflow

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// PresetPrefix begins the reference by which a Resolver is asked for a preset.
const PresetPrefix = "preset:"

// origin says which preset a key comes from, and the line of the workflow that brought it in.
type origin struct {
	name string
	line int
}

// setting is a key of a node: its own, or one of its preset's.
type setting struct {
	field
	origin *origin
}

func indexOf(settings []setting, key string) int {
	return slices.IndexFunc(settings, func(s setting) bool { return s.key == key })
}

func (r *reader) lineOf(f field) int {
	if r.borrowed != nil {
		return r.borrowed.line
	}
	return f.line
}

// settingsOf lists a node's keys, then those of its presets that it leaves alone. They are not
// complete if part of the node could not be read.
func (r *reader) settingsOf(node field) (settings []setting, complete bool) {
	defer func(outer *origin) { r.borrowed = outer }(r.borrowed)
	settings = make([]setting, 0, len(node.value.Content)/2)
	var used []string
	for {
		if node.value.Kind != yaml.MappingNode {
			r.refuse(node, "a node's keys, such as {type: agent}")
			return nil, false
		}
		if len(node.value.Content)/2 > maxNodeKeys {
			r.report(tooLarge.at(node.line, fmt.Sprintf("The node has more than %d keys", maxNodeKeys)))
			return nil, false
		}
		own := settings
		for key, value := range pairs(node.value) {
			if indexOf(own, key.Value) < 0 {
				settings = append(settings, setting{field{key.Value, key.Line, value}, r.borrowed})
			}
		}
		f, ok := lookup(node.value, "preset")
		if !ok {
			return slices.DeleteFunc(settings, func(s setting) bool { return isNull(s.value) && !isBlank(s.value) }), true
		}
		id := r.filled(f, "the id of a preset")
		tree := r.preset(f, id, used)
		if tree == nil || !r.borrow(f, tree) {
			return settings, false
		}
		used = append(used, id)
		node, r.borrowed = field{"preset", tree.Line, tree}, &origin{"the preset " + id, r.lineOf(f)}
	}
}

// borrow counts one more use of a preset, as a large one that many nodes use is a bomb like an alias.
func (r *reader) borrow(f field, preset *yaml.Node) bool {
	if r.lent > maxLent {
		return false
	}
	if r.lent += Weigh(preset, maxLent); r.lent > maxLent {
		r.report(tooLarge.at(f.line, fmt.Sprintf("With its presets written out, the workflow has more than %d MiB", maxLent>>20)))
	}
	return r.lent <= maxLent
}

// preset returns nil if there is a problem, and reports it where the preset is first used.
func (r *reader) preset(f field, id string, used []string) *yaml.Node {
	switch tree, seen := r.presets[id]; {
	case slices.Contains(used, id):
		r.report(recursion.at(f.line, "preset", id))
		return nil
	case len(used) >= MaxNesting:
		r.report(tooDeep(f.line, "Presets"))
		return nil
	case seen || id == "":
		return tree
	}
	r.presets[id] = nil
	src, err := r.resolve(r.src, PresetPrefix+id)
	if err != nil {
		r.report(unresolvedAt(f.line, "preset", id, err))
		return nil
	}
	tree, problems := parse(src.Text)
	r.adopt(problems, f.line, "the preset "+id)
	r.presets[id] = tree
	return tree
}

// LoadPreset reads and validates a preset by itself. The node has no id, and is nil if the text
// could not be parsed.
func LoadPreset(src Source, resolve Resolver) (*Node, []Problem) {
	root, problems := parse(src.Text)
	if root == nil {
		return nil, problems
	}
	r, n := newLoader(resolve).reader(src, problems), &Node{}
	r.readNode(n, field{"preset", root.Line, root}, 0)
	return n, r.sortedProblems()
}

// NodeSource returns one node of a workflow file as YAML that stands by itself, comments included.
func NodeSource(text []byte, id string) ([]byte, error) {
	root, problems := parse(text)
	if len(problems) > 0 {
		return nil, problems[0].asError()
	}
	nodes, ok := lookup(root, "nodes")
	if !ok {
		return nil, errors.New("the workflow has no nodes")
	}
	node, ok := lookup(nodes.value, id)
	if !ok {
		var ids []string
		for key := range pairs(nodes.value) {
			ids = append(ids, key.Value)
		}
		return nil, fmt.Errorf("the workflow has no node %q%s", id, DidYouMean(id, ids))
	}
	node.value.Style = 0
	var source bytes.Buffer
	encoder := yaml.NewEncoder(&source)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(node.value), encoder.Close()); err != nil {
		return nil, fmt.Errorf("write the node %s: %w", id, err)
	}
	return source.Bytes(), nil
}
