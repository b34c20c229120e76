package service

import (
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// UsageRequest asks what some executions have spent or, if it names none, what was spent in a period.
type UsageRequest struct {
	Executions []string `json:"executions,omitempty"`

	Dir   string `json:"dir,omitempty"`   // a project's folder; empty for all projects
	From  string `json:"from,omitempty"`  // the first day, such as 2027-01-31
	To    string `json:"to,omitempty"`    // the last day
	Days  int    `json:"days,omitempty"`  // in place of those two: this many days, of which today is the last
	Daily bool   `json:"daily,omitempty"` // by day, however long the period

	also []db.Ledger // spent for those executions before they began
}

// Usage is what was spent, in total and summed in several ways. The sums of executions are in the
// order of their work, and those of a period have the most tokens first.
type Usage struct {
	From       string     `json:"from"` // empty if the period has no first day
	To         string     `json:"to"`
	Total      UsageRow   `json:"total"`
	Days       []UsageRow `json:"days"`    // oldest first, and only those with work
	Monthly    bool       `json:"monthly"` // Days holds months, because the period is long
	Stages     []UsageRow `json:"stages"`  // by top-level node
	Roles      []UsageRow `json:"roles"`   // by the agents' identities, with one row for all checks
	Projects   []UsageRow `json:"projects"`
	Models     []UsageRow `json:"models"`
	Nodes      []UsageRow `json:"nodes"`      // only for executions
	Executions []UsageRow `json:"executions"` // for a period, up to 50 of the latest that began in it, newest first
	Currency   string     `json:"currency"`
}

// UsageRow is one sum of attempts.
type UsageRow struct {
	Name       string           `json:"name"`
	Title      string           `json:"title,omitempty"` // of an execution, whose Name is its id
	Tokens     *workflow.Tokens `json:"tokens"`          // null when none of them reported any
	Calls      int              `json:"calls"`
	HitRate    *float64         `json:"hit_rate"`
	Cost       *float64         `json:"cost"`       // null unless every model in it has a price
	Seconds    float64          `json:"seconds"`    // of work, so attempts that ran side by side add up
	Attempts   int              `json:"attempts"`   // that have ended
	Checks     bool             `json:"checks"`     // all of them are checks, which use no tokens
	Incomplete bool             `json:"incomplete"` // one of them reported no tokens
}
