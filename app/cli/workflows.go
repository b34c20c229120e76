package cli

import (
	"context"

	"github.com/spf13/cobra"

	"baton/backend/service"
)

func (c *cli) workflowsCommand() *cobra.Command {
	cmd := command("workflows", "List the saved workflows",
		c.withService(func(ctx context.Context, _ []string) error {
			workflows, err := c.svc.Workflows(ctx)
			if err != nil {
				return err
			}
			return printList(c, workflows, "No saved workflows. Save one with: baton import FILE", "ID REVISION NAME",
				func(w service.WorkflowSummary) []any {
					return []any{w.ID, w.Revision, w.Name + when(!w.Enabled, " (disabled"+when(w.Unseen, ": an agent has changed it")+")")}
				})
		}))

	var revision int
	show := command("show WORKFLOW", "Print a saved workflow as a workflow file",
		c.withService(func(ctx context.Context, args []string) error { return c.printWorkflow(ctx, args[0], revision) }))
	show.Flags().IntVar(&revision, "revision", 0, "the revision `number` (default: the current one)")
	cmd.AddCommand(c.enableCommand(), c.disableCommand(), show)
	return cmd
}

func (c *cli) printWorkflow(ctx context.Context, ref string, revision int) error {
	workflow, err := c.svc.Workflow(ctx, ref, revision)
	if err != nil {
		return err
	}
	return c.printDocument(workflow, workflow.Source)
}
