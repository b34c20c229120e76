package service

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"math"
	"slices"
	"time"

	"baton/backend/artifact"
	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// Artifacts lists every version of an execution's artifacts, oldest first and without their texts.
// A rework's include those of the executions before it.
func (s *Service) Artifacts(ctx context.Context, id string) ([]Artifact, error) {
	execution, err := findExecution(ctx, s.store.Queries(), id)
	if err != nil {
		return nil, err
	}
	rows, err := s.store.Queries().Artifacts(ctx, db.ArtifactsParams(store.SpanOf(execution.Seq)))
	views := make([]Artifact, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		views[i], err = artifactView(rows[i])
	}
	return views, err
}

func artifactView(row db.ArtifactsRow) (view Artifact, err error) {
	view = Artifact{
		ArtifactRef: ArtifactRef{row.Node, row.Name, int(row.Version)}, Kind: workflow.Kind(row.Kind),
		Author: row.Author, Size: row.Size, Files: []workflow.File{}, CreatedAt: time.UnixMicro(row.CreatedAt),
	}
	if !view.Kind.Textual() {
		err = store.Decode(row.Files, &view.Files)
	}
	return view, err
}

// findArtifact reads one version, both to show and to work with. No name means the output, and no
// version the latest.
func (s *Service) findArtifact(ctx context.Context, q *db.Queries, execution db.Execution, ref ArtifactRef) (Artifact, workflow.Artifact, error) {
	span, name := store.SpanOf(execution.Seq), cmp.Or(ref.Name, workflow.OutputName)
	row, err := q.ArtifactUpTo(ctx, db.ArtifactUpToParams{
		Low: span.Low, High: span.High, Node: ref.Node, Name: name, Version: cmp.Or(int64(ref.Version), math.MaxInt64),
	})
	switch {
	case ref.Version != 0 && (errors.Is(err, sql.ErrNoRows) || err == nil && row.Version != int64(ref.Version)):
		err = refuseWithUsage("`baton artifacts list "+execution.ID+"` shows what there is.", "%s has no version %d of %s.", ref.Node, ref.Version, name)
	case errors.Is(err, sql.ErrNoRows):
		err = refuseWithUsage("`baton artifacts list "+execution.ID+"` shows what there is.", "%s has no artifact named %s.", ref.Node, name)
	}
	if err != nil {
		return Artifact{}, workflow.Artifact{}, err
	}
	return s.wholeArtifact(row)
}

func (s *Service) wholeArtifact(row db.Artifact) (Artifact, workflow.Artifact, error) {
	view, malformed := artifactView(db.ArtifactsRow{
		Node: row.Node, Name: row.Name, Version: row.Version, Kind: row.Kind, Author: row.Author, Size: row.Size, CreatedAt: row.CreatedAt, Files: row.Files,
	})
	content, err := s.store.Content(row.Name, row.Kind, row.Text, row.Files)
	view.Text, content.Version = content.Text, view.Version
	return view, content, errors.Join(malformed, err)
}

func (s *Service) artifact(ctx context.Context, id string, ref ArtifactRef) (Artifact, workflow.Artifact, error) {
	execution, err := findExecution(ctx, s.store.Queries(), id)
	if err != nil {
		return Artifact{}, workflow.Artifact{}, err
	}
	return s.findArtifact(ctx, s.store.Queries(), execution, ref)
}

// Artifact returns one version with its text.
func (s *Service) Artifact(ctx context.Context, id string, ref ArtifactRef) (Artifact, error) {
	view, _, err := s.artifact(ctx, id, ref)
	return view, err
}

// Diff compares a version with the one numbered from or, if that is 0, with the one before.
func (s *Service) Diff(ctx context.Context, id string, ref ArtifactRef, from int) (artifact.Diff, error) {
	before, after, err := s.sidesOf(ctx, id, ref, from)
	if err != nil {
		return artifact.Diff{}, err
	}
	return s.store.Contents.Diff(before, after)
}

// Export writes a version to a new file or folder.
func (s *Service) Export(ctx context.Context, id string, ref ArtifactRef, path string) error {
	_, content, err := s.artifact(ctx, id, ref)
	if err != nil {
		return err
	}
	return refusal(s.store.Contents.Export(content, path))
}

// Restore makes an earlier version the newest: as an edit at the node's open review or, once the
// execution has ended, in a rework that runs everything after the node. It returns the id of the
// execution that has it.
func (s *Service) Restore(ctx context.Context, id string, ref ArtifactRef) (string, error) {
	return s.restore(ctx, id, ref, false)
}

// RestorePaused restores a version and lets no work go on: a gate asks again about that version, and a rework begins paused.
func (s *Service) RestorePaused(ctx context.Context, id string, ref ArtifactRef) (string, error) {
	return s.restore(ctx, id, ref, true)
}

func (s *Service) restore(ctx context.Context, id string, ref ArtifactRef, paused bool) (string, error) {
	view, content, err := s.artifact(ctx, id, ref)
	if err != nil {
		return "", err
	}
	if content.Changes() {
		return "", refuse("%s is the record of what %s changed. To undo changes, rework the node with a restore.", view.Name, ref.Node)
	}
	execution, err := s.Timeline(ctx, id)
	if err != nil {
		return "", err
	}
	if execution.EndedAt == nil {
		at := slices.IndexFunc(execution.Waiting, func(r Review) bool { return r.Node == ref.Node && slices.Contains(r.Actions, workflow.Edit) })
		if at < 0 {
			return "", refuse("A version can be restored at a review of %s that allows an edit, or once the execution has ended.", ref.Node)
		}
		review := execution.Waiting[at]
		hold := paused && (review.Kind == string(engine.KindOutput) || review.Kind == string(engine.KindEdge))
		return s.Decide(ctx, Decision{Review: review.ID, Action: workflow.Edit, Artifact: view.Name, Version: view.Version, hold: hold})
	}

	parent, err := s.replayEnded(ctx, id)
	if err != nil {
		return "", err
	}
	plan := planAfter(parent, ref.Node)
	plan.Started, err = parent.State.Restore(ref.Node, func(node *workflow.Node, result *workflow.Result) (*workflow.Result, error) {
		return vetEdit(node, result, content, plan.Dir)
	})
	if err != nil {
		return "", refusal(err)
	}
	plan.Started.Paused, plan.Started.Restores = paused, &engine.Ref{Path: view.Node, Name: view.Name, Version: view.Version}
	return s.start(ctx, plan)
}
