package edit

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxInline is the most characters of keys and values that a new collection keeps on one line.
const maxInline = 72

// printer writes what was written exactly as it was, and what is new in the manner of its neighbours.
type printer struct {
	out   []byte
	eol   string
	json  bool
	step  string // one level of indentation
	space string // after a colon or a comma; none in compact JSON

	inComment bool
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		p.out = append(p.out, part...)
	}
}

func (p *printer) line() []byte { return p.out[bytes.LastIndexByte(p.out, '\n')+1:] }

// value writes a value in the shape chosen for it. A block's entries go at indent, unless it has its own.
func (p *printer) value(v *value, as shape, indent, depth int, bracketed bool) {
	switch {
	case as == block && v.shape == block:
		p.block(v, v.indent, depth)
	case as == block:
		p.block(v, indent, depth)
	case v.kind == yaml.MappingNode || v.kind == yaml.SequenceNode:
		p.brackets(v, depth, false)
	case v.shape != unwritten:
		p.write(v.raw)
	default:
		p.write(v.oneLine(p.json, bracketed))
	}
}

// shapeIn chooses the shape of a value in a block, after a neighbour of some shape.
func (v *value) shapeIn(depth int, neighbour shape) shape {
	switch collection := v.kind == yaml.MappingNode || v.kind == yaml.SequenceNode; {
	case collection && v.empty():
		return inline
	case collection && !slices.ContainsFunc(v.entries, func(e *entry) bool { return e.was != unwritten }):
		if depth == 0 || v.roomy || v.width() > maxInline || v.kind == yaml.MappingNode && neighbour == block {
			return block
		}
		return inline
	case v.shape != unwritten:
		return v.shape
	case v.asLiteral(1, "\n") != "":
		return literal
	}
	return inline
}

func (v *value) width() int {
	if v == nil {
		return 0
	}
	width := len(v.text) + 2 + maxInline*strings.Count(v.text, "\n")
	for e := range v.live() {
		width += e.key.width() + e.value.width()
	}
	return width
}

func (p *printer) block(v *value, indent, depth int) {
	last := &entry{}
	for _, e := range v.entries {
		if e.gone {
			if strings.Contains(e.before, "#") {
				p.write(e.before)
			}
			continue
		}
		if e.was == unwritten && strings.TrimSpace(last.before) == "" {
			p.write(last.before) // entries that blank lines set apart stay so
		}
		p.write(e.before)
		p.write(strings.Repeat(" ", max(0, indent-len(p.line()))))
		if e.key != nil {
			p.value(e.key, inline, 0, depth, false)
		}
		p.blockValue(e, e.value.shapeIn(depth, last.was), indent, depth)
		if e.was != unwritten {
			last = e
		}
	}
}

func (p *printer) blockValue(e *entry, as shape, indent, depth int) {
	v, inner := e.value, indent+len(p.step)
	if as == e.was && (v.shape != unwritten || as == inline && !strings.Contains(e.gap, "!")) {
		p.write(e.mark, e.gap)
		p.value(v, as, inner, depth+1, false)
		p.write(e.after)
		return
	}
	mark, comment := e.mark, e.comment()
	if mark == "" {
		mark = ":"
	}
	if e.key == nil {
		mark, inner = "-", indent+len("- ")
	}
	p.write(mark, e.anchor())
	switch {
	case as == literal:
		header, body, _ := strings.Cut(v.asLiteral(inner, p.eol), p.eol)
		p.write(" ", header, comment, p.eol, body, p.eol)
	case as != block:
		p.write(" ")
		p.value(v, as, inner, depth+1, false)
		p.write(comment, p.eol)
		for _, removed := range v.entries {
			if v.shape == block && strings.Contains(removed.before, "#") {
				p.write(removed.before)
			}
		}
	case e.key == nil && comment == "" && e.anchor() == "":
		p.block(v, inner, depth+1)
	default:
		p.write(comment, p.eol)
		p.block(v, inner, depth+1)
	}
}

// comment is the one on the line of an entry's key, with the blanks before it.
func (e *entry) comment() string {
	written := e.gap + e.after
	if e.was == literal {
		written = e.value.raw
	}
	line, _, _ := strings.Cut(written, "\n")
	if code, _, found := strings.Cut(line, "#"); found {
		return " " + strings.TrimPrefix(strings.TrimRight(line[len(strings.TrimRight(code, " \t")):], "\r"), " ")
	}
	return ""
}

