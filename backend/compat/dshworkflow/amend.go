package dshworkflow

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
)

// Amend returns a definition's JSON with the changes that turned before into after, both of which are
// exports. Whatever they agree on stays as it was written, unknown fields included.
func Amend(original json.RawMessage, before, after Definition) (json.RawMessage, error) {
	was, errWas := json.Marshal(before)
	now, errNow := json.Marshal(after)
	var trees [3]any
	errs := []error{errWas, errNow}
	for i, data := range [][]byte{original, was, now} {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		errs = append(errs, decoder.Decode(&trees[i]))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	amended := amend(trees[0], trees[1], trees[2])
	keepOnlyOneInput(amended, before, after)
	return json.Marshal(amended)
}

func amend(original, before, after any) any {
	if reflect.DeepEqual(before, after) {
		return original
	}
	switch after := after.(type) {
	case map[string]any:
		kept, isObject := original.(map[string]any)
		was, _ := before.(map[string]any)
		if !isObject {
			return after
		}
		maps.DeleteFunc(kept, func(key string, _ any) bool {
			_, had := was[key]
			_, has := after[key]
			return had && !has
		})
		for key, value := range after {
			if !reflect.DeepEqual(was[key], value) {
				kept[key] = amend(kept[key], was[key], value)
			}
		}
		return kept
	case []any:
		kept, was, items := byIdentity(original), byIdentity(before), slices.Clone(after)
		for i, item := range after {
			if id := identity(item); kept[id] != nil {
				items[i] = amend(kept[id], was[id], item)
			}
		}
		return items
	}
	return after
}

// keepOnlyOneInput empties the parts of an input contract whose text has been edited, since Baton holds them as one.
func keepOnlyOneInput(amended any, before, after Definition) {
	inputs := map[string]string{}
	for _, n := range before.Nodes {
		inputs[n.ID] = n.InputContract.Description
	}
	root, _ := amended.(map[string]any)
	nodes := byIdentity(root["nodes"])
	for _, n := range after.Nodes {
		node, _ := nodes[n.ID].(map[string]any)
		if contract, ok := node["inputContract"].(map[string]any); ok && inputs[n.ID] != n.InputContract.Description {
			maps.Copy(contract, map[string]any{"processing": "", "selection": "", "ignore": "", "constraints": []any{}})
		}
	}
}

func byIdentity(array any) map[string]any {
	items, _ := array.([]any)
	found := map[string]any{}
	for _, item := range items {
		if id := identity(item); id != "" {
			found[id] = item
		}
	}
	return found
}

// identity is the id of a node or an edge, or the name of a field.
func identity(item any) string {
	object, _ := item.(map[string]any)
	if id, ok := object["id"].(string); ok {
		return id
	}
	name, _ := object["name"].(string)
	return name
}

// With returns a definition's JSON with some of its top-level fields set.
func With(definition json.RawMessage, fields map[string]any) (json.RawMessage, error) {
	var written map[string]json.RawMessage
	if err := json.Unmarshal(definition, &written); err != nil {
		return nil, err
	}
	all := make(map[string]any, len(written))
	for key, value := range written {
		all[key] = value
	}
	maps.Copy(all, fields)
	return json.Marshal(all)
}
