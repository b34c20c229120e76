package edit

import (
	"fmt"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"baton/backend/workflow"
)

// readsAs asks the parser whether a mapping's one value is this text.
func readsAs(source, wanted string) bool {
	root, _, err := workflow.Tree([]byte(source))
	if err != nil || len(root.Content) != 2 {
		return false
	}
	found := root.Content[1]
	return found.Value == wanted && found.ShortTag() == stringTag
}

// unprintable is true of what YAML takes only as an escape, or takes for a line break.
func unprintable(c rune) bool {
	return unicode.IsControl(c) || c == '\u2028' || c == '\u2029' || c == '\ufeff' || c == '\ufffe' || c == '\uffff'
}

// quoted is valid in JSON and in YAML.
func quoted(text string) string {
	var out strings.Builder
	for _, c := range text {
		if at := strings.IndexRune("\"\\\n\t", c); at >= 0 {
			out.WriteString(`\` + `"\nt`[at:at+1])
		} else if unprintable(c) {
			fmt.Fprintf(&out, `\u%04x`, c)
		} else {
			out.WriteRune(c)
		}
	}
	return `"` + out.String() + `"`
}

// oneLine writes a scalar with the quotes of the one that it replaces, or with none if it needs none.
func (v *value) oneLine(json, bracketed bool) string {
	switch {
	case v.tag == nullTag:
		return "null"
	case v.tag != stringTag:
		return v.text
	case json || strings.HasPrefix(v.raw, `"`) || strings.ContainsFunc(v.text, unprintable):
		return quoted(v.text)
	case strings.HasPrefix(v.raw, "'"):
		return "'" + strings.ReplaceAll(v.text, "'", "''") + "'"
	case v.text == mergeKey,
		workflow.ValidID(v.text) && (&yaml.Node{Kind: yaml.ScalarNode, Value: v.text}).ShortTag() == stringTag,
		bracketed && readsAs("{k: "+v.text+" }", v.text),
		!bracketed && readsAs("k: "+v.text, v.text):
		return v.text
	}
	return quoted(v.text)
}

// asLiteral writes a text of several lines under `|`. It returns "" for one that would not survive that.
func (v *value) asLiteral(indent int, eol string) string {
	body, clipped := strings.CutSuffix(v.text, "\n")
	if v.tag != stringTag || !strings.Contains(body, "\n") || strings.ContainsFunc(strings.ReplaceAll(body, "\n", ""), unprintable) {
		return ""
	}
	raw := "|-"
	if clipped {
		raw = "|"
	}
	for line := range strings.SplitSeq(body, "\n") {
		if raw += eol; line != "" {
			raw += strings.Repeat(" ", indent) + line
		}
	}
	if !readsAs("k: "+raw, v.text) {
		return ""
	}
	return raw
}

// retouch changes only the words that differ in a scalar that spans lines, so that its other lines stay.
func (v *value) retouch(wanted string) bool {
	header, _, spans := strings.Cut(v.raw, "\n")
	if !spans || v.shape != literal {
		return false
	}
	start, end := sharedEnds(v.text, wanted)
	start, end = len(strings.TrimRight(v.text[:start], blanks)), len(strings.TrimLeft(v.text[len(v.text)-end:], blanks))
	s := scanner{src: v.raw, at: len(header)}
	s.skip(blanks)
	lineStart := "\n" + strings.Repeat(" ", s.column())
	if strings.HasSuffix(header, "\r") {
		lineStart = "\r" + lineStart
	}
	s.spell(v.text[:start])
	from := s.at
	s.spell(v.text[start : len(v.text)-end])
	s.skip(blanks)
	changed := wanted[start : len(wanted)-end]
	if end == 0 {
		changed = strings.TrimSuffix(changed, "\n")
	}
	// The blanks next to the change may be where a folded line breaks, so they are first tried as they are.
	old := v.raw[from:s.at]
	lead, trail := old[:len(old)-len(strings.TrimLeft(old, blanks))], old[len(strings.TrimRight(old, blanks)):]
	for _, middle := range []string{lead + strings.Trim(changed, blanks) + trail, strings.ReplaceAll(changed, "\n", lineStart)} {
		if raw := v.raw[:from] + middle + v.raw[s.at:]; readsAs("k: "+raw, wanted) {
			v.raw, v.text = raw, wanted
			return true
		}
	}
	return false
}

// sharedEnds counts the bytes that two texts share at their starts, and then at their ends.
func sharedEnds[T string | []byte](a, b T) (start, end int) {
	most := min(len(a), len(b))
	for start < most && a[start] == b[start] {
		start++
	}
	for start+end < most && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start, end
}
