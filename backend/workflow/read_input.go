package workflow

import "go.yaml.in/yaml/v3"

var inputKeys = []string{"type", "label", "required", "default", "options", "kinds"}

func (r *reader) readInputs(f field) {
	for entry := range r.entries(f) {
		r.checkID(entry, "an input's name")
		if entry.key == OutputName {
			r.report(reservedName.at(entry.line, entry.key))
		}
		before := len(r.problems)
		in := r.readInput(entry)
		if len(r.problems) == before {
			r.checkInput(in)
		}
		r.flow.Inputs = append(r.flow.Inputs, in)
	}
}

func (r *reader) readInput(entry field) *RunInput {
	in := &RunInput{Name: entry.key, Label: entry.key, Type: InputText, Options: []string{}, Kinds: []Kind{}, Line: entry.line}
	for f := range r.fields(entry, "an input", inputKeys) {
		switch f.key {
		case "type":
			in.Type = choice(r, f, inputTypes...)
		case "label":
			in.Label = r.filled(f, "the words that the run form shows")
		case "required":
			in.Required = r.flag(f, false)
		case "options":
			in.Options = r.texts(f, "a list of the values to choose from")
		case "kinds":
			for _, item := range items(f) {
				in.Kinds = append(in.Kinds, choice(r, item, kinds...))
			}
		}
	}
	if f, ok := lookup(entry.value, "default"); ok {
		if in.Type == InputJSON && f.value.Kind != yaml.ScalarNode {
			in.Default = new(string(appendJSON(nil, f.value)))
		} else {
			in.Default = new(r.text(f))
		}
	}
	return in
}

func (r *reader) checkInput(in *RunInput) {
	typed := "`type: " + string(in.Type) + "`"
	switch {
	case in.Type == InputSelect && len(in.Options) == 0:
		r.report(missingKey.at(in.Line, "options", "the values to choose from"))
	case in.Type != InputSelect && len(in.Options) > 0:
		r.report(conflict.at(in.Line, "`options`", typed))
	case !in.Type.FileBacked() && len(in.Kinds) > 0:
		r.report(conflict.at(in.Line, "`kinds`", typed))
	case !in.Type.FileBacked() && in.Default != nil:
		if _, err := in.Parse(*in.Default); err != nil {
			r.report(badDefault.at(in.Line, err))
		}
	}
}
