package workflow

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Completions lists what the expression under a key can read, nearest first. The key is `when`,
// for an edge from the node, or one of the node's own, such as `over` or `each.key`.
func (w *Workflow) Completions(n *Node, key string) []string {
	var names []string
	onEdge, nested := key == "when", strings.Contains(key, ".")
	if onEdge || key == "commands" {
		names = resultReads(n, "")
		if onEdge && n.Loop != nil {
			names = append(names, "exhausted", "round")
		}
	} else {
		if !slices.Contains([]string{"over", "run_from", "only_if", "with"}, key) {
			names = append(names, "item")
		}
		if source := solePredecessor(n); source != nil && !nested {
			names = append(names, resultReads(source, "")...)
		}
	}
	names = append(names, "request")
	for _, input := range w.Inputs {
		names = appendCompared(names, "inputs"+member(input.Name), input.Options)
	}
	for _, earlier := range before(n) {
		names = append(names, resultReads(earlier, "nodes"+member(earlier.ID)+".")...)
	}
	return names
}

// before lists the nodes that have settled when n runs, nearest first.
func before(n *Node) []*Node {
	queue, seen := []*Node{n}, map[*Node]bool{n: true}
	for i := 0; i < len(queue); i++ {
		for _, e := range queue[i].In {
			sources := []*Node{e.From}
			if e.Leaves != nil {
				sources = append(sources, e.Leaves.Body...)
			}
			for _, source := range sources {
				if e.Closes == nil && !seen[source] {
					seen[source], queue = true, append(queue, source)
				}
			}
		}
	}
	return queue[1:]
}

// resultReads lists the names of a node's result that validation accepts.
func resultReads(n *Node, prefix string) (names []string) {
	checker := readChecker{reader: &reader{}}
	for _, name := range resultNames {
		if checker.whyNotOf(n, &Expr{}, read{name: name}) == "" {
			names = appendCompared(names, prefix+name, map[string][]string{"verdict": verdicts, "route": n.Routes()}[name])
		}
	}
	if schema := n.Contract.Schema; schema != nil {
		var described struct{ Properties map[string]any }
		_ = json.Unmarshal([]byte(schema.JSON()), &described) // a schema of another shape names no fields
		for _, field := range slices.Sorted(maps.Keys(described.Properties)) {
			names = append(names, prefix+"output"+member(field))
		}
	}
	return names
}

func appendCompared(names []string, name string, values []string) []string {
	names = append(names, name)
	for _, value := range values {
		names = append(names, name+" == "+strconv.Quote(value))
	}
	return names
}

const identifier = `[\pL_][\pL\p{Nd}_]*`

var isIdentifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + identifier + `$`) })

// member is how an expression takes a field.
func member(name string) string {
	if isIdentifier().MatchString(name) {
		return "." + name
	}
	return "[" + strconv.Quote(name) + "]"
}

// nodeRead also matches strings and other chains of fields, so that nothing inside them is taken for a read.
var nodeRead = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`nodes\s*(?:\??\.\s*(` + identifier + `)|\[\s*["']([^"']*)["']\s*\])|\.?` + identifier +
		`|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`")
})

// RenameReads returns an expression in which nodes are read by their new ids. It need not be valid.
func RenameReads(expression string, renamed map[string]string) string {
	return nodeRead().ReplaceAllStringFunc(expression, func(token string) string {
		ids := nodeRead().FindStringSubmatch(token)
		if id, ok := renamed[ids[1]+ids[2]]; ok {
			return "nodes" + member(id)
		}
		return token
	})
}
