package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"baton/backend/service"
)

func (c *cli) importCommand() *cobra.Command {
	var folders, models []string
	cmd := command("import PATH", "Save a workflow file or dsh-workflow's data directory, or adopt the tasks of a project that has .trellis",
		c.withService(func(ctx context.Context, args []string) error {
			path := args[0]
			if _, err := os.Stat(filepath.Join(path, ".trellis")); err == nil {
				return c.importTasks(ctx, path)
			}
			survey, err := c.svc.SurveyImport(ctx, path)
			if err != nil {
				return err
			}
			if survey != nil {
				return c.importDsh(ctx, survey, folders, models)
			}
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				return c.importTasks(ctx, path) // of the project around it, if there is one
			}
			saved, err := c.svc.Import(ctx, path)
			if err != nil {
				return err
			}
			return c.printLine(saved, "%s", savedLine(saved))
		}))
	cmd.Flags().StringArrayVar(&folders, "folder", nil, "`OLD=NEW`: where a folder that dsh-workflow's files name is here; with no NEW, nowhere")
	cmd.Flags().StringArrayVar(&models, "model", nil, "`OLD=NEW`: the model to use for one that they name; with no NEW, the agent's own")
	return cmd
}

func savedLine(saved service.WorkflowSummary) string {
	return fmt.Sprintf("Saved %s as %s, revision %d.", saved.Name, saved.ID, saved.Revision) +
		when(!saved.Enabled, " It is disabled until a person runs: baton workflows enable "+saved.ID)
}

func (c *cli) importTasks(ctx context.Context, dir string) error {
	found, err := c.svc.ImportTasks(ctx, dir)
	if err != nil {
		return err
	}
	return c.printLine(found, "%s has %d open tasks, and %d in its archive.%s", found.Dir, found.Tasks, found.Archived,
		when(found.Problems > 0, fmt.Sprintf(" The task.json of %d cannot be read: see `baton task list --needs-you`.", found.Problems)))
}
