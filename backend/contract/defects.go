package contract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"baton/backend/workflow"
)

// What a defect file is asked to hold: a table with this header, or this line.
const (
	DefectHeader = "| ID | Severity | Status | Module | Steps | Expected | Actual |"
	NoDefects    = "No defects found"
)

const maxDefectProblems = 10

var (
	severities    = []string{"p0", "p1", "p2", "p3"}
	severityWords = []string{"severity", "严重", "等级", "级别"}
	idHeaders     = []string{"id", "no.", "no", "#", "defect id", "bug id", "编号", "缺陷编号"}
	statusHeaders = []string{"status", "state", "result", "resolution", "verdict", "fix status", "状态", "修复状态", "结论", "处置", "结果"}
	closingWords  = []string{"fixed", "closed", "resolved", "verified", "passed", "已修复", "已关闭", "已解决", "已闭环", "已收敛", "已通过",
		"已验证", "验证通过", "复测通过", "回归通过"}
	// Any of these in a status qualifies its closing word.
	doubtingWords = []string{"not", "no", "t", "cannot", "but", "only", "except", "partly", "partial", "partially", "part", "still", "again",
		"open", "reopened", "pending", "unverified", "untested", "fails", "failing", "failed", "broken", "regressed", "reproducible"}
	doubtingSigns = "?~❌✖✗✘⚠未不但仍待部否吗"
	// These hold a doubting word, and yet only confirm a closing one.
	confirmations = strings.NewReplacer("no longer reproducible", "", "no longer reproduces", "", "no longer fails", "", "no longer occurs", "",
		"不再复现", "", "不再出现", "", "全部通过", "")
	cleanLines  = []string{"no defects found", "no defects were found", "未发现缺陷"}
	cleanLabels = []string{"defects", "result", "conclusion", "缺陷", "结果", "结论"}
)

// report is a defect file as it is being read.
type report struct {
	document
	defects  []workflow.Defect
	rows     [][]Cell                // of the defects
	index    map[workflow.Defect]int // by id and severity
	clean    bool
	problems []string
}

// readDefects reads every table that has a severity column. A report is clean only if it says so,
// and no row is ever dropped or guessed at.
func readDefects(text string) *report {
	r := &report{document: parseMarkdown(text), index: map[workflow.Defect]int{}}
	walk(r.root, func(block ast.Node) bool {
		if block.Kind() == tables.KindTable {
			r.readTable(block)
			return false
		}
		r.refuseStrayRows(block)
		return true
	})
	r.clean = r.clean || slices.ContainsFunc(r.lines(), func(l line) bool { return saysClean(l.text) })
	if len(r.defects) == 0 && len(r.problems) == 0 && !r.clean {
		r.refuse("neither lists defects nor says that there are none. List them in a table with the header `%s`, "+
			"or write `%s` on a line of its own.", DefectHeader, NoDefects)
	}
	return r
}

func (r *report) refuse(format string, args ...any) {
	if len(r.problems) < maxDefectProblems {
		r.problems = append(r.problems, fmt.Sprintf(format, args...))
	}
}

func saysClean(line string) bool {
	line = unmarked(plain(line))
	if label, rest, ok := strings.Cut(line, ":"); ok && slices.Contains(cleanLabels, label) {
		line = unmarked(rest)
	}
	return slices.Contains(cleanLines, strings.TrimRight(line, decoration+".。!✅"))
}

// refuseStrayRows finds defects that a slip of formatting has left outside any table.
func (r *report) refuseStrayRows(block ast.Node) {
	for line := range strings.Lines(r.textOf(block)) {
		if cells := strings.Split(line, "|"); len(cells) > 2 && slices.ContainsFunc(cells, func(cell string) bool { return severityOf(cell) != "" }) {
			r.refuse("has the row %s outside a table. A table needs a header, then a |---| line with as many cells, "+
				"then its rows, with no blank line between them and no code fence around them.", excerpt(line))
			return
		}
	}
}

func (r *report) cells(row ast.Node) []string {
	var cells []string
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		cells = append(cells, r.textOf(cell))
	}
	return cells
}

