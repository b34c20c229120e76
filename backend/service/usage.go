package service

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"baton/backend/store"
	"baton/backend/store/db"
)

// Usage sums tokens, time and money. Rehearsals, and attempts that a rework inherited, are not counted.
func (s *Service) Usage(ctx context.Context, request UsageRequest) (usage Usage, err error) {
	settings, err := s.Settings(ctx)
	if err != nil {
		return usage, err
	}
	var spent spending
	byExecution, byNode := newAccounts[string](settings), newAccounts[string](settings)
	err = s.store.Read(ctx, func(q *db.Queries) (err error) {
		if spent, err = readSpending(ctx, q, request); err != nil || len(request.Executions) > 0 {
			return err
		}
		return spent.addLatest(ctx, q)
	})
	if err != nil {
		return usage, err
	}
	for _, e := range spent.attempts {
		byExecution.add(e.execution.ID, UsageRow{Name: e.execution.ID, Title: cmp.Or(e.execution.Title, e.execution.Name)}, e.Ledger)
		if len(request.Executions) > 0 {
			byNode.addNamed(e.node, e.node, e.Ledger)
		}
	}

	sum := func() *accounts[string] { return newAccounts[string](settings) }
	total, days, stages, roles, projects, models := sum(), sum(), sum(), sum(), sum(), sum()
	for _, row := range slices.Concat(request.also, spent.rows) {
		total.addNamed("", "", row)
		day := row.Period
		if spent.monthly {
			day = monthOf(day)
		}
		days.addNamed(day, day, row)
		stages.addNamed(row.Stage, row.Stage, row)
		projects.addNamed(row.Dir, row.Dir, row)
		if role := roleOf(row); row.IsCheck {
			roles.addNamed("\x00", role, row) // apart from an agent that is called the same
		} else {
			roles.addNamed(role, role, row)
			models.addNamed(row.Model, row.Model, row)
		}
	}
	usage = Usage{
		From: spent.period.from, To: spent.period.to, Monthly: spent.monthly, Currency: settings.Currency,
		Days: days.rows(), Stages: stages.rows(), Roles: roles.rows(), Projects: projects.rows(), Models: models.rows(),
		Nodes: byNode.rows(), Executions: byExecution.rows(),
	}
	if len(spent.rows) > 0 {
		usage.Total = total.rows()[0]
	}
	slices.SortFunc(usage.Days, func(a, b UsageRow) int { return strings.Compare(a.Name, b.Name) })
	if len(request.Executions) == 0 {
		for _, rows := range [][]UsageRow{usage.Stages, usage.Roles, usage.Projects, usage.Models} {
			slices.SortFunc(rows, largestFirst)
		}
	}
	return usage, nil
}

func roleOf(row db.Ledger) string {
	if row.IsCheck {
		return "checks"
	}
	return cmp.Or(row.Role, row.Stage)
}

func largestFirst(a, b UsageRow) int {
	billed := func(row UsageRow) int64 {
		if row.Tokens == nil {
			return 0
		}
		return row.Tokens.Fresh() + row.Tokens.CacheRead
	}
	return cmp.Or(cmp.Compare(billed(b), billed(a)), cmp.Compare(b.Seconds, a.Seconds), strings.Compare(a.Name, b.Name))
}

// spending is what a request selects.
type spending struct {
	period   period
	dir      string
	rows     []db.Ledger
	monthly  bool // some rows are those of whole months
	attempts []expense
}

// expense is what one attempt spent.
type expense struct {
	db.Ledger
	execution *db.Execution
	node      string
}

func readSpending(ctx context.Context, q *db.Queries, request UsageRequest) (spent spending, err error) {
	if spent.period, err = periodOf(request); err != nil {
		return spent, err
	}
	if len(request.Executions) == 0 {
		if spent.dir, err = spentIn(ctx, q, request.Dir); err != nil {
			return spent, err
		}
		spent.rows, spent.monthly, err = spent.period.read(ctx, q, spent.dir, request.Daily)
		return spent, err
	}
	if request.Dir != "" || spent.period != (period{}) {
		return spent, refuse("Ask for executions, or for a project and a period, not both.")
	}
	counted := map[int64]bool{}
	for _, id := range request.Executions {
		execution, err := findExecution(ctx, q, id)
		if err == nil && !counted[execution.Seq] {
			counted[execution.Seq], err = true, spent.addAttempts(ctx, q, execution)
		}
		if err != nil {
			return spent, err
		}
	}
	for _, e := range spent.attempts {
		spent.rows = append(spent.rows, e.Ledger)
	}
	return spent, nil
}

// enoughAttempts cuts the list of the latest executions short where they are very large.
const enoughAttempts = 5000

// addLatest adds the attempts of the latest executions that began in the period.
func (s *spending) addLatest(ctx context.Context, q *db.Queries) (err error) {
	var latest []db.Execution
	if since, until := s.period.moments(); s.dir == "" {
		latest, err = q.Spenders(ctx, db.SpendersParams{Since: since, Until: until, Most: defaultPage})
	} else {
		latest, err = q.SpendersIn(ctx, db.SpendersInParams{Project: s.dir, Since: since, Until: until, Most: defaultPage})
	}
	for i := 0; i < len(latest) && len(s.attempts) < enoughAttempts && err == nil; i++ {
		err = s.addAttempts(ctx, q, latest[i])
	}
	return err
}

func (s *spending) addAttempts(ctx context.Context, q *db.Queries, execution db.Execution) error {
	attempts, err := q.Attempts(ctx, db.AttemptsParams(store.SpanOf(execution.Seq)))
	for _, attempt := range attempts {
		row, counts, err := store.Expense(execution, attempt)
		if err != nil {
			return err
		}
		if counts && row.Calls+row.Attempts > 0 {
			s.attempts = append(s.attempts, expense{row, &execution, attempt.Node})
		}
	}
	return err
}
