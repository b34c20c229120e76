package projectdocs

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// object is a JSON object that keeps its order, and its values as they were written.
type object []member

type member struct {
	name  string
	value jsontext.Value
}

// index finds a member by its name in any case, unless one has exactly that name.
func (o object) index(name string) int {
	if at := slices.IndexFunc(o, func(m member) bool { return m.name == name }); at >= 0 {
		return at
	}
	return slices.IndexFunc(o, func(m member) bool { return strings.EqualFold(m.name, name) })
}

func (o object) get(name string) jsontext.Value {
	if at := o.index(name); at >= 0 {
		return o[at].value
	}
	return nil
}

// with gives a member a value in its place, or removes it if the value is nil.
func (o object) with(name string, value jsontext.Value) object {
	if at := o.index(name); at >= 0 {
		o[at] = member{name, value}
	} else {
		o = append(o, member{name, value})
	}
	return slices.DeleteFunc(o, func(m member) bool { return m.value == nil || m.name != name && strings.EqualFold(m.name, name) })
}

func (o *object) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return errors.Join(err, errors.New("not an object"))
	}
	for decoder.PeekKind() != '}' {
		token, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		name := token.String()
		value, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		*o = append(*o, member{name, value.Clone()})
	}
	_, err := decoder.ReadToken()
	return err
}

func (o object) MarshalJSONTo(encoder *jsontext.Encoder) error {
	err := encoder.WriteToken(jsontext.BeginObject)
	for _, m := range o {
		err = errors.Join(err, encoder.WriteToken(jsontext.String(m.name)), encoder.WriteValue(m.value))
	}
	return errors.Join(err, encoder.WriteToken(jsontext.EndObject))
}
