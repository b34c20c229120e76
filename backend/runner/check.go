package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"baton/backend/agent"
	"baton/backend/agent/rehearsal"
	"baton/backend/engine"
	"baton/backend/process"
	"baton/backend/workflow"
)

const (
	// Of a check's output, this much of the start and of the end is its result. The transcript has all of it.
	keptBytes = 2 << 20

	// A check that prints more than this is halted before it fills the disk.
	maxOutputBytes = 256 << 20
)

// check runs a node's command and observes how it ends.
func (a *attempt) check() (workflow.Result, error) {
	if a.execution.Rehearsal {
		return rehearsal.Check(), nil
	}
	input := filepath.Join(a.inputDir(), "BATON_INPUT.json")
	if err := errors.Join(os.MkdirAll(a.inputDir(), 0o700), os.WriteFile(input, []byte(a.text), 0o600)); err != nil {
		return workflow.Result{}, setup(fmt.Errorf("write the check's input: %w", err))
	}
	defer func() { _ = os.Remove(input) }() // it can be large, and the log has all that is in it
	output := &checkOutput{attempt: a}
	cmd := process.Shell(append(slices.Clone(a.driver.Env()), "BATON_INPUT="+input), a.Node.Run)
	cmd.Dir, cmd.Stdout, cmd.Stderr = a.dir, output, output
	tree, err := a.driver.Processes.Start(cmd)
	if err != nil {
		return workflow.Result{}, setup(fmt.Errorf("the check could not be started in %s: %w", cmd.Dir, err))
	}
	finishedFirst := context.AfterFunc(a.ctx, tree.Stop)
	err = tree.Wait()

	var exit workflow.Exit
	if exited, ok := errors.AsType[*exec.ExitError](err); ok {
		exit.Code = exited.ExitCode()
	} else if err != nil {
		return workflow.Result{}, setup(fmt.Errorf("wait for the check: %w", err))
	}
	if !finishedFirst() {
		// To a check, running out of time is a way to fail, which its edges can route on.
		if cause := context.Cause(a.ctx); !a.timedOut(cause) {
			return workflow.Result{}, cause
		}
		exit = workflow.Exit{Code: -1, TimedOut: true}
	}
	return checkResult(output.String(), exit), nil
}

func (a *attempt) timedOut(cause error) bool {
	stopped, ok := errors.AsType[*stop](cause)
	return ok && stopped.Cause == engine.CauseError
}

func checkResult(output string, exit workflow.Exit) workflow.Result {
	return workflow.Result{Artifacts: []workflow.Artifact{{Name: workflow.OutputName, Kind: workflow.KindText, Text: output}}, Exit: &exit}
}

// checkOutput takes a check's standard output and error, as one stream.
type checkOutput struct {
	attempt    *attempt
	head, tail []byte
	total      int
}

func (o *checkOutput) Write(data []byte) (int, error) {
	if o.total += len(data); o.total > maxOutputBytes {
		o.attempt.cancel(&stop{Cause: engine.CauseSetup, Message: fmt.Sprintf(
			"The check printed more than %d MB, and was halted. Make it print less, or send its output to a file.", maxOutputBytes>>20)})
		return len(data), nil
	}
	o.attempt.transcript.Write(agent.Event{Kind: agent.Text, Text: string(data)})
	room := min(keptBytes-len(o.head), len(data))
	o.head, o.tail = append(o.head, data[:room]...), append(o.tail, data[room:]...)
	if len(o.tail) > 2*keptBytes {
		o.tail = append(o.tail[:0], o.tail[len(o.tail)-keptBytes:]...)
	}
	return len(data), nil
}

func (o *checkOutput) String() string {
	tail := lastBytes(string(o.tail), keptBytes)
	if omitted := o.total - len(o.head) - len(tail); omitted > 0 {
		tail = fmt.Sprintf("\n[%d bytes are left out here. The attempt's transcript has them.]\n", omitted) + tail
	}
	return validText(string(o.head) + tail)
}
