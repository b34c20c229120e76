package contract

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// maxBlockDepth counts a quotation as one, and a list with its item as two. The parser's time grows
// with the square of the depth, and a model that repeats "- " can write any.
const maxBlockDepth = 40

// shallow opens no list or quotation past maxBlockDepth, which leaves their marks as text.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for above := parent.Parent(); above != nil; above = above.Parent() {
		depth++
	}
	if depth >= maxBlockDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// dense leaves as text a table that would have more cells than bytes, as short rows are filled up
// to the width of the header.
type dense struct{ parser.ParagraphTransformer }

func (d dense) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines, size, columns := paragraph.Lines(), 0, 0
	for _, segment := range lines.Sliced(0, lines.Len()) {
		line := segment.Value(reader.Source())
		if size += len(line); len(bytes.Trim(line, "|-: \t\r\n\v\f")) == 0 {
			columns = max(columns, bytes.Count(line, []byte("|")))
		}
	}
	if lines.Len()*columns <= size {
		d.ParagraphTransformer.Transform(paragraph, reader, pc)
	}
}
