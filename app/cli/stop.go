package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"baton/backend/service"
)

// stopPatience is how long stop waits for another process to halt its agents.
const stopPatience = 10 * time.Second

func (c *cli) stopCommand() *cobra.Command {
	return command("stop ID", "Halt an execution and end it",
		c.asPerson(func(ctx context.Context, args []string) error {
			if err := c.svc.Stop(ctx, args[0]); err != nil {
				return err
			}
			if err := c.awaitEnd(ctx, args[0]); err != nil {
				return err
			}
			_, err := c.finish(ctx, args[0])
			return err
		}))
}

func (c *cli) awaitEnd(ctx context.Context, id string) error {
	if _, err := c.svc.Wait(ctx, id); err != nil {
		return err
	}
	if !c.svc.Await(ctx, id, stopPatience, func(e service.Execution) bool { return e.EndedAt != nil }) {
		c.note("The stop is recorded, but the process that drives the execution has not yet halted it.")
	}
	return nil
}
