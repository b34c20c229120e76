package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"time"

	"baton/backend/artifact"
	"baton/backend/contract"
	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// Decide settles a review, and returns the id of its execution, if it has one. The decision is on disk when it
// returns, and of two decisions the first wins. Unless another process is driving, this one then does.
// If the files that the review showed have changed, it is asked again in place of being decided.
func (s *Service) Decide(ctx context.Context, d Decision) (string, error) {
	if asker := s.askerOf(ctx, d.Review); asker != "" {
		return s.decideDelivery(ctx, asker, d)
	}
	began := time.Now()
	execution, review, err := s.findReview(ctx, d.Review)
	if err != nil {
		return "", err
	}
	if review.ClosedAt != nil {
		return "", settled(d.Review, review)
	}
	if review.Deadline != nil && *review.Deadline < began.UnixMicro() {
		if _, err := s.store.Replay(ctx, execution.ID); err != nil {
			return "", err
		}
		return "", refuse("The time for review %s is up.", d.Review)
	}
	if err := vetText("reason", d.Reason); err != nil {
		return "", err
	}
	release, err := s.store.Contents.Hold()
	if err != nil {
		return "", err
	}
	defer release()
	content, err := s.edited(ctx, execution, review.Node, d)
	if err != nil {
		return "", err
	}

	outdated, err := s.outdated(ctx, execution, review, d.Action)
	if err != nil {
		return "", err
	}

	err = s.runner.Submit(ctx, execution.ID, func(state *engine.State) (_ engine.Event, err error) {
		decided := engine.Decided{
			Review: store.Number(review.ID), Action: d.Action, Reason: d.Reason, To: d.To, Picked: d.Picked,
			Model: d.Model, Budget: d.Budget, Mute: d.Mute, Always: d.Always, Restores: d.Version,
		}
		if content != nil {
			decided.Edit = &workflow.Result{Artifacts: []workflow.Artifact{*content}}
		}
		if decided, err = state.Vet(decided); errors.Is(err, engine.ErrSettled) {
			return nil, err
		}
		if err == nil && content != nil {
			node, result := state.Subject(decided.Review)
			if decided.Edit, err = vetEdit(node, result, *content, execution.Dir); err == nil {
				_, err = state.Vet(decided)
			}
		}
		if err == nil && d.hold {
			held := *cmp.Or(outdated, &engine.Outdated{Review: decided.Review})
			held.Edit = &decided
			return held, nil
		}
		if err == nil && outdated != nil {
			return *outdated, nil
		}
		return decided, refusal(err)
	})
	if errors.Is(err, engine.ErrSettled) {
		if _, review, err = s.findReview(ctx, d.Review); err == nil {
			err = settled(d.Review, review)
		}
	}
	return execution.ID, err
}

func settled(id string, review db.Review) error {
	how := "it was " + review.Status
	if review.Status == string(engine.ReviewOutdated) {
		how = "its files had changed, and another review has taken its place"
	}
	if review.Verb != "" {
		how = "the decision was " + review.Verb
	}
	return refuse("Review %s no longer waits: %s. Nothing has changed.", id, how)
}

// edited returns the content that an edit supplies, or nil for any other decision.
func (s *Service) edited(ctx context.Context, execution db.Execution, node string, d Decision) (*workflow.Artifact, error) {
	given := 0
	for _, present := range []bool{d.Text != nil, d.File != "", d.Version != 0} {
		if present {
			given++
		}
	}
	switch {
	case d.Action != workflow.Edit && (given > 0 || d.Artifact != ""):
		return nil, refuse("New content goes only with an edit, and this decision is %s.", d.Action)
	case d.Action != workflow.Edit:
		return nil, nil //nolint:nilnil // no edit is not an error
	case given != 1:
		return nil, refuseWithUsage("Name a file with --file.", "An edit needs its new content, from one place: a file, a text or an earlier version.")
	}

	ref := ArtifactRef{Node: node, Name: cmp.Or(d.Artifact, workflow.OutputName), Version: d.Version}
	_, content, err := s.findArtifact(ctx, s.store.Queries(), execution, ref)
	if _, none := errors.AsType[*InputError](err); none && d.Version == 0 && ref.Name == workflow.OutputName {
		content, err = workflow.Artifact{Name: ref.Name, Kind: workflow.KindMarkdown}, nil
	}
	switch {
	case err == nil && content.Changes():
		err = refuse("%s is the record of what %s changed. Edit those files in %s itself.", ref.Name, node, execution.Dir)
	case err != nil || d.Version != 0:
	case d.File != "":
		content, err = s.fileAs(content, d.File)
	case !content.Kind.Textual():
		err = refuse("%s is of kind %s, so its new version must be a file or a folder.", ref.Name, content.Kind)
	default:
		content.Text, err = *d.Text, vetText("text", *d.Text)
	}
	return &content, err
}

// fileAs makes a file or a folder the next version of an artifact: as text where both are text.
func (s *Service) fileAs(old workflow.Artifact, path string) (workflow.Artifact, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= maxTextBytes && old.Kind.Textual() {
		data, err := readUpTo(path, maxTextBytes)
		if text, ok := artifact.Decode(data); ok || err != nil {
			old.Text = artifact.PlainLines(text)
			return old, err
		}
	}
	captured, err := s.store.Contents.Capture(old.Name, path)
	if err == nil && captured.Kind == workflow.KindFile && old.Kind.Textual() {
		return captured, refuse("%s is not UTF-8 or UTF-16 text of at most %d MB, an image or a document. Save it as UTF-8.", path, maxTextBytes>>20)
	}
	return captured, refusal(err)
}

// vetEdit holds a person's content to the node's contract. result is nil if the node gave none.
func vetEdit(node *workflow.Node, result *workflow.Result, content workflow.Artifact, dir string) (*workflow.Result, error) {
	content.Version = 0
	edit := workflow.Result{Artifacts: []workflow.Artifact{content}}
	contracted := node.Type == workflow.Agent && content.Name == workflow.OutputName
	switch {
	case result == nil && content.Name != workflow.OutputName:
		return nil, refuse("Only the output can be supplied here, not %s.", content.Name)
	case contracted && !content.Kind.Textual() && (contract.Format(node) == workflow.KindJSON || len(node.Contract.Sections) > 0):
		return nil, refuse("The contract of %s asks for text, and this is of kind %s.", node.ID, content.Kind)
	case content.Kind.Textual() && strings.TrimSpace(content.Text) == "":
		return nil, refuse("The new version is empty. Was it saved?")
	case contracted && content.Kind.Textual():
		var err error
		if edit, err = contract.CheckOutput(node, content.Text); err != nil {
			return nil, refuse("The edit does not meet the contract of %s. %v", node.ID, err)
		}
	case content.Kind == workflow.KindJSON && !json.Valid([]byte(content.Text)):
		return nil, refuse("%s is JSON, and the edit is not.", content.Name)
	}
	if terms := node.Contract; result == nil && (terms.Verdict != "" || terms.Defects != "") {
		// Conditions read these, and a missing one must not pass for a clean one.
		reports := &workflow.Node{ID: node.ID, Type: workflow.Agent, Contract: workflow.Contract{Verdict: terms.Verdict, Defects: terms.Defects}}
		read, err := contract.Check(reports, contract.Work{Reply: "supplied", Dir: dir, Written: func(string) bool { return true }})
		if err != nil {
			return nil, refuse("The reports of %s must be in order before its output can be supplied. %v", node.ID, err)
		}
		edit.Verdict, edit.Defects = read.Verdict, read.Defects
	}
	return &edit, nil
}
