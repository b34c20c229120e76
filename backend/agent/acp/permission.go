package acp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"baton/backend/agent"
	"baton/backend/workspace"
)

type permissionRequest struct {
	ToolCall update
	Options  []sdk.PermissionOption
}

type permissionResponse struct {
	Outcome sdk.RequestPermissionOutcome `json:"outcome"`
	Answers map[int]string               `json:"answers,omitempty"` // to qwen-code's questions
}

var cancelled = permissionResponse{Outcome: sdk.NewRequestPermissionOutcomeCancelled()}

var changeVerbs = map[sdk.ToolKind]string{sdk.ToolKindEdit: "write", sdk.ToolKindDelete: "delete", sdk.ToolKindMove: "move"}

// pick is only ever given a kind that holds once: an agent saves "always" in the user's settings.
func (q permissionRequest) pick(kind sdk.PermissionOptionKind) permissionResponse {
	for _, option := range q.Options {
		if option.Kind == kind {
			return permissionResponse{Outcome: sdk.NewRequestPermissionOutcomeSelected(option.OptionId)}
		}
	}
	return cancelled
}

func (r *run) permit(ctx context.Context, q permissionRequest) any {
	r.mu.Lock()
	c := r.merge(q.ToolCall)
	c.asked = true
	r.announce(c)
	made := *c
	r.mu.Unlock()

	allow, reject := q.pick(sdk.PermissionOptionKindAllowOnce), q.pick(sdk.PermissionOptionKindRejectOnce)
	if questions := qwenQuestions(&made); len(questions) > 0 {
		if allow.Answers = r.askQwens(ctx, questions); allow.Answers == nil {
			return reject
		}
		return allow
	}
	if qwenDelegatesToBackground(&made) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.nudge = qwenForeground
		r.notice("The agent was asked to run its subagent in the foreground, so that the work is done when it replies.")
		return reject
	}
	permission, within := made.describe(r.turn)
	possible := allow.Outcome.Selected != nil
	granted := possible && (within && !r.peer.options.Sandboxed ||
		!r.ask(ctx, agent.Question{Text: "The agent asks to " + permission, Permission: permission}).Declined)
	switch {
	case ctx.Err() != nil || r.ctx.Err() != nil:
		return cancelled
	case granted:
		return allow
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.nudge = afterRefusal
	if possible {
		r.notice("The agent was refused permission to %s", permission)
	} else {
		r.notice("The agent was refused, because it offered no way to allow this only once: %s", permission)
	}
	return reject
}

// describe says what a call would do, leaving out the agent's own account of it where it can, and
// whether the turn's access covers that.
func (c *call) describe(turn agent.Turn) (permission string, within bool) {
	if command := c.command(); c.kind == sdk.ToolKindExecute && command != "" {
		dir, place := turn.Dir, ""
		if named := asText(c.argument("directory", "workdir", "cwd", "dir_path")); named != "" {
			dir = workspace.From(turn.Dir, named)
		}
		if name, _ := workspace.Locate(turn.Dir, dir); name != "." {
			place = " in " + name
		}
		return fmt.Sprintf("run%s: %s", place, command), !turn.ReadOnly && staysInside(command, dir, turn.Dir)
	}
	if inside, outside := c.changes(turn.Dir); len(inside)+len(outside) > 0 {
		files := strings.Join(slices.Concat(inside, outside), ", ")
		return changeVerbs[c.kind] + " the file " + files, !turn.ReadOnly && len(outside) == 0
	}
	input := c.input
	if arguments, ok := input.(map[string]any); ok {
		arguments = maps.Clone(arguments)
		delete(arguments, "description")
		delete(arguments, "justification")
		input = arguments
	}
	harmless := c.kind == sdk.ToolKindRead || c.kind == sdk.ToolKindSearch || c.kind == sdk.ToolKindThink
	tool := cmp.Or(c.name, c.title, c.tool())
	if input == nil {
		return "use " + strings.Join(slices.Compact([]string{tool, cmp.Or(c.title, tool)}), ": "), harmless
	}
	return fmt.Sprintf("use %s with %s", tool, asText(input)), harmless
}

// command is the call's shell command, which some agents give as a list of words.
func (c *call) command() string {
	words, ok := c.argument("command", "cmd").([]any)
	if !ok {
		return asText(c.argument("command", "cmd"))
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(asText(word))
	}
	return strings.Join(quoted, " ")
}

// changes names the files that a call changes, inside dir and outside it.
func (c *call) changes(dir string) (inside, outside []string) {
	if changeVerbs[c.kind] == "" {
		return nil, nil
	}
	for _, path := range append(slices.Clip(c.paths), asText(c.argument("file_path", "path"))) {
		switch name, within := workspace.Locate(dir, workspace.From(dir, path)); {
		case path == "" || slices.Contains(inside, name) || slices.Contains(outside, name):
		case within:
			inside = append(inside, name)
		default:
			outside = append(outside, name)
		}
	}
	return inside, outside
}

// audit looks at a call that went ahead unasked, as the user's own agent settings may let it.
func (r *run) audit(c *call) {
	inside, outside := c.changes(r.turn.Dir)
	if len(outside) > 0 {
		r.notice("Without asking, the agent changed a file outside its folder: %s", strings.Join(outside, ", "))
	}
	if len(inside) > 0 && r.turn.ReadOnly {
		r.halt(&agent.SetupError{Message: fmt.Sprintf(
			"%s changed %s without asking, though it may only read, so Baton halted it. Check that change, and set the agent's own settings to ask before it edits.",
			r.peer.name(), strings.Join(inside, ", "))})
	}
}
