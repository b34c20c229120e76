package rest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"

	"baton/backend/compat/dshworkflow"
	"baton/backend/service"
	"baton/backend/workflow"
)

// Definition is a workflow's JSON as it was sent, so that fields which Baton does not know survive.
type Definition struct{ json.RawMessage }

var safeID = regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)

func vetID(id string) error {
	if len(id) > 200 || !safeID.MatchString(id) || id == "." || id == ".." {
		return invalid("%.200q cannot be an id. Use up to 200 letters, digits, `_`, `.` and `-`.", id)
	}
	return nil
}

// examine applies dsh-workflow's rules to a definition and, if it passes them, Baton's to its translation.
func (s *server) examine(ctx context.Context, in Definition) (*dshworkflow.Definition, *Validation, error) {
	var d dshworkflow.Definition
	if len(in.RawMessage) > 0 {
		if err := unmarshal(in.RawMessage, &d); err != nil {
			return nil, nil, err
		}
	}
	if d.ID == "" {
		return nil, nil, invalid("The definition has no id. Give it one.")
	}
	v := check(&d)
	if len(v.Errors) > 0 {
		return &d, v, nil
	}
	t, err := s.svc.TranslateDsh(ctx, in.RawMessage)
	if refusal, ok := errors.AsType[*service.InputError](err); ok {
		if v.Errors, err = issuesOf(refusal.Problems), nil; v.Errors == nil {
			v.error(Issue{Code: "invalid_value"}, "%s", refusal.Message)
		}
	}
	for _, note := range t.Notes {
		v.Notes = append(v.Notes, Issue{Code: note.Code, Message: note.Message, NodeID: t.Names.OriginalNode(note.Node)})
	}
	v.Valid = len(v.Errors) == 0
	return &d, v, err
}

// admit is examine for a definition that is about to be kept.
func (s *server) admit(ctx context.Context, in Definition) (*dshworkflow.Definition, *Validation, error) {
	d, v, err := s.examine(ctx, in)
	if err == nil && !v.Valid {
		err = &Failure{Message: "validation failed", Issues: v.Errors, status: http.StatusBadRequest}
	}
	return d, v, err
}

func (s *server) validate(r *http.Request, in Definition) (Validation, error) {
	_, v, err := s.examine(r.Context(), in)
	if err != nil {
		return Validation{}, err
	}
	return *v, nil
}

type Kept struct {
	Warnings []Issue    `json:"warnings"`
	Notes    []Issue    `json:"notes" jsonschema:"What Baton leaves out or changes in order to run it."`
	Workflow Definition `json:"workflow"`
}

type Saved struct {
	Saved bool `json:"saved"`
	Kept
}

type Imported struct {
	Imported bool `json:"imported"`
	Kept
}

func (s *server) save(r *http.Request, in Definition) (Saved, error) {
	kept, err := s.keep(r.Context(), in, false)
	return Saved{true, kept}, err
}

func (s *server) importWorkflow(r *http.Request, in Definition) (Imported, error) {
	kept, err := s.keep(r.Context(), in, true)
	return Imported{true, kept}, err
}

func (s *server) keep(ctx context.Context, in Definition, keepRevision bool) (Kept, error) {
	d, v, err := s.admit(ctx, in)
	if err == nil {
		err = vetID(d.ID)
	}
	if err == nil {
		in.RawMessage, err = withBounds(in.RawMessage, d, v.Loops)
	}
	if err != nil {
		return Kept{}, err
	}
	saved, err := s.svc.SaveDshWorkflow(ctx, in.RawMessage, keepRevision)
	return Kept{v.Warnings, v.Notes, Definition{saved.Definition}}, err
}

