package rest

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"baton/backend/compat/dshworkflow"
	"baton/backend/service"
)

// formerIDs gives the ids of dsh-workflow's built-in templates to those of Baton's that took their places.
var formerIDs = map[string]string{
	"analyse-design-review": "tpl_review_pipeline",
	"draft-and-polish":      "tpl_loop_refine",
	"two-viewpoints":        "tpl_parallel_collect",
	"code-and-verify":       "tpl_local_code_demo",
	"research-and-design":   "tpl_research_design_review",
	"requirements-to-tests": "tpl_prd_tc",
	"data-pipeline":         "tpl_data_pipeline",
	"assess-and-decide":     "tpl_dual_track_review",
	"split-and-merge":       "tpl_split_parallel_merge",
	"code-review":           "tpl_code_review_pipeline",
}

func randomHex(digits int) string {
	data := make([]byte, digits/2)
	_, _ = rand.Read(data) // it never fails
	return hex.EncodeToString(data)
}

// Named is a template or a preset, in brief.
type Named struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

type ListedTemplate struct {
	Named
	Description string `json:"description"`
	Category    string `json:"category" jsonschema:"One of builtin, user."`
	Size
}

func (s *server) describeTemplate(r *http.Request, listed service.Template) (dshworkflow.Template, error) {
	template, err := s.svc.ScriptTemplate(r.Context(), listed.ID)
	template.ID, template.Category = cmp.Or(formerIDs[listed.ID], listed.ID), "user"
	if listed.Builtin {
		template.Category = "builtin"
	}
	return template, err
}

func (s *server) templates(r *http.Request, _ none) ([]ListedTemplate, error) {
	all, err := s.svc.Templates(r.Context())
	// Those that scripts know come first, so that the first of the list is one that their format can hold.
	slices.SortStableFunc(all, func(a, b service.Template) int { return min(len(formerIDs[b.ID]), 1) - min(len(formerIDs[a.ID]), 1) })
	list := []ListedTemplate{}
	for _, listed := range all {
		template, err := s.describeTemplate(r, listed)
		if err == nil {
			list = append(list, ListedTemplate{Named{template.ID, template.Name}, template.Description, template.Category, sizeOf(template.Def)})
		} else if !refused(err) { // one broken file must not hide the rest
			return nil, err
		}
	}
	return list, err
}

// findTemplate looks up the one in a request's path.
func (s *server) findTemplate(r *http.Request) (service.Template, error) {
	all, err := s.svc.Templates(r.Context())
	id := r.PathValue("id")
	if at := slices.IndexFunc(all, func(t service.Template) bool { return t.ID == id || formerIDs[t.ID] == id }); at >= 0 {
		return all[at], nil
	}
	return service.Template{}, cmp.Or[error](err, refuse(http.StatusNotFound, "There is no template %q. /api/templates lists them.", id))
}

func (s *server) template(r *http.Request, _ none) (dshworkflow.Template, error) {
	listed, err := s.findTemplate(r)
	if err != nil {
		return dshworkflow.Template{}, err
	}
	return s.describeTemplate(r, listed)
}

type NewTemplate struct {
	Def         Definition `json:"def"`
	Name        string     `json:"name,omitempty"`
	Description string     `json:"description,omitempty"`
}

type SavedTemplate struct {
	Saved    bool  `json:"saved"`
	Template Named `json:"template"`
}

func (s *server) saveTemplate(r *http.Request, in NewTemplate) (SavedTemplate, error) {
	d, _, err := s.admit(r.Context(), in.Def)
	if err != nil {
		return SavedTemplate{}, err
	}
	now := dshworkflow.Stamp(time.Now())
	template := dshworkflow.Template{
		ID: "tpl_" + randomHex(8), Name: cmp.Or(in.Name, d.Name, d.ID), Description: in.Description, Def: in.Def.RawMessage, CreatedAt: now, UpdatedAt: now,
	}
	return SavedTemplate{true, Named{template.ID, template.Name}}, s.svc.SaveScriptTemplate(r.Context(), template)
}

