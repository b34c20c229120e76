package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"baton/backend/service"
)

func (c *cli) storageCommand() *cobra.Command {
	cmd := command("storage", "Say what Baton keeps on disk", c.withService(func(ctx context.Context, _ []string) error {
		storage, err := c.svc.Storage(ctx)
		if err != nil {
			return err
		}
		return c.print(storage, func(w io.Writer) {
			size := func(bytes int64) string { return humanize.Bytes(uint64(bytes)) }
			fmt.Fprintf(w, "Executions  %d, of which the retention settings no longer keep %d\n", storage.Executions, storage.Expendable)
			fmt.Fprintf(w, "Database    %s\nArtifacts   %s\nSnapshots   %s\nTranscripts, copies and worktrees  %s\n",
				size(storage.Database), size(storage.Contents), size(storage.Snapshots), size(storage.Work))
		})
	}))
	cmd.AddCommand(command("prune", "Delete the executions that the retention settings no longer keep",
		c.asPerson(func(ctx context.Context, _ []string) error {
			deleted, err := c.svc.Prune(ctx)
			if err != nil {
				return err
			}
			return c.printLine(map[string]int{"deleted": deleted}, "Deleted %d.", deleted)
		})))
	cmd.AddCommand(command("restore", "Set a damaged database aside, and go back to the latest backup", c.restoreDatabase))
	return cmd
}

func (c *cli) restoreDatabase(cmd *cobra.Command, _ []string) error {
	if err := requirePerson("restore the database"); err != nil {
		return err
	}
	restored, err := service.RestoreDatabase(cmd.Context(), c.options.Dirs)
	if err != nil {
		return err
	}
	outcome := "There was no sound backup, so Baton starts with an empty database."
	if restored.Backup != nil {
		outcome = fmt.Sprintf("Restored the backup of %s. What Baton recorded after that is missing, so look at an unfinished execution's files before you resume it.",
			restored.Backup.Format(time.DateTime))
	}
	return c.printLine(restored, "%s The damaged database is kept in %s.", outcome, restored.Kept)
}
