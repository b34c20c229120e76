// Package jsonobject edits a JSON object that people and other tools also write. It keeps the order of
// the members, and the text of those that it is not asked to change.
package jsonobject

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// ErrNotObject is the error for JSON of any other kind.
var ErrNotObject = errors.New("it is not a JSON object")

// Object is the members of a JSON object, in order. A name matches in any letter case, unless a member has exactly that name.
type Object []Member

// Member is a name, and its value as it was written.
type Member struct {
	Name  string
	Value jsontext.Value
}

func (o Object) index(name string) int {
	if at := slices.IndexFunc(o, func(m Member) bool { return m.Name == name }); at >= 0 {
		return at
	}
	return slices.IndexFunc(o, func(m Member) bool { return strings.EqualFold(m.Name, name) })
}

// Get returns a member's value, or nil.
func (o Object) Get(name string) jsontext.Value {
	if at := o.index(name); at >= 0 {
		return o[at].Value
	}
	return nil
}

// Set replaces a member in its place, or adds it at the end.
func (o *Object) Set(name string, value jsontext.Value) {
	if at := o.index(name); at >= 0 {
		(*o)[at] = Member{name, value}
	} else {
		*o = append(*o, Member{name, value})
	}
}

// UnmarshalJSONFrom reads an object. Where the decoder lets a name repeat, its last value takes its first place.
func (o *Object) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return errors.Join(err, ErrNotObject)
	}
	places := map[string]int{}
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
		if _, repeated := places[name]; !repeated {
			places[name], *o = len(*o), append(*o, Member{Name: name})
		}
		(*o)[places[name]].Value = value.Clone()
	}
	_, err := decoder.ReadToken()
	return err
}

// MarshalJSON writes each value as it is.
func (o Object) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for i, m := range o {
		if i > 0 {
			text = append(text, ',')
		}
		text, _ = jsontext.AppendQuote(text, m.Name) // it mends what is not UTF-8
		text = append(append(text, ':'), m.Value...)
	}
	return append(text, '}'), nil
}
