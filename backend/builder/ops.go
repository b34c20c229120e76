package builder

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"baton/backend/workflow"
	"baton/backend/workflow/edit"
)

type object = map[string]json.RawMessage

// fieldAliases are the names that agents guess for an operation's fields.
var fieldAliases = map[string]string{
	"id": "node", "node_id": "node", "new_id": "to", "new_node_id": "to", "from_node": "from", "to_node": "to",
	"source": "from", "target": "to", "config": "value", "patch": "value", "position": "at", "kind": "type",
}

// opAliases are the names that they guess for operations. With a key, the field of that name is the value to set.
var opAliases = map[string]struct{ op, key string }{
	"update_node": {op: "update"}, "update_node_config": {op: "update"}, "update_edge": {op: "update"},
	"delete_node": {op: "remove_node"}, "delete_edge": {op: "remove_edge"}, "set_node_position": {op: "move"},
	"set_node_name": {"set", "name"}, "set_workflow_inputs": {"set", "inputs"},
}

var opFields = []string{"op", "node", "edge", "from", "to", "key", "value", "preset", "text", "at", "points"}

// Edit applies an agent's operations to a file, all or none. Its error gives the index of the one
// at fault, the cause and the shape that was expected.
func Edit(file []byte, written []json.RawMessage, presets edit.Presets) (edit.Result, error) {
	ops := make([]edit.Op, len(written))
	for i, text := range written {
		if err := parseOp(text, &ops[i]); err != nil {
			return edit.Result{}, explain(&edit.OpError{Index: i, Op: ops[i].Op, Cause: err})
		}
	}
	result, err := edit.Apply(file, ops, presets)
	if failed, ok := errors.AsType[*edit.OpError](err); ok {
		err = explain(failed)
	}
	return result, err
}

func explain(failed *edit.OpError) error {
	which, cause := fmt.Sprintf("ops[%d]", failed.Index), strings.TrimSuffix(failed.Cause.Error(), ".")
	if fields, known := edit.Fields()[failed.Op]; known {
		which += " (" + failed.Op + ")"
		if _, taken := errors.AsType[edit.TakenError](failed.Cause); taken {
			cause += " with `update`. Operations apply in order, so to replace it put its remove_node first"
		} else if !strings.Contains(cause, fields) {
			cause += ". It takes " + fields
		}
	}
	return fmt.Errorf("%s: %s. No operation was applied", which, cause)
}

func parseOp(text json.RawMessage, op *edit.Op) error {
	var fields object
	if json.Unmarshal(text, &fields) != nil {
		return errors.New(`it is not an object such as {"op":"remove_node","node":"ID"}`)
	}
	_ = json.Unmarshal(fields["op"], &op.Op) // anything but text is a missing name
	if alias, ok := opAliases[op.Op]; ok {
		if op.Op = alias.op; alias.key != "" {
			op.Key, fields["value"] = alias.key, fields[alias.key]
			delete(fields, alias.key)
		}
	}
	if names := slices.Sorted(maps.Keys(edit.Fields())); !slices.Contains(names, op.Op) {
		return fmt.Errorf("`op` is %q%s, and must be one of %s", op.Op, workflow.DidYouMean(op.Op, names), strings.Join(names, ", "))
	}
	delete(fields, "op")
	if err := normalise(op.Op, fields); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(opFields, name) {
			return fmt.Errorf("it has no field %q%s", name, workflow.DidYouMean(name, opFields))
		}
	}
	err := json.Unmarshal(encode(fields), op)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wanted := map[reflect.Kind]string{reflect.String: "text", reflect.Float64: "a number", reflect.Struct: "{x, y}", reflect.Slice: "a list"}
		return fmt.Errorf("`%s` must be %s, not %s", mistyped.Field, wanted[mistyped.Type.Kind()], mistyped.Value)
	}
	if op.Edge == "" && op.From != "" && op.To != "" && op.Op != "add_edge" {
		op.Edge, op.From = op.From+workflow.EdgeArrow+op.To, ""
	}
	if err == nil && op.Op == "rename_node" && op.To == "" {
		return errors.New("the new id is missing")
	}
	return err
}

// normalise gives fields their own names. A new node or edge may also come as one object, or with
// its keys beside `op`.
func normalise(op string, fields object) error {
	subject, adds := strings.CutPrefix(op, "add_")
	var whole object
	if adds && json.Unmarshal(fields[subject], &whole) == nil {
		delete(fields, subject)
		maps.Copy(fields, whole)
	}
	maps.DeleteFunc(fields, func(name string, value json.RawMessage) bool { // a node has only that one port
		return (name == "from_port" || name == "to_port") && string(value) == `"main"`
	})
	for alias, name := range fieldAliases {
		if value, given := fields[alias]; given {
			if own, both := fields[name]; both && !bytes.Equal(own, value) {
				return fmt.Errorf("`%s` is another name for `%s`, so give only one", alias, name)
			}
			fields[name] = value
			delete(fields, alias)
		}
	}
	keys := object{}
	for name, value := range fields {
		if adds && (name == "key" || !slices.Contains(opFields, name)) {
			keys[name] = value
			delete(fields, name)
		}
	}
	if len(keys) > 0 {
		if value, given := fields["value"]; given && json.Unmarshal(value, &keys) != nil {
			return errors.New("`value` must be an object")
		}
		fields["value"] = encode(keys)
	}
	return nil
}

func encode(fields object) json.RawMessage {
	text, _ := json.Marshal(fields) //nolint:errchkjson // every part of it was read as JSON
	return text
}
