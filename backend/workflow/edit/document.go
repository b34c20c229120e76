// Package edit changes the text of a workflow file by operations that are plain data, and merges
// two changes of one file. It does no I/O.
//
// Only what an operation changes is written anew. Comments, quotes, indentation, line ends and the
// encoding stay as they are, in YAML and in JSON. Every result is read back by the workflow's own
// parser, and an edit that it would read otherwise than was meant is refused.
package edit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"baton/backend/workflow"
)

// document is a file taken apart so that it can be put together again, byte for byte.
type document struct {
	root       *value
	head, tail string
	comments   []string
	style      printer
	encoding   encoding.Encoding
	anchored   bool
	unended    bool // the last line has no line break
}

// decode returns a file's text, and the encoding that gives the file back.
func decode(file []byte) (string, encoding.Encoding) {
	chosen := encoding.Nop
	switch {
	case bytes.HasPrefix(file, []byte("\xef\xbb\xbf")):
		chosen = unicode.UTF8BOM
	case bytes.HasPrefix(file, []byte("\xff\xfe")):
		chosen = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case bytes.HasPrefix(file, []byte("\xfe\xff")):
		chosen = unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	}
	text, _ := chosen.NewDecoder().Bytes(file) // these replace what they cannot read
	return string(text), chosen
}

func lineEndOf(text string) string {
	if line, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}

func read(file []byte) (*document, error) {
	tree, json, err := workflow.Tree(file)
	if err != nil {
		return nil, err
	}
	source, encoding := decode(file)
	d := &document{encoding: encoding, unended: !strings.HasSuffix(source, "\n")}
	d.style = printer{eol: lineEndOf(source), json: json, step: "  ", space: " "}
	if d.unended {
		source += d.style.eol
	}
	s := scanner{src: source, json: json, anchors: map[*yaml.Node]*value{}}
	s.head()
	d.head = source[:s.at]
	gap, root := s.value(tree)
	if s.lostAt > 0 {
		return nil, fmt.Errorf("line %d: It is written in a rare form of YAML, such as a key after `?`. Write it plainly, as `key: value`", 1+strings.Count(source[:s.lostAt-1], "\n"))
	}
	if d.anchored = len(s.anchors) > 0; d.anchored { // aliases may lead round in a circle, or multiply without end
		if _, err := workflow.Values(file); err != nil {
			return nil, err
		}
	}
	d.root, d.head, d.tail = root, d.head+gap, source[s.at:]
	s.trivia()
	d.comments = s.comments
	d.learnStyle()
	return d, nil
}

func (d *document) learnStyle() {
	for e := range d.root.live() {
		if at := strings.LastIndexByte(e.before, '\n'); d.root.shape == inline && at >= 0 {
			d.style.step = cmp.Or(e.before[at+1:], d.style.step)
		} else if e.was == block && e.value.kind == yaml.MappingNode {
			d.style.step = strings.Repeat(" ", max(1, e.value.indent-d.root.indent))
		} else if d.style.json && e.gap == "" {
			d.style.space = ""
		}
	}
}

var errUnfaithful = errors.New("as this part of the file is written, the edit would change more than it should. Make it in the text")

func (d *document) bytes() ([]byte, error) {
	if d.anchored {
		d.root.rescue(map[*value]bool{})
	}
	p := d.style
	p.write(d.head)
	p.value(d.root, d.root.shape, 0, 0, false)
	p.write(d.tail)
	if d.unended {
		p.out = bytes.TrimSuffix(p.out, []byte(p.eol))
	}
	file, err := d.encoding.NewEncoder().Bytes(p.out)
	if err != nil {
		return nil, err
	}
	if len(file) > workflow.MaxFileSize {
		return nil, errTooLarge
	}
	if tree, _, err := workflow.Tree(file); err != nil || !d.root.matches(tree) {
		return nil, errUnfaithful
	}
	return file, nil
}

var errTooLarge = fmt.Errorf("the file would have more than %d MiB, which is over the limit", workflow.MaxFileSize>>20)

// Retype returns a file with the text that was typed over it. The encoding stays, and so do the
// line ends, which an editing field does not keep.
func Retype(file []byte, typed string) ([]byte, error) {
	if len(typed) > workflow.MaxFileSize {
		return nil, errTooLarge
	}
	source, encoding := decode(file)
	plain := func(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
	was, typed := plain(source), plain(typed)
	start, end := sharedEnds(was, typed)
	inSource := func(offset int) (at int) {
		for ; offset > 0; offset, at = offset-1, at+1 {
			if strings.HasPrefix(source[at:], "\r\n") {
				at++
			}
		}
		return at
	}
	middle := strings.ReplaceAll(typed[start:len(typed)-end], "\n", lineEndOf(source))
	return encoding.NewEncoder().Bytes([]byte(source[:inSource(start)] + middle + source[inSource(len(was)-end):]))
}

// Conform returns a file that says what another text says, and keeps all it can of its own comments
// and form. Its version and layout stay if the text has none.
func Conform(file, text []byte) ([]byte, error) {
	d, err := read(file)
	if err != nil {
		return nil, err
	}
	wanted, err := valueOf(text)
	if err != nil {
		return nil, err
	}
	if !wanted.is(yaml.MappingNode) {
		return nil, errors.New("it is not a mapping with `nodes` and `edges`")
	}
	for _, key := range []string{"baton", "layout"} {
		if own := d.root.get(key); own != nil && wanted.get(key) == nil {
			wanted.with(key, own.plain())
		}
	}
	for _, key := range []string{"nodes", "edges"} {
		if section := wanted.get(key); section != nil {
			section.roomy = true
		}
	}
	d.root.assign(wanted)
	return d.bytes()
}

// Splice is a change of a file that can be made and undone.
type Splice struct {
	At             int
	Removed, Added []byte
}

// Between returns the one splice that turns a file into another.
func Between(before, after []byte) Splice {
	start, end := sharedEnds(before, after)
	return Splice{start, before[start : len(before)-end], after[start : len(after)-end]}
}

// On makes the change.
func (s Splice) On(file []byte) []byte {
	return bytes.Join([][]byte{file[:s.At], s.Added, file[s.At+len(s.Removed):]}, nil)
}

// Reversed is the splice that undoes this one.
func (s Splice) Reversed() Splice { return Splice{s.At, s.Added, s.Removed} }
