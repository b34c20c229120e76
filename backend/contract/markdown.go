package contract

import (
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/unicode/norm"
)

// blockParser finds blocks and tables. Inline marks are left in the text, for plain to remove.
var blockParser = sync.OnceValue(func() parser.Parser {
	kinds := parser.DefaultBlockParsers()
	for i, kind := range kinds {
		if kind.Value == parser.NewListParser() || kind.Value == parser.NewBlockquoteParser() {
			kinds[i].Value = shallow{kind.Value.(parser.BlockParser)}
		}
	}
	blocks := parser.NewParser(parser.WithBlockParsers(kinds...))
	return goldmark.New(goldmark.WithParser(blocks), goldmark.WithParserOptions(
		parser.WithParagraphTransformers(util.Prioritized(dense{extension.NewTableParagraphTransformer()}, 0)),
	)).Parser()
})

type document struct {
	source []byte
	root   ast.Node
}

func parseMarkdown(markdown string) document {
	source := []byte(markdown)
	return document{source, blockParser().Parse(text.NewReader(source))}
}

// walk visits blocks in order, and goes into those for which visit returns true.
func walk(parent ast.Node, visit func(ast.Node) bool) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Type() == ast.TypeBlock && visit(node) {
			walk(node, visit)
		}
	}
}

func (d document) textOf(block ast.Node) string { return string(block.Lines().Value(d.source)) }

type line struct {
	text    string
	heading bool
}

// lines returns what the document says in its own voice: its headings and paragraphs, without code,
// comments, tables and quotations.
func (d document) lines() []line {
	var lines []line
	walk(d.root, func(block ast.Node) bool {
		if kind := block.Kind(); kind == ast.KindHeading || kind == ast.KindParagraph || kind == ast.KindTextBlock {
			for text := range strings.Lines(d.textOf(block)) {
				lines = append(lines, line{text, kind == ast.KindHeading})
			}
		}
		return block.Kind() != ast.KindBlockquote
	})
	return lines
}

// decoration is what may stand around a phrase without changing what it says.
const decoration = "#*_` \t\r\n"

// plain returns a phrase as it is compared: in lower case, with ordinary forms of wide characters,
// single blanks, and no emphasis, heading marks or invisible characters.
func plain(phrase string) string {
	phrase = strings.Map(func(r rune) rune {
		if r == '*' || r == '`' || r > unicode.MaxASCII && unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(phrase))
	return strings.Trim(strings.Join(strings.Fields(phrase), " "), decoration)
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// unmarked removes whatever stands before a phrase's first word, such as a tick or a bullet.
func unmarked(phrase string) string {
	return strings.TrimLeftFunc(phrase, func(r rune) bool { return !isWordPart(r) })
}

// cutWord removes word from the front of a phrase, unless it is only part of a longer word there.
func cutWord(phrase, word string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(phrase, word)
	return rest, ok && (rest == "" || rest[0] > unicode.MaxASCII || !isWordPart(rune(rest[0])))
}

// cutLastLine splits off the last line that is not blank.
func cutLastLine(text string) (before, last string) {
	text = strings.TrimRightFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	at := strings.LastIndexAny(text, "\r\n") + 1
	return text[:at], text[at:]
}

// excerpt quotes the opening of something that an agent wrote.
func excerpt(text string) string {
	const most = 120
	if text = strings.TrimSpace(text); len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return strconv.Quote(text)
}
