package workflow

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const (
	schemaURL = "baton:///schema"
	// maxFaults keeps the complaint about a long list of bad items short enough to hand back to an agent.
	maxFaults = 10
)

// Schema is a compiled JSON Schema. It refers to nothing outside itself.
type Schema struct {
	text     string
	compiled *jsonschema.Schema
}

// NewSchema compiles a JSON Schema from its JSON text.
func NewSchema(text string) (*Schema, error) {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(schemaURL, document); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(schemaURL)
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, fmt.Errorf("it refers to %s, and Baton loads nothing from outside; put that part under $defs", strings.TrimPrefix(outside.URL, "baton:///"))
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return nil, readable(invalid.Err)
	}
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), schemaURL, ""))
	}
	return &Schema{text, compiled}, nil
}

// JSON returns the schema as compact JSON.
func (s *Schema) JSON() string { return s.text }

// Document returns the schema as encoding/json decodes it. The caller may change it.
func (s *Schema) Document() any {
	var document any
	_ = json.Unmarshal([]byte(s.text), &document) // NewSchema has decoded it before
	return document
}

// Validate checks a decoded JSON value. Its error says where each fault is.
func (s *Schema) Validate(value any) error { return readable(s.compiled.Validate(value)) }

// readable flattens the validator's tree of causes to one line, in a stable order.
func readable(err error) error {
	root, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	var faults []string
	printer := message.NewPrinter(language.English)
	var collect func(*jsonschema.ValidationError)
	collect = func(fault *jsonschema.ValidationError) {
		for _, cause := range fault.Causes {
			collect(cause)
		}
		if len(fault.Causes) > 0 {
			return
		}
		text := fault.ErrorKind.LocalizedString(printer)
		if len(fault.InstanceLocation) > 0 {
			text = "at /" + strings.Join(fault.InstanceLocation, "/") + ": " + text
		}
		faults = append(faults, text)
	}
	collect(root)
	slices.Sort(faults)
	if faults = slices.Compact(faults); len(faults) > maxFaults {
		faults = append(faults[:maxFaults], fmt.Sprintf("and %d more", len(faults)-maxFaults))
	}
	return errors.New(strings.Join(faults, "; "))
}
