package task

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"baton/backend/jsonobject"
)

// object is a part of task.json, which is read leniently.
type object struct{ jsonobject.Object }

func parseObject(data []byte) (o object, err error) {
	if err = json.Unmarshal(data, new(json.RawMessage)); err == nil {
		err = o.UnmarshalJSONFrom(jsontext.NewDecoder(bytes.NewReader(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)))
	}
	return o, err
}

// text is a member that is a string or a number, or else empty.
func (o object) text(name string) string {
	var text string
	var number json.Number
	if json.Unmarshal(o.Get(name), &text) != nil && json.Unmarshal(o.Get(name), &number) == nil {
		text = number.String()
	}
	return strings.TrimSpace(text)
}

func (o object) word(name string) string { return strings.ToLower(o.text(name)) }
func (o object) flag(name string) bool   { return string(o.Get(name)) == "true" }

func (o *object) set(name string, value any) { o.Set(name, jsontext.Value(encode(value, ""))) }

// setText leaves a member alone if it already reads as the value, as a list reads as empty.
func (o *object) setText(name, value string) {
	if o.text(name) != value {
		o.setUnlessEmpty(name, value, value == "")
	}
}

// with adds the members of another that it lacks.
func (o object) with(other object) object {
	if len(o.Object) == 0 {
		return other
	}
	has := map[string]bool{}
	for _, m := range o.Object {
		has[strings.ToLower(m.Name)] = true
	}
	lacking := slices.DeleteFunc(slices.Clone(other.Object), func(m jsonobject.Member) bool { return has[strings.ToLower(m.Name)] })
	return object{append(o.Object, lacking...)}
}

// setUnlessEmpty leaves an empty value out, unless it is written there as empty already.
func (o *object) setUnlessEmpty(name string, value any, empty bool) {
	if !empty {
		o.set(name, value)
	} else if !slices.Contains([]string{`""`, "null", "false", "[]"}, string(o.Get(name))) {
		o.Object = slices.DeleteFunc(o.Object, func(m jsonobject.Member) bool { return strings.EqualFold(m.Name, name) })
	}
}

func encode(value any, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value) //nolint:errchkjson // it is plain data, or JSON that has been parsed
	return strings.TrimSuffix(text.String(), "\n")
}
