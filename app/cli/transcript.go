package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"baton/backend/agent"
	"baton/backend/service"
)

func (c *cli) transcriptCommand() *cobra.Command {
	return command("transcript ID NODE|NUMBER", "Print the prompt and the stream of a node's last attempt, or of the attempt with that number",
		c.withService(func(ctx context.Context, args []string) error {
			id := args[0]
			number, err := c.findAttempt(ctx, id, args[1])
			if err != nil {
				return err
			}
			attempt, err := c.svc.Attempt(ctx, id, number)
			if err != nil {
				return err
			}
			if !c.json {
				var readErr error
				err := c.print(nil, func(w io.Writer) { readErr = c.writeTranscript(ctx, w, id, attempt) })
				return errors.Join(readErr, err)
			}
			events := []agent.Event{}
			if _, err := c.readTranscript(ctx, id, number, 0, func(event agent.Event) { events = append(events, event) }); err != nil {
				return err
			}
			return c.print(struct {
				service.AttemptDetail
				Events []agent.Event `json:"events"`
			}{attempt, events}, nil)
		}))
}

func (c *cli) findAttempt(ctx context.Context, id, typed string) (int, error) {
	if number, err := strconv.Atoi(typed); err == nil {
		return number, nil
	}
	execution, err := c.svc.Timeline(ctx, id)
	if err != nil {
		return 0, err
	}
	for _, attempt := range slices.Backward(execution.Attempts) {
		if attempt.Node == typed {
			return attempt.Number, nil
		}
	}
	return 0, refuse("No node named %q has run in this execution. `baton show %s` lists those that have.", typed, id)
}

func (c *cli) writeTranscript(ctx context.Context, w io.Writer, id string, a service.AttemptDetail) error {
	fmt.Fprintf(w, "%s, visit %d, attempt %d: %s\n", a.Node, a.Visit, a.Attempt.Attempt, outcome(a.Attempt))
	writeQuoted(w, "Prompt", a.Prompt)
	fmt.Fprintln(w, "\nTranscript:")
	text := transcriptWriter{w: w}
	_, err := c.readTranscript(ctx, id, a.Number, 0, text.write)
	text.endLine()
	if a.Error != nil {
		writeQuoted(w, "Error", *a.Error)
	}
	return err
}

// readTranscript passes on an attempt's events from an offset, and returns where they end.
func (c *cli) readTranscript(ctx context.Context, id string, attempt int, offset int64, each func(agent.Event)) (int64, error) {
	for {
		page, err := c.svc.Transcript(ctx, service.TranscriptRequest{Execution: id, Attempt: attempt, After: &offset})
		if err != nil || page.End <= offset {
			return offset, err
		}
		for _, event := range page.Events {
			each(event)
		}
		offset = page.End
	}
}

// transcriptWriter writes events as they arrive, behind a margin that sets them off from Baton's own words.
type transcriptWriter struct {
	w       io.Writer
	kind    agent.EventKind // of the last event
	midLine bool
}

func (t *transcriptWriter) write(event agent.Event) {
	text, continues := event.Text, event.Kind == t.kind
	switch event.Kind {
	case agent.Reasoning:
		text = when(!continues, "(thinking) ") + text
	case agent.ToolCall:
		text = fmt.Sprintf("→ %s %s\n", event.Tool, brief(text))
	case agent.ToolResult:
		text = fmt.Sprintf("← %s%s\n", when(event.Failed, "failed: "), brief(text))
	case agent.Notice:
		text = fmt.Sprintf("(%s)\n", text)
	}
	if !continues {
		t.endLine()
	}
	t.kind = event.Kind
	for line := range strings.Lines(text) {
		fmt.Fprint(t.w, when(!t.midLine, margin)+line)
		t.midLine = !strings.HasSuffix(line, "\n")
	}
}

func (t *transcriptWriter) endLine() {
	if t.midLine {
		fmt.Fprintln(t.w)
		t.midLine = false
	}
}
