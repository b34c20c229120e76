package document_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"baton/backend/document"
	"baton/backend/document/documenttest"
)

func workbook(t *testing.T) []byte {
	book := excelize.NewFile()
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", &[]any{"地区", "a|b"}))
	require.NoError(t, book.SetSheetRow("Sheet1", "A5", &[]any{"North", 120}))
	require.NoError(t, book.SetCellFormula("Sheet1", "B6", "SUM(B2:B5)"))
	file, err := book.WriteToBuffer()
	require.NoError(t, err)
	return file.Bytes()
}

func TestText(t *testing.T) {
	p := documenttest.Paragraph
	for name, test := range map[string]struct {
		file []byte
		text string
	}{
		"KeepsHeadingsListsAndTablesOfADocx": {documenttest.Word(
			`<w:p><w:pPr><w:pStyle w:val="Heading2"/><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>季度</w:t></w:r><w:r><w:t> report</w:t></w:r></w:p>` +
				`<w:p><w:pPr><w:numPr/></w:pPr><w:del><w:r><w:t>gone</w:t></w:r></w:del><w:ins><w:r><w:t>kept</w:t></w:r></w:ins></w:p>` +
				"<w:tbl><w:tr><w:tc>" + p("a") + p("b") + "</w:tc><w:tc>" + p("c") + "</w:tc></w:tr></w:tbl>",
		), "## 季度 report\n\n- kept\n\n| a b | c |\n| --- | --- |\n"},
		"FindsAMainPartOfAnyName":     {documenttest.Office("/word/document2.xml", map[string]string{"word/document2.xml": p("Hello")}), "Hello\n"},
		"ReadsSlidesInTheOrderShown":  {documenttest.Slides("First", "Second"), "## Slide 1\n\nFirst\n\n## Slide 2\n\nSecond\n"},
		"ShowsAFormulaThatHasNoValue": {workbook(t), "## Sheet1\n\n| 地区 | a\\|b |\n| --- | --- |\n| North | 120 |\n|  | =SUM(B2:B5) |\n"},
		"KeepsTheLinesOfAPageOfAPDF":  {documenttest.PDF("Revenue grew.", "Costs fell."), "## Page 1\n\nRevenue grew.\nCosts fell.\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text, err := document.Text(bytes.NewReader(test.file))
			require.NoError(t, err)
			assert.Equal(t, test.text, text)
		})
	}
}

func TestUnreadable(t *testing.T) {
	whole := documenttest.Word(documenttest.Paragraph("Hello"))
	for name, test := range map[string]struct {
		file   []byte
		reason string
	}{
		"Empty":           {nil, "damaged"},
		"CutShort":        {whole[:len(whole)/2], "damaged"},
		"NestedTooDeeply": {documenttest.Word(strings.Repeat("<a>", 100_000)), "damaged"},
		"TooLarge":        {make([]byte, document.MaxBytes+1), "over 32 MB"},
		"TooMuchText":     {documenttest.Word(documenttest.Paragraph(strings.Repeat("x", 5<<20))), "over 4 MB of text"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, err := document.Text(bytes.NewReader(test.file))
			var unreadable *document.UnreadableError
			require.ErrorAs(t, err, &unreadable)
			assert.Contains(t, unreadable.Reason, test.reason)
		})
	}
}
