// Package contract owns the judgement of whether an agent's work counts: it reads the reply and
// the files that the node asks for, and turns them into a result. It fails closed: whatever is
// missing, stale or open to two readings breaks the contract.
package contract

import (
	"slices"
	"strings"

	"baton/backend/workflow"
)

// Work is what an agent left behind.
type Work struct {
	Reply   string
	Dir     string
	Written func(path string) bool // whether this visit wrote a path that Files lists
	Changed bool                   // whether it changed any file that it may write
	Tracked []Tracked              // the defects of earlier visits
}

// Broken is a contract that was not met.
type Broken struct { //nolint:errname // reads as contract.Broken
	Problems []string // each a sentence that says what to do
}

func (b *Broken) Error() string {
	if len(b.Problems) == 1 {
		return b.Problems[0]
	}
	return "- " + strings.Join(b.Problems, "\n- ")
}

// Check returns the result of an agent's work, or a *Broken with everything that is wrong with it.
// It touches the disk only if the contract names files.
func Check(node *workflow.Node, work Work) (workflow.Result, error) {
	result, problems := readReply(node, work.Reply, true)
	for _, path := range Files(node) {
		problems = append(problems, checkFile(&node.Contract, work, path, &result)...)
	}
	if node.Contract.Changes && !work.Changed {
		problems = append(problems, "No file that this step may write has changed. Make the change in the working directory.")
	}
	return conclude(result, problems)
}

// CheckOutput is Check for an output that a person wrote. It looks at no files, and needs no route.
func CheckOutput(node *workflow.Node, text string) (workflow.Result, error) {
	return conclude(readReply(node, text, false))
}

// Files lists every path that the node's contract names, once each.
func Files(node *workflow.Node) []string {
	var files []string
	for _, named := range [][]string{node.Contract.Files, {node.Contract.Defects, node.Contract.Verdict}} {
		for _, path := range named {
			if path != "" && !slices.Contains(files, path) {
				files = append(files, path)
			}
		}
	}
	return files
}

// Format returns the kind of the node's output. A schema makes it JSON.
func Format(node *workflow.Node) workflow.Kind {
	switch {
	case node.Contract.Schema != nil:
		return workflow.KindJSON
	case node.Format == "":
		return workflow.KindMarkdown
	}
	return node.Format
}

func conclude(result workflow.Result, problems []string) (workflow.Result, error) {
	if len(problems) > 0 {
		return workflow.Result{}, &Broken{problems}
	}
	return result, nil
}

func readReply(node *workflow.Node, reply string, needsRoute bool) (workflow.Result, []string) {
	output := workflow.Artifact{Name: workflow.OutputName, Kind: Format(node), Text: strings.TrimPrefix(reply, "\uFEFF")}
	routes := Routes(node)
	var named, problems []string
	if len(routes) > 0 {
		output.Text, named = cutRoutes(output.Text)
	}
	if output.Kind == workflow.KindJSON {
		var value any
		output.Text, value, problems = readJSON(&node.Contract, output.Text)
		if len(named) == 0 {
			named = routeField(value)
		}
	} else {
		problems = missingSections(node.Contract.Sections, output.Text)
	}
	result := workflow.Result{Artifacts: []workflow.Artifact{output}}
	if len(routes) > 0 && (needsRoute || len(named) > 0) {
		var err error
		if result.Route, err = pickRoute(named, routes); err != nil {
			problems = append(problems, err.Error())
		}
	}
	return result, problems
}
