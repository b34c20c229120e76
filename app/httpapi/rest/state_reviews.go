package rest

import (
	"cmp"
	"encoding/json"
	"slices"

	"baton/backend/compat/dshevents"
	"baton/backend/compat/dshworkflow"
	"baton/backend/service"
	"baton/backend/workflow"
)

// ReviewTask is anything that waits for a person, other than a human task. dsh-workflow had only gates,
// which are of the kinds output and edge.
type ReviewTask struct {
	dshworkflow.ReviewTask
	Kind    string            `json:"kind"`
	Message string            `json:"message"`
	Actions []workflow.Action `json:"actions"`
	Choices []service.Choice  `json:"choices"`
}

func isTask(review service.Review) bool   { return review.Kind == "task" }
func isReview(review service.Review) bool { return !isTask(review) }
func isGate(review service.Review) bool   { return review.Kind == "output" || review.Kind == "edge" }

// reviews lists the open ones and the closed ones, in the order in which they were opened.
func (e *run) reviews() []service.Review {
	return slices.SortedFunc(slices.Values(slices.Concat(e.Decided, e.Waiting)), func(a, b service.Review) int {
		return cmp.Or(cmp.Compare(len(a.ID), len(b.ID)), cmp.Compare(a.ID, b.ID))
	})
}

// gatedEdge returns nil also for an edge within a subworkflow.
func (e *run) gatedEdge(review service.Review) *workflow.Edge {
	if review.Edge == nil || e.names.Flow.Node(review.Node) == nil {
		return nil
	}
	return e.names.Flow.Edges[*review.Edge]
}

func (e *run) endedByTimeout(review service.Review) bool {
	return e.TimedOut() &&
		!slices.ContainsFunc(e.Decided, func(other service.Review) bool { return other.ClosedAt.After(*review.ClosedAt) })
}

func (e *run) describeReviews(state *State, artifacts []service.Output) {
	// A decision and the version that it gives are committed together, so they share their time.
	given := map[int64]service.Artifact{}
	for _, a := range artifacts {
		if a.Author == "person" && a.Name == workflow.OutputName {
			given[a.CreatedAt.UnixMicro()] = a.Artifact
		}
	}
	state.ReviewTasks, state.HumanTasks, state.AuditLog = []ReviewTask{}, []dshworkflow.HumanTaskState{}, []dshworkflow.AuditEntry{}
	state.PendingFeedback = map[string]dshworkflow.PendingFeedback{}
	for _, review := range e.reviews() {
		var made service.Artifact
		if review.ClosedAt != nil {
			made = given[review.ClosedAt.UnixMicro()]
		}
		id := e.names.Node(review.Node)
		if isTask(review) {
			state.HumanTasks = append(state.HumanTasks, e.humanTask(review, made))
			if node := state.NodeStates[id]; review.ClosedAt == nil {
				node.Status = "waiting_human"
				state.NodeStates[id] = node
			}
			continue
		}
		task := e.reviewTask(review)
		state.ReviewTasks, state.AuditLog = append(state.ReviewTasks, task), append(state.AuditLog, e.audit(review, task, made)...)
		if task.EdgeID != dshworkflow.NodeGate {
			state.EdgeState[task.EdgeID] = dshworkflow.EdgeState{Passable: task.Status == "accepted", ReviewTaskID: task.ID}
		}
		if node := state.NodeStates[id]; review.ClosedAt == nil && isGate(review) {
			node.Status = "waiting_review"
			state.NodeStates[id] = node
		}
		if versions := state.Artifacts[id]; review.Action == workflow.Edit && made.Version > 0 && made.Version <= len(versions) {
			versions[made.Version-1].ReviewComment = review.Reason
		}
		if review.Action == workflow.Reject && e.awaitsRerun(review) {
			state.PendingFeedback[id] = dshworkflow.PendingFeedback{
				Instruction: review.Reason, Text: review.Reason, ReviewID: review.ID, CreatedAt: task.ResolvedAt,
				InputArtifacts: json.RawMessage("[]"), ModifiedArtifacts: json.RawMessage("[]"),
			}
		}
	}
	slices.SortStableFunc(state.AuditLog, func(a, b dshworkflow.AuditEntry) int { return cmp.Compare(a.Timestamp, b.Timestamp) })
}

func (e *run) awaitsRerun(rejected service.Review) bool {
	return e.Nodes[rejected.Node].Status == "queued" && !slices.ContainsFunc(e.Attempts, func(a service.Attempt) bool {
		return a.Node == rejected.Node && !a.StartedAt.Before(*rejected.ClosedAt)
	})
}

func (e *run) humanTask(review service.Review, made service.Artifact) dshworkflow.HumanTaskState {
	task := dshworkflow.HumanTaskState{
		ID: review.ID, ExecutionID: e.ID, NodeID: e.names.Node(review.Node), Prompt: review.Message, Status: "cancelled",
		CreatedAt: stamp(&review.OpenedAt), ResolvedAt: stamp(review.ClosedAt),
	}
	switch {
	case review.ClosedAt == nil:
		task.Status = "pending"
	case review.Action == workflow.Accept:
		task.Status, task.Content = "completed", &made.Text
	case review.Action == workflow.Edit:
		task.Status, task.Content, task.Note = "completed", &made.Text, unlessEmpty(review.Reason)
	}
	return task
}

func (e *run) reviewTask(review service.Review) ReviewTask {
	task := dshworkflow.ReviewTask{
		ID: review.ID, ExecutionID: e.ID, EdgeID: dshworkflow.NodeGate, SourceNodeID: e.names.Node(review.Node), TargetNodeIDs: []string{},
		Status: "terminated", Comment: unlessEmpty(review.Reason),
		CreatedAt: stamp(&review.OpenedAt), ResolvedAt: stamp(review.ClosedAt), TimeoutAt: stamp(review.Deadline),
	}
	if edge := e.gatedEdge(review); edge != nil {
		task.EdgeID, task.TargetNodeIDs = e.names.Edge(edge.Index), []string{e.names.Node(edge.To.ID)}
	}
	for _, ref := range review.Artifacts {
		if ref.Name == workflow.OutputName {
			task.ArtifactID = cmp.Or(task.ArtifactID, e.artifactID(ref))
			task.ArtifactIDs = append(task.ArtifactIDs, e.artifactID(ref))
		}
	}
	switch {
	case review.ClosedAt == nil:
		task.Status = "pending"
	case review.Action != "":
		task.Status = dshevents.TaskStatus(review.Action)
	case review.Status == "expired" && !e.endedByTimeout(review):
		task.Status = "rejected"
	}
	return ReviewTask{task, review.Kind, review.Message, review.Actions, review.Choices}
}

func (e *run) audit(review service.Review, task ReviewTask, made service.Artifact) []dshworkflow.AuditEntry {
	request := dshworkflow.AuditEntry{ReviewID: task.ID, ArtifactID: task.ArtifactID, Action: "request", Operator: "system", Timestamp: task.CreatedAt}
	end := request
	switch end.Timestamp = task.ResolvedAt; {
	case review.Status == "expired":
		end.Action = "timeout"
	case review.Action == "":
		return []dshworkflow.AuditEntry{request}
	default:
		end.Action, end.Operator, end.Comment = string(review.Action), "human", task.Comment
	}
	if made.Version > 0 {
		end.ArtifactID, end.FromVersion, end.ToVersion = e.artifactID(made.ArtifactRef), new(made.Version-1), &made.Version
	}
	return []dshworkflow.AuditEntry{request, end}
}
