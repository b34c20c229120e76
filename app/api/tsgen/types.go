package main

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
)

// declarations holds the TypeScript interfaces, by name.
type declarations map[string]declaration

type declaration struct {
	source reflect.Type
	fields string
}

// of returns the TypeScript type of what encoding/json makes of t, declaring the structs in it.
func (d declarations) of(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return d.of(t.Elem()) + " | null"
	case kind == reflect.String || t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return "string"
	case t == reflect.TypeFor[json.RawMessage]():
		return "unknown"
	case kind == reflect.Bool:
		return "boolean"
	case kind >= reflect.Int && kind <= reflect.Float64:
		return "number"
	case kind == reflect.Slice:
		return strings.TrimSuffix(d.of(t.Elem()), " | null") + "[]"
	case kind == reflect.Map:
		return "Record<string, " + d.of(t.Elem()) + ">"
	case kind == reflect.Struct:
		return d.declare(t)
	default:
		return "unknown"
	}
}

// declare names a struct for its package too, as in AgentEvent, unless it is of the common vocabulary.
func (d declarations) declare(t reflect.Type) string {
	name := t.Name()
	if pkg := path.Base(t.PkgPath()); pkg != "service" && pkg != "workflow" && !strings.EqualFold(pkg, name) {
		name = strings.ToUpper(pkg[:1]) + pkg[1:] + name
	}
	switch earlier := d[name].source; earlier {
	case t:
	case nil:
		d[name] = declaration{source: t} // a struct may refer to itself
		d[name] = declaration{t, d.fields(t)}
	default:
		panic(fmt.Sprintf("%v and %v would both be %s in TypeScript; rename one", earlier, t, name))
	}
	return name
}

func (d declarations) fields(t reflect.Type) string {
	var out strings.Builder
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "-" || !field.IsExported():
		case name == "" && field.Anonymous:
			out.WriteString(d.fields(field.Type))
		case strings.Contains(options, "omit"):
			fmt.Fprintf(&out, "  %s?: %s;\n", cmp.Or(name, field.Name), strings.TrimSuffix(d.of(field.Type), " | null"))
		default:
			fmt.Fprintf(&out, "  %s: %s;\n", cmp.Or(name, field.Name), d.of(field.Type))
		}
	}
	return out.String()
}

func (d declarations) String() string {
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(d)) {
		fmt.Fprintf(&out, "\nexport interface %s {\n%s}\n", name, d[name].fields)
	}
	return out.String()
}
