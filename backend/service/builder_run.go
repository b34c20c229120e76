package service

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"baton/backend/atomicfile"
	"baton/backend/engine"
	"baton/backend/library"
	"baton/backend/task"
	"baton/backend/workflow"
)

// startable returns the reference of what an agent may start: a saved workflow, which Run refuses
// while it is disabled, or a built-in template. An agent could have written any file or draft.
func (s *Service) startable(ctx context.Context, ref string) (string, error) {
	const remedy = "Save it with create_workflow, and ask a person to enable it."
	ref = strings.TrimSpace(ref)
	if id, ok := strings.CutPrefix(ref, library.TemplatePrefix); ok {
		if _, err := s.source(ref); err != nil || s.library.Builtin(id) {
			return ref, err
		}
		return "", refuse("%s is a file, and only saved workflows and built-in templates can be started here. %s", ref, remedy)
	}
	owner, err := s.savedForAgent(ctx, ref)
	if _, refused := errors.AsType[*InputError](err); refused {
		return "", refuse("%s Only saved workflows and built-in templates (template:ID) can be started here, and no file, draft or graph. %s", messageOf(err), remedy)
	}
	return owner.ID, err
}

// RunForAgent is Run for an agent, which may start only what a person has enabled or Baton ships.
func (s *Service) RunForAgent(ctx context.Context, request RunRequest) (id string, err error) {
	if request.Workflow, err = s.startable(ctx, request.Workflow); err != nil {
		return "", err
	}
	return s.Run(ctx, request)
}

// ResumeForAgent is Resume, unless that would overrule a person or stand in for one.
func (s *Service) ResumeForAgent(ctx context.Context, id string) (string, error) {
	if err := s.vetResumable(ctx, id); err != nil {
		return "", err
	}
	return s.Resume(ctx, id)
}

func (s *Service) vetResumable(ctx context.Context, id string) error {
	const remedy = "Ask them to resume it, in Baton's window or with `baton resume`."
	execution, err := s.Timeline(ctx, id)
	if err != nil {
		return err
	}
	tasks, err := s.store.Queries().TasksFollowing(ctx, id)
	if err != nil {
		return err
	}
	for _, task := range tasks {
		if l, err := s.readLedger(ctx, task); err != nil || len(l.Holds) > 0 {
			return errors.Join(err, refuse("A person has blocked a step of the task that execution %s works on. Ask them to unblock it.", id))
		}
	}
	if execution.EndedAt == nil || execution.Status == string(engine.Completed) {
		return nil
	}
	// Resuming an ended execution starts a new one, with fresh budgets and rounds.
	if heir, err := s.store.Queries().Continuation(ctx, &id); err == nil {
		return s.vetResumable(ctx, heir.ID)
	}
	for _, review := range execution.Decided {
		if review.Action == workflow.Terminate {
			return refuse("A person terminated execution %s at %s. %s", id, review.Node, remedy)
		}
		if kind := engine.ReviewKind(review.Kind); review.Action == "" && (kind == engine.KindBudget || kind == engine.KindGuard || kind == engine.KindDeadEnd) {
			return refuse("Execution %s ended while it waited for a person to say whether %s may go on. %s", id, review.Node, remedy)
		}
	}
	if execution.Rehearsal {
		return nil
	}
	owner, err := s.store.Queries().Workflow(ctx, execution.WorkflowID)
	if err == nil && !owner.Enabled {
		return refuse("The workflow %q is disabled, so only a person can go on with it. %s", owner.Name, remedy)
	}
	return err
}

// NewTaskForAgent files a task that waits in the backlog.
func (s *Service) NewTaskForAgent(ctx context.Context, request NewTaskRequest) (_ Task, err error) {
	if request.AutoStart = false; request.Workflow != "" {
		if request.Workflow, err = s.startable(ctx, request.Workflow); err != nil {
			return Task{}, err
		}
	}
	return s.NewTask(ctx, request)
}

// AdvanceTaskForAgent runs a task up to its next gate. It never skips the plan.
func (s *Service) AdvanceTaskForAgent(ctx context.Context, id string) (TaskOutcome, error) {
	view, err := s.Task(ctx, id)
	switch {
	case err != nil:
	case view.ExecutionStatus != "":
		err = s.vetResumable(ctx, view.Execution)
	case view.Type == task.Plain:
		_, err = s.startable(ctx, view.Workflow)
	}
	if err != nil {
		return TaskOutcome{}, err
	}
	return s.MoveTask(ctx, TaskMove{Task: id})
}

// WriteTaskDocument puts a Markdown file in the folder of a task that has not started, for its
// planning to begin from. Later the documents are the plan that a person approves, and its evidence.
func (s *Service) WriteTaskDocument(ctx context.Context, id, name, text string) (Task, error) {
	if stem, ok := strings.CutSuffix(name, ".md"); !ok || !workflow.ValidID(stem) {
		return Task{}, refuse("%q cannot be a document's name. Use letters, digits and hyphens, then .md, as in prd.md.", name)
	}
	if strings.TrimSpace(text) == "" || len(text) > maxTaskDocumentBytes {
		return Task{}, refuse("A document needs some text, and at most %d MB of it.", maxTaskDocumentBytes>>20)
	}
	return s.changeTask(ctx, id, func(l *ledger) error {
		switch {
		case l.Track() == nil:
			return refuse("%s is a plain card, which has no documents. Put the text in its description.", l.Slug)
		case l.Started() || l.Archive != "" || l.Status != task.Planning:
			return refuse("%s has started, so its own agents write its documents. A person can reject or edit one at its review.", l.Slug)
		}
		file := filepath.FromSlash(path.Join(l.Folder().Path(), name))
		root, err := os.OpenRoot(l.Project) // no link leads out of it
		if err != nil {
			return refusal(err)
		}
		defer func() { _ = root.Close() }()
		if _, err = root.Stat(filepath.Dir(file)); err == nil {
			err = atomicfile.Write(filepath.Join(l.Project, file), []byte(text), 0o644)
		}
		return refusal(err)
	})
}
