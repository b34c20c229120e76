package service

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"strings"
	"time"

	"baton/backend/delivery"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workspace"
	"baton/backend/workspace/branch"
	"baton/backend/workspace/git"
)

// rehearsedCheck stands in where a project suggests no check. A rehearsal runs none.
const rehearsedCheck = "the project's check"

// Deliver triages a requirement and starts its tier, which this process then drives. If a person must
// be asked first, the delivery waits in the inbox and no execution is created.
func (s *Service) Deliver(ctx context.Context, request DeliverRequest) (Delivery, error) {
	d, err := s.draftDelivery(ctx, request)
	if err != nil {
		return Delivery{}, err
	}
	if request.Rehearse || s.options.Rehearse {
		d.Decide(request.ByAgent)
		d.Execution, err = s.runDelivery(ctx, d, true)
		return s.outlineDelivery(ctx, d), err
	}
	if err := s.vetProject(ctx, d, request.Init); err != nil {
		return Delivery{}, err
	}
	if err := s.takeUpWaiting(ctx, d); err != nil {
		return Delivery{}, err
	}
	if err := s.triage(ctx, d, request); err != nil {
		return Delivery{}, err
	}
	release, err := s.lockDeliveries(ctx, d.Project)
	if err != nil {
		return Delivery{}, err
	}
	defer release()
	if err := s.enrol(ctx, d); err != nil {
		return Delivery{}, err
	}
	if request.Confirm || d.Unclear() {
		d.Ask(delivery.Intake, time.Now())
		err = s.store.Write(ctx, func(q *db.Queries) error { return putDelivery(ctx, q, d) })
	} else {
		_, err = s.runDelivery(ctx, d, false)
	}
	if err != nil {
		return Delivery{}, err
	}
	return s.Delivery(ctx, d.ID)
}

// lockDeliveries has the deliveries of a project take turns to start and to land.
func (s *Service) lockDeliveries(ctx context.Context, project string) (release func(), err error) {
	release, err = workspace.Lock(ctx, filepath.Join(s.options.Dirs.Data, "delivery-locks"), project, nil)
	if ctx.Err() == nil {
		err = refusal(err)
	}
	return release, err
}

// draftDelivery refuses whatever is wrong with a request in itself.
func (s *Service) draftDelivery(ctx context.Context, request DeliverRequest) (*delivery.Delivery, error) {
	requirement := strings.TrimSpace(request.Requirement)
	switch {
	case requirement == "":
		return nil, refuse("The requirement is empty. Say in a sentence what you want.")
	case request.ByAgent && (request.Check != "" || request.Init):
		return nil, refuse("Only a person may give the check command, or have a repository made. Leave that out.")
	}
	project, err := workspace.Resolve(request.Dir)
	if err != nil {
		return nil, refusal(err)
	}
	d := &delivery.Delivery{Project: project, Requirement: requirement, Title: titleOf(requirement), CreatedAt: time.Now(), ByAgent: request.ByAgent}
	err = s.setOptions(ctx, d, request.Options)
	d.OwnCheck = d.Options.Check != ""
	return d, err
}

func (s *Service) setOptions(ctx context.Context, d *delivery.Delivery, options delivery.Options) (err error) {
	options.Answers, options.Check = strings.TrimSpace(options.Answers), strings.TrimSpace(options.Check)
	for what, text := range map[string]string{"requirement": d.Requirement, "answer": options.Answers} {
		if len(text) > delivery.MaxRequirement {
			return refuse("The %s is over %d KB. Put the material in the project folder and refer to it.", what, delivery.MaxRequirement>>10)
		}
		if err := vetText(what, text); err != nil {
			return err
		}
	}
	if options.InPlace && (options.FromEdits || options.BranchName != "") {
		return refuse("A delivery in the project's own folder has no branch to name or to start from your edits.")
	}
	if options.Tier != "" {
		if options.Tier, err = tierNamed(options.Tier); err != nil {
			return err
		}
	}
	settings, err := readDeliverySettings(ctx, s.store.Queries(), d.Project)
	if err == nil {
		options.Team = cmp.Or(options.Team, settings.Team)
		_, err = s.team(ctx, options.Team)
	}
	d.Options = options
	return err
}

// vetProject refuses, before anything is spent on triage, a folder in which the delivery could not be committed.
func (s *Service) vetProject(ctx context.Context, d *delivery.Delivery, init bool) error {
	if d.Options.InPlace && !init {
		return nil
	}
	program, err := git.Find(s.env())
	if err == nil && init {
		err = branch.Begin(ctx, program, d.Project)
	}
	if err != nil {
		return refusal(err)
	}
	if head, _ := branch.Head(ctx, program, d.Project); head == "" {
		repo, err := s.Repository(ctx, d.Project)
		if err != nil {
			return err
		}
		return refuseWithUsage("Add --init to have Baton do the first, or --in-place for the second.", "%s", repo.Problem)
	}
	if name := d.Options.BranchName; name != "" {
		if err := branch.CheckName(ctx, program, d.Project, name); err != nil {
			return refusal(err)
		}
	}
	settings, err := readDeliverySettings(ctx, s.store.Queries(), d.Project)
	if err != nil {
		return err
	}
	return s.vetDocuments(ctx, d.Project, settings.Folder)
}

