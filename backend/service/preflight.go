package service

import (
	"cmp"
	"context"
	"strings"

	"baton/backend/builder"
	"baton/backend/process"
	"baton/backend/store"
	"baton/backend/workflow"
	"baton/backend/workspace"
)

// preflight refuses a real execution that is bound to fail part of the way, before anything is
// spent on it. It also settles which agent the execution keeps.
func (s *Service) preflight(ctx context.Context, plan *store.Plan) (err error) {
	if err := s.placeImported(ctx, plan); err != nil {
		return err
	}
	if _, err := workspace.Resolve(plan.Dir); err != nil {
		return refusal(err)
	}
	if plan.Agent == "" {
		plan.Agent, err = s.roster.Default()
	} else if plan.Parent == nil { // a rework needs its agent only if a node does
		_, err = s.roster.Get(plan.Agent)
	}
	vetted := map[[2]string]bool{}
	plan.Flow.Walk(func(n *workflow.Node) {
		n = plan.Started.Cast.Staff(n)
		hire := [2]string{cmp.Or(n.Agent, plan.Agent), n.Model}
		switch {
		case err != nil || n.Disabled:
		case n.Type == workflow.Check:
			err = s.vetCommand(ctx, n)
		case n.Type == workflow.Agent && !vetted[hire]:
			vetted[hire] = true
			err = s.vetAgent(ctx, hire[0], n)
		}
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return refusal(err)
}

func (s *Service) vetAgent(ctx context.Context, name string, n *workflow.Node) error {
	worker, err := s.roster.Get(name)
	if err != nil || n.Model == "" {
		return err
	}
	models, err := worker.Models(ctx)
	if err != nil {
		return err
	}
	if builder.Offers(models, n.Model) {
		return nil
	}
	ids := builder.ModelIDs(models)
	return refuse("%s names the model %q, which the agent %s does not offer.%s It offers: %s.", n.ID, n.Model, name, didYouMean(n.Model, ids), strings.Join(ids, ", "))
}

// vetCommand looks for the program that a check opens with. Whatever comes later in a command may
// depend on what came before it, and a path may be one that an agent is about to write.
func (s *Service) vetCommand(ctx context.Context, n *workflow.Node) error {
	lookUp := process.Shell(s.env(), `command -v "$0"`)
	if lookUp.Err != nil {
		return refuse("The check %s cannot run: %v.", n.ID, lookUp.Err)
	}
	words := strings.Fields(n.Run)
	if len(words) == 0 || strings.Contains(n.Run, "||") || strings.Contains(n.Run, "()") ||
		strings.ContainsAny(words[0], "/=$`'\"\\(){}<>|&;#!*?~") {
		return nil
	}
	_, missing := process.LookPath(s.env(), words[0])
	if missing == nil {
		return nil
	}
	lookUp.Args = append(lookUp.Args, words[0])
	tree, err := s.processes.Start(lookUp)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, tree.Kill)()
	if tree.Wait() == nil { // the shell has it built in
		return nil
	}
	return refuse("The check %s cannot run: %v. Install it, or add its folder to PATH.", n.ID, missing)
}
