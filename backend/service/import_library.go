package service

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"baton/backend/compat/dshworkflow"
	"baton/backend/library"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// importShelf is how one folder's files become entries of the library.
type importShelf struct {
	folder    string
	prefix    string // of a reference to an entry
	translate func(file string) (id string, t dshworkflow.Translation, err error)
	read      func(id string) ([]byte, error)
	save      func(id string, text []byte) (library.Entry, error)
	counter   func(*ImportCounts) *int
}

func (im *importer) shelves() []importShelf {
	l := im.Service.library
	return []importShelf{
		{dshworkflow.Templates, library.TemplatePrefix, im.template, l.Template, l.SaveTemplate, func(c *ImportCounts) *int { return &c.Templates }},
		{dshworkflow.Presets, workflow.PresetPrefix, im.preset, l.Preset, l.SavePreset, func(c *ImportCounts) *int { return &c.Presets }},
	}
}

func (im *importer) template(file string) (id string, t dshworkflow.Translation, err error) {
	var template dshworkflow.Template
	if err := im.dir.Decode(file, &template); err != nil {
		return "", t, err
	}
	if template.Def == nil {
		return "", t, refuse("The file has no `def`.")
	}
	def, err := dshworkflow.Parse(template.Def)
	if err != nil {
		return "", t, err
	}
	def.Name, def.Description = cmp.Or(template.Name, def.Name), cmp.Or(template.Description, def.Description)
	t, err = dshworkflow.Translate(def, im.choices)
	return template.ID, t, err
}

func (im *importer) preset(file string) (id string, t dshworkflow.Translation, err error) {
	var preset dshworkflow.Preset
	if err := im.dir.Decode(file, &preset); err != nil {
		return "", t, err
	}
	if preset.Node == nil {
		return "", t, refuse("The file has no `node`.")
	}
	t, err = dshworkflow.TranslatePreset(preset, im.choices)
	return preset.ID, t, err
}

func (im *importer) library(ctx context.Context) error {
	for _, shelf := range im.shelves() {
		seen := map[string]string{}
		err := im.each(ctx, im.dir.Files[shelf.folder], func(file string) error {
			id, t, err := shelf.translate(file)
			if err != nil {
				return refusal(err)
			}
			id = dshworkflow.Slug(id)
			if first, taken := seen[id]; taken {
				return refuse("Its id, %s, is also that of %s. Give it another.", id, first)
			}
			seen[id] = file
			im.ask(t)
			return im.shelve(ctx, shelf, file, id, t)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// shelve replaces only what an import wrote and nobody has changed since.
func (im *importer) shelve(ctx context.Context, shelf importShelf, file, id string, t dshworkflow.Translation) error {
	added := false
	err := im.store.WriteRepeatable(ctx, func(q *db.Queries) error {
		before, err := imported(ctx, q, shelf.folder, id)
		if err != nil || bytes.Equal(before, digestOf(t.Text)) {
			return err
		}
		if present, absent := shelf.read(id); absent == nil && !bytes.Equal(present, t.Text) && !bytes.Equal(digestOf(present), before) {
			return refuse("Baton has its own %s, which was left as it is. Delete or rename that to import this one.", id)
		}
		if _, err := shelf.save(id, t.Text); err != nil {
			return refusalIf[*library.Refusal](err)
		}
		added = true
		var original json.RawMessage
		if err := im.dir.Decode(file, &original); err != nil {
			return err
		}
		return errors.Join(noteImported(ctx, q, shelf.folder, id, t.Text),
			q.PutDshOriginal(ctx, db.PutDshOriginalParams{Ref: shelf.prefix + id, Digest: digestOf(t.Text), Original: original}))
	})
	if err == nil {
		im.tally(file, added, shelf.counter, t.Notes)
	}
	return err
}
