package dsh

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"baton/backend/agent"
	"baton/backend/workspace"
)

// approve decides a request to go beyond DSH's sandbox.
func approve(ctx context.Context, turn agent.Turn, q *request, made call) (string, error) {
	permission, within := describe(turn, q, made)
	if within {
		return allowed, nil
	}
	if turn.Ask == nil {
		return rejected, nil
	}
	text := paragraphs("The agent asks to "+permission, q.Reason)
	answer, err := turn.Ask(ctx, agent.Question{Text: text, Permission: permission})
	if err != nil || answer.Declined {
		return rejected, err
	}
	return allowed, nil
}

// describe says what a call would do, leaving out the agent's own account of it, and whether the
// turn's access covers that.
func describe(turn agent.Turn, q *request, made call) (permission string, within bool) {
	var args object
	_ = json.Unmarshal([]byte(made.Arguments), &args)
	text := func(name string) string {
		value, _ := args[name].(string)
		return value
	}
	mode := text("sandbox_permissions")
	reach := "outside the sandbox"
	if within = mode == presetWrite; within {
		reach = "with write access to the project"
	}

	switch tool := cmp.Or(made.Name, q.ToolName); {
	case (tool == "bash" || tool == "pwsh") && text("command") != "":
		if dir := text("workdir"); dir != "" {
			reach += ", in " + dir
		}
		permission = fmt.Sprintf("run %s: %s", reach, text("command"))
	case (tool == "write" || tool == "edit") && text("file_path") != "":
		path := text("file_path")
		name, inside := workspace.Locate(turn.Dir, workspace.From(turn.Dir, path))
		// The system and DSH might read a path that is not clean differently.
		if within = inside && path == filepath.Clean(path); within {
			path = name
		}
		permission = "write the file " + path
	case args == nil:
		permission = fmt.Sprintf("use %s: %s", tool, q.Reason)
	default:
		delete(args, "justification")
		delete(args, "description")
		sorted, _ := json.Marshal(args)
		permission = fmt.Sprintf("use %s with %s", tool, sorted)
	}
	return permission, within && mode != "" && !turn.ReadOnly
}
