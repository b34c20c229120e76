package dshevents

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"baton/backend/engine"
	"baton/backend/workflow"
)

type payload = map[string]any

// Narrator retells one execution. It is not safe for concurrent use.
type Narrator struct {
	execution string
	names     *Names
	beats     []Beat

	nodes   map[string]*node // by path
	live    map[int]running
	open    map[int]engine.Review
	held    map[*workflow.Edge]bool // chosen, but behind a gate or the end of a round
	paused  bool
	waiting bool
	ending  payload // of the last event, if the execution does not complete

	// Of the event that is being retold.
	at      time.Time
	cause   engine.Event
	effects []engine.Effect
}

type node struct {
	version   int    // of its latest output
	failure   string // of its last attempt
	inherited bool
	routed    map[*workflow.Edge]bool // what has been said of each edge since it last set off
	exhausted bool
}

type running struct {
	engine.Key
	since time.Time
}

// NewNarrator returns a Narrator that has heard nothing yet.
func NewNarrator(execution string, names *Names) *Narrator {
	return &Narrator{
		execution: execution, names: names,
		nodes: map[string]*node{}, live: map[int]running{}, open: map[int]engine.Review{}, held: map[*workflow.Edge]bool{},
	}
}

// Live lists the attempts that have started and not ended.
func (n *Narrator) Live() (attempts []Attempt) {
	for _, number := range slices.Sorted(maps.Keys(n.live)) {
		attempts = append(attempts, Attempt{number, n.live[number].Path})
	}
	return attempts
}

// Take returns the beats since the last call.
func (n *Narrator) Take() (beats []Beat) {
	beats, n.beats = n.beats, nil
	return beats
}

// Hear adds the beats for the next event of the log.
func (n *Narrator) Hear(at time.Time, cause engine.Event, effects []engine.Effect, after *engine.State) {
	n.at, n.cause, n.effects = at, cause, effects
	switch e := cause.(type) {
	case engine.Started:
		n.say("workflow.started", "", nil)
	case engine.Controlled:
		if e.Control == engine.Stop {
			n.endWith(payload{"reason": "user stop"})
		}
	}
	if n.paused && !after.Paused() {
		n.say("execution.resumed", "", nil)
	}
	for _, effect := range effects {
		switch e := effect.(type) {
		case engine.Start:
			n.started(e)
		case engine.AttemptInherited:
			n.node(e.Path).inherited = true
		case engine.AttemptEnded:
			n.ended(e)
		case engine.ArtifactAdded:
			n.added(e)
		case engine.NodeMoved:
			n.moved(e)
		case engine.ReviewOpened:
			n.opened(e.Review)
		case engine.ReviewClosed:
			n.closed(e, after)
		case engine.DeadlinePassed:
			n.sayOf(n.open[e.Review], "review.timeout", payload{"onTimeout": "pause"})
		}
	}
	if !n.paused && after.Paused() {
		n.say("execution.paused", "", nil)
	}
	n.paused = after.Paused()
	n.conclude(after.Status())
}

func (n *Narrator) conclude(status engine.Status) {
	switch {
	case status == engine.Completed:
		n.say("workflow.completed", "", nil)
	case status == engine.Failed:
		n.say("workflow.failed", "", n.ending)
	case status == engine.Stopped:
		n.say("workflow.terminated", "", n.ending)
	case status == engine.Waiting && !n.waiting:
		n.say("review.requested", "", payload{"waiting": n.openTasks()})
	}
	n.waiting = status == engine.Waiting
}

func (n *Narrator) endWith(why payload) {
	if n.ending == nil {
		n.ending = why
	}
}

func (n *Narrator) started(start engine.Start) {
	state := n.node(start.Path)
	n.live[start.Number] = running{start.Key, n.at}
	switch {
	case start.Try > 1:
		n.say("node.retrying", start.Path, payload{"attempt": start.Try - 1, "error": state.failure})
	case start.Round > 0:
		n.say("loop.iteration", start.Path, payload{"loopId": n.names.Loop(start.Node.Loop), "iteration": start.Round})
		fallthrough
	default:
		n.say("node.started", start.Path, payload{"runIndex": start.Visit})
	}
	state.failure, state.inherited = "", false
}

func (n *Narrator) ended(ended engine.AttemptEnded) {
	attempt, ran := n.live[ended.Attempt]
	if !ran {
		return
	}
	delete(n.live, ended.Attempt)
	n.beats = append(n.beats, Beat{Ended: &Attempt{ended.Attempt, attempt.Path}})
	switch ended.Status {
	case engine.Completed:
		n.produced(attempt.Path, attempt.Visit, ended.Output, n.at.Sub(attempt.since))
	case engine.Stopped:
		reason := ended.Error
		if n.ending["reason"] == "user stop" {
			reason = "stopped by user"
		}
		n.say("node.failed", attempt.Path, payload{"reason": reason, "runIndex": attempt.Visit})
	default:
		n.node(attempt.Path).failure = cmp.Or(ended.Error, string(ended.Status))
	}
}

