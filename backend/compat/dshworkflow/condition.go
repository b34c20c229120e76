package dshworkflow

import (
	"encoding/json"
	"regexp"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"baton/backend/workflow"
)

// scriptWords finds what JavaScript spells otherwise than Expr, and quoted texts, so as to pass over them.
var scriptWords = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|[=!]==|\.\w+|\b(null|undefined)\b|;\s*$`)

var exprWords = map[string]string{"===": "==", "!==": "!=", "null": "nil", "undefined": "nil"}

// condition rewrites an expression in the style of JavaScript, and reports whether Baton accepts the result.
func (t *translator) condition(source *vertex, script string) (string, bool) {
	tree, err := parser.Parse(scriptWords.ReplaceAllStringFunc(script, func(word string) string {
		if ours, differs := exprWords[word]; differs || word[0] == ';' {
			return ours
		}
		return word
	}))
	if err != nil {
		return "", false
	}
	methods := &scriptMethods{text: source.format() != workflow.KindJSON || source.kind != Agent}
	ast.Walk(&tree.Node, methods)
	if when := tree.Node.String(); !methods.unknown && t.accepts(source, when) {
		return when, true
	}
	return "", false
}

// scriptMethods puts Expr's functions and operators in place of JavaScript's methods.
type scriptMethods struct {
	text    bool // the output is not JSON
	unknown bool
}

func (s *scriptMethods) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.MemberNode:
		if of, ok := n.Node.(*ast.IdentifierNode); property(n) == "length" {
			ast.Patch(node, builtin("len", n.Node))
		} else if ok && of.Value == "output" && s.text && !n.Method {
			n.Node = builtin("fromJSON", of)
		}
	case *ast.CallNode:
		method, ok := n.Callee.(*ast.MemberNode)
		if !ok {
			s.unknown = true
			return
		}
		switch name := property(method); {
		case len(n.Arguments) == 0 && plainMethods[name] != "":
			ast.Patch(node, builtin(plainMethods[name], method.Node))
		case len(n.Arguments) == 1 && (name == "startsWith" || name == "endsWith"):
			ast.Patch(node, &ast.BinaryNode{Operator: name, Left: method.Node, Right: n.Arguments[0]})
		case len(n.Arguments) == 1 && name == "includes":
			ast.Patch(node, includes(method.Node, n.Arguments[0]))
		default:
			s.unknown = true
		}
	}
}

var plainMethods = map[string]string{"toLowerCase": "lower", "toUpperCase": "upper", "trim": "trim"}

// includes tells a text from a list when it runs, unless the whole is plainly a text.
func includes(whole, part ast.Node) ast.Node {
	inText := &ast.BinaryNode{Operator: "contains", Left: whole, Right: part}
	if _, isField := whole.(*ast.MemberNode); !isField {
		return inText
	}
	isText := &ast.BinaryNode{Operator: "==", Left: builtin("type", whole), Right: &ast.StringNode{Value: "string"}}
	return &ast.ConditionalNode{Ternary: true, Cond: isText, Exp1: inText, Exp2: &ast.BinaryNode{Operator: "in", Left: part, Right: whole}}
}

func builtin(name string, argument ast.Node) ast.Node {
	return &ast.BuiltinNode{Name: name, Arguments: []ast.Node{argument}}
}

func property(n *ast.MemberNode) string {
	if name, ok := n.Property.(*ast.StringNode); ok {
		return name.Value
	}
	return ""
}

// accepts asks Baton's own validation about a condition, on the least workflow that can hold it.
func (t *translator) accepts(source *vertex, when string) bool {
	type keys = map[string]any
	node, inputs := keys{"type": HumanTask}, keys{}
	if source.kind == Agent {
		node = keys{"type": Agent, "format": source.format()}
	}
	for _, name := range t.names.Fields {
		inputs[name] = keys{}
	}
	file, err := json.Marshal(keys{
		"baton": 1, "inputs": inputs,
		"nodes": keys{Start: keys{"type": Start}, "the-source": node, End: keys{"type": End}},
		"edges": []keys{{"from": Start, "to": "the-source"}, {"from": "the-source", "to": End, "when": when}},
	})
	_, problems := workflow.Load(workflow.Source{Text: file}, nil)
	return err == nil && len(problems) == 0
}
