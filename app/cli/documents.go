package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"baton/backend/projectdocs"
)

func (c *cli) documentsCommand() *cobra.Command {
	var dir string
	var asSent bool
	cmd := command("documents", "Show what each project document adds to agents' prompts",
		c.withService(func(ctx context.Context, _ []string) error {
			documents, err := c.svc.ProjectDocuments(ctx, dir)
			if err != nil {
				return err
			}
			set := documents.Set
			if asSent {
				err = c.printDocument(documents.Contribution, documents.Preamble)
			} else {
				err = c.print(documents.Contribution, func(w io.Writer) { writeDocuments(w, set) })
			}
			if err != nil {
				return err
			}
			if set.Source == projectdocs.Broken {
				return refuse("Agents are given no documents. %s", set.Remarks[0].Message)
			}
			for _, remark := range set.Remarks {
				c.note("%s", remark.Message)
			}
			if at := slices.IndexFunc(set.Documents, projectdocs.Document.Faulty); at >= 0 {
				return refuse("The project document %q %s. Correct it or remove it.", set.Documents[at].Path, set.Documents[at].Verdict())
			}
			return nil
		}))
	cmd.Flags().StringVar(&dir, "dir", ".", "the project's `folder`")
	cmd.Flags().BoolVar(&asSent, "prompt", false, "print the text exactly as agents are sent it")
	return cmd
}

func writeDocuments(w io.Writer, set projectdocs.Set) {
	writeTable(w, set.Documents, "DOCUMENT STATUS GIVEN SIZE", func(d projectdocs.Document) []any {
		return []any{d.Path, d.Status, len(d.Text), d.Size}
	})
	switch set.Source {
	case projectdocs.Listed:
		fmt.Fprintf(w, "\n%d of %d bytes are used, and at most %d of each file.\n", set.Used, set.Budgets.TotalKB<<10, set.Budgets.FileKB<<10)
	case projectdocs.Spec:
		fmt.Fprintf(w, "\nAgents are given only these paths. List files in %s to give them the text.\n", projectdocs.ListPath)
	case projectdocs.None:
		fmt.Fprintf(w, "None. List files in %s, or have them drafted: baton run template:draft-project-rules\n", projectdocs.ListPath)
	case projectdocs.Broken:
	}
}
