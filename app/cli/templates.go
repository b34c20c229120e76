package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"baton/backend/service"
)

func (c *cli) templatesCommand() *cobra.Command {
	cmd := command("templates", "List the workflows to start from",
		c.withService(func(ctx context.Context, _ []string) error {
			templates, err := c.svc.Templates(ctx)
			if err != nil {
				return err
			}
			return c.printTemplates(templates, "No templates. Make one with: baton templates save WORKFLOW ID")
		}))
	cmd.AddCommand(
		command("show ID", "Print a template as a workflow file",
			c.withService(func(ctx context.Context, args []string) error {
				return c.printWorkflow(ctx, "template:"+strings.TrimPrefix(args[0], "template:"), 0)
			})),
		command("save FILE|WORKFLOW ID", "Save a workflow as a template",
			c.withService(func(ctx context.Context, args []string) error {
				template, err := c.svc.SaveTemplate(ctx, args[0], args[1])
				if err != nil {
					return err
				}
				return c.printLine(template, "Saved. Run it with: baton run template:%s", template.ID)
			})),
		command("delete ID", "Delete one of your templates",
			c.withService(func(ctx context.Context, args []string) error {
				return c.printDeleted(args, c.svc.DeleteTemplate(ctx, args[0]))
			})),
	)
	return cmd
}

func (c *cli) printTemplates(templates []service.Template, ifEmpty string) error {
	return printList(c, templates, ifEmpty, "ID NAME DESCRIPTION", func(t service.Template) []any {
		return []any{t.ID, t.Name + when(!t.Builtin, " (yours)"), t.Description}
	})
}
