package api

import (
	"encoding/json"
	"errors"

	"baton/backend/remedy"
	"baton/backend/service"
	"baton/backend/workflow"
)

// Error is a failed call as a page receives it.
type Error struct {
	Message  string             `json:"message"`
	Problems []workflow.Problem `json:"problems,omitempty"`
	Refused  bool               `json:"refused"` // the input was at fault, and nothing changed
}

// Error returns the whole value as JSON, because an error's text is all that Wails hands to a page.
func (e *Error) Error() string {
	text, _ := json.Marshal(e) // strings and numbers always encode
	return string(text)
}

func failure(err error) error {
	if err == nil {
		return nil
	}
	if refusal, ok := errors.AsType[*service.InputError](err); ok {
		return &Error{Message: refusal.Message, Problems: refusal.Problems, Refused: true}
	}
	return &Error{Message: remedy.Add(err.Error())}
}

func answer[T any](value T, err error) (T, error) { return value, failure(err) }
