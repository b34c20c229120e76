package store

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"baton/backend/engine"
	"baton/backend/workflow"
)

// record is an event as the log holds it: an object whose one key names the event. An entry is a
// JSON array of records.
type record struct {
	Started     *engine.Started     `json:"started,omitempty"`
	Connected   *engine.Connected   `json:"connected,omitempty"`
	Spent       *engine.Spent       `json:"spent,omitempty"`
	Finished    *engine.Finished    `json:"finished,omitempty"`
	Snapshotted *engine.Snapshotted `json:"snapshotted,omitempty"`
	Noticed     *engine.Noticed     `json:"noticed,omitempty"`
	Outdated    *engine.Outdated    `json:"outdated,omitempty"`
	Woke        *engine.Woke        `json:"woke,omitempty"`
	Asked       *engine.Asked       `json:"asked,omitempty"`
	Retracted   *engine.Retracted   `json:"retracted,omitempty"`
	Told        *engine.Told        `json:"told,omitempty"`
	Decided     *engine.Decided     `json:"decided,omitempty"`
	Expired     *engine.Expired     `json:"expired,omitempty"`
	Controlled  *engine.Controlled  `json:"controlled,omitempty"`
}

func recordOf(event engine.Event) record {
	switch e := event.(type) {
	case engine.Started:
		return record{Started: &e}
	case engine.Connected:
		return record{Connected: &e}
	case engine.Spent:
		return record{Spent: &e}
	case engine.Finished:
		return record{Finished: &e}
	case engine.Snapshotted:
		return record{Snapshotted: &e}
	case engine.Noticed:
		return record{Noticed: &e}
	case engine.Outdated:
		return record{Outdated: &e}
	case engine.Woke:
		return record{Woke: &e}
	case engine.Asked:
		return record{Asked: &e}
	case engine.Retracted:
		return record{Retracted: &e}
	case engine.Told:
		return record{Told: &e}
	case engine.Decided:
		return record{Decided: &e}
	case engine.Expired:
		return record{Expired: &e}
	case engine.Controlled:
		return record{Controlled: &e}
	}
	panic(fmt.Sprintf("the log has no record for %T", event))
}

func (r record) event() (engine.Event, error) {
	switch {
	case r.Started != nil:
		return *r.Started, nil
	case r.Connected != nil:
		return *r.Connected, nil
	case r.Spent != nil:
		return *r.Spent, nil
	case r.Finished != nil:
		return *r.Finished, nil
	case r.Snapshotted != nil:
		return *r.Snapshotted, nil
	case r.Noticed != nil:
		return *r.Noticed, nil
	case r.Outdated != nil:
		return *r.Outdated, nil
	case r.Woke != nil:
		return *r.Woke, nil
	case r.Asked != nil:
		return *r.Asked, nil
	case r.Retracted != nil:
		return *r.Retracted, nil
	case r.Told != nil:
		return *r.Told, nil
	case r.Decided != nil:
		return *r.Decided, nil
	case r.Expired != nil:
		return *r.Expired, nil
	case r.Controlled != nil:
		return *r.Controlled, nil
	}
	return nil, errors.New("the log holds an event that this Baton does not know")
}

// rewriter replaces the artifacts in a record, copying whatever the engine may share.
type rewriter struct {
	replace func(workflow.Artifact) (workflow.Artifact, error)
	err     error
}

func (r record) rewrite(replace func(workflow.Artifact) (workflow.Artifact, error)) error {
	w := rewriter{replace: replace}
	switch {
	case r.Started != nil:
		r.Started.Given, r.Started.Legacy = w.artifacts(r.Started.Given), w.legacy(r.Started.Legacy)
	case r.Finished != nil:
		r.Finished.Result = w.result(r.Finished.Result) // the projection sees to the contents of Changed
	case r.Decided != nil:
		r.Decided.Edit = w.result(r.Decided.Edit)
	}
	return w.err
}

func (w *rewriter) artifacts(artifacts []workflow.Artifact) []workflow.Artifact {
	artifacts = slices.Clone(artifacts)
	for i := range artifacts {
		artifacts[i] = w.artifact(artifacts[i])
	}
	return artifacts
}

func (w *rewriter) artifact(a workflow.Artifact) workflow.Artifact {
	if w.err == nil {
		a, w.err = w.replace(a)
	}
	return a
}

func (w *rewriter) result(result *workflow.Result) *workflow.Result {
	if result == nil {
		return nil
	}
	copied := *result
	copied.Artifacts = w.artifacts(result.Artifacts)
	return &copied
}

func (w *rewriter) legacy(legacy *engine.Legacy) *engine.Legacy {
	if legacy == nil {
		return nil
	}
	copied := *legacy
	copied.Nodes, copied.Past = maps.Clone(legacy.Nodes), maps.Clone(legacy.Past)
	for path, node := range copied.Nodes {
		node.Result, node.Edges = w.result(node.Result), slices.Clone(node.Edges)
		for i := range node.Edges {
			node.Edges[i].Edited = w.result(node.Edges[i].Edited)
		}
		copied.Nodes[path] = node
	}
	copied.Carried = maps.Clone(legacy.Carried)
	for path, inputs := range copied.Carried {
		inputs = slices.Clone(inputs)
		for i := range inputs {
			inputs[i].Artifact = w.artifact(inputs[i].Artifact)
		}
		copied.Carried[path] = inputs
	}
	for path, past := range copied.Past {
		if past.Output != nil {
			past.Output = new(w.artifact(*past.Output))
			copied.Past[path] = past
		}
	}
	return &copied
}
