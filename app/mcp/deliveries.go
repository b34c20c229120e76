package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"baton/backend/delivery"
	"baton/backend/service"
	"baton/backend/workflow"
)

// Required is a requirement in a project.
type Required struct {
	Requirement string `json:"requirement" jsonschema:"What the user wants, in their own words."`
	Answers     string `json:"answers,omitempty" jsonschema:"The user's answers to triage's questions. Ask them; do not guess."`
	Tier        string `json:"tier,omitempty" jsonschema:"patch, lite, tech, medium or full. Leave it to triage unless the user named one; triage may raise it."`
	Design      *bool  `json:"design,omitempty" jsonschema:"Whether to include the design stage."`
	Scaffold    *bool  `json:"scaffold,omitempty" jsonschema:"Whether to include the stage that sets up a new project."`
	Team        string `json:"team,omitempty" jsonschema:"Default: the project's."`
	Agent       string `json:"agent,omitempty" jsonschema:"Default: the user's default agent."`
	InProject
}

func (s *server) deliverRequest(in Required) service.DeliverRequest {
	return service.DeliverRequest{
		Dir: cmp.Or(in.Dir, s.Dir), Requirement: in.Requirement, ByAgent: true,
		Options: delivery.Options{Tier: in.Tier, Design: in.Design, Scaffold: in.Scaffold, Team: in.Team, Agent: in.Agent, Answers: in.Answers},
	}
}

type deliverInput struct {
	Required
	BranchName string `json:"branch_name,omitempty" jsonschema:"Default: one made from the requirement."`
	FromEdits  bool   `json:"from_edits,omitempty" jsonschema:"Start the branch from the user's uncommitted edits, in place of HEAD."`
	Rehearse   bool   `json:"rehearse,omitempty" jsonschema:"Simulate agents and checks."`
}

type listCardsInput struct {
	InProject
	Query string `json:"query,omitempty" jsonschema:"Words to look for."`
	Type  string `json:"type,omitempty" jsonschema:"requirement, dev_task or defect."`
}

// OfDelivery names a delivery.
type OfDelivery struct {
	Delivery string `json:"delivery" jsonschema:"Its key, such as req-3, its id, or the id of one of its executions."`
	InProject
}

type getDeliveryInput struct {
	OfDelivery
	Document string `json:"document,omitempty" jsonschema:"Also give the text of this document of the delivery, such as PRD.md."`
}

type cardInput struct {
	OfDelivery
	Card     string `json:"card" jsonschema:"A card's key, such as BUG-1."`
	To       string `json:"to,omitempty" jsonschema:"For a defect: claimed, fixed, open or reopened."`
	Reason   string `json:"reason,omitempty" jsonschema:"Why, for the card's history."`
	Duty     string `json:"duty,omitempty" jsonschema:"In place of to: dev, qa or accept, to give to the assignee."`
	Assignee string `json:"assignee,omitempty" jsonschema:"A name. None takes the duty's assignee off."`
}

func (s *server) addDeliveryTools() {
	add(s, tool{"triage_requirement", "Have a model suggest a tier for a requirement, with reasons and any questions. It starts no delivery, and start_delivery does this by itself.", steers}, s.triageRequirement)
	add(s, tool{"start_delivery", "Take a requirement through specification, development, QA and acceptance to one commit, on a git branch of its own. " +
		"It returns after triage: running, or with questions for the user. Only a person approves its check command and merges it.", steers}, s.startDelivery)
	add(s, tool{"get_delivery", "Read a delivery: its tier, stages, cards, branch, open reviews and documents.", reads}, s.getDelivery)
	add(s, tool{"list_deliveries", "List a project's backlog of requirements, dev tasks and defects.", reads}, s.listDeliveries)
	add(s, tool{"update_card", "Claim or move a defect of a delivery that has ended, or name a card's assignee. Only a person verifies a defect or closes a requirement.", writes}, s.updateCard)
}

type card struct {
	Delivery  string            `json:"delivery"`
	Key       string            `json:"card"`
	Kind      string            `json:"kind"`
	Title     string            `json:"title"`
	Status    string            `json:"status"`
	Stage     string            `json:"stage,omitempty"`
	Severity  string            `json:"severity,omitempty"`
	Assignees map[string]string `json:"assignees,omitempty"`
}

func cardsOf(cards []delivery.Card) []card {
	list := []card{}
	for _, c := range cards {
		list = append(list, card{c.Requirement, c.Key, c.Kind, c.Title, c.Status, c.Stage, c.Severity, c.Assignees})
	}
	return list
}

