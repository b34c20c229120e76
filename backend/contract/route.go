package contract

import (
	"fmt"
	"slices"
	"strings"

	"baton/backend/workflow"
)

// RouteLabel opens the line on which an agent names its route.
const RouteLabel = "Route: "

// Routes lists the routes of which the node's agent must name one. It is empty if the agent does not route.
func Routes(node *workflow.Node) []string {
	if node.Routing != workflow.RouteAgent {
		return nil
	}
	return node.Routes()
}

// cutRoutes returns the routes that a reply names, and the reply as later nodes should see it. A
// route on the last line settles the matter and is cut off. Otherwise every route line counts, but
// none in code or a quotation, where a Route: line is more likely about something else.
func cutRoutes(reply string) (rest string, named []string) {
	before, last := cutLastLine(reply)
	if route, ok := routeOn(last); ok {
		if rest = strings.TrimRight(before, " \t\r\n"); rest == "" {
			rest = reply
		}
		return rest, []string{route}
	}
	for _, line := range parseMarkdown(reply).lines() {
		if route, ok := routeOn(line.text); ok {
			named = append(named, route)
		}
	}
	return reply, named
}

func routeOn(line string) (string, bool) {
	label, route, ok := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
	return route, ok && plain(label) == "route"
}

// routeField returns the route that a JSON output holds under route or result.route.
func routeField(value any) []string {
	object, _ := value.(map[string]any)
	result, _ := object["result"].(map[string]any)
	for _, holder := range []map[string]any{object, result} {
		if route, ok := holder["route"].(string); ok {
			return []string{route}
		}
	}
	return nil
}

func pickRoute(named, routes []string) (string, error) {
	refuse := func(why string) error {
		return fmt.Errorf("%s End it with a line `%sNAME`, where NAME is exactly one of: %s.", why, RouteLabel, strings.Join(routes, ", "))
	}
	picked := ""
	for _, name := range named {
		at := slices.Index(routes, strings.Trim(name, decoration+`"'.`))
		if at < 0 {
			at = slices.IndexFunc(routes, func(route string) bool { return bare(route) == bare(name) })
		}
		if at < 0 {
			return "", refuse(fmt.Sprintf("The reply names the route %s, which does not exist.", excerpt(name)))
		}
		if picked != "" && picked != routes[at] {
			return "", refuse("The reply names several routes.")
		}
		picked = routes[at]
	}
	if picked == "" {
		return "", refuse("The reply names no route.")
	}
	return picked, nil
}

func bare(route string) string { return strings.Trim(plain(route), `"'“”「」.。 `) }
