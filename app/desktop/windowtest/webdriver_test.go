//go:build linux && webdriver

package windowtest

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/service"
)

// elementKey is the name under which the WebDriver standard gives an element's id.
const elementKey = "element-6066-11e4-a52e-4f735466cecf"

//go:embed testdata/page.js
var pageFunctions string

type object = map[string]any

// app is one run of the window, under WebKit's WebDriver.
type app struct {
	t       testing.TB
	url     string // of the WebDriver session
	process *process.Process
	driver  *os.Process
	started time.Time
}

// open starts the window on this desktop.
func (d *desktop) open(env []string) *app {
	t := d.t
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, free.Close())
	driver := exec.Command("WebKitWebDriver", "--host=127.0.0.1", fmt.Sprintf("--port=%d", free.Addr().(*net.TCPAddr).Port))
	driver.Env = d.join(env)
	if _, timed := t.(*testing.B); !timed { // a benchmark prints its log even when it passes
		driver.Stdout, driver.Stderr = t.Output(), t.Output()
	}
	driver.WaitDelay = patience
	serve(t, driver)
	a := &app{t: t, url: "http://" + free.Addr().String(), driver: driver.Process}
	t.Cleanup(func() {
		if t.Failed() {
			d.screenshot("failure")
		}
	})
	a.eventually("the driver", func() error { return a.call(http.MethodGet, "/status", nil, nil) })

	a.started = time.Now()
	var session struct{ SessionID string }
	browser := object{"webkitgtk:browserOptions": object{"binary": program, "args": []string{}}}
	require.NoError(t, a.call(http.MethodPost, "/session", object{"capabilities": object{"alwaysMatch": browser}}, &session))
	a.url += "/session/" + session.SessionID

	children, err := (&process.Process{Pid: int32(driver.Process.Pid)}).Children()
	require.NoError(t, err)
	require.Len(t, children, 1)
	a.process = children[0]
	return a
}

// close does what the window's close button does, for which a display needs a window manager.
func (a *app) close() {
	a.t.Helper()
	require.NoError(a.t, a.script("setTimeout(runtime.Quit, 100)", nil))
}

// quit closes a window that has no work running.
func (a *app) quit() {
	a.t.Helper()
	a.close()
	a.awaitExit()
}

func (a *app) awaitExit() {
	a.t.Helper()
	require.Eventually(a.t, func() bool {
		status, err := a.process.Status()
		return err != nil || slices.Contains(status, process.Zombie)
	}, patience, poll, "the window's process is still running")
	require.NoError(a.t, a.driver.Kill()) // and nothing else, so that a test can see what Baton left
}

// click, fill and see find an element by its data-testid.

func (a *app) click(id string) {
	a.t.Helper()
	a.act(id, "/click", object{})
}

func (a *app) fill(id, text string) {
	a.t.Helper()
	a.act(id, "/value", object{"text": text})
}

func (a *app) see(id, pattern string) {
	a.t.Helper()
	a.await(fmt.Sprintf("document.querySelector('[data-testid=%s]').innerText", id), pattern)
}

func (a *app) act(id, action string, body object) {
	a.t.Helper()
	query := object{"using": "css selector", "value": fmt.Sprintf("[data-testid=%s]:not(:disabled)", id)}
	a.eventually(id, func() error {
		var element map[string]string
		if err := a.call(http.MethodPost, "/element", query, &element); err != nil {
			return err
		}
		return a.call(http.MethodPost, "/element/"+element[elementKey]+action, body, nil)
	})
}

// await waits until a JavaScript expression gives text that matches the pattern.
func (a *app) await(expression, pattern string) {
	a.t.Helper()
	require.EventuallyWithT(a.t, func(c *assert.CollectT) {
		var text string
		require.NoError(c, a.script("return "+expression, &text))
		assert.Regexp(c, pattern, text)
	}, patience, poll, expression)
}

func (a *app) script(source string, result any) error {
	return a.call(http.MethodPost, "/execute/sync", object{"script": source, "args": []any{}}, result)
}

// evaluate runs the body of an async function in the page, which finds the arguments in args and can
// call the functions of testdata/page.js.
func (a *app) evaluate(body string, result any, args ...any) {
	a.t.Helper()
	source := pageFunctions + "return (async (...args) => {" + body + "})(...arguments)"
	require.NoError(a.t, a.call(http.MethodPost, "/execute/sync", object{"script": source, "args": append([]any{}, args...)}, result))
}

// run starts an execution that the window drives, and returns its id.
func (a *app) run(path string) (id string) {
	a.t.Helper()
	a.evaluate("return go.api.API.Run(args[0])", &id, service.RunRequest{Workflow: path, Dir: filepath.Dir(path), Request: "Add a cart"})
	return id
}

func (a *app) eventually(what string, try func() error) {
	a.t.Helper()
	require.EventuallyWithT(a.t, func(c *assert.CollectT) { assert.NoError(c, try()) }, patience, poll, what)
}

func (a *app) call(method, path string, body object, result any) error {
	var payload bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&payload).Encode(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequest(method, a.url+path, &payload)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var answer struct{ Value json.RawMessage }
	switch err := json.NewDecoder(response.Body).Decode(&answer); {
	case err != nil:
		return err
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("%s: %s", path, answer.Value)
	case result == nil:
		return nil
	default:
		return json.Unmarshal(answer.Value, result)
	}
}
