package service

import (
	"context"
	"slices"
	"time"

	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/transcript"
	"baton/backend/workflow"
)

// followPatience bounds how long a call outlives a page that has moved on.
const followPatience = 3 * time.Second

// AttemptInputs is what an attempt was handed.
type AttemptInputs struct {
	Inputs   []AttemptInput `json:"inputs"`
	Feedback []string       `json:"feedback"` // reasons of rejections and reworks, oldest first
	Answers  []string       `json:"answers"`  // what a person had told its visit
	Failure  string         `json:"failure"`  // why the attempt before it did not count
	Round    int            `json:"round"`    // of the innermost loop; 0 outside one
	Rounds   int            `json:"rounds"`
}

// AttemptInput is an artifact as it arrived at an attempt.
type AttemptInput struct {
	Name        string      `json:"name"`
	Instruction string      `json:"instruction"`
	Artifact    ArtifactRef `json:"artifact"` // of version 0 if it is no node's, as with a map's item
	Text        string      `json:"text"`     // only of such a one
}

// Versioned is one version of an artifact, with the numbers of all its versions.
type Versioned struct {
	Artifact ArtifactRef `json:"artifact"`
	Versions []int       `json:"versions"`
}

func (s *Service) attemptOf(ctx context.Context, id string, number int) (db.Execution, db.Attempt, error) {
	execution, err := findExecution(ctx, s.store.Queries(), id)
	if err != nil {
		return execution, db.Attempt{}, err
	}
	attempt, err := findAttempt(ctx, s.store.Queries(), execution, number)
	return execution, attempt, err
}

// flowOf loads the revision that an execution is bound to.
func (s *Service) flowOf(ctx context.Context, execution db.Execution) (*workflow.Workflow, error) {
	o, err := s.openRevision(ctx, store.Revision{Workflow: execution.Workflow, Number: execution.Revision})
	if err != nil {
		return nil, err
	}
	return o.flow, o.runnable()
}

// FollowTranscript returns what an attempt streams after an offset, as soon as it does, or an empty
// page after a few seconds. In a flood it skips ahead, and the page's Start shows the gap.
func (s *Service) FollowTranscript(ctx context.Context, id string, number int, after int64) (TranscriptPage, error) {
	execution, _, err := s.attemptOf(ctx, id, number)
	if err != nil {
		return TranscriptPage{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, followPatience)
	defer cancel()
	page, err := transcript.Follow(ctx, s.runner.Transcript(execution.ID, number), after)
	return TranscriptPage(page), err
}

// LiveFiles lists the files that an attempt has been seen to change so far. The record is
// Attempt.Files, once it has ended.
func (s *Service) LiveFiles(ctx context.Context, id string, number int) ([]string, error) {
	execution, _, err := s.attemptOf(ctx, id, number)
	if err != nil {
		return nil, err
	}
	paths, err := transcript.Files(s.runner.Transcript(execution.ID, number))
	return orEmpty(paths), err
}

// AttemptInputs returns what an attempt was handed. It folds the execution's log up to that attempt.
func (s *Service) AttemptInputs(ctx context.Context, id string, number int) (AttemptInputs, error) {
	execution, _, err := s.attemptOf(ctx, id, number)
	if err != nil {
		return AttemptInputs{}, err
	}
	flow, err := s.flowOf(ctx, execution)
	if err != nil {
		return AttemptInputs{}, err
	}
	start, err := s.store.Start(ctx, execution, flow, number)
	view := AttemptInputs{
		Inputs: listOf(start.Inputs, attemptInput), Feedback: orEmpty(start.Feedback), Answers: orEmpty(start.Answers),
		Round: start.Round, Rounds: start.Rounds,
	}
	if start.Failure != nil {
		view.Failure = start.Failure.Message
	}
	return view, err
}

func attemptInput(input workflow.Input) AttemptInput {
	view := AttemptInput{Name: input.Name, Instruction: input.Instruction, Artifact: ArtifactRef{input.From, input.Artifact.Name, input.Artifact.Version}}
	if input.Artifact.Version == 0 {
		view.Text = input.Artifact.Text
	}
	return view
}

// AttemptArtifacts lists the versions that an attempt gave.
func (s *Service) AttemptArtifacts(ctx context.Context, id string, number int) ([]Versioned, error) {
	execution, attempt, err := s.attemptOf(ctx, id, number)
	if err != nil || attempt.Output == 0 {
		return []Versioned{}, err
	}
	rows, err := s.versions(ctx, execution, attempt.Node)
	// A result's artifacts are committed together, so they share their time with its output.
	var committed int64
	for _, row := range rows {
		if row.Name == workflow.OutputName && row.Version == attempt.Output {
			committed = row.CreatedAt
		}
	}
	return pickVersions(attempt.Node, rows, func(row db.VersionsRow) bool { return row.CreatedAt == committed }), err
}

func (s *Service) versions(ctx context.Context, execution db.Execution, node string) ([]db.VersionsRow, error) {
	span := store.SpanOf(execution.Seq)
	return s.store.Queries().Versions(ctx, db.VersionsParams{Low: span.Low, High: span.High, Node: node})
}

// pickVersions gives, for each of a node's artifacts, the last version that is wanted, if any is.
func pickVersions(node string, rows []db.VersionsRow, wanted func(db.VersionsRow) bool) []Versioned {
	var names []string
	all, last := map[string][]int{}, map[string]int{}
	for _, row := range rows {
		all[row.Name] = append(all[row.Name], int(row.Version))
		if !wanted(row) {
			continue
		}
		if last[row.Name] == 0 {
			names = append(names, row.Name)
		}
		last[row.Name] = int(row.Version)
	}
	slices.SortStableFunc(names, outputFirst)
	return listOf(names, func(name string) Versioned { return Versioned{ArtifactRef{node, name, last[name]}, all[name]} })
}

func outputFirst(a, b string) int {
	switch workflow.OutputName {
	case a:
		return -1
	case b:
		return 1
	}
	return 0
}
