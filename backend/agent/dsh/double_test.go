package dsh

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/syntax"

	"baton/backend/process"
	"baton/backend/testrig"
)

// The double stands in for a current DSH, which the tests cannot install. It is this test binary,
// run as dsh. It holds its client strictly to the command line and the wire of 0.1.7, and has the
// pinned DSH do the work behind them. It shares no code with the client.

const (
	doubleArg = "-as-current-dsh"
	lacksEnv  = "DOUBLE_LACKS" // an endpoint that this host does not have, or an event that it does not log
)

// currentEnv is testrig.Env with the double as its dsh.
func currentEnv(tb testing.TB, model *testrig.Model) []string {
	env := testrig.Env(tb, model)
	pinned, err := process.LookPath(env, "dsh")
	require.NoError(tb, err)
	self, err := os.Executable()
	require.NoError(tb, err)
	return withProgram(tb, env, "dsh", fmt.Sprintf(`exec %s %s %s "$@"`, quote(self), doubleArg, quote(pinned)))
}

func quote(word string) string { return must(syntax.Quote(word, syntax.LangPOSIX)) }

func lacking(what string) func(env []string) []string {
	return func(env []string) []string { return append(env, lacksEnv+"="+what) }
}

type double struct {
	home, token, legacy string
	patch               map[string]object

	mu      sync.Mutex
	clients map[string]*doubleSocket
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func runDouble(pinned string, args []string) {
	d := &double{home: os.Getenv("DSH_HOME"), token: rand.Text(), patch: map[string]object{}, clients: map[string]*doubleSocket{}}
	if args[0] == "web" {
		args = append([]string{"--profile"}, args...)
	}
	if args[0] != "--profile" || args[1] != "web" {
		panic("unknown profile")
	}
	if args = args[2:]; args[0] == "--dump-config" {
		must(os.Stdout.Write(must(yaml.Marshal(d.rows()))))
		fmt.Println("- {id: tools, group: true, config: [{id: bash, disabled: !!js \"process.platform === 'win32'\"}]}")
		return
	}
	if args[0] == "--patch" {
		readRows(must(os.ReadFile(args[1])), d.patch)
		args = args[2:]
	}
	if line := strings.Join(args, " "); line != "--no-open --host 127.0.0.1 --port 0" && line != "--no-open --port 0" {
		panic("unknown options: " + line)
	}
	d.startPinned(pinned)
	must(0, os.WriteFile(filepath.Join(d.home, "effective.json"), must(json.Marshal(d.rows())), 0o600))

	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	fmt.Printf("dsh web: starting\ndsh web: http://%s/?token=%s (press Ctrl-C to stop)\n", listener.Addr(), d.token)
	panic(http.Serve(listener, d))
}

func readRows(text []byte, into map[string]object) {
	var rows []struct {
		ID     string
		Config object
	}
	must(0, yaml.Unmarshal(text, &rows))
	for _, r := range rows {
		into[r.ID] = r.Config
	}
}

func userPatch(home string) string {
	return filepath.Join(home, "profiles", "web", "current.patch.yml")
}

// rows lays the user's patch, then the command line's, over the defaults.
func (d *double) rows() (rows []object) {
	configs := map[string]object{
		"config-editor": nil, "settings": nil, "sandbox": nil, "session-log-deepseek": nil, "plugin-package-inventory-deepseek": nil,
		"agent-default-model": {"provider": "deepseek-official", "model": "deepseek-v4-flash"},
	}
	user, _ := os.ReadFile(userPatch(d.home))
	readRows(user, configs)
	maps.Copy(configs, d.patch)
	for id, config := range configs {
		rows = append(rows, object{"id": id, "name": "@deepseek-ai/dsh-" + id, "config": config})
	}
	return rows
}

func (d *double) startPinned(pinned string) {
	must(0, os.MkdirAll(d.home, 0o700))
	rows := []object{{"id": "settings", "disabled": true}}
	for _, r := range d.rows() {
		if config := r["config"].(object); config != nil && (r["id"] == "sandbox" || r["id"] == "agent-default-model") {
			rows = append(rows, object{"id": r["id"], "config": config})
		}
	}
	patch := filepath.Join(d.home, "pinned.patch.yml")
	must(0, os.WriteFile(patch, must(json.Marshal(rows)), 0o600))
	cmd := exec.Command(pinned, "web", "--patch", patch, "--no-open", "--port", "0")
	cmd.Stderr = os.Stderr
	output := must(cmd.StdoutPipe())
	must(0, cmd.Start())
	d.legacy = strings.Fields(must(bufio.NewReader(output).ReadString('\n')))[2]
	go func() {
		_ = cmd.Wait()
		os.Exit(1)
	}()
}

func (d *double) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	cookie, _ := r.Cookie("dsh-auth-1")
	endpoint := strings.TrimPrefix(r.URL.Path, "/api/")
	switch {
	case r.Header.Get("Origin") != "":
		w.WriteHeader(http.StatusForbidden)
	case r.URL.Path == "/" && r.URL.Query().Get("token") == d.token:
		http.SetCookie(w, &http.Cookie{Name: "dsh-auth-1", Value: "v1." + d.token, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		http.Redirect(w, r, "./", http.StatusSeeOther)
	case cookie == nil || cookie.Value != "v1."+d.token:
		w.WriteHeader(http.StatusUnauthorized)
	case endpoint == "remote.mux":
		d.serveSocket(w, r)
	case r.Method != http.MethodPost || signatures[endpoint] == "" || endpoint == os.Getenv(lacksEnv):
		w.WriteHeader(http.StatusNotFound)
	case r.Header.Get("Content-Type") != "application/json":
		w.WriteHeader(http.StatusUnsupportedMediaType)
	default:
		var call object
		must(0, json.NewDecoder(r.Body).Decode(&call))
		args := at[object](call, "payload", "args")
		result := check(endpoint, args)
		if !hasKeys(call, "type rpcId method payload") || call["type"] != "client-request" || call["method"] != endpoint {
			result = refusal("gateway/bad-request", "bad envelope")
		}
		if result == nil {
			result = d.call(endpoint, args)
		}
		_ = json.NewEncoder(w).Encode(object{"type": "server-response", "rpcId": call["rpcId"], "result": result})
	}
}

// signatures gives each endpoint's arguments, then the keys of its request. A ? marks an optional one.
var signatures = map[string]string{
	"session/modelCatalog":        ":",
	"session/create":              "request: cwd sessionId? agentPreset?",
	"session/rename":              "request: sessionId title",
	"session/selectModel":         "request: sessionId provider model reasoningEffort?",
	"session/prompt":              "request: sessionId requestId mode content",
	"session/cancel":              "request: sessionId",
	"session/page":                "request: address throughSeq beforeSeq? maxMessages?",
	"session/list":                "_request:",
	"commands/execute":            "agentId line submittedAttachments:",
	"subagents/interruptByParent": "childSessionId parentSessionId mode:",
	"job/kill":                    "request: sessionId jobId",
	"$events/result":              "clientId eventId outcome:",
}

var streamSignatures = map[string]string{
	"$events":        ":",
	"session/follow": "request: address assistantStream? maxMessages?",
	"job/list":       "request: sessionId",
}

func check(endpoint string, args object) object {
	names, keys, _ := strings.Cut(cmp.Or(signatures[endpoint], streamSignatures[endpoint]), ":")
	switch {
	case args == nil || !hasKeys(args, names):
		return refusal("gateway/arguments-invalid", fmt.Sprint("wrong arguments: ", args))
	case !hasKeys(at[object](args, "request"), keys):
		return refusal("gateway/input-invalid", fmt.Sprint("wrong request: ", args))
	}
	return nil
}

func hasKeys(value object, keys string) bool {
	found := 0
	for key := range strings.FieldsSeq(keys) {
		name, optional := strings.CutSuffix(key, "?")
		if value[name] != nil {
			found++
		} else if !optional {
			return false
		}
	}
	return found == len(value)
}

// at returns what lies at a path of keys, or the zero value.
func at[T any](value any, path ...string) T {
	for _, key := range path {
		parent, _ := value.(object)
		value = parent[key]
	}
	found, _ := value.(T)
	return found
}

func refusal(code, message string) object {
	return object{"ok": false, "error": object{"code": code, "message": message, "details": object{}}}
}

func success(value any) object { return object{"ok": true, "value": value} }

func (d *double) call(endpoint string, args object) object {
	request := at[object](args, "request")
	switch endpoint {
	case "session/modelCatalog":
		host := at[object](d.forward("", "host.describe", object{}), "value")
		groups := at[any](d.forward("", "llm.models", object{}), "value", "groups")
		return success(object{
			"default": object{"provider": host["provider"], "model": host["model"]},
			"groups":  groups, "routableProviders": []any{host["provider"]}, "failures": []any{},
		})
	case "session/selectModel":
		d.saveDefault(object{"provider": request["provider"], "model": request["model"]})
	case "session/prompt":
		id := at[string](request, "requestId")
		delete(request, "requestId")
		return d.forward(id, "session.prompt", request)
	case "session/page":
		return d.page(request)
	case "session/list":
		request = object{}
	case "commands/execute":
		return d.forward("", endpoint, object{"args": object{"agentId": args["agentId"], "line": args["line"], "images": args["submittedAttachments"]}})
	case "subagents/interruptByParent":
		return d.forward("", "subagent.interrupt", args)
	case "job/kill":
		return success(object{"outcome": "requested"}) // the pinned DSH has no way to do it
	case "$events/result":
		return d.result(args)
	}
	return d.forward("", strings.Replace(endpoint, "/", ".", 1), request)
}

// saveDefault writes to the user's profile, unless a patch has given the row another config.
func (d *double) saveDefault(config object) {
	if patched := d.patch["agent-default-model"]; patched == nil || maps.Equal(patched, config) {
		must(0, os.WriteFile(userPatch(d.home), must(yaml.Marshal([]object{{"id": "agent-default-model", "config": config}})), 0o600))
	}
}

func (d *double) forward(id, method string, payload object) object {
	result := at[object](d.post(method, object{"type": "client-request", "rpcId": cmp.Or(id, rand.Text()), "method": method, "payload": payload}), "result")
	if code := at[string](result, "error", "code"); code != "" {
		return refusal("session/"+strings.TrimPrefix(code, "session-"), at[string](result, "error", "message"))
	}
	return result
}

func (d *double) post(path string, message object) (reply object) {
	response := must(http.Post(d.legacy+"/api/"+path, "application/json", bytes.NewReader(must(json.Marshal(message))))) //nolint:bodyclose // closed below
	defer response.Body.Close()
	must(0, json.NewDecoder(response.Body).Decode(&reply))
	return reply
}

// log returns all of a session's events, in the pinned DSH's format, or a refusal.
func (d *double) log(address object) (id string, events []object, refused object) {
	id = at[string](address, "sessionId")
	valid := address["kind"] == "session" && hasKeys(address, "kind sessionId")
	if address["kind"] == "subagent" {
		id, valid = at[string](address, "childSessionId"), hasKeys(address, "kind parentSessionId childSessionId mode") && address["mode"] == "unknown"
	}
	if !valid {
		return id, nil, refusal("gateway/input-invalid", "bad address")
	}
	if address["kind"] == "session" && !strings.HasPrefix(id, "baton-") {
		return id, nil, refusal("session/agent-busy", "a subagent needs its parent's address")
	}
	history := d.forward("", "session.history", object{"sessionId": id, "maxMessages": 10000})
	if history["ok"] != true {
		return id, nil, history
	}
	for _, entry := range at[[]any](history, "value", "events") {
		events = append(events, at[object](entry, "event"))
	}
	return id, events, nil
}

// page gives short pages, so that a client has to turn them.
func (d *double) page(request object) object {
	const length = 7
	_, events, refused := d.log(at[object](request, "address"))
	end := int(at[float64](request, "throughSeq")) + 1
	if refused != nil {
		return refused
	}
	if end > len(events) {
		return refusal("gateway/bad-request", "throughSeq is past the cursor")
	}
	if before, ok := request["beforeSeq"].(float64); ok {
		end = min(end, int(before))
	}
	return success(object{"records": records(events[max(0, end-length):end]), "hasMore": end > length})
}

// records rewrites events in log format 4.
func records(events []object) []object {
	list := []object{}
	for _, e := range events {
		e = maps.Clone(e)
		switch message := at[object](e, "data", "message"); e["type"] {
		case "assistant/chunk", os.Getenv(lacksEnv): // no longer logged; an unknown event keeps the numbering dense
			e["type"], e["data"], e["ignorable"] = "double/filler", object{}, true
		case "tool/result":
			result := at[[]any](message, "content")[0].(object)
			message["role"], message["toolCallId"], message["content"], message["isError"] = "tool", result["toolCallId"], result["content"], result["isError"]
		}
		list = append(list, object{"type": "event", "event": e})
	}
	return list
}

func (d *double) result(args object) object {
	d.mu.Lock()
	client := d.clients[at[string](args, "clientId")]
	d.mu.Unlock()
	if client == nil {
		return refusal("gateway/internal", "unknown client")
	}
	asked := client.takeRequest(at[string](args, "eventId"))
	outcome := at[object](args, "outcome")
	var result object
	switch session := asked["sessionId"]; {
	case asked == nil:
		return object{"ok": true} // a late answer
	case outcome["kind"] == "rejected" && hasKeys(outcome, "kind error") && hasKeys(at[object](outcome, "error"), "name message code?") && asked["approvalId"] == nil:
		result = refusal("cancelled", at[string](outcome, "error", "message"))
	case outcome["kind"] != "result" || !hasKeys(outcome, "kind value"):
		return refusal("gateway/input-invalid", "bad outcome")
	case asked["approvalId"] != nil:
		result = success(object{"sessionId": session, "approvalId": asked["approvalId"], "outcome": outcome["value"]})
	default:
		result = success(object{"sessionId": session, "answer": outcome["value"]})
	}
	if reply := d.post("respond", object{"type": "client-response", "rpcId": args["eventId"], "result": result}); reply["reason"] == "bad-response" {
		return refusal("gateway/input-invalid", "bad answer")
	}
	return object{"ok": true}
}
