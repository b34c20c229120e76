package service

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"baton/backend/artifact"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
	"baton/backend/workflow/edit"
)

// AgentChange is what a person is shown before they take on what an agent has written.
type AgentChange struct {
	ID       string         `json:"id"` // of the saved workflow, or of the draft
	Name     string         `json:"name"`
	Version  int64          `json:"version"` // the revision, or the draft's version, that is shown; only that is taken on
	Since    int64          `json:"since"`   // the last revision that a person has seen, or 0
	Commands []ShownCommand `json:"commands"`
	Diff     artifact.Diff  `json:"diff"` // of the workflow, then of each subworkflow and preset that differs
}

// ShownCommand is a command that a workflow runs without asking.
type ShownCommand struct {
	Node    string `json:"node"`
	Command string `json:"command"` // in quotes if it holds anything invisible
	New     bool   `json:"new"`
}

// WorkflowChange returns what has become of a saved workflow since a person last saw it.
func (s *Service) WorkflowChange(ctx context.Context, ref string) (AgentChange, error) {
	owner, err := s.saved(ctx, ref)
	if err != nil {
		return AgentChange{}, err
	}
	change, before := AgentChange{ID: owner.ID, Name: owner.Name, Version: owner.Revision}, &opened{}
	change.Since, err = s.store.Queries().LastSeenRevision(ctx, db.LastSeenRevisionParams{Workflow: owner.ID, Number: owner.Revision})
	if err == nil {
		before, err = s.openRevision(ctx, store.Revision{Workflow: owner.ID, Number: change.Since})
	}
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return change, err
	}
	after, err := s.openRevision(ctx, store.Revision{Workflow: owner.ID, Number: owner.Revision})
	if err != nil {
		return change, err
	}
	return s.showChange(change, before, after)
}

// DraftChange returns what an agent has changed in a draft since a person last kept its changes.
func (s *Service) DraftChange(ctx context.Context, id string) (AgentChange, error) {
	d, from, err := s.draft(ctx, id)
	if err != nil {
		return AgentChange{}, err
	}
	after := s.load(ctx, d, from)
	if d.Unkept {
		d.Text = d.Kept
	}
	return s.showChange(AgentChange{ID: id, Name: after.view().Name, Version: d.Version}, s.load(ctx, d, from), after)
}

func (s *Service) showChange(change AgentChange, before, after *opened) (AgentChange, error) {
	known := map[string]bool{}
	for _, command := range before.commands() {
		known[command.Command] = true
	}
	change.Commands = after.commands()
	for i, command := range change.Commands {
		change.Commands[i].New = !known[command.Command]
	}
	was, now := before.sources(), after.sources()
	change.Diff.Files = []artifact.FileDiff{}
	for _, key := range slices.Sorted(maps.Keys(now)) {
		diff, err := s.textDiff(was[key].Text, now[key].Text)
		if err != nil {
			return change, err
		}
		for _, file := range diff.Files {
			file.Path = now[key].Key
			change.Diff.Files = append(change.Diff.Files, file)
		}
	}
	return change, nil
}

// sources gives a workflow's own text under "", and what it includes by key. Each is named as a person knows it.
func (o *opened) sources() map[string]workflow.Source {
	sources := map[string]workflow.Source{"": {Key: "workflow", Text: o.definition.Source.Text}}
	for _, included := range o.definition.Includes {
		sources[included.Key] = workflow.Source{Key: included.Ref, Text: included.Text}
	}
	return sources
}

func (o *opened) commands() []ShownCommand {
	commands := []ShownCommand{}
	if o.flow != nil {
		o.flow.Walk(func(n *workflow.Node) {
			command := n.Run
			if strings.ContainsFunc(command, func(r rune) bool { return r != '\n' && !strconv.IsPrint(r) }) {
				command = strconv.Quote(command)
			}
			if command != "" && !n.Disabled {
				commands = append(commands, ShownCommand{Node: n.ID, Command: command})
			}
		})
	}
	return commands
}

// ApproveWorkflow enables a saved workflow, if it is still at the revision that a person was shown.
func (s *Service) ApproveWorkflow(ctx context.Context, ref string, shown int64) error {
	return s.changeWorkflow(ctx, ref, func(q *db.Queries, owner db.Workflow) error {
		if owner.Revision != shown {
			return refuse("The workflow %q is at revision %d, and you were shown revision %d. Look at it again.", owner.Name, owner.Revision, shown)
		}
		return errors.Join(q.MarkSeen(ctx, db.MarkSeenParams{Workflow: owner.ID, Number: shown}), q.EnableWorkflow(ctx, db.EnableWorkflowParams{ID: owner.ID, Enabled: true}))
	})
}

