package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

func (c *cli) permissionsCommand() *cobra.Command {
	var dir string
	cmd := command("permissions", "List what agents are always allowed in a project",
		c.withService(func(ctx context.Context, _ []string) error {
			permissions, err := c.svc.Permissions(ctx, dir)
			if err != nil {
				return err
			}
			return c.print(permissions, func(w io.Writer) {
				if len(permissions) == 0 {
					c.note("None. Accepting a permission with --always adds it.")
				}
				for _, permission := range permissions {
					fmt.Fprintln(w, permission)
				}
			})
		}))
	cmd.PersistentFlags().StringVar(&dir, "dir", ".", "the project's `folder`")
	cmd.AddCommand(command("forget PERMISSION", "Make agents ask for a permission again",
		c.withService(func(ctx context.Context, args []string) error {
			return c.printDeleted(args, c.svc.ForgetPermission(ctx, dir, args[0]))
		})))
	return cmd
}
