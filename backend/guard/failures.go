package guard

import (
	"fmt"
	"strings"
)

// errorOpening is how much of a one-line error is compared. Its end often holds a time or an id.
const errorOpening = 160

// failures finds a tool that fails in the same way, with nothing else happening in between.
type failures struct {
	last    uint64
	count   int
	counted int // the number of the last result that was counted
}

func (f *failures) observe(done step, settings Settings) *Finding {
	if !done.failed {
		f.count = 0
		return nil
	}
	switch failure := fingerprint(done.tool, essence(done)); {
	case f.count == 0 || failure != f.last:
		f.last, f.count = failure, 1
	case done.after < f.counted: // made in one batch with the last, before the agent could know
		return nil
	default:
		f.count++
	}
	f.counted = done.number

	what := fmt.Sprintf("%s failed %d times in a row with the same error: %s.", done.tool, f.count, quote(done.result))
	switch {
	case f.count >= settings.StopFailures:
		return &Finding{Environment, "The agent's environment seems to be unavailable: " + what, true}
	case f.count == settings.RemindFailures:
		return &Finding{Environment, "Take care: " + what +
			" Do not just try again. Mend the cause, or end your turn and say what is unavailable.", false}
	}
	return nil
}

// essence is what two failures must share to be the same. Output of several lines, such as a test
// run's, is compared whole, because different failures open alike.
func essence(done step) string {
	text := strings.TrimSpace(done.result)
	if text == "" { // a search with no match, say: only the same call makes it the same failure
		return done.arguments
	}
	line := oneLine(text)
	if strings.Contains(text, "\n") {
		return line
	}
	return line[:min(len(line), errorOpening)]
}
