package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"baton/backend/service"
)

// drive follows an execution until it ends or only waits, prints it and sets the exit code.
func (c *cli) drive(ctx context.Context, id string) error {
	// A reader of the progress that goes away must not end this process under its running agents.
	closedPipe := make(chan os.Signal, 1)
	signal.Notify(closedPipe, syscall.SIGPIPE)
	var drove bool
	var err error
	for next := id; next != "" && err == nil; {
		id = next
		if drove, err = c.follow(ctx, id); err == nil {
			next, err = c.offerLanding(ctx, id)
		}
	}
	signal.Stop(closedPipe)
	if ctx.Err() != nil {
		return c.interrupt(context.WithoutCancel(ctx), id)
	}
	if err == nil && c.afterDriving != nil {
		err = c.afterDriving(ctx)
	}
	if err != nil {
		return err
	}

	execution, err := c.finish(ctx, id)
	if drove {
		c.exit = map[string]int{
			"failed": exitFailed, "stopped": exitStopped, "waiting": exitWaiting, "paused": exitWaiting,
			"interrupted": exitFailed,
		}[execution.Status]
	}
	return err
}

// interrupt halts the execution so that it can be resumed, and prints it as it was left.
func (c *cli) interrupt(ctx context.Context, id string) error {
	c.note("\nInterrupted. Halting what is running…")
	if err := c.close(); err != nil {
		return err
	}
	if err := c.open(ctx); err != nil {
		return err
	}
	c.exit = exitInterrupted
	_, err := c.finish(ctx, id)
	return err
}

// finish prints an execution. It closes the service first: a closed pipe ends this process, and
// would leave its agents running.
func (c *cli) finish(ctx context.Context, id string) (service.Execution, error) {
	execution, err := c.svc.Execution(ctx, id)
	if err != nil {
		return execution, err
	}
	d, lands, err := c.awaitingLanding(ctx, id)
	if err := errors.Join(err, c.close()); err != nil {
		return execution, err
	}
	err = c.print(execution, func(w io.Writer) { writeExecution(w, execution) })
	if lands { // last, as it is what to do next
		c.note("")
		writeWaiting(c.stderr, d.Waiting[0])
		writeHowToDecide(c.stderr, d.Waiting[0])
	}
	return execution, err
}

// asks reports whether a person is there to be asked for decisions.
func (c *cli) asks() bool {
	return !c.json && isTerminal(os.Stdin) && isTerminal(os.Stderr) && agentVariable() == ""
}

// driving makes a command of a person's decision that returns the execution to drive.
func (c *cli) driving(decide func(ctx context.Context, args []string) (string, error)) func(*cobra.Command, []string) error {
	return c.asPerson(func(ctx context.Context, args []string) error {
		id, err := decide(ctx, args)
		if err != nil {
			return err
		}
		if id == "" {
			c.exit = exitStopped
			return c.printLine(map[string]string{"status": "stopped"}, "The delivery is closed, and nothing has run.")
		}
		c.afterDriving = func(ctx context.Context) error { return c.driveDependants(ctx, id) }
		return c.drive(ctx, id)
	})
}
