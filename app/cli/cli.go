// Package cli is the command line. A command parses its arguments, calls the service and prints.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"baton/backend/paths"
	"baton/backend/remedy"
	"baton/backend/service"
)

// The exit codes, besides 0.
const (
	exitFailed      = 1
	exitBadInput    = 2
	exitWaiting     = 3
	exitStopped     = 4
	exitInterrupted = 130
)

// cli is one invocation of the program.
type cli struct {
	stdout, stderr io.Writer
	began          time.Time
	json           bool
	options        service.Options
	svc            *service.Service // nil unless open
	exit           int              // the exit code, unless the command returns an error

	keyboard     keyboard
	afterDriving func(context.Context) error // if set, comes between driving an execution and printing it
}

// Window opens the window, and returns once it is closed.
type Window func(context.Context, paths.Dirs) error

// Main runs the command that args name, or opens the window if they name none, and returns the
// exit code. A headless build passes no window.
func Main(args []string, window Window) int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	c := &cli{began: time.Now(), stdout: display(os.Stdout), stderr: display(os.Stderr), options: service.Options{Dirs: paths.User(), AgentShell: agentVariable() != ""}}
	root := c.rootCommand(window)
	root.SetArgs(args)
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)

	parsed := false
	root.PersistentPreRun = func(*cobra.Command, []string) { parsed = true }
	cmd, err := root.ExecuteContextC(ctx)
	err = errors.Join(err, c.close())

	var refusal *service.InputError
	switch {
	case err == nil:
		return c.exit
	case !parsed:
		c.note("baton: %v\nRun `%s --help` for its usage.", err, cmd.CommandPath())
		return exitBadInput
	case ctx.Err() != nil:
		c.note("baton: Interrupted.")
		return exitInterrupted
	case errors.As(err, &refusal):
		c.note("baton: %v", err)
		writeProblems(c.stderr, refusal.Problems)
		return exitBadInput
	default:
		c.note("baton: %s", remedy.Add(err.Error()))
		return exitFailed
	}
}

// action is the body of a command.
type action func(ctx context.Context, args []string) error

// withService runs do with the service open.
func (c *cli) withService(do action) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := c.open(cmd.Context()); err != nil {
			return err
		}
		return do(cmd.Context(), args)
	}
}

// asPerson is withService for the commands that make a person's decision.
func (c *cli) asPerson(do action) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := requirePerson("run `" + cmd.CommandPath() + "`"); err != nil {
			return err
		}
		return c.withService(do)(cmd, args)
	}
}

// requirePerson refuses where an agent or a check, rather than a person, is running Baton.
func requirePerson(to string) error {
	if name := agentVariable(); name != "" {
		return refuse("%s is set, so this is an agent's shell, and only a person may %s. Leave it to a person.", name, to)
	}
	return nil
}

// agentVariable names the environment variable that marks this as an agent's shell, if one does.
func agentVariable() string {
	for _, name := range []string{"BATON_AGENT", "DSH_SESSION_ID"} {
		if os.Getenv(name) != "" {
			return name
		}
	}
	return ""
}

func (c *cli) open(ctx context.Context) (err error) {
	if !c.quiet() && !c.options.Resident {
		c.options.Slow = noteSlow
	}
	c.svc, err = service.Open(ctx, c.options)
	return err
}

func (c *cli) close() error {
	if c.svc == nil {
		return nil
	}
	svc := c.svc
	c.svc = nil
	return svc.Close()
}

// refuse reports bad usage or input, before anything has changed.
func refuse(format string, args ...any) error {
	return &service.InputError{Message: fmt.Sprintf(format, args...)}
}
