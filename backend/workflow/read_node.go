package workflow

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"
)

var (
	nodeTypes = []NodeType{Agent, Check, HumanTask, Map, Subworkflow, Start, End}
	// eachTypes are those that a map can run.
	eachTypes = nodeTypes[:5]

	commonKeys = []string{"name", "type", "preset", "enabled", "only_if", "with", "review", "routing"}
)

// ownKeys are the keys that a type has beyond the common ones.
func ownKeys(kind NodeType) []string {
	switch kind {
	case Agent:
		return agentKeys
	case Check:
		return checkKeys
	case HumanTask:
		return taskKeys
	case Map:
		return mapKeys
	case Subworkflow:
		return subworkflowKeys
	}
	return nil
}

var (
	agentKeys = []string{
		"identity", "role", "input", "output", "agent", "model", "format", "contract",
		"access", "isolate", "timeout", "retries", "backoff", "on_failure", "budget", "commands",
	}
	checkKeys       = []string{"run", "run_from", "timeout", "access", "isolate", "on_failure"}
	taskKeys        = []string{"instructions", "actions", "timeout", "on_timeout"}
	mapKeys         = []string{"over", "each", "key", "after", "writes", "reads", "in_order", "concurrency"}
	subworkflowKeys = []string{"workflow"}
)

var requiredKeys = []struct {
	of          NodeType
	key, wanted string
}{
	{Check, "run", "the shell command that decides whether the check passes"},
	{Map, "over", "an expression that gives the list, such as output.items"},
	{Map, "each", "the node to run for every item"},
	{Subworkflow, "workflow", "a file beside this one, a saved workflow or template:ID"},
}

func (r *reader) readNodes(f field) {
	w := r.flow
	w.byID = make(map[string]*Node, len(f.value.Content)/2)
	for entry := range r.entries(f) {
		r.node = entry.key
		r.checkID(entry, "a node's id")
		n := &Node{ID: entry.key, Name: entry.key, Index: len(w.Nodes)}
		r.readNode(n, entry, 0)
		w.Nodes, w.byID[n.ID] = append(w.Nodes, n), n
	}
	r.node = ""
}

// readNode fills in a node, which is inside `depth` maps. One whose type is unknown gets no Type.
func (r *reader) readNode(n *Node, f field, depth int) {
	n.Line, n.Routing = r.lineOf(f), RouteStatic
	outer := r.borrowed
	defer func() { r.borrowed = outer }()
	settings, complete := r.settingsOf(f)
	at := indexOf(settings, "type")
	if at < 0 {
		if complete {
			r.report(missingKey.at(f.line, "type", oneOf(nodeTypes)))
		}
		return
	}
	allowed := nodeTypes
	if depth > 0 {
		allowed = eachTypes
	}
	r.borrowed = settings[at].origin
	kind := choice(r, settings[at].field, allowed...)
	if string(kind) != keyword(settings[at].value) {
		return
	}
	n.setType(kind)
	for _, s := range settings {
		r.borrowed = s.origin
		switch {
		case slices.Contains(commonKeys, s.key):
			r.readCommonKey(n, s.field, depth)
		case slices.Contains(ownKeys(n.Type), s.key):
			r.readOwnKey(n, s.field, depth)
		default:
			r.reportNodeKey(n, s.field)
			complete = false // it may be a required key, misspelt
		}
	}
	r.borrowed = outer
	if n.Type == Agent {
		r.completeAgent(n, f.line)
	}
	if n.Reads != nil && n.Writes == nil {
		r.report(missingKey.at(f.line, "writes", "an expression that gives the paths which an item writes, for `reads` to be compared with"))
	}
	if n.RunFrom != nil && n.Run != "" {
		r.report(conflict.at(f.line, "`run`", "`run_from`"))
	}
	for _, required := range requiredKeys {
		if complete && n.RunFrom == nil && required.of == n.Type && indexOf(settings, required.key) < 0 {
			r.report(missingKey.at(f.line, required.key, required.wanted))
		}
	}
}

func (n *Node) setType(kind NodeType) {
	switch n.Type = kind; kind {
	case Agent:
		n.Retries, n.Backoff, n.OnFailure, n.Budget = DefaultRetries, DefaultBackoff, FailureWaits, DefaultVisitBudget
	case Check:
		n.Timeout, n.OnFailure = DefaultCheckTimeout, FailureRoutes
	case HumanTask:
		n.Task.OnTimeout = TimeoutPauses
	case Map:
		n.Concurrency = DefaultConcurrency
	}
}

func (r *reader) reportNodeKey(n *Node, f field) {
	what := "a node of type " + string(n.Type)
	owners := slices.DeleteFunc(slices.Clone(nodeTypes), func(kind NodeType) bool { return !slices.Contains(ownKeys(kind), f.key) })
	if len(owners) > 0 {
		r.report(misplacedKey.at(f.line, f.key, what, oneOf(owners)))
		return
	}
	known := slices.Concat(ownKeys(n.Type), commonKeys)
	r.report(unknownKey.at(f.line, f.key, what, r.didYouMean(f.key, known), oneOf(known)))
}

