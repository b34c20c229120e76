package service

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"baton/backend/builder"
	"baton/backend/compat/dshworkflow"
	"baton/backend/library"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
	"baton/backend/workflow/edit"
)

const recentDrafts = 20

// Handle says which workflow an agent means: the first of these that is not blank.
type Handle struct {
	Draft    string
	Workflow string // a saved one's id or name
	Graph    []byte // the text of a workflow file
}

// Built is where a workflow stands after a call of the builder.
type Built struct {
	DraftID    string `json:"draft_id,omitempty"`
	WorkflowID string `json:"workflow_id,omitempty"`
	Revision   int64  `json:"revision,omitempty"` // the saved workflow's current one
	Enabled    *bool  `json:"enabled,omitempty"`
	Name       string `json:"name,omitempty"`
	Persisted  bool   `json:"persisted"`         // this call saved it
	Unsaved    bool   `json:"unsaved,omitempty"` // the draft differs from what it was made from
	builder.Findings
	Trace    *builder.Trace  `json:"dry_run,omitempty"`
	Outdated *Outdated       `json:"outdated,omitempty"`
	Graph    json.RawMessage `json:"graph,omitempty"`
	Added    []string        `json:"added,omitempty"` // the nodes and edges that an edit added or renamed
}

// subject is what a Handle led to, as a draft. It has an id only if it is stored.
type subject struct {
	db.Draft
	from origin
}

// Blank reports whether the handle names nothing.
func (h Handle) Blank() bool {
	return strings.TrimSpace(h.Draft+h.Workflow) == "" && len(h.Graph) == 0
}

func (s *Service) subject(ctx context.Context, h Handle) (sub subject, err error) {
	switch draft, ref := strings.TrimSpace(h.Draft), strings.TrimSpace(h.Workflow); {
	case draft != "":
		draft = strings.TrimPrefix(draft, DraftPrefix)
		if sub.Draft, sub.from, err = s.draft(ctx, draft); err != nil && sub.ID == "" {
			if _, unknown := s.saved(ctx, draft); unknown == nil {
				return sub, refuse("%q is a saved workflow, not a draft. Give it as workflow_id.", draft)
			}
			return sub, refuse("There is no draft %q. Use a draft_id from an earlier answer, or from list_workflows.", draft)
		}
		return sub, err
	case ref != "":
		owner, err := s.savedForAgent(ctx, ref)
		if err != nil {
			return sub, err
		}
		return s.newSubject(ctx, owner.ID)
	case len(h.Graph) == 0:
		return sub, refuse("Give draft_id, workflow_id or graph. The first of those that is given counts.")
	}
	if sub, err = s.newSubject(ctx, OriginNew); err == nil {
		sub.Text, err = s.conform(ctx, []byte("baton: 1\n"), h.Graph)
	}
	return sub, err
}

// savedForAgent finds a saved workflow by its id or name, and never by a file.
func (s *Service) savedForAgent(ctx context.Context, ref string) (db.Workflow, error) {
	owner, err := s.saved(ctx, ref)
	if _, refused := errors.AsType[*InputError](err); !refused || strings.HasPrefix(err.Error(), "Several") {
		return owner, err
	}
	if _, err := s.store.Queries().Draft(ctx, strings.TrimPrefix(ref, DraftPrefix)); !errors.Is(err, sql.ErrNoRows) {
		return owner, cmp.Or(err, refuse("%q is a draft, not a saved workflow. Give it as draft_id, where a tool takes that.", ref))
	}
	saved, err := s.store.Queries().SavedWorkflows(ctx)
	names := listOf(saved, func(w db.Workflow) string { return w.Name })
	return owner, cmp.Or(err, refuse("No saved workflow has the id or name %q.%s list_workflows lists them.", ref, didYouMean(ref, names)))
}

func (s *Service) newSubject(ctx context.Context, name string) (subject, error) {
	from, err := s.origin(ctx, name)
	return subject{db.Draft{Origin: name, Base: from.text(), Text: from.text(), ByAgent: true}, from}, err
}

// conform changes a file to say what a graph does, which may be a definition of dsh-workflow's.
func (s *Service) conform(ctx context.Context, file, graph []byte) ([]byte, error) {
	if dshworkflow.Recognize(graph) {
		t, err := s.TranslateDsh(ctx, graph)
		if err != nil {
			return nil, err
		}
		graph = t.Text
	}
	text, err := edit.Conform(file, graph)
	if err != nil {
		return nil, refuse("The graph cannot be read: %s.", strings.TrimSuffix(err.Error(), "."))
	}
	return text, nil
}

