package acp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"baton/backend/agent"
	"baton/backend/workflow"
)

// update is any kind of session update. A field that is left out or null says nothing new, and so
// does one of a shape that Baton does not know.
type update struct {
	SessionUpdate string
	Content       json.RawMessage // a block in a chunk, a list in a tool call
	Meta          qwenMeta        `json:"_meta"`

	ToolCallID          sdk.ToolCallId
	Name, Title         string
	Kind                sdk.ToolKind
	Status              sdk.ToolCallStatus
	Locations           []struct{ Path string }
	RawInput, RawOutput any

	Description string // of a notice
}

// call is a tool call, as told so far by updates and a request for permission.
type call struct {
	id          sdk.ToolCallId
	name, title string
	kind        sdk.ToolKind
	input       any
	paths       []string
	output      string

	reported, finished bool
	asked              bool // for permission
}

func (r *run) update(params json.RawMessage) {
	var notification struct{ Update update }
	_ = json.Unmarshal(params, &notification)
	u := notification.Update
	var chunk struct{ Text string }
	_ = json.Unmarshal(u.Content, &chunk)

	r.mu.Lock()
	defer r.mu.Unlock()
	switch u.SessionUpdate {
	case "agent_message_chunk":
		r.say(agent.Text, chunk.Text, u.Meta)
		if u.Meta.Usage != nil {
			r.metered = true
			r.spend(*u.Meta.Usage)
		}
	case "agent_thought_chunk":
		r.say(agent.Reasoning, chunk.Text, u.Meta)
	case "tool_call", "tool_call_update":
		r.follow(u)
	case "notice":
		r.notice("The agent says: %s", strings.TrimSpace(u.Title+"\n"+u.Description))
	}
}

func (r *run) say(kind agent.EventKind, text string, meta qwenMeta) {
	if text == "" {
		return
	}
	if kind == agent.Text && meta.ParentToolCallID == "" {
		r.reply.WriteString(text)
	}
	r.report(agent.Event{Kind: kind, Text: text})
}

// spend takes all zeros for a meter that knows nothing, since no model call is free.
func (r *run) spend(u usage) {
	if tokens := u.tokens(); tokens != (workflow.Tokens{}) {
		r.report(agent.Event{Kind: agent.Usage, Tokens: tokens})
	}
}

// follow reports a call once its arguments are known, and its result when it ends.
func (r *run) follow(u update) {
	c := r.merge(u)
	ended := u.Status == sdk.ToolCallStatusCompleted || u.Status == sdk.ToolCallStatusFailed
	if c.input != nil || ended || u.Status == sdk.ToolCallStatusInProgress {
		r.announce(c)
	}
	if !ended || c.finished {
		return
	}
	failed := u.Status == sdk.ToolCallStatusFailed
	r.report(agent.Event{Kind: agent.ToolResult, Tool: c.tool(), Call: string(c.id), Failed: failed, Text: cmp.Or(qwenShellOutput(u.RawOutput), c.output, asText(u.RawOutput))})
	if !failed && !c.asked {
		r.audit(c)
	}
	*c = call{id: c.id, reported: true, finished: true}
}

func (r *run) merge(u update) *call {
	c := r.calls[u.ToolCallID]
	// Some providers give every call the same id.
	if c == nil || c.finished && (u.SessionUpdate == "tool_call" || u.SessionUpdate == "") {
		c = &call{id: u.ToolCallID}
		r.calls[c.id] = c
		if u.Meta.ParentToolCallID == "" {
			r.reply.Reset()
		}
	}
	c.name, c.title, c.kind = cmp.Or(u.Name, u.Meta.ToolName, c.name), cmp.Or(u.Title, c.title), cmp.Or(u.Kind, c.kind)
	if object, ok := u.RawInput.(map[string]any); u.RawInput != nil && (!ok || len(object) > 0) {
		c.input = u.RawInput
	}
	for _, location := range u.Locations {
		c.touches(location.Path)
	}
	var blocks []struct {
		Content struct{ Text string }
		Path    string // of a diff
	}
	_ = json.Unmarshal(u.Content, &blocks)
	var lines []string
	for _, block := range blocks {
		if c.touches(block.Path); block.Path != "" {
			lines = append(lines, "Changed "+block.Path)
		} else if block.Content.Text != "" {
			lines = append(lines, block.Content.Text)
		}
	}
	if blocks != nil && u.SessionUpdate != "" {
		c.output = strings.Join(lines, "\n")
	}
	return c
}

func (r *run) announce(c *call) {
	if !c.reported {
		c.reported = true
		r.report(agent.Event{Kind: agent.ToolCall, Tool: c.tool(), Call: string(c.id), Text: cmp.Or(asText(c.input), c.title)})
	}
}

func (c *call) tool() string { return cmp.Or(c.name, string(c.kind), "tool") }

func (c *call) touches(path string) {
	if path != "" && !slices.Contains(c.paths, path) {
		c.paths = append(c.paths, path)
	}
}

// argument returns the first of these arguments that the call has.
func (c *call) argument(names ...string) any {
	arguments, _ := c.input.(map[string]any)
	for _, name := range names {
		if value := arguments[name]; value != nil {
			return value
		}
	}
	return nil
}

// asText writes equal values alike, since guards and remembered permissions compare the text.
func asText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSpace(text.String())
}
