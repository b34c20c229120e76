package service

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"baton/backend/compat/dshworkflow"
	"baton/backend/library"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
	"baton/backend/workflow/edit"
)

// SaveScriptTemplate adds a template of dsh-workflow's to the library.
func (s *Service) SaveScriptTemplate(ctx context.Context, template dshworkflow.Template) error {
	named, err := dshworkflow.With(template.Def, map[string]any{"name": template.Name, "description": template.Description})
	if err != nil {
		return err
	}
	t, err := s.TranslateDsh(ctx, named)
	if err != nil {
		return err
	}
	if _, err := s.library.SaveTemplate(template.ID, t.Text); err != nil {
		return refusalIf[*library.Refusal](err)
	}
	return s.keepOriginal(ctx, library.TemplatePrefix+template.ID, t.Text, template)
}

// SaveScriptPreset adds a preset of dsh-workflow's to the library.
func (s *Service) SaveScriptPreset(ctx context.Context, preset dshworkflow.Preset) error {
	choices, err := s.dshChoices(ctx)
	if err != nil {
		return err
	}
	t, err := dshworkflow.TranslatePreset(preset, choices)
	if err != nil {
		return refusal(err)
	}
	if _, err := s.library.SavePreset(preset.ID, t.Text); err != nil {
		return refusalIf[*library.Refusal](err)
	}
	return s.keepOriginal(ctx, workflow.PresetPrefix+preset.ID, t.Text, preset)
}

func (s *Service) keepOriginal(ctx context.Context, ref string, text []byte, original any) error {
	data, err := json.Marshal(original)
	if err != nil {
		return err
	}
	return s.store.Write(ctx, func(q *db.Queries) error {
		return q.PutDshOriginal(ctx, db.PutDshOriginalParams{Ref: ref, Digest: digestOf(text), Original: data})
	})
}

func (s *Service) forgetOriginal(ctx context.Context, ref string) error {
	return s.store.Write(ctx, func(q *db.Queries) error { return q.DeleteDshOriginal(ctx, ref) })
}

// original reads what a script sent, unless the library's file has been changed since.
func (s *Service) original(ctx context.Context, source workflow.Source, into any) (found bool, err error) {
	data, err := s.store.Queries().DshOriginal(ctx, db.DshOriginalParams{Ref: source.Key, Digest: digestOf(source.Text)})
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, json.Unmarshal(data, into)
}

// ScriptTemplate returns any template as dsh-workflow's, without its category.
func (s *Service) ScriptTemplate(ctx context.Context, id string) (template dshworkflow.Template, err error) {
	o, err := s.open(ctx, library.TemplatePrefix+id, 0)
	if err != nil {
		return template, err
	}
	if found, err := s.original(ctx, o.definition.Source, &template); found || err != nil {
		return template, err
	}
	if err := o.runnable(); err != nil {
		return template, err
	}
	def := dshworkflow.Export(o.flow, dshworkflow.Names{})
	def.ID = id
	data, err := json.Marshal(def)
	return dshworkflow.Template{ID: id, Name: def.Name, Description: def.Description, Def: data}, err
}

// ScriptPreset returns a preset as dsh-workflow's.
func (s *Service) ScriptPreset(ctx context.Context, listed Template) (preset dshworkflow.Preset, err error) {
	source := workflow.Source{Key: workflow.PresetPrefix + listed.ID}
	if source.Text, err = s.library.Preset(listed.ID); err != nil {
		return preset, refusalIf[*library.Refusal](err)
	}
	if found, err := s.original(ctx, source, &preset); found || err != nil {
		preset.ID = listed.ID // an import may have had to change it
		return preset, err
	}
	node, problems := workflow.LoadPreset(source, func(from workflow.Source, ref string) (workflow.Source, error) { return s.include(ctx, from, ref) })
	if len(problems) > 0 {
		return preset, &InputError{Message: "The preset " + listed.ID + " is not valid. Mend it and try again.", Problems: problems}
	}
	data, err := json.Marshal(dshworkflow.ExportNode(node))
	return dshworkflow.Preset{ID: listed.ID, Name: listed.Name, Description: listed.Description, Node: data}, err
}

// Instantiate saves a template as a new workflow, under an id and a name of a script's choosing.
func (s *Service) Instantiate(ctx context.Context, templateID, id, name string) (DshWorkflow, error) {
	if _, err := savedAsDsh(ctx, s.store.Queries(), id); err == nil {
		return DshWorkflow{}, refuse("A workflow has the id %s already. Choose another.", id)
	}
	o, err := s.openRunnable(ctx, library.TemplatePrefix+templateID, 0)
	if err != nil {
		return DshWorkflow{}, err
	}
	var sent dshworkflow.Template
	found, err := s.original(ctx, o.definition.Source, &sent)
	if found && err == nil {
		if sent.Def, err = dshworkflow.With(sent.Def, map[string]any{"id": id, "name": name, "createdAt": dshworkflow.Stamp(time.Now())}); err == nil {
			return s.SaveDshWorkflow(ctx, sent.Def, false)
		}
	}
	if err != nil {
		return DshWorkflow{}, err
	}

	// Copied as it is, it keeps what the other format cannot hold, such as its checks.
	value, _ := json.Marshal(name) // a string always encodes
	named, err := edit.Apply(o.definition.Source.Text, []edit.Op{{Op: "set", Key: "name", Value: value}}, s.library.Preset)
	if err != nil {
		return DshWorkflow{}, refusal(err)
	}
	copied := &opened{ref: "The workflow"}
	copied.definition, copied.flow, copied.problems = store.Gather(workflow.Source{Key: dshPrefix + id, Text: named.File},
		func(from workflow.Source, ref string) (workflow.Source, error) { return s.include(ctx, from, ref) })
	if err = copied.runnable(); err == nil {
		err = s.store.Write(ctx, func(q *db.Queries) error {
			_, err := store.Save(ctx, q, copied.flow.Name, copied.definition)
			return err
		})
	}
	if err != nil {
		return DshWorkflow{}, err
	}
	return s.DshWorkflow(ctx, id, 0)
}
