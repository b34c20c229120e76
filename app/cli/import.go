package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

func (c *cli) importCommand() *cobra.Command {
	return command("import PATH", "Save a workflow file, or adopt the tasks of a project that has .trellis",
		c.withService(func(ctx context.Context, args []string) error {
			if info, err := os.Stat(args[0]); err == nil && info.IsDir() {
				return c.importTasks(ctx, args[0])
			}
			saved, err := c.svc.Import(ctx, args[0])
			if err != nil {
				return err
			}
			return c.printLine(saved, "Saved %s as %s, revision %d.", saved.Name, saved.ID, saved.Revision)
		}))
}

func (c *cli) importTasks(ctx context.Context, dir string) error {
	found, err := c.svc.ImportTasks(ctx, dir)
	if err != nil {
		return err
	}
	return c.printLine(found, "%s has %d open tasks, and %d in its archive.%s", found.Dir, found.Tasks, found.Archived,
		when(found.Problems > 0, fmt.Sprintf(" The task.json of %d cannot be read: see `baton task list --needs-you`.", found.Problems)))
}
