package edit

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"baton/backend/workflow"
)

// owner finds the mapping that an operation's key starts from, and splits the key.
func (e *editor) owner(op Op) (*value, []string, error) {
	path := strings.Split(op.Key, ".")
	var found *entry
	var err error
	switch {
	case slices.Contains(path, ""):
		return nil, nil, errMissing
	case op.Node != "" && op.Edge != "":
		return nil, nil, errors.New("it names both a node and an edge. Give one")
	case op.Node != "":
		found, err = e.node(op.Node)
	case op.Edge != "":
		found, err = e.edge(op.Edge)
	case path[0] == "nodes" || path[0] == "edges":
		return nil, nil, errors.New("nodes and edges have operations of their own")
	default:
		return e.root, path, nil
	}
	if err != nil {
		return nil, nil, err
	}
	if !found.value.is(yaml.MappingNode) {
		*found.value = *mapping()
	}
	return found.value, path, nil
}

// descend returns the mapping under a key. One that the node had from its preset becomes its own,
// since a node's key replaces the preset's whole.
func (e *editor) descend(v *value, key string) *value {
	if v.get(key) == nil {
		if borrowed := e.borrowed(v, key); borrowed.is(yaml.MappingNode) {
			v.set(key, borrowed)
		}
	}
	return v.child(key, yaml.MappingNode)
}

// borrowed returns what a node's presets give for a key, or nil.
func (e *editor) borrowed(node *value, key string) *value {
	for range workflow.MaxNesting {
		if node = e.preset(node.word("preset")); node == nil || node.get(key) != nil {
			break
		}
	}
	return node.get(key)
}

// preset returns nil for one that cannot be read, which validation reports.
func (e *editor) preset(id string) *value {
	if id == "" {
		return nil
	}
	source, err := e.presets(id)
	if err != nil {
		return nil
	}
	keys, _ := valueOf(source)
	return keys
}

func (e *editor) set(op Op) error {
	v, path, err := e.owner(op)
	if err != nil {
		return err
	}
	if len(op.Value) == 0 {
		return errMissing
	}
	wanted, err := valueOf(op.Value)
	if err != nil {
		return err
	}
	e.put(v, path, wanted)
	return nil
}

func (e *editor) put(v *value, path []string, wanted *value) {
	isNew := v == e.root && v.get(path[0]) == nil && path[0] != "layout"
	for _, key := range path[:len(path)-1] {
		v = e.descend(v, key)
	}
	if v.set(path[len(path)-1], wanted); isNew {
		e.hoist()
	}
}

// update applies a JSON merge patch (RFC 7386): mappings merge, null removes, and anything else replaces.
func (e *editor) update(op Op) error {
	patch, err := keysOf(op)
	if err != nil {
		return err
	}
	if patch.empty() {
		return errMissing
	}
	for key := range patch.live() {
		op.Key = key.key.text
		v, path, err := e.owner(op)
		if err != nil {
			return err
		}
		e.patch(v, path, key.value)
	}
	return nil
}

func (e *editor) patch(v *value, path []string, wanted *value) {
	switch {
	case wanted.tag == nullTag:
		e.remove(v, path)
	case wanted.is(yaml.MappingNode) && !wanted.empty():
		for key := range wanted.live() {
			e.patch(v, append(slices.Clip(path), key.key.text), key.value)
		}
	default:
		e.put(v, path, wanted)
	}
}

// hoist moves the workflow's newest key above its graph, where a reader looks for it.
func (e *editor) hoist() {
	entries := e.root.entries
	if at := slices.Index(entries, e.root.own("nodes")); at > 0 {
		e.root.entries = slices.Insert(entries[:len(entries)-1], at, entries[len(entries)-1])
	}
}

func (e *editor) unset(op Op) error {
	v, path, err := e.owner(op)
	if err == nil {
		e.remove(v, path)
	}
	return err
}

// remove takes out a key, and a mapping round it that then says nothing.
func (e *editor) remove(v *value, path []string) {
	key := path[0]
	if len(path) == 1 {
		v.unset(key)
		return
	}
	held := v.get(key)
	if held == nil {
		held = e.borrowed(v, key)
	}
	if held.get(path[1]) == nil {
		return
	}
	inner := e.descend(v, key)
	e.remove(inner, path[1:])
	switch {
	case !inner.empty():
	case key == "review":
		v.set(key, &value{kind: yaml.ScalarNode, tag: "!!bool", text: "true"})
	case slices.Contains([]string{"contract", "mapping", "inputs"}, key) && e.borrowed(v, key) == nil:
		v.unset(key)
	}
}
