package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (c *cli) importCommand() *cobra.Command {
	return command("import FILE", "Save a workflow file, or a new revision if it has changed",
		c.withService(func(ctx context.Context, args []string) error {
			saved, err := c.svc.Import(ctx, args[0])
			if err != nil {
				return err
			}
			return c.printLine(saved, "Saved %s as %s, revision %d.", saved.Name, saved.ID, saved.Revision)
		}))
}
