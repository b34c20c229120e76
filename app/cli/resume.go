package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (c *cli) resumeCommand() *cobra.Command {
	return command("resume ID", "Go on with a paused or interrupted execution, or rework what an ended one left unfinished",
		c.driving(func(ctx context.Context, args []string) (string, error) { return c.svc.Resume(ctx, args[0]) }))
}
