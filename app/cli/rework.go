package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"baton/backend/service"
)

func (c *cli) reworkCommand() *cobra.Command {
	var request service.ReworkRequest
	var preview bool
	rework := c.driving(func(ctx context.Context, args []string) (string, error) {
		request.Execution, request.Node = args[0], args[1]
		if request.Restore {
			preview, _ := c.svc.PreviewRestore(ctx, args[0], args[1]) // the rework reports any error
			for _, step := range preview.Steps {
				if step.Unrestorable {
					c.note("%s cannot be restored: it was ignored, or too large to keep.", step.Path)
				}
			}
		}
		return c.svc.Rework(ctx, request)
	})
	cmd := command("rework ID NODE", "Start a new execution at a node of an ended one", func(cmd *cobra.Command, args []string) error {
		if preview {
			return c.withService(c.previewRestore)(cmd, args)
		}
		return rework(cmd, args)
	})
	flags := cmd.Flags()
	flags.StringVar(&request.Reason, "reason", "", "`text` that tells the node what was wrong (required)")
	flags.BoolVar(&request.Original, "original", false, "use the revision that ran, not the current one")
	flags.BoolVar(&request.Restore, "restore", false, "first undo the file changes of the node and those after it")
	flags.BoolVar(&request.Overwrite, "overwrite", false, "restore even the files that have been edited since")
	flags.BoolVar(&preview, "preview", false, "only print what --restore would do")
	return cmd
}

func (c *cli) previewRestore(ctx context.Context, args []string) error {
	preview, err := c.svc.PreviewRestore(ctx, args[0], args[1])
	if err != nil {
		return err
	}
	return c.print(preview, func(w io.Writer) {
		writeTable(w, preview.Steps, "ACTION FILE REMARK", func(step service.RestoreStep) []any {
			return []any{step.Action, step.Path, when(step.Conflict, "needs --overwrite") + when(step.Unrestorable, "stays: it was ignored, or too large to keep")}
		})
		fmt.Fprintln(w, when(len(preview.Steps) == 0, "No file would change. ")+preview.Note)
	})
}

func (c *cli) unrestoreCommand() *cobra.Command {
	var overwrite bool
	cmd := command("unrestore ID", "Bring back the files that a rework's --restore replaced",
		c.amending(func(ctx context.Context, args []string) error { return c.svc.UndoRestore(ctx, args[0], overwrite) }))
	cmd.Flags().BoolVar(&overwrite, "overwrite", false, "even those that have changed since")
	return cmd
}
