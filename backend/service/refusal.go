package service

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"baton/backend/remedy"
	"baton/backend/workflow"
)

// InputError is a request that was refused, with nothing changed.
type InputError struct {
	Message  string             // the cause, then the remedy
	Problems []workflow.Problem // set when the cause is an invalid workflow
	Usage    string             // the commands or flags of the remedy, which mean nothing in the window
}

func (e *InputError) Error() string {
	if e.Usage == "" {
		return e.Message
	}
	return e.Message + " " + e.Usage
}

func refuse(format string, args ...any) error {
	return &InputError{Message: fmt.Sprintf(format, args...)}
}

// refuseWithUsage is refuse with a further sentence for the command line.
func refuseWithUsage(usage, format string, args ...any) error {
	return &InputError{Message: fmt.Sprintf(format, args...), Usage: usage}
}

// messageOf words an error for a person, with no Usage.
func messageOf(err error) string {
	refused, _ := errors.AsType[*InputError](refusal(err))
	return refused.Message
}

var openers = []string{"a", "an", "another", "cannot", "name", "no", "only", "pick", "say", "the", "this"}

// refusal makes an InputError of an error whose text is meant for a person. It passes nil through.
func refusal(err error) error {
	if _, done := errors.AsType[*InputError](err); done || err == nil {
		return err
	}
	message := remedy.Add(err.Error())
	// A message may open with a path or an id, whose case matters.
	if word, _, _ := strings.Cut(message, " "); slices.Contains(openers, word) {
		first, size := utf8.DecodeRuneInString(message)
		message = string(unicode.ToUpper(first)) + message[size:]
	}
	if last, _ := utf8.DecodeLastRuneInString(message); !strings.ContainsRune(".?!\n", last) {
		message += "."
	}
	return &InputError{Message: message}
}

// refusalIf is refusal for errors of one type. Any other error is a failure, and stays one.
func refusalIf[E error](err error) error {
	if _, ok := errors.AsType[E](err); ok {
		return refusal(err)
	}
	return err
}

func didYouMean(word string, known []string) string {
	if hint := workflow.Suggest(word, known); hint != "" {
		return fmt.Sprintf(" Did you mean %q?", hint)
	}
	return ""
}

// maxTextBytes bounds a request, a reason, a message and an edited text.
const maxTextBytes = 16 << 20

func vetText(what, text string) error {
	switch {
	case len(text) > maxTextBytes:
		return refuse("The %s is over %d MB. Put the material in the project folder and refer to it.", what, maxTextBytes>>20)
	case !utf8.ValidString(text):
		return refuse("The %s is not UTF-8 text.", what)
	}
	return nil
}
