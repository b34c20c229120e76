package acp

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"baton/backend/agent"
)

// This file is what qwen-code adds to ACP.

const (
	qwenLabel       = "QWEN_CODE_SESSION_ID"    // in the environment of every command that a session runs
	qwenDrainMethod = "craft/drainMidTurnQueue" // asks, between tool calls, for a person's messages
	qwenCloseMethod = "qwen/control/session/close"

	qwenForeground = "Nothing can be left running when you reply. Call the agent tool again with run_in_background set to false."
)

type qwenMeta struct {
	ToolName         string
	ParentToolCallID string // set on a subagent's updates
	Usage            *usage // of one model call
}

func isQwen(command []string) bool {
	name := filepath.Base(command[0])
	return strings.TrimSuffix(name, filepath.Ext(name)) == "qwen"
}

// qwenScope is the same for folders whose turns can share a process. qwen-code loads these files,
// from a session's folder or above, into the environment of all its sessions.
func qwenScope(dir string) string {
	if physical, err := filepath.EvalSymlinks(dir); err == nil {
		dir = physical
	}
	var scope strings.Builder
	for last := ""; dir != last; last, dir = dir, filepath.Dir(dir) {
		for _, name := range []string{".env", ".qwen/.env", ".qwen/settings.json"} {
			if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
				fmt.Fprintln(&scope, dir, name, info.ModTime())
			}
		}
	}
	return scope.String()
}

func qwenDrained(messages []string) any {
	return map[string]any{"messages": append([]string{}, messages...), "hasQueuedPrompt": false}
}

// qwenShellOutput is a command's result without the process id that its text has, which would keep
// a guard from seeing that a failure repeats.
func qwenShellOutput(raw any) string {
	result, _ := raw.(map[string]any)
	if result["type"] != "shell_result" {
		return ""
	}
	text := asText(result["text"])
	if code, _ := result["exitCode"].(float64); code != 0 {
		text += fmt.Sprintf("\n[exit code: %v]", code)
	}
	if text = strings.TrimSpace(text); text == "" {
		return "(no output)"
	}
	return text
}

// qwenDelegatesToBackground reports a subagent whose result would come after the turn has ended.
func qwenDelegatesToBackground(c *call) bool {
	background, said := c.argument("run_in_background").(bool)
	return c.name == "agent" && c.argument("prompt") != nil && (background || !said)
}

// closeSession has a shared process save and forget a session. Otherwise the session's tool servers
// would run on, and a later turn would miss what another Baton had added to the conversation.
func (p *peer) closeSession(ctx context.Context, id sdk.SessionId) {
	if !isQwen(p.options.Command) {
		return
	}
	answered := p.send(qwenCloseMethod, map[string]any{"sessionId": id, "requireFlush": true})
	patience, halted := time.After(p.options.answerLimit), ctx.Done()
	for {
		select {
		case answer := <-answered:
			if answer.err == nil {
				return
			}
		case <-halted:
			patience, halted = time.After(haltWait/2), nil
			continue
		case <-patience:
		}
		p.spoiled.Store(true)
		return
	}
}

// qwenQuestions returns the questions of a call that asks for answers as though for permission.
func qwenQuestions(c *call) []agent.Question {
	if c.name != "ask_user_question" {
		return nil
	}
	var items []struct {
		Question    string
		MultiSelect bool
		Options     []struct{ Label, Description string }
	}
	_ = json.Unmarshal([]byte(asText(c.argument("questions"))), &items)
	var questions []agent.Question
	for _, item := range items {
		question := agent.Question{Text: item.Question, Multiple: item.MultiSelect}
		for _, option := range item.Options {
			offer(&question, option.Label, option.Description)
		}
		questions = append(questions, question)
	}
	return questions
}

// askQwens returns the answers by position, or nil if the person declines any.
func (r *run) askQwens(ctx context.Context, questions []agent.Question) map[int]string {
	answers := map[int]string{}
	for i, question := range questions {
		answer := r.ask(ctx, question)
		if answer.Declined {
			return nil
		}
		answers[i] = strings.Join(words(answer), ", ")
	}
	return answers
}
