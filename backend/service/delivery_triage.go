package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"baton/backend/agent"
	"baton/backend/delivery"
	"baton/backend/store"
	"baton/backend/store/db"
)

const (
	triagePatience = 4 * time.Minute
	triageTries    = 2
)

// Triage says what a delivery of a requirement would run and ask. It stores and starts nothing.
func (s *Service) Triage(ctx context.Context, request DeliverRequest) (Delivery, error) {
	d, err := s.draftDelivery(ctx, request)
	if err == nil {
		err = s.triage(ctx, d, request)
	}
	if err != nil {
		return Delivery{}, err
	}
	return s.outlineDelivery(ctx, d), nil
}

// triage has the team's agent read the requirement, unless that is done or not needed, and sets the plan.
// An answer that cannot be had or read is the delivery's TriageError.
func (s *Service) triage(ctx context.Context, d *delivery.Delivery, request DeliverRequest) error {
	defer func() { d.Decide(request.ByAgent) }()
	if d.TriageError = ""; d.Triage != nil || request.Rehearse || s.options.Rehearse || d.Options.Tier == "patch" && !request.ByAgent {
		return nil
	}
	team, err := s.team(ctx, d.Options.Team)
	if err != nil {
		return err
	}
	node := team.Roles.Staff(delivery.TriageNode())
	worker, err := s.agent(cmp.Or(node.Agent, d.Options.Agent))
	if err != nil {
		return err
	}
	// It is shown an outline, and works where there is nothing to read or to change.
	empty, err := s.processes.TempDir()
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(empty) }()

	turn := agent.Turn{
		Title: "Triage: " + d.Title, Dir: empty, Model: node.Model, ReadOnly: true, Node: node,
		Ask: func(context.Context, agent.Question) (agent.Answer, error) { return agent.Answer{Declined: true}, nil },
	}
	defer s.doing("Triaging the requirement")()
	spend := &delivery.Spend{}
	for try := 0; try < triageTries && d.Triage == nil && ctx.Err() == nil; try++ {
		turn.Prompt = d.TriagePrompt(d.TriageError)
		reply, err := askOnce(ctx, worker, turn, spend)
		if d.TriageError = ""; err == nil {
			d.Triage, err = delivery.ReadTriage(reply)
		}
		if err != nil {
			d.TriageError = fmt.Sprintf("%.1000s", err)
		}
	}
	d.Progress.Triage = spend
	err = s.store.Write(context.WithoutCancel(ctx), func(q *db.Queries) error { return store.Book(ctx, q, triageExpense(d)) })
	return cmp.Or(ctx.Err(), err)
}

func askOnce(ctx context.Context, worker agent.Agent, turn agent.Turn, spend *delivery.Spend) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, triagePatience)
	defer cancel()
	reply, err := runMetered(ctx, worker, turn, spend, func(agent.Event) {})
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the agent did not answer within %s", triagePatience)
	}
	return reply, err
}

func triageExpense(d *delivery.Delivery) db.Ledger {
	row := expenseOf(*d.Progress.Triage, d.CreatedAt, d.Triage != nil)
	row.Dir, row.Stage, row.Role = d.Project, "triage", delivery.TriageRole
	return row
}
