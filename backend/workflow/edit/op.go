package edit

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"baton/backend/workflow"
)

// Op is one edit. Its name says which of the other fields it reads; see operations.
type Op struct {
	Op     string           `json:"op"`
	Node   string           `json:"node,omitempty"`
	Edge   string           `json:"edge,omitempty"` // as a workflow.EdgeNamer names it
	From   string           `json:"from,omitempty"`
	To     string           `json:"to,omitempty"`
	Key    string           `json:"key,omitempty"` // with dots between nested keys, as in contract.files
	Value  json.RawMessage  `json:"value,omitempty"`
	Preset string           `json:"preset,omitempty"`
	Text   string           `json:"text,omitempty"`
	At     *workflow.Point  `json:"at,omitempty"`
	Points []workflow.Point `json:"points,omitempty"`
}

// operations holds each operation with the fields that it takes. `?` marks an optional one.
var operations = map[string]struct {
	apply  func(*editor, Op) error
	fields string
}{
	"add_node":    {(*editor).addNode, "value or preset, node?, at?, edge? or from?"},
	"remove_node": {(*editor).removeNode, "node"},
	"rename_node": {(*editor).renameNode, "node, to"},
	"insert_node": {(*editor).insertNode, "node, edge"},
	"add_edge":    {(*editor).addEdge, "from, to, value?"},
	"remove_edge": {(*editor).removeEdge, "edge"},
	"set":         {(*editor).set, "node? or edge?, key, value"},
	"update":      {(*editor).update, "node? or edge?, value"},
	"unset":       {(*editor).unset, "node? or edge?, key"},
	"move":        {(*editor).move, "node, at"},
	"bend":        {(*editor).bend, "edge, points?"},
	"paste":       {(*editor).paste, "text, at?"},
}

// Fields gives the fields that each operation takes, by its name.
func Fields() map[string]string {
	fields := map[string]string{}
	for name, operation := range operations {
		fields[name] = operation.fields
	}
	return fields
}

// errMissing is the error of an operation that lacks a field.
var errMissing = errors.New("a field is missing")

// Result is a file after a batch of operations.
type Result struct {
	File         []byte
	Nodes, Edges []string // those that were added or have new names
}

// Presets returns the text of a preset.
type Presets func(id string) ([]byte, error)

// editor is a document under a batch of operations.
type editor struct {
	*document
	presets  Presets
	bends    map[*entry]*entry // by an edge's item, its entry under `layout`
	names    map[*entry]string // of the edges, as they were at first
	newNodes []*entry
}

// Apply makes all the operations in order, or none. The result need not be a valid workflow.
func Apply(file []byte, ops []Op, presets Presets) (Result, error) {
	d, err := read(file)
	if err != nil {
		return Result{}, fmt.Errorf("the text must be mended first, at %w", err)
	}
	if d.root.kind != yaml.MappingNode {
		return Result{}, errors.New("the text is not a workflow, which starts with `baton: 1`")
	}
	e := &editor{document: d, presets: presets, bends: map[*entry]*entry{}, names: map[*entry]string{}}
	e.findBends()
	for i, op := range ops {
		operation, known := operations[op.Op]
		if !known {
			err = fmt.Errorf("there is no such operation. Use %s", strings.Join(slices.Sorted(maps.Keys(operations)), ", "))
		} else if err = operation.apply(e, op); errors.Is(err, errMissing) {
			err = fmt.Errorf("%w. It takes %s", err, operation.fields)
		}
		if err != nil {
			return Result{}, &OpError{Index: i, Op: op.Op, Cause: err}
		}
	}
	var result Result
	for _, node := range e.newNodes {
		if !node.gone && !slices.Contains(result.Nodes, node.key.text) {
			result.Nodes = append(result.Nodes, node.key.text)
		}
	}
	for name, edge := range edgesOf(d.root) {
		if bend := e.bends[edge]; bend != nil {
			bend.rename(name)
		}
		if e.names[edge] != name {
			result.Edges = append(result.Edges, name)
		}
	}
	result.File, err = d.bytes()
	return result, err
}

// OpError says which operation of a batch could not be made.
type OpError struct {
	Index int // from 0
	Op    string
	Cause error
}

func (e *OpError) Error() string {
	return fmt.Sprintf("cannot %s (operation %d): %v", strings.ReplaceAll(e.Op, "_", " "), e.Index, e.Cause)
}

func (e *OpError) Unwrap() error { return e.Cause }

// valueOf reads JSON or YAML as a value that is yet to be written.
func valueOf(source []byte) (*value, error) {
	d, err := read(source)
	if err != nil {
		return nil, err
	}
	return d.root.plain(), nil
}

// keysOf reads the optional keys of a new node or edge.
func keysOf(op Op) (*value, error) {
	if len(op.Value) == 0 {
		return mapping(), nil
	}
	keys, err := valueOf(op.Value)
	if err == nil && keys.kind != yaml.MappingNode {
		err = errors.New("its value must be a mapping of keys")
	}
	return keys, err
}
