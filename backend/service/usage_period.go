package service

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"strings"
	"time"

	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workspace"
)

const (
	maxUsageDays = 36_500
	// A period of up to this many days is summed by day, and a longer one by month.
	mostDaysShown = 92
	endOfTime     = "9998-12-31"
)

// period is a first and a last local day, as the ledger writes them. Either may be empty.
type period struct{ from, to string }

func periodOf(request UsageRequest) (period, error) {
	p := period{strings.TrimSpace(request.From), strings.TrimSpace(request.To)}
	if request.Days != 0 {
		if p != (period{}) {
			return p, refuse("Give a number of days, or a first and a last day, not both.")
		}
		if request.Days < 1 || request.Days > maxUsageDays {
			return p, refuse("The number of days must be from 1 to %d.", maxUsageDays)
		}
		today := time.Now().Format(time.DateOnly)
		return period{daysAfter(today, 1-request.Days), today}, nil
	}
	for _, day := range []string{p.from, p.to} {
		if _, err := time.Parse(time.DateOnly, day); day != "" && err != nil {
			return p, refuse("%q is not a date. Write it as year-month-day, such as 2027-01-31.", day)
		}
	}
	if p.to != "" && p.to < p.from {
		return p, refuse("The period ends on %s, before it begins on %s. Swap the two days.", p.to, p.from)
	}
	return p, nil
}

// daysAfter counts in UTC, where every day is as long as the next.
func daysAfter(day string, days int) string {
	date, _ := time.Parse(time.DateOnly, day)
	return date.AddDate(0, 0, days).Format(time.DateOnly)
}

func monthOf(day string) string { return day[:min(len(day), len(store.MonthLayout))] }

// monthAfter returns the month that follows that of a day or a month.
func monthAfter(day string) string { return monthOf(daysAfter(monthOf(day)+"-01", 31)) }

// until is the first day after the period.
func (p period) until() string { return daysAfter(min(cmp.Or(p.to, endOfTime), endOfTime), 1) }

func (p period) short() bool { return p.from != "" && p.until() <= daysAfter(p.from, mostDaysShown) }

// moments returns the period's start and end in microseconds.
func (p period) moments() (since, until int64) {
	since = math.MinInt64
	if first, err := time.ParseInLocation(time.DateOnly, p.from, time.Local); err == nil {
		since = first.UnixMicro()
	}
	after, _ := time.ParseInLocation(time.DateOnly, p.until(), time.Local)
	return since, after.UnixMicro()
}

// read returns the period's rows of the ledger, oldest first. Where its work spans many days, it takes
// each whole month in one, and reports that.
func (p period) read(ctx context.Context, q *db.Queries, dir string, daily bool) (rows []db.Ledger, monthly bool, err error) {
	add := func(monthly bool, since, until string) {
		if err == nil {
			var more []db.Ledger
			more, err = q.Ledger(ctx, db.LedgerParams{Monthly: monthly, Since: since, Until: until, Dir: dir})
			rows = append(rows, more...)
		}
	}
	if daily || p.short() {
		add(false, p.from, p.until())
		return rows, false, err
	}
	// A month sorts just before its first day, so it bounds days as well as months.
	firstWhole, afterWhole := "", monthOf(p.until())
	if p.from != "" {
		firstWhole = monthAfter(daysAfter(p.from, -1))
	}
	add(false, p.from, firstWhole)
	add(true, firstWhole, afterWhole)
	add(false, afterWhole, p.until())
	if err != nil || len(rows) == 0 {
		return rows, false, err
	}
	if first, last := rows[0].Period, rows[len(rows)-1].Period; first != "" {
		used := period{max(p.from, monthOf(first)+"-01"), daysAfter(min(p.until(), monthAfter(last)+"-01"), -1)}
		if used.short() {
			return used.read(ctx, q, dir, true)
		}
	}
	return rows, true, nil
}

// spentIn resolves a project's folder, which may be gone if something was spent in it.
func spentIn(ctx context.Context, q *db.Queries, dir string) (string, error) {
	if dir == "" {
		return "", nil
	}
	resolved, err := workspace.Resolve(dir)
	if err == nil {
		return resolved, nil
	}
	if gone, absErr := filepath.Abs(dir); absErr == nil {
		if known, readErr := q.HasSpent(ctx, gone); readErr != nil || known {
			return gone, readErr
		}
	}
	return "", refusal(err)
}
