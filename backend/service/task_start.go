package service

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/task"
	"baton/backend/workspace"
	"baton/backend/workspace/branch"
	"baton/backend/workspace/git"
)

// dependencies returns the slugs of those that are not completed, and the commits of those that are.
func (l *ledger) dependencies(ctx context.Context) (open, commits []string, err error) {
	open = []string{}
	for _, slug := range l.DependsOn {
		switch other, err := l.sibling(ctx, slug); {
		case err != nil:
			return nil, nil, err
		case other == nil || other.Status != task.Completed:
			open = append(open, slug)
		case other.Commit != "":
			commits = append(commits, other.Commit)
		}
	}
	return open, commits, nil
}

func (l *ledger) workflow(ctx context.Context) (string, error) {
	if l.Track() == nil {
		return l.Workflow, nil
	}
	settings, err := l.service.taskSettings(ctx, l.Project)
	return settings.Tracks[l.Type], err
}

// workflowDigest stands for the files of a plain card's workflow, which an agent could rewrite. It is
// empty for a saved workflow, and for one that cannot be read.
func (l *ledger) workflowDigest(ctx context.Context) string {
	if l.Track() != nil {
		return ""
	}
	o, err := l.service.open(ctx, l.Workflow, 0)
	if err != nil || o.owner != "" {
		return ""
	}
	files, _ := json.Marshal(o.definition) //nolint:errchkjson // it is only text
	return fmt.Sprintf("%x", sha256.Sum256(files))
}

func (l *ledger) othersUnderWay(ctx context.Context) (int, error) {
	count, err := l.service.store.Queries().CountTasksUnderWay(ctx, db.CountTasksUnderWayParams{Project: l.Project, OtherThan: l.ID})
	return int(count), err
}

// start runs the task's workflow.
func (l *ledger) start(ctx context.Context, move TaskMove) (*task.Gate, error) {
	s := l.service
	if s.options.Rehearse {
		return nil, refuse("This Baton only rehearses, and a rehearsal verifies nothing, so it advances no task.")
	}
	open, commits, err := l.dependencies(ctx)
	if err != nil {
		return nil, err
	}
	if len(open) > 0 {
		return &task.Gate{Name: task.GateDependencies, Message: "It depends on tasks that are not completed.", Remedy: "Complete them, or remove the dependency.", Items: open}, nil
	}
	request := RunRequest{Dir: l.Project, Request: l.Request(), Inputs: l.Inputs(move.SkipPlanning), Agent: move.Agent}
	if request.Workflow, err = l.workflow(ctx); err != nil {
		return nil, err
	}
	var gate *task.Gate
	if request.Branch, gate, err = l.chooseBranch(ctx, move.Branch, commits); gate != nil || err != nil {
		return gate, err
	}
	if err := l.abandon(ctx); err != nil {
		return nil, err
	}
	id := store.NewID()
	request.adjust = func(plan *store.Plan) { plan.ID = id }
	l.Starting = &task.Start{Execution: id, SkipPlanning: move.SkipPlanning}
	if err = l.save(ctx); err == nil {
		_, err = s.Run(ctx, request)
	}
	return nil, cmp.Or(err, l.link(context.WithoutCancel(ctx)))
}

// link makes the execution that was being started the task's, if it came to exist.
func (l *ledger) link(ctx context.Context) error {
	start := l.Starting
	if start == nil {
		return nil
	}
	switch _, err := l.service.store.Queries().Execution(ctx, start.Execution); {
	case err == nil:
		if start.SkipPlanning {
			l.note("skipped", l.Stage, "")
		}
		l.note("started", start.Execution, "")
		l.Begin(start.Execution, start.SkipPlanning)
	case !errors.Is(err, sql.ErrNoRows):
		return err
	}
	l.Starting, l.mark = nil, 0
	return nil
}

