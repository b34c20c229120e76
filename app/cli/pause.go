package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (c *cli) pauseCommand() *cobra.Command {
	return command("pause ID", "Let running attempts finish, and start no more",
		c.withService(func(ctx context.Context, args []string) error {
			if err := c.svc.Pause(ctx, args[0]); err != nil {
				return err
			}
			if _, err := c.svc.Wait(ctx, args[0]); err != nil {
				return err
			}
			_, err := c.finish(ctx, args[0])
			return err
		}))
}
