package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (c *cli) presetsCommand() *cobra.Command {
	cmd := command("presets", "List the nodes to start from",
		c.withService(func(ctx context.Context, _ []string) error {
			presets, err := c.svc.Presets(ctx)
			if err != nil {
				return err
			}
			return c.printTemplates(presets, "No presets. Make one with: baton presets save WORKFLOW NODE ID")
		}))
	cmd.AddCommand(
		command("save FILE|WORKFLOW NODE ID", "Save a workflow's node as a preset",
			c.withService(func(ctx context.Context, args []string) error {
				preset, err := c.svc.SavePreset(ctx, args[0], args[1], args[2])
				if err != nil {
					return err
				}
				return c.printLine(preset, "Saved the preset %s.", preset.ID)
			})),
		command("delete ID", "Delete one of your presets",
			c.withService(func(ctx context.Context, args []string) error {
				return c.printDeleted(args, c.svc.DeletePreset(ctx, args[0]))
			})),
	)
	return cmd
}
