package service

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/task"
	"baton/backend/workflow"
)

const (
	// evidenceBytes is how much of the end of a command's output a task keeps as its own.
	evidenceBytes = 4 << 10

	taskPoll = 200 * time.Millisecond

	// A look at the projects' folders waits at least scanPause. Neither it nor a look for tasks to
	// start takes more than a fiftieth of the time.
	scanPause = time.Second
	idleShare = 50

	maxStartPause = 3 * time.Second // as a look may have been slow only in waiting for a lock
)

// follow brings the task up to date with its execution and with any rework of that. A task whose
// execution has just completed is completed too, if its gates allow.
func (l *ledger) follow(ctx context.Context) error {
	if err := l.link(ctx); err != nil {
		return err
	}
	s, finished := l.service, l.Finished()
	for l.waiting = nil; l.Execution != "" && (l.Status != task.Completed || l.Branch != ""); {
		row, err := s.store.Queries().Execution(ctx, l.Execution)
		if errors.Is(err, sql.ErrNoRows) {
			if l.Execution, l.Branch = "", ""; !finished {
				l.ExecutionStatus = ""
			}
			break
		}
		if err != nil {
			return err
		}
		execution, err := l.observe(ctx, row)
		if err != nil {
			return err
		}
		l.noteMoves()
		if len(execution.Reworks) == 0 || l.Status == task.Completed {
			break
		}
		l.Follow(execution.Reworks[len(execution.Reworks)-1].ID)
		l.note("started", l.Execution, "")
		finished = false
	}
	if l.Finished() && !finished && l.Obstacle() == nil {
		_, err := l.complete(ctx, false)
		return err
	}
	return nil
}

func (l *ledger) observe(ctx context.Context, row db.Execution) (execution Execution, err error) {
	s := l.service
	// The mark is read first, so that whatever comes meanwhile is seen again.
	if l.mark, err = s.store.Queries().LastEntry(ctx, db.LastEntryParams(store.SpanOf(row.Seq))); err != nil {
		return execution, err
	}
	if execution, err = s.Timeline(ctx, row.ID); err != nil {
		return execution, err
	}
	brief := func(r Review) task.Review {
		return task.Review{ID: r.ID, Node: r.Node, Kind: r.Kind, Message: r.Message, Reason: r.Reason}
	}
	record := task.Record{Status: execution.Status, Nodes: map[string]string{}, Checks: map[string]task.Evidence{}, Waiting: listOf(execution.Waiting, brief)}
	if execution.Error != nil {
		record.Reason = *execution.Error
	}
	for path, node := range execution.Nodes {
		record.Nodes[path] = node.Status
	}
	for _, review := range execution.Decided {
		if review.Action == workflow.Accept {
			record.Accepted = append(record.Accepted, brief(review))
		}
	}
	latest := map[string]Attempt{}
	for _, attempt := range execution.Attempts {
		if record.Changed = append(record.Changed, attempt.Files...); attempt.Passed != nil && !attempt.Inherited {
			latest[attempt.Node] = attempt
		}
	}
	for node, attempt := range latest {
		if known := l.Checks[node]; l.Track() != nil && (known.Execution != row.ID || known.Attempt != attempt.Number) {
			if record.Checks[node], err = s.evidence(ctx, row, attempt); err != nil {
				return execution, err
			}
		}
	}
	record.Output = func(node string) string {
		_, content, failure := s.findArtifact(ctx, s.store.Queries(), row, ArtifactRef{Node: node})
		if _, none := errors.AsType[*InputError](failure); !none {
			err = errors.Join(err, failure)
		}
		return content.Text
	}
	l.Observe(record)
	l.Spent(row.ID, execution.Tokens)
	if l.waiting, l.Branch = execution.Waiting, ""; execution.Branch != nil && execution.Branch.Status == branchOpen {
		l.Branch, l.Branched = execution.Branch.Name, true
	}
	return execution, err
}

func (s *Service) evidence(ctx context.Context, execution db.Execution, attempt Attempt) (task.Evidence, error) {
	q := s.store.Queries()
	row, err := findAttempt(ctx, q, execution, attempt.Number)
	if err != nil {
		return task.Evidence{}, err
	}
	var span engine.Span
	prompt, unrecorded := q.Prompt(ctx, row.ID)
	_, output, err := s.findArtifact(ctx, q, execution, ArtifactRef{Node: row.Node, Version: int(row.Output)})
	err = errors.Join(err, unrecorded, store.Decode(row.Span, &span))
	return task.Evidence{
		Command: prompt.Text, ExitCode: *attempt.ExitCode, Passed: *attempt.Passed, Snapshot: span.From, Execution: execution.ID, Attempt: attempt.Number,
		Output: strings.ToValidUTF8(output.Text[max(len(output.Text)-evidenceBytes, 0):], ""), At: *attempt.EndedAt,
	}, err
}

// followTasks updates the tasks whose executions have moved on. One that cannot be updated, as when
// its project is gone, does not hold up the rest; opening it meets the same error.
func (s *Service) followTasks(ctx context.Context) error {
	stale, err := s.store.Queries().StaleTasks(ctx)
	for _, id := range stale {
		_, _ = s.withTask(ctx, id, nil)
	}
	return err
}

// keepTasks has a process that stays follow executions, start what is unblocked, and adopt what arrives.
func (s *Service) keepTasks(ctx context.Context) {
	pulse, err := s.store.Pulse(ctx)
	if err != nil {
		return // every request meets the same error
	}
	defer func() { _ = pulse.Close() }()
	var nextStart, nextScan time.Time
	unseen := true
	every(ctx, taskPoll, func() {
		// Whatever fails here is tried again, and the board reports it.
		if moved, _ := pulse.Moved(ctx); moved {
			_, unseen = s.followTasks(ctx), true
		}
		if began := time.Now(); unseen && began.After(nextStart) {
			started, _ := s.StartReadyTasks(ctx, "")
			if unseen = false; len(started) == 0 {
				nextStart = time.Now().Add(min(idleShare*time.Since(began), maxStartPause))
			}
		}
		if began := time.Now(); began.After(nextScan) {
			projects, _ := s.taskProjects(ctx)
			for _, project := range projects {
				_ = s.scanTasks(ctx, project)
			}
			nextScan = time.Now().Add(max(scanPause, idleShare*time.Since(began)))
		}
	})
}
