// Package library owns templates and node presets: those built into Baton, and those that the user
// keeps as files in the configuration directory.
package library

import (
	"cmp"
	"fmt"
	"strings"

	"baton/backend/workflow"
)

// TemplatePrefix begins the reference by which a command or a subworkflow names a template.
const TemplatePrefix = "template:"

// Entry describes a template or a preset.
type Entry struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Builtin     bool   `json:"builtin"`
}

// Refusal is the error of a request that was wrong in itself. Nothing has changed.
type Refusal struct{ Message string } //nolint:errname // the word that the docs use

func (r *Refusal) Error() string { return r.Message }

func refuse(format string, args ...any) error { return &Refusal{fmt.Sprintf(format, args...)} }

// Library keeps nothing in memory, so it sees what other processes and editors save.
type Library struct{ templates, presets shelf }

// New touches no file. A folder is made when something is first saved in it.
func New(configDir string) *Library {
	l := &Library{}
	l.templates = shelf{noun: "template", unlisted: "tracks", configDir: configDir, inspect: l.inspectTemplate}
	l.presets = shelf{noun: "preset", unlisted: "stages", configDir: configDir, inspect: l.inspectPreset}
	return l
}

// Templates lists the built-in templates and then the user's, each in the order of their ids.
func (l *Library) Templates() ([]Entry, error) { return l.templates.list() }

// TemplateIDs lists the templates without reading them, as far as they can be listed.
func (l *Library) TemplateIDs() []string {
	ids, _ := l.templates.ids()
	return ids
}

// Builtin reports whether a template ships with Baton.
func (l *Library) Builtin(id string) bool { return workflow.ValidID(id) && l.templates.builtin(id) }

// Template returns a template's workflow file.
func (l *Library) Template(id string) ([]byte, error) { return l.templates.read(id) }

// SaveTemplate adds or replaces one of the user's templates, if the text is a valid workflow.
func (l *Library) SaveTemplate(id string, text []byte) (Entry, error) {
	return l.templates.save(id, text)
}

// DeleteTemplate removes one of the user's templates.
func (l *Library) DeleteTemplate(id string) error { return l.templates.delete(id) }

// Presets lists the built-in presets and then the user's, each in the order of their ids.
func (l *Library) Presets() ([]Entry, error) { return l.presets.list() }

// Preset returns a preset's YAML, which is the keys of one node.
func (l *Library) Preset(id string) ([]byte, error) { return l.presets.read(id) }

// SavePreset adds or replaces one of the user's presets, if the text is a valid node.
func (l *Library) SavePreset(id string, text []byte) (Entry, error) { return l.presets.save(id, text) }

// DeletePreset removes one of the user's presets.
func (l *Library) DeletePreset(id string) error { return l.presets.delete(id) }

func (l *Library) inspectTemplate(id string, text []byte) (Entry, []workflow.Problem) {
	src := workflow.Source{Key: TemplatePrefix + id, Text: text}
	flow, problems := workflow.Load(src, l.resolver(src))
	if flow == nil {
		return Entry{ID: id, Name: id}, problems
	}
	return Entry{ID: id, Name: flow.Name, Description: flow.Description}, problems
}

func (l *Library) inspectPreset(id string, text []byte) (Entry, []workflow.Problem) {
	src := workflow.Source{Key: workflow.PresetPrefix + id, Text: text}
	n, problems := workflow.LoadPreset(src, l.resolver(src))
	if n == nil {
		return Entry{ID: id, Name: id}, problems
	}
	return Entry{ID: id, Name: cmp.Or(n.Name, n.Identity, id), Description: firstSentence(cmp.Or(n.Role, n.Instructions, n.Run))}, problems
}

// resolver finds what is in the library, with a text that may not be saved yet in its place.
func (l *Library) resolver(pending workflow.Source) workflow.Resolver {
	return func(_ workflow.Source, ref string) (src workflow.Source, err error) {
		src.Key = ref
		if ref == pending.Key {
			src = pending
		} else if id, ok := strings.CutPrefix(ref, workflow.PresetPrefix); ok {
			src.Text, err = l.Preset(id)
		} else if id, ok := strings.CutPrefix(ref, TemplatePrefix); ok {
			src.Text, err = l.Template(id)
		} else {
			err = refuse("it is not in the library")
		}
		return src, err
	}
}

func firstSentence(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if sentence, _, more := strings.Cut(text, ". "); more {
		return sentence + "."
	}
	return text
}
