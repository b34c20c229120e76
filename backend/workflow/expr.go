package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/types"
	"github.com/expr-lang/expr/vm"
)

// maxSteps bounds how often one evaluation runs the predicates of all, filter, map and the like.
// The expression language bounds memory by itself, but not time.
const maxSteps = 1_000_000

const maxExprLength = 4096

// stepName cannot be typed in an expression, so it clashes with nothing.
const stepName = "count step"

// Expr is a compiled expression. The same scope always gives the same value, because a log is replayed.
type Expr struct {
	text    string
	program *vm.Program // nil if the text did not compile
	reads   []read
	key     string // under which it stands in the file
	line    int
}

// String returns the expression as it was written, or "" for none.
func (e *Expr) String() string {
	if e == nil {
		return ""
	}
	return e.text
}

// Eval works out the expression's value.
func (e *Expr) Eval(scope Scope) (any, error) {
	if e.program == nil {
		return nil, fmt.Errorf("`%s` is not a valid expression", e.text)
	}
	env, steps := scope.values(e.reads), 0
	env[stepName] = func() (bool, error) {
		if steps++; steps > maxSteps {
			return false, fmt.Errorf("it takes more than %d steps", maxSteps)
		}
		return true, nil
	}
	value, err := expr.Run(e.program, env)
	if err != nil {
		return nil, fmt.Errorf("`%s`: %s", e.text, brief(err))
	}
	return value, nil
}

// Holds works out a condition. A value that is neither true nor false is an error.
func (e *Expr) Holds(scope Scope) (bool, error) {
	value, err := e.Eval(scope)
	if err != nil {
		return false, err
	}
	holds, ok := value.(bool)
	if !ok {
		if value == nil {
			value = "nothing"
		}
		return false, fmt.Errorf("`%s` gives %.80s, not true or false", e.text, fmt.Sprint(value))
	}
	return holds, nil
}

// compile returns an Expr even with an error, so that a faulty workflow can be drawn.
func compile(text string) (*Expr, error) {
	e := &Expr{text: text}
	if len(text) > maxExprLength {
		return e, fmt.Errorf("it is longer than %d bytes", maxExprLength)
	}
	tree, err := parser.Parse(text)
	if err != nil {
		return e, errors.New(brief(err))
	}
	if e.reads, err = readsOf(tree.Node); err != nil {
		return e, err
	}
	env := typesOf(e.reads)
	env[stepName] = types.TypeOf(func() (bool, error) { return true, nil })
	options := []expr.Option{expr.Env(env), expr.Patch(stepCounter{}), expr.Optimize(false)}
	options = slices.Concat(options,
		inKeyOrder("keys", func(key, _ any) any { return key }),
		inKeyOrder("values", func(_, value any) any { return value }),
		inKeyOrder("toPairs", func(key, value any) any { return []any{key, value} }))
	if e.program, err = expr.Compile(text, options...); err != nil {
		return e, errors.New(brief(err))
	}
	return e, nil
}

// canGive reports whether the expression's value may be of this kind, as far as its text tells.
func (e *Expr) canGive(kind reflect.Kind) bool {
	given := e.program.Node().Type().Kind()
	return given == kind || given == reflect.Interface
}

// brief is an error of the expression language without its drawing of the source.
func brief(err error) string {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return located.Message
	}
	return err.Error()
}

// stepCounter makes every predicate count a step before it runs.
type stepCounter struct{}

func (stepCounter) Visit(node *ast.Node) {
	if predicate, ok := (*node).(*ast.PredicateNode); ok {
		step := &ast.CallNode{Callee: &ast.IdentifierNode{Value: stepName}}
		predicate.Node = &ast.SequenceNode{Nodes: []ast.Node{step, predicate.Node}}
	}
}

// inKeyOrder replaces a built-in function that would list a map in Go's random order.
func inKeyOrder(name string, pick func(key, value any) any) []expr.Option {
	ordered := expr.Function(name, func(args ...any) (any, error) {
		object := reflect.ValueOf(args[0])
		if object.Kind() != reflect.Map {
			return nil, fmt.Errorf("%s needs an object", name)
		}
		type entry struct {
			order string
			value any
		}
		entries := make([]entry, 0, object.Len())
		for key, value := range object.Seq2() {
			entries = append(entries, entry{fmt.Sprintf("%v\x00%[1]T", key.Interface()), pick(key.Interface(), value.Interface())})
		}
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.order, b.order) })
		list := make([]any, len(entries))
		for i, entry := range entries {
			list[i] = entry.value
		}
		return list, nil
	}, new(func(any) []any))
	return []expr.Option{expr.DisableBuiltin(name), ordered}
}
