package config

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"baton/backend/atomicfile"
)

// Save writes the settings to config.yaml in dir, whole or not at all. It adds only what differs
// from the defaults, and keeps the file's comments and order. It gives an *Invalid, and changes
// nothing, if the settings or the file that is there cannot be accepted.
func Save(dir string, c Config) error {
	if problems := c.check(nil); len(problems) > 0 {
		return &Invalid{Problems: problems}
	}
	path := filepath.Join(dir, fileName)
	if target, err := filepath.EvalSymlinks(path); err == nil { // a link into someone's dotfiles stays a link
		path = target
	}
	found, err := read(path)
	if err != nil {
		return err
	}
	text, err := found.rewrite(c)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err == nil {
		err = atomicfile.Write(path, text, 0o600)
	}
	if err != nil {
		return fmt.Errorf("save the settings: %w", err)
	}
	return nil
}

func (f *file) rewrite(c Config) ([]byte, error) {
	var wanted, defaults yaml.Node
	if err := errors.Join(wanted.Encode(c), defaults.Encode(Defaults())); err != nil {
		return nil, err
	}
	document := detach(&f.document)
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		document = &yaml.Node{Kind: yaml.DocumentNode, HeadComment: commentLines(f.text), Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
	}
	root := document.Content[0]
	document.FootComment = join(update(root, &wanted, &defaults), document.FootComment)

	var text bytes.Buffer
	if len(root.Content) == 0 {
		if comments := commentsOf(document); comments != "" {
			text.WriteString(comments + "\n")
		}
		return text.Bytes(), nil
	}
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(document), encoder.Close())
	return text.Bytes(), err
}

// update makes a mapping say what wanted says. The comments of a key that goes move to the next
// key; those with no key after them are returned.
func update(mapping, wanted, defaults *yaml.Node) (orphans string) {
	var kept []*yaml.Node
	place := func(key, value *yaml.Node) {
		want, standard := lookUp(wanted, key.Value), lookUp(defaults, key.Value)
		keep, inner := want != nil, ""
		switch {
		case !keep:
		case want.Kind == yaml.MappingNode:
			if value.Kind != yaml.MappingNode || len(value.Content) == 0 {
				key.LineComment = join(key.LineComment, commentsOf(value))
				value = &yaml.Node{Kind: yaml.MappingNode}
			}
			inner = update(value, want, standard)
			keep = len(value.Content) > 0 || standard == nil
		case !equal(value, want): // so a default that a person spelled out stays until it is changed
			keep = !equal(want, standard)
			want.LineComment, inner = value.LineComment, commentsOf(value.Content...)
			want.HeadComment, want.FootComment = value.HeadComment, value.FootComment
			value = want
		}
		if keep {
			key.HeadComment, orphans = join(orphans, key.HeadComment), inner
			kept = append(kept, key, value)
		} else {
			orphans = join(orphans, commentsOf(key, value), inner)
		}
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		place(pair[0], pair[1])
	}
	for pair := range slices.Chunk(wanted.Content, 2) {
		if lookUp(mapping, pair[0].Value) == nil {
			place(pair[0], &yaml.Node{})
		}
	}
	mapping.Content = kept
	return orphans
}

func lookUp(mapping *yaml.Node, key string) *yaml.Node {
	if mapping == nil {
		return nil
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[1]
		}
	}
	return nil
}

func equal(a, b *yaml.Node) bool {
	var first, second any
	return b != nil && a.Decode(&first) == nil && b.Decode(&second) == nil && reflect.DeepEqual(first, second)
}

// detach copies a tree with its aliases spelled out, so that changing one value changes no other.
func detach(node *yaml.Node) *yaml.Node {
	copied := *node
	if node.Kind == yaml.AliasNode {
		copied = *node.Alias
		copied.HeadComment, copied.LineComment, copied.FootComment = node.HeadComment, node.LineComment, node.FootComment
	}
	copied.Anchor, copied.Content = "", slices.Clone(copied.Content)
	for i, child := range copied.Content {
		copied.Content[i] = detach(child)
	}
	return &copied
}

func commentsOf(nodes ...*yaml.Node) string {
	comments := ""
	for _, node := range nodes {
		comments = join(comments, node.HeadComment, node.LineComment, commentsOf(node.Content...), node.FootComment)
	}
	return comments
}

// commentLines returns the comments of a text that holds no values, which the parser does not keep.
func commentLines(text string) string {
	comments := ""
	for line := range strings.Lines(text) {
		if at := strings.IndexByte(line, '#'); at >= 0 {
			comments = join(comments, strings.TrimSpace(line[at:]))
		}
	}
	return comments
}

func join(comments ...string) string {
	return strings.Join(slices.DeleteFunc(comments, func(comment string) bool { return comment == "" }), "\n")
}
