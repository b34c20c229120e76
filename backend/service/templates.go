package service

import (
	"context"

	"baton/backend/library"
	"baton/backend/store"
	"baton/backend/workflow"
)

// Templates lists the built-in templates and the user's own.
func (s *Service) Templates(context.Context) ([]Template, error) {
	entries, err := s.library.Templates()
	return listOf(entries, templateView), err
}

// Presets lists the built-in node presets and the user's own.
func (s *Service) Presets(context.Context) ([]Template, error) {
	entries, err := s.library.Presets()
	return listOf(entries, templateView), err
}

func templateView(entry library.Entry) Template {
	return Template{ID: entry.ID, Name: entry.Name, Description: entry.Description, Builtin: entry.Builtin}
}

// SaveTemplate keeps a copy of a workflow as template:ID.
func (s *Service) SaveTemplate(ctx context.Context, ref, id string) (Template, error) {
	o, err := s.openRunnable(ctx, ref, 0)
	if err == nil {
		err = s.vetSeen(ctx, o)
	}
	if err != nil {
		return Template{}, err
	}
	copied := workflow.Source{Key: library.TemplatePrefix + id, Text: o.definition.Source.Text}
	_, _, problems := store.Gather(copied, func(from workflow.Source, ref string) (workflow.Source, error) { return s.include(ctx, from, ref) })
	if len(problems) > 0 {
		return Template{}, &InputError{Message: "As a template it would not work, since a template has no files beside it. Save what it includes first.", Problems: problems}
	}
	entry, err := s.library.SaveTemplate(id, copied.Text)
	return templateView(entry), refusalIf[*library.Refusal](err)
}

// SavePreset keeps a copy of a workflow's node, for other nodes to name as their preset.
func (s *Service) SavePreset(ctx context.Context, ref, node, id string) (Template, error) {
	o, err := s.open(ctx, ref, 0) // the rest of the workflow may be unfinished
	if err != nil {
		return Template{}, err
	}
	text, err := workflow.NodeSource(o.definition.Source.Text, node)
	if err != nil {
		return Template{}, refusal(err)
	}
	entry, err := s.library.SavePreset(id, text)
	return templateView(entry), refusalIf[*library.Refusal](err)
}

// DeleteTemplate removes one of the user's templates.
func (s *Service) DeleteTemplate(ctx context.Context, id string) error {
	if err := s.library.DeleteTemplate(id); err != nil {
		return refusalIf[*library.Refusal](err)
	}
	return s.forgetOriginal(ctx, library.TemplatePrefix+id)
}

// DeletePreset removes one of the user's presets.
func (s *Service) DeletePreset(ctx context.Context, id string) error {
	if err := s.library.DeletePreset(id); err != nil {
		return refusalIf[*library.Refusal](err)
	}
	return s.forgetOriginal(ctx, workflow.PresetPrefix+id)
}
