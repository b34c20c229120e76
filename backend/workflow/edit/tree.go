package edit

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"baton/backend/workflow"
)

const (
	stringTag = "!!str"
	nullTag   = "!!null"
	mergeKey  = "<<"
)

// shape is how a value lies in the text.
type shape int

const (
	unwritten shape = iota // an edit made it, and the printer chooses
	blank                  // nothing follows the colon
	inline                 // a plain or quoted scalar, an alias, or a collection in brackets
	literal                // a scalar under | or >
	block                  // a collection laid out by indentation
)

// value is a scalar, an alias, a mapping or a list, with every character that it was written with.
type value struct {
	kind      yaml.Kind
	text, tag string // of a scalar; an alias's text is its anchor
	target    *value // of an alias
	entries   []*entry

	shape  shape
	raw    string // a scalar as it is written; if it is unwritten, the one that it replaces
	indent int    // of a block's entries
	close  string // the blanks and comments before a closing bracket
	roomy  bool   // an unwritten mapping that will grow, and so is better off as a block
}

// entry is a key of a mapping with its value, or an item of a list.
type entry struct {
	key   *value // nil in a list
	value *value
	gone  bool // it stays in its place, as the comments above it do

	was    shape  // of the value that it was written with
	before string // whole lines of comments in a block; blanks and comments in brackets
	mark   string // the colon or the dash
	gap    string // from there to the value: blanks, comments, an anchor, a tag
	after  string // the rest of the line in a block; what precedes the comma in brackets
	comma  bool
	note   string // in brackets, a comment on the rest of the line
}

func text(s string) *value { return &value{kind: yaml.ScalarNode, tag: stringTag, text: s} }
func mapping() *value      { return &value{kind: yaml.MappingNode} }
func list() *value         { return &value{kind: yaml.SequenceNode} }

func point(p workflow.Point) *value {
	number := func(n float64) *value {
		return &value{kind: yaml.ScalarNode, tag: "!!float", text: strconv.FormatFloat(n, 'f', -1, 64)}
	}
	return mapping().with("x", number(p.X)).with("y", number(p.Y))
}

func (v *value) with(key string, child *value) *value {
	v.entries = append(v.entries, &entry{key: text(key), value: child})
	return v
}

func (v *value) resolved() *value {
	if v != nil && v.target != nil {
		return v.target
	}
	return v
}

func (v *value) is(kind yaml.Kind) bool { return v != nil && v.resolved().kind == kind }

// live yields the entries that have not been removed.
func (v *value) live() iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		if v == nil {
			return
		}
		for _, e := range v.resolved().entries {
			if !e.gone && !yield(e) {
				return
			}
		}
	}
}

func (v *value) empty() bool {
	for range v.live() {
		return false
	}
	return true
}

// own finds a key that is written in the mapping itself.
func (v *value) own(key string) *entry {
	if v.is(yaml.MappingNode) {
		for _, e := range v.resolved().entries {
			if e.key.text == key && !e.gone {
				return e
			}
		}
	}
	return nil
}

// merged lists the mappings that `<<` takes in.
func (v *value) merged() (others []*value) {
	e := v.own(mergeKey)
	if e == nil {
		return nil
	}
	if !e.value.is(yaml.SequenceNode) {
		return []*value{e.value}
	}
	for item := range e.value.live() {
		others = append(others, item.value)
	}
	return others
}

// get returns a key's value, its own or a merged one, or nil.
func (v *value) get(key string) *value {
	if e := v.own(key); e != nil {
		return e.value.resolved()
	}
	for _, other := range v.merged() {
		if found := other.get(key); found != nil {
			return found
		}
	}
	return nil
}

func (v *value) word(key string) string {
	if found := v.get(key); found != nil {
		return strings.TrimSpace(found.text)
	}
	return ""
}

// plain returns an unwritten copy, with aliases and merges written out.
func (v *value) plain() *value {
	v = v.resolved()
	copied := &value{kind: v.kind, text: v.text, tag: v.tag}
	for e := range v.live() {
		if e.key == nil {
			copied.entries = append(copied.entries, &entry{value: e.value.plain()})
		} else if e.key.text != mergeKey {
			copied.with(e.key.text, e.value.plain())
		}
	}
	for _, other := range v.merged() {
		for e := range other.plain().live() {
			if e.key != nil && copied.own(e.key.text) == nil {
				copied.entries = append(copied.entries, e)
			}
		}
	}
	return copied
}

// same compares what two values mean. Either may be nil.
func same(a, b *value) bool {
	a, b = a.resolved(), b.resolved()
	switch {
	case a == nil || b == nil || a.kind != b.kind:
		return a == b
	case a.kind == yaml.ScalarNode:
		return a.text == b.text && (a.tag == stringTag) == (b.tag == stringTag)
	}
	x, y := slices.Collect(a.live()), slices.Collect(b.live())
	if slices.EqualFunc(x, y, func(e, f *entry) bool { return (e.key == nil || e.key.text == f.key.text) && same(e.value, f.value) }) {
		return true
	}
	if a.kind == yaml.SequenceNode {
		return false
	}
	x, y = a.plain().entries, b.plain().entries
	return len(x) == len(y) && !slices.ContainsFunc(x, func(e *entry) bool { return !same(e.value, b.get(e.key.text)) })
}

