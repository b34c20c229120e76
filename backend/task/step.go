package task

import (
	"fmt"
	"slices"
	"strings"
)

// The statuses of a step, besides InProgress and Completed.
const (
	Pending   = "pending"
	Verifying = "verifying"
	Blocked   = "blocked"
)

// The values of Step.Verification.
const (
	Unchecked = "none"
	ByCommand = "ai"
	ByPerson  = "human"
)

// personsMoves is the table of the moves that a person may ask for. Every other move is the engine's.
var personsMoves = map[string][]string{
	Pending:    {Blocked},
	InProgress: {Blocked},
	Verifying:  {Completed, InProgress},
	Blocked:    {InProgress, Completed},
	Completed:  {Completed}, // to waive a verification that it lacks
}

func (s *Step) verified() bool {
	return s.Verification == Unchecked || s.Verified && (s.Verification != ByPerson || s.VerifiedBy == ByPerson)
}

func (s *Step) waive(reason string) {
	s.Status, s.BlockedReason, s.Waived, s.Notes = Completed, "", reason, "Waived by a person: "+reason
}

// StepMoves lists the statuses that a person can ask for now.
func (t *Task) StepMoves(s Step) []string {
	return slices.DeleteFunc(slices.Concat([]string{}, personsMoves[s.Status]), func(to string) bool { return t.StepGate(s, to, true) != nil })
}

// StepGate returns what forbids a person's move of a step, or nil.
func (t *Task) StepGate(s Step, to string, waive bool) *Gate {
	_, held := t.Holds[s.ID]
	order := func(remedy string) *Gate {
		return &Gate{Name: GateOrder, Message: fmt.Sprintf("The step %s cannot go from %s to %s.", s.ID, s.Status, to), Remedy: remedy, Review: s.Review}
	}
	verification := func(remedy string) *Gate {
		message := fmt.Sprintf("The step %s completes only when Baton has run its command, and that has passed.", s.ID)
		if s.Verification != ByCommand {
			message = fmt.Sprintf("The step %s has not been done and verified.", s.ID)
		}
		return &Gate{Name: GateVerification, Message: message, Remedy: remedy, Review: s.Review}
	}
	signsOff := s.Status == Verifying && s.Verification == ByPerson && (s.Review != "" || !t.Started())
	switch {
	case t.Archive != "":
		return order("An archived task does not change.")
	case t.Started() && t.Status == Planning:
		return &Gate{Name: GatePlan, Message: "The plan has not been approved.", Remedy: "Approve it, or edit or reject it at its review."}
	case s.Status == Completed && (s.verified() || s.Waived != ""):
		return order("It is done. Rework the execution to do it again.")
	case !slices.Contains(personsMoves[s.Status], to) && to == Completed:
		return verification("Advance the task.")
	case !slices.Contains(personsMoves[s.Status], to):
		return order("It can go to " + strings.Join(personsMoves[s.Status], " or ") + ".")
	case to == InProgress && s.Status == Verifying && t.Started() && s.Review == "":
		return order("Wait for its command to end.")
	case to != Completed || signsOff:
		return nil
	case t.Started() && s.Status != Completed && (held || s.Status == Verifying || s.Review == "" || s.Evidence == nil):
		return verification("Let it go on. Its verification can be waived once its command has used up its rounds.")
	case !waive:
		return verification("Let it try again, or waive its verification, with a reason.")
	}
	return nil
}

// MoveStep makes a person's move of a step for which no review waits. The caller has asked StepGate.
func (t *Task) MoveStep(s *Step, to, reason string) {
	switch {
	case to == Blocked && t.Started():
		put(&t.Holds, s.ID, reason)
	case to == Completed && s.Status == Verifying && s.Verification == ByPerson:
		s.Status, s.Verified, s.VerifiedBy, s.Notes = Completed, true, ByPerson, reason
	case to == Completed:
		put(&t.Waivers, s.ID, reason)
		s.waive(reason)
	case to == Blocked:
		s.Status, s.BlockedReason = Blocked, reason
	default:
		delete(t.Holds, s.ID)
		s.Status, s.BlockedReason = to, ""
		if at := slices.Index(stepIDs(t.Given), s.ID); at >= 0 && t.Given[at].Status == Blocked {
			t.Given[at].Status, t.Given[at].BlockedReason = Pending, ""
		}
	}
}
