package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"baton/backend/agent"
)

// form is ACP's way to ask a person something.
type form struct {
	Mode, Message   string
	RequestedSchema struct {
		Properties map[string]field
		Required   []string
	}
}

type field struct {
	Type, Title, Description string
	choices
	Items choices // of an array
}

type choices struct {
	Enum         []string
	OneOf, AnyOf []option
}

type option struct{ Const, Title, Description string }

type formResponse struct {
	Action  string         `json:"action"`
	Content map[string]any `json:"content,omitempty"`
}

var formCancelled, formDeclined = formResponse{Action: "cancel"}, formResponse{Action: "decline"}

// elicit puts each field of a form as a question. Declining an optional one leaves it out.
func (r *run) elicit(ctx context.Context, f form) any {
	if f.Mode != "form" {
		return formDeclined
	}
	fields, content := f.RequestedSchema.Properties, map[string]any{}
	if len(fields) == 0 && !r.ask(ctx, agent.Question{Text: f.Message, Options: []string{"Continue"}}).Declined {
		return formResponse{Action: "accept"}
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		value := r.fill(ctx, f.Message, name, fields[name])
		switch {
		case ctx.Err() != nil:
			return formCancelled
		case value != nil:
			content[name] = value
		case slices.Contains(f.RequestedSchema.Required, name):
			return formDeclined
		}
	}
	if len(content) == 0 {
		return formDeclined
	}
	return formResponse{Action: "accept", Content: content}
}

// fill asks until the answer suits the field. It returns nil if the person declines.
func (r *run) fill(ctx context.Context, message, name string, f field) any {
	text := message + "\n\n" + cmp.Or(f.Description, f.Title, name)
	question := agent.Question{Text: strings.TrimSpace(text), Multiple: f.Type == "array"}
	for _, o := range f.options() {
		offer(&question, o.Title, o.Description)
	}
	for text = question.Text; ; {
		answer := r.ask(ctx, question)
		if answer.Declined {
			return nil
		}
		value, wanted := f.read(words(answer))
		if wanted == "" {
			return value
		}
		question.Text = fmt.Sprintf("%s\n\nThe agent can only take %s.", text, wanted)
	}
}

func (f field) options() []option {
	if f.Type == "boolean" {
		return []option{{Const: "true", Title: "Yes"}, {Const: "false", Title: "No"}}
	}
	options := slices.Concat(f.OneOf, f.Items.AnyOf)
	for _, value := range slices.Concat(f.Enum, f.Items.Enum) {
		options = append(options, option{Const: value, Title: value})
	}
	return options
}

// read gives an answer the field's type, or says what is wanted instead.
func (f field) read(given []string) (value any, wanted string) {
	if options := f.options(); len(options) > 0 {
		for i, word := range given {
			at := slices.IndexFunc(options, func(o option) bool { return strings.EqualFold(o.Title, word) })
			if at < 0 {
				return nil, "what is on offer"
			}
			given[i] = options[at].Const
		}
		if f.Type != "array" && len(given) != 1 {
			return nil, "one of the options"
		}
	}
	switch text := strings.Join(given, ", "); f.Type {
	case "array":
		return given, ""
	case "boolean":
		return text == "true", ""
	case "integer":
		if number, err := strconv.ParseInt(text, 10, 64); err == nil {
			return number, ""
		}
		return nil, "a whole number"
	case "number":
		var number float64
		if json.Unmarshal([]byte(text), &number) == nil {
			return number, ""
		}
		return nil, "a number"
	default:
		return text, ""
	}
}

// offer adds an option to a question, and what it means to the question's text.
func offer(question *agent.Question, label, description string) {
	question.Options = append(question.Options, label)
	if description != "" && description != label {
		question.Text += fmt.Sprintf("\n- %s: %s", label, description)
	}
}

// words is what a person picked, then what they wrote.
func words(answer agent.Answer) []string {
	given := append([]string{}, answer.Picked...)
	if text := strings.TrimSpace(answer.Text); text != "" {
		given = append(given, text)
	}
	return given
}
