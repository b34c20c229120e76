package service

import (
	"context"
	"errors"

	"baton/backend/artifact"
	"baton/backend/engine"
	"baton/backend/runner"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
	"baton/backend/workspace/snapshot"
)

// FileChanges compares a node's `files` with how those files were before the node.
func (s *Service) FileChanges(ctx context.Context, id string, ref ArtifactRef) (artifact.Diff, error) {
	_, content, err := s.artifact(ctx, id, ref)
	if err != nil {
		return artifact.Diff{}, err
	}
	if !content.Changes() {
		return artifact.Diff{}, refuse("%s of %s is not a record of changed files.", content.Name, ref.Node)
	}
	return s.store.Contents.Changes(content)
}

// AttemptChanges is the diff of what one attempt did to the working directory.
func (s *Service) AttemptChanges(ctx context.Context, id string, number int) (artifact.Diff, error) {
	execution, err := findExecution(ctx, s.store.Queries(), id)
	if err != nil {
		return artifact.Diff{}, err
	}
	row, err := findAttempt(ctx, s.store.Queries(), execution, number)
	if err != nil {
		return artifact.Diff{}, err
	}
	var span *engine.Span
	var paths []string
	if err := errors.Join(store.Decode(row.Span, &span), store.Decode(row.Files, &paths)); err != nil || len(paths) == 0 {
		return artifact.Diff{Files: []artifact.FileDiff{}}, err
	}
	if span != nil {
		return s.diffSnapshots(ctx, execution, span.From, span.To)
	}
	// An inherited attempt, or one made without snapshots, has only its node's record.
	return s.FileChanges(ctx, id, ArtifactRef{Node: row.Node, Name: workflow.FilesName})
}

func (s *Service) diffSnapshots(ctx context.Context, execution db.Execution, from, to string) (artifact.Diff, error) {
	project, err := s.snapshotsOf(ctx, execution)
	if err != nil {
		return artifact.Diff{}, err
	}
	release, err := s.store.Contents.Hold()
	if err != nil {
		return artifact.Diff{}, err
	}
	defer release()
	files, err := s.runner.ChangedFiles(ctx, project, from, to)
	if err != nil {
		return artifact.Diff{}, err
	}
	return s.store.Contents.Changes(workflow.Artifact{Files: files})
}

func (s *Service) snapshotsOf(ctx context.Context, execution db.Execution) (*snapshot.Project, error) {
	project, err := s.runner.Snapshots(ctx, &execution)
	if errors.Is(err, runner.ErrNoSnapshots) {
		err = refuse("The files of execution %s cannot be brought back: %v.", execution.ID, err)
	}
	return project, err
}
