package edit

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

const blanks = " \t\r\n"

// scanner finds in a text the characters of each value that the parser has found there. Since it
// is told what comes next, it needs almost none of YAML's grammar.
type scanner struct {
	src      string // ends in a line break
	at       int
	json     bool
	lostAt   int // one more than where the text first was not as expected
	anchors  map[*yaml.Node]*value
	comments []string
}

func (s *scanner) peek() byte {
	if s.at < len(s.src) {
		return s.src[s.at]
	}
	return 0
}

func (s *scanner) expect(c byte) {
	if s.peek() == c {
		s.at++
	} else if s.lostAt == 0 {
		s.lostAt = s.at + 1
	}
}

func (s *scanner) skip(set string) {
	for strings.IndexByte(set, s.peek()) >= 0 {
		s.at++
	}
}

func (s *scanner) skipTo(set string) {
	for s.at < len(s.src) && strings.IndexByte(set, s.peek()) < 0 {
		s.at++
	}
}

// comment takes a comment that is next on this line, with the blanks before it.
func (s *scanner) comment() string {
	from := s.at
	if s.skip(" \t"); s.peek() != '#' {
		s.at = from
		return ""
	}
	s.skipTo("\r\n")
	s.comments = append(s.comments, strings.TrimSpace(s.src[from:s.at]))
	return s.src[from:s.at]
}

func (s *scanner) trivia() string {
	from := s.at
	for s.skip(blanks); s.comment() != ""; {
		s.skip(blanks)
	}
	return s.src[from:s.at]
}

// ahead returns the next character that is neither a blank nor in a comment, and moves nowhere.
func (s *scanner) ahead() (next byte, sameLine bool) {
	probe := scanner{src: s.src, at: s.at}
	sameLine = !strings.Contains(probe.trivia(), "\n")
	return probe.peek(), sameLine
}

func (s *scanner) restOfLine() string {
	from := s.at
	s.comment()
	s.skip(" \t\r")
	s.expect('\n')
	return s.src[from:s.at]
}

func (s *scanner) column() int { return s.at - strings.LastIndexByte(s.src[:s.at], '\n') - 1 }

// head passes over what precedes the root: comments, directives and document markers.
func (s *scanner) head() {
	for s.trivia(); s.column() == 0; s.trivia() {
		if rest := s.src[s.at:]; strings.HasPrefix(rest, "%") {
			s.skipTo("\n")
		} else if strings.HasPrefix(rest, "---") || strings.HasPrefix(rest, "...") {
			s.at += 3
		} else {
			return
		}
	}
}

// value reads a value, and the gap before it.
func (s *scanner) value(n *yaml.Node) (gap string, v *value) {
	from := s.at
	v = &value{kind: n.Kind, text: n.Value, shape: inline}
	if n.Anchor != "" {
		s.anchors[n] = v
	}
	s.properties(n)
	switch {
	case n.Kind == yaml.ScalarNode && n.Value == "" && n.Style&^yaml.TaggedStyle == 0 && !s.json:
		v.shape, v.tag = blank, n.ShortTag()
		return s.src[from:s.at], v
	case n.Kind == yaml.ScalarNode || n.Kind == yaml.AliasNode || n.Style&yaml.FlowStyle != 0 || s.json:
		s.trivia()
	default:
		v.shape = block
		if _, sameLine := s.ahead(); sameLine {
			s.trivia()
		} else {
			s.restOfLine()
		}
	}
	gap, from = s.src[from:s.at], s.at
	switch {
	case n.Kind == yaml.AliasNode:
		s.expect('*')
		s.spell(n.Value)
		v.raw, v.target = s.src[from:s.at], s.anchors[n.Alias]
	case n.Kind == yaml.ScalarNode:
		s.scalar(v)
		v.raw, v.tag = s.src[from:s.at], n.ShortTag()
	case v.shape == block:
		s.block(n, v)
	default:
		s.brackets(n, v)
	}
	return gap, v
}

// properties passes over a value's anchor and tag. The parser keeps no trace of a bare `!`.
func (s *scanner) properties(n *yaml.Node) {
	anchored, tagged := n.Anchor != "", n.Style&yaml.TaggedStyle != 0
	for {
		next, sameLine := s.ahead()
		switch {
		case next == '&' && anchored:
			s.trivia()
			s.spell("&" + n.Anchor)
			anchored = false
		case next == '!' && (tagged || sameLine && n.Kind == yaml.ScalarNode):
			s.trivia()
			s.skipTo(blanks)
			tagged = false
		default:
			return
		}
	}
}

// spell passes over a text in which only blanks, and the case of a key, may be written otherwise.
func (s *scanner) spell(text string) {
	for i := range len(text) {
		if strings.IndexByte(blanks, text[i]) < 0 {
			if s.skip(blanks); 'A' <= s.peek() && s.peek() <= 'Z' && s.peek()-'A'+'a' == text[i] {
				s.at++
			} else {
				s.expect(text[i])
			}
		}
	}
}

func (s *scanner) scalar(v *value) {
	switch quote := s.peek(); quote {
	case '"', '\'':
		for s.at++; s.at < len(s.src)-1; s.at++ {
			if c := s.peek(); quote == '"' && c == '\\' || quote == '\'' && c == quote && s.src[s.at+1] == quote {
				s.at++
			} else if c == quote {
				break
			}
		}
		s.expect(quote)
	case '|', '>':
		v.shape = literal
		s.skipTo(blanks + "#")
		s.comment()
		fallthrough
	default:
		s.spell(v.text)
	}
}

// pair reads an entry's key, if it has one, and its value. It returns the nodes that are left.
func (s *scanner) pair(e *entry, parent *value, nodes []*yaml.Node) []*yaml.Node {
	from := s.at
	if parent.kind == yaml.MappingNode {
		_, e.key = s.value(nodes[0])
		e.key.raw, nodes, from = s.src[from:s.at], nodes[1:], s.at
		if next, _ := s.ahead(); next == ':' || parent.shape == block {
			s.trivia()
			s.expect(':')
		}
	} else if parent.shape == block {
		s.expect('-')
	}
	e.mark = s.src[from:s.at]
	e.gap, e.value = s.value(nodes[0])
	e.was, parent.entries = e.value.shape, append(parent.entries, e)
	return nodes[1:]
}

func (s *scanner) block(n *yaml.Node, v *value) {
	for nodes := n.Content; len(nodes) > 0; {
		before := s.trivia()
		e := &entry{before: before[:strings.LastIndexByte(before, '\n')+1]}
		v.indent = s.column()
		if nodes = s.pair(e, v, nodes); e.was != block {
			e.after = s.restOfLine()
		}
	}
}

func bracketsOf(kind yaml.Kind) string {
	if kind == yaml.MappingNode {
		return "{}"
	}
	return "[]"
}

func (s *scanner) brackets(n *yaml.Node, v *value) {
	s.expect(bracketsOf(n.Kind)[0])
	for nodes := n.Content; len(nodes) > 0; {
		e := &entry{before: s.trivia()}
		nodes = s.pair(e, v, nodes)
		if next, _ := s.ahead(); next == ',' {
			e.after, e.comma = s.trivia(), true
			s.at++
		}
		e.note = s.comment()
	}
	v.close = s.trivia()
	s.expect(bracketsOf(n.Kind)[1])
}
