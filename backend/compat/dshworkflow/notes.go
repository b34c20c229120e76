package dshworkflow

import "fmt"

// Note is something that a translation left out or changed.
type Note struct {
	Code    string `json:"code"`
	Node    string `json:"node"`  // its id in Baton, or empty
	Value   string `json:"value"` // what the message quotes
	Message string `json:"message"`
}

// noteWording has one verb, for a Note's Value.
type noteWording struct{ code, format string }

var (
	renamed         = noteWording{"renamed", "Baton does not allow the id %q, so it was changed."}
	foreignFolder   = noteWording{"foreign_folder", "The working directory %s is another system's, so the workflow names none."}
	retiredModel    = noteWording{"retired_model", "The model %s is retired, so the agent's own model is used."}
	settingDropped  = noteWording{"no_such_setting", "Baton has no setting like %s, so it was left out."}
	unfitForFormat  = noteWording{"unfit_for_format", "%s does not go with the output's format, so it was left out."}
	failsInstead    = noteWording{"on_failure", "Baton has no %s, so a failure of this node fails the execution, as it did."}
	badSchema       = noteWording{"invalid_schema", "The output's schema is not valid, so it was left out: %s"}
	badDefault      = noteWording{"invalid_default", "The default of the input %s does not fit its type, so it was left out."}
	inputRetyped    = noteWording{"input_type", "The input %s has a type that Baton lacks, so it has the nearest."}
	gateNotRequired = noteWording{"optional_review", "A review in the mode %s never stopped a run, so it was left out."}
	timeoutAccepts  = noteWording{"timeout_accepts", "A time-out never accepts in Baton, so the review goes on waiting in place of %s."}
	gateCannotPass  = noteWording{"review_actions", "The review allowed only %s, so accept was added."}
	badCondition    = noteWording{"condition", "The condition `%s` has no equivalent, so a person picks this node's edges."}
	routeIgnored    = noteWording{"route_unused", "Nothing picks the route %s, so its edge is always open."}
	nothingToPick   = noteWording{"routing_unused", "The node has %s routing and no edge to pick by it, so it takes them all."}
	noSuchArtifact  = noteWording{"data_flow", "The node has no artifact named %s, so its whole output crosses the edge."}
	edgeDropped     = noteWording{"edge_dropped", "No edge may lead to the start or leave the end, so the one to %s was left out."}
	neverRuns       = noteWording{"unreachable", "No path led to %s, so it has an edge from the start that is never taken."}
	ledToEnd        = noteWording{"end_unreachable", "No path led to the end, so %s has an edge to it."}
	entryMoved      = noteWording{"loop_entry", "A loop has one way in, so the edge to %s leads to the loop's first node."}
	boundLowered    = noteWording{"loop_bound", "A node of the loop could run only %s times, so that is the loop's bound."}
	nodeGone        = noteWording{"node_gone", "The workflow no longer has %s, so its outputs were left out."}
	parentGone      = noteWording{"parent_gone", "It is a rework of %s, which is gone, so its instruction stands for the request."}
	contentGone     = noteWording{"content_gone", "The file that held %s is gone, so only its beginning was kept."}
	filesDropped    = noteWording{"files", "The files of %s were left out, and its text was kept."}
)

// Asks reports whether an answer to a Question would do away with the note.
func (n Note) Asks() bool { return n.Code == foreignFolder.code || n.Code == retiredModel.code }

type notes []Note

func (n *notes) add(wording noteWording, node, value string) {
	*n = append(*n, Note{Code: wording.code, Node: node, Value: value, Message: fmt.Sprintf(wording.format, value)})
}
