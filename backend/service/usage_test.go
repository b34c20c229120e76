package service_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"baton/backend/service"
	"baton/backend/store"
	"baton/backend/store/db"
)

func (d *desk) book(rows ...db.Ledger) {
	s := must(store.Open(d.tb.Context(), d.dirs.Data))
	defer func() { require.NoError(d.tb, s.Close()) }()
	require.NoError(d.tb, s.Write(d.tb.Context(), func(q *db.Queries) error {
		for _, row := range rows {
			require.NoError(d.tb, store.Book(d.tb.Context(), q, row))
		}
		return nil
	}))
}

func (d *desk) usage(request service.UsageRequest) service.Usage {
	return must(d.Usage(d.tb.Context(), request))
}

func (d *desk) spreadsheet(request service.UsageRequest) [][]string {
	text, marked := strings.CutPrefix(string(must(d.UsageCSV(d.tb.Context(), request))), "\ufeff")
	require.True(d.tb, marked)
	return must(csv.NewReader(strings.NewReader(text)).ReadAll())
}

func (d *desk) price(prices string) {
	require.NoError(d.tb, os.MkdirAll(d.dirs.Config, 0o700))
	require.NoError(d.tb, os.WriteFile(filepath.Join(d.dirs.Config, "config.yaml"), []byte("prices: "+prices), 0o600))
}

func attemptsByName(rows []service.UsageRow) map[string]int {
	attempts := map[string]int{}
	for _, row := range rows {
		attempts[row.Name] += row.Attempts
	}
	return attempts
}

func TestUsageOfExecutions(t *testing.T) {
	d := newDesk(t)
	const check = "type: check, run: echo, access: read"
	d.write("inner.yaml", chain("", "inside: "+check))
	flow := chain("", `many: type: map, over: '["a/b", "c"]', each: {`+check+"}", "sub: type: subworkflow, workflow: inner.yaml", "last: "+check)
	first := d.run(flow)
	second := d.settle(d.Rework(t.Context(), service.ReworkRequest{Execution: first.ID, Node: "last", Reason: "Again."}))
	rehearsal := d.rehearse(chain("", "worker: "+agentNode))
	named := d.usage(service.UsageRequest{Executions: []string{first.ID, second.ID, rehearsal.ID, first.ID}})
	project := d.usage(service.UsageRequest{Dir: d.project, Days: 2})

	t.Run("CountsEachAttemptOnceUnderItsTopLevelNode", func(t *testing.T) {
		for _, usage := range []service.Usage{named, project} {
			require.Equal(t, map[string]int{"many": 2, "sub": 1, "last": 2}, attemptsByName(usage.Stages))
			require.Equal(t, map[string]int{first.ID: 4, second.ID: 1}, attemptsByName(usage.Executions))
		}
	})
	t.Run("ChecksTakeTimeAndAreNotUnknown", func(t *testing.T) {
		require.Positive(t, named.Total.Seconds)
		want := []service.UsageRow{{Name: "checks", Checks: true, Attempts: 5, Seconds: named.Total.Seconds}}
		require.Equal(t, want, named.Roles)
		require.Equal(t, want, project.Roles)
	})
	t.Run("AProjectKeepsWhatDeletedExecutionsSpent", func(t *testing.T) {
		require.NoError(t, d.Delete(t.Context(), []string{second.ID}))
		require.Equal(t, project.Total, d.usage(service.UsageRequest{}).Total)
	})
}

