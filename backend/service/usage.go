package service

import (
	"cmp"
	"context"

	"baton/backend/config"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
	"baton/backend/workspace"
)

// Usage sums what an execution has spent, or a project in all its life.
func (s *Service) Usage(ctx context.Context, request UsageRequest) (Usage, error) {
	settings, err := s.Settings(ctx)
	if err != nil {
		return Usage{}, err
	}
	total, nodes, roles, executions := newAccounts(settings), newAccounts(settings), newAccounts(settings), newAccounts(settings)
	err = s.store.Read(ctx, func(q *db.Queries) error {
		if request.Execution == "" {
			return projectUsage(ctx, q, request.Dir, total, roles, executions)
		}
		execution, err := findExecution(ctx, q, request.Execution)
		if err != nil {
			return err
		}
		return eachExpense(ctx, q, execution, func(attempt db.Attempt, e expense) {
			total.add("", e)
			nodes.add(attempt.Node, e)
			roles.add(cmp.Or(attempt.Role, attempt.Node), e)
			executions.add(execution.ID, e)
		})
	})
	usage := Usage{Nodes: nodes.rows, Roles: roles.rows, Executions: executions.rows, Currency: settings.Currency}
	if len(total.rows) > 0 {
		usage.Total = total.rows[0]
	}
	return usage, err
}

func projectUsage(ctx context.Context, q *db.Queries, dir string, total, roles, executions *accounts) error {
	dir, err := workspace.Resolve(dir)
	if err != nil {
		return refusal(err)
	}
	ledger, err := q.Spending(ctx, dir)
	if err != nil {
		return err
	}
	for _, row := range ledger {
		tokens := workflow.Tokens{Input: row.Input, CacheRead: row.CacheRead, CacheWrite: row.CacheWrite, Output: row.Output}
		e := expense{row.Model, tokens, int(row.Calls), row.Unmetered > 0}
		total.add("", e)
		roles.add(row.Role, e)
	}
	latest, err := q.ExecutionsIn(ctx, db.ExecutionsInParams{Project: dir, Limit: defaultPage})
	for i := 0; i < len(latest) && err == nil; i++ {
		err = eachExpense(ctx, q, latest[i], func(_ db.Attempt, e expense) { executions.add(latest[i].ID, e) })
	}
	return err
}

// expense is what one model was used for. With no calls, nothing is known of its tokens.
type expense struct {
	model     string
	tokens    workflow.Tokens
	calls     int
	unmetered bool
}

func eachExpense(ctx context.Context, q *db.Queries, execution db.Execution, visit func(db.Attempt, expense)) error {
	attempts, err := q.Attempts(ctx, db.AttemptsParams(store.SpanOf(execution.Seq)))
	for _, attempt := range attempts {
		e := expense{model: attempt.Model, calls: int(attempt.Calls), unmetered: store.Unmetered(attempt)}
		if err := store.Decode(attempt.Tokens, &e.tokens); err != nil {
			return err
		}
		if e.calls > 0 || e.unmetered {
			visit(attempt, e)
		}
	}
	return err
}

// accounts sums expenses by name, in the order in which the names first come.
type accounts struct {
	prices   map[string]config.Price
	rows     []UsageRow
	index    map[string]int
	unpriced map[string]bool
}

func newAccounts(settings config.Config) *accounts {
	return &accounts{prices: settings.Prices, rows: []UsageRow{}, index: map[string]int{}, unpriced: map[string]bool{}}
}

func (a *accounts) add(name string, e expense) {
	at, known := a.index[name]
	if !known {
		at = len(a.rows)
		a.index[name], a.rows = at, append(a.rows, UsageRow{Name: name})
	}
	row := &a.rows[at]
	if row.Incomplete = row.Incomplete || e.unmetered; e.calls == 0 {
		return
	}
	row.Calls += e.calls
	row.Tokens = new(cmp.Or(row.Tokens, &workflow.Tokens{}).Plus(e.tokens))
	row.HitRate = hitRate(row.Tokens)
	if price, priced := a.prices[e.model]; priced && !a.unpriced[name] {
		row.Cost = new(*cmp.Or(row.Cost, new(0.0)) + price.Cost(e.tokens))
	} else {
		row.Cost, a.unpriced[name] = nil, true
	}
}

func hitRate(tokens *workflow.Tokens) *float64 {
	if tokens == nil || tokens.Input+tokens.CacheRead == 0 {
		return nil
	}
	return new(float64(tokens.CacheRead) / float64(tokens.Input+tokens.CacheRead))
}
