package service

import (
	"cmp"
	"context"
	"sync"
	"time"

	"baton/backend/agent"
	"baton/backend/delivery"
	"baton/backend/store/db"
)

// runMetered runs a turn that belongs to no execution, and adds what it costs to spend.
func runMetered(ctx context.Context, worker agent.Agent, turn agent.Turn, spend *delivery.Spend, hear func(agent.Event)) (string, error) {
	var mu sync.Mutex
	began := time.Now()
	reply, err := worker.Run(ctx, turn, func(event agent.Event) {
		mu.Lock()
		defer mu.Unlock()
		if spend.Model = cmp.Or(event.Model, spend.Model); event.Kind == agent.Usage {
			spend.Tokens = spend.Tokens.Plus(event.Tokens)
			spend.Calls++
		}
		hear(event)
	})
	spend.Micros += time.Since(began).Microseconds()
	return reply, err
}

// expenseOf is such work as a row of the ledger, for the caller to give a project, a stage and a role.
func expenseOf(spend delivery.Spend, at time.Time, answered bool) db.Ledger {
	row := db.Ledger{
		Period: at.Format(time.DateOnly), Model: spend.Model,
		Input: spend.Tokens.Input, CacheRead: spend.Tokens.CacheRead, CacheWrite: spend.Tokens.CacheWrite, Output: spend.Tokens.Output,
		Calls: int64(spend.Calls), Attempts: 1, Worked: spend.Micros,
	}
	if spend.Calls == 0 && answered {
		row.Unmetered = 1
	}
	return row
}
