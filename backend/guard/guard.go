// Package guard owns the watch that is kept on a working agent. Its guards judge progress, never
// total time, and nothing that an agent does switches one off.
//
// It has no clock and does no I/O. Its memory is bounded, and the work for an event depends only on
// that event's length.
package guard

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"
	"time"

	"baton/backend/agent"
)

// The guards, by the names under which they are reported and muted.
const (
	RepeatedText  = "repeated_text"
	RepeatedCalls = "repeated_calls"
	Stall         = "stall"
	Idle          = "idle"
	Environment   = "environment"
)

// Finding is what a guard has to say.
type Finding struct {
	Guard   string
	Message string
	Stop    bool // halt the agent and tell a person; otherwise send the message to the agent
}

// Watch follows one attempt. It is safe for concurrent use, and silent once it has asked for a stop.
type Watch struct {
	settings Settings
	muted    []string

	mu       sync.Mutex
	stopped  bool
	calls    calls
	text     repetition
	cycles   cycles
	failures failures
	quiet    quiet
}

// New returns a Watch on which the muted guards find nothing.
func New(settings Settings, muted []string) *Watch {
	return &Watch{settings: settings, muted: muted}
}

// Observe takes the agent's next event. It returns nil while all is well.
func (w *Watch) Observe(event agent.Event) *Finding {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.quiet.observe(event.Kind)
	switch event.Kind {
	case agent.Text, agent.Reasoning:
		w.calls.running = 0 // the model is speaking, so a call that never got its result is over
		return w.gravest(w.text.observe(event.Text, w.settings))
	case agent.ToolCall:
		w.text.endRun()
		w.calls.begin(event)
	case agent.ToolResult:
		done := w.calls.end(event)
		return w.gravest(w.failures.observe(done, w.settings), w.cycles.observe(done, w.settings))
	}
	return nil
}

// Pass takes time that the agent had for working: the machine was awake, and no person was being
// waited for. It returns nil while all is well.
func (w *Watch) Pass(d time.Duration) *Finding {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.calls.now += d
	tool, busy := w.calls.current()
	w.quiet.pass(d, busy)
	return w.gravest(w.quiet.stall(tool, busy, w.settings), w.quiet.idle(w.settings))
}

// gravest picks the first stop, or else the first reminder, among the guards that are not muted.
func (w *Watch) gravest(findings ...*Finding) *Finding {
	if w.stopped {
		return nil
	}
	var picked *Finding
	for _, finding := range findings {
		if finding != nil && !slices.Contains(w.muted, finding.Guard) && (picked == nil || finding.Stop && !picked.Stop) {
			picked = finding
		}
	}
	w.stopped = picked != nil && picked.Stop
	return picked
}

var seed = maphash.MakeSeed()

func fingerprint(first, second string) uint64 {
	return maphash.Comparable(seed, [2]string{first, second})
}

const maxQuote = 300

// quote returns the opening of a text on one line.
func quote(text string) string {
	more := ""
	if len(text) > maxQuote {
		text, more = text[:maxQuote], "…"
	}
	return "“" + oneLine(strings.ToValidUTF8(text, "")) + more + "”"
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func seconds(n int) time.Duration { return time.Duration(n) * time.Second }