// detach lets an alias be changed without changing its anchor.
func (v *value) detach() {
	if alias := *v; v.is(yaml.MappingNode) && v.target != nil {
		*v = *mapping().with(mergeKey, &alias)
	} else if v.target != nil {
		*v = *v.plain()
	}
}

// rescue writes out the aliases whose anchors have been removed. Kept collects the values met so far.
func (v *value) rescue(kept map[*value]bool) {
	orphaned := func(alias *value) bool { return alias.target != nil && !kept[alias.target] }
	if orphaned(v) {
		*v = *v.plain()
	}
	if kept[v] = true; v.target != nil {
		return
	}
	if slices.ContainsFunc(v.merged(), orphaned) {
		whole := v.plain()
		v.own(mergeKey).gone = true
		v.assign(whole)
	}
	for e := range v.live() {
		e.value.rescue(kept)
	}
}

// child returns the collection under a key, ready to be changed. It replaces any other kind of value.
func (v *value) child(key string, kind yaml.Kind) *value {
	v.detach()
	e := v.own(key)
	if e == nil {
		fresh := &value{kind: kind}
		if inherited := v.get(key); inherited.is(kind) {
			fresh = inherited.plain()
		}
		v.with(key, fresh)
		return fresh
	}
	if e.value.detach(); e.value.kind != kind {
		*e.value = value{kind: kind}
	}
	return e.value
}

func (v *value) set(key string, wanted *value) {
	if same(v.get(key), wanted) {
		return
	}
	v.detach()
	if e := v.own(key); e != nil {
		e.value.assign(wanted)
	} else {
		v.with(key, wanted)
	}
}

// unset removes a key. One that `<<` brings in is overridden by null, which counts as left out.
func (v *value) unset(key string) {
	if v.get(key) == nil {
		return
	}
	v.detach()
	if slices.ContainsFunc(v.merged(), func(other *value) bool { return other.get(key) != nil }) {
		v.set(key, &value{kind: yaml.ScalarNode, tag: nullTag, text: "null"})
		return
	}
	for e := v.own(key); e != nil; e = v.own(key) {
		e.gone = true
	}
}

// assign makes a value mean the same as an unwritten one, and keeps all of its text that it can.
func (v *value) assign(wanted *value) {
	switch {
	case same(v, wanted):
	case v.kind != wanted.kind:
		*v = *wanted
	case v.kind == yaml.MappingNode:
		for e := range v.plain().live() {
			if wanted.own(e.key.text) == nil {
				v.unset(e.key.text)
			}
		}
		for e := range wanted.live() {
			v.set(e.key.text, e.value)
		}
	case v.kind == yaml.SequenceNode:
		v.assignItems(slices.Collect(wanted.live()))
	case wanted.tag != stringTag || !v.retouch(wanted.text):
		*v = value{kind: yaml.ScalarNode, text: wanted.text, tag: wanted.tag, raw: v.raw}
	}
}

// assignItems leaves the items that are still wanted where they are.
func (v *value) assignItems(wanted []*entry) {
	left := len(slices.Collect(v.live()))
	var items []*entry
	for _, e := range v.entries {
		if !e.gone {
			for len(wanted) > left && !same(e.value, wanted[0].value) {
				items, wanted = append(items, wanted[0]), wanted[1:]
			}
			if e.gone = len(wanted) == 0 || len(wanted) < left && !same(e.value, wanted[0].value); !e.gone {
				e.value.assign(wanted[0].value)
				wanted = wanted[1:]
			}
			left--
		}
		items = append(items, e)
	}
	v.entries = slices.Concat(items, wanted)
}

// rename changes a key, and keeps its quotes.
func (e *entry) rename(key string) {
	if e.key.text != key {
		e.key = &value{kind: yaml.ScalarNode, tag: stringTag, text: key, raw: e.key.raw}
	}
}

// matches reports whether the parser read a printed value as it was meant. Blanks round a text
// do not count, as no reader of a workflow keeps them.
func (v *value) matches(n *yaml.Node) bool {
	if v.kind != n.Kind || strings.TrimSpace(v.text) != strings.TrimSpace(n.Value) {
		return false
	}
	rest := n.Content
	for _, e := range v.entries {
		for _, part := range []*value{e.key, e.value} {
			if part == nil || e.gone {
				continue
			}
			if len(rest) == 0 || !part.matches(rest[0]) && (part != e.key || !part.is(yaml.ScalarNode) || !strings.EqualFold(part.text, rest[0].Value)) {
				return false
			}
			rest = rest[1:]
		}
	}
	return len(rest) == 0
}
