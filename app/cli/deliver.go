package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"baton/backend/delivery"
	"baton/backend/service"
)

func (c *cli) deliverCommand() *cobra.Command {
	var request service.DeliverRequest
	var design, scaffold, onlyTriage bool
	var cmd *cobra.Command
	cmd = command("deliver TEXT", "Take a requirement to one accepted commit, on a branch of its own",
		c.withService(func(ctx context.Context, args []string) (err error) {
			if request.Requirement, request.ByAgent = args[0], agentVariable() != ""; args[0] == "-" {
				if request.Requirement, err = readRequest(ctx, "-"); err != nil {
					return err
				}
			}
			if cmd.Flags().Changed("design") {
				request.Design = &design
			}
			if cmd.Flags().Changed("scaffold") {
				request.Scaffold = &scaffold
			}
			if !onlyTriage {
				return c.deliver(ctx, request)
			}
			triaged, err := c.svc.Triage(ctx, request)
			if err != nil {
				return err
			}
			if triaged.TriageError != "" {
				c.exit = exitFailed
			}
			return c.print(triaged, func(w io.Writer) { writePlan(w, triaged) })
		}))
	flags := cmd.Flags()
	flags.StringVar(&request.Dir, "dir", ".", "the project's `folder`")
	flags.StringVar(&request.Tier, "tier", "", "override triage with this `tier`: "+strings.Join(delivery.Tiers, ", "))
	flags.BoolVar(&design, "design", false, "run the design stage; --design=false leaves it out")
	flags.BoolVar(&scaffold, "scaffold", false, "run the scaffold stage; --scaffold=false leaves it out")
	flags.StringVar(&request.Team, "team", "", "the team's `name` (default: the project's)")
	flags.StringVar(&request.Agent, "agent", "", "the `name` of the agent, for roles to which the team gives none")
	flags.StringVar(&request.Check, "check", "", "the `command` that judges the work (default: the project's)")
	flags.StringVar(&request.Answers, "answers", "", "`text` that answers triage's questions")
	flags.BoolVar(&request.Confirm, "confirm", false, "wait for you after triage, whatever it says")
	flags.BoolVar(&onlyTriage, "triage", false, "only print what triage says")
	flags.BoolVar(&request.Rehearse, "rehearse", false, "simulate agents and checks, in a scratch folder")
	flags.BoolVar(&request.InPlace, "in-place", false, "work in the project's folder, and commit nothing")
	flags.BoolVar(&request.FromEdits, "from-edits", false, "let the agents see your uncommitted edits, which stay out of the commit")
	flags.StringVar(&request.BranchName, "branch-name", "", "the branch's `name` (default: baton/rN-SLUG)")
	flags.BoolVar(&request.Init, "init", false, "first give the folder a repository and a commit, if it has none")
	return cmd
}

func (c *cli) deliver(ctx context.Context, request service.DeliverRequest) error {
	d, err := c.svc.Deliver(ctx, request)
	if err != nil {
		return err
	}
	if d.Asks == delivery.Intake && c.asks() {
		if d, err = c.askAbout(ctx, d); err != nil {
			return err
		}
	}
	if d.Execution == "" {
		if c.exit = exitWaiting; d.Asks == "" {
			c.exit = exitStopped
		}
		return c.print(d, func(w io.Writer) { writeDelivery(w, d) })
	}
	if !c.json {
		writePlan(c.stderr, d)
	}
	return c.drive(ctx, d.Execution)
}

// askAbout puts a delivery's own review to the person at the terminal, and returns the delivery as that leaves it.
func (c *cli) askAbout(ctx context.Context, d service.Delivery) (service.Delivery, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if _, err := (&follower{cli: c, changes: c.svc.Watch(ctx)}).ask(ctx, d.Review()); err != nil {
		return d, err
	}
	return c.svc.Delivery(ctx, d.ID)
}

// awaitingLanding returns the delivery of an execution, if that waits to be landed.
func (c *cli) awaitingLanding(ctx context.Context, execution string) (d service.Delivery, waits bool, err error) {
	id, none := c.svc.FindDelivery(ctx, "", execution)
	if none != nil {
		return d, false, nil //nolint:nilerr // most executions are no delivery's
	}
	d, err = c.svc.Delivery(ctx, id)
	return d, err == nil && d.Asks == delivery.Landing, err
}

// offerLanding asks a person at the terminal how to land the delivery of an execution, if that is due. It
// returns the execution that the answer has started, if any.
func (c *cli) offerLanding(ctx context.Context, execution string) (next string, err error) {
	before, waits, err := c.awaitingLanding(ctx, execution)
	if !waits || !c.asks() {
		return "", err
	}
	after, err := c.askAbout(ctx, before)
	if err != nil || len(after.Executions) <= len(before.Executions) {
		return "", err
	}
	return after.Executions[len(after.Executions)-1].ID, nil
}

func writePlan(w io.Writer, d service.Delivery) {
	if d.TriageError != "" {
		fmt.Fprintf(w, "Triage failed: %s\n", brief(d.TriageError))
	}
	fmt.Fprintf(w, "Tier %s: %s\n", d.Plan.Tier, strings.Join(d.Stages, ", "))
	if len(d.Plan.Reasons) > 0 {
		writeBehindMargin(w, strings.Join(d.Plan.Reasons, "\n"))
	}
	if questions := d.Questions(); questions != "" && d.ID == "" {
		writeQuoted(w, "It would ask", questions)
	}
}
