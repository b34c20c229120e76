package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"baton/backend/agent"
	"baton/backend/roster"
)

func (c *cli) agentsCommand() *cobra.Command {
	cmd := command("agents", "List the agents, their models, or test one",
		c.withService(func(ctx context.Context, _ []string) error {
			agents, err := c.svc.Agents(ctx)
			if err != nil {
				return err
			}
			return printList(c, agents, "No agents. `baton doctor` says how to install one.", "NAME KIND STATUS",
				func(a roster.Status) []any {
					status := "available"
					if !a.Available {
						status = "missing; see `baton doctor`"
					}
					return []any{a.Name + when(a.Default, " (default)"), a.Kind, status}
				})
		}))

	models := command("models [AGENT]", "List the models that an agent offers",
		c.withService(func(ctx context.Context, args []string) error {
			models, err := c.svc.Models(ctx, strings.Join(args, ""))
			if err != nil {
				return err
			}
			return printList(c, models, "This agent offers no choice of model.", "ID NAME",
				func(m agent.Model) []any { return []any{m.ID, m.Name} })
		}))

	var dir string
	test := command("test [AGENT]", "Ask an agent to run one shell command",
		c.withService(func(ctx context.Context, args []string) error {
			result, err := c.svc.TestAgent(ctx, strings.Join(args, ""), dir)
			if err != nil {
				return err
			}
			if !result.OK {
				c.exit = exitFailed
			}
			return c.printLine(result, "%s", result.Detail)
		}))
	test.Flags().StringVar(&dir, "dir", ".", "the `folder` to run it in")
	cmd.AddCommand(models, test)
	return cmd
}
