package engine

import (
	"fmt"
	"slices"

	"baton/backend/workflow"
)

// visit is one time round for a node.
type visit struct {
	node    *node
	def     *workflow.Node // the node's, with its player, placeholders and command filled in; disabled by only_if
	number  int
	inputs  []workflow.Input
	result  *workflow.Result
	dropped bool      // a rejection or a new round has taken its place
	reviews []*review // the open ones that hold it up

	accepted bool   // its gate, if it has one, has been passed
	excused  bool   // its check failed, and a person let it go on
	route    string // picked by a person
	nowhere  bool   // a person let it end without taking an edge
	gaveUp   bool   // it failed, and on_failure skips it
	spare    *Inheritance

	work   *work   // agents and checks
	fanOut *fanOut // maps
	inner  *frame  // subworkflows
}

// history is what a path keeps from one visit to the next.
type history struct {
	visits   int
	versions map[string]int
	output   *workflow.Artifact // the latest
	defects  *workflow.Artifact // the latest that it tracked
	changed  *workflow.Artifact // in the working directory, by all its attempts
	spans    []Span             // of those attempts
	feedback []string
	told     int    // how much of the feedback its last visit had
	session  string // set by a rejection that leaves its inputs as they were
	command  string // given by a person, for a check that had none
	timeouts int    // rejections by a time-out
}

func (s *State) past(path string) *history {
	h := s.history[path]
	if h == nil {
		h = &history{versions: map[string]int{}}
		s.history[path] = h
	}
	return h
}

func (s *State) begin(n *node) {
	h := s.past(n.path)
	h.visits++
	v := &visit{node: n, def: s.cast.Staff(n.def), number: h.visits, inputs: n.gather()}
	n.visit, n.insisted = v, false
	if err := s.prepare(v); err != nil {
		s.fail(n, fmt.Sprintf("%s cannot start: %v.", n.path, err))
		return
	}
	s.claim(v)
	switch kind := n.def.Type; {
	case kind == workflow.Start:
		s.beginStart(v)
	case v.passesThrough():
		s.passThrough(v)
	case kind == workflow.Map:
		s.beginMap(v)
	case kind == workflow.Subworkflow:
		s.beginSubworkflow(v)
	case v.spare != nil:
		s.inherit(v)
	case kind == workflow.HumanTask:
		n.markFresh()
		s.openTask(v)
	case n.def.RunFrom != nil:
		n.markFresh()
		s.beginCommand(v)
	default:
		n.markFresh()
		s.beginWork(v)
	}
}

// passesThrough reports whether what crosses the node's edges is its inputs, not a result of its own.
func (v *visit) passesThrough() bool {
	def := v.def
	return def.Disabled || def.Type == workflow.End || def.Type == workflow.Start && v.node.frame.owner != nil
}

// passThrough completes End, or a disabled node as though it had found nothing wrong.
func (s *State) passThrough(v *visit) {
	def := v.def
	v.result = &workflow.Result{}
	if def.Disabled || v.node.frame.owner != nil {
		v.result = v.joined()
	}
	if def.Disabled {
		v.accepted = true
		if def.Type == workflow.Check {
			v.result.Exit = &workflow.Exit{}
		}
		if def.Type == workflow.Agent {
			v.result.Verdict, v.result.Defects, v.result.Route = workflow.VerdictAccepted, nil, forwardRoute(def)
		}
	}
	s.advance(v)
}

func forwardRoute(def *workflow.Node) string {
	for _, e := range def.Out {
		if e.Route != "" && e.Closes == nil {
			return e.Route
		}
	}
	return ""
}

// record gives the next version to each of a result's artifacts that has none.
func (s *State) record(path string, result workflow.Result, author Author) *workflow.Result {
	h := s.past(path)
	result.Artifacts = slices.Clone(result.Artifacts)
	for i := range result.Artifacts {
		artifact := &result.Artifacts[i]
		if artifact.Version == 0 {
			h.versions[artifact.Name]++
			artifact.Version = h.versions[artifact.Name]
			s.emit(ArtifactAdded{path, *artifact, author})
		}
		switch artifact.Name {
		case workflow.OutputName:
			h.output = artifact
		case workflow.DefectsName:
			h.defects = artifact
		}
	}
	return &result
}

// produce gives a visit its result and takes it on from there.
func (s *State) produce(v *visit, result workflow.Result, author Author) {
	v.result = s.record(v.node.path, result, author)
	s.advance(v)
}

// advance takes a visit that has its result through its gate and its routing, as far as it can go
// without a person.
func (s *State) advance(v *visit) {
	n := v.node
	if v.failedCheck() && n.def.OnFailure == workflow.FailureWaits {
		s.openFailedCheck(v)
		return
	}
	if n.def.Review != nil && !v.accepted {
		s.openOutputGate(v)
		return
	}
	if n == s.root.node(s.flow.Start) {
		n.frame.inputs = valuesOf(v.result.Artifacts)
	}
	if n.item != nil || len(n.def.Out) == 0 {
		s.settle(n, Completed)
		return
	}
	s.route(v)
}

// drop abandons a visit and everything under way inside it.
func (s *State) drop(v *visit) {
	v.dropped = true
	for _, r := range slices.Clone(v.reviews) {
		s.close(r, ReviewWithdrawn)
	}
	if v.work != nil {
		s.dropWork(v)
	}
	if v.inner != nil {
		s.withdrawGates(v.inner)
	}
	for _, n := range v.members() {
		if n.visit != nil {
			s.drop(n.visit)
		}
		if n.status != Pending {
			s.move(n, Pending)
		}
	}
}

// members are the nodes directly inside a map's or a subworkflow's visit.
func (v *visit) members() []*node {
	if v.fanOut != nil {
		return v.fanOut.items
	}
	if v.inner == nil {
		return nil
	}
	members := make([]*node, len(v.inner.nodes))
	for i := range members {
		members[i] = &v.inner.nodes[i]
	}
	return members
}

func (v *visit) walk(fn func(*node)) {
	for _, n := range v.members() {
		n.walk(fn)
	}
}

func (s *State) request() string { return s.root.node(s.flow.Start).visit.result.Output().Text }

// scope is what an expression at this visit can read.
func (s *State) scope(v *visit) workflow.Scope {
	f := v.node.frame
	round, _ := v.node.round()
	return workflow.Scope{Result: v.result, Round: round, Request: s.request(), Inputs: f.inputs, Node: v.node.resultOf}
}

// resultOf is an earlier node's result as this node sees it: with any edit made on the way here.
func (n *node) resultOf(id string) *workflow.Result {
	f := n.frame
	def := f.flow.Node(id)
	if def == nil || f.node(def).visit == nil {
		return nil
	}
	for n.item != nil {
		n = n.item.owner.node
	}
	for _, e := range def.Out {
		if edited := f.edge(e).edited; edited != nil && e.Closes == nil && f.node(e.To).andAfter()[n] {
			return edited
		}
	}
	return f.node(def).visit.result
}
