package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"baton/backend/service"
	"baton/backend/workflow"
)

func (c *cli) reviewsCommand() *cobra.Command {
	return command("reviews [REVIEW]", "List what waits for a person, or print one review with what it judges",
		c.withService(func(ctx context.Context, args []string) error {
			if len(args) > 0 {
				return c.showReview(ctx, args[0])
			}
			reviews, err := c.svc.Reviews(ctx)
			if err != nil {
				return err
			}
			return printList(c, reviews, "Nothing waits for you.", "ID KIND WORKFLOW NODE MESSAGE",
				func(r service.Review) []any { return []any{r.ID, r.Kind, r.Workflow, r.Node, r.Message} })
		}))
}

func (c *cli) showReview(ctx context.Context, id string) error {
	review, err := c.svc.Review(ctx, id)
	if err != nil {
		return err
	}
	return c.print(review, func(w io.Writer) {
		writeReview(w, review)
		if review.Status == "open" {
			fmt.Fprintln(w)
			writeHowToDecide(w, review.Review)
		}
	})
}

func writeReview(w io.Writer, review service.ReviewDetail) {
	writeWaiting(w, review.Review)
	for _, artifact := range review.Contents {
		writeQuoted(w, fmt.Sprintf("%s of %s, version %d", artifact.Name, artifact.Node, artifact.Version), content(artifact))
	}
}

func writeWaiting(w io.Writer, r service.Review) {
	state := r.Status + when(r.Action != "", ": "+string(r.Action))
	if r.Status == "open" && r.Deadline != nil {
		state += " until " + localTime(*r.Deadline)
	}
	fmt.Fprintf(w, "Review %s at %s (%s, %s):\n", r.ID, r.Node, r.Kind, state)
	writeBehindMargin(w, r.Message)
	for i, choice := range r.Choices {
		fmt.Fprintf(w, "  %d. %s%s\n", i+1, brief(choice.Label), when(choice.ID != choice.Label, " ["+brief(choice.ID)+"]"))
	}
}

// writeHowToDecide gives the command for each action that a review allows.
func writeHowToDecide(w io.Writer, r service.Review) {
	fmt.Fprintln(w, "Decide with one of:")
	for _, action := range r.Actions {
		fmt.Fprintln(w, strings.TrimRight(fmt.Sprintf("  baton review %s %s %s", r.ID, action, flagsFor(r, action)), " "))
	}
}

func flagsFor(r service.Review, action workflow.Action) string {
	switch action {
	case workflow.Accept:
		return cmp.Or(map[string]string{
			"task":       "[--reason OUTPUT]" + when(len(r.Choices) > 1, " --to CHOICE"),
			"intake":     "[--reason ANSWERS] [--to TIER]",
			"question":   when(len(r.Choices) > 0, "--pick CHOICE | ") + "--reason ANSWER",
			"permission": "[--always]",
		}[r.Kind], when(len(r.Choices) > 1, "--to CHOICE"))
	case workflow.Reject:
		return when(!fromLiveAgent(r), "--reason TEXT")
	case workflow.Edit:
		return cmp.Or(when(r.Command != "", "--text COMMAND"), "--file PATH")
	case workflow.Retry:
		return map[string]string{
			"trouble": "[--model MODEL] [--reason ADVICE]",
			"guard":   "[--mute] [--reason ADVICE]",
			"budget":  "[--budget TOKENS]",
		}[r.Kind]
	default:
		return ""
	}
}

// fromLiveAgent reports whether an agent is in mid-turn, waiting for this review's answer.
func fromLiveAgent(r service.Review) bool { return r.Kind == "question" || r.Kind == "permission" }

func actionNames(actions []workflow.Action) []string {
	names := make([]string, len(actions))
	for i, action := range actions {
		names[i] = string(action)
	}
	return names
}
