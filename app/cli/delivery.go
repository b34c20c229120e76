package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"baton/backend/delivery"
	"baton/backend/service"
)

// deliveries is the `delivery` command, with the project that its subcommands share.
type deliveries struct {
	*cli
	dir string
}

func (c *cli) deliveryCommand() *cobra.Command {
	d := &deliveries{cli: c}
	cmd := &cobra.Command{Use: "delivery", Short: "Look at deliveries and their cards, and set how they run", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return cmd.Help()
	}}
	cmd.PersistentFlags().StringVar(&d.dir, "dir", ".", "the project's `folder`")
	cmd.AddCommand(d.listCommand(), d.showCommand(), d.moveCommand(), d.assignCommand(), d.settingsCommand(), d.tierCommand(), d.deleteCommand())
	return cmd
}

func (d *deliveries) listCommand() *cobra.Command {
	var request service.BoardRequest
	var everywhere bool
	cmd := command("list", "List the cards of requirements, dev tasks and defects", d.withService(func(ctx context.Context, _ []string) error {
		request.Dir = when(!everywhere, d.dir)
		board, err := d.svc.DeliveryBoard(ctx, request)
		if err != nil {
			return err
		}
		return printList(d.cli, board.Cards, "There are no cards. `baton deliver TEXT` starts a delivery.", "DELIVERY CARD KIND STATUS TITLE", func(c delivery.Card) []any {
			return []any{c.Requirement, c.Key, c.Kind + when(c.Severity != "", " "+c.Severity), c.Status + when(c.Needs, " (needs you)"), c.Title}
		})
	}))
	cmd.Flags().StringVar(&request.Text, "search", "", "only cards with these `words`")
	cmd.Flags().BoolVar(&request.NeedsYou, "needs-you", false, "only cards that need a person")
	cmd.Flags().IntVar(&request.Limit, "limit", 20, "the most cards of each lane and column; 0 is all")
	cmd.Flags().BoolVar(&everywhere, "all-projects", false, "the cards of every project")
	return cmd
}

// about makes a command that prints the delivery which its first argument names, as do leaves it.
func (d *deliveries) about(do func(ctx context.Context, id string, args []string) (service.Delivery, error)) func(*cobra.Command, []string) error {
	return d.withService(func(ctx context.Context, args []string) error {
		id, err := d.svc.FindDelivery(ctx, d.dir, args[0])
		if err != nil {
			return err
		}
		view, err := do(ctx, id, args)
		if err != nil {
			return err
		}
		return d.print(view, func(w io.Writer) { writeDelivery(w, view) })
	})
}

func (d *deliveries) showCommand() *cobra.Command {
	return command("show DELIVERY", "Print a delivery, such as req-1, with its cards", d.about(func(ctx context.Context, id string, _ []string) (service.Delivery, error) {
		return d.svc.Delivery(ctx, id)
	}))
}

func (d *deliveries) moveCommand() *cobra.Command {
	var reason string
	cmd := command("move DELIVERY CARD STATUS", "Move a defect's card, or close a requirement's", d.about(func(ctx context.Context, id string, args []string) (service.Delivery, error) {
		return d.svc.ChangeCard(ctx, service.CardChange{Delivery: id, Card: args[1], To: args[2], Reason: reason, ByAgent: agentVariable() != ""})
	}))
	cmd.Flags().StringVar(&reason, "reason", "", "`text` for the card's events")
	return cmd
}

func (d *deliveries) assignCommand() *cobra.Command {
	return command("assign DELIVERY CARD dev|qa|accept [NAME]", "Name a card's assignee, or take one off", d.about(func(ctx context.Context, id string, args []string) (service.Delivery, error) {
		return d.svc.ChangeCard(ctx, service.CardChange{Delivery: id, Card: args[1], Duty: args[2], Assignee: strings.Join(args[3:], ""), ByAgent: agentVariable() != ""})
	}))
}

