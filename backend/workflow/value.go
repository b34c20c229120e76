package workflow

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const maxIDLength = 64

// field is a key of a mapping, with its value.
type field struct {
	key   string
	line  int
	value *yaml.Node
}

// pairs yields a mapping's keys and values, and nothing for any other value.
func pairs(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
			if !yield(mapping.Content[i], mapping.Content[i+1]) {
				return
			}
		}
	}
}

func lookup(mapping *yaml.Node, name string) (field, bool) {
	for key, value := range pairs(mapping) {
		if key.Value == name && (!isNull(value) || isBlank(value)) {
			return field{name, key.Line, value}, true
		}
	}
	return field{}, false
}

func describe(value *yaml.Node) string {
	switch {
	case value.Kind == yaml.MappingNode:
		return "a mapping"
	case value.Kind == yaml.SequenceNode && len(value.Content) == 0:
		return "an empty list"
	case value.Kind == yaml.SequenceNode:
		return "a list"
	case strings.TrimSpace(value.Value) == "":
		return "empty"
	}
	return fmt.Sprintf("%.60q", value.Value)
}

func (r *reader) refuse(f field, wanted string) {
	if f.value.Tag != refusedTag {
		r.report(badValue.at(f.value.Line, f.key, describe(f.value), wanted))
	} else if r.borrowed == nil {
		r.tagged[f.value.Line] = r.node
	}
}

// entries yields a mapping whose keys are the author's own, such as node ids.
func (r *reader) entries(f field) iter.Seq[field] {
	return func(yield func(field) bool) {
		if f.value.Kind != yaml.MappingNode && !isNull(f.value) {
			r.refuse(f, "a mapping of keys to values")
		}
		for key, value := range pairs(f.value) {
			if !yield(field{key.Value, key.Line, value}) {
				return
			}
		}
	}
}

// fields yields the known keys of a mapping, and reports the rest. A key set to null counts as left out.
func (r *reader) fields(f field, what string, known []string) iter.Seq[field] {
	return func(yield func(field) bool) {
		for entry := range r.entries(f) {
			switch {
			case !slices.Contains(known, entry.key):
				r.report(unknownKey.at(entry.line, entry.key, what, r.didYouMean(entry.key, known), oneOf(known)))
			case isNull(entry.value) && !isBlank(entry.value):
			case !yield(entry):
				return
			}
		}
	}
}

// items are a list's values, or a single value that stands for a list of one.
func items(f field) []field {
	values := []*yaml.Node{f.value}
	if f.value.Kind == yaml.SequenceNode {
		values = f.value.Content
	}
	list := make([]field, len(values))
	for i, value := range values {
		list[i] = field{f.key, value.Line, value}
	}
	return list
}

func (r *reader) text(f field) string {
	if f.value.Kind != yaml.ScalarNode {
		r.refuse(f, "text, in quotes if it starts with a bracket or holds `: `")
	} else if strings.ContainsRune(f.value.Value, 0) {
		r.refuse(f, "text without a NUL character")
	}
	return strings.TrimSpace(f.value.Value)
}

// name is text for lists, titles and terminals.
func (r *reader) name(f field) string {
	name := r.text(f)
	if strings.ContainsFunc(name, unicode.IsControl) {
		r.refuse(f, "one line of text, without control characters")
	}
	return name
}

// filled is text that cannot be empty.
func (r *reader) filled(f field, wanted string) string {
	text := r.text(f)
	if text == "" && f.value.Kind == yaml.ScalarNode {
		r.refuse(f, wanted)
	}
	return text
}

func (r *reader) texts(f field, wanted string) []string {
	texts := []string{}
	for _, item := range items(f) {
		if text := r.filled(item, wanted); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func (r *reader) flag(f field, otherwise bool) bool {
	value, ok := parseBool(keyword(f.value))
	if !ok {
		r.refuse(f, "true or false")
		return otherwise
	}
	return value
}

func number(value *yaml.Node) (float64, bool) {
	number, err := strconv.ParseFloat(strings.ReplaceAll(value.Value, "_", ""), 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

func whole[T int | int64](r *reader, f field, least, most T) T {
	value, ok := number(f.value)
	if !ok || value != math.Trunc(value) || value < float64(least) || value > float64(most) {
		r.refuse(f, fmt.Sprintf("a whole number from %d to %d", least, most))
		return least
	}
	return T(value)
}

func (r *reader) duration(f field) time.Duration {
	text := strings.ReplaceAll(f.value.Value, " ", "")
	if _, bare := number(f.value); bare {
		text += "s"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		r.refuse(f, "a length of time, such as 90s, 15m or 48h")
		return 0
	}
	return duration
}

func keyword(value *yaml.Node) string { return strings.ToLower(strings.TrimSpace(value.Value)) }

// choice gives the first of the allowed words if the value is none of them.
func choice[T ~string](r *reader, f field, allowed ...T) T {
	if word := T(keyword(f.value)); slices.Contains(allowed, word) {
		return word
	}
	words := wordsOf(allowed)
	r.refuse(f, oneOf(words)+r.didYouMean(f.value.Value, words))
	return allowed[0]
}

// ValidID reports whether a name is safe as a file name and inside a path such as `sub/node[key]`.
func ValidID(id string) bool {
	unsafe := func(c rune) bool {
		return c != '_' && c != '-' && !unicode.IsLetter(c) && !unicode.IsDigit(c) && !unicode.IsMark(c)
	}
	return id != "" && id[0] != '-' && utf8.RuneCountInString(id) <= maxIDLength && !strings.ContainsFunc(id, unsafe)
}

func (r *reader) checkID(f field, what string) {
	if !ValidID(f.key) {
		r.report(badID.at(f.line, f.key, what))
	}
}
