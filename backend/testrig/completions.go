package testrig

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
)

type object = map[string]any

// toolAliases are what agents other than DSH call its tools.
var toolAliases = map[string]string{"write": "write_file", "bash": "run_shell_command"}

// ReadScript reads a Script written as JSON, and refuses keys that it does not know.
func ReadScript(r io.Reader) (Script, error) {
	decoder := json.NewDecoder(r)
	decoder.DisallowUnknownFields()
	var script Script
	if err := decoder.Decode(&script); err != nil {
		return nil, fmt.Errorf(`read the script: %w; it should be like [{"when": "coder", "replies": [{"text": "Done."}]}]`, err)
	}
	return script, nil
}

func (m *Model) complete(w http.ResponseWriter, r *http.Request) {
	request, err := readRequest(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply, number, delay := m.answer(request)
	time.Sleep(delay)
	if reply.Status != 0 {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "3600")
		w.Header().Set("X-Should-Retry", "false")
		w.WriteHeader(reply.Status)
		_ = json.NewEncoder(w).Encode(object{"error": object{"message": reply.Text}})
		return
	}

	w.Header().Set("Content-Type", "text/event-stream")
	out := stream{w, r, object{"id": fmt.Sprint("completion-", number), "object": "chat.completion.chunk", "model": request.Model}}
	pace := time.Duration(reply.PaceMS) * time.Millisecond
	out.words("reasoning_content", reply.Reasoning, pace)
	out.words("content", reply.Text, pace)
	if reply.Hold != "" {
		out.flush()
		select {
		case <-m.gate(reply.Hold):
		case <-r.Context().Done():
			return
		}
	}
	finish := "stop"
	for i, call := range reply.Calls {
		if alias := toolAliases[call.Tool]; slices.Contains(request.Tools, alias) {
			call.Tool = alias
		}
		args, _ := json.Marshal(call.Args)
		out.send(object{"delta": object{"tool_calls": []object{{
			"index": i, "id": fmt.Sprintf("call_%d_%d", number, i), "type": "function",
			"function": object{"name": call.Tool, "arguments": string(args)},
		}}}})
		finish = "tool_calls"
	}
	if !reply.NoUsage {
		out.envelope["usage"] = cmp.Or(reply.Usage, &DefaultUsage).reported()
	}
	out.send(object{"delta": object{}, "finish_reason": cmp.Or(reply.Finish, finish)})
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
}

func (u Usage) reported() object {
	return object{
		"prompt_tokens": u.Input + u.CacheRead, "completion_tokens": u.Output, "total_tokens": u.Input + u.CacheRead + u.Output,
		"prompt_cache_hit_tokens": u.CacheRead, "prompt_cache_miss_tokens": u.Input,
		"prompt_tokens_details": object{"cached_tokens": u.CacheRead},
	}
}

type stream struct {
	w        http.ResponseWriter
	r        *http.Request
	envelope object
}

func (s stream) send(choice object) {
	choice["index"] = 0
	s.envelope["choices"] = []object{choice}
	data, _ := json.Marshal(s.envelope)
	_, _ = fmt.Fprintf(s.w, "data: %s\n\n", data)
}

func (s stream) flush() { _ = http.NewResponseController(s.w).Flush() }

func (s stream) words(field, text string, pace time.Duration) {
	for word := range strings.SplitAfterSeq(text, " ") {
		if word == "" || s.r.Context().Err() != nil {
			return
		}
		s.send(object{"delta": object{field: word}})
		if pace > 0 {
			s.flush()
			time.Sleep(pace)
		}
	}
}

func readRequest(r *http.Request) (Request, error) {
	var body struct {
		Model    string
		Effort   string `json:"reasoning_effort"`
		Messages []struct {
			Role    string
			Content json.RawMessage // a string, a list of parts or null
		}
		Tools []struct{ Function struct{ Name string } }
	}
	// Reading to the end lets the server notice when the caller hangs up.
	data, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(data, &body)
	}
	request := Request{Model: body.Model, Effort: body.Effort, Session: r.Header.Get("X-Deepseek-Harness-Session-Id")}
	for _, tool := range body.Tools {
		request.Tools = append(request.Tools, tool.Function.Name)
	}
	for _, message := range body.Messages {
		var text string
		var parts []struct{ Text string }
		if json.Unmarshal(message.Content, &text) != nil && json.Unmarshal(message.Content, &parts) == nil {
			for _, part := range parts {
				text += part.Text
			}
		}
		request.Messages = append(request.Messages, Message{message.Role, text})
	}
	return request, err
}