func TestUsageOfAnyPeriodIsTheSumOfItsDays(t *testing.T) {
	d := newDesk(t)
	day := func(n int) string { return time.Date(2023, 11, n, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }
	var rows []db.Ledger
	for n := range 200 {
		rows = append(rows, db.Ledger{Period: day(n), Dir: "/shop", Stage: "dev", Attempts: int64(n + 1)})
	}
	d.book(rows...)
	end := rapid.OneOf(rapid.SampledFrom([]string{"", "2023-12-01", "2024-02-29", "2024-03-31"}), rapid.Map(rapid.IntRange(-150, 350), day))
	rapid.Check(t, func(t *rapid.T) {
		from, to := end.Draw(t, "from"), end.Draw(t, "to")
		if to != "" && to < from {
			from, to = to, from
		}
		usage := d.usage(service.UsageRequest{From: from, To: to})
		want := map[string]int{}
		within := slices.DeleteFunc(slices.Clone(rows), func(row db.Ledger) bool { return row.Period < from || to != "" && row.Period > to })
		for _, row := range within {
			if usage.Monthly {
				row.Period = row.Period[:len(store.MonthLayout)]
			}
			want[row.Period] += int(row.Attempts)
		}
		require.Equal(t, want, attemptsByName(usage.Days))
		require.True(t, usage.Monthly || len(within) <= 92)
		require.True(t, !usage.Monthly || len(want) > 3)
	})
}

func TestUsageOfAPeriod(t *testing.T) {
	d := newDesk(t)
	gone := filepath.Join(d.project, "订单")
	d.price("{priced: {input: 1000, output: 2000}}")
	d.book(
		db.Ledger{Period: "2026-05-01", Dir: gone, Stage: "dev", Role: "开发", Model: "priced", Input: 100, CacheRead: 300, Output: 50, Calls: 2, Attempts: 1, Worked: 1_500_000},
		db.Ledger{Period: "2026-05-01", Dir: gone, Stage: "qa", Role: "checks", Model: "silent", Attempts: 1, Unmetered: 1},
		db.Ledger{Period: "2026-05-01", Dir: gone, Stage: "tests", IsCheck: true, Attempts: 1},
		db.Ledger{Period: "2026-05-02", Dir: "/other", Stage: "dev", Role: "开发", Model: "unpriced", Input: 1, Calls: 1},
	)
	t.Run("UnknownTokensAreNeverZero", func(t *testing.T) {
		usage := d.usage(service.UsageRequest{Dir: gone})
		require.True(t, usage.Total.Incomplete)
		require.Contains(t, usage.Roles, service.UsageRow{Name: "checks", Attempts: 1, Incomplete: true})
		require.Contains(t, usage.Roles, service.UsageRow{Name: "checks", Attempts: 1, Checks: true})
	})
	t.Run("HasACostOnlyIfEveryModelHasAPrice", func(t *testing.T) {
		usage := d.usage(service.UsageRequest{})
		require.Nil(t, usage.Total.Cost)
		require.InDelta(t, 0.2, *usage.Projects[0].Cost, 1e-9)
	})
	t.Run("AsCSV", func(t *testing.T) {
		require.Equal(t, [][]string{
			{"2026-05-01", gone, "dev", "开发", "priced", "1", "1.500", "2", "100", "300", "0", "50", "0.7500", "0.20000000", "USD", "false"},
			{"2026-05-01", gone, "qa", "checks", "silent", "1", "0.000", "unknown", "unknown", "unknown", "unknown", "unknown", "", "", "", "true"},
			{"2026-05-01", gone, "tests", "checks", "", "1", "0.000", "", "", "", "", "", "", "", "", "false"},
		}, d.spreadsheet(service.UsageRequest{To: "2026-05-01"})[1:])
	})
	t.Run("RefusesWhatIsNoPeriodOrProject", func(t *testing.T) {
		for message, request := range map[string]service.UsageRequest{
			"is not a date":     {From: "2026-02-30"},
			"Swap the two days": {From: "2026-05-02", To: "2026-05-01"},
			"from 1 to":         {Days: -1},
			"a number of days":  {Days: 1, To: "2026-05-01"},
			"does not exist":    {Dir: gone + "s"},
			"not both":          {Executions: []string{"any"}, Days: 7},
		} {
			requireRefusal(t, second(d.Usage(t.Context(), request)), message)
		}
	})
}

func TestNoCellOfUsageIsAFormula(t *testing.T) {
	d := newDesk(t)
	cells := map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "＝1": "'＝1", " \u200b=1": " \u200b'=1", "\t=1": "\t'=1",
		"a;=1": "a;'=1", "a\n=1": "a\n'=1", `a;"=1"`: `a;"'=1"`, "a;\t=1;+2": "a;\t'=1;'+2", "front-end, C++": "front-end, C++",
	}
	var rows []db.Ledger
	for text := range cells {
		rows = append(rows, db.Ledger{Period: "2026-05-01", Dir: text, Stage: text, Role: text, Model: text})
	}
	d.book(rows...)
	var want, got [][]string
	for _, cell := range cells {
		want = append(want, slices.Repeat([]string{cell}, 4))
	}
	for _, line := range d.spreadsheet(service.UsageRequest{})[1:] {
		got = append(got, line[1:5])
	}
	require.ElementsMatch(t, want, got)
}
