package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"baton/backend/workflow"
)

// MaxItems is the longest list that a map runs over.
const MaxItems = 10_000

// fanOut is one visit of a map.
type fanOut struct {
	items     []*node
	unsettled int
	slots     pool
}

// item is what makes a node one item of a map.
type item struct {
	owner     *visit
	key       string
	value     workflow.Artifact
	after     []*node
	followers []*node
}

func (s *State) beginMap(v *visit) {
	items, err := s.listItems(v)
	if err != nil {
		r := s.judge(v.node, KindTrouble, fmt.Sprintf("The map %s cannot start: %v", v.node.path, err))
		r.edit = func(d Decided) { s.supply(v, d) }
		s.hold(v, r, nil)
		return
	}
	v.fanOut = &fanOut{items: items, unsettled: len(items), slots: pool{free: v.node.def.Concurrency}}
	s.move(v.node, Running)
	for _, n := range items {
		s.consider(n)
	}
	if len(items) == 0 {
		s.endMap(v)
	}
}

func (s *State) listItems(v *visit) ([]*node, error) {
	def, scope := v.node.def, s.scopeBefore(v)
	values, err := evalList(def.Over, scope)
	if err != nil {
		return nil, err
	}
	if len(values) > MaxItems {
		return nil, fmt.Errorf("its list has %d items, and the limit is %d", len(values), MaxItems)
	}
	items, byKey := make([]*node, len(values)), make(map[string]*node, len(values))
	for i, value := range values {
		scope.Item = value
		key, err := itemKey(def.Key, scope, i)
		if err != nil {
			return nil, err
		}
		if byKey[key] != nil {
			return nil, fmt.Errorf("two of its items have the key %q", key)
		}
		artifact, err := encode("item", value)
		if err != nil {
			return nil, fmt.Errorf("its item %q is not JSON: %w", key, err)
		}
		items[i] = &node{
			def: def.Each, path: v.node.path + "[" + key + "]", frame: v.node.frame, status: Pending,
			item: &item{owner: v, key: key, value: artifact},
		}
		if byKey[key] = items[i]; def.InOrder && i > 0 {
			items[i].follow(items[i-1])
		}
	}
	for i := 0; i < len(items) && def.After != nil; i++ {
		scope.Item = values[i]
		if err := items[i].link(def.After, scope, byKey); err != nil {
			return nil, err
		}
	}
	if def.After != nil {
		err = checkOrder(items)
	}
	if err == nil && def.Writes != nil {
		err = orderByPaths(def, scope, items, values)
	}
	return items, err
}

// soleSource is what `output` means to a map's list: the result before it or, in an item, that item.
func (v *visit) soleSource() *workflow.Result {
	if it := v.node.item; it != nil {
		output := it.value
		output.Name = workflow.OutputName
		return &workflow.Result{Artifacts: []workflow.Artifact{output}}
	}
	return v.node.frame.result(v.node.sources()[0])
}

func evalList(expr *workflow.Expr, scope workflow.Scope) ([]any, error) {
	value, err := expr.Eval(scope)
	if err != nil {
		return nil, err
	}
	if text, ok := value.(string); ok { // such as what a check printed
		value = workflow.Artifact{Kind: workflow.KindJSON, Text: text}.Value()
	}
	list, ok := asList(value)
	if !ok {
		return nil, fmt.Errorf("%s does not give a list", expr)
	}
	return list, nil
}

func asList(value any) ([]any, bool) {
	slice := reflect.ValueOf(value)
	if slice.Kind() != reflect.Slice {
		return nil, false
	}
	list := make([]any, slice.Len())
	for i := range list {
		list[i] = slice.Index(i).Interface()
	}
	return list, true
}

// oneOrMany takes a single value for a list of one.
func oneOrMany(value any) []any {
	if list, several := asList(value); several {
		return list
	}
	return []any{value}
}

