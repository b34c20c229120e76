package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"baton/backend/service"
	"baton/backend/task"
)

// tasks is the commands that work on the tasks of one project.
type tasks struct {
	*cli
	dir string
}

func (c *cli) taskCommand() *cobra.Command {
	t := &tasks{cli: c}
	cmd := command("task", "Plan, build and close a project's tasks", func(cmd *cobra.Command, _ []string) error { return cmd.Help() })
	cmd.PersistentFlags().StringVar(&t.dir, "dir", ".", "the project's `folder`")
	cmd.AddCommand(t.newCommand(), t.listCommand(), t.showCommand(), t.advanceCommand(), t.stepCommand(), t.changesCommand(), t.commitCommand(),
		t.archiveCommand(), t.editCommand(), t.acceptCommand(), t.discardCommand(), t.deleteCommand(), t.settingsCommand(), t.trackCommand())
	return cmd
}

// of makes an action of one that takes the id of the task that the first argument names.
func (t *tasks) of(do func(ctx context.Context, id string, rest []string) error) action {
	return func(ctx context.Context, args []string) error {
		id, err := t.svc.FindTask(ctx, t.dir, args[0])
		if err != nil {
			return err
		}
		return do(ctx, id, args[1:])
	}
}

func (t *tasks) printTask(view service.Task, err error) error {
	if err != nil {
		return err
	}
	return t.print(view, func(w io.Writer) { writeTask(w, view) })
}

func (t *tasks) newCommand() *cobra.Command {
	var request service.NewTaskRequest
	var quick bool
	cmd := command("new feat|issue|refactor|card TITLE", "Create a task",
		t.withService(func(ctx context.Context, args []string) error {
			if err := requirePerson("have a task start by itself"); request.AutoStart && err != nil {
				return err
			}
			request.Dir, request.Type, request.Title, request.Mode = t.dir, args[0], args[1], when(quick, task.Quick)
			return t.printTask(t.svc.NewTask(ctx, request))
		}))
	flags := cmd.Flags()
	flags.StringVar(&request.Description, "description", "", "more about it, as `text`")
	flags.BoolVar(&quick, "quick", false, "leave out the first stage, and a feature's review")
	flags.StringVar(&request.Name, "name", "", "the `name` that ends its slug (default: from the title)")
	flags.StringVar(&request.Workflow, "workflow", "", "the `workflow` that a card runs")
	flags.StringSliceVar(&request.DependsOn, "after", nil, "the `slugs` of the tasks that it depends on")
	flags.BoolVar(&request.AutoStart, "auto", false, "start by itself once nothing holds it back")
	return cmd
}

func (t *tasks) editCommand() *cobra.Command {
	var title, description, mode string
	var after []string
	var auto bool
	var cmd *cobra.Command
	cmd = command("edit SLUG", "Change a task's title, description, mode or dependencies",
		t.asPerson(t.of(func(ctx context.Context, id string, _ []string) error {
			return t.printTask(t.svc.EditTask(ctx, service.TaskEdit{
				Task: id, Title: given(cmd, "title", &title), Description: given(cmd, "description", &description),
				Mode: given(cmd, "mode", &mode), DependsOn: given(cmd, "after", &after), AutoStart: given(cmd, "auto", &auto),
			}))
		})))
	flags := cmd.Flags()
	flags.StringVar(&title, "title", "", "its `title`")
	flags.StringVar(&description, "description", "", "more about it, as `text`")
	flags.StringVar(&mode, "mode", "", "its `mode`: standard or quick")
	flags.StringSliceVar(&after, "after", nil, "the `slugs` of the tasks that it depends on; \"\" for none")
	flags.BoolVar(&auto, "auto", false, "start by itself once nothing holds it back")
	return cmd
}

// given returns a flag's value, or nil if the flag was left out.
func given[T any](cmd *cobra.Command, flag string, value *T) *T {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return value
}

