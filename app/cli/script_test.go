//go:build unix

package cli_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"baton/app/cli"
	"baton/backend/testrig"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"baton": func() { os.Exit(cli.Main(os.Args[1:], nil)) }})
}

// TestScripts runs each file in testdata as a user's session, with the workflows of
// testdata/workflows at hand. One that holds a model.json has the real DSH on its PATH, talking to
// a model with that script; the others have no DSH.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata",
		Setup: setup,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "json": checkJSON, "let": let,
			"start": start, "expect": expect, "send": send, "signal": sendSignal, "finish": finish, "kill-host": killHost,
			"asked": asked, "release": release, "call": call, "nothing-runs": nothingRuns,
		},
		RequireExplicitExec: true,
	})
}

// session is the state of one script.
type session struct {
	tb         testing.TB
	env        *testscript.Env
	model      *testrig.Model
	background *background
}

func sessionOf(ts *testscript.TestScript) *session { return ts.Value(session{}).(*session) }

func setup(env *testscript.Env) error {
	s := &session{tb: env.T().(testing.TB), env: env}
	env.Values[session{}] = s
	variables := testrig.BareEnv(s.tb)
	if file, err := os.Open(filepath.Join(env.WorkDir, "model.json")); err == nil {
		defer file.Close()
		script, err := testrig.ReadScript(file)
		if err != nil {
			return err
		}
		s.model = testrig.NewModel(s.tb, script)
		variables = testrig.Env(s.tb, s.model)
	}
	env.Vars = slices.Concat(variables, []string{"WORK=" + env.WorkDir, "GORACE=atexit_sleep_ms=0"})
	return errors.Join(os.CopyFS(env.WorkDir, os.DirFS("testdata/workflows")), os.MkdirAll(filepath.Join(env.WorkDir, "project"), 0o750))
}

// exits CODE PROGRAM ARGS... runs a program, which must exit with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	checkExit(ts, ts.Exec(args[1], args[2:]...), args[0])
}

func checkExit(ts *testscript.TestScript, err error, want string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != want {
		ts.Fatalf("the exit code is %d, not %s", code, want)
	}
}

// json PATH VALUE [PATH VALUE]... checks the one JSON value on standard output.
func checkJSON(ts *testscript.TestScript, negated bool, args []string) {
	for ; len(args) > 0; args = args[2:] {
		if got := lookUp(ts, args[0]); (got == args[1]) == negated {
			ts.Fatalf("%s is %s", args[0], got)
		}
	}
}

// let NAME PATH keeps a part of the JSON on standard output in a variable.
func let(ts *testscript.TestScript, _ bool, args []string) { ts.Setenv(args[0], lookUp(ts, args[1])) }

// lookUp follows a path such as attempts.0.node, where "length" counts a list. It gives a string
// as it is, and anything else as JSON.
func lookUp(ts *testscript.TestScript, path string) string {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for key := range strings.SplitSeq(path, ".") {
		var found bool
		switch parent := value.(type) {
		case map[string]any:
			value, found = parent[key]
		case []any:
			if index, err := strconv.Atoi(key); err == nil && index < len(parent) {
				value, found = parent[index], true
			} else {
				value, found = len(parent), key == "length"
			}
		}
		if !found {
			ts.Fatalf("the JSON has no %s", path)
		}
	}
	if text, ok := value.(string); ok {
		return text
	}
	encoded, err := json.Marshal(value)
	ts.Check(err)
	return string(encoded)
}

// asked TEXT waits until the model is sent that text, and prints the prompts that held it.
// Negated, it checks that the model has not been.
func asked(ts *testscript.TestScript, negated bool, args []string) {
	s := sessionOf(ts)
	if !negated {
		fmt.Fprintln(ts.Stdout(), s.model.Await(s.tb, args[0], 1).Text("user"))
	} else if len(s.model.Asked(args[0])) > 0 {
		ts.Fatalf("the model was asked %q", args[0])
	}
}

// release NAME lets the model finish the replies held under that name.
func release(ts *testscript.TestScript, _ bool, args []string) { sessionOf(ts).model.Release(args[0]) }