// columns says where a table keeps what.
type columns struct {
	id, severity int
	statuses     []int
	names        []string
}

func columnsOf(header []string) columns {
	found := columns{severity: -1, names: header}
	for i, cell := range slices.Backward(header) {
		name := strings.TrimSpace(withoutRemark(plain(cell)))
		_, sev := cutWord(name, "sev")
		switch {
		case sev || slices.ContainsFunc(severityWords, func(word string) bool { return strings.Contains(name, word) }):
			found.severity = i
		case slices.Contains(idHeaders, name) || strings.TrimSpace(cell) == "#":
			found.id = i
		case slices.Contains(statusHeaders, name):
			found.statuses = append(found.statuses, i)
		}
	}
	return found
}

func (r *report) readTable(table ast.Node) {
	header := r.cells(table.FirstChild())
	at := columnsOf(header)
	if at.severity < 0 {
		return
	}
	if at.id == at.severity {
		r.refuse("has a table with a severity column but no ID column. Give each defect an ID, or, if the table is " +
			"only a summary, write it as a sentence.")
		return
	}
	for row := table.FirstChild().NextSibling(); row != nil; row = row.NextSibling() {
		r.readRow(r.cells(row), at)
	}
}

func (r *report) readRow(cells []string, at columns) {
	filled := slices.DeleteFunc(slices.Clone(cells), isBlank)
	if len(filled) == 1 && saysClean(filled[0]) {
		r.clean = true
		return
	}
	id := strings.Trim(cells[at.id], "*_` \t")
	if _, observation := cutWord(strings.TrimRight(plain(id), "0123456789"), "obs"); observation || len(filled) == 0 {
		return
	}
	if _, err := readVerdict(filled[0]); err == nil && len(filled) == 1 { // Markdown takes the line below a table for a row
		return
	}
	defect := workflow.Defect{ID: id, Severity: severityOf(cells[at.severity])}
	switch {
	case defect.Severity == "":
		r.refuse("gives the row %s the severity %s. Use exactly one of P0, P1, P2 and P3, and write any | within a cell as \\|.",
			excerpt(filled[0]), excerpt(cells[at.severity]))
	case isBlank(id):
		r.refuse("has a %s defect with no ID. Give it one.", defect.Severity)
	default:
		r.add(defect, isOpen(cells, at.statuses), at.details(cells))
	}
}

// add counts a defect that is listed twice once, and as open if either row leaves it open.
func (r *report) add(defect workflow.Defect, open bool, row []Cell) {
	at, listed := r.index[defect]
	if !listed {
		at, r.index[defect] = len(r.defects), len(r.defects)
		r.defects, r.rows = append(r.defects, defect), append(r.rows, row)
	}
	r.defects[at].Open = r.defects[at].Open || open
}

func isBlank(cell string) bool {
	return slices.Contains([]string{"", "n/a", "none", "无"}, unmarked(plain(cell)))
}

// severityOf returns the severity with which a cell opens, unless it goes on to name another.
func severityOf(cell string) string {
	cell = unmarked(plain(cell))
	for _, severity := range severities {
		rest, ok := cutWord(cell, severity)
		if ok && !slices.ContainsFunc(severities, func(other string) bool { return other != severity && strings.Contains(rest, other) }) {
			return strings.ToUpper(severity)
		}
	}
	return ""
}

// isOpen reports false only if the row has a status, and every status that it has closes it.
func isOpen(cells []string, statuses []int) bool {
	open := true
	for _, at := range statuses {
		if status := plain(cells[at]); closes(status) {
			open = false
		} else if !isBlank(status) {
			return true
		}
	}
	return open
}

func closes(status string) bool {
	unconfirmed := confirmations.Replace(status)
	words := strings.FieldsFunc(unconfirmed, func(r rune) bool { return !isWordPart(r) })
	if strings.ContainsAny(unconfirmed, doubtingSigns) || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(doubtingWords, word) }) {
		return false
	}
	return slices.ContainsFunc(closingWords, func(word string) bool {
		_, ok := cutWord(unmarked(status), word)
		return ok
	})
}
