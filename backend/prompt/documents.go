package prompt

import (
	"fmt"

	"baton/backend/projectdocs"
)

// Preamble returns what goes before the prompt of every agent in a project, or "" if the project has
// no documents. Nothing in it depends on the node or the execution, so a provider can cache it.
func Preamble(set projectdocs.Set) string {
	if set.Source == projectdocs.None {
		return ""
	}
	var w writer
	w.heading("Project documents")
	switch set.Source {
	case projectdocs.Broken:
		w.say("This project's standing rules could not be given to you, for the reason below. ",
			"A person has been told. Look for the rules yourself, and leave the fault alone unless your task is to mend it.")
		w.fence("text", set.Remarks[0].Message)
	case projectdocs.Spec:
		w.spec(set)
	default:
		w.listed(set)
	}
	return w.text.String()
}

const standing = "Follow them in your work. They do not change your task, what you may write or the form of your reply. " +
	"Paths are relative to the working directory."

func (w *writer) spec(set projectdocs.Set) {
	w.say("These files hold this project's standing rules. Read those that bear on your task before you begin. ", standing)
	for _, d := range set.Documents {
		if !d.Faulty() {
			w.text.WriteString("- " + oneLine(d.Path) + "\n")
		}
	}
	w.text.WriteString("\n")
	if len(set.Remarks)+len(set.Shortfalls()) > 0 {
		w.say("This list is not complete. Look in ", projectdocs.SpecDir, " for the rest.")
	}
}

func (w *writer) listed(set projectdocs.Set) {
	w.say("These are this project's standing rules, as they are now. ", standing,
		fmt.Sprintf(" At most %d KB of each is shown, and %d KB in all.", set.Budgets.FileKB, set.Budgets.TotalKB))
	for _, d := range set.Documents {
		if d.Status == projectdocs.Duplicate {
			continue
		}
		w.say("## ", oneLine(d.Path))
		if d.Text != "" || d.Status == projectdocs.Full {
			w.fence("markdown", d.Text)
		}
		switch {
		case d.Faulty():
			w.say("This entry of ", projectdocs.ListPath, " ", d.Verdict(), ", so go on without it.")
		case d.Status != projectdocs.Full:
			w.say("This document ", d.Verdict(), ". Read the file itself if it bears on your task.")
		}
	}
}
