package engine

import (
	"fmt"
	"slices"
	"strings"

	"baton/backend/workflow"
)

// Ordering by paths compares every pair of items, so it has limits of its own.
const (
	maxOrderedItems = 100
	maxItemPaths    = 200
)

// orderByPaths has an item wait for those that write what it reads, and items that write the same
// path take turns. An ordering that would close a circle is dropped.
func orderByPaths(def *workflow.Node, scope workflow.Scope, items []*node, values []any) error {
	if len(items) > maxOrderedItems {
		return fmt.Errorf("its list has %d items, and the limit with `writes` is %d", len(items), maxOrderedItems)
	}
	writes, reads := make([][]string, len(items)), make([][]string, len(items))
	for i, n := range items {
		var err error
		scope.Item = values[i]
		if writes[i], err = pathsOf(def.Writes, scope); err == nil {
			reads[i], err = pathsOf(def.Reads, scope)
		}
		if err != nil {
			return fmt.Errorf("its item %q: %w", n.item.key, err)
		}
	}
	order := func(first, second int, shared []string) {
		before, after := items[first], items[second]
		if overlap(writes[first], shared) && !slices.Contains(after.item.after, before) && !after.andAfter()[before] {
			after.follow(before)
		}
	}
	// The list's own order is honoured first, as its author is likelier to have meant it.
	for later := range items {
		for earlier := range later {
			order(earlier, later, reads[later])
		}
	}
	for later := range items {
		for earlier := range later {
			order(later, earlier, reads[earlier])
			order(earlier, later, writes[later])
		}
	}
	return nil
}

func pathsOf(expr *workflow.Expr, scope workflow.Scope) ([]string, error) {
	if expr == nil {
		return nil, nil
	}
	value, err := expr.Eval(scope)
	if err != nil || value == nil {
		return nil, err
	}
	list := oneOrMany(value)
	if len(list) > maxItemPaths {
		return nil, fmt.Errorf("`%s` gives %d paths, and the limit is %d", expr, len(list), maxItemPaths)
	}
	paths, err := workflow.Paths(list)
	for i, path := range paths {
		// Some file systems ignore case, and an ordering too many does no harm.
		paths[i] = strings.TrimPrefix(strings.ToLower(path)+"/", "./")
	}
	return paths, err
}

// overlap reports whether a path of one list is, or lies under, a path of the other.
func overlap(some, others []string) bool {
	return slices.ContainsFunc(some, func(a string) bool {
		return slices.ContainsFunc(others, func(b string) bool { return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) })
	})
}
