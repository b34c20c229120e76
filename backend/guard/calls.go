package guard

import (
	"cmp"
	"slices"
	"time"

	"baton/backend/agent"
)

// maxOpenCalls bounds how many calls are remembered while they wait for their results.
const maxOpenCalls = 64

// step is a tool call, and later its result.
type step struct {
	id, tool, arguments string
	result              string
	failed              bool
	began, took         time.Duration
	after, number       int // how many results had come when it was made, and with its own
}

// calls pairs results with their calls.
type calls struct {
	now     time.Duration
	open    []step // oldest first
	running int
	results int
}

func (c *calls) begin(call agent.Event) {
	if at := c.find(call.Call); at >= 0 && call.Call != "" { // announced again, now with its arguments
		c.open[at].arguments = call.Text
		return
	}
	if len(c.open) == maxOpenCalls {
		c.open = slices.Delete(c.open, 0, 1)
	}
	tool := cmp.Or(call.Tool, "a tool")
	c.open = append(c.open, step{id: call.Call, tool: tool, arguments: call.Text, began: c.now, after: c.results})
	c.running++
}

func (c *calls) end(result agent.Event) step {
	// A result whose call is unknown gets its id for arguments, so that it repeats no other.
	done := step{tool: cmp.Or(result.Tool, "a tool"), arguments: result.Call, began: c.now, after: c.results}
	if at := c.find(result.Call); at >= 0 {
		done = c.open[at]
		c.open = slices.Delete(c.open, at, at+1)
	}
	c.running = max(c.running-1, 0)
	c.results++
	done.result, done.failed, done.took, done.number = result.Text, result.Failed, c.now-done.began, c.results
	return done
}

func (c *calls) find(id string) int {
	return slices.IndexFunc(c.open, func(call step) bool { return call.id == id })
}

// current returns the tool that the agent is waiting for, if there is one.
func (c *calls) current() (tool string, busy bool) {
	if c.running == 0 || len(c.open) == 0 {
		return "", false
	}
	return c.open[len(c.open)-1].tool, true
}
