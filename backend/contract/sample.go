package contract

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"baton/backend/workflow"
)

const (
	sampleTries  = 16
	sampleDepth  = 6      // below it, only what is required
	sampleValues = 10_000 // ends a schema that refers to itself without end
)

type object = map[string]any

// sampleFor returns a value for a JSON output. It tries a full one, then a bare one, then others
// with other choices, and returns the first that the schema accepts, or else the last.
func sampleFor(contract *workflow.Contract) any {
	var schema any = object{}
	if contract.Schema != nil {
		schema = contract.Schema.Document()
	}
	var value any
	for try := range sampleTries {
		s := sampler{root: schema, bare: try%2 == 1, choice: try / 2, left: sampleValues}
		value = s.value(schema, place{name: "output"})
		if fields, ok := value.(object); ok {
			for _, key := range contract.Sections {
				if _, present := fields[key]; !present {
					fields[key] = "placeholder"
				}
			}
		}
		if contract.Schema == nil || contract.Schema.Validate(value) == nil {
			break
		}
	}
	return value
}

// sampler makes up a value from the keywords of a JSON Schema.
type sampler struct {
	root   any
	bare   bool // leave out what is optional
	choice int  // which of several alternatives to take
	left   int
}

// place is where a value stands.
type place struct {
	name   string
	index  int // in the nearest list, so that its items differ
	inList bool
	depth  int
}

func (s *sampler) value(schema any, at place) any {
	if s.left--; s.left < 0 {
		return nil
	}
	rules := s.flatten(schema, at.depth)
	if constant, ok := rules["const"]; ok {
		return constant
	}
	if options := listOf(rules["enum"]); len(options) > 0 {
		return options[(at.index+s.choice)%len(options)]
	}
	if examples := listOf(rules["examples"]); len(examples) > 0 && !s.bare {
		return examples[at.index%len(examples)]
	}
	at.depth++
	switch kind := typeOf(rules, at.depth == 1); kind {
	case "object":
		return s.object(rules, at)
	case "array":
		return s.array(rules, at)
	case "integer", "number":
		return sampleNumber(rules, kind == "integer", at.index+s.choice)
	case "boolean":
		return s.choice%2 == 0
	case "null":
		return nil
	default:
		return sampleText(rules, at)
	}
}

// flatten returns a schema's keywords together with those that it takes in from other schemas.
func (s *sampler) flatten(schema any, depth int) object {
	own, _ := schema.(object)
	parts := slices.Clone(listOf(own["allOf"]))
	if ref, ok := own["$ref"].(string); ok {
		parts = append(parts, s.resolve(ref))
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if options := listOf(own[keyword]); len(options) > 0 {
			parts = append(parts, options[(s.choice+depth/sampleDepth)%len(options)])
		}
	}
	rules := object{}
	merge(rules, own)
	for _, part := range parts {
		if s.left--; s.left > 0 {
			merge(rules, s.flatten(part, depth))
		}
	}
	return rules
}

func merge(into, from object) {
	for keyword, rule := range from {
		switch have, present := into[keyword]; {
		case !present:
			into[keyword] = rule
		case keyword == "required":
			into[keyword] = slices.Concat(listOf(have), listOf(rule))
		case keyword == "properties":
			properties := maps.Clone(objectOf(have))
			for name, schema := range objectOf(rule) {
				properties[name] = object{"allOf": []any{properties[name], schema}}
			}
			into[keyword] = properties
		}
	}
}

// resolve follows a JSON pointer within the schema.
func (s *sampler) resolve(ref string) any {
	target := s.root
	pointer, _ := url.PathUnescape(ref)
	for _, step := range strings.Split(pointer, "/")[1:] {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(listOf(target)) {
			target = listOf(target)[i]
		} else {
			target = objectOf(target)[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)]
		}
	}
	return target
}

func typeOf(rules object, top bool) string {
	if kind, ok := rules["type"].(string); ok {
		return kind
	}
	if kinds := listOf(rules["type"]); len(kinds) > 0 {
		return fmt.Sprint(kinds[max(slices.IndexFunc(kinds, func(kind any) bool { return kind != "null" }), 0)])
	}
	switch {
	case rules["items"] != nil || rules["prefixItems"] != nil:
		return "array"
	case rules["minimum"] != nil || rules["maximum"] != nil:
		return "number"
	case top || rules["properties"] != nil || rules["required"] != nil:
		return "object"
	}
	return "string"
}

func (s *sampler) object(rules object, at place) object {
	properties, fields := objectOf(rules["properties"]), object{}
	add := func(name string) {
		schema, declared := properties[name]
		if !declared {
			schema = rules["additionalProperties"]
		}
		if _, done := fields[name]; !done && schema != false {
			at.name = name
			fields[name] = s.value(schema, at)
		}
	}
	for _, name := range listOf(rules["required"]) {
		add(fmt.Sprint(name))
	}
	least := count(rules, "minProperties", 0)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if !s.bare && at.depth < sampleDepth || len(fields) < least {
			add(name)
		}
	}
	for i := range least - len(fields) {
		add(fmt.Sprint("placeholder", i+1))
	}
	return fields
}

// array gives a list two items, so that a map over it has work to show. A list within an item stays
// as short as it may, because it often names other items, as an item's dependencies do.
func (s *sampler) array(rules object, at place) []any {
	leading, rest := listOf(rules["prefixItems"]), rules["items"]
	if tuple := listOf(rest); tuple != nil {
		leading, rest = tuple, rules["additionalItems"]
	}
	if contained, ok := rules["contains"]; ok && leading == nil {
		leading = []any{object{"allOf": []any{contained, rest}}}
	}
	length := max(count(rules, "minItems", 0), len(leading))
	if !s.bare && !at.inList && leading == nil {
		length = max(length, 2)
	}
	items := make([]any, min(length, count(rules, "maxItems", length)))
	at.inList = true
	for at.index = range items {
		schema := rest
		if at.index < len(leading) {
			schema = leading[at.index]
		}
		items[at.index] = s.value(schema, at)
	}
	return items
}

func count(rules object, keyword string, otherwise int) int {
	if value, ok := rules[keyword].(float64); ok {
		return int(min(value, sampleValues))
	}
	return otherwise
}

func listOf(value any) []any {
	list, _ := value.([]any)
	return list
}

func objectOf(value any) object {
	fields, _ := value.(object)
	return fields
}
