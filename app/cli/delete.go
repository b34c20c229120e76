package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
)

func (c *cli) deleteCommand() *cobra.Command {
	return command("delete ID...", "Delete ended executions and free their space",
		c.asPerson(func(ctx context.Context, ids []string) error { return c.printDeleted(ids, c.svc.Delete(ctx, ids)) }))
}

// printDeleted reports a deletion, unless it failed with err.
func (c *cli) printDeleted(ids []string, err error) error {
	if err != nil {
		return err
	}
	return c.printLine(map[string][]string{"deleted": ids}, "Deleted %s.", strings.Join(ids, ", "))
}
