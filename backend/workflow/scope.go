package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/types"
)

// Scope is what an expression can read.
type Scope struct {
	Result    *Result // of the edge's source, or of the node before a map
	Exhausted bool
	Round     int // of the innermost loop
	Item      any
	Request   string
	Inputs    map[string]any
	Node      func(id string) *Result // gives nil for a node that has not run
}

// resultNames can be read bare, of the source, or as nodes.ID.NAME.
var resultNames = []string{"output", "files", "passed", "exit_code", "command", "verdict", "defects", "blocking", "route"}

var scopeNames = slices.Concat(resultNames, []string{"exhausted", "round", "item", "request", "inputs", "nodes"})

var verdicts = []string{VerdictAccepted, VerdictConditional, VerdictRejected, VerdictNotApplicable}

// read is one use of a name by an expression.
type read struct {
	node    string   // set for nodes.NODE.name
	name    string   // one of scopeNames, and never "nodes"
	field   string   // what is taken from it, if that is spelled out
	against []string // the texts that it is compared with
}

// readsOf lists what an expression reads, so that it can be validated, and so that evaluation
// decodes nothing else.
func readsOf(root ast.Node) ([]read, error) {
	finder := readFinder{at: map[ast.Node]*found{}}
	ast.Walk(&root, &finder)
	var reads []read
	for _, use := range finder.all {
		switch name := use.path[0]; {
		case slices.Contains(finder.declared, name) && !slices.Contains(scopeNames, name):
		case !slices.Contains(scopeNames, name):
			return nil, fmt.Errorf("there is nothing named %q%s", name, DidYouMean(name, scopeNames))
		case name != "nodes":
			reads = append(reads, read{name: name, field: use.step(1), against: use.against})
		case use.step(1) == "" || use.step(2) == "":
			return nil, errors.New(`a node is read as nodes.ID.output, or as nodes["ID"].output if its id has a hyphen`)
		case !slices.Contains(resultNames, use.step(2)):
			return nil, fmt.Errorf("a node's result has nothing named %q%s", use.step(2), DidYouMean(use.step(2), resultNames))
		default:
			reads = append(reads, read{use.step(1), use.step(2), use.step(3), use.against})
		}
	}
	return reads, finder.err
}

// found is a name with the fields that follow it.
type found struct {
	path    []string
	against []string
}

func (f *found) step(i int) string {
	if i < len(f.path) {
		return f.path[i]
	}
	return ""
}

// readFinder is walked from the leaves up, so it meets a name before the fields taken from it.
type readFinder struct {
	all      []*found
	at       map[ast.Node]*found
	declared []string
	err      error
}

func (f *readFinder) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		f.at[n] = &found{path: []string{n.Value}}
		f.all = append(f.all, f.at[n])
	case *ast.MemberNode:
		if field, ok := n.Property.(*ast.StringNode); ok && f.at[n.Node] != nil {
			f.at[n] = f.at[n.Node]
			f.at[n].path = append(f.at[n].path, field.Value)
		}
	case *ast.BinaryNode:
		if n.Operator == "==" || n.Operator == "!=" || n.Operator == "in" {
			f.compare(n.Left, n.Right)
		}
	case *ast.VariableDeclaratorNode:
		f.declared = append(f.declared, n.Name)
	case *ast.BuiltinNode:
		if n.Name == "now" || n.Name == "date" || n.Name == "timezone" {
			f.err = fmt.Errorf("%s() depends on the machine's clock or time zone, which a resumed execution could not repeat", n.Name)
		}
	}
}

func (f *readFinder) compare(name, value ast.Node) {
	switch value := value.(type) {
	case *ast.StringNode:
		if use := f.at[name]; use != nil {
			use.against = append(use.against, value.Value)
		}
	case *ast.ArrayNode:
		for _, element := range value.Nodes {
			f.compare(name, element)
		}
	}
}

func typesOf(reads []read) types.Map {
	return tabulate[types.Map](reads, func(r read) types.Type {
		switch r.name {
		case "passed", "exhausted":
			return types.Bool
		case "exit_code", "blocking", "round":
			return types.Int
		case "verdict", "route", "request", "command":
			return types.String
		case "defects":
			return types.Array(types.Map{"id": types.String, "severity": types.String, "open": types.Bool})
		}
		return types.Any
	})
}

func (s Scope) values(reads []read) map[string]any {
	return tabulate[map[string]any](reads, func(r read) any {
		switch {
		case r.name == "exhausted":
			return s.Exhausted
		case r.name == "round":
			return s.Round
		case r.name == "item":
			return s.Item
		case r.name == "request":
			return s.Request
		case r.name == "inputs":
			return s.Inputs
		case r.node == "":
			return s.Result.value(r.name)
		case s.Node == nil:
			return (*Result)(nil).value(r.name)
		}
		return s.Node(r.node).value(r.name)
	})
}

// tabulate builds the nested table of names that the expression language wants, of types or of values.
func tabulate[M ~map[string]V, V any](reads []read, of func(read) V) M {
	within := func(table M, name string) M {
		if _, ok := table[name]; !ok {
			table[name] = any(M{}).(V)
		}
		return any(table[name]).(M)
	}
	top := M{}
	for _, r := range reads {
		table := top
		if r.node != "" {
			table = within(within(top, "nodes"), r.node)
		}
		if _, ok := table[r.name]; !ok {
			table[r.name] = of(r)
		}
	}
	return top
}

// value is one of resultNames. A node that has not run has no output, and has not passed.
func (r *Result) value(name string) any {
	if r == nil {
		if name == "output" {
			return nil
		}
		r = &Result{}
	}
	switch name {
	case "passed":
		return r.Exit != nil && r.Exit.Passed()
	case "exit_code":
		if r.Exit == nil {
			return -1
		}
		return r.Exit.Code
	case "files":
		changed, _ := r.Artifact(FilesName)
		return changed.Value()
	case "command":
		return cmp.Or(r.Exit, &Exit{}).Command
	case "verdict":
		return r.Verdict
	case "route":
		return r.Route
	case "defects":
		rows := make([]any, len(r.Defects))
		for i, defect := range r.Defects {
			rows[i] = map[string]any{"id": defect.ID, "severity": defect.Severity, "open": defect.Open}
		}
		return rows
	case "blocking":
		count := 0
		for _, defect := range r.Defects {
			if defect.Blocks() {
				count++
			}
		}
		return count
	}
	return r.Output().Value()
}
