package service

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"

	"baton/backend/artifact"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// Draft is a workflow that is being edited.
type Draft struct {
	ID       string   `json:"id"`
	Version  int64    `json:"version"`
	Origin   string   `json:"origin"` // the reference that opens it again
	Kind     string   `json:"kind"`   // of its origin: new, template, saved or file
	Unsaved  bool     `json:"unsaved"`
	Missing  bool     `json:"missing"` // its file is gone, and saving writes it again
	Enabled  bool     `json:"enabled"`
	Unseen   bool     `json:"unseen"` // its saved workflow holds an agent's changes that no person has enabled
	Unkept   bool     `json:"unkept"` // it holds an agent's changes itself, to keep or undo
	CanUndo  bool     `json:"can_undo"`
	CanRedo  bool     `json:"can_redo"`
	Workflow Workflow `json:"workflow"`

	Values  json.RawMessage            `json:"values"`  // what the text says, or null if it cannot be parsed
	Presets map[string]json.RawMessage `json:"presets"` // what each preset in use says
	Lines   []int                      `json:"lines"`   // of each of Workflow.Nodes
	Places  []EdgePlace                `json:"places"`  // of each of Workflow.Edges

	Conflict *DraftConflict `json:"conflict"`
	NewNodes []string       `json:"new_nodes,omitempty"` // added or renamed by the edit that this answers
	NewEdges []string       `json:"new_edges,omitempty"`
}

// EdgePlace is where an edge is written.
type EdgePlace struct {
	Item int `json:"item"` // in the list of edges
	Line int `json:"line"`
}

// DraftConflict is two changes of one version that cannot be merged.
type DraftConflict struct {
	Ours   artifact.Diff `json:"ours"`
	Theirs artifact.Diff `json:"theirs"`
}

func (s *Service) draftView(ctx context.Context, d db.Draft) (Draft, error) {
	from, err := s.origin(ctx, d.Origin)
	if err != nil {
		return Draft{}, err
	}
	view := Draft{
		ID: d.ID, Version: d.Version, Origin: d.Origin, Kind: from.kind, Unsaved: !bytes.Equal(d.Text, d.Base), Missing: from.missing, Unkept: d.Unkept,
		Enabled: from.kind != OriginSaved || from.owner.Enabled, Presets: map[string]json.RawMessage{}, Lines: []int{}, Places: []EdgePlace{},
	}
	var parsing sync.WaitGroup
	parsing.Go(func() { view.Values, _ = workflow.Values(d.Text) }) // the problems say why there are none
	o := s.load(ctx, d, from)
	parsing.Wait()
	view.Workflow = o.view()
	view.Workflow.Revision = int(from.owner.Revision)
	if o.flow != nil {
		view.Lines = listOf(o.flow.Nodes, func(n *workflow.Node) int { return n.Line })
		view.Places = listOf(o.flow.Edges, func(e *workflow.Edge) EdgePlace { return EdgePlace{e.Item, e.Line} })
	}
	for _, included := range o.definition.Includes {
		if id, ok := strings.CutPrefix(included.Ref, workflow.PresetPrefix); ok {
			view.Presets[id], _ = workflow.Values(included.Text)
		}
	}

	var errs [5]error
	view.Unseen, errs[4] = s.store.Queries().IsUnseen(ctx, db.IsUnseenParams{Workflow: from.owner.ID, Number: from.owner.Revision})
	view.CanUndo, errs[0] = s.store.Queries().HasDraftStep(ctx, db.HasDraftStepParams{Draft: d.ID, Number: d.Step})
	view.CanRedo, errs[1] = s.store.Queries().HasDraftStep(ctx, db.HasDraftStepParams{Draft: d.ID, Number: d.Step + 1})
	if d.Conflicted {
		view.Conflict = &DraftConflict{}
		view.Conflict.Ours, errs[2] = s.textDiff(d.Base, d.Text)
		view.Conflict.Theirs, errs[3] = s.textDiff(d.Base, d.Theirs)
	}
	return view, errors.Join(errs[:]...)
}

func (s *Service) textDiff(before, after []byte) (artifact.Diff, error) {
	asArtifact := func(file []byte) workflow.Artifact {
		text, _ := artifact.Decode(file)
		return workflow.Artifact{Name: "workflow", Kind: workflow.KindText, Text: text}
	}
	return s.store.Contents.Diff(asArtifact(before), asArtifact(after))
}

// DraftDiff returns a draft's unsaved changes.
func (s *Service) DraftDiff(ctx context.Context, id string) (artifact.Diff, error) {
	d, _, err := s.draft(ctx, id)
	if err != nil {
		return artifact.Diff{}, err
	}
	return s.textDiff(d.Base, d.Text)
}

// RevisionDiff returns what changed from one revision to another. A from of 0 is an empty text.
func (s *Service) RevisionDiff(ctx context.Context, ref string, from, to int) (artifact.Diff, error) {
	var texts [2][]byte
	for i, revision := range []int{from, to} {
		if revision != 0 {
			o, err := s.open(ctx, ref, revision)
			if err != nil {
				return artifact.Diff{}, err
			}
			texts[i] = o.definition.Source.Text
		}
	}
	return s.textDiff(texts[0], texts[1])
}
