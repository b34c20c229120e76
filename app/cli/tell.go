package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (c *cli) tellCommand() *cobra.Command {
	var node string
	cmd := command("tell ID TEXT", "Send a message to a running agent",
		c.asPerson(func(ctx context.Context, args []string) error {
			if err := c.svc.Tell(ctx, args[0], node, args[1]); err != nil {
				return err
			}
			return c.printLine(map[string]bool{"sent": true}, "Sent.")
		}))
	cmd.Flags().StringVar(&node, "node", "", "the agent's `node`, if more than one is running")
	return cmd
}