func (r *reader) readCommonKey(n *Node, f field, depth int) {
	switch f.key {
	case "name":
		n.Name = cmp.Or(r.name(f), n.Name)
	case "enabled":
		// Start and End do nothing but pass things through as it is.
		n.Disabled = !r.flag(f, true) && n.Type != Start && n.Type != End
	case "only_if", "with":
		switch {
		case n.Type == Start || n.Type == End:
			r.report(conflict.at(f.line, "`"+f.key+"`", "`type: "+string(n.Type)+"`"))
		case f.key == "with":
			n.With = r.expression(f)
		default:
			n.OnlyIf = r.expression(f)
		}
	case "review":
		n.Review = r.readReview(f)
	case "routing":
		n.Routing = choice(r, f, routings...)
		if depth > 0 && n.Routing != RouteStatic {
			r.report(conflict.at(f.line, "`routing`", "being a map's `each`, which has no edges"))
		} else if n.Routing == RouteAgent && n.Type != Agent {
			r.report(conflict.at(f.line, "`routing: agent`", "`type: "+string(n.Type)+"`"))
		}
	}
}

func (r *reader) readOwnKey(n *Node, f field, depth int) {
	if n.Type == HumanTask && f.key != "instructions" {
		r.readGateKey(&n.Task, f)
		return
	}
	switch f.key {
	case "identity":
		n.Identity = r.text(f)
	case "role":
		n.Role = r.text(f)
	case "input":
		n.Input = r.text(f)
	case "output":
		n.Output = r.text(f)
	case "agent":
		n.Agent = r.text(f)
	case "model":
		n.Model = r.text(f)
	case "format":
		n.Format = choice(r, f, formats...)
	case "contract":
		n.Contract = r.readContract(f)
	case "access":
		n.Access = r.readAccess(f)
	case "isolate":
		n.Isolate = r.flag(f, false)
	case "timeout":
		n.Timeout = r.duration(f)
	case "retries":
		n.Retries = whole(r, f, 0, maxCount)
	case "backoff":
		n.Backoff = r.duration(f)
	case "on_failure":
		n.OnFailure = choice(r, f, failureModes[n.Type]...)
	case "budget":
		n.Budget, n.OwnBudget = whole[int64](r, f, 1, maxBudget), true
	case "run":
		n.Run = r.filled(f, "a shell command")
	case "run_from":
		n.RunFrom = r.expression(f)
	case "commands":
		n.Commands = r.expression(f)
	case "in_order":
		n.InOrder = r.flag(f, false)
	case "instructions":
		n.Instructions = r.text(f)
	case "over":
		n.Over = r.expression(f)
	case "key":
		n.Key = r.expression(f)
	case "after":
		n.After = r.expression(f)
	case "writes":
		n.Writes = r.expression(f)
	case "reads":
		n.Reads = r.expression(f)
	case "concurrency":
		n.Concurrency = whole(r, f, 1, maxCount)
	case "each":
		r.readEach(n, f, depth+1)
	case "workflow":
		if n.Workflow = r.filled(f, "a file, a saved workflow or template:ID"); n.Workflow != "" {
			n.Sub = r.readSubworkflow(f, n.Workflow)
			r.unfold(f, n.Sub)
		}
	}
}

func (r *reader) readEach(n *Node, f field, depth int) {
	if depth > MaxNesting {
		r.report(tooDeep(f.line, "Maps"))
		return
	}
	n.Each = &Node{ID: n.ID, Name: n.ID, Index: n.Index}
	r.readNode(n.Each, f, depth)
}

func (r *reader) readReview(f field) *Gate {
	gate := &Gate{OnTimeout: TimeoutPauses}
	if f.value.Kind == yaml.MappingNode {
		for setting := range r.fields(f, "a review", taskKeys[1:]) {
			r.readGateKey(gate, setting)
		}
		return gate
	}
	on, ok := parseBool(f.value.Value)
	if !ok {
		r.refuse(f, "true, false, or a mapping with actions, timeout and on_timeout")
	}
	if !on {
		return nil
	}
	return gate
}

func (r *reader) readGateKey(gate *Gate, f field) {
	switch f.key {
	case "timeout":
		gate.Timeout = r.duration(f)
	case "on_timeout":
		gate.OnTimeout = choice(r, f, timeoutModes...)
	case "actions":
		for _, item := range items(f) {
			gate.Actions = append(gate.Actions, choice(r, item, gateActions...))
		}
		if !slices.Contains(gate.Actions, Accept) && !slices.Contains(gate.Actions, Edit) {
			r.report(badValue.at(f.line, f.key, "without a way to go on", "a list with accept or edit in it"))
		}
	}
}