func (s *server) deleteTemplate(r *http.Request, _ none) (Removed, error) {
	listed, err := s.findTemplate(r)
	if _, absent := err.(*Failure); absent { //nolint:errorlint // it is not wrapped
		return Removed{false}, nil
	}
	if err == nil {
		err = s.svc.DeleteTemplate(r.Context(), listed.ID)
	}
	return Removed{true}, err
}

type Instance struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
}

type Created struct {
	Created  bool       `json:"created"`
	Workflow Definition `json:"workflow"`
}

func (s *server) instantiate(r *http.Request, in Instance) (Created, error) {
	listed, err := s.findTemplate(r)
	id := cmp.Or(in.ID, "wf_"+strings.TrimPrefix(r.PathValue("id"), "tpl_")+"_"+randomHex(6))
	if err == nil {
		err = vetID(id)
	}
	if err != nil {
		return Created{}, err
	}
	saved, err := s.svc.Instantiate(r.Context(), listed.ID, id, cmp.Or(in.Name, listed.Name))
	return Created{true, Definition{saved.Definition}}, err
}

type ListedPreset struct {
	Named
	Description string `json:"description"`
	NodeType    string `json:"nodeType"`
	Model       string `json:"model"`
	CreatedAt   string `json:"createdAt"`
}

func (s *server) presets(r *http.Request, _ none) ([]ListedPreset, error) {
	all, err := s.svc.Presets(r.Context())
	list := []ListedPreset{}
	// dsh-workflow had no built-in ones, so a script takes all that are listed for its own.
	for _, listed := range slices.DeleteFunc(all, func(preset service.Template) bool { return preset.Builtin }) {
		var node dshworkflow.Node
		preset, err := s.svc.ScriptPreset(r.Context(), listed)
		if err == nil && json.Unmarshal(preset.Node, &node) == nil {
			list = append(list, ListedPreset{Named{preset.ID, preset.Name}, preset.Description, node.Type, node.ModelConfig.Model, preset.CreatedAt})
		} else if err != nil && !refused(err) {
			return nil, err
		}
	}
	return list, err
}

func (s *server) findPreset(r *http.Request) (service.Template, error) {
	all, err := s.svc.Presets(r.Context())
	id := r.PathValue("id")
	if at := slices.IndexFunc(all, func(t service.Template) bool { return t.ID == id }); at >= 0 {
		return all[at], nil
	}
	absent := refuse(http.StatusNotFound, "There is no preset %q. /api/presets lists them.", id)
	if r.Method == http.MethodDelete {
		absent.Removed = new(false)
	}
	return service.Template{}, cmp.Or[error](err, absent)
}

func (s *server) preset(r *http.Request, _ none) (dshworkflow.Preset, error) {
	listed, err := s.findPreset(r)
	if err != nil {
		return dshworkflow.Preset{}, err
	}
	return s.svc.ScriptPreset(r.Context(), listed)
}

type NewPreset struct {
	Node        json.RawMessage `json:"node"`
	Name        string          `json:"name,omitempty"`
	Description string          `json:"description,omitempty"`
}

type SavedPreset struct {
	Saved  bool  `json:"saved"`
	Preset Named `json:"preset"`
}

func (s *server) savePreset(r *http.Request, in NewPreset) (SavedPreset, error) {
	var node struct{ ID, Type, Name string }
	if _ = json.Unmarshal(in.Node, &node); node.Type != dshworkflow.Agent && node.Type != dshworkflow.HumanTask {
		return SavedPreset{}, invalid("A preset needs a node whose type is agent or human_task.")
	}
	preset := dshworkflow.Preset{ID: "preset_" + randomHex(8), Description: in.Description, CreatedAt: dshworkflow.Stamp(time.Now())}
	preset.Name = cmp.Or(in.Name, node.Name, node.ID, preset.ID)
	var err error
	if preset.Node, err = dshworkflow.With(in.Node, object{"id": "", "position": dshworkflow.Point{}}); err == nil {
		err = s.svc.SaveScriptPreset(r.Context(), preset)
	}
	return SavedPreset{true, Named{preset.ID, preset.Name}}, err
}

func (s *server) deletePreset(r *http.Request, _ none) (Removed, error) {
	listed, err := s.findPreset(r)
	if err == nil {
		err = s.svc.DeletePreset(r.Context(), listed.ID)
	}
	return Removed{true}, err
}
