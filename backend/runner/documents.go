package runner

import (
	"fmt"

	"baton/backend/projectdocs"
	"baton/backend/prompt"
)

// preamble returns the project's documents as they are now, once they are on the attempt's record.
// They come from the working directory and never from a node's copy, which holds its own unmerged edits.
func (a *attempt) preamble() (string, error) {
	if a.execution.Rehearsal {
		return "", nil
	}
	set, err := a.driver.documentsIn(a.execution.Dir)
	if err != nil {
		return "", err
	}
	if set.Source == projectdocs.None {
		a.missDocuments()
		return "", nil
	}
	for _, remark := range set.Remarks {
		a.warnOnce(remark.Message)
	}
	for _, d := range set.Shortfalls() {
		a.warnOnce(fmt.Sprintf("The project document %q %s.", d.Path, d.Verdict()))
	}
	text := prompt.Preamble(set)
	needed, err := a.driver.Store.AddPreamble(a.ctx, a.execution, a.Number, a.Path, a.Continued, text)
	if err != nil || !needed {
		return "", err
	}
	return text, nil
}

func (r *Runner) documentsIn(dir string) (projectdocs.Set, error) {
	if !projectdocs.Present(dir) {
		return projectdocs.Set{Source: projectdocs.None}, nil
	}
	budgets, err := r.DocumentBudgets()
	if err != nil {
		return projectdocs.Set{}, err
	}
	set, _, err := projectdocs.Load(dir, budgets)
	return set, err
}

// missDocuments says so if the project has documents which a branch's worktree lacks.
func (a *attempt) missDocuments() {
	if a.execution.Branch == nil || !a.driver.first("missing documents") {
		return
	}
	if set, err := a.driver.documentsIn(a.execution.Project); err == nil && set.Source != projectdocs.None {
		a.warn("Agents on this branch are given no project documents, as its worktree has none. Commit .trellis before you start a branch.")
	}
}

// warnOnce puts a notice in every attempt's transcript, but on the record of only the first.
func (a *attempt) warnOnce(text string) {
	if a.driver.first(text) {
		a.warn(text)
	} else {
		a.notice(text)
	}
}
