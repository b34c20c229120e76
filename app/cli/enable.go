package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"baton/backend/service"
)

func (c *cli) enableCommand() *cobra.Command {
	var shown int64
	cmd := command("enable WORKFLOW", "Show what an agent has changed in a saved workflow, and let it run",
		c.asPerson(func(ctx context.Context, args []string) error {
			change, err := c.svc.WorkflowChange(ctx, args[0])
			switch {
			case err != nil:
			case shown != 0:
				err = c.svc.ApproveWorkflow(ctx, change.ID, shown)
			case change.Since == change.Version:
				err = c.svc.EnableWorkflow(ctx, change.ID, true)
			default:
				c.exit = exitWaiting
				return c.print(change, func(w io.Writer) { writeChange(w, change) })
			}
			return c.printSwitched(change, true, err)
		}))
	cmd.Flags().Int64Var(&shown, "revision", 0, "the `number` of the revision that you were shown")
	return cmd
}

func (c *cli) disableCommand() *cobra.Command {
	return command("disable WORKFLOW", "Keep a saved workflow from running, other than as a rehearsal",
		c.asPerson(func(ctx context.Context, args []string) error {
			change, err := c.svc.WorkflowChange(ctx, args[0])
			if err == nil {
				err = c.svc.EnableWorkflow(ctx, change.ID, false)
			}
			return c.printSwitched(change, false, err)
		}))
}

func (c *cli) printSwitched(change service.AgentChange, enabled bool, err error) error {
	if err != nil {
		return err
	}
	return c.printLine(map[string]any{"id": change.ID, "name": change.Name, "revision": change.Version, "enabled": enabled},
		"%s %s, at revision %d.", when(enabled, "Enabled")+when(!enabled, "Disabled"), change.Name, change.Version)
}

func writeChange(w io.Writer, change service.AgentChange) {
	for _, file := range change.Diff.Files {
		writeQuoted(w, "Changes in "+file.Path, file.Patch)
	}
	for _, command := range change.Commands {
		writeQuoted(w, "The check "+command.Node+" runs"+when(command.New, " this new command"), command.Command)
	}
	fmt.Fprintf(w, "\n%s%s is still disabled. To enable what is shown here:\n  baton workflows enable %s --revision %d\n",
		when(len(change.Commands) == 0, "It runs no command without asking.\n"), change.Name, change.ID, change.Version)
}
