package rest

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"baton/backend/compat/dshevents"
	"baton/backend/compat/dshworkflow"
)

type object = map[string]any

// openAPI describes the routes from the very types that they read and write.
func (s *server) openAPI(*http.Request, none) (object, error) {
	definition, err := jsonschema.For[dshworkflow.Definition](&jsonschema.ForOptions{TypeSchemas: anyJSON()})
	if err != nil {
		return nil, err
	}
	d := &description{types: anyJSON(), schemas: object{"Definition": lenient(definition)}}
	d.types[reflect.TypeFor[Definition]()] = reference("Definition")
	paths := map[string]object{}
	for _, route := range s.routes() {
		method, target, _ := strings.Cut(route.pattern, " ")
		path, query, _ := strings.Cut(target, "?")
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(method)] = d.operation(route, path, query)
	}
	return object{
		"openapi": "3.1.0", "paths": paths, "security": []object{{"token": []string{}}},
		"info":       object{"title": "Baton", "version": "1", "description": "The HTTP API of dsh-workflow, as `baton serve` answers it."},
		"components": object{"schemas": d.schemas, "securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}},
	}, d.err
}

// description gathers the schemas that operations refer to.
type description struct {
	types   map[reflect.Type]*jsonschema.Schema
	schemas object
	err     error
}

func anyJSON() map[reflect.Type]*jsonschema.Schema {
	return map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage](): {Types: []string{"null", "boolean", "number", "string", "array", "object"}},
		reflect.TypeFor[json.Number]():     {Types: []string{"integer", "string"}},
	}
}

func reference(name string) *jsonschema.Schema {
	return &jsonschema.Schema{Ref: "#/components/schemas/" + name}
}

// lenient lets a schema take any fields, or none, as a definition does.
func lenient(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema.Required = nil; schema.Properties != nil {
		schema.AdditionalProperties = nil
	}
	for _, property := range schema.Properties {
		lenient(property)
	}
	if schema.Items != nil {
		lenient(schema.Items)
	}
	return schema
}

func (d *description) content(mediaType string, t reflect.Type) object {
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: d.types})
	if err != nil {
		d.err = err
	} else if t.Kind() == reflect.Struct && schema.Ref == "" {
		d.schemas[t.Name()], schema = schema, reference(t.Name())
	}
	return object{mediaType: object{"schema": schema}}
}

func (d *description) operation(route route, path, query string) object {
	const asJSON = "application/json"
	parameters, mediaType := []object{}, asJSON
	parameter := func(name, in string) {
		parameters = append(parameters, object{"name": name, "in": in, "required": in == "path", "schema": object{"type": "string"}})
	}
	if strings.Contains(path, "{id}") {
		parameter("id", "path")
	}
	for name := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		parameter(name, "query")
	}
	if route.out == reflect.TypeFor[dshevents.Event]() {
		mediaType = "text/event-stream"
		parameter("Last-Event-ID", "header")
	}
	responses := object{"200": object{"description": "OK", "content": d.content(mediaType, route.out)}}
	for _, status := range append([]int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusInternalServerError}, route.fails...) {
		responses[strconv.Itoa(status)] = object{"description": http.StatusText(status), "content": d.content(asJSON, reflect.TypeFor[Failure]())}
	}
	responses["401"] = object{"description": "The token is missing or wrong"}
	responses["403"] = object{"description": "The Host is not this machine, or the Origin is another site"}
	op := object{"operationId": route.name, "summary": route.summary, "parameters": parameters, "responses": responses}
	if route.in != reflect.TypeFor[none]() {
		op["requestBody"] = object{"content": d.content(asJSON, route.in)}
	}
	return op
}
