package dshworkflow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"baton/backend/workflow"
)

// route settles how a node picks its edges, and the conditions and routes on them.
func (t *translator) route(v *vertex) {
	mode := workflow.Routing(keyword(v.RoutingMode))
	conditional, keyed, lost := false, false, false
	for _, l := range v.out {
		keyed = keyed || l.key() != ""
		if written := l.condition(); written != "" {
			var ok bool
			if l.when, ok = t.condition(v, written); !ok {
				t.notes.add(badCondition, v.id, written)
			}
			conditional, lost = conditional || ok, lost || !ok
		}
	}
	switch {
	case len(v.out) == 0:
	case lost, mode == workflow.RouteHuman, mode == workflow.RouteAgent && keyed && v.kind != Agent:
		v.routing = workflow.RouteHuman
	case mode == workflow.RouteAgent && keyed, mode == workflow.RouteCondition && conditional:
		v.routing = mode
	case mode == workflow.RouteAgent, mode == workflow.RouteCondition:
		t.notes.add(nothingToPick, v.id, string(mode))
	}
	if v.routing == workflow.RouteCondition {
		defaultsLast(v.out)
	}
}

// defaultsLast moves the edges with no condition behind the others, since the first that holds is taken.
func defaultsLast(out []*link) {
	var conditional, defaults []link
	for _, l := range out {
		if l.when != "" {
			conditional = append(conditional, *l)
		} else {
			defaults = append(defaults, *l)
		}
	}
	for i, l := range append(conditional, defaults...) {
		*out[i] = l
	}
}

func (l *link) key() string { return strings.TrimSpace(l.RoutingKey) }

func (l *link) condition() string {
	return strings.TrimSpace(cmp.Or(l.Condition, &Condition{}).Expression)
}

func (t *translator) edge(l *link) mapping {
	m := newMapping()
	m.put("from", text(l.from.id))
	m.put("to", text(l.to.id))
	m.text("when", l.when)
	if routing := l.from.routing; routing == workflow.RouteAgent || routing == workflow.RouteHuman {
		m.text("route", l.key())
	} else if l.key() != "" {
		t.notes.add(routeIgnored, l.from.id, l.key())
	}
	if l.rounds > 0 {
		m.put("max_iterations", whole(l.rounds))
	}
	t.gate(m, l.from, l.Review)
	if l.unwanted() {
		m.put("artifacts", list(nil))
	} else if l.DataFlow != nil {
		t.dataFlow(m, l)
	}
	if l.Transform.Enabled {
		m.text("instruction", l.Transform.Instruction)
	}
	return m
}

// unwanted reports whether the target's input contract shuts out what the source gives.
func (l *link) unwanted() bool {
	in := l.to.InputContract
	if l.to.kind != Agent {
		return false
	}
	if keyword(in.SourceMode) == "selected" && !slices.Contains(in.SelectedSourceNodeIDs, l.from.ID) {
		return true
	}
	accepts := func(kind string) bool { return keyword(kind) == string(l.from.format()) }
	return len(in.AcceptedTypes) > 0 && l.from.works() && !l.from.Disabled && !slices.ContainsFunc(in.AcceptedTypes, accepts)
}

// dataFlow narrows an edge only if Baton knows every name in it, as otherwise what was meant would not cross.
func (t *translator) dataFlow(m mapping, l *link) {
	var unknown []string
	artifact := func(name string) string {
		switch field, isField := t.names.Fields[name]; {
		case l.from.kind == Start && isField:
			return field
		case name == "main", name == workflow.OutputName, name == l.from.ID:
			return workflow.OutputName
		case name == workflow.FilesName && l.from.kind == Agent:
			return name
		case !slices.Contains(unknown, name):
			unknown = append(unknown, name)
		}
		return ""
	}
	var crossing []string
	for _, key := range l.DataFlow.ArtifactKeys {
		crossing = append(crossing, artifact(key))
	}
	bindings, inputs := newMapping(), slices.Sorted(maps.Keys(l.DataFlow.InputMapping))
	names := allowedIDs(inputs, "input", "")
	for _, input := range inputs {
		bindings.text(names[input], artifact(l.DataFlow.InputMapping[input]))
	}
	if len(unknown) > 0 {
		t.notes.add(noSuchArtifact, l.from.id, strings.Join(unknown, ", "))
		return
	}
	m.list("artifacts", crossing)
	m.nest("mapping", bindings)
}
