package cli

import (
	"context"

	"github.com/spf13/cobra"

	"baton/backend/service"
)

func (c *cli) reworkCommand() *cobra.Command {
	var request service.ReworkRequest
	var restore bool
	cmd := command("rework ID NODE", "Start a new execution at a node of an ended one",
		c.driving(func(ctx context.Context, args []string) (string, error) {
			if restore {
				return "", refuse("Baton cannot undo file changes yet. Undo them yourself, then run this without --restore. "+
					"`baton show %s` lists the files that each node changed.", args[0])
			}
			request.Execution, request.Node = args[0], args[1]
			return c.svc.Rework(ctx, request)
		}))
	cmd.Flags().StringVar(&request.Reason, "reason", "", "`text` that tells the node what was wrong (required)")
	cmd.Flags().BoolVar(&request.Original, "original", false, "use the revision that ran, not the current one")
	cmd.Flags().BoolVar(&restore, "restore", false, "first undo the file changes of the node and those after it (not available yet)")
	return cmd
}
