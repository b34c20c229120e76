package dsh

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"baton/backend/agent"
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
		var path string
		path, within = locate(turn.Dir, text("file_path"))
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

// locate reports whether a file is inside dir, and names it relative to dir if so. A path that
// leaves by a link, or that the system and DSH might read differently, is not inside.
func locate(dir, file string) (name string, inside bool) {
	name = file
	if filepath.IsAbs(file) {
		name, _ = filepath.Rel(dir, file)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return file, false
	}
	defer root.Close()
	if _, err := root.Stat(name); !filepath.IsLocal(name) || file != filepath.Clean(file) || file[0] == '~' || err != nil && !os.IsNotExist(err) {
		return file, false
	}
	return filepath.ToSlash(name), true
}
