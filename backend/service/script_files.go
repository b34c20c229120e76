package service

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"baton/backend/artifact"
	"baton/backend/engine"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// FileTexts returns a changed file as it was and as it is. It refuses one that is not text, or was not kept.
func (s *Service) FileTexts(_ context.Context, file workflow.File) (before, after string, err error) {
	text := func(hash string, size int64, exists bool) (string, error) {
		if !exists {
			return "", nil
		}
		if hash == "" || size > maxTextBytes {
			return "", refuse("%s is too large to give as text. Read it in the working directory.", file.Path)
		}
		content, err := s.store.Contents.Text(hash)
		decoded, isText := artifact.Decode([]byte(content))
		if err == nil && !isText {
			err = refuse("%s is not text. Read it in the working directory.", file.Path)
		}
		return decoded, err
	}
	if before, err = text(file.Was, file.WasSize, file.Change != workflow.Added); err == nil {
		after, err = text(file.Hash, file.Size, file.Change != workflow.Removed)
	}
	return before, after, err
}

// EditFiles rewrites files that a node changed, while a review shows them. As after an edit by hand, that review
// is then asked again. It returns the new version of the node's files, and the id of the new review.
func (s *Service) EditFiles(ctx context.Context, id, node string, contents map[string]string) (ref ArtifactRef, reviewID string, err error) {
	execution, review, err := s.reviewOfFiles(ctx, id, node)
	if err != nil {
		return ref, "", err
	}
	unlock, err := s.lockDir(ctx, execution.Dir)
	if err != nil {
		return ref, "", err
	}
	defer unlock()
	release, err := s.store.Contents.Hold()
	if err != nil {
		return ref, "", err
	}
	defer release()

	ref = ArtifactRef{Node: node, Name: workflow.FilesName}
	shown, err := s.Artifact(ctx, id, ref)
	if err == nil {
		err = s.overwrite(execution.Dir, shown.Files, contents)
	}
	if err != nil {
		return ref, "", err
	}
	outdated, err := s.outdated(ctx, execution, review, workflow.Edit)
	if err == nil && outdated != nil {
		err = s.runner.Submit(ctx, id, func(*engine.State) (engine.Event, error) { return *outdated, nil })
	}
	if err == nil {
		shown, err = s.Artifact(ctx, id, ref)
	}
	if err == nil {
		_, review, err = s.reviewOfFiles(ctx, id, node)
	}
	view, _ := reviewView(review, id, "") // it has just been read
	return shown.ArtifactRef, view.ID, err
}

func (s *Service) reviewOfFiles(ctx context.Context, id, node string) (db.Execution, db.Review, error) {
	execution, err := s.Timeline(ctx, id)
	if err != nil {
		return db.Execution{}, db.Review{}, err
	}
	for _, review := range slices.Backward(execution.Waiting) {
		shows := slices.ContainsFunc(review.Artifacts, func(ref ArtifactRef) bool { return ref.Node == node && ref.Name == workflow.FilesName })
		if shows && slices.Contains(review.Actions, workflow.Accept) && slices.Contains(review.Actions, workflow.Edit) {
			return s.findReview(ctx, review.ID)
		}
	}
	return db.Execution{}, db.Review{}, refuse("No review that allows an edit shows the files of %s. Edit them in %s itself.", node, execution.Dir)
}

// overwrite writes nothing unless every file is still as it is known, so what it replaces has been kept.
func (s *Service) overwrite(dir string, known []workflow.File, contents map[string]string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return refusal(err)
	}
	defer func() { _ = root.Close() }()
	for _, path := range slices.Sorted(maps.Keys(contents)) {
		at := slices.IndexFunc(known, func(file workflow.File) bool { return file.Path == path && file.Hash != "" && !file.Link })
		if at < 0 {
			return refuse("%s is not one of the files that the node wrote. Edit it in %s itself.", path, dir)
		}
		now, err := s.store.Contents.Observe(root, known[at])
		if err != nil {
			return err
		}
		if now.Hash != known[at].Hash || now.Link {
			return refuse("%s has been changed since the review showed it, so nothing was written. Edit it in %s itself.", path, dir)
		}
	}
	for path, content := range contents {
		err = errors.Join(err, root.WriteFile(path, []byte(content), 0o600)) // it exists, and keeps its mode
	}
	return err
}
