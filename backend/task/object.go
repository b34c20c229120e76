package task

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// object is a JSON object that keeps the order and the text of what it is not asked to change.
type object []member

type member struct {
	name  string
	value json.RawMessage
}

func parseObject(data []byte) (o object, err error) {
	var values map[string]json.RawMessage
	err = json.Unmarshal(data, &values)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped || err == nil && values == nil {
		err = errors.New("it is not a JSON object")
	}
	if err != nil {
		return nil, err
	}
	// It is valid, so a second pass can only tell the order.
	decoder := json.NewDecoder(bytes.NewReader(data))
	for _, _ = decoder.Token(); decoder.More(); _ = decoder.Decode(new(json.RawMessage)) {
		token, _ := decoder.Token()
		if name, _ := token.(string); values[name] != nil {
			o = append(o, member{name, values[name]})
			delete(values, name)
		}
	}
	return o, nil
}

// index finds a member by its name in any case, unless one has exactly that name.
func (o object) index(name string) int {
	if at := slices.IndexFunc(o, func(m member) bool { return m.name == name }); at >= 0 {
		return at
	}
	return slices.IndexFunc(o, func(m member) bool { return strings.EqualFold(m.name, name) })
}

func (o object) get(name string) json.RawMessage {
	if at := o.index(name); at >= 0 {
		return o[at].value
	}
	return nil
}

// text is a member that is a string or a number, or else empty.
func (o object) text(name string) string {
	var text string
	var number json.Number
	if json.Unmarshal(o.get(name), &text) != nil && json.Unmarshal(o.get(name), &number) == nil {
		text = number.String()
	}
	return strings.TrimSpace(text)
}

func (o object) word(name string) string { return strings.ToLower(o.text(name)) }
func (o object) flag(name string) bool   { return string(o.get(name)) == "true" }

func (o *object) set(name string, value any) {
	m := member{name, json.RawMessage(encode(value, ""))}
	if at := o.index(name); at >= 0 {
		(*o)[at] = m
	} else {
		*o = append(*o, m)
	}
}

// setText leaves a member alone if it already reads as the value, as a list reads as empty.
func (o *object) setText(name, value string) {
	if o.text(name) != value {
		o.setUnlessEmpty(name, value, value == "")
	}
}

// with adds the members of another that it lacks.
func (o object) with(other object) object {
	if len(o) == 0 {
		return other
	}
	has := map[string]bool{}
	for _, m := range o {
		has[strings.ToLower(m.name)] = true
	}
	return append(o, slices.DeleteFunc(slices.Clone(other), func(m member) bool { return has[strings.ToLower(m.name)] })...)
}

// setUnlessEmpty leaves an empty value out, unless it is written there as empty already.
func (o *object) setUnlessEmpty(name string, value any, empty bool) {
	if !empty {
		o.set(name, value)
	} else if at := o.index(name); at >= 0 && !slices.Contains([]string{`""`, "null", "false", "[]"}, string((*o)[at].value)) {
		*o = slices.DeleteFunc(*o, func(m member) bool { return strings.EqualFold(m.name, name) })
	}
}

func (o object) MarshalJSON() ([]byte, error) {
	members := make([]string, len(o))
	for i, m := range o {
		members[i] = encode(m.name, "") + ":" + string(m.value)
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

func encode(value any, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value) //nolint:errchkjson // it is plain data, or JSON that has been parsed
	return strings.TrimSuffix(text.String(), "\n")
}
