package workflow

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// placeholder matches {{inputs.NAME}}, with any fields after the name.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{\s*inputs((?:\.[\pL\p{Nd}_-]+)+)\s*\}\}`)
})

var globEscaper = strings.NewReplacer(`*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`)

// placeholders lists what the placeholders in a text read, each as an input's name and its fields.
func placeholders(text string) (reads [][]string) {
	if strings.Contains(text, "{{") {
		for _, match := range placeholder().FindAllStringSubmatch(text, -1) {
			reads = append(reads, strings.Split(match[1][1:], "."))
		}
	}
	return reads
}

// fill replaces each placeholder with what value gives for it.
func fill(text string, value func(read []string) string) string {
	if !strings.Contains(text, "{{") {
		return text
	}
	return placeholder().ReplaceAllStringFunc(text, func(match string) string { return value(placeholders(match)[0]) })
}

// bindable lists the node's texts that may hold placeholders, with their keys.
func (n *Node) bindable(visit func(key string, text *string)) {
	visit("instructions", &n.Instructions)
	visit("verdict", &n.Contract.Verdict)
	visit("defects", &n.Contract.Defects)
	for i := range n.Contract.Files {
		visit("files", &n.Contract.Files[i])
	}
	for i := range n.Access.Globs {
		visit("access", &n.Access.Globs[i])
	}
}

// Bind returns the node with run inputs in the place of its placeholders. A value never acts as a
// glob, and one that would take a path outside the working directory is an error.
func (n *Node) Bind(inputs map[string]any) (*Node, error) {
	if !n.open {
		return n, nil
	}
	bound := *n
	bound.Contract.Files, bound.Access.Globs = slices.Clone(n.Contract.Files), slices.Clone(n.Access.Globs)
	var err error
	bound.bindable(func(key string, text *string) {
		written := *text
		*text = fill(written, func(read []string) string {
			value := lookUp(inputs, read)
			switch {
			case key == "instructions":
				return value
			case value == "":
				err = fmt.Errorf("`%s` needs the input %s, which has no value", key, strings.Join(read, "."))
			}
			if value = strings.ReplaceAll(value, `\`, "/"); key == "access" {
				return globEscaper.Replace(value)
			}
			return value
		})
		if key == "instructions" || *text == written {
			return
		}
		var inside bool
		if *text, inside = cleanPath(*text); !inside && err == nil {
			err = fmt.Errorf("with its inputs, `%s` is %q, which is not a path inside the working directory", key, *text)
		}
	})
	return &bound, err
}

func lookUp(inputs map[string]any, read []string) string {
	var value any = inputs
	for _, field := range read {
		object, _ := value.(map[string]any)
		value = object[field]
	}
	list, several := value.([]any)
	switch {
	case value == nil:
		return ""
	case !several:
		return fmt.Sprint(value)
	}
	lines := make([]string, len(list))
	for i, item := range list {
		lines[i] = fmt.Sprint("- ", item)
	}
	return strings.Join(lines, "\n")
}

// checkPlaceholders refuses those that name no run input, and marks a node that has any.
func (c *readChecker) checkPlaceholders(n *Node) {
	n.bindable(func(key string, text *string) {
		for _, fields := range placeholders(*text) {
			n.open = true
			c.checkInputRead(&Expr{key: key, line: n.Line}, read{name: "inputs", field: fields[0]})
		}
	})
}

// standIn lets a path be compared with a glob before their inputs are known.
func standIn(text string) string {
	return fill(text, func(read []string) string { return "<" + strings.Join(read, ".") + ">" })
}
