package dshevents

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"baton/backend/engine"
	"baton/backend/workflow"
)

func (n *Narrator) taskID(review int) string { return fmt.Sprintf("%s-%d", n.execution, review) }

func (n *Narrator) openTasks() []string {
	ids := []string{}
	for _, number := range slices.Sorted(maps.Keys(n.open)) {
		ids = append(ids, n.taskID(number))
	}
	return ids
}

func (n *Narrator) sayOf(review engine.Review, kind string, data payload) {
	data["taskId"] = n.taskID(review.Number)
	if event := n.say(kind, review.Path, data); review.Edge != nil && n.names.Flow.Node(review.Path) != nil {
		event.EdgeID = n.names.Edge(*review.Edge)
	}
}

func (n *Narrator) opened(review engine.Review) {
	n.open[review.Number], n.waiting = review, false
	if review.Kind == engine.KindTask {
		n.sayOf(review, "human_task.requested", payload{"prompt": review.Message})
		return
	}
	if failure := n.node(review.Path).failure; failure != "" && review.Kind == engine.KindTrouble {
		n.say("node.failed", review.Path, payload{"error": failure})
	}
	artifact := ""
	if at := slices.IndexFunc(review.Judges, func(ref engine.Ref) bool { return ref.Name == workflow.OutputName }); at >= 0 {
		artifact = ArtifactID(n.names.Node(review.Judges[at].Path), review.Judges[at].Version)
	}
	n.sayOf(review, "review.requested", payload{"artifactId": artifact, "mode": "required", "kind": review.Kind, "message": review.Message})
}

func (n *Narrator) closed(closed engine.ReviewClosed, after *engine.State) {
	review := n.open[closed.Review]
	delete(n.open, closed.Review)
	switch decided, _ := n.cause.(engine.Decided); {
	case closed.End == engine.ReviewExpired && after.Reason() == "":
		n.sayOf(review, "review.timeout", payload{"onTimeout": "auto_reject"})
	case closed.End == engine.ReviewExpired:
		n.sayOf(review, "review.timeout", payload{"onTimeout": "fail"})
		n.endWith(payload{"code": "review_timeout", "reason": "review timeout"})
	case closed.End != engine.ReviewDecided:
	case review.Kind == engine.KindTask && decided.Action == workflow.Accept:
		n.completedTask(review, "")
	case review.Kind == engine.KindTask && decided.Action == workflow.Edit:
		n.completedTask(review, decided.Reason)
	default:
		n.sayOf(review, "review.resolved", payload{"action": decided.Action, "status": TaskStatus(decided.Action), "comment": orNull(decided.Reason)})
		if decided.Action == workflow.Terminate {
			n.endWith(payload{"reason": "review terminated"})
		}
	}
}

func (n *Narrator) completedTask(review engine.Review, note string) {
	version := 0
	for _, effect := range n.effects {
		if added, ok := effect.(engine.ArtifactAdded); ok && added.Path == review.Path {
			version = cmp.Or(version, added.Artifact.Version)
		}
	}
	n.sayOf(review, "human_task.completed", payload{"artifactId": ArtifactID(n.names.Node(review.Path), version), "note": orNull(note)})
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
