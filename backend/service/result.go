package service

import (
	"context"
	"slices"

	"baton/backend/engine"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// Result lists what reached End, and nothing if End was not reached. A check or a person's task only
// judges work, so the work that reached it is listed before its own output. An empty output is left out.
func (s *Service) Result(ctx context.Context, id string) ([]Versioned, error) {
	execution, states, err := s.nodeStates(ctx, id)
	if err != nil {
		return nil, err
	}
	flow, err := s.flowOf(ctx, execution)
	if err != nil {
		return nil, err
	}
	result := []Versioned{}
	if states[flow.End.ID].Status != string(engine.Completed) {
		return result, nil
	}
	for _, edge := range carriers(flow.End, states, map[*workflow.Node]bool{flow.Start: true}) {
		rows, err := s.versions(ctx, execution, edge.From.ID)
		if err != nil {
			return nil, err
		}
		empty := map[string]bool{}
		for _, row := range rows {
			empty[row.Name] = row.Size == 0 && row.Name == workflow.OutputName
		}
		shown := func(row db.VersionsRow) bool { return crosses(edge, row.Name) && !empty[row.Name] }
		result = append(result, pickVersions(edge.From.ID, rows, shown)...)
	}
	return result, nil
}

func (s *Service) nodeStates(ctx context.Context, id string) (db.Execution, map[string]NodeState, error) {
	execution, err := findExecution(ctx, s.store.Queries(), id)
	if err != nil {
		return execution, nil, err
	}
	var view Execution
	err = reading{Service: s, q: s.store.Queries(), row: execution}.nodes(ctx, &view)
	return execution, view.Nodes, err
}

// carriers are the edges that brought a node its inputs, and before each the ones that brought what
// its source only judged or passed through.
func carriers(to *workflow.Node, states map[string]NodeState, seen map[*workflow.Node]bool) (found []*workflow.Edge) {
	taken := func(e *workflow.Edge) bool {
		return e.Closes == nil && slices.Contains(states[e.From.ID].Taken, e.Index)
	}
	insisted := !slices.ContainsFunc(to.In, taken) // a person sent the work on, from wherever it had got to
	for _, edge := range to.In {
		from := edge.From
		if seen[from] || edge.Closes != nil || states[from.ID].Status != string(engine.Completed) || !insisted && !taken(edge) {
			continue
		}
		seen[from] = true
		if from.Disabled || from.Type == workflow.Check || from.Type == workflow.HumanTask {
			found = append(found, carriers(from, states, seen)...)
		}
		if !from.Disabled {
			found = append(found, edge)
		}
	}
	return found
}

func crosses(edge *workflow.Edge, artifact string) bool {
	return edge.Artifacts == nil || slices.Contains(edge.Artifacts, artifact) ||
		slices.ContainsFunc(edge.Mapping, func(b workflow.Binding) bool { return b.Artifact == artifact })
}
