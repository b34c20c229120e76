package dsh

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"baton/backend/agent"
	"baton/backend/workflow"
)

// eventData has the fields of all the events that Baton reads.
type eventData struct {
	Inserted []struct{ Source source }
	Source   source
	Chunk    chunk
	Stream   []struct{ Chunk chunk }
	Usage    *usage
	Message  struct {
		Content []block
		Source  source
		IsError bool
	}
	call
	ID, Outcome, Preset string
	Failure             failure
	Reason              json.RawMessage
}

type source struct{ RPCID, CallID string }

type call struct{ CallID, Name, Arguments string }

type block struct {
	Type, Text string
	Content    []block // of a tool result, before log format 4
	IsError    bool
}

type failure struct {
	Code, Message string
	Status        int
}

var handlers map[string]func(*run, *session, *eventData)

func init() {
	handlers = map[string]func(*run, *session, *eventData){
		"turn/start":         (*run).turnStarted,
		"turn/end":           (*run).turnEnded,
		"step/end":           (*run).stepEnded,
		"user/message":       func(r *run, _ *session, d *eventData) { delete(r.unread, d.Source.RPCID) },
		"assistant/chunk":    func(r *run, s *session, d *eventData) { r.handleChunk(s, d.Chunk) },
		"assistant/message":  (*run).modelAnswered,
		"assistant/attempt":  (*run).modelFailed,
		"llm/retry":          (*run).retrying,
		"compaction/summary": func(r *run, _ *session, d *eventData) { r.count(d.Usage) },
		"tool/call":          (*run).toolCalled,
		"tool/result":        (*run).toolReturned,
		"approval/asked":     (*run).approvalAsked,
		"approval/decided":   (*run).approvalDecided,
		"permission/preset":  (*run).presetChanged,
		"request/header":     func(r *run, _ *session, _ *eventData) { r.modelChosen() },
		"goal/change":        func(r *run, _ *session, _ *eventData) { r.background = true },
	}
}

// handleEvent acts on each event once, from the prompt on. It skips those it does not know.
func (r *run) handleEvent(s *session, e *event) {
	if e.Seq <= s.cursor {
		return
	}
	s.cursor = e.Seq
	handle := handlers[e.Type]
	rewrite := len(e.SurfaceOp) > 0 && e.SurfaceOp[0] == '{' // by compaction, and not new output
	if rewrite || handle == nil && e.Type != "agent/inbox/spliced" {
		return
	}
	var data eventData
	_ = json.Unmarshal(e.Data, &data) // another event's field may have the same name and another type
	for _, message := range data.Inserted {
		if r.promptedAt == 0 && r.unread[message.Source.RPCID] {
			r.promptedAt = e.Time
		}
	}
	if handle != nil && (r.started || r.promptedAt != 0 && e.Type == "turn/start") {
		handle(r, s, &data)
	}
}

func (r *run) turnStarted(s *session, _ *eventData) {
	r.started, s.running = true, true
	if r.halting {
		r.cancelTurn(s)
	}
}

func (r *run) turnEnded(s *session, d *eventData) {
	s.running = false
	if s != r.root || r.halting {
		return
	}
	var reason struct {
		Kind  string
		Error failure
	}
	_ = json.Unmarshal(d.Reason, &reason)
	switch reason.Kind {
	case "completed":
	case "error":
		r.fail(reason.Error.explained())
	case "max-tokens":
		r.fail(errors.New("the model's reply was cut off at its length limit. Ask for less at a time, or raise the limit in DSH"))
	default:
		r.fail(fmt.Errorf("the turn was ended in DSH (%s), and not by Baton. Try again", cmp.Or(reason.Kind, "for no stated reason")))
	}
}

func (f failure) explained() error {
	switch {
	case f.Code == "RATE_LIMIT" || f.Code == "QUOTA" || f.Status == http.StatusTooManyRequests || f.Status == http.StatusPaymentRequired:
		return &agent.BusyError{Message: f.Message}
	case f.Code == "MISSING_CREDENTIAL":
		return &agent.SetupError{Message: fmt.Sprintf(
			"DSH has no API key for this model. Run `dsh web` and enter one on its Models page, or set DEEPSEEK_API_KEY and start Baton again. DSH said: %s", f.Message)}
	case f.Code == "AUTH" || f.Code == "INVALID_CREDENTIAL":
		return &agent.SetupError{Message: fmt.Sprintf(
			"The model's provider refused the API key (%s). Run `dsh web` and correct it on its Models page, or correct DEEPSEEK_API_KEY and start Baton again.", f.Message)}
	}
	return fmt.Errorf("the model call failed (%s): %s", f.Code, f.Message)
}