func (s *Service) vetDocuments(ctx context.Context, dir, folder string) error {
	program, err := git.Find(s.env())
	if err == nil && branch.Ignores(ctx, program, dir, path.Join(folder, "task", "PRD.md")) {
		err = refuseWithUsage("Use `baton delivery settings --folder FOLDER`.",
			"Git ignores %s, so a delivery's documents could not be committed. Choose another folder for them, or commit a .gitignore without that rule.", folder)
	}
	return err
}

// takeUpWaiting makes a request go on with a delivery of the same requirement that waits to start, so
// that answering its questions costs no second triage. An agent takes up only the questions about
// an agent's request: never a person's delivery, nor one that waits only for a person's confirmation.
func (s *Service) takeUpWaiting(ctx context.Context, d *delivery.Delivery) error {
	asking, err := s.askingDeliveries(ctx)
	for _, outline := range asking {
		if outline.Asks != delivery.Intake || outline.Project != d.Project || outline.Title != d.Title || d.ByAgent && (!outline.ByAgent || !outline.Unclear()) {
			continue
		}
		waiting, err := readDelivery(ctx, s.store.Queries(), outline.ID)
		if err != nil {
			return err
		}
		if waiting.Asks == delivery.Intake && waiting.Requirement == d.Requirement {
			waiting.Options, waiting.ByAgent, waiting.OwnCheck = d.Options, d.ByAgent, d.OwnCheck
			*d = *waiting
			break
		}
	}
	return err
}

// enrol gives a new delivery its id and number, or sees that one which was waiting still is. The caller has the lock.
func (s *Service) enrol(ctx context.Context, d *delivery.Delivery) error {
	if d.ID != "" {
		_, err := s.stillAsking(ctx, d.ID, d.Review())
		return err
	}
	number, err := s.store.Queries().NextDeliveryNumber(ctx, d.Project)
	d.ID, d.Number = store.NewID(), int(number)
	return err
}

// StartDelivery answers the review of a delivery that waits to start, with options that replace its own.
// It returns the id of the execution, which this process drives.
func (s *Service) StartDelivery(ctx context.Context, review string, options delivery.Options) (string, error) {
	return s.answerDelivery(ctx, s.askerOf(ctx, review), review, func(d *delivery.Delivery) (string, error) {
		return s.startWaiting(ctx, d, options)
	})
}

func (s *Service) startWaiting(ctx context.Context, d *delivery.Delivery, options delivery.Options) (string, error) {
	if d.Asks != delivery.Intake {
		return "", refuse("%s has started already.", d.Key())
	}
	if err := s.setOptions(ctx, d, options); err != nil {
		return "", err
	}
	if err := s.vetProject(ctx, d, false); err != nil {
		return "", err
	}
	d.Decide(false)
	return s.runDelivery(ctx, d, false)
}

// runDelivery starts a delivery's tier. Unless it is a rehearsal, the delivery is stored with its execution.
func (s *Service) runDelivery(ctx context.Context, d *delivery.Delivery, rehearse bool) (string, error) {
	if s.options.Rehearse && !rehearse {
		return "", refuse("This Baton only rehearses, and %s is real.", d.Key())
	}
	settings, err := s.DeliverySettings(ctx, d.Project)
	if err != nil {
		return "", err
	}
	team, err := s.team(ctx, d.Options.Team)
	if err != nil {
		return "", err
	}
	approved := cmp.Or(d.Options.Check, settings.Check)
	if rehearse {
		approved = cmp.Or(approved, settings.Suggested, rehearsedCheck)
	}
	d.Place(settings.Folder)
	request := RunRequest{
		Workflow: settings.Tiers[d.Plan.Tier], Dir: d.Project, Request: d.Requirement, Agent: d.Options.Agent, Rehearse: rehearse,
		Inputs: d.Inputs(team, cmp.Or(approved, settings.Suggested)),
	}
	if !d.Options.InPlace && !rehearse {
		request.Branch = s.deliveryBranch(ctx, d)
	}
	request.adjust = func(plan *store.Plan) {
		if plan.Started.Cast = team.Roles; approved != "" {
			plan.Started.Approved = []string{approved}
		}
		if !rehearse {
			d.Asks, d.Execution, plan.Delivery = "", plan.ID, d.ID
			plan.Also = func(q *db.Queries) error { return putDelivery(ctx, q, d) }
		}
	}
	return s.Run(ctx, request)
}

func (s *Service) deliveryBranch(ctx context.Context, d *delivery.Delivery) *BranchRequest {
	request := &BranchRequest{Name: d.Options.BranchName, From: FromHead}
	// The worktree has the .gitignore that was committed, which may not be the one on disk.
	request.vet = func(dir string) error { return s.vetDocuments(ctx, dir, path.Dir(d.Folder)) }
	if d.Options.FromEdits {
		request.From = FromEdits
	}
	// If the name is taken, the branch is named for its execution.
	if program, err := git.Find(s.env()); err == nil && request.Name == "" && branch.CheckName(ctx, program, d.Project, "baton/"+d.Name()) == nil {
		request.Name = "baton/" + d.Name()
	}
	return request
}