// withBounds appends an entry to loops for each cycle that has none.
func withBounds(definition json.RawMessage, d *dshworkflow.Definition, cycles [][]string) (json.RawMessage, error) {
	var written struct{ Loops []any }
	if err := json.Unmarshal(definition, &written); err != nil {
		return nil, err
	}
	number := 0
	for _, members := range cycles {
		for !bounded(d, members) {
			number++
			loop := dshworkflow.Loop{LoopID: fmt.Sprintf("loop_%03d", number), NodeIDs: members, MaxIterations: workflow.DefaultMaxIterations}
			if !slices.ContainsFunc(d.Loops, func(other dshworkflow.Loop) bool { return other.LoopID == loop.LoopID }) {
				d.Loops, written.Loops = append(d.Loops, loop), append(written.Loops, loop)
			}
		}
	}
	if number == 0 {
		return definition, nil
	}
	return dshworkflow.With(definition, object{"loops": written.Loops})
}

func (s *server) workflows(r *http.Request, _ none) ([]Definition, error) {
	saved, err := s.svc.DshWorkflows(r.Context())
	definitions := make([]Definition, len(saved))
	for i, w := range saved {
		definitions[i].RawMessage = w.Definition
	}
	return definitions, err
}

// revision reads the workflow that a request's path names. No version means the current one.
func (s *server) revision(r *http.Request, version string) (service.DshWorkflow, error) {
	id := r.PathValue("id")
	number, _ := strconv.Atoi(version)
	if version != "" && number < 1 {
		number = -1
	}
	saved, err := s.svc.DshWorkflow(r.Context(), id, number)
	switch {
	case errors.Is(err, service.ErrNoDshWorkflow) && version == "":
		err = refuse(http.StatusNotFound, "There is no workflow %q. /api/workflows lists them.", id)
	case errors.Is(err, service.ErrNoDshWorkflow):
		err = refuse(http.StatusNotFound, "There is no version %s of a workflow %q. /api/workflows/%[2]s/versions lists them.", version, id)
	}
	return saved, err
}

func (s *server) workflow(r *http.Request, _ none) (Definition, error) {
	saved, err := s.revision(r, r.URL.Query().Get("version"))
	return Definition{saved.Definition}, err
}

// saved finds a workflow and its revisions, of which it has none if it does not exist.
func (s *server) saved(ctx context.Context, id string) (ours string, revisions []service.Revision, err error) {
	current, err := s.svc.DshWorkflow(ctx, id, 0)
	if errors.Is(err, service.ErrNoDshWorkflow) {
		return "", nil, nil
	}
	if err == nil {
		revisions, err = s.svc.Revisions(ctx, current.Workflow)
	}
	return current.Workflow, revisions, err
}

type Size struct {
	NodeCount int `json:"nodeCount"`
	EdgeCount int `json:"edgeCount"`
}

func sizeOf(definition json.RawMessage) Size {
	var d struct{ Nodes, Edges []struct{} }
	_ = json.Unmarshal(definition, &d) // it has been validated
	return Size{len(d.Nodes), len(d.Edges)}
}

type Version struct {
	Revision int    `json:"revision"`
	SavedAt  string `json:"savedAt"`
	Name     string `json:"name"`
	Size
}

func (s *server) versions(r *http.Request, _ none) ([]Version, error) {
	ours, revisions, err := s.saved(r.Context(), r.PathValue("id"))
	versions := make([]Version, len(revisions))
	for i := 0; i < len(revisions) && err == nil; i++ {
		var w service.DshWorkflow
		w, err = s.svc.DshRevision(r.Context(), ours, revisions[i].Number)
		versions[i] = Version{revisions[i].Number, stamp(&revisions[i].SavedAt), revisions[i].Name, sizeOf(w.Definition)}
	}
	return versions, err
}

type Removed struct {
	Removed bool `json:"removed"`
}

type RemovedWorkflow struct {
	Removed    bool `json:"removed"`
	Executions int  `json:"removedExecutions"`
	Versions   int  `json:"removedVersions"`
}

func (s *server) deleteWorkflow(r *http.Request, _ none) (RemovedWorkflow, error) {
	ours, revisions, err := s.saved(r.Context(), r.PathValue("id"))
	if ours == "" || err != nil {
		return RemovedWorkflow{}, err
	}
	executions, err := s.svc.PurgeWorkflow(r.Context(), ours)
	return RemovedWorkflow{true, executions, len(revisions)}, refusedAs(http.StatusConflict, err)
}
