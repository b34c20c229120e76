package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"baton/backend/service"
	"baton/backend/workflow"
)

// form gathers one decision. After its first error it asks nothing more.
type form struct {
	review service.ReviewDetail
	read   func(prompt string) (string, error)
	err    error
}

func (f *form) fill() service.Decision {
	decision := service.Decision{Review: f.review.ID, Action: f.action()}
	switch decision.Action {
	case workflow.Accept:
		f.fillAcceptance(&decision)
	case workflow.Reject:
		if !fromLiveAgent(f.review.Review) {
			decision.Reason = f.line("Reason: ")
			if producers := f.review.Producers; len(producers) > 1 {
				decision.To = f.line(fmt.Sprintf("Send back to (%s) [%s]: ", strings.Join(producers, ", "), producers[0]))
			}
		}
	case workflow.Edit:
		if f.review.Command != "" {
			decision.Text = new(f.line("Command: "))
		} else if decision.File = f.line("File that holds the new output: "); decision.File == "" {
			f.fail(refuse("An edit needs a file."))
		}
	case workflow.Retry:
		f.fillRetry(&decision)
	}
	return decision
}

// action has no default, so that a stray Enter decides nothing.
func (f *form) action() workflow.Action {
	const later = "later"
	words := append(actionNames(f.review.Actions), later)
	typed := strings.ToLower(f.line("\n" + strings.Join(words, ", ") + "? "))
	matches := slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, typed) })
	switch {
	case len(matches) != 1:
		f.fail(refuse("Type one of those words, or enough of it to tell which."))
	case matches[0] == later:
		f.fail(errLater)
	default:
		return workflow.Action(matches[0])
	}
	return ""
}

func (f *form) fillAcceptance(decision *service.Decision) {
	choices := f.review.Choices
	switch f.review.Kind {
	case "task":
		decision.Reason = f.line("Output (optional): ")
		f.fillChoice(decision)
	case "intake":
		decision.Reason, decision.To = f.line("Answers (optional): "), f.line("Another tier (optional): ")
		if picked := pick(choices, decision.To); len(picked) == 1 {
			decision.To = picked[0]
		}
	case "permission":
		decision.Always = f.yes("Always allow this in the project?")
	case "question":
		answer := f.line("Answer" + when(len(choices) > 0, " (numbers, or your own words)") + ": ")
		if decision.Picked = pick(choices, answer); decision.Picked == nil {
			decision.Reason = answer
		}
	default:
		f.fillChoice(decision)
	}
}

func (f *form) fillChoice(decision *service.Decision) {
	choices := f.review.Choices
	if len(choices) < 2 {
		return
	}
	if picked := pick(choices, f.line("Number of the way on: ")); len(picked) == 1 {
		decision.To = picked[0]
	} else {
		f.fail(refuse("Type one number from 1 to %d.", len(choices)))
	}
}

func (f *form) fillRetry(decision *service.Decision) {
	switch f.review.Kind {
	case "trouble":
		decision.Model = f.line("Another model (optional): ")
	case "guard":
		decision.Mute = f.yes("Mute this guard for the rest of the visit?")
	case "budget":
		if typed := f.line("New budget, in tokens (optional): "); typed != "" {
			var err error
			if decision.Budget, err = strconv.ParseInt(typed, 10, 64); err != nil {
				f.fail(refuse("%q is not a whole number.", typed))
			}
		}
	default:
		return
	}
	decision.Reason = f.line("Advice for the agent (optional): ")
}

func (f *form) line(prompt string) (line string) {
	if f.err == nil {
		line, f.err = f.read(prompt)
	}
	return line
}

func (f *form) yes(question string) bool {
	answer := strings.ToLower(f.line(question + " [y/N] "))
	return answer == "y" || answer == "yes"
}

func (f *form) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

// pick returns the ids of the choices whose numbers were typed, or nil if anything else was.
func pick(choices []service.Choice, typed string) (ids []string) {
	for field := range strings.FieldsSeq(strings.ReplaceAll(typed, ",", " ")) {
		number, err := strconv.Atoi(field)
		if err != nil || number < 1 || number > len(choices) {
			return nil
		}
		ids = append(ids, choices[number-1].ID)
	}
	return ids
}
