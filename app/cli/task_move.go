package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"baton/backend/service"
	"baton/backend/task"
)

func (t *tasks) advanceCommand() *cobra.Command {
	var move service.TaskMove
	cmd := command("advance SLUG", "Run a task up to its next gate",
		t.asPerson(t.of(func(ctx context.Context, id string, _ []string) error {
			move.Task = id
			outcome, err := t.svc.MoveTask(ctx, move)
			return t.conclude(ctx, outcome, err)
		})))
	flags := cmd.Flags()
	flags.BoolVar(&move.SkipPlanning, "skip-planning", false, "go straight to the work, with no plan to approve")
	flags.BoolVar(&move.Branch, "branch", false, "start it on a git branch, even with no other task under way")
	flags.BoolVar(&move.Strict, "strict", false, "do not complete it while any file is uncommitted")
	flags.StringVar(&move.Agent, "agent", "", "the `name` of the agent that it starts with")
	return cmd
}

func (t *tasks) archiveCommand() *cobra.Command {
	move := service.TaskMove{To: task.Archived}
	cmd := command("archive SLUG", "Run the audit and the git check, and move a task to the archive",
		t.asPerson(t.of(func(ctx context.Context, id string, _ []string) error {
			move.Task = id
			outcome, err := t.svc.MoveTask(ctx, move)
			return t.conclude(ctx, outcome, err)
		})))
	cmd.Flags().BoolVar(&move.Strict, "strict", false, "refuse while any file is uncommitted, not only the task's")
	return cmd
}

func (t *tasks) stepCommand() *cobra.Command {
	var move service.StepMove
	cmd := command("step SLUG STEP completed|in_progress|blocked", "Sign a step off, send it back, block it, unblock it or waive it",
		t.asPerson(t.of(func(ctx context.Context, id string, rest []string) error {
			move.Task, move.Step, move.To = id, rest[0], rest[1]
			outcome, err := t.svc.MoveStep(ctx, move)
			return t.conclude(ctx, outcome, err)
		})))
	cmd.Flags().StringVar(&move.Reason, "reason", "", "why, as `text`")
	cmd.Flags().BoolVar(&move.Waive, "waive", false, "complete it although it is not verified")
	return cmd
}

func (t *tasks) commitCommand() *cobra.Command {
	var message string
	cmd := command("commit SLUG", "Commit a task's own files, or merge its branch, and complete it if it is finished",
		t.asPerson(t.of(func(ctx context.Context, id string, _ []string) error {
			outcome, err := t.svc.CommitTask(ctx, id, message)
			outcome.Execution = ""
			return t.conclude(ctx, outcome, err)
		})))
	cmd.Flags().StringVarP(&message, "message", "m", "", "the commit's `message` (default: the task's title)")
	return cmd
}

func (t *tasks) changesCommand() *cobra.Command {
	return command("changes SLUG", "Print what a task has changed, and what keeps it from closing",
		t.withService(t.of(func(ctx context.Context, id string, _ []string) error {
			changes, err := t.svc.TaskChanges(ctx, id)
			if err != nil {
				return err
			}
			return t.print(changes, func(w io.Writer) {
				for _, file := range changes.Diff.Files {
					fmt.Fprint(w, file.Patch)
				}
				if changes.Gate != nil {
					fmt.Fprintf(w, "\n%s\n", changes.Gate)
				}
			})
		})))
}

// conclude reports a gate, drives the execution that a move put to work, or else prints the task.
// It then drives whatever tasks that has unblocked.
func (t *tasks) conclude(ctx context.Context, outcome service.TaskOutcome, err error) error {
	switch gate := outcome.Gate; {
	case err != nil:
		return err
	case gate != nil:
		return refuse("%s%s", gate, when(gate.Name == task.GateDirty, "\nTo commit the task's own files: baton task commit "+outcome.Task.Slug))
	case outcome.Execution == "":
		if err := t.driveUnblocked(ctx, t.dir); err != nil {
			return err
		}
		return t.printTask(outcome.Task, nil)
	}
	t.afterDriving = func(ctx context.Context) error {
		view, err := t.svc.Task(ctx, outcome.Task.ID)
		if err != nil {
			return err
		}
		t.note("%s", nextMove(view))
		if view.ExecutionStatus == "waiting" {
			t.exit = exitWaiting // also if there was nothing to drive
		}
		return t.driveUnblocked(ctx, t.dir)
	}
	return t.drive(ctx, outcome.Execution)
}

// driveUnblocked starts a project's tasks that are ready to start by themselves, and drives each to a gate.
func (c *cli) driveUnblocked(ctx context.Context, project string) error {
	for {
		executions, err := c.svc.StartReadyTasks(ctx, project)
		if err != nil || len(executions) == 0 {
			return err
		}
		for _, id := range executions {
			c.note("A task has started by itself, as execution %s.", id)
			if _, err := c.follow(ctx, id); err != nil {
				return err
			}
		}
	}
}

// driveDependants is driveUnblocked for the project of an execution, if that has completed.
func (c *cli) driveDependants(ctx context.Context, id string) error {
	execution, err := c.svc.Timeline(ctx, id)
	if err != nil || execution.Status != "completed" || execution.Rehearsal {
		return err
	}
	return c.driveUnblocked(ctx, execution.Project)
}
