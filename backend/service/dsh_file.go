package service

import (
	"context"
	"encoding/json"

	"baton/backend/compat/dshworkflow"
	"baton/backend/store"
	"baton/backend/workflow"
)

// dshPrefix begins the origin of a workflow that came from dsh-workflow. Its id there follows.
const dshPrefix = "dsh-workflow:"

// translated is a definition of dsh-workflow's, with the Baton workflow that it gives.
type translated struct {
	dshworkflow.Translation
	def      *dshworkflow.Definition
	original json.RawMessage
}

// translatedSource is source, and also returns the translation if the file is dsh-workflow's.
func (s *Service) translatedSource(ref string) (workflow.Source, *translated, error) {
	source, err := s.writtenSource(ref)
	if err != nil || !dshworkflow.Recognize(source.Text) {
		return source, nil, err
	}
	choices, err := s.dshChoices(s.life)
	if err != nil {
		return source, nil, err
	}
	t, err := translate(source.Text, choices)
	if err != nil {
		problem := workflow.Problem{Code: "invalid_value", Message: messageOf(err), Line: 1}
		return source, nil, &InputError{Message: source.Key + " is not a valid workflow. Mend it and try again.", Problems: []workflow.Problem{problem}}
	}
	source.Text = t.Text
	return source, t, nil
}

func isDshFile(path string) bool {
	text, err := readUpTo(path, workflow.MaxFileSize)
	return err == nil && dshworkflow.Recognize(text)
}

func translate(file []byte, choices dshworkflow.Choices) (*translated, error) {
	def, err := dshworkflow.Parse(file)
	if err != nil {
		return nil, refusal(err)
	}
	t := &translated{def: def, original: dshworkflow.Plain(file)}
	t.Translation, err = dshworkflow.Translate(def, choices)
	return t, refusal(err)
}

// load refuses a translation that is not a valid workflow.
func (t *translated) load() (*opened, error) {
	o := &opened{ref: "The definition", foreign: t, definition: store.Definition{Source: workflow.Source{Key: dshPrefix + t.def.ID, Text: t.Text}}}
	if o.flow, o.problems = o.definition.Load(); len(o.problems) > 0 {
		o.problems = t.Locate(t.original, o.problems)
	}
	return o, o.runnable()
}

// hints is a workflow's advice, and for a file of dsh-workflow's also what was not carried over.
func (o *opened) hints() []workflow.Problem {
	hints := o.flow.Hints()
	if o.foreign == nil {
		return hints
	}
	for _, note := range o.foreign.Notes {
		hints = append(hints, workflow.Problem{Code: note.Code, Message: note.Message, Node: note.Node})
	}
	return o.foreign.Locate(o.foreign.original, hints)
}

// dshChoices is what a person has answered in earlier imports.
func (s *Service) dshChoices(ctx context.Context) (dshworkflow.Choices, error) {
	rows, err := s.store.Queries().DshAnswers(ctx)
	choices := dshworkflow.Choices{}
	for _, row := range rows {
		choices[dshworkflow.Question{Kind: row.Kind, Value: row.Value}] = row.Answer
	}
	return choices, err
}
