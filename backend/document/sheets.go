package document

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/xuri/excelize/v2"
)

func readSheets(data []byte, text *strings.Builder) error {
	// With the two limits equal, no part is spilled to a temporary file.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxMemory / 4, UnzipXMLSizeLimit: maxMemory / 4})
	if err != nil {
		return err
	}
	for _, sheet := range book.GetSheetList() {
		rows, err := book.GetRows(sheet)
		if err != nil {
			return err
		}
		var filled [][]string
		for y, row := range rows {
			for x, value := range row {
				if value == "" {
					row[x] = formula(book, sheet, x, y)
				}
			}
			if cmp.Or(row...) != "" {
				filled = append(filled, row)
			}
		}
		text.WriteString("## " + sheet + "\n\n")
		writeTable(filled, text)
	}
	return nil
}

// formula stands in for a value that is missing because a script wrote the workbook.
func formula(book *excelize.File, sheet string, x, y int) string {
	cell, _ := excelize.CoordinatesToCellName(x+1, y+1) // the sheet has this cell
	if source, _ := book.GetCellFormula(sheet, cell); source != "" {
		return "=" + strings.TrimPrefix(source, "=")
	}
	return ""
}
