package builder

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// Brief asks an agent to change a workflow by writing operations in its reply. Every agent can do
// that, whereas DSH takes tools only from its host's configuration, which is the user's own.
func Brief(graph json.RawMessage, problems []Finding, catalogue []Entry, request string) string {
	var usable strings.Builder
	for _, entry := range catalogue {
		if entry.CannotRun == "" {
			fmt.Fprintf(&usable, "%s %s\n", entry.Use, entry.Description)
		}
	}
	return fmt.Sprintf(`You are changing a workflow in the editor of Baton, a program that runs workflows of AI agents. Do not do the work that the workflow describes, and change no file. You may read the project, for example to learn its test command.

# The format
%s%s
# Ready to use
%s
# How to answer
Write the changes as fenced code blocks marked ops, each a JSON list of operations. The editor applies each block as you finish it, so use a few, in order. Then say in a sentence or two, in the language of the request, what you changed. If the request is unclear or needs no change, say so and write no block.
%s
# The workflow now
%s
%s
# The request
%s
`, NodesGuide, EdgesGuide, &usable, OperationsGuide, graph, listProblems(problems), request)
}

// Correction tells an agent what is still wrong after its reply. The cause of a refused block may be nil.
func Correction(graph json.RawMessage, problems []Finding, refused error) string {
	var opening string
	if refused != nil {
		opening = fmt.Sprintf("A block was refused, and those after it were left out: %v\n", refused)
	}
	return fmt.Sprintf("%sThe workflow is now:\n%s\n%sMend this with further ops blocks.\n", opening, graph, listProblems(problems))
}

func listProblems(problems []Finding) string {
	var text strings.Builder
	for _, problem := range problems {
		fmt.Fprintf(&text, "Problem: %s\n", strings.TrimSpace(problem.Message+" "+problem.Source))
	}
	return text.String()
}

// No line of JSON begins with a fence, as a string cannot hold a line break.
var (
	wholeBlock = regexp.MustCompile("(?s)```(?:ops|json)[ \t\r]*\n(.*?)\n[ \t]*```")
	anyBlock   = regexp.MustCompile(wholeBlock.String() + "|```.*$")
)

// NextBlock finds the first finished block in a reply that may still be growing, and returns what follows it.
func NextBlock(reply string) (block, rest string, found bool) {
	at := wholeBlock.FindStringSubmatchIndex(reply)
	if at == nil {
		return "", reply, false
	}
	return reply[at[2]:at[3]], reply[at[1]:], true
}

// Prose is a reply without its blocks.
func Prose(reply string) string { return strings.TrimSpace(anyBlock.ReplaceAllString(reply, "")) }

// ReadOps takes a list of operations apart. It also accepts one alone, and a list inside a string.
func ReadOps(text []byte) ([]json.RawMessage, error) {
	var inner string
	if json.Unmarshal(text, &inner) == nil {
		text = []byte(inner)
	}
	var ops []json.RawMessage
	if trimmed := strings.TrimSpace(string(text)); trimmed == "" {
		return nil, nil
	} else if trimmed[0] == '{' {
		text = []byte("[" + trimmed + "]")
	}
	if err := json.Unmarshal(text, &ops); err != nil {
		return nil, fmt.Errorf(`the operations must be a JSON list, such as [{"op":"remove_node","node":"ID"}]: %w`, err)
	}
	return ops, nil
}
