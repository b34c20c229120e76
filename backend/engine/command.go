package engine

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"baton/backend/workflow"
)

// A check with run_from gets its command from an earlier result, which an agent may have written. It
// starts only once a person has accepted a review that showed exactly that text.

// proposed lists the commands that accepting a visit's output approves. An expression that fails
// proposes none, so each is asked about when its check is reached.
func (s *State) proposed(v *visit) (commands []string) {
	if v.node.def.Commands == nil {
		return nil
	}
	scope := s.scope(v)
	if it := v.node.item; it != nil {
		scope.Item = it.value.Value()
	}
	value, _ := v.node.def.Commands.Eval(scope)
	for _, value := range oneOrMany(value) {
		if command := commandOf(value); command != "" && !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	return commands
}

func commandOf(value any) string {
	text, _ := value.(string)
	return strings.TrimSpace(text)
}

// showCommands sets each command off on a line of its own. One that holds a line break or anything
// invisible is quoted, so that what a person reads is all that would run.
func showCommands(commands ...string) string {
	var text strings.Builder
	for _, command := range commands {
		if strings.ContainsFunc(command, func(r rune) bool { return !strconv.IsPrint(r) }) {
			command = strconv.Quote(command)
		}
		text.WriteString("\n    $ " + command)
	}
	return text.String()
}

func (s *State) approve(commands ...string) {
	for _, command := range commands {
		if !slices.Contains(s.approved, command) {
			s.approved = append(s.approved, command)
		}
	}
}

// beginCommand starts a check whose command comes from an expression, or first asks a person.
func (s *State) beginCommand(v *visit) {
	n, h := v.node, s.past(v.node.path)
	value, err := n.def.RunFrom.Eval(s.scopeBefore(v))
	command := commandOf(value)
	if command == "" {
		command = h.command
	}
	if slices.Contains(s.approved, command) {
		s.runCommand(v, command)
		return
	}

	var r *review
	if command != "" {
		r = s.judge(n, KindCommand, fmt.Sprintf("The check %s would run a command that nobody has approved. Accept to run exactly this:\n%s", n.path, showCommands(command)))
		r.Command, r.accept = command, func(Decided) { s.runCommand(v, command) }
		s.offerCommand(r, v)
	} else {
		if err == nil {
			err = errors.New("nothing before it names one")
		}
		r = s.judge(n, KindQuestion, fmt.Sprintf("Which command should the check %s run? It has none, as %v. Baton will run your answer as it is.", n.path, err))
		r.accept = func(d Decided) {
			h.command = strings.TrimSpace(d.Reason)
			s.runCommand(v, h.command)
		}
	}
	s.hold(v, r, nil)
}

// runCommand has a check run a command that a person has approved, for the first time or once more.
func (s *State) runCommand(v *visit, command string) {
	s.approve(command)
	def, before := *v.def, v.work
	def.Run, v.def = command, &def
	if before != nil {
		s.emit(AttemptSuperseded{before.last})
		v.result = nil
		v.node.markFresh()
	}
	if s.beginWork(v); before != nil {
		v.work.tries = before.tries
	}
}

// offerCommand lets a person give a check another command, as an edit.
func (s *State) offerCommand(r *review, v *visit) {
	r.vetEdit = func(edit workflow.Result) error {
		if commandOf(edit.Artifacts[0].Text) == "" {
			return errors.New("an edit here is the command to run, as text")
		}
		return nil
	}
	r.edit = func(d Decided) { s.runCommand(v, commandOf(d.Edit.Artifacts[0].Text)) }
}

// openFailedCheck asks what to do about a check whose on_failure is wait.
func (s *State) openFailedCheck(v *visit) {
	exit := *v.result.Exit
	r := s.judge(v.node, KindCheck, describeExit(v.node, exit)+
		" Accept to go on although it fails, retry it, or edit its command:\n"+showCommands(exit.Command))
	r.Command = exit.Command
	r.accept = func(Decided) {
		v.excused = true
		s.advance(v)
	}
	r.retry = func(Decided) { s.runCommand(v, exit.Command) }
	s.offerCommand(r, v)
	s.hold(v, r, nil)
}

// scopeBefore is what an expression reads at a visit that has no result yet.
func (s *State) scopeBefore(v *visit) workflow.Scope {
	scope := s.scope(v)
	if v.node.item != nil {
		scope.Item = v.node.item.value.Value()
	}
	if v.node.item != nil || len(v.node.sources()) == 1 {
		scope.Result = v.soleSource()
	}
	return scope
}
