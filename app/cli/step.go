package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (c *cli) stepCommand() *cobra.Command {
	return command("step ID", "Run one more node of a paused execution",
		c.driving(func(ctx context.Context, args []string) (string, error) { return args[0], c.svc.Step(ctx, args[0]) }))
}
