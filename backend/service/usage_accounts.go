package service

import (
	"time"

	"baton/backend/config"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// accounts sums the ledger's rows by key, in the order in which the keys first come.
type accounts[K comparable] struct {
	prices map[string]config.Price
	keys   []K
	sums   map[K]*account
}

type account struct {
	row      UsageRow
	tokens   workflow.Tokens
	cost     float64
	worked   time.Duration
	unpriced bool
}

func newAccounts[K comparable](settings config.Config) *accounts[K] {
	return &accounts[K]{prices: settings.Prices, sums: map[K]*account{}}
}

func (a *accounts[K]) addNamed(key K, name string, spent db.Ledger) {
	a.add(key, UsageRow{Name: name}, spent)
}

// add adds to a key's account, which heading names if it is new.
func (a *accounts[K]) add(key K, heading UsageRow, spent db.Ledger) {
	sum := a.sums[key]
	if sum == nil {
		sum = &account{row: heading}
		sum.row.Checks = true
		a.sums[key], a.keys = sum, append(a.keys, key)
	}
	tokens := workflow.Tokens{Input: spent.Input, CacheRead: spent.CacheRead, CacheWrite: spent.CacheWrite, Output: spent.Output}
	price, priced := a.prices[spent.Model]
	sum.tokens = sum.tokens.Plus(tokens)
	sum.cost += price.Cost(tokens)
	sum.worked += time.Duration(spent.Worked) * time.Microsecond
	sum.unpriced = sum.unpriced || spent.Calls > 0 && !priced
	sum.row.Calls += int(spent.Calls)
	sum.row.Attempts += int(spent.Attempts)
	sum.row.Checks = sum.row.Checks && spent.IsCheck
	sum.row.Incomplete = sum.row.Incomplete || spent.Unmetered > 0
}

func (a *accounts[K]) row(key K) UsageRow {
	sum := a.sums[key]
	row := sum.row
	row.Seconds = sum.worked.Seconds()
	if row.Calls != 0 { // with no calls, nothing is known of the tokens
		row.Tokens, row.HitRate = &sum.tokens, hitRate(&sum.tokens)
		if !sum.unpriced {
			row.Cost = &sum.cost
		}
	}
	return row
}

func (a *accounts[K]) rows() []UsageRow { return listOf(a.keys, a.row) }

func hitRate(tokens *workflow.Tokens) *float64 {
	if tokens == nil || tokens.Input+tokens.CacheRead == 0 {
		return nil
	}
	return new(float64(tokens.CacheRead) / float64(tokens.Input+tokens.CacheRead))
}