func itemKey(expr *workflow.Expr, scope workflow.Scope, index int) (string, error) {
	var key any = index
	if expr != nil {
		var err error
		if key, err = expr.Eval(scope); err != nil {
			return "", err
		}
	}
	return keyText(key)
}

func keyText(key any) (string, error) {
	switch key.(type) {
	case string, int, int64, float64, json.Number:
		if text, err := encode("", key); err == nil && text.Text != "" {
			return text.Text, nil
		}
	}
	return "", fmt.Errorf("an item's key must be text or a number, not %#v", key)
}

// link makes an item wait for those that its `after` expression names: none, one or a list.
func (n *node) link(after *workflow.Expr, scope workflow.Scope, byKey map[string]*node) error {
	value, err := after.Eval(scope)
	if err != nil || value == nil {
		return err
	}
	for _, key := range oneOrMany(value) {
		text, err := keyText(key)
		if err != nil {
			return err
		}
		before := byKey[text]
		if before == nil {
			return fmt.Errorf("its item %q waits for %q, which is not in the list", n.item.key, text)
		}
		n.follow(before)
	}
	return nil
}

func (n *node) follow(before *node) {
	n.item.after = append(n.item.after, before)
	before.item.followers = append(before.item.followers, n)
	n.unsettled++
}

func checkOrder(items []*node) error {
	waits := make(map[*node]int, len(items))
	var free []*node
	for _, n := range items {
		if waits[n] = n.unsettled; n.unsettled == 0 {
			free = append(free, n)
		}
	}
	for i := 0; i < len(free); i++ {
		for _, follower := range free[i].item.followers {
			if waits[follower]--; waits[follower] == 0 {
				free = append(free, follower)
			}
		}
	}
	if stuck := slices.IndexFunc(items, func(n *node) bool { return waits[n] > 0 }); stuck >= 0 {
		return errors.New("its items wait for one another in a circle, which holds up " + items[stuck].path)
	}
	return nil
}

// inputs are the item itself, the map's own inputs, and the results of the items that it waited for.
func (it *item) inputs() []workflow.Input {
	inputs := []workflow.Input{{Name: "item", From: it.owner.node.path, Artifact: it.value}}
	inputs = appendShared(inputs, it.owner.inputs, len(it.owner.fanOut.items))
	for _, before := range it.after {
		if !before.visit.passesThrough() {
			inputs = appendShared(inputs, before.label(before.visit.result), len(before.item.followers))
		}
	}
	return inputs
}

func appendShared(inputs, shared []workflow.Input, items int) []workflow.Input {
	for _, input := range shared {
		input.Sharers = multiply(max(input.Sharers, 1), items)
		inputs = append(inputs, input)
	}
	return inputs
}

// peers is how many nodes the maps around this one make like it, itself included.
func (n *node) peers() int {
	switch {
	case n.item != nil:
		return multiply(n.item.owner.node.peers(), len(n.item.owner.fanOut.items))
	case n.frame.owner != nil:
		return n.frame.owner.node.peers()
	}
	return 1
}

// multiply stops at a count that is already many, so that maps within maps cannot overflow it.
func multiply(count, items int) int { return min(count*items, MaxItems) }

func (s *State) settleItem(n *node) {
	for _, follower := range n.item.followers {
		if follower.unsettled--; follower.unsettled == 0 {
			s.consider(follower)
		}
	}
	owner := n.item.owner
	if owner.fanOut.unsettled--; owner.fanOut.unsettled == 0 {
		s.endMap(owner)
	}
}

func (s *State) endMap(v *visit) {
	outputs := make([]any, len(v.fanOut.items))
	for i, n := range v.fanOut.items {
		if !n.visit.gaveUp {
			outputs[i] = n.visit.result.Output().Value()
		}
	}
	output, _ := encode(workflow.OutputName, outputs) // they were all decoded from JSON, or are text
	s.endContainer(v, workflow.Result{Artifacts: append([]workflow.Artifact{output}, changesOf(v.fanOut.items)...)})
}
