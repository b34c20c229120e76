// Command scripted-model serves testrig's model to tests that are not written in Go.
//
//	scripted-model SCRIPT.json
//
// The file is a testrig.Script:
//
//	[{"when": "Senior Go developer", "replies": [
//	  {"calls": [{"tool": "write", "args": {"file_path": "cart.go", "content": "package cart\n"}}]},
//	  {"reasoning": "That should do.", "text": "Fixed.", "hold": "finish"}]}]
//
// It prints one line, {"url": "...", "env": {...}}, and serves until it is interrupted or
// terminated. Laid over a test's own environment, env gives Baton a scratch home, which is removed
// at the end, and the pinned DSH, which talks to this model. testrig.Model lists the routes under
// url that release a held reply, list the calls and replace the script.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"baton/backend/testrig"
)

func main() {
	if err := serve(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "scripted-model:", err)
		os.Exit(2)
	}
}

func serve(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: scripted-model SCRIPT.json")
	}
	file, err := os.Open(args[0])
	if err != nil {
		return err
	}
	defer file.Close()
	script, err := testrig.ReadScript(file)
	if err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	model := testrig.StartModel(script)
	defer model.Close()
	home, err := os.MkdirTemp("", "scripted-model-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	variables, err := testrig.Variables(home, model)
	if err != nil {
		return err
	}
	env := map[string]string{}
	for _, entry := range variables {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	if err := json.NewEncoder(os.Stdout).Encode(map[string]any{"url": model.URL, "env": env}); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}
