package edit

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"baton/backend/workflow"
)

// edgesOf yields a workflow's edges by name.
func edgesOf(root *value) iter.Seq2[string, *entry] {
	return func(yield func(string, *entry) bool) {
		namer := workflow.EdgeNamer{}
		for edge := range root.get("edges").live() {
			if edge.key == nil && !yield(namer.Next(edge.value.word("from"), edge.value.word("to")), edge) {
				return
			}
		}
	}
}

// edge finds an edge by the name that it had before the batch, so that removing one of two parallel
// edges does not change what the other is called, or else by the name that it has now.
func (e *editor) edge(name string) (*entry, error) {
	if name == "" {
		return nil, errMissing
	}
	for edge := range e.root.get("edges").live() {
		if e.names[edge] == name {
			return edge, nil
		}
	}
	var names []string
	for known, edge := range edgesOf(e.root) {
		if names = append(names, known); known == name {
			return edge, nil
		}
	}
	return nil, notFound("edge", name, names)
}

func (e *editor) putEdge(keys *value) *entry {
	edges, added := e.section("edges"), &entry{value: keys}
	edges.entries = append(edges.entries, added)
	return added
}

func (e *editor) addEdge(op Op) error {
	for _, id := range []string{op.From, op.To} {
		if _, err := e.node(id); err != nil {
			return err
		}
	}
	more, err := keysOf(op)
	if err != nil {
		return err
	}
	keys := mapping().with("from", text(op.From)).with("to", text(op.To))
	for key := range more.live() {
		if keys.own(key.key.text) == nil {
			keys.entries = append(keys.entries, key)
		}
	}
	for edge := range e.root.get("edges").live() {
		if edge.value.word("from") == op.From && same(edge.value, keys) {
			return fmt.Errorf("there is already such an edge from %s to %s", op.From, op.To)
		}
	}
	e.putEdge(keys)
	return nil
}

func (e *editor) removeEdge(op Op) error {
	edge, err := e.edge(op.Edge)
	if err == nil {
		e.drop(edge)
	}
	return err
}

func (e *editor) drop(edge *entry) {
	edge.gone = true
	e.setBends(edge, list())
}

// insertNode leads an edge to a node, and a new edge on from there. The first keeps the condition,
// and the second the bound, as it is the one that now closes the loop.
func (e *editor) insertNode(op Op) error {
	if _, err := e.node(op.Node); err != nil {
		return err
	}
	edge, err := e.edge(op.Edge)
	if err != nil {
		return err
	}
	first := edge.value
	if first.word("from") == op.Node || first.word("to") == op.Node || first.get("to") == nil {
		return errors.New("the edge must join two other nodes")
	}
	second := mapping().with("from", text(op.Node)).with("to", first.get("to").plain())
	if bound := first.get("max_iterations"); bound != nil {
		second.with("max_iterations", bound.plain())
		first.unset("max_iterations")
	}
	first.set("to", text(op.Node))
	e.setBends(edge, list())
	edges := e.section("edges")
	edges.entries = slices.Insert(edges.entries, slices.Index(edges.entries, edge)+1, &entry{value: second})
	return nil
}

func (e *editor) bend(op Op) error {
	edge, err := e.edge(op.Edge)
	if err != nil {
		return err
	}
	points := list()
	for _, at := range op.Points {
		points.entries = append(points.entries, &entry{value: point(at)})
	}
	e.setBends(edge, points)
	return nil
}

// findBends ties bend points to their edges, whose names may change. Apply names them afresh at its end.
func (e *editor) findBends() {
	byName := map[string]*entry{}
	for held := range e.root.get("layout").live() {
		if held.key != nil {
			byName[held.key.text] = held
		}
	}
	for name, edge := range edgesOf(e.root) {
		e.names[edge], e.bends[edge] = name, byName[name]
	}
}

func (e *editor) setBends(edge *entry, points *value) {
	switch held := e.bends[edge]; {
	case held != nil && points.empty():
		held.gone, e.bends[edge] = true, nil
	case held != nil:
		held.value.assign(points)
	case !points.empty():
		layout := e.section("layout").with(workflow.EdgeArrow, points)
		e.bends[edge] = layout.entries[len(layout.entries)-1]
	}
}

func pointOf(v *value) (at workflow.Point, ok bool) {
	x, badX := strconv.ParseFloat(v.word("x"), 64)
	y, badY := strconv.ParseFloat(v.word("y"), 64)
	return workflow.Point{X: x, Y: y}, v.is(yaml.MappingNode) && badX == nil && badY == nil && !math.IsNaN(x+y) && !math.IsInf(x+y, 0)
}

// shiftTo returns what moves a fragment's points so that the top left corner of its nodes is at a place.
func shiftTo(place *workflow.Point, fragment *value) func(workflow.Point) *value {
	if place == nil {
		return point
	}
	corner := workflow.Point{X: math.Inf(1), Y: math.Inf(1)}
	for node := range fragment.get("nodes").live() {
		if at, ok := pointOf(fragment.get("layout").get(node.key.text)); ok {
			corner = workflow.Point{X: min(corner.X, at.X), Y: min(corner.Y, at.Y)}
		}
	}
	if math.IsInf(corner.X, 0) {
		return point
	}
	return func(at workflow.Point) *value {
		return point(workflow.Point{X: at.X - corner.X + place.X, Y: at.Y - corner.Y + place.Y})
	}
}
