package guard

import (
	"fmt"
	"time"

	"baton/backend/agent"
)

// quiet finds an agent that has gone silent, or that talks on without doing anything.
type quiet struct {
	silent    time.Duration // since any event
	inactive  time.Duration // since any tool ran
	usesTools bool
}

func (q *quiet) observe(kind agent.EventKind) {
	if kind == agent.Notice { // Baton's own words are no sign of life
		return
	}
	q.silent = 0
	tool := kind == agent.ToolCall || kind == agent.ToolResult
	q.usesTools = q.usesTools || tool
	if tool || kind == agent.Text && !q.usesTools { // for an agent that only writes, the reply is the work
		q.inactive = 0
	}
}

func (q *quiet) pass(d time.Duration, busy bool) {
	q.silent += d
	if !busy {
		q.inactive += d
	}
}

func (q *quiet) stall(tool string, busy bool, settings Settings) *Finding {
	switch {
	case busy && q.silent >= seconds(settings.ToolSeconds):
		return &Finding{Stall, fmt.Sprintf("The agent has waited %s for %s, with no result.", spoken(settings.ToolSeconds), tool), true}
	case !busy && q.silent >= seconds(settings.StallSeconds):
		return &Finding{Stall, fmt.Sprintf("The agent has sent nothing for %s. Its connection may have dropped.", spoken(settings.StallSeconds)), true}
	}
	return nil
}

// idle leaves silence to stall: it trips only on an agent that has spoken since it last did something.
func (q *quiet) idle(settings Settings) *Finding {
	if q.inactive < seconds(settings.IdleSeconds) || q.inactive <= q.silent {
		return nil
	}
	return &Finding{Idle, fmt.Sprintf("The agent has gone on for %s without calling a tool.", spoken(settings.IdleSeconds)), true}
}

func spoken(secs int) string {
	if secs%60 == 0 {
		return fmt.Sprintf("%d min", secs/60)
	}
	return fmt.Sprintf("%d s", secs)
}
