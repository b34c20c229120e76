package store

import (
	"context"
	"strings"
	"time"

	"baton/backend/store/db"
	"baton/backend/workflow"
)

// MonthLayout is how the ledger writes a month. It writes a day as time.DateOnly.
const MonthLayout = "2006-01"

// spend adds a model call to the ledger or, with no tokens, the end of an attempt. Either brings the
// time that the attempt has worked since the last.
func (e *Entry) spend(ctx context.Context, number int, tokens *workflow.Tokens) error {
	j := e.journal
	if j.Execution.Rehearsal {
		return nil
	}
	worked := j.watches.lap(number).Microseconds()
	attempt, err := e.q.AddWork(ctx, db.AddWorkParams{ID: j.span.Row(number), Worked: worked})
	if err != nil {
		return err
	}
	row, counts := account(j.Execution, attempt, e.at)
	if !counts {
		return nil
	}
	if row.Worked = worked; tokens != nil {
		row.Input, row.CacheRead, row.CacheWrite, row.Output, row.Calls = tokens.Input, tokens.CacheRead, tokens.CacheWrite, tokens.Output, 1
	} else {
		countEnd(&row, attempt)
	}
	return Book(ctx, e.q, row)
}

// Book adds a day's row to the ledger, and to its month's.
func Book(ctx context.Context, q *db.Queries, row db.Ledger) error {
	if err := q.Spend(ctx, db.SpendParams(row)); err != nil {
		return err
	}
	row.Monthly, row.Period = true, row.Period[:len(MonthLayout)]
	return q.Spend(ctx, db.SpendParams(row))
}

// Expense returns all that an attempt has spent so far, dated by its start. It reports false for
// one that is not counted.
func Expense(execution db.Execution, attempt db.Attempt) (row db.Ledger, counts bool, err error) {
	row, counts = account(execution, attempt, attempt.StartedAt)
	var tokens workflow.Tokens
	err = Decode(attempt.Tokens, &tokens)
	row.Input, row.CacheRead, row.CacheWrite, row.Output = tokens.Input, tokens.CacheRead, tokens.CacheWrite, tokens.Output
	row.Calls, row.Worked = attempt.Calls, attempt.Worked
	if attempt.EndedAt != nil {
		countEnd(&row, attempt)
	}
	return row, counts, err
}

// account returns the empty row under which an attempt's spending goes, and whether it counts at all.
func account(execution db.Execution, attempt db.Attempt, at int64) (db.Ledger, bool) {
	stage := attempt.Node
	if end := strings.IndexAny(stage, "[/"); end >= 0 {
		stage = stage[:end]
	}
	row := db.Ledger{
		Period: time.UnixMicro(at).Format(time.DateOnly), Dir: execution.Project, Stage: stage, Role: attempt.Role, Model: attempt.Model,
		IsCheck: attempt.Type == string(workflow.Check),
	}
	return row, !execution.Rehearsal && !attempt.Inherited && (row.IsCheck || attempt.Type == string(workflow.Agent))
}

func countEnd(row *db.Ledger, attempt db.Attempt) {
	if row.Attempts = 1; Unmetered(attempt) {
		row.Unmetered = 1
	}
}

// Unmetered reports whether an attempt is an agent's that has ended without saying what it spent.
func Unmetered(a db.Attempt) bool {
	return a.Type == string(workflow.Agent) && !a.Inherited && a.EndedAt != nil && !a.Tokens.Valid
}
