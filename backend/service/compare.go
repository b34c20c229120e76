package service

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"baton/backend/artifact"
	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// Comparison sets two executions side by side.
type Comparison struct {
	Left  ExecutionSummary `json:"left"`
	Right ExecutionSummary `json:"right"`
	Nodes []NodeComparison `json:"nodes"` // those with an attempt or an artifact in either, in the order of the work
}

// NodeComparison is how one node fared in each of two executions.
type NodeComparison struct {
	Node      string     `json:"node"`
	Left      NodeEffort `json:"left"`
	Right     NodeEffort `json:"right"`
	Differing []string   `json:"differing"` // the artifacts whose latest versions are not the same
}

// NodeEffort is what a node took in one execution. Inherited attempts took nothing.
type NodeEffort struct {
	Status    string           `json:"status"`
	Inherited bool             `json:"inherited"`
	Attempts  int              `json:"attempts"`
	Millis    int64            `json:"millis"` // of the attempts that have ended
	Tokens    *workflow.Tokens `json:"tokens"`
}

// comparand is one side of a comparison.
type comparand struct {
	Execution
	order    []string
	efforts  map[string]NodeEffort
	contents map[string]map[string]string // by node and name: what identifies the latest version
}

// Compare compares any two executions, pairing their nodes by path.
func (s *Service) Compare(ctx context.Context, left, right string) (Comparison, error) {
	a, err := s.comparand(ctx, left)
	if err != nil {
		return Comparison{}, err
	}
	b, err := s.comparand(ctx, right)
	if err != nil {
		return Comparison{}, err
	}
	comparison, listed := Comparison{Left: a.ExecutionSummary, Right: b.ExecutionSummary, Nodes: []NodeComparison{}}, map[string]bool{}
	for _, node := range slices.Concat(a.order, b.order) {
		if !listed[node] {
			listed[node] = true
			comparison.Nodes = append(comparison.Nodes, NodeComparison{node, a.effort(node), b.effort(node), differing(a.contents[node], b.contents[node])})
		}
	}
	return comparison, nil
}

func (s *Service) comparand(ctx context.Context, id string) (c comparand, err error) {
	if c.Execution, err = s.Timeline(ctx, id); err != nil {
		return c, err
	}
	execution, err := findExecution(ctx, s.store.Queries(), id)
	if err != nil {
		return c, err
	}
	rows, err := s.store.Queries().VersionContents(ctx, db.VersionContentsParams(store.SpanOf(execution.Seq)))
	c.efforts, c.contents = map[string]NodeEffort{}, map[string]map[string]string{}
	for _, row := range rows {
		if !hasResult(c.Nodes[row.Node]) {
			continue
		}
		if c.contents[row.Node] == nil {
			c.order, c.contents[row.Node] = append(c.order, row.Node), map[string]string{}
		}
		c.contents[row.Node][row.Name] = row.Text + string(row.Files.RawMessage)
	}
	for _, attempt := range c.Attempts {
		c.order, c.efforts[attempt.Node] = append(c.order, attempt.Node), c.efforts[attempt.Node].plus(attempt)
	}
	return c, err
}

func (c comparand) effort(node string) NodeEffort {
	effort := c.efforts[node]
	effort.Status = cmp.Or(c.Nodes[node].Status, string(engine.Pending))
	return effort
}

func (e NodeEffort) plus(attempt Attempt) NodeEffort {
	if e.Inherited = attempt.Inherited; e.Inherited {
		return e
	}
	e.Attempts++
	if attempt.EndedAt != nil {
		e.Millis += attempt.EndedAt.Sub(attempt.StartedAt).Milliseconds()
	}
	if attempt.Tokens != nil {
		e.Tokens = new(cmp.Or(e.Tokens, &workflow.Tokens{}).Plus(*attempt.Tokens))
	}
	return e
}

func differing(a, b map[string]string) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return a[name] == b[name] })
	slices.SortStableFunc(names, outputFirst)
	return orEmpty(names)
}

// CompareArtifact gives the difference between the latest versions of one artifact in two
// executions. In one that has no such result, it counts as empty.
func (s *Service) CompareArtifact(ctx context.Context, left, right, node, name string) (artifact.Diff, error) {
	before, inLeft, err := s.standingArtifact(ctx, left, ArtifactRef{Node: node, Name: name})
	if err != nil {
		return artifact.Diff{}, err
	}
	after, inRight, err := s.standingArtifact(ctx, right, ArtifactRef{Node: node, Name: name})
	switch {
	case err != nil:
		return artifact.Diff{}, err
	case !inLeft && !inRight:
		return artifact.Diff{}, refuse("%s has no artifact named %s in either execution.", node, name)
	case !inLeft:
		before = workflow.Artifact{Name: after.Name, Kind: after.Kind}
	case !inRight:
		after = workflow.Artifact{Name: before.Name, Kind: before.Kind}
	}
	return s.store.Contents.Diff(before, after)
}

func (s *Service) standingArtifact(ctx context.Context, id string, ref ArtifactRef) (content workflow.Artifact, found bool, err error) {
	execution, states, err := s.nodeStates(ctx, id)
	if err != nil || !hasResult(states[ref.Node]) {
		return content, false, err
	}
	_, content, err = s.findArtifact(ctx, s.store.Queries(), execution, ref)
	if _, absent := errors.AsType[*InputError](err); absent {
		return content, false, nil
	}
	return content, err == nil, err
}

// hasResult reports whether a node's latest artifacts stand. A rework also holds the versions of
// nodes that it has skipped, or has yet to run.
func hasResult(state NodeState) bool {
	return state.Status == string(engine.Completed) || state.Status == string(engine.Waiting)
}