func (d *deliveries) deleteCommand() *cobra.Command {
	return command("delete DELIVERY", "Delete a delivery with its cards and its executions", d.asPerson(func(ctx context.Context, args []string) error {
		id, err := d.svc.FindDelivery(ctx, d.dir, args[0])
		if err == nil {
			err = d.svc.DeleteDelivery(ctx, id)
		}
		if err != nil {
			return err
		}
		return d.printLine(map[string]string{"deleted": id}, "Deleted %s.", args[0])
	}))
}

func (d *deliveries) settingsCommand() *cobra.Command {
	var cmd *cobra.Command
	cmd = command("settings", "Print or change the project's check command, team and folder for documents", d.withService(func(ctx context.Context, _ []string) error {
		settings, err := d.svc.DeliverySettings(ctx, d.dir)
		changed := false
		for name, setting := range map[string]*string{"check": &settings.Check, "team": &settings.Team, "folder": &settings.Folder} {
			if flag := cmd.Flags().Lookup(name); flag.Changed {
				*setting, changed = flag.Value.String(), true
			}
		}
		if err == nil && changed {
			if err = requirePerson("change how deliveries run"); err == nil {
				settings, err = d.svc.SaveDeliverySettings(ctx, d.dir, settings)
			}
		}
		if err != nil {
			return err
		}
		return d.print(settings, func(w io.Writer) {
			check := cmp.Or(settings.Check, "not confirmed yet"+when(settings.Suggested != "", "; Baton will propose "+settings.Suggested))
			fmt.Fprintf(w, "Check   %s\nTeam    %s, of %s\nFolder  %s\n", check, settings.Team, strings.Join(settings.Teams, ", "), settings.Folder)
			for _, tier := range delivery.Tiers {
				fmt.Fprintf(w, "%-7s %s\n", tier, settings.Tiers[tier])
			}
		})
	}))
	cmd.Flags().String("check", "", "the `command` that judges deliveries; empty asks again")
	cmd.Flags().String("team", "", "the `name` of the team")
	cmd.Flags().String("folder", "", "the `folder` for documents, within the project")
	return cmd
}

func (d *deliveries) tierCommand() *cobra.Command {
	var reset bool
	cmd := command("tier TIER [WORKFLOW]", "Give the project its own copy of a tier, to edit on the canvas", d.asPerson(func(ctx context.Context, args []string) (err error) {
		ref := delivery.Template(strings.ToLower(args[0]))
		if reset {
			err = d.svc.ResetTier(ctx, d.dir, args[0])
		} else {
			ref, err = d.svc.AdaptTier(ctx, d.dir, args[0], strings.Join(args[1:], ""))
		}
		if err != nil {
			return err
		}
		return d.printLine(map[string]string{"workflow": ref}, "Deliveries of this tier now run the workflow %s.", ref)
	}))
	cmd.Flags().BoolVar(&reset, "reset", false, "run the built-in workflow again")
	return cmd
}

func writeDelivery(w io.Writer, d service.Delivery) {
	fmt.Fprintf(w, "Delivery %s, %s: %s\n", d.Key, d.Cards[0].Status, brief(d.Title))
	if d.Asks != delivery.Intake { // whose review says the same
		writePlan(w, d)
	}
	for _, e := range d.Executions {
		fmt.Fprintf(w, "Execution %s of %s: %s\n", e.ID, brief(e.Workflow), e.Status)
	}
	if b := d.Branch; b != nil {
		fmt.Fprintf(w, "Branch %s\n", branchLine(b))
	}
	if len(d.Executions) > 0 {
		fmt.Fprintln(w)
		writeTable(w, d.Cards, "CARD KIND STATUS ASSIGNEES TITLE", func(c delivery.Card) []any {
			var assignees []string
			for _, duty := range slices.Sorted(maps.Keys(c.Assignees)) {
				assignees = append(assignees, duty+": "+c.Assignees[duty])
			}
			return []any{c.Key, c.Kind + when(c.Severity != "", " "+c.Severity), c.Status, strings.Join(assignees, ", "), c.Title}
		})
	}
	for _, review := range d.Waiting {
		fmt.Fprintln(w)
		writeWaiting(w, review)
		writeHowToDecide(w, review)
	}
}
