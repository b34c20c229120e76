package service

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"baton/backend/engine"
	"baton/backend/store"
	"baton/backend/workflow"
	"baton/backend/workspace"
)

const titleRunes = 120

// Run starts an execution, which this process drives in the background, and returns its id.
func (s *Service) Run(ctx context.Context, request RunRequest) (string, error) {
	if err := vetText("request", request.Request); err != nil {
		return "", err
	}
	o, err := s.openRunnable(ctx, request.Workflow, request.Revision)
	if err != nil {
		return "", err
	}
	plan := o.plan()
	plan.Title, plan.Agent, plan.Rehearsal = titleOf(request.Request), request.Agent, request.Rehearse || s.options.Rehearse
	if !plan.Rehearsal {
		if err := s.vetEnabled(ctx, o); err != nil {
			return "", err
		}
	}
	// A rehearsal needs no folder, but one that was named and is missing is a mistake all the same.
	if !plan.Rehearsal || request.Dir != "" {
		if plan.Dir, err = workspace.Resolve(cmp.Or(request.Dir, o.workdir(), request.DefaultDir)); err != nil {
			return "", refusal(err)
		}
		plan.Project = plan.Dir
	}

	release, err := s.store.Contents.Hold()
	if err != nil {
		return "", err
	}
	defer release()
	inputs, err := s.runInputs(o.flow.Inputs, request.Inputs, plan)
	if err != nil {
		return "", err
	}
	given := workflow.Artifact{Name: workflow.OutputName, Kind: workflow.KindText, Text: request.Request}
	plan.Started = engine.Started{Given: append([]workflow.Artifact{given}, inputs...), Paused: request.Paused}
	if request.adjust != nil {
		request.adjust(&plan)
	}
	if request.Branch != nil && !plan.Rehearsal {
		return s.startOnBranch(ctx, plan, *request.Branch)
	}
	return s.start(ctx, plan)
}

func (o *opened) plan() store.Plan {
	return store.Plan{ID: store.NewID(), Flow: o.flow, Revision: o.revision, Definition: o.definition}
}

// workdir is the workflow's own folder. A relative one starts from the workflow's file.
func (o *opened) workdir() string {
	dir, origin := o.flow.Workdir, o.definition.Source.Key
	if dir == "" || filepath.IsAbs(dir) || strings.HasPrefix(dir, "~") || !filepath.IsAbs(origin) {
		return dir
	}
	return filepath.Join(filepath.Dir(origin), dir)
}

func (s *Service) start(ctx context.Context, plan store.Plan) (string, error) {
	if err := s.ready(ctx, &plan); err != nil {
		return "", err
	}
	return plan.ID, s.launch(ctx, plan, nil)
}

// ready completes a plan, or refuses it. It changes nothing.
func (s *Service) ready(ctx context.Context, plan *store.Plan) error {
	if plan.Rehearsal {
		plan.Dir, plan.Project, plan.Agent = s.runner.Scratch(plan.ID), "", "rehearsal"
		return nil
	}
	settings, err := s.Settings(ctx)
	plan.Started.Budgets = engine.Budgets(settings.Budgets)
	if err == nil && plan.Parent != nil {
		err = s.requireOpenBranch(ctx, *plan.Parent)
	}
	if err == nil {
		err = s.preflight(ctx, plan)
	}
	if err == nil {
		plan.Started.Consents, err = s.consents(ctx, plan)
	}
	return err
}

func (s *Service) launch(ctx context.Context, plan store.Plan, first func() error) error {
	if plan.Parent != nil && !plan.Rehearsal {
		if err := s.vault.Inherit(plan.ID, plan.Parent.ID); err != nil {
			return err
		}
	}
	err := s.runner.Start(ctx, plan, first)
	if err != nil {
		s.spawn(func(ctx context.Context) { _ = s.vault.Forget(ctx, plan.ID) }) // the caller may still be using the vault
	}
	return err
}

func titleOf(request string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(request), "\n")
	count := 0
	for at := range line {
		if count++; count > titleRunes {
			return line[:at] + "…"
		}
	}
	return strings.TrimSpace(line)
}

// Wait returns once this process no longer drives an execution, and reports whether it did.
func (s *Service) Wait(ctx context.Context, id string) (drove bool, err error) {
	return s.runner.Wait(ctx, id)
}