func (t *tasks) listCommand() *cobra.Command {
	var request service.BoardRequest
	var everywhere bool
	cmd := command("list", "List the tasks that are not archived",
		t.withService(func(ctx context.Context, _ []string) error {
			request.Dir = when(!everywhere, t.dir)
			board, err := t.svc.Board(ctx, request)
			if err != nil {
				return err
			}
			return printList(t.cli, board.Cards, "There is no such task. `baton task new` creates one.", "SLUG COLUMN STAGE STEPS NEEDS TITLE",
				func(c task.Card) []any { return []any{c.Slug, c.Column, c.Stage, progress(c), c.Needs, c.Title} })
		}))
	flags := cmd.Flags()
	flags.StringVar(&request.Text, "search", "", "only those with these `words`")
	flags.StringVar(&request.Type, "type", "", "only those of this `type`")
	flags.BoolVar(&request.NeedsYou, "needs-you", false, "only those that need a person")
	flags.StringVar(&request.Archive, "archive", "", "the archived ones of this `month`, such as 2026-10, or of all")
	flags.BoolVar(&everywhere, "all-projects", false, "those of every project")
	return cmd
}

func (t *tasks) showCommand() *cobra.Command {
	return command("show SLUG", "Print a task, with its steps and their evidence",
		t.withService(t.of(func(ctx context.Context, id string, _ []string) error { return t.printTask(t.svc.Task(ctx, id)) })))
}

func (t *tasks) acceptCommand() *cobra.Command {
	return command("accept SLUG DIGEST", "Accept the changes to a task.json that `task show` printed with that digest",
		t.asPerson(t.of(func(ctx context.Context, id string, rest []string) error {
			return t.printTask(t.svc.AcceptTaskEdits(ctx, id, rest[0]))
		})))
}

func (t *tasks) discardCommand() *cobra.Command {
	return command("discard SLUG", "Write a task.json again, without somebody's changes to it",
		t.asPerson(t.of(func(ctx context.Context, id string, _ []string) error {
			return t.printTask(t.svc.DiscardTaskEdits(ctx, id))
		})))
}

func (t *tasks) deleteCommand() *cobra.Command {
	return command("delete SLUG", "Delete a task that has not been worked on",
		t.asPerson(t.of(func(ctx context.Context, id string, _ []string) error {
			if err := t.svc.DeleteTask(ctx, id); err != nil {
				return err
			}
			return t.printLine(map[string]string{"deleted": id}, "Deleted.")
		})))
}

func (t *tasks) settingsCommand() *cobra.Command {
	var wanted service.TaskSettings
	var cmd *cobra.Command
	cmd = command("settings", "Print or change how the project's tasks are run",
		t.asPerson(func(ctx context.Context, _ []string) error {
			settings, err := t.svc.TaskSettings(ctx, t.dir)
			if err != nil {
				return err
			}
			settings.Limit = *cmp.Or(given(cmd, "limit", &wanted.Limit), &settings.Limit)
			settings.Strict = *cmp.Or(given(cmd, "strict", &wanted.Strict), &settings.Strict)
			settings.Branches = *cmp.Or(given(cmd, "branches", &wanted.Branches), &settings.Branches)
			if settings, err = t.svc.SaveTaskSettings(ctx, t.dir, settings); err != nil {
				return err
			}
			return t.print(settings, func(w io.Writer) { writeTaskSettings(w, settings) })
		}))
	flags := cmd.Flags()
	flags.IntVar(&wanted.Limit, "limit", 0, "no task starts by itself while this `number` are under way")
	flags.BoolVar(&wanted.Strict, "strict", false, "any uncommitted file keeps a task from closing")
	flags.BoolVar(&wanted.Branches, "branches", false, "give every task a branch")
	return cmd
}

func (t *tasks) trackCommand() *cobra.Command {
	var reset bool
	cmd := command("track feat|issue|refactor [WORKFLOW]", "Give the project its own copy of a track, or of a workflow to use as one",
		t.asPerson(func(ctx context.Context, args []string) (err error) {
			ref := "template:track-" + args[0]
			if reset {
				err = t.svc.ResetTrack(ctx, t.dir, args[0])
			} else {
				ref, err = t.svc.AdaptTrack(ctx, t.dir, args[0], append(args, "")[1])
			}
			if err != nil {
				return err
			}
			return t.printLine(map[string]string{"workflow": ref}, "The project's %s tasks run the workflow %s.", args[0], ref)
		}))
	cmd.Flags().BoolVar(&reset, "reset", false, "use the built-in track again")
	return cmd
}
