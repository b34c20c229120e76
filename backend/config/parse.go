package config

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"baton/backend/workflow"
)

// file is config.yaml as it was read.
type file struct {
	text     string
	document yaml.Node // zero if the text holds only comments
	config   Config
	lines    map[string]int // by dotted key
	problems []Problem
}

func parse(text string) *file {
	f := &file{text: text, config: Defaults(), lines: map[string]int{}}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&f.document)
	for err == nil {
		var further yaml.Node
		if err = decoder.Decode(&further); err == nil && further.Content[0].ShortTag() != "!!null" {
			f.refuse(0, "the file holds several YAML documents; remove the --- between them")
			return f
		}
	}
	if !errors.Is(err, io.EOF) {
		f.refuse(0, "%s; %s", strings.TrimPrefix(err.Error(), "yaml: "), syntaxRemedy(text))
		return f
	}
	if workflow.Weigh(&f.document, maxWeight) > maxWeight {
		f.refuse(0, "with its aliases written out, the file has more than %d MiB; use fewer aliases", maxWeight>>20)
		return f
	}
	for _, root := range f.document.Content {
		f.decode(root, "", reflect.ValueOf(&f.config).Elem())
	}
	for name, agent := range f.config.Agents {
		agent.Kind = strings.ToLower(agent.Kind)
		f.config.Agents[name] = agent
	}
	if len(f.problems) == 0 {
		f.problems = f.config.check(f.lines)
	}
	return f
}

// syntaxRemedy names the likely cause of a syntax error, as the commonest ones cannot be seen.
func syntaxRemedy(text string) string {
	switch {
	case strings.Contains(text, "```"):
		return "remove the ``` lines around the settings"
	case strings.Contains(text, "\n\t"):
		return "indent with spaces, not tabs"
	case strings.ContainsAny(text, "\u00a0\u3000："):
		return "the file holds a non-breaking or full-width space or colon; type plain ones"
	}
	return "check the indentation, quotes and brackets there"
}

func (f *file) refuse(line int, format string, args ...any) {
	f.problems = append(f.problems, Problem{line, fmt.Sprintf(format, args...)})
}

// decode sets target from a node. Unlike the library's own decoding it names the key of every
// fault, and suggests the key that was meant.
func (f *file) decode(node *yaml.Node, key string, target reflect.Value) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	switch kind := target.Kind(); {
	case node.ShortTag() == "!!null":
	case kind == reflect.Struct || kind == reflect.Map:
		f.decodeMapping(node, key, target)
	case target.CanInt() && node.ShortTag() != "!!int" || node.Decode(target.Addr().Interface()) != nil:
		f.refuse(node.Line, "%s must be %s", key, shapeOf(kind))
	}
}

func shapeOf(kind reflect.Kind) string {
	switch kind {
	case reflect.Int, reflect.Int64:
		return "a whole number without quotes or a unit, such as 600"
	case reflect.Float64:
		return "a number without quotes or a unit, such as 0.28"
	case reflect.Slice:
		return "a list of words, such as [qwen, --acp]"
	default:
		return "text"
	}
}

func (f *file) decodeMapping(node *yaml.Node, parent string, target reflect.Value) {
	if node.Kind != yaml.MappingNode {
		if parent == "" {
			parent = "the file"
		}
		f.refuse(node.Line, "%s must hold lines of the form key: value", parent)
		return
	}
	if target.Kind() == reflect.Map && target.IsNil() {
		target.Set(reflect.MakeMap(target.Type()))
	}
	seen := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		if target.Kind() == reflect.Struct && pair[0].Kind == yaml.ScalarNode {
			pair[0].Value = strings.ToLower(pair[0].Value) // in the document too, where Save looks for it
		}
		name, line := pair[0].Value, pair[0].Line
		key := strings.TrimPrefix(parent+"."+name, ".")
		if first, twice := seen[name]; twice {
			f.refuse(line, "%s is already set on line %d; remove one of them", key, first)
			continue
		}
		seen[name], f.lines[key] = line, line
		if target.Kind() == reflect.Map {
			entry := reflect.New(target.Type().Elem()).Elem()
			f.decode(pair[1], key, entry)
			target.SetMapIndex(reflect.ValueOf(name), entry)
			continue
		}
		known := keysOf(target.Type())
		if at := slices.Index(known, name); at >= 0 {
			f.decode(pair[1], key, target.Field(at))
		} else {
			f.refuse(line, "unknown key %q; %s", key, hint(name, known))
		}
	}
}

func keysOf(structure reflect.Type) []string {
	keys := make([]string, structure.NumField())
	for i := range keys {
		keys[i], _, _ = strings.Cut(structure.Field(i).Tag.Get("yaml"), ",")
	}
	return keys
}

func hint(word string, known []string) string {
	if meant := workflow.Suggest(word, known); meant != "" {
		return fmt.Sprintf("did you mean %q?", meant)
	}
	return "use one of: " + strings.Join(known, ", ")
}
