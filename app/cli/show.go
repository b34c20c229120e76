package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"baton/backend/service"
	"baton/backend/workflow"
)

func (c *cli) showCommand() *cobra.Command {
	return command("show ID", "Print an execution",
		c.withService(func(ctx context.Context, args []string) error {
			_, err := c.finish(ctx, args[0])
			return err
		}))
}

func writeExecution(w io.Writer, e service.Execution) {
	fmt.Fprintf(w, "%s, revision %d: %s%s\n", e.Workflow, e.Revision, e.Status, when(e.Rehearsal, " (rehearsal)"))
	fmt.Fprintf(w, "  Execution  %s\n  Folder     %s\n", e.ID, e.Dir)
	if e.Parent != nil {
		fmt.Fprintf(w, "  Rework of  %s, from %s\n", e.Parent.Execution, e.Parent.Node)
	}
	if b := e.Branch; b != nil {
		fmt.Fprintf(w, "  Branch     %s\n", branchLine(b))
	}
	if e.Restore != nil {
		fmt.Fprintf(w, "  Restore    %s To reverse that: baton unrestore %s\n", when(e.Restore.Undone, "Undone.")+when(!e.Restore.Undone, "Files were restored first."), e.ID)
	}
	for _, work := range e.Unmerged {
		fmt.Fprintf(w, "  Unmerged   The work of %s, visit %d, has not reached the folder.\n", work.Node, work.Visit)
	}
	if t := e.Tokens; t != nil {
		fmt.Fprintf(w, "  Tokens     %s input, %s cache read, %s cache write, %s output%s\n",
			humanize.Comma(t.Input), humanize.Comma(t.CacheRead), humanize.Comma(t.CacheWrite), humanize.Comma(t.Output),
			when(e.TokensIncomplete, " (some attempts reported none)"))
	}
	for _, notice := range e.Notices {
		fmt.Fprintf(w, "  Notice     %s\n", notice)
	}

	fmt.Fprint(w, when(len(e.Attempts) > 0, "\n"))
	writeTable(w, e.Attempts, "# NODE VISIT STATUS TIME FRESH-TOKENS FILES", func(a service.Attempt) []any {
		status := outcome(a) + when(a.Inherited, ", inherited") + when(a.Superseded, ", superseded")
		return []any{a.Number, a.Node, a.Visit, status, duration(a), freshTokens(a.Tokens), strings.Join(a.Files, " ")}
	})
	for _, a := range slices.Backward(e.Attempts) {
		if a.Output != "" && !a.Superseded {
			writeQuoted(w, "Output of "+a.Node, laidOut(a.Output))
			break
		}
	}
	if e.Error != nil {
		fmt.Fprintf(w, "\n%s\n", *e.Error)
	}
	for _, review := range e.Waiting {
		fmt.Fprintln(w)
		writeWaiting(w, review)
		writeHowToDecide(w, review)
	}
	if e.Status == "paused" || e.Status == "interrupted" {
		fmt.Fprintf(w, "\nGo on with: baton resume %s\n", e.ID)
	}
}

func branchLine(b *service.Branch) string {
	return strings.TrimSpace(fmt.Sprintf("%s, %s. %s", b.Name, b.Status, b.Note))
}

// laidOut indents an output that is JSON on one line, such as a plan.
func laidOut(output string) string {
	var indented bytes.Buffer
	if strings.Contains(strings.TrimSpace(output), "\n") || json.Indent(&indented, []byte(output), "", "  ") != nil {
		return output
	}
	return indented.String()
}

// outcome is an attempt's status, or for a check that ran to its end, whether it passed.
func outcome(a service.Attempt) string {
	switch {
	case a.Passed == nil:
		return a.Status
	case *a.Passed:
		return "passed"
	default:
		return "did not pass"
	}
}

func duration(a service.Attempt) string {
	if a.EndedAt == nil {
		return "-"
	}
	return a.EndedAt.Sub(a.StartedAt).Round(100 * time.Millisecond).String()
}

func freshTokens(tokens *workflow.Tokens) string {
	if tokens == nil {
		return "-"
	}
	return humanize.Comma(tokens.Fresh())
}