func (e *entry) anchor() string {
	code, _, _ := strings.Cut(e.gap, "#")
	for word := range strings.FieldsSeq(code) {
		if word[0] == '&' {
			return " " + word
		}
	}
	return ""
}

// trivia writes blanks and comments inside brackets, and sees to it that a comment's line ends.
func (p *printer) trivia(written string) {
	if p.inComment && !strings.Contains(written, "\n") {
		written = p.eol + p.indentation() + p.step
	}
	p.write(written)
	p.inComment = false
}

func (p *printer) indentation() string {
	line := p.line()
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// spacing is how the entries of a collection in brackets are set out.
type spacing struct {
	first, between, closing string // before the first entry, each later one, and the closing bracket
	trailingComma           bool
	spreadsInner            bool // a new collection inside it gets a line for each entry
	written                 bool // it was learnt from entries in the file
}

// spacingOf follows the entries that were written. With none, spread gives each a line of its own.
func (p *printer) spacingOf(v *value, depth int, spread bool) spacing {
	s := spacing{between: p.space, closing: v.close}
	for _, e := range v.entries {
		if e.was == unwritten {
			continue
		}
		if !s.written {
			s.first, s.written = e.before, true
		}
		s.between, s.trailingComma, s.spreadsInner = p.space, e.comma, false
		if at := strings.LastIndexByte(e.before, '\n'); at >= 0 {
			s.between, s.spreadsInner = p.eol+e.before[at+1:], depth == 0 || strings.Contains(e.value.close, "\n")
		}
	}
	if spread && !s.written && !v.empty() && !strings.Contains(s.closing, "#") {
		s.closing = p.eol + p.indentation()
		s.first, s.between = s.closing+p.step, s.closing+p.step
	}
	return s
}

func (p *printer) brackets(v *value, depth int, spread bool) {
	brackets := bracketsOf(v.kind)
	if v.shape == block {
		p.write(brackets) // it has lost its entries
		return
	}
	s := p.spacingOf(v, depth, spread)
	p.write(brackets[:1])
	left, begun, vacated := len(slices.Collect(v.live())), false, ""
	for _, e := range v.entries {
		before := e.before
		switch {
		case !begun && !strings.Contains(before+s.first, "#"):
			before = s.first
		case e.was == unwritten:
			before = s.between
		case !strings.Contains(before, "\n") && vacated != "":
			before = vacated
		}
		if vacated = ""; e.gone {
			vacated = p.vacate(before)
			continue
		}
		p.trivia(before)
		p.bracketed(e, depth, s.spreadsInner)
		left--
		p.finish(e, left > 0 || s.trailingComma)
		begun = true
	}
	if begun || !s.written || p.inComment || strings.Contains(s.closing, "#") {
		p.trivia(s.closing)
	}
	p.write(brackets[1:])
}

// vacate keeps the comments above a removed entry. If that began a line, it returns the start of that line.
func (p *printer) vacate(before string) string {
	at := strings.LastIndexByte(before, '\n')
	if at < 0 {
		return ""
	}
	if strings.Contains(before, "#") {
		p.trivia(strings.TrimSuffix(before[:at], "\r"))
		p.inComment = true
	}
	return p.eol + before[at+1:]
}

// finish writes what follows an entry in brackets.
func (p *printer) finish(e *entry, comma bool) {
	if e.value.shape == blank && e.mark != "" && comma != e.comma {
		p.write(" ") // or the colon would be part of the key
	} else if comma {
		p.write(e.after)
	}
	if comma {
		p.write(",")
	}
	p.write(e.note)
	p.inComment = e.note != ""
}

func (p *printer) bracketed(e *entry, depth int, spread bool) {
	v := e.value
	if e.key != nil {
		p.value(e.key, inline, 0, depth, true)
	}
	switch {
	case v.shape != unwritten && e.was != unwritten, e.was == inline && e.gap != "" && !strings.Contains(e.gap, "!"):
		p.write(e.mark, e.gap)
	case e.key != nil:
		p.write(":", e.anchor(), p.space)
	}
	if v.kind == yaml.MappingNode || v.kind == yaml.SequenceNode {
		p.brackets(v, depth+1, spread)
	} else {
		p.value(v, inline, 0, depth+1, true)
	}
}
