package engine

import (
	"fmt"

	"baton/backend/workflow"
)

// prepare works out what a visit's expressions and placeholders say, before it begins.
func (s *State) prepare(v *visit) (err error) {
	if v.def.OnlyIf != nil && !v.def.Disabled {
		def := *v.def
		wanted, err := def.OnlyIf.Holds(s.scopeBefore(v))
		if err != nil {
			return err
		}
		def.Disabled, v.def = !wanted, &def
	}
	if v.def.Disabled {
		return nil
	}
	if v.def.With != nil {
		if err := s.addInputs(v); err != nil {
			return err
		}
	}
	var item *workflow.Artifact
	if v.node.item != nil {
		item = &v.node.item.value
	}
	v.def, err = v.def.Bind(v.node.frame.inputs, item)
	return err
}

// addInputs puts the fields of `with` ahead of what the edges brought. Those with no value are left out.
func (s *State) addInputs(v *visit) error {
	value, err := v.def.With.Eval(s.scopeBefore(v))
	if err != nil {
		return err
	}
	fields, ok := value.(map[string]any)
	if !ok {
		return fmt.Errorf("`%s` does not give an object", v.def.With)
	}
	var inputs []workflow.Input
	for _, name := range sortedKeys(fields) {
		if fields[name] == nil || fields[name] == "" {
			continue
		}
		artifact, err := encode(name, fields[name])
		if err != nil {
			return fmt.Errorf("its input %s is not JSON: %w", name, err)
		}
		inputs = append(inputs, workflow.Input{Name: name, From: v.node.path, Artifact: artifact})
	}
	v.inputs = distinct(append(inputs, v.inputs...))
	return nil
}
