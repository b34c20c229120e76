package prompt

import (
	"strings"

	"baton/backend/contract"
	"baton/backend/workflow"
)

// deliverable says what package contract will check of the reply.
func (w *writer) deliverable(node *workflow.Node) {
	w.heading("What to deliver")
	if node.Output != "" {
		w.say(strings.TrimSpace(node.Output))
	}
	w.say("Your last message is this step's output, and all that later steps see of this conversation.")
	w.format(node)
}

// files says what the node may write, and what package contract will check of that.
func (w *writer) files(node *workflow.Node, redone bool) {
	if node.Access.ReadOnly || len(node.Access.Globs) > 0 || node.Contract.Changes || len(contract.Files(node)) > 0 {
		w.heading("Files")
	}
	w.access(node.Access)
	switch {
	case node.Contract.Changes && redone:
		w.say("This step has been done before, and its work may still be there. Change only what is now missing or wrong.")
	case node.Contract.Changes:
		w.say("This step must change at least one file.")
	}
	if files := contract.Files(node); len(files) > 0 {
		w.say("Write these files in the working directory, even if they exist already, and leave none empty: ", list(files), ".")
	}
	if path := node.Contract.Defects; path != "" {
		w.say("In `", path, "`, list every defect as a row of a Markdown table with the header `", contract.DefectHeader, "`. ",
			"Severity is P0, P1, P2 or P3, and only P3 does not block. Status is Open, or Fixed once you have seen that it is. ",
			"Keep a defect's ID from round to round, write | within a cell as \\|, and give no other table a severity column. ",
			"If there are no defects, write `", contract.NoDefects, "` on a line of its own.")
	}
	if path := node.Contract.Verdict; path != "" {
		w.say("The last line of `", path, "` must be exactly one of ", contract.VerdictLines, ".")
	}
}

func (w *writer) access(access workflow.Access) {
	if access.ReadOnly {
		w.say("Do not change any file.")
	}
	var clauses []string
	for i, glob := range access.Globs {
		glob, excluded := strings.CutPrefix(glob, "!")
		switch quoted := "`" + glob + "`"; {
		case excluded && i == 0:
			clauses = append(clauses, "any file, but not "+quoted)
		case excluded:
			clauses = append(clauses, "but not "+quoted)
		case i == 0:
			clauses = append(clauses, "only files that match: "+quoted)
		case strings.HasPrefix(access.Globs[i-1], "!"):
			clauses = append(clauses, "except for "+quoted)
		default:
			clauses = append(clauses, quoted)
		}
	}
	if len(clauses) > 0 {
		w.say("You may change ", strings.Join(clauses, ", "), ".")
	}
}

func (w *writer) format(node *workflow.Node) {
	format, sections := contract.Format(node), "It must have a section under each of these headings: "
	switch format {
	case workflow.KindJSON:
		w.say("Give it as exactly one JSON value, in a json code block.")
		sections = "It must be an object with these keys: "
	case workflow.KindText:
		w.say("Write it as plain text, without Markdown.")
	default:
		w.say("Write it in Markdown.")
	}
	if schema := node.Contract.Schema; schema != nil {
		w.say("It must match this JSON Schema:")
		w.fence("json", schema.JSON())
	}
	if len(node.Contract.Sections) > 0 {
		w.say(sections, list(node.Contract.Sections), ".")
	}
}

func (w *writer) route(node *workflow.Node) {
	routes := contract.Routes(node)
	if len(routes) == 0 {
		return
	}
	w.heading("Route")
	w.say("You choose where the work goes next. After the output, end your message with exactly one of these lines:")
	choices := make([]string, len(routes))
	for i, route := range routes {
		var targets []string
		for _, edge := range node.Out {
			switch {
			case edge.Route != route:
			case edge.Closes != nil:
				targets = append(targets, "back to "+oneLine(edge.To.Name))
			default:
				targets = append(targets, "on to "+oneLine(edge.To.Name))
			}
		}
		choices[i] = "- `" + contract.RouteLabel + route + "` sends it " + strings.Join(targets, " and ")
	}
	w.say(strings.Join(choices, "\n"))
}

func list(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }
