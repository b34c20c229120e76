package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

func (c *cli) rootCommand(window Window) *cobra.Command {
	var showVersion bool
	root := &cobra.Command{
		Use:           "baton",
		Long:          "Baton runs workflows of AI agents in a project folder. With no command, it opens its window.",
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if showVersion {
				return c.printLine(map[string]string{"version": version}, "baton %s", version)
			}
			if window == nil {
				return refuse("This build has no window. Use `baton serve` and a browser, or build the window " +
					"with build/run.sh. `baton --help` lists the commands.")
			}
			if err := requirePerson("open the window"); err != nil {
				return err
			}
			return window(cmd.Context(), c.options.Dirs)
		},
	}
	root.Flags().BoolVar(&showVersion, "version", false, "print the version")
	root.PersistentFlags().BoolVar(&c.json, "json", false, "print one JSON value on standard output")

	cobra.EnableCommandSorting = false
	cobra.MousetrapHelpText = "" // a double click on Windows opens the window
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Executions", c.runCommand(), c.pauseCommand(), c.stepCommand(), c.resumeCommand(), c.stopCommand(),
		c.tellCommand(), c.reworkCommand(), c.deleteCommand())
	group("Results", c.listCommand(), c.showCommand(), c.transcriptCommand(), c.artifactsCommand(), c.usageCommand())
	group("Files", c.changesCommand(), c.unrestoreCommand(), c.landCommand(), c.mergeCommand(), c.storageCommand(),
		c.documentsCommand())
	group("Tasks and deliveries", c.taskCommand(), c.deliverCommand(), c.deliveryCommand())
	group("Reviews", c.reviewsCommand(), c.reviewCommand(), c.permissionsCommand())
	group("Workflows", c.validateCommand(), c.schemaCommand(), c.importCommand(), c.workflowsCommand(), c.revisionsCommand(),
		c.templatesCommand(), c.presetsCommand())
	root.AddCommand(c.serveCommand(), c.mcpCommand(), c.agentsCommand(), c.doctorCommand())
	return root
}

// command makes a command that takes the arguments that use names, as in "show ID", "reviews
// [REVIEW]" or "delete ID...".
func command(use, short string, run func(*cobra.Command, []string) error) *cobra.Command {
	names := strings.Fields(use)[1:]
	return &cobra.Command{
		Use:   use,
		Short: short,
		RunE:  run,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < len(names)-strings.Count(use, "[") {
				return fmt.Errorf("%s is missing", names[len(args)])
			}
			if len(args) > len(names) && !strings.HasSuffix(use, "...") {
				return fmt.Errorf("unexpected argument %q", args[len(names)])
			}
			return nil
		},
	}
}
