package cli

import (
	"context"

	"github.com/spf13/cobra"

	"baton/backend/service"
)

func (c *cli) listCommand() *cobra.Command {
	var request service.ListRequest
	cmd := command("list", "List executions, newest first",
		c.withService(func(ctx context.Context, _ []string) error {
			if request.Limit < 1 {
				return refuse("--limit must be 1 or more.")
			}
			executions, err := c.svc.Executions(ctx, request)
			if err != nil {
				return err
			}
			return printList(c, executions, "No executions. Start one with: baton run FILE", "ID STATUS STARTED WORKFLOW REQUEST",
				func(e service.ExecutionSummary) []any {
					return []any{e.ID, e.Status, localTime(e.StartedAt), e.Workflow + when(e.Rehearsal, " (rehearsal)"), e.Title}
				})
		}))
	cmd.Flags().IntVar(&request.Limit, "limit", 50, "list at most this `many`")
	cmd.Flags().StringVar(&request.Before, "before", "", "start after the execution with this `id`, the last of the page before")
	cmd.Flags().StringVar(&request.Workflow, "workflow", "", "list only executions of the workflow with this `id`")
	return cmd
}
