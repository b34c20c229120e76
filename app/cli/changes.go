package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"baton/backend/artifact"
	"baton/backend/service"
	"baton/backend/workflow"
)

func (c *cli) changesCommand() *cobra.Command {
	var unmerged bool
	var visit int
	cmd := command("changes ID NODE|ATTEMPT", "Print the diff of what a node, or one attempt, changed",
		c.withService(func(ctx context.Context, args []string) error {
			var diff artifact.Diff
			number, err := strconv.Atoi(args[1])
			switch {
			case unmerged:
				diff, err = c.svc.UnmergedChanges(ctx, args[0], service.Unmerged{Node: args[1], Visit: visit})
			case err == nil:
				diff, err = c.svc.AttemptChanges(ctx, args[0], number)
			default:
				diff, err = c.svc.FileChanges(ctx, args[0], service.ArtifactRef{Node: args[1], Name: workflow.FilesName})
			}
			if err != nil {
				return err
			}
			return c.printDiff(diff)
		}))
	cmd.Flags().BoolVar(&unmerged, "unmerged", false, "the node's work that stayed in its copy")
	cmd.Flags().IntVar(&visit, "visit", 0, "with --unmerged, the visit's `number` (default: the latest)")
	return cmd
}

func (c *cli) landCommand() *cobra.Command {
	var visit int
	var discard bool
	cmd := command("land ID NODE", "Merge work that stayed in a node's copy into the working directory",
		c.amending(func(ctx context.Context, args []string) error {
			which := service.Unmerged{Node: args[1], Visit: visit}
			if discard {
				return c.svc.Discard(ctx, args[0], which)
			}
			return c.svc.Land(ctx, args[0], which)
		}))
	cmd.Flags().BoolVar(&discard, "discard", false, "give that work up instead")
	cmd.Flags().IntVar(&visit, "visit", 0, "the visit's `number` (default: the latest)")
	return cmd
}

func (c *cli) mergeCommand() *cobra.Command {
	var closeOnly bool
	cmd := command("merge ID", "Merge a completed execution's branch, and remove its worktree",
		c.amending(func(ctx context.Context, args []string) error {
			if closeOnly {
				return c.svc.CloseBranch(ctx, args[0])
			}
			return c.svc.MergeBranch(ctx, args[0])
		}))
	cmd.Flags().BoolVar(&closeOnly, "close", false, "only remove the worktree, and leave the branch unmerged")
	return cmd
}

// amending makes a command of a person's change to an execution's files, which then prints the execution.
func (c *cli) amending(do action) func(*cobra.Command, []string) error {
	return c.asPerson(func(ctx context.Context, args []string) error {
		err := do(ctx, args)
		if err == nil {
			_, err = c.finish(ctx, args[0])
		}
		return err
	})
}
