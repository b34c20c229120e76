package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"baton/backend/workflow"
)

func (c *cli) schemaCommand() *cobra.Command {
	return command("schema", "Print the JSON Schema of a workflow file, for editors", func(*cobra.Command, []string) error {
		schema, err := workflow.EditorSchema()
		if err == nil {
			_, err = fmt.Fprintf(c.stdout, "%s\n", schema)
		}
		return err
	})
}