type deliveryData struct {
	Delivery    string           `json:"delivery,omitempty"`
	ExecutionID string           `json:"execution_id,omitempty"`
	Status      string           `json:"status,omitempty"`
	Plan        delivery.Plan    `json:"plan"`
	Stages      []string         `json:"stages"`
	Triage      *delivery.Triage `json:"triage,omitempty"`
	TriageError string           `json:"triage_error,omitempty"`
	Cards       []card           `json:"cards"`
	Waiting     []waiting        `json:"waiting"`
	Branch      *service.Branch  `json:"branch,omitempty"`
	Documents   []string         `json:"documents,omitempty"`
	Document    string           `json:"document,omitempty"`
}

func aboutDelivery(what string, d service.Delivery) answer {
	data := &deliveryData{
		ExecutionID: d.Execution, Plan: d.Plan, Stages: d.Stages, Triage: d.Triage, TriageError: d.TriageError,
		Cards: cardsOf(d.Cards), Waiting: waitingOf(d.Waiting), Branch: d.Branch,
	}
	for _, document := range d.Documents {
		data.Documents = append(data.Documents, document.Name)
	}
	a := answer{OK: true, Message: fmt.Sprintf("%sThe tier is %s.", what, d.Plan.Tier), data: data}
	if d.ID != "" { // neither a triage nor a rehearsal is stored
		data.Delivery, data.Status = d.Key, d.Status
		a.Message += fmt.Sprintf(" The delivery %s is %s.", d.Key, d.Status)
	}
	switch unstarted := d.Execution == "" && (d.ID == "" || len(d.Waiting) > 0); {
	case unstarted && d.TriageError != "":
		a.OK, a.Next = false, "Triage failed, so nothing has started. Tell the user what triage_error says."
	case unstarted && d.Unclear():
		a.Message += " Nothing has started, as the requirement is not clear."
		a.Next = "Put the questions under triage to the user, or ask whether they want this built. Then call start_delivery with the same requirement, and what they said as answers."
	case unstarted && d.ID == "":
		a.Next = "If the user wants it built, call start_delivery with the same requirement."
	case d.ID == "":
		a.Next = nextFor(d.Execution, "running", nil)
	case d.Execution == "" && len(d.Waiting) == 0, d.Status == "completed" && len(d.Waiting) == 0:
		a.Next = "Tell the user how it ended. get_delivery with a document gives that document."
	default:
		a.Next = nextFor(d.Execution, d.Status, data.Waiting)
	}
	return a
}

func (s *server) triageRequirement(ctx context.Context, in Required) (answer, error) {
	d, err := s.svc.Triage(ctx, s.deliverRequest(in))
	return aboutDelivery("Triaged. ", d), err
}

func (s *server) startDelivery(ctx context.Context, in deliverInput) (answer, error) {
	request := s.deliverRequest(in.Required)
	request.BranchName, request.FromEdits, request.Rehearse = in.BranchName, in.FromEdits, in.Rehearse
	d, err := s.svc.Deliver(ctx, request)
	return aboutDelivery("", d), err
}

func (s *server) getDelivery(ctx context.Context, in getDeliveryInput) (answer, error) {
	id, err := s.svc.FindDelivery(ctx, cmp.Or(in.Dir, s.Dir), in.Delivery)
	if err != nil {
		return answer{}, err
	}
	d, err := s.svc.Delivery(ctx, id)
	a := aboutDelivery("", d)
	if err != nil || in.Document == "" {
		return a, err
	}
	data := a.data.(*deliveryData)
	at := slices.Index(data.Documents, in.Document)
	if at < 0 {
		return a, refuse("%s has no document %q%s. It has %q.", d.Key, in.Document, workflow.DidYouMean(in.Document, data.Documents), data.Documents)
	}
	preview, err := s.svc.Preview(ctx, workflow.File{Path: in.Document, Hash: d.Documents[at].Hash, Size: d.Documents[at].Size})
	data.Document = clip(preview.Text)
	return a, err
}

func (s *server) listDeliveries(ctx context.Context, in listCardsInput) (answer, error) {
	board, err := s.svc.DeliveryBoard(ctx, service.BoardRequest{Dir: cmp.Or(in.Dir, s.Dir), Text: in.Query, Type: in.Type, Limit: shownRows})
	return answer{
		OK: true, Message: shownOf(len(board.Cards), board.Cells, "card") + ", newest first.",
		Next: "get_delivery reads one delivery; start_delivery starts one; a query narrows this list.", data: map[string]any{"cards": cardsOf(board.Cards)},
	}, err
}

func (s *server) updateCard(ctx context.Context, in cardInput) (answer, error) {
	id, err := s.svc.FindDelivery(ctx, cmp.Or(in.Dir, s.Dir), in.Delivery)
	if err != nil {
		return answer{}, err
	}
	d, err := s.svc.ChangeCard(ctx, service.CardChange{Delivery: id, Card: in.Card, To: in.To, Reason: in.Reason, Duty: in.Duty, Assignee: in.Assignee, ByAgent: true})
	return aboutDelivery(in.Card+" was changed. ", d), err
}
