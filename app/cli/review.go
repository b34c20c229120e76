package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"baton/backend/service"
	"baton/backend/workflow"
)

func (c *cli) reviewCommand() *cobra.Command {
	var decision service.Decision
	var text string
	cmd := command("review REVIEW accept|reject|edit|terminate|retry", "Decide a review, then drive on",
		c.driving(func(ctx context.Context, args []string) (string, error) {
			decision.Review, decision.Action = args[0], workflow.Action(strings.ToLower(args[1]))
			if text != "" {
				decision.Text = &text
			}
			return c.svc.Decide(ctx, decision)
		}))
	flags := cmd.Flags()
	flags.StringVar(&decision.Reason, "reason", "", "`text`: why it is rejected, a task's output, a question's answer, or advice for a retry")
	flags.StringVar(&decision.To, "to", "", "the earlier `node` that a rejection goes to, or the choice that is accepted")
	flags.StringVar(&decision.File, "file", "", "edit: the `path` of the new version")
	flags.StringVar(&text, "text", "", "edit: the new version as `text`, such as a check's command")
	flags.StringVar(&decision.Artifact, "artifact", "", "edit: the artifact's `name` (default: the output)")
	flags.StringVar(&decision.Model, "model", "", "retry: change to this `model`")
	flags.Int64Var(&decision.Budget, "budget", 0, "retry: raise the budget to this many `tokens`")
	flags.BoolVar(&decision.Mute, "mute", false, "retry: mute the guard that tripped, for the rest of the visit")
	flags.StringArrayVar(&decision.Picked, "pick", nil, "answer a question with this `choice`; repeat it for more")
	flags.BoolVar(&decision.Always, "always", false, "allow a permission for the whole project")
	return cmd
}
