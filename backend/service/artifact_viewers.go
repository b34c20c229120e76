package service

import (
	"cmp"
	"context"

	"baton/backend/artifact"
	"baton/backend/workflow"
)

// ChangeList is a Diff for a page, which can show the list at once and ask for each Patch as it
// comes into view. Texts are not stored as files, so theirs come with it.
type ChangeList struct {
	Files   []workflow.File     `json:"files"`
	Patches []artifact.FileDiff `json:"patches"` // of Files, or none
}

// sidesOf returns the two sides of a Diff.
func (s *Service) sidesOf(ctx context.Context, id string, ref ArtifactRef, from int) (before, after workflow.Artifact, err error) {
	if _, after, err = s.artifact(ctx, id, ref); err != nil {
		return before, after, err
	}
	before = workflow.Artifact{Name: after.Name, Kind: after.Kind}
	if ref.Version = cmp.Or(from, after.Version-1); ref.Version != 0 {
		_, before, err = s.artifact(ctx, id, ref)
	}
	return before, after, err
}

// ListChanges takes what Diff takes, and reads no file.
func (s *Service) ListChanges(ctx context.Context, id string, ref ArtifactRef, from int) (ChangeList, error) {
	before, after, err := s.sidesOf(ctx, id, ref, from)
	if err != nil {
		return ChangeList{}, err
	}
	var diff artifact.Diff
	if before.Kind.Textual() || after.Kind.Textual() {
		diff, err = s.store.Contents.Diff(before, after)
	}
	return ChangeList{artifact.Between(before, after), orEmpty(diff.Files)}, err
}

// Patch returns the diff of one changed file, of a ChangeList or of a `files` artifact.
func (s *Service) Patch(_ context.Context, change workflow.File) (artifact.FileDiff, error) {
	diff, err := s.store.Contents.Changes(workflow.Artifact{Files: []workflow.File{change}})
	return diff.Files[0], err
}

// Preview returns one file of an artifact for showing.
func (s *Service) Preview(_ context.Context, file workflow.File) (artifact.Preview, error) {
	return s.store.Contents.Preview(file)
}