// chooseBranch gives the task a branch if it is to have one, if another task is under way, or if the
// project's folder lacks the code of its dependencies.
func (l *ledger) chooseBranch(ctx context.Context, asked bool, commits []string) (*BranchRequest, *task.Gate, error) {
	s := l.service
	settings, err := s.taskSettings(ctx, l.Project)
	others, failure := l.othersUnderWay(ctx)
	if err = errors.Join(err, failure); err != nil {
		return nil, nil, err
	}
	request := &BranchRequest{Name: "baton/" + l.Slug, From: FromHead}
	if !branch.InRepository(l.Project) {
		if asked {
			return request, nil, nil // Run says why it cannot be
		}
		return nil, nil, nil
	}
	program, err := git.Find(s.env())
	if err != nil {
		return nil, nil, refusal(err)
	}
	head, err := branch.Head(ctx, program, l.Project)
	if err != nil || head == "" && !asked {
		return nil, nil, refusal(err)
	}
	request.Base = branch.Holding(ctx, program, l.Project, append([]string{head}, commits...))
	if request.Base == "" && len(commits) > 0 {
		if request.Base = branch.Holding(ctx, program, l.Project, commits); request.Base == "" {
			return nil, &task.Gate{Name: task.GateBranch, Message: "No one commit holds the code of all its dependencies.", Remedy: "Merge their branches first.", Items: l.DependsOn}, nil
		}
	}
	if !asked && !settings.Branches && others == 0 && request.Base == head {
		return nil, nil, nil
	}

	// A worktree starts from a commit, and would lack documents or begun work that are in none.
	uncommitted, gate := l.uncommitted(ctx, l.Project)
	if gate = cmp.Or(gate, l.GitGate(uncommitted, l.Status == task.InProgress && !l.Started())); gate != nil && !l.Started() {
		gate.Message, gate.Remedy = "It needs a branch of its own, which would lack these uncommitted files.", "Commit them first."
		return nil, gate, nil
	}
	if branch.CheckName(ctx, program, l.Project, request.Name) != nil {
		request.Name = "" // it is then named for its execution
	}
	return request, nil, nil
}

// StartReadyTasks starts the tasks that are set to start by themselves, oldest first, as far as their
// dependencies and their projects' limits allow. It returns their executions. No dir means every project.
func (s *Service) StartReadyTasks(ctx context.Context, dir string) (executions []string, err error) {
	if resolved, err := workspace.Resolve(dir); dir != "" && err == nil { // a folder that is gone starts nothing
		dir = resolved
	}
	if err := s.followTasks(ctx); err != nil {
		return nil, err
	}
	queued, err := s.store.Queries().QueuedTasks(ctx)
	if err != nil || s.options.Rehearse {
		return nil, err
	}
	var full []string
	for _, row := range queued {
		if dir != "" && row.Project != dir || slices.Contains(full, row.Project) {
			continue
		}
		// Most are not ready, and finding that out takes no lock.
		l, err := s.readLedger(ctx, row.ID)
		if err != nil {
			continue
		}
		if ready, room := l.ready(ctx); !room {
			full = append(full, row.Project)
		} else if ready {
			_, _ = s.withTask(ctx, row.ID, func(l *ledger) error { // opening the task meets any error again
				if l.startByItself(ctx) {
					executions = append(executions, l.Execution)
				}
				return nil
			})
		}
	}
	return executions, nil
}

func (l *ledger) ready(ctx context.Context) (ready, room bool) {
	settings, err := l.service.taskSettings(ctx, l.Project)
	others, uncounted := l.othersUnderWay(ctx)
	open, _, unknown := l.dependencies(ctx)
	return l.Queued() && len(open) == 0, errors.Join(err, uncounted, unknown) == nil && others < settings.Limit
}

// startByItself leaves the reason on the card if the task cannot start, and does not try it again.
func (l *ledger) startByItself(ctx context.Context) bool {
	l.Settle(false)
	if ready, room := l.ready(ctx); !ready || !room {
		return false
	}
	if l.workflowDigest(ctx) != l.Vouched {
		l.Stalled = "It could not start by itself. Its workflow, " + l.Workflow + ", has changed since that was asked for. Read it, and advance the task."
		return false
	}
	// Nobody is there to say whether the project's folder is free.
	gate, err := l.start(ctx, TaskMove{Branch: branch.InRepository(l.Project)})
	switch {
	case gate != nil:
		l.Stalled = strings.Join(append([]string{"It could not start by itself.", gate.Message, gate.Remedy}, gate.Items...), " ")
	case err != nil && ctx.Err() == nil:
		l.Stalled = "It could not start by itself. " + err.Error()
	}
	return l.Started()
}
