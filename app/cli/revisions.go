package cli

import (
	"context"

	"github.com/spf13/cobra"

	"baton/backend/service"
)

func (c *cli) revisionsCommand() *cobra.Command {
	return command("revisions WORKFLOW", "List a saved workflow's revisions, newest first",
		c.withService(func(ctx context.Context, args []string) error {
			revisions, err := c.svc.Revisions(ctx, args[0])
			if err != nil {
				return err
			}
			return printList(c, revisions, "No revisions. Save one with: baton import FILE", "REVISION SAVED NAME",
				func(r service.Revision) []any { return []any{r.Number, localTime(r.SavedAt), r.Name} })
		}))
}
