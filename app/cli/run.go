package cli

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"baton/backend/artifact"
	"baton/backend/service"
)

const maxRequestBytes = 16 << 20

func (c *cli) runCommand() *cobra.Command {
	var request service.RunRequest
	var inputFile string
	var settings []string
	var onBranch bool
	var branch service.BranchRequest
	cmd := command("run FILE|WORKFLOW|template:ID", "Start an execution, and drive it until it ends or only waits",
		c.withService(func(ctx context.Context, args []string) (err error) {
			request.Workflow = args[0]
			if request.Inputs, err = parseSettings(settings); err != nil {
				return err
			}
			if inputFile != "" {
				if request.Request != "" {
					return refuse("Give the request with --input or with --input-file, not both.")
				}
				if request.Request, err = readRequest(ctx, inputFile); err != nil {
					return err
				}
			}
			if request.DefaultDir, err = os.Getwd(); err != nil {
				return refuse("The current directory cannot be read (%v). Change to another.", err)
			}
			if onBranch || branch.Name != "" || branch.From != "" {
				request.Branch = &branch
			}
			id, err := c.svc.Run(ctx, request)
			if err != nil {
				return err
			}
			return c.drive(ctx, id)
		}))
	flags := cmd.Flags()
	flags.StringVar(&request.Dir, "dir", "", "the `folder` to work in (default: the workflow's workdir, then the current one)")
	flags.StringVar(&request.Request, "input", "", "the `request`")
	flags.StringVar(&inputFile, "input-file", "", "read the request from this `file`; - is standard input")
	flags.StringArrayVar(&settings, "set", nil, "give a run input, as `NAME=VALUE`; repeat it for more")
	flags.StringVar(&request.Agent, "agent", "", "the `name` of the agent (default: default_agent in config.yaml, then dsh)")
	flags.IntVar(&request.Revision, "revision", 0, "the revision `number` of a saved workflow (default: its current one)")
	flags.BoolVar(&request.Rehearse, "rehearse", false, "simulate agents and checks, in a scratch folder")
	flags.BoolVar(&request.Paused, "paused", false, "start paused, to go on with step or resume")
	flags.BoolVar(&onBranch, "branch", false, "work on a new git branch, in a worktree of its own")
	flags.StringVar(&branch.Name, "branch-name", "", "the branch's `name` (default: baton/ID)")
	flags.StringVar(&branch.From, "from", "", "with uncommitted edits, `where` the branch starts: edits or head")
	return cmd
}

func parseSettings(settings []string) (map[string][]string, error) {
	inputs := map[string][]string{}
	for _, setting := range settings {
		name, value, ok := strings.Cut(setting, "=")
		if !ok || name == "" {
			return nil, refuse("--set takes NAME=VALUE, not %q.", setting)
		}
		inputs[name] = append(inputs[name], value)
	}
	return inputs, nil
}

func readRequest(ctx context.Context, path string) (string, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return "", refuse("Cannot read the request: %v. Check --input-file.", err)
		}
		defer file.Close()
	}
	// Nothing can cancel a read from a terminal, and nothing has changed yet.
	defer context.AfterFunc(ctx, func() { os.Exit(exitInterrupted) })()

	data, err := io.ReadAll(io.LimitReader(file, maxRequestBytes+1))
	text, isText := artifact.Decode(data)
	switch {
	case err != nil:
		return "", refuse("Cannot read the request: %v. Check --input-file.", err)
	case len(data) > maxRequestBytes:
		return "", refuse("The request is over %d MB. Put the material in the project folder and refer to it.", maxRequestBytes>>20)
	case !isText:
		return "", refuse("The request is not UTF-8 or UTF-16 text. Save it as UTF-8.")
	}
	return strings.TrimRight(artifact.PlainLines(text), " \t\n"), nil
}
