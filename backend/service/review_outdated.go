package service

import (
	"context"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// outdated returns the event that asks a review again, if the decision would let work go on from
// files that are no longer those which the review showed.
func (s *Service) outdated(ctx context.Context, execution db.Execution, row db.Review, action workflow.Action) (*engine.Outdated, error) {
	judgesWork := slices.Contains([]engine.ReviewKind{engine.KindOutput, engine.KindEdge, engine.KindTask, engine.KindRoute, engine.KindDeadEnd}, engine.ReviewKind(row.Kind))
	if !judgesWork || action != workflow.Accept && action != workflow.Edit {
		return nil, nil //nolint:nilnil // there is nothing to ask again
	}
	shown, paths, err := s.shownFiles(ctx, execution, row)
	if err != nil || len(shown) == 0 {
		return nil, err
	}
	root, err := os.OpenRoot(execution.Dir)
	if err != nil {
		return nil, refuse("The files that the review showed cannot be checked: %v. Put the folder back, or terminate the execution.", err)
	}
	defer func() { _ = root.Close() }()

	event, seen := engine.Outdated{Review: store.Number(row.ID)}, map[string]bool{}
	for i, artifact := range shown {
		moved := false
		for j, file := range artifact.Files {
			// A later node changed it again, and that is what was shown; or its name is not text.
			if seen[file.Path] || strings.ContainsRune(file.Path, utf8.RuneError) {
				continue
			}
			seen[file.Path] = true
			now, err := s.store.Contents.Observe(root, file)
			if err != nil {
				return nil, err
			}
			if now.Hash != file.Hash || now.Size != file.Size || now.Link != file.Link || now.Executable != file.Executable || (now.Change == workflow.Removed) != (file.Change == workflow.Removed) {
				artifact.Files[j], moved = now, true
			}
		}
		if moved {
			if artifact.Kind, err = s.store.Contents.KindOf(artifact.Files); err != nil {
				return nil, err
			}
			event.Paths, event.Now = append(event.Paths, paths[i]), append(event.Now, artifact)
		}
	}
	if event.Paths == nil {
		return nil, nil //nolint:nilnil // there is nothing to ask again
	}
	return &event, nil
}

// shownFiles returns the changes that a review judges, newest first, with the nodes that made them.
func (s *Service) shownFiles(ctx context.Context, execution db.Execution, row db.Review) (shown []workflow.Artifact, paths []string, err error) {
	review, err := reviewView(row, execution.ID, execution.Name)
	if err != nil {
		return nil, nil, err
	}
	type judged struct {
		view    Artifact
		content workflow.Artifact
	}
	var all []judged
	for _, ref := range review.Artifacts {
		if ref.Name == workflow.OutputName {
			continue
		}
		view, content, err := s.findArtifact(ctx, s.store.Queries(), execution, ref)
		if err != nil {
			return nil, nil, err
		}
		if content.Changes() {
			all = append(all, judged{view, content})
		}
	}
	slices.SortStableFunc(all, func(a, b judged) int { return b.view.CreatedAt.Compare(a.view.CreatedAt) })
	return listOf(all, func(j judged) workflow.Artifact { return j.content }), listOf(all, func(j judged) string { return j.view.Node }), nil
}
