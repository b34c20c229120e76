package service

import (
	"bytes"
	"context"
	"encoding/csv"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"baton/backend/atomicfile"
	"baton/backend/store/db"
)

const (
	// UsageFileName is the name to suggest for UsageCSV's file.
	UsageFileName = "baton-costs.csv"

	// Without this mark, Excel reads a file in the system's code page and garbles Chinese.
	byteOrderMark = "\ufeff"
	usageColumns  = "day project stage role model attempts seconds calls input cache_read cache_write output hit_rate cost currency incomplete"
)

// UsageCSV returns Usage as a table for a spreadsheet, with a line for each day, project, stage, role and model.
func (s *Service) UsageCSV(ctx context.Context, request UsageRequest) ([]byte, error) {
	settings, err := s.Settings(ctx)
	if err != nil {
		return nil, err
	}
	var spent spending
	request.Daily = true
	err = s.store.Read(ctx, func(q *db.Queries) (err error) {
		spent, err = readSpending(ctx, q, request)
		return err
	})
	if err != nil {
		return nil, err
	}
	lines := newAccounts[[5]string](settings)
	for _, row := range spent.rows {
		lines.add([5]string{row.Period, row.Dir, row.Stage, roleOf(row), row.Model}, UsageRow{}, row)
	}

	file := bytes.NewBufferString(byteOrderMark)
	table := csv.NewWriter(file)
	table.UseCRLF = true
	_ = table.Write(strings.Fields(usageColumns)) // Error reports a failure
	for _, key := range lines.keys {
		_ = table.Write(append(listOf(key[:], textCell), figureCells(lines.row(key), settings.Currency)...))
	}
	table.Flush()
	return file.Bytes(), table.Error()
}

// SaveUsage writes UsageCSV to a file, which it replaces.
func (s *Service) SaveUsage(ctx context.Context, request UsageRequest, path string) error {
	data, err := s.UsageCSV(ctx, request)
	if err != nil {
		return err
	}
	if err := atomicfile.Write(path, data, 0o644); err != nil {
		return refuse("%s could not be written: %v. Choose another place.", path, err)
	}
	return nil
}

func figureCells(row UsageRow, currency string) []string {
	counts := make([]string, 5)
	switch t := row.Tokens; {
	case t != nil:
		counts = listOf([]int64{int64(row.Calls), t.Input, t.CacheRead, t.CacheWrite, t.Output}, func(n int64) string { return strconv.FormatInt(n, 10) })
	case row.Incomplete:
		counts = listOf(counts, func(string) string { return "unknown" })
	}
	if row.Cost == nil {
		currency = ""
	}
	cells := append([]string{strconv.Itoa(row.Attempts), decimal(&row.Seconds, 3)}, counts...)
	return append(cells, decimal(row.HitRate, 4), decimal(row.Cost, 8), textCell(currency), strconv.FormatBool(row.Incomplete))
}

func decimal(number *float64, places int) string {
	if number == nil {
		return ""
	}
	return strconv.FormatFloat(*number, 'f', places, 64)
}

const formulaMarks = "=+-@＝＋－＠"

// A spreadsheet that splits lines at semicolons or tabs, as it does in many regions, also begins a
// cell inside ours, and there it takes no notice of our quotes.
var formulaStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[;\t\r\n])([\pZ\pC"]*?)([` + strings.ReplaceAll(formulaMarks, "-", `\-`) + `])`)
})

// textCell puts an apostrophe before whatever a spreadsheet could take for the start of a formula.
func textCell(text string) string {
	if !strings.ContainsAny(text, formulaMarks) {
		return text
	}
	return formulaStart().ReplaceAllString(text, "$1$2'$3")
}
