package workflow

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var edgeKeys = []string{"from", "to", "when", "route", "review", "artifacts", "mapping", "instruction", "max_iterations"}

// readEdges keeps the edges that join two nodes.
func (r *reader) readEdges(f field) {
	if f.value.Kind != yaml.SequenceNode {
		if !isBlank(f.value) {
			r.refuse(f, "a list of edges, such as `- {from: start, to: end}`")
		}
		return
	}
	w := r.flow
	w.Edges = make([]*Edge, 0, len(f.value.Content))
	for i, item := range items(f) {
		if e := r.readEdge(item); e != nil {
			e.Index, e.Item = len(w.Edges), i
			w.Edges, e.From.Out, e.To.In = append(w.Edges, e), append(e.From.Out, e), append(e.To.In, e)
		}
		r.node = ""
	}
}

func (r *reader) readEdge(item field) *Edge {
	if item.value.Kind != yaml.MappingNode {
		r.report(badValue.at(item.line, "edges", "a list with "+describe(item.value)+" in it", "a list of edges, such as `- {from: start, to: end}`"))
		return nil
	}
	e := &Edge{Line: item.line}
	if e.From = r.endpoint(item, "from"); e.From != nil {
		r.node = e.From.ID
	}
	e.To = r.endpoint(item, "to")
	for f := range r.fields(item, "an edge", edgeKeys) {
		switch f.key {
		case "when":
			e.When = r.expression(f)
		case "route":
			e.Route = r.filled(f, "the name by which this edge is picked")
		case "review":
			e.Review = r.readReview(f)
		case "artifacts":
			e.Artifacts = r.texts(f, "a list of artifact names")
		case "mapping":
			for entry := range r.entries(f) {
				r.checkID(entry, "an input's name")
				e.Mapping = append(e.Mapping, Binding{entry.key, r.filled(entry, "the name of an artifact, such as output")})
			}
		case "instruction":
			e.Instruction = r.text(f)
		case "max_iterations":
			e.MaxIterations = whole(r, f, 1, maxCount)
		}
	}
	switch {
	case e.From == nil || e.To == nil:
		r.broken = true
	case e.To.Type == Start:
		r.report(intoStart.at(e.Line, e.To.ID))
	case e.From.Type == End:
		r.report(outOfEnd.at(e.Line, e.From.ID))
	default:
		return e
	}
	return nil
}

func (r *reader) endpoint(edge field, key string) *Node {
	f, ok := lookup(edge.value, key)
	if !ok {
		r.report(missingKey.at(edge.line, key, "the id of a node"))
		return nil
	}
	id := r.filled(f, "the id of a node")
	n := r.flow.Node(id)
	if n == nil && id != "" {
		r.reportUnknownNode(f.line, "`"+key+"`", id)
	}
	return n
}

// checkRoutes refuses a route that nothing would pick, and a picker with nothing to pick.
func (r *reader) checkRoutes(n *Node) {
	routed := func(e *Edge) bool { return e.Route != "" }
	if n.Routing == RouteAgent && n.Type == Agent && !r.broken && !slices.ContainsFunc(n.Out, routed) {
		r.reportOn(n.ID, noRoutes.at(n.Line, n.ID))
	}
	for _, e := range n.Out {
		if routed(e) && n.Type != "" && n.Routing != RouteAgent && n.Routing != RouteHuman {
			r.reportOn(n.ID, routeUnused.at(e.Line, e.Route, n.ID, n.Routing))
		}
	}
}

// checkCargo refuses an edge that names an artifact which its source never has, as nothing would cross.
func (r *reader) checkCargo(n *Node) {
	if n.Disabled || n.Type == Subworkflow || n.Type == "" {
		return // what these offer depends on other nodes
	}
	for _, e := range n.Out {
		names := slices.Clone(e.Artifacts)
		for _, binding := range e.Mapping {
			names = append(names, binding.Artifact)
		}
		for _, name := range names {
			if offered := r.offeredBy(n); name != "" && name != n.ID && !slices.Contains(offered, name) {
				r.reportOn(n.ID, unknownArtifact.at(e.Line, n.ID, name, DidYouMean(name, offered), strings.Join(offered, ", ")))
			}
		}
	}
}

func (r *reader) offeredBy(n *Node) []string {
	offered := []string{OutputName}
	if n.Type == Agent || n.Type == Check || n.Type == Map {
		offered = append(offered, FilesName)
	}
	if n.Contract.TrackDefects {
		offered = append(offered, DefectsName)
	}
	if n.Type == Start {
		for _, input := range r.flow.Inputs {
			offered = append(offered, input.Name)
		}
	}
	return offered
}

// checkHandover refuses a subworkflow with a required input that no edge can bring.
func (r *reader) checkHandover(n *Node) {
	if n.Sub == nil || n.Disabled || r.broken {
		return
	}
	for _, input := range n.Sub.Inputs {
		brings := func(e *Edge) bool {
			passesOn := e.From.Type == Start || e.From.Disabled
			return passesOn || e.From.ID == input.Name || slices.ContainsFunc(e.Mapping, func(b Binding) bool { return b.Input == input.Name })
		}
		if input.Required && input.Default == nil && !slices.ContainsFunc(n.In, brings) {
			r.reportOn(n.ID, inputNotPassed.at(n.Line, n.Workflow, input.Name, n.ID))
		}
	}
}
