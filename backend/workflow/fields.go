package workflow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

var (
	unknownField = wording{"unknown_field", "`%s: %.200s` reads the field %q, which the schema of %s does not have%s. Use %s, or add it to the schema."}
	noFields     = wording{"unknown_field", "`%s: %.200s` reads the field %q of a value that is %s in the schema of %s. Correct the expression or the schema."}
	unverifiable = wording{"unverifiable", "`%s: %.200s` cannot be verified, as %s. It may well be right, and does not block a save."}
)

// CheckFields holds the fields that expressions read against the schemas of their sources. A field
// that a schema leaves out is wrong. One that nothing describes is only unverified.
func (w *Workflow) CheckFields() (wrong, unverified []Problem) {
	c := fieldChecker{flow: w}
	for _, n := range w.Nodes {
		c.node = n
		for _, e := range n.Out {
			c.check(e.When, outputOf(n), form{})
		}
		source, item := outputOf(solePredecessor(n)), form{}
		for m := n; m != nil; m = m.Each {
			c.check(m.Commands, outputOf(m), item)
			for _, e := range []*Expr{m.OnlyIf, m.With, m.RunFrom} {
				c.check(e, source, item)
			}
			item = c.check(m.Over, source, item).element()
			for _, e := range []*Expr{m.Key, m.After, m.Writes, m.Reads} {
				c.check(e, source, item)
			}
			source = item
		}
	}
	return slices.Compact(c.wrong), slices.Compact(c.unverified)
}

// form is what is known of a value before anything has run. The zero form gives no cause for remark.
type form struct {
	schemas []*jsonschema.Schema // any of which may describe it
	owner   string               // the node that they belong to
	items   *form                // set for a map's output
	opaque  string               // why nothing is known of what is in it
}

func outputOf(n *Node) form {
	switch {
	case n == nil:
		return form{}
	case n.Disabled || n.Type == Subworkflow || n.OnlyIf != nil && n.Contract.Schema == nil:
		return form{opaque: n.ID + " hands on the output of another node"}
	case n.Type == Map:
		return form{items: new(outputOf(n.Each))}
	case n.Contract.Schema != nil:
		return form{schemas: alternatives(nil, n.Contract.Schema.compiled), owner: n.ID}
	case n.Type == Check:
		return form{opaque: "only a real run shows what the check " + n.ID + " prints"}
	case n.Type == Agent:
		return form{opaque: n.ID + " has no `contract.schema` that describes its output"}
	}
	return form{opaque: "a person gives the output of " + n.ID}
}

// alternatives adds a schema to a list, with every schema that it takes in.
func alternatives(list []*jsonschema.Schema, schema any) []*jsonschema.Schema {
	s, _ := schema.(*jsonschema.Schema)
	if s == nil || slices.Contains(list, s) {
		return list
	}
	list = append(list, s)
	for _, part := range slices.Concat([]*jsonschema.Schema{s.Ref, s.Then, s.Else}, s.AllOf, s.AnyOf, s.OneOf, slices.Collect(maps.Values(s.DependentSchemas))) {
		list = alternatives(list, part)
	}
	return list
}

func (f form) element() form {
	if f.items != nil {
		return *f.items
	}
	element := form{owner: f.owner, opaque: f.opaque}
	for _, s := range f.schemas {
		element.schemas = alternatives(alternatives(element.schemas, s.Items2020), s.Items)
		for _, leading := range s.PrefixItems {
			element.schemas = alternatives(element.schemas, leading)
		}
	}
	if f.schemas != nil && element.schemas == nil {
		element.opaque = "the schema of " + f.owner + " does not describe the items of that list"
	}
	return element
}

// fieldChecker follows one expression at a time.
type fieldChecker struct {
	flow              *Workflow
	node              *Node
	expr              *Expr
	output, item      form
	wrong, unverified []Problem
}

// check returns the form of an expression's value.
func (c *fieldChecker) check(e *Expr, output, item form) form {
	if e == nil || e.program == nil {
		return form{}
	}
	tree, _ := parser.Parse(e.text) // it has compiled
	c.expr, c.output, c.item = e, output, item
	value := c.follow(tree.Node, form{})
	if e.key == "over" {
		c.open(value)
	}
	return value
}

func (c *fieldChecker) note(list *[]Problem, w wording, args ...any) {
	problem := w.at(c.expr.line, append([]any{c.expr.key, c.expr.text}, args...)...)
	problem.Node = c.node.ID
	*list = append(*list, problem)
}

// open notes a look inside a value of which nothing is known.
func (c *fieldChecker) open(f form) {
	if f.opaque != "" {
		c.note(&c.unverified, unverifiable, f.opaque)
	}
}

