package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"baton/backend/workflow"
)

func (c *cli) validateCommand() *cobra.Command {
	return command("validate FILE|WORKFLOW|template:ID", "Report every problem in a workflow",
		c.withService(func(ctx context.Context, args []string) error {
			validation, err := c.svc.Validate(ctx, args[0])
			if err != nil {
				return err
			}
			if !c.json {
				writeProblems(c.stderr, validation.Hints)
			}
			if validation.OK {
				return c.printLine(validation, "%s is valid.", args[0])
			}
			c.exit = exitBadInput
			return c.print(validation, func(w io.Writer) {
				fmt.Fprintf(w, "%s cannot run:\n", args[0])
				writeProblems(w, validation.Problems)
			})
		}))
}

func writeProblems(w io.Writer, problems []workflow.Problem) {
	for _, p := range problems {
		fmt.Fprintf(w, "  %s%s%s [%s]\n",
			when(p.Line > 0, fmt.Sprintf("line %d: ", p.Line)), when(p.Node != "", p.Node+": "), p.Message, p.Code)
	}
}
