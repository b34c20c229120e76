// Package documenttest makes small documents for tests.
package documenttest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

// Office returns an office file of these parts, one of which is its main one.
func Office(main string, parts map[string]string) []byte {
	parts["_rels/.rels"] = `<Relationships><Relationship Id="r" Type="` + relationships + `/officeDocument" Target="` + main + `"/></Relationships>`
	parts["[Content_Types].xml"] = "<Types/>"
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		part, _ := archive.Create(name) // memory takes every write
		_, _ = part.Write([]byte(parts[name]))
	}
	_ = archive.Close()
	return file.Bytes()
}

// Paragraph returns the XML of a paragraph, for Word or for a slide.
func Paragraph(text string) string { return "<w:p><w:r><w:t>" + text + "</w:t></w:r></w:p>" }

// Word returns a docx file with this XML as its body.
func Word(body string) []byte {
	return Office("word/document.xml", map[string]string{
		"word/document.xml": `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>` + body + "</w:body></w:document>",
	})
}

// Slides returns a pptx file with a slide for each text. The parts are numbered backwards.
func Slides(texts ...string) []byte {
	parts := map[string]string{}
	var order, links strings.Builder
	for i, text := range texts {
		number := len(texts) - i
		parts[fmt.Sprintf("ppt/slides/slide%d.xml", number)] = "<sld>" + Paragraph(text) + "</sld>"
		fmt.Fprintf(&order, `<sldId id="%d" r:id="s%d"/>`, 256+i, number)
		fmt.Fprintf(&links, `<Relationship Id="s%d" Target="slides/slide%[1]d.xml"/>`, number)
	}
	parts["ppt/presentation.xml"] = `<presentation xmlns:r="` + relationships + `"><sldIdLst>` + order.String() + "</sldIdLst></presentation>"
	parts["ppt/_rels/presentation.xml.rels"] = "<Relationships>" + links.String() + "</Relationships>"
	return Office("ppt/presentation.xml", parts)
}

// PDF returns a file of one page with these lines. It has no index, which readers rebuild.
func PDF(lines ...string) []byte {
	content := "BT /F 12 Tf 72 720 Td (" + strings.Join(lines, ") Tj 0 -20 Td (") + ") Tj ET"
	return fmt.Appendf(nil, `%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R
  /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length %d>> stream
%s
endstream endobj
trailer <</Root 1 0 R>>
%%%%EOF
`, len(content), content)
}
