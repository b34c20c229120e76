package task

import (
	"fmt"
	"slices"
	"strings"
)

// String puts the gate in words, for a command line.
func (g *Gate) String() string {
	return strings.Join(append([]string{strings.TrimSpace(fmt.Sprintf("[%s] %s %s", g.Name, g.Message, g.Remedy))}, g.Items...), "\n  ")
}

// Obstacle returns what forbids any move at all, or nil.
func (t *Task) Obstacle() *Gate {
	switch {
	case t.Archive != "":
		return &Gate{Name: GateOrder, Message: "The task is archived.", Remedy: "Create a new one."}
	case t.Fault != "":
		return &Gate{Name: GateProblem, Message: t.Fault}
	}
	return nil
}

// Audit returns the first class of steps that keeps the task from closing, or nil.
func (t *Task) Audit() *Gate {
	for _, class := range []struct {
		gate  Gate
		holds func(Step) bool
	}{
		{Gate{Name: GateBlocked, Message: "Some steps are blocked.", Remedy: "Unblock them."}, func(s Step) bool { return s.Status == Blocked }},
		{Gate{Name: GateIncomplete, Message: "Some steps are not completed.", Remedy: "Advance the task."}, func(s Step) bool { return s.Status != Completed }},
		{
			Gate{Name: GateUnverified, Message: "Some steps were completed without their verification.", Remedy: "Do them again, or waive it for each, with a reason."},
			func(s Step) bool { return !s.verified() && s.Waived == "" },
		},
	} {
		for _, s := range t.Steps {
			if class.holds(s) {
				class.gate.Items = append(class.gate.Items, strings.TrimSuffix(fmt.Sprintf("%s %s: %s", s.ID, s.Title, s.BlockedReason), ": "))
			}
		}
		if class.gate.Items != nil {
			return &class.gate
		}
	}
	return nil
}

// PlanGate returns the gate of a task whose plan nobody has approved, or nil.
func (t *Task) PlanGate() *Gate {
	if t.Status != Planning || t.Track() == nil {
		return nil
	}
	return &Gate{Name: GatePlan, Message: "Nobody has approved a plan for this task.", Remedy: "Advance it and approve its plan, or skip planning."}
}

// ClosingGate returns what, short of the git check, keeps the task from being completed or archived.
func (t *Task) ClosingGate() *Gate {
	if t.Edited != nil {
		return &Gate{Name: GateEdited, Message: "Somebody has changed its task.json.", Remedy: "Accept or discard those changes."}
	}
	if gate := t.PlanGate(); gate != nil {
		return gate
	}
	if gate := t.Audit(); gate != nil || t.Finished() || t.Status == Completed {
		return gate
	}
	return &Gate{Name: GateStages, Message: "Its workflow has not run to its end.", Remedy: "Advance the task."}
}

// Strict reports whether any uncommitted file must count, as the snapshots have not seen all of the task's work.
func (t *Task) Strict() bool { return !t.Started() || t.From == FromAdopted }

// GitGate returns the gate that some uncommitted files close, or nil.
func (t *Task) GitGate(uncommitted []string, strict bool) *Gate {
	dirty := slices.DeleteFunc(slices.Clone(uncommitted), func(path string) bool {
		return IsFile(path) || strings.HasPrefix(path, ".trellis/.runtime/") || !strict && !t.Owns(path)
	})
	switch {
	case len(dirty) == 0:
		return nil
	case strict:
		return &Gate{Name: GateDirty, Message: "The check is strict, and the project has uncommitted files.", Remedy: "Commit them.", Items: dirty}
	}
	return &Gate{Name: GateDirty, Message: "Files that the task changed are not committed.", Remedy: "Commit them.", Items: dirty}
}
