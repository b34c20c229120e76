package service

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

// deadlinePoll is how soon a process notices that a review's time is up.
const deadlinePoll = 200 * time.Millisecond

func reviewView(row db.Review, execution, workflowName string) (Review, error) {
	var detail engine.Review
	err := json.Unmarshal(row.Detail, &detail)
	id := func(number int) string {
		if number == 0 {
			return ""
		}
		return fmt.Sprintf("%s-%d", execution, number)
	}
	return Review{
		ID: id(store.Number(row.ID)), Outdates: id(detail.Outdates), Execution: execution, Workflow: workflowName,
		Node: row.Node, Kind: row.Kind, Message: row.Message, Actions: orEmpty(detail.Actions), Multiple: detail.Multiple, Command: detail.Command, Edge: detail.Edge,
		Choices:   listOf(detail.Choices, func(c engine.Choice) Choice { return Choice(c) }),
		Artifacts: listOf(detail.Judges, func(r engine.Ref) ArtifactRef { return ArtifactRef{r.Path, r.Name, r.Version} }),
		Status:    row.Status, Action: workflow.Action(row.Verb), Reason: row.Reason,
		OpenedAt: time.UnixMicro(row.OpenedAt), Deadline: moment(row.Deadline), ClosedAt: moment(row.ClosedAt),
	}, err
}

// Reviews lists everything that waits for a person, the longest wait first.
func (s *Service) Reviews(ctx context.Context) ([]Review, error) {
	inbox, err := s.Inbox(ctx)
	return listOf(inbox, func(item InboxItem) Review { return item.Review }), err
}

// Review returns a review with the versions that it judges.
func (s *Service) Review(ctx context.Context, id string) (ReviewDetail, error) {
	if asker := s.askerOf(ctx, id); asker != "" {
		return s.deliveryReviewDetail(ctx, asker, id)
	}
	execution, row, err := s.findReview(ctx, id)
	if err != nil {
		return ReviewDetail{}, err
	}
	detail := ReviewDetail{Producers: []string{}}
	if detail.Review, err = reviewView(row, execution.ID, execution.Name); err != nil {
		return detail, err
	}
	detail.Contents = make([]Artifact, len(detail.Artifacts))
	for i, ref := range detail.Artifacts {
		if detail.Contents[i], _, err = s.findArtifact(ctx, s.store.Queries(), execution, ref); err != nil {
			return detail, err
		}
	}
	if row.ClosedAt != nil {
		return detail, nil
	}
	journal, err := s.store.Replay(ctx, execution.ID)
	if err == nil {
		detail.Producers = journal.State.Producers(store.Number(row.ID))
	}
	return detail, err
}

func (s *Service) findReview(ctx context.Context, id string) (execution db.Execution, review db.Review, err error) {
	if err = s.expire(ctx); err != nil {
		return execution, review, err
	}
	owner, digits, _ := strings.Cut(id, "-")
	number, _ := strconv.ParseUint(digits, 10, 31) // no review has the number that a failure gives
	if execution, err = s.store.Queries().Execution(ctx, owner); err == nil {
		review, err = s.store.Queries().Review(ctx, store.SpanOf(execution.Seq).Row(int(number)))
	}
	if errors.Is(err, sql.ErrNoRows) {
		err = refuseWithUsage("`baton reviews` shows those that wait.", "There is no review %q.", id)
	}
	return execution, review, err
}

// expire times out the reviews that are overdue. With no daemon, that falls to whoever looks first.
func (s *Service) expire(ctx context.Context) error {
	due, err := s.store.Queries().DueReviews(ctx, new(time.Now().UnixMicro()))
	commit := s.runner.Record
	if s.options.Resident {
		commit = s.runner.Submit
	}
	for _, review := range due {
		// One damaged execution must not block the rest. A decision on it meets the same error.
		_ = commit(ctx, review.ExecutionID, func(*engine.State) (engine.Event, error) {
			return engine.Expired{Review: store.Number(review.ID)}, nil
		})
	}
	return err
}

func (s *Service) keepDeadlines(ctx context.Context) {
	every(ctx, deadlinePoll, func() { _ = s.expire(ctx) }) // the next request meets the same error, and reports it
}