// keepAsDraft stores a subject as a new draft of the agent's own, beside any that a person has open.
func (s *Service) keepAsDraft(ctx context.Context, sub *subject) error {
	sub.ID, sub.Kept, sub.Unkept = store.NewID(), sub.Base, !bytes.Equal(sub.Base, sub.Text)
	return s.store.Write(ctx, func(q *db.Queries) error { return store.PutDraft(ctx, q, sub.Draft) })
}

// place says where a subject is.
func (sub subject) place() Built {
	built := Built{DraftID: sub.ID, WorkflowID: sub.from.owner.ID, Revision: sub.from.owner.Revision, Unsaved: sub.ID != "" && !bytes.Equal(sub.Text, sub.Base)}
	if built.Problems = []builder.Finding{}; built.WorkflowID != "" {
		built.Enabled = &sub.from.owner.Enabled
	}
	return built
}

// assess puts a subject through validation, the gates and a dry run. Every call of the builder
// answers with this, so no two of them can disagree.
func (s *Service) assess(ctx context.Context, sub subject, request RunRequest) (Built, *opened, error) {
	o, built := s.load(ctx, sub.Draft, sub.from), sub.place()
	built.Findings = s.gates(ctx).Check(sub.Text, o.flow, o.problems)
	if o.flow != nil {
		built.Name = o.flow.Name
	}
	if len(built.Problems) > 0 {
		return built, o, nil
	}
	scratch, err := s.scratch("dry-run-")
	if err != nil {
		return built, o, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	inputs, err := s.runInputs(withoutFileDefaults(o.flow.Inputs), request.Inputs, store.Plan{Rehearsal: true})
	if err != nil {
		return built, o, err
	}
	given := workflow.Artifact{Name: workflow.OutputName, Kind: workflow.KindText, Text: cmp.Or(request.Request, placeholderText)}
	trace, err := builder.DryRun(ctx, o.flow, append([]workflow.Artifact{given}, inputs...), scratch, &built.Findings)
	built.Trace = &trace
	return built, o, err
}

// scratch makes an empty folder, which the caller removes.
func (s *Service) scratch(prefix string) (string, error) {
	if err := os.MkdirAll(s.options.Dirs.Cache, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(s.options.Dirs.Cache, prefix)
}

// withoutFileDefaults leaves those inputs to placeholders, as a dry run has no project to find the files in.
func withoutFileDefaults(inputs []*workflow.RunInput) []*workflow.RunInput {
	return listOf(inputs, func(input *workflow.RunInput) *workflow.RunInput {
		copied := *input
		if input.Type.FileBacked() {
			copied.Default = nil
		}
		return &copied
	})
}

// Assess checks and rehearses a workflow, with the request and inputs of run. It stores nothing.
func (s *Service) Assess(ctx context.Context, h Handle, run RunRequest) (Built, error) {
	sub, err := s.subject(ctx, h)
	if err != nil {
		return Built{}, err
	}
	built, _, err := s.assess(ctx, sub, run)
	return built, err
}

// ReadGraph is Assess with what the workflow says.
func (s *Service) ReadGraph(ctx context.Context, h Handle) (Built, error) {
	sub, err := s.subject(ctx, h)
	if err != nil {
		return Built{}, err
	}
	built, _, err := s.assess(ctx, sub, RunRequest{})
	built.Graph = graphOf(sub.Text)
	return built, err
}

// graphOf is what a text says but for its layout, which an agent has no use for. It is nil if the text cannot be parsed.
func graphOf(text []byte) json.RawMessage {
	if bytes.Contains(text, []byte("layout")) {
		if bare, err := edit.Apply(text, []edit.Op{{Op: "unset", Key: "layout"}}, nil); err == nil {
			text = bare.File
		}
	}
	graph, _ := workflow.Values(text)
	return graph
}

// BuildRequest has the builder change a workflow.
type BuildRequest struct {
	Handle
	Template string // what a new draft starts from, if there is no handle
	Name     string
	Ops      []json.RawMessage
}

// StartDraft stores a new draft, even of a workflow with problems. One of a saved workflow or of
// another draft is a copy, which will be a new workflow.
func (s *Service) StartDraft(ctx context.Context, request BuildRequest) (Built, error) {
	sub, err := s.copyOf(ctx, request)
	if err == nil {
		sub.Text, _, err = s.rewrite(ctx, sub, request)
	}
	if err == nil {
		err = s.keepAsDraft(ctx, &sub)
	}
	if err != nil {
		return Built{}, err
	}
	built, _, err := s.assess(ctx, sub, RunRequest{})
	if len(request.Graph) == 0 { // or else the agent has just written it
		built.Graph = graphOf(sub.Text)
	}
	return built, err
}

func (s *Service) copyOf(ctx context.Context, request BuildRequest) (subject, error) {
	sub, err := s.newSubject(ctx, OriginNew)
	switch id := strings.TrimPrefix(strings.TrimSpace(request.Template), library.TemplatePrefix); {
	case err != nil:
	case !request.Blank():
		var original subject
		original, err = s.subject(ctx, request.Handle)
		sub.Text = original.Text
	case id != "":
		sub.Text, err = s.library.Template(id)
	}
	return sub, refusalIf[*library.Refusal](err)
}

// rewrite returns a subject's text after a request's operations, with its name.
func (s *Service) rewrite(ctx context.Context, sub subject, request BuildRequest) (text []byte, added []string, err error) {
	ops := request.Ops
	if name := strings.TrimSpace(request.Name); name != "" {
		op, _ := json.Marshal(map[string]string{"op": "set", "key": "name", "value": name}) //nolint:errchkjson // it is text
		ops = append(slices.Clip(ops), op)
	}
	if len(ops) == 0 {
		return sub.Text, nil, nil
	}
	result, err := builder.Edit(sub.Text, ops, s.presetsOf(ctx, sub.from))
	return result.File, append(result.Nodes, result.Edges...), refusal(err)
}

// EditGraph applies an agent's operations. They go back into a draft, or into a new draft of a saved
// workflow; an inline graph is only handed back. A draft keeps them even if it then has problems.
func (s *Service) EditGraph(ctx context.Context, request BuildRequest) (Built, error) {
	sub, err := s.subject(ctx, request.Handle)
	if err != nil {
		return Built{}, err
	}
	if len(request.Ops) == 0 && strings.TrimSpace(request.Name) == "" {
		return sub.place(), refuse(`ops is empty. Give a list of operations, such as [{"op":"update","node":"ID","value":{"role":"..."}}].`)
	}
	var added []string
	before := sub.place()
	if sub.ID != "" {
		sub.Draft, added, err = s.editDraft(ctx, sub.ID, request)
	} else if sub.Text, added, err = s.rewrite(ctx, sub, request); err == nil && sub.from.kind == OriginSaved {
		err = s.keepAsDraft(ctx, &sub)
	}
	if err != nil {
		return before, err
	}
	built, _, err := s.assess(ctx, sub, RunRequest{})
	if built.Added = added; sub.ID == "" {
		built.Graph = graphOf(sub.Text)
	}
	return built, err
}

// editDraft makes one step of a draft, and marks it as an agent's.
func (s *Service) editDraft(ctx context.Context, id string, request BuildRequest) (row db.Draft, added []string, err error) {
	row, err = s.store.ChangeDraft(ctx, id, func(d *store.Draft) error {
		from, err := s.origin(ctx, d.Origin)
		var text []byte
		if err == nil {
			text, added, err = s.rewrite(ctx, subject{d.Draft, from}, request)
		}
		if err != nil {
			return err
		}
		if !d.Unkept {
			d.Kept = d.Text
		}
		d.Unkept = !bytes.Equal(d.Kept, text)
		return d.Record(ctx, text, "")
	})
	return row, added, explainDraft(err, id)
}

// AgentDraft is a draft that an agent has left unsaved.
type AgentDraft struct {
	DraftID    string `json:"draft_id"`
	Name       string `json:"name"`
	WorkflowID string `json:"workflow_id,omitempty"`
}

// AgentDrafts lists the latest of them, newest first.
func (s *Service) AgentDrafts(ctx context.Context) ([]AgentDraft, error) {
	drafts, err := s.store.Queries().AgentDrafts(ctx, recentDrafts)
	return listOf(drafts, func(d db.Draft) AgentDraft {
		var says struct{ Name string }
		values, _ := workflow.Values(d.Text)
		_ = json.Unmarshal(values, &says) // a draft may have no name yet
		if d.Origin == OriginNew {
			d.Origin = ""
		}
		return AgentDraft{d.ID, says.Name, d.Origin}
	}), err
}
