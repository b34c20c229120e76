package service

import "baton/backend/delivery"

// DeliverRequest takes a requirement through triage and, unless a person must be asked first, starts it.
type DeliverRequest struct {
	delivery.Options
	Dir         string `json:"dir"`
	Requirement string `json:"requirement"`
	Confirm     bool   `json:"confirm,omitempty"` // wait for a person after triage, whatever it says
	Init        bool   `json:"init,omitempty"`    // first give the folder a repository and a commit, if it has none
	Rehearse    bool   `json:"rehearse,omitempty"`
	ByAgent     bool   `json:"-"` // its tier can be raised, and it approves nothing
}

// Delivery is a delivery in full. A rehearsal's is not stored, and has no id.
type Delivery struct {
	delivery.Delivery
	Key        string             `json:"key"`
	Status     string             `json:"status"`  // of its latest execution; waiting or stopped if it has none
	Stages     []string           `json:"stages"`  // that its plan and team run
	Waiting    []Review           `json:"waiting"` // its own review, and those of its executions
	Executions []ExecutionSummary `json:"executions"`
	Branch     *Branch            `json:"branch"`
	Documents  []DeliveryDocument `json:"documents"`
	Usage      *Usage             `json:"usage"` // null until it starts
}

// DeliveryDocument is the latest version of a file in a delivery's folder.
type DeliveryDocument struct {
	Name string `json:"name"`
	Hash string `json:"hash"`
	Size int64  `json:"size"`
}

// DeliveryBoard is the cards of deliveries that match a BoardRequest.
type DeliveryBoard struct {
	Cards    []delivery.Card `json:"cards"` // newest first within each cell
	Cells    []BoardCell     `json:"cells"` // whose types are requirement, dev_task and defect
	Types    map[string]int  `json:"types"` // the cards in each lane, whichever lane was asked for
	NeedsYou int             `json:"needs_you"`
}

// CardChange moves a card, or names an assignee.
type CardChange struct {
	Delivery string `json:"delivery"`
	Card     string `json:"card"`
	To       string `json:"to,omitempty"` // a status
	Reason   string `json:"reason,omitempty"`
	Duty     string `json:"duty,omitempty"` // dev, qa or accept
	Assignee string `json:"assignee,omitempty"`
	ByAgent  bool   `json:"-"`
}

// DeliverySettings say how a project's deliveries run.
type DeliverySettings struct {
	Check  string            `json:"check"` // as a person confirmed it; empty until one has
	Team   string            `json:"team"`
	Folder string            `json:"folder"` // for documents, within the project
	Tiers  map[string]string `json:"tiers"`  // the workflow of each

	Suggested string   `json:"suggested"` // a check command, from the project's files
	Teams     []string `json:"teams"`
}
