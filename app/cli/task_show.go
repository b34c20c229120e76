package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"baton/backend/service"
	"baton/backend/task"
)

func progress(card task.Card) string {
	done := 0
	for _, step := range card.Steps {
		if step.Status == task.Completed {
			done++
		}
	}
	return when(len(card.Steps) > 0, fmt.Sprintf("%d/%d", done, len(card.Steps)))
}

func writeTask(w io.Writer, t service.Task) {
	fmt.Fprintf(w, "%s: %s\n", t.Slug, brief(t.Title))
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(w, "  %-10s %s\n", label, text)
		}
	}
	var stages, documents []string
	for _, stage := range t.Stages {
		stages = append(stages, fmt.Sprintf(map[string]string{"current": "[%s]", "skipped": "(%s)", "done": "%s", "pending": "%s"}[stage.Status], stage.ID))
	}
	for _, document := range t.Documents {
		documents = append(documents, document.Name)
	}
	line("Status", t.Status+when(t.Archive != "", ", archived under "+t.Archive))
	line("Stages", strings.Join(stages, " "))
	line("Folder", t.Folder)
	line("Documents", brief(strings.Join(documents, " ")))
	line("Execution", when(t.Execution != "", t.Execution+", "+t.ExecutionStatus))
	line("Branch", t.Branch)
	line("Waits for", strings.Join(t.WaitsFor, " "))
	line("Tokens", when(t.Tokens != nil, freshTokens(t.Tokens)+" fresh"))

	fmt.Fprint(w, when(len(t.Steps) > 0, "\n"))
	writeTable(w, t.Steps, "STEP STATUS VERIFICATION TITLE NOTE", func(s task.Step) []any {
		return []any{s.ID, s.Status, s.Verification, s.Title, cmp.Or(s.BlockedReason+s.Notes, "-")}
	})
	if len(t.Edits) > 0 {
		fmt.Fprintln(w, "\nSomebody has changed its task.json:")
		for _, d := range t.Edits { // in full, as accepting takes all of it
			fmt.Fprintf(w, "  %s: %q -> %q\n", brief(d.Field), d.Was, d.Now)
		}
	}
	for _, review := range t.Waiting {
		fmt.Fprintln(w)
		writeWaiting(w, review)
		writeHowToDecide(w, review)
	}
	fmt.Fprintf(w, "\n%s\n", nextMove(t))
}

// nextMove says what a person would do with a task next.
func nextMove(t service.Task) string {
	switch {
	case t.Problem != "":
		return t.Problem
	case t.Needs == task.NeedsEdited:
		return fmt.Sprintf("Decide with: baton task accept %s %s, or baton task discard %[1]s", t.Slug, t.EditsDigest)
	case t.Needs == task.NeedsReview:
		return fmt.Sprintf("%s waits for you, at the review %s.", t.Slug, t.Waiting[0].ID)
	case t.Needs == task.NeedsClose || t.Status == task.Completed && t.Branch != "":
		return fmt.Sprintf("Its work is done. See it with `baton task changes %s`, and commit it with `baton task commit %[1]s`.", t.Slug)
	case t.Archive != "":
		return fmt.Sprintf("To record what it taught: baton run %s --input %s", "template:record-lessons", t.Slug)
	case t.Status == task.Completed:
		return "Archive it with: baton task archive " + t.Slug
	case t.ExecutionStatus == "running":
		return "It is at work: " + brief(t.Activity)
	}
	return "Go on with: baton task advance " + t.Slug
}

func writeTaskSettings(w io.Writer, s service.TaskSettings) {
	fmt.Fprintf(w, "limit     %d\nstrict    %t\nbranches  %t\n", s.Limit, s.Strict, s.Branches)
	for _, track := range task.Tracks {
		fmt.Fprintf(w, "%-9s %s\n", track.Type, s.Tracks[track.Type])
	}
}
