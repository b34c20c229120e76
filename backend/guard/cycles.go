package guard

import "fmt"

// longestCycle is the most calls that a round of a loop may have.
const longestCycle = 6

// cycles finds a call, or a short cycle of calls, that keeps coming round. Each array holds at
// index i what concerns the step i+1 back, and so the cycle of that length.
type cycles struct {
	calls, results          [longestCycle]uint64
	sameCalls, sameOutcomes [longestCycle]int // how many steps in a row have equalled the one that far back
	quick                   int               // how many steps in a row have not waited
}

func (c *cycles) observe(done step, settings Settings) *Finding {
	call, result := fingerprint(done.tool, done.arguments), fingerprint(done.tool, done.result)
	c.quick = streak(c.quick, done.took < seconds(settings.WaitSeconds))
	for i := range longestCycle {
		c.sameCalls[i] = streak(c.sameCalls[i], call == c.calls[i])
		c.sameOutcomes[i] = streak(c.sameOutcomes[i], call == c.calls[i] && result == c.results[i])
	}
	copy(c.calls[1:], c.calls[:])
	copy(c.results[1:], c.results[:])
	c.calls[0], c.results[0] = call, result

	for i := range longestCycle {
		length := i + 1
		alike, repeated := c.sameOutcomes[i]+length, c.sameCalls[i]+length // in steps, with the first round
		// A loop that both waits and gets new results is following a job, and has no limit.
		for _, loop := range [...]struct {
			steps, limit int
			how          string
		}{
			{min(alike, c.quick), settings.RepeatedCalls, "and got the same result each time"},
			{alike, settings.RepeatedPolls, "and nothing changed while waiting"},
			{min(repeated, c.quick), settings.RepeatedPolls, "without waiting in between"},
		} {
			stop, remind := loop.steps >= loop.limit*length, loop.steps == max(loop.limit/2, 2)*length
			if stop || remind {
				return cycleFinding(done, length, loop.steps/length, loop.how, stop)
			}
		}
		if c.sameOutcomes[i] >= longestCycle { // longer cycles are only multiples of this one
			break
		}
	}
	return nil
}

func cycleFinding(done step, length, rounds int, how string, stop bool) *Finding {
	what := fmt.Sprintf("called %s with %s", done.tool, quote(done.arguments))
	if length > 1 {
		what = fmt.Sprintf("made the same %d calls, ending in %s with %s,", length, done.tool, quote(done.arguments))
	}
	what = fmt.Sprintf("%s %d times in a row, %s.", what, rounds, how)
	if stop {
		return &Finding{RepeatedCalls, "The agent " + what, true}
	}
	return &Finding{RepeatedCalls, "You have " + what +
		" If you are waiting for something, wait longer between looks. Otherwise try another way, or say what blocks you.", false}
}

func streak(count int, continues bool) int {
	if continues {
		return count + 1
	}
	return 0
}