// follow returns the form of a part of an expression. In a predicate, element is what `#` stands for.
func (c *fieldChecker) follow(node ast.Node, element form) form {
	var parts []ast.Node
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return map[string]form{"output": c.output, "item": c.item, "request": c.typed("the request")}[n.Value]
	case *ast.PointerNode:
		return map[string]form{"": element}[n.Name]
	case *ast.ChainNode:
		return c.follow(n.Node, element)
	case *ast.PredicateNode:
		return c.follow(n.Node, element)
	case *ast.MemberNode:
		return c.member(n, element)
	case *ast.BuiltinNode:
		return c.builtin(n, element)
	case *ast.BinaryNode:
		left := c.follow(n.Left, element)
		if n.Operator == "==" || n.Operator == "!=" || n.Operator == "in" {
			c.compare(left, n)
		}
		if right := c.follow(n.Right, element); n.Operator == "??" {
			return form{opaque: cmp.Or(left.opaque, right.opaque)}
		}
	case *ast.UnaryNode:
		parts = []ast.Node{n.Node}
	case *ast.SliceNode:
		return c.follow(n.Node, element)
	case *ast.ConditionalNode:
		c.follow(n.Cond, element)
		return form{opaque: cmp.Or(c.follow(n.Exp1, element).opaque, c.follow(n.Exp2, element).opaque)}
	case *ast.VariableDeclaratorNode:
		c.open(c.follow(n.Value, element)) // a variable is not followed further
		return c.follow(n.Expr, element)
	case *ast.PairNode:
		parts = []ast.Node{n.Value}
	case *ast.ArrayNode:
		parts = n.Nodes
	case *ast.MapNode:
		parts = n.Pairs
	case *ast.CallNode:
		parts = n.Arguments
	}
	for _, part := range parts {
		c.follow(part, element)
	}
	return form{}
}

// typed is the form of a text that a person types, in which a map may find a JSON list.
func (c *fieldChecker) typed(what string) form {
	if c.expr.key != "over" {
		return form{}
	}
	return form{opaque: "a person types " + what}
}

// spelled returns the names in a chain such as nodes.a.output, or nil for anything else.
func spelled(node ast.Node) []string {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return []string{n.Value}
	case *ast.MemberNode:
		if name, ok := n.Property.(*ast.StringNode); ok {
			if before := spelled(n.Node); before != nil {
				return append(before, name.Value)
			}
		}
	}
	return nil
}

func (c *fieldChecker) member(n *ast.MemberNode, element form) form {
	switch path := spelled(n); {
	case len(path) == 3 && path[0] == "nodes" && path[2] == "output":
		return outputOf(c.flow.Node(path[1]))
	case len(path) == 2 && path[0] == "inputs":
		for _, input := range c.flow.Inputs {
			if input.Name == path[1] && input.Type == InputJSON {
				return form{opaque: "nothing describes the JSON input " + input.Name}
			} else if input.Name == path[1] && input.Type == InputText {
				return c.typed("the input " + input.Name)
			}
		}
		return form{}
	}
	of := c.follow(n.Node, element)
	c.open(of)
	switch property := n.Property.(type) {
	case *ast.StringNode:
		return c.field(of, property.Value)
	case *ast.IntegerNode, *ast.UnaryNode:
		return of.element()
	default:
		c.follow(property, element)
		return form{}
	}
}

func (c *fieldChecker) field(of form, name string) form {
	field, open := form{owner: of.owner, opaque: of.opaque}, false
	var names, types []string
	for _, s := range of.schemas {
		field.schemas = alternatives(field.schemas, s.Properties[name])
		names = slices.Concat(names, slices.Collect(maps.Keys(s.Properties)), s.Required)
		open = open || len(s.PatternProperties) > 0 || s.AdditionalProperties != nil && s.AdditionalProperties != false
		if s.Types != nil {
			types = append(types, s.Types.ToStrings()...)
		}
	}
	slices.Sort(names)
	switch names = slices.Compact(names); {
	case of.schemas == nil || field.schemas != nil:
	case slices.Contains(names, name):
		field.opaque = fmt.Sprintf("the schema of %s does not describe what is in %q", of.owner, name)
	case types != nil && !slices.Contains(types, "object"):
		c.note(&c.wrong, noFields, name, "of type "+strings.Join(types, " or "), of.owner)
	case open || names == nil:
		field.opaque = fmt.Sprintf("the schema of %s does not list the field %q", of.owner, name)
		c.open(field)
	default:
		c.note(&c.wrong, unknownField, name, of.owner, DidYouMean(name, names), oneOf(names))
	}
	return field
}

func (c *fieldChecker) builtin(n *ast.BuiltinNode, element form) form {
	if len(n.Arguments) == 0 {
		return form{}
	}
	first, last := c.follow(n.Arguments[0], element), form{}
	for _, argument := range n.Arguments[1:] {
		if _, predicate := argument.(*ast.PredicateNode); predicate {
			last = c.follow(argument, first.element())
		} else {
			c.follow(argument, element)
		}
	}
	switch n.Name {
	case "filter", "sortBy", "reverse", "take", "uniq":
		return first
	case "find", "findLast", "first", "last":
		return first.element()
	case "map":
		return form{items: &last}
	case "fromJSON", "get", "int", "float":
		c.open(first)
		return form{opaque: first.opaque}
	}
	return form{}
}

// compare catches a misspelt value of an enum, which would otherwise just never match.
func (c *fieldChecker) compare(left form, n *ast.BinaryNode) {
	if len(left.schemas) != 1 || left.schemas[0].Enum == nil {
		return
	}
	var possible []string
	for _, value := range left.schemas[0].Enum.Values {
		possible = append(possible, fmt.Sprint(value))
	}
	values := []ast.Node{n.Right}
	if list, ok := n.Right.(*ast.ArrayNode); ok {
		values = list.Nodes
	}
	for _, value := range values {
		if text, ok := value.(*ast.StringNode); ok && !slices.Contains(possible, text.Value) {
			problem := neverEqual.at(c.expr.line, c.expr.key, n.Left.String(), text.Value, oneOf(possible)+DidYouMean(text.Value, possible))
			problem.Node = c.node.ID
			c.wrong = append(c.wrong, problem)
		}
	}
}
