package document

import (
	"fmt"
	"strings"

	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// smallPDF is the size up to which interpreting PDFium is quicker than first compiling it.
const smallPDF = 64 << 10

// PDFium ends lines as Windows does, and marks a hyphen at which it has joined two.
var pdfMarks = strings.NewReplacer("\r\n", "\n", "\uFFFE", "", "\x02", "")

// readPDF runs PDFium as WebAssembly, without access to any file.
func readPDF(data []byte, text *strings.Builder) error {
	engine := wazero.NewRuntimeConfig()
	if len(data) <= smallPDF {
		engine = wazero.NewRuntimeConfigInterpreter()
	}
	pool, err := webassembly.Init(webassembly.Config{
		MaxTotal: 1, FSConfig: wazero.NewFSConfig(),
		RuntimeConfig: engine.WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling),
	})
	if err != nil {
		return err
	}
	pdfium, err := pool.GetInstance(maxTime)
	if err != nil {
		return err
	}
	file, err := pdfium.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return err
	}
	pages, err := pdfium.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: file.Document})
	if err != nil {
		return err
	}
	for i := range pages.PageCount {
		page, err := pdfium.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: file.Document, Index: i}}})
		if err != nil {
			return err
		}
		fmt.Fprintf(text, "## Page %d\n\n%s\n\n", i+1, pdfMarks.Replace(page.Text))
	}
	return nil
}
