package contract

import (
	"encoding/json"
	"strings"

	"baton/backend/workflow"
)

var filler = strings.Repeat("This is a placeholder from a rehearsal. No agent has done any work here.\n", 15)

// Placeholder returns a reply, and files by path, that meet the node's contract: the verdict
// accepts, there are no defects, and the route is the first that leads forward.
func Placeholder(node *workflow.Node) (reply string, files map[string]string) {
	reply = filler
	if Format(node) == workflow.KindJSON {
		text, _ := json.MarshalIndent(sampleFor(&node.Contract), "", "  ") // it is made of JSON's own types
		reply = string(text) + "\n"
	} else {
		for _, section := range node.Contract.Sections {
			reply += "\n## " + section + "\n\nA placeholder.\n"
		}
	}
	if routes := Routes(node); len(routes) > 0 {
		reply += "\n" + RouteLabel + forward(node, routes)
	}

	paths := Files(node)
	if len(paths) > 0 {
		files = make(map[string]string, len(paths))
	}
	for _, path := range paths {
		files[path] = filler
		if path == node.Contract.Defects {
			files[path] += "\n" + NoDefects + "\n"
		}
		if path == node.Contract.Verdict {
			files[path] += "\n" + acceptingLine + "\n"
		}
	}
	return reply, files
}

// forward returns the first route with no edge that closes a loop, or else the first of all.
func forward(node *workflow.Node, routes []string) string {
	back := map[string]bool{}
	for _, edge := range node.Out {
		back[edge.Route] = back[edge.Route] || edge.Closes != nil
	}
	for _, route := range routes {
		if !back[route] {
			return route
		}
	}
	return routes[0]
}