func (r *run) stepEnded(s *session, _ *eventData) {
	r.endModelCall(s, nil)
	if r.replaying {
		r.withdrawFrom(s) // the frames that said so were lost
	}
}

func (r *run) handleChunk(s *session, c chunk) {
	switch c.Type {
	case "text-delta":
		r.say(s, agent.Text, &s.text, c.Text)
	case "reasoning-delta":
		r.say(s, agent.Reasoning, &s.reasoning, c.Text)
	case "usage":
		s.usage = c.Usage
	}
}

// say passes on the agent's words. A subagent's are for the agent, not for the reply.
func (r *run) say(s *session, kind agent.EventKind, said *strings.Builder, text string) {
	if s == r.root && text != "" {
		said.WriteString(text)
		r.report(agent.Event{Kind: kind, Text: text})
	}
}

func (r *run) modelAnswered(s *session, d *eventData) {
	text := textOf(d.Message.Content, "text", "")
	// Whatever the stream did not deliver.
	if rest, ok := strings.CutPrefix(textOf(d.Message.Content, "reasoning", ""), s.reasoning.String()); ok {
		r.say(s, agent.Reasoning, &s.reasoning, rest)
	}
	if rest, ok := strings.CutPrefix(text, s.text.String()); ok {
		r.say(s, agent.Text, &s.text, rest)
	}
	if s == r.root && !r.halting {
		r.reply = text
	}
	r.endModelCall(s, d.Usage)
}

func (r *run) modelFailed(s *session, d *eventData) {
	for _, entry := range d.Stream {
		s.usage = cmp.Or(entry.Chunk.Usage, s.usage)
	}
	r.endModelCall(s, nil)
}

func (r *run) retrying(s *session, d *eventData) {
	r.endModelCall(s, nil)
	r.notice("The model call failed, and DSH is trying again: %s", d.Failure.Message)
}

// endModelCall counts a call once, whether or not it left a message.
func (r *run) endModelCall(s *session, final *usage) {
	r.count(cmp.Or(final, s.usage))
	s.began, s.usage = s.cursor, nil
	s.text.Reset()
	s.reasoning.Reset()
}

func (r *run) count(u *usage) {
	if u != nil {
		r.report(agent.Event{Kind: agent.Usage, Tokens: workflow.Tokens{
			Input: u.InputTokens, CacheRead: u.CacheReadTokens, CacheWrite: u.CacheWriteTokens, Output: u.OutputTokens,
		}.Plausible()})
	}
}

func (r *run) toolCalled(s *session, d *eventData) {
	r.toolsRan = true
	s.calls[d.CallID] = d.call
	r.report(agent.Event{Kind: agent.ToolCall, Tool: d.Name, Call: s.callName(d.CallID), Text: d.Arguments})
	r.raiseWaiting()
}

func (r *run) toolReturned(s *session, d *eventData) {
	r.toolsRan = true
	id, content, failed := d.Message.Source.CallID, d.Message.Content, d.Message.IsError
	if len(content) == 1 && content[0].Type == "tool-result" {
		content, failed = content[0].Content, content[0].IsError
	}
	made := s.calls[id]
	delete(s.calls, id)
	text := textOf(content, "text", "\n")
	// A job or a subagent may be announced after the turn that started it has ended.
	r.background = r.background || strings.HasPrefix(text, "started background ") || strings.HasPrefix(text, "started subagent ")
	r.report(agent.Event{Kind: agent.ToolResult, Tool: made.Name, Call: s.callName(id), Text: text, Failed: failed || commandFailed.MatchString(text)})
}

// commandFailed is how a shell tool's result ends when the command failed. DSH does not call that an error.
var commandFailed = regexp.MustCompile(`(?m)^\[(exit code: -?[1-9]\d*|timed out[^\]]*|killed by signal[^\]]*)\]\s*\z`)

// callName keeps a subagent's calls apart from the agent's.
func (s *session) callName(id string) string {
	if s.parent != "" {
		return s.session + "/" + id
	}
	return id
}

func (r *run) presetChanged(s *session, d *eventData) {
	if s == r.root && d.Preset != r.preset() {
		r.fail(fmt.Errorf("the agent's access was changed to %s outside Baton, so Baton halted it. Check what it changed before you try again", d.Preset))
	}
}

func textOf(blocks []block, kind, separator string) string {
	var texts []string
	for _, b := range blocks {
		if b.Type == kind {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, separator)
}
