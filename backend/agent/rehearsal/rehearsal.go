// Package rehearsal owns the simulated agent, which answers at once with a placeholder that meets
// the node's contract. It calls no model and starts no process.
package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"baton/backend/agent"
	"baton/backend/contract"
	"baton/backend/workflow"
)

type simulated struct{}

// New returns the simulated agent. It writes a contract's files under the turn's directory, so give
// it a scratch one.
func New() agent.Agent { return simulated{} }

func (simulated) Models(context.Context) ([]agent.Model, error) {
	return []agent.Model{{ID: "rehearsal", Name: "Rehearsal"}}, nil
}

func (simulated) Run(ctx context.Context, turn agent.Turn, report func(agent.Event)) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	reply, files := contract.Placeholder(turn.Node)
	for path, text := range files {
		if err := write(turn.Dir, path, text); err != nil {
			return "", fmt.Errorf("write the placeholder for %s: %w", path, err)
		}
	}
	report(agent.Event{Kind: agent.Usage})
	return reply, nil
}

func (simulated) Close() error { return nil }

// Check returns the result of a check in a rehearsal.
func Check() workflow.Result {
	output := workflow.Artifact{Name: workflow.OutputName, Kind: workflow.KindText, Text: "Not run: a rehearsal passes every check."}
	return workflow.Result{Artifacts: []workflow.Artifact{output}, Exit: &workflow.Exit{}}
}

func write(dir, path, text string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	if err = root.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = root.WriteFile(path, []byte(text), 0o600)
	}
	return errors.Join(err, root.Close())
}
