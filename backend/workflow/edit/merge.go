package edit

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"go.yaml.in/yaml/v3"
)

// Merge joins two changes of one file. It reports false if both changed the same value, or if
// anything that either wrote would be lost.
//
// What the result must mean is settled value by value. It is then written by merging lines or,
// where both changed one line, by changing values in the version whose comments have changed.
func Merge(base, ours, theirs []byte) ([]byte, bool) {
	switch {
	case bytes.Equal(base, ours) || bytes.Equal(ours, theirs):
		return theirs, true
	case bytes.Equal(base, theirs):
		return ours, true
	}
	var sides [3]*document
	for i, file := range [][]byte{base, ours, theirs} {
		var err error
		if sides[i], err = read(file); err != nil {
			return nil, false
		}
	}
	meant, ok := merger{}.values(sides[0].root.plain(), sides[1].root.plain(), sides[2].root.plain(), "")
	if !ok {
		return nil, false
	}
	if file, ok := mergeLines(base, ours, theirs); ok {
		if d, err := read(file); err == nil && same(d.root, meant) {
			return file, true
		}
	}
	kept, other := sides[2], sides[1]
	if !slices.Equal(other.comments, sides[0].comments) {
		kept, other = other, kept
	}
	if !slices.Equal(other.comments, sides[0].comments) {
		return nil, false
	}
	kept.root.assign(meant)
	file, err := kept.bytes()
	return file, err == nil
}

// Carry makes in a file the change that turned before into after, both of which are sketches of that
// file that leave things out. What they agree on stays as the file has it; elsewhere, after wins.
func Carry(file, before, after []byte) ([]byte, error) {
	d, err := read(file)
	was, errWas := read(before)
	now, errNow := read(after)
	if err = errors.Join(err, errWas, errNow); err != nil {
		return nil, err
	}
	meant, _ := merger{theirsWin: true}.values(was.root.plain(), d.root.plain(), now.root.plain(), "")
	d.root.assign(meant)
	return d.bytes()
}

type merger struct{ theirsWin bool }

// values gives nil for a value that is removed. Edges are paired by name, and other lists are one value.
func (m merger) values(base, ours, theirs *value, path string) (*value, bool) {
	switch {
	case same(base, ours) || same(ours, theirs):
		return theirs, true
	case same(base, theirs):
		return ours, true
	case path == ".edges" && ours.is(yaml.SequenceNode) && theirs.is(yaml.SequenceNode):
		merged, ok := m.keys(byName(base), byName(ours), byName(theirs), path)
		for e := range merged.live() {
			merged.kind, e.key = yaml.SequenceNode, nil
		}
		if ok && merged.empty() {
			merged = list()
		}
		// Order decides which edge `routing: condition` takes, and the result has their order.
		return merged, ok && (m.theirsWin || inOrderOf(byName(base), byName(ours)))
	case ours.is(yaml.MappingNode) && theirs.is(yaml.MappingNode) && (base.is(yaml.MappingNode) || base == nil && (m.theirsWin || path == ".layout")):
		return m.keys(base, ours, theirs, path)
	case m.theirsWin && theirs == nil && ours.is(yaml.MappingNode) && strings.HasSuffix(path, ".contract"):
		return m.keys(base, ours, mapping(), path) // only the terms that they knew of are gone
	}
	return theirs, m.theirsWin
}

func (m merger) keys(base, ours, theirs *value, path string) (*value, bool) {
	merged, seen := mapping(), map[string]bool{}
	for _, e := range slices.Concat(theirs.entries, ours.entries) {
		key := e.key.text
		if seen[key] {
			continue
		}
		seen[key] = true
		child, ok := m.values(base.get(key), ours.get(key), theirs.get(key), path+"."+key)
		if !ok {
			return nil, false
		}
		if child != nil {
			merged.with(key, child)
		}
	}
	return merged, true
}

func byName(edges *value) *value {
	named := mapping()
	for name, edge := range edgesOf(mapping().with("edges", edges)) {
		named.with(name, edge.value)
	}
	return named
}

// inOrderOf reports whether the keys that a mapping shares with an earlier one are still in its order.
func inOrderOf(earlier, later *value) bool {
	places := map[string]int{}
	for i, e := range earlier.entries {
		places[e.key.text] = i
	}
	var order []int
	for _, e := range later.entries {
		if place, ok := places[e.key.text]; ok {
			order = append(order, place)
		}
	}
	return slices.IsSorted(order)
}

func mergeLines(base, ours, theirs []byte) ([]byte, bool) {
	was, _ := decode(base)
	mine, _ := decode(ours)
	other, encoding := decode(theirs)
	edits := slices.Concat(udiff.Lines(was, other), udiff.Lines(was, mine))
	slices.SortStableFunc(edits, func(a, b udiff.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	merged, err := udiff.Apply(was, slices.Compact(edits)) // it refuses edits that overlap
	if err != nil {
		return nil, false
	}
	file, err := encoding.NewEncoder().Bytes([]byte(merged))
	return file, err == nil
}