// EnableWorkflow says whether a saved workflow may be run. A disabled one can still be rehearsed.
// One with an agent's changes is enabled only by ApproveWorkflow.
func (s *Service) EnableWorkflow(ctx context.Context, ref string, enabled bool) error {
	return s.changeWorkflow(ctx, ref, func(q *db.Queries, owner db.Workflow) error {
		unseen, err := q.IsUnseen(ctx, db.IsUnseenParams{Workflow: owner.ID, Number: owner.Revision})
		if err != nil {
			return err
		}
		if unseen && enabled {
			return refuseUnseen(owner)
		}
		return q.EnableWorkflow(ctx, db.EnableWorkflowParams{ID: owner.ID, Enabled: enabled})
	})
}

func (s *Service) changeWorkflow(ctx context.Context, ref string, change func(*db.Queries, db.Workflow) error) error {
	return s.store.Write(ctx, func(q *db.Queries) error {
		owner, err := s.saved(ctx, ref)
		if err != nil {
			return err
		}
		return change(q, owner)
	})
}

// saveFromOutside saves what is imported, which in an agent's shell is that agent's change.
func (s *Service) saveFromOutside(ctx context.Context, q *db.Queries, name string, d store.Definition) (store.Revision, error) {
	if s.options.AgentShell {
		return store.SaveUnseen(ctx, q, name, d)
	}
	return store.Save(ctx, q, name, d)
}

func refuseUnseen(owner db.Workflow) error {
	return refuseWithUsage("`baton workflows enable "+owner.ID+"` shows them.",
		"The workflow %q has changes by an agent. It is disabled until a person has looked at them and enabled it.", owner.Name)
}

func refuseUnkept() error {
	return refuse("The draft has changes by an agent. Keep or undo them first.")
}

// vetEnabled refuses a workflow that may only be rehearsed.
func (s *Service) vetEnabled(ctx context.Context, o *opened) error {
	if err := s.vetSeen(ctx, o); err != nil || o.owner == "" {
		return err
	}
	owner, err := s.store.Queries().Workflow(ctx, o.owner)
	if err == nil && !owner.Enabled {
		return refuse("The workflow %q is disabled. Enable it in its editor, or rehearse it.", owner.Name)
	}
	return err
}

// vetSeen refuses a workflow that holds, or takes in, what an agent wrote and no person has seen.
func (s *Service) vetSeen(ctx context.Context, o *opened) error {
	if o.unkept {
		return refuseUnkept()
	}
	q, base := s.store.Queries(), o.revision
	if base.Workflow == "" && o.owner != "" {
		owner, err := q.Workflow(ctx, o.owner)
		if err != nil {
			return err
		}
		base = store.Revision{Workflow: owner.ID, Number: owner.Revision}
	}
	id, unseen, err := store.Unseen(ctx, q, o.definition, base)
	if err != nil || !unseen {
		return err
	}
	owner, err := q.Workflow(ctx, id)
	switch {
	case err != nil:
		return err
	case id == base.Workflow && base.Number != owner.Revision:
		return refuse("Revision %d of %q has changes by an agent, and was never enabled. Use the current revision.", base.Number, owner.Name)
	}
	return refuseUnseen(owner)
}

// KeepAgentChanges makes an agent's changes the person's own, if the draft is still at the version that they were shown.
func (s *Service) KeepAgentChanges(ctx context.Context, id string, shown int64) (Draft, error) {
	return s.changeDraft(ctx, id, func(d *store.Draft, _ origin) error {
		if d.Version != shown {
			return refuse("The draft has changed since you were shown it. Look at it again.")
		}
		d.Unkept, d.Kept = false, nil
		return nil
	})
}

// UndoAgentChanges takes an agent's changes out of a draft, in one step.
func (s *Service) UndoAgentChanges(ctx context.Context, id string) (Draft, error) {
	return s.changeDraft(ctx, id, func(d *store.Draft, _ origin) error {
		if !d.Unkept {
			return nil
		}
		return d.Record(ctx, d.Kept, "")
	})
}

// followInKept repeats a change that was not the agent's in the text without the agent's changes, so
// that undoing those leaves it in place. A change of what the agent wrote cannot be repeated there.
func followInKept(d *store.Draft, before []byte) {
	if !d.Unkept {
		return
	}
	if merged, ok := edit.Merge(before, d.Kept, d.Text); ok {
		d.Kept = merged
	}
	if bytes.Equal(d.Kept, d.Text) {
		d.Unkept, d.Kept = false, nil
	}
}
