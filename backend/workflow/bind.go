package workflow

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// placeholder matches {{inputs.NAME}} and {{item}}, with any fields after them.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{\s*((?:inputs\.[\pL\p{Nd}_-]+|item)(?:\.[\pL\p{Nd}_-]+)*)\s*\}\}`)
})

var globEscaper = strings.NewReplacer(`*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`, `!`, `\!`)

// placeholders lists what the placeholders in a text read, each as a name and its fields.
func placeholders(text string) (reads [][]string) {
	if strings.Contains(text, "{{") {
		for _, match := range placeholder().FindAllStringSubmatch(text, -1) {
			reads = append(reads, strings.Split(match[1], "."))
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

// Bind returns the node with run inputs and its item, which may be nil, in the place of its placeholders.
// A value never acts as a glob, and one that would take a path outside the working directory is an error.
func (n *Node) Bind(inputs map[string]any, item *Artifact) (*Node, error) {
	if !n.open {
		return n, nil
	}
	values := map[string]any{"inputs": inputs}
	if item != nil {
		values["item"] = item.Value()
	}
	bound := *n
	bound.Contract.Files, bound.Access.Globs = slices.Clone(n.Contract.Files), slices.Clone(n.Access.Globs)
	var err error
	lists := map[*string][]any{}
	bound.bindable(func(key string, text *string) {
		written := *text
		if reads := placeholders(written); key == "access" && len(reads) == 1 && standIn(written) == "<"+strings.Join(reads[0], ".")+">" {
			if list, several := lookUp(values, reads[0]).([]any); several {
				lists[text] = list
				return
			}
		}
		*text = fill(written, func(read []string) string {
			value := textOf(lookUp(values, read))
			switch {
			case key == "instructions":
				return value
			case value == "":
				err = fmt.Errorf("`%s` needs %s, which has no value", key, strings.Join(read, "."))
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
	if err == nil && len(lists) > 0 {
		bound.Access.Globs, err = spread(bound.Access.Globs, lists)
	}
	return &bound, err
}

// spread puts each path of a list, with all that lies under it, in the place of the glob that stood for the list.
func spread(written []string, lists map[*string][]any) (globs []string, err error) {
	for i, glob := range written {
		list, several := lists[&written[i]]
		if !several {
			globs = append(globs, glob)
			continue
		}
		paths, err := Paths(list)
		if err == nil && len(paths) == 0 {
			err = errors.New("it names no path")
		}
		if err != nil {
			return nil, fmt.Errorf("%s in `access`: %w", glob, err)
		}
		for _, path := range paths {
			if path = globEscaper.Replace(path); path == "." {
				globs = append(globs, "**")
			} else {
				globs = append(globs, path, path+"/**")
			}
		}
	}
	return globs, nil
}

// Paths cleans a list of paths inside the working directory, which is itself ".".
func Paths(list []any) ([]string, error) {
	paths := make([]string, len(list))
	for i, value := range list {
		written, _ := value.(string)
		clean, inside := cleanPath(strings.ReplaceAll(strings.TrimSpace(written), `\`, "/"))
		if paths[i] = clean; !inside && (clean != "." || strings.TrimSpace(written) == "") {
			return nil, fmt.Errorf("%.80q is not a path inside the working directory", fmt.Sprint(value))
		}
	}
	return paths, nil
}

func lookUp(value any, read []string) any {
	for _, field := range read {
		object, _ := value.(map[string]any)
		value = object[field]
	}
	return value
}

func textOf(value any) string {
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

// checkPlaceholders refuses those that name no run input or item, and marks a node that has any.
func (c *readChecker) checkPlaceholders(n *Node, hasItem bool) {
	n.bindable(func(key string, text *string) {
		for _, fields := range placeholders(*text) {
			n.open = true
			if fields[0] == "inputs" {
				c.checkInputRead(&Expr{key: key, line: n.Line}, read{name: "inputs", field: fields[1]})
			} else if !hasItem {
				c.report(nameNotHere.at(n.Line, key, "item", "only a map's `each` has one. Use a run input instead"))
			}
		}
	})
}

// standIn lets a path be compared with a glob before their inputs are known.
func standIn(text string) string {
	return fill(text, func(read []string) string { return "<" + strings.Join(read, ".") + ">" })
}