func (n *Narrator) produced(path string, visit, version int, took time.Duration) {
	gated := slices.ContainsFunc(n.effects, func(effect engine.Effect) bool {
		review, ok := effect.(engine.ReviewOpened)
		return ok && review.Path == path && (review.Kind == engine.KindOutput || review.Kind == engine.KindEdge)
	})
	n.say("node.output_generated", path, payload{"runIndex": visit, "artifactId": ArtifactID(n.names.Node(path), version)})
	n.say("node.completed", path, payload{"runIndex": visit, "durationMs": took.Milliseconds(), "gated": gated})
}

func (n *Narrator) added(added engine.ArtifactAdded) {
	id, version := n.names.Node(added.Path), added.Artifact.Version
	if added.Artifact.Name == workflow.OutputName {
		state := n.node(added.Path)
		state.version, state.failure = version, ""
	}
	restores := 0
	switch e := n.cause.(type) {
	case engine.Outdated:
		if added.Author == engine.ByPerson && e.Edit != nil {
			restores = e.Edit.Restores
		} else {
			n.say("artifact.edited", added.Path, payload{"nodeId": id, "kind": "code", "newVersion": version, "files": len(added.Artifact.Files)})
		}
	case engine.Decided:
		restores = e.Restores
	case engine.Started:
		if e.Restores != nil && e.Restores.Path == added.Path {
			restores = e.Restores.Version
		}
	}
	if restores > 0 && added.Author == engine.ByPerson {
		n.say("artifact.restored", added.Path, payload{"nodeId": id, "targetVersion": restores, "newVersion": version})
	}
}

func (n *Narrator) moved(moved engine.NodeMoved) {
	state, def := n.node(moved.Path), n.names.Flow.Node(moved.Path) // no def within a map or a subworkflow
	if def != nil {
		n.release(def, moved.Status)
	}
	switch completed := moved.Status == engine.Completed; {
	case moved.Status == engine.Pending:
		*state = node{version: state.version}
	case moved.Status == engine.Failed:
		n.say("node.failed", moved.Path, payload{"error": cmp.Or(state.failure, "It could not start.")})
		n.endWith(payload{"nodeId": n.names.Node(moved.Path)})
	case moved.Status == engine.Skipped:
		n.say("node.skipped", moved.Path, payload{"reason": "not reached"})
	case completed && state.failure != "":
		n.say("node.skipped", moved.Path, payload{"error": state.failure})
		state.failure = ""
	case !completed || def == nil || state.routed != nil:
	case def.Disabled:
		n.say("node.skipped", moved.Path, payload{"reason": "disabled"})
	case def.Type == workflow.End:
		n.say("node.completed", moved.Path, payload{"sink": true})
	}
	if moved.Status == engine.Completed && def != nil {
		n.route(def, state, moved)
	}
}

// route tells of a node's edges. The end of a loop may weigh them again, and then only changes are news.
func (n *Narrator) route(def *workflow.Node, state *node, moved engine.NodeMoved) {
	if state.routed == nil {
		state.routed = map[*workflow.Edge]bool{}
	}
	if def.Type != workflow.Agent && def.Type != workflow.Check || def.Disabled || state.inherited {
		return
	}
	for _, e := range def.Out {
		_, taken := slices.BinarySearch(moved.Taken, e.Index)
		if before, told := state.routed[e]; told && before == taken {
			continue
		}
		switch state.routed[e] = taken; {
		case !taken:
			delete(n.held, e)
			n.sayEdge("edge.skipped", e, payload{"reason": "not chosen"})
		case e.Review != nil || e.Closes != nil || e.Leaves != nil:
			n.held[e] = true
		default:
			n.sayEdge("edge.triggered", e, payload{})
		}
	}
	if moved.Refused != nil && !state.exhausted {
		state.exhausted = true
		n.say("loop.terminated", def.ID, payload{"reason": "max iterations", "loopId": n.names.Loop(moved.Refused)})
	}
}

// release tells of a held edge once its target sets off, and forgets one whose source must run again first.
func (n *Narrator) release(def *workflow.Node, status engine.Status) {
	if status == engine.Pending {
		decided, _ := n.cause.(engine.Decided)
		for _, e := range def.Out {
			if e.Closes == nil || decided.Action == workflow.Reject {
				delete(n.held, e)
			}
		}
		return
	}
	if len(n.held) == 0 || status == engine.Stopped {
		return
	}
	for _, e := range def.In {
		if n.held[e] {
			delete(n.held, e)
			n.sayEdge("edge.triggered", e, payload{})
		}
	}
}

func (n *Narrator) node(path string) *node {
	if n.nodes[path] == nil {
		n.nodes[path] = &node{}
	}
	return n.nodes[path]
}

func (n *Narrator) event(kind, path string, at time.Time, data payload) Event {
	return Event{Type: kind, ExecutionID: n.execution, WorkflowID: n.names.Workflow, NodeID: n.names.Node(path), Timestamp: at.UnixMilli(), Payload: data}
}

func (n *Narrator) say(kind, path string, data payload) *Event {
	n.beats = append(n.beats, Beat{Event: n.event(kind, path, n.at, data)})
	return &n.beats[len(n.beats)-1].Event
}

func (n *Narrator) sayEdge(kind string, e *workflow.Edge, data payload) {
	data["edgeId"] = n.names.Edge(e.Index)
	n.say(kind, e.From.ID, data).EdgeID = n.names.Edge(e.Index)
}
