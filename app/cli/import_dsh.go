package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"baton/backend/compat/dshworkflow"
	"baton/backend/service"
	"baton/backend/workspace"
)

func (c *cli) importDsh(ctx context.Context, survey *service.ImportSurvey, folders, models []string) error {
	request := service.ImportRequest{Path: survey.Path}
	for kind, pairs := range map[string][]string{dshworkflow.AboutFolder: folders, dshworkflow.AboutModel: models} {
		for _, pair := range pairs {
			old, answer, ok := strings.Cut(pair, "=")
			if !ok {
				return refuse("--%s takes OLD=NEW, and %q has no `=`.", kind, pair)
			}
			request.Answers = append(request.Answers, service.ImportQuestion{Kind: kind, Value: old, Answer: answer})
		}
	}
	if c.asks() {
		if err := c.askAboutImport(ctx, survey.Questions, &request); err != nil {
			return err
		}
	}
	report, err := c.svc.ImportDsh(ctx, request, c.importProgress())
	if err != nil {
		return err
	}
	summarized := struct {
		*service.WorkflowSummary // as for any other workflow file
		service.ImportReport
	}{report.Workflow, report}
	summarized.Workflow = nil
	return c.print(summarized, func(w io.Writer) { writeImport(w, report) })
}

// askAboutImport asks what neither a flag nor an earlier answer has settled.
func (c *cli) askAboutImport(ctx context.Context, questions []service.ImportQuestion, request *service.ImportRequest) error {
	var keys keyboard
	for i := 0; i < len(questions); i++ {
		question, known := questions[i], dshworkflow.Choices{}
		for _, given := range request.Answers {
			known[dshworkflow.About(given.Kind, given.Value)] = given.Answer
		}
		prompt := "The model %s is retired. Which is to be used in its place? (Enter for the agent's own) "
		_, settled := known[dshworkflow.About(question.Kind, question.Value)]
		if question.Kind == dshworkflow.AboutFolder {
			_, open := known.Folder(question.Value)
			prompt, settled = "%s is another system's folder. Where is it on this machine? (Enter for nowhere) ", open == nil
		}
		if settled {
			continue
		}
		fmt.Fprintf(c.stderr, prompt, question.Value)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case line, typed := <-keys.lines():
			if question.Answer = strings.Trim(strings.TrimSpace(line), `"'`); !typed {
				fmt.Fprintln(c.stderr)
				return nil
			}
		}
		if _, err := workspace.Resolve(question.Answer); err != nil && question.Kind == dshworkflow.AboutFolder && question.Answer != "" {
			c.note("Not taken: %v.", err)
			i--
			continue
		}
		request.Answers = append(request.Answers, question)
	}
	return nil
}

// importProgress says nothing of an import that is over within half a second.
func (c *cli) importProgress() func(service.ImportProgress) {
	period, redraws := 5*time.Second, isTerminal(os.Stderr)
	if redraws {
		period = 100 * time.Millisecond
	}
	next, shown := time.Now().Add(time.Second/2), false
	return func(p service.ImportProgress) {
		last := p.Done == p.Total
		if time.Now().Before(next) && (!last || !shown) {
			return
		}
		next, shown = time.Now().Add(period), true
		// Straight to the file, as display drops carriage returns.
		fmt.Fprintf(os.Stderr, "%sRead %d of %d files.%s", when(redraws, "\r"), p.Done, p.Total, when(last || !redraws, "\n"))
	}
}

func writeImport(w io.Writer, report service.ImportReport) {
	if saved := report.Workflow; saved != nil {
		fmt.Fprintln(w, savedLine(*saved))
	} else {
		added, before := report.Added, report.Unchanged
		fmt.Fprintf(w, "Read %s.\n\n", report.Path)
		writeTable(w, [][]any{
			{"Workflows", added.Workflows, before.Workflows},
			{"Versions", added.Versions, before.Versions},
			{"Templates", added.Templates, before.Templates},
			{"Presets", added.Presets, before.Presets},
			{"Executions", added.Executions, before.Executions},
		}, "KIND ADDED UNCHANGED", func(row []any) []any { return row })
	}
	writeRemarks(w, "Not imported", report.Failed)
	writeRemarks(w, "Imported with a difference", report.Notes)
	if len(report.Questions) > 0 {
		fmt.Fprint(w, "\nLeft open; import again with these flags to settle them:\n")
	}
	for _, question := range report.Questions {
		meanwhile := "is retired, so the agent's own model is used"
		if question.Kind == dshworkflow.AboutFolder {
			meanwhile = "is another system's, so no folder is named"
		}
		fmt.Fprintf(w, "  --%s OLD=NEW  %s %s\n", question.Kind, brief(question.Value), meanwhile)
	}
}

func writeRemarks(w io.Writer, heading string, remarks []service.ImportRemark) {
	for i, remark := range remarks {
		if i == 0 {
			fmt.Fprintf(w, "\n%s:\n", heading)
		}
		if i == 0 || remark.File != remarks[i-1].File {
			fmt.Fprintf(w, "  %s\n", brief(remark.File))
		}
		fmt.Fprintf(w, "    %s%s\n", when(remark.Node != "", remark.Node+": "), strings.ReplaceAll(remark.Message, "\n", "\n    "))
	}
}
