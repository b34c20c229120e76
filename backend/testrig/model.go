package testrig

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience bounds a wait for something that should already be on its way.
const patience = 90 * time.Second

// Model is a scripted chat-completions server on loopback, which speaks as OpenAI and DeepSeek do.
//
// Other programs steer it over HTTP: GET /requests lists the calls, POST /release/NAME is Release,
// and PUT /script is SetScript.
type Model struct {
	URL string

	server *httptest.Server

	mu       sync.Mutex
	script   Script
	delay    time.Duration
	used     map[int]int // calls answered, by rule
	requests []Request
	arrived  chan struct{} // closed and replaced at each request
	gates    map[string]chan struct{}
}

// Request is one call that a Model received.
type Request struct {
	At       time.Time `json:"at"`
	Model    string    `json:"model"`
	Session  string    `json:"session"` // DSH's session id; empty for other agents
	Effort   string    `json:"effort"`  // the reasoning effort
	Messages []Message `json:"messages"`
	Tools    []string  `json:"tools"`
}

// Message is one message of a conversation.
type Message struct {
	Role string `json:"role"` // system, user, assistant or tool
	Text string `json:"text"`
}

// Text joins the messages that have that role. Text("user") holds the prompts, and Text("tool")
// what the tools gave back.
func (r Request) Text(role string) string {
	var texts []string
	for _, message := range r.Messages {
		if message.Role == role {
			texts = append(texts, message.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// NewModel starts a model that lasts as long as the test.
func NewModel(tb testing.TB, script Script) *Model {
	model := StartModel(script)
	tb.Cleanup(model.Close)
	return model
}

// StartModel starts a model that the caller must close.
func StartModel(script Script) *Model {
	m := &Model{arrived: make(chan struct{}), gates: map[string]chan struct{}{}}
	m.SetScript(script)
	routes := http.NewServeMux()
	routes.HandleFunc("POST /chat/completions", m.complete)
	routes.HandleFunc("POST /v1/chat/completions", m.complete)
	routes.HandleFunc("GET /requests", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(m.Requests())
	})
	routes.HandleFunc("POST /release/{name}", func(_ http.ResponseWriter, r *http.Request) {
		m.Release(r.PathValue("name"))
	})
	routes.HandleFunc("PUT /script", func(w http.ResponseWriter, r *http.Request) {
		script, err := ReadScript(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		m.SetScript(script)
	})
	m.server = httptest.NewServer(routes)
	m.URL = m.server.URL
	return m
}

// Close cuts off the calls that are still open and stops the server.
func (m *Model) Close() {
	_ = m.server.Listener.Close()
	m.server.CloseClientConnections()
	m.server.Close()
}

// SetScript replaces the script for later calls.
func (m *Model) SetScript(script Script) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.used = script, map[int]int{}
}

// Release lets go of the replies held under that name, now and from now on.
func (m *Model) Release(name string) {
	gate := m.gate(name)
	m.mu.Lock()
	defer m.mu.Unlock()
	select {
	case <-gate:
	default:
		close(gate)
	}
}

func (m *Model) gate(name string) chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.gates[name] == nil {
		m.gates[name] = make(chan struct{})
	}
	return m.gates[name]
}

// Requests returns the calls so far, oldest first.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return append([]Request{}, m.requests...)
}

// Asked returns the calls so far in which a user message contains text.
func (m *Model) Asked(text string) []Request {
	return slices.DeleteFunc(m.Requests(), func(r Request) bool { return !strings.Contains(r.Text("user"), text) })
}

// Await waits for the nth call, counting from 1, in which a user message contains text.
func (m *Model) Await(tb testing.TB, text string, nth int) Request {
	tb.Helper()
	for deadline := time.After(patience); ; {
		m.mu.Lock()
		arrived := m.arrived
		m.mu.Unlock()
		asked := m.Asked(text)
		if len(asked) >= nth {
			return asked[nth-1]
		}
		select {
		case <-arrived:
		case <-deadline:
			tb.Fatalf("the model got %d calls that mention %q, and the test waits for %d", len(asked), text, nth)
		}
	}
}

// SetDelay has the model take this long before each answer.
func (m *Model) SetDelay(delay time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.delay = delay
}

// answer records a request, and returns its reply, its number and how long to take over it.
func (m *Model) answer(request Request) (Reply, int, time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	request.At = time.Now()
	m.requests = append(m.requests, request)
	close(m.arrived)
	m.arrived = make(chan struct{})
	return m.choose(request), len(m.requests), m.delay
}

func (m *Model) choose(request Request) Reply {
	if len(request.Tools) == 0 {
		return Say("Untitled") // the agent's own housekeeping, such as naming a conversation
	}
	step := 0
	for _, message := range slices.Backward(request.Messages) {
		switch message.Role {
		case "assistant":
			step++
		case "user":
			if reply, ok := m.take(step, message.Text, func(when string) bool { return when != "" && strings.Contains(message.Text, when) }); ok {
				return reply
			}
		}
	}
	if reply, ok := m.take(step, "", func(when string) bool { return when == "" }); ok {
		return reply
	}
	return Say("Done.")
}

func (m *Model) take(step int, prompt string, matches func(when string) bool) (Reply, bool) {
	for i, rule := range m.script {
		if len(rule.Replies) > 0 && matches(rule.When) && m.used[i] < cmp.Or(rule.Times, m.used[i]+1) {
			m.used[i]++
			return rule.Replies[min(step, len(rule.Replies)-1)].filled(regexp.MustCompile(rule.Match).FindString(prompt)), true
		}
	}
	return Reply{}, false
}

func (r Reply) filled(match string) Reply {
	r.Calls = slices.Clone(r.Calls)
	for i := range r.Calls {
		args := maps.Clone(r.Calls[i].Args)
		for name, value := range args {
			if text, ok := value.(string); ok {
				args[name] = strings.ReplaceAll(text, "{{match}}", match)
			}
		}
		r.Calls[i].Args = args
	}
	return r
}
