package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"baton/backend/builder"
	"baton/backend/service"
)

const (
	shownFindings  = 50
	shownWorkflows = 50
)

// graph is a workflow file's content. Some models send it as a string, which may then be YAML too.
type graph []byte

func (g *graph) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		text = string(data)
	}
	*g = []byte(strings.TrimSpace(text))
	return nil
}

type operations []json.RawMessage

func (o *operations) UnmarshalJSON(data []byte) (err error) {
	if *o, err = builder.ReadOps(data); err != nil {
		return refuse("In ops, %v.", err)
	}
	return nil
}

// Handles are the ways to name a workflow, the same on every tool.
type Handles struct {
	DraftID    string `json:"draft_id,omitempty" jsonschema:"A draft. Of draft_id, workflow_id and graph, the first that is given counts."`
	WorkflowID string `json:"workflow_id,omitempty" jsonschema:"A saved workflow's id or name."`
	Graph      graph  `json:"graph,omitempty" jsonschema:"A whole workflow, in the format that draft_workflow describes."`
}

func (h Handles) handle() service.Handle {
	return service.Handle{Draft: h.DraftID, Workflow: h.WorkflowID, Graph: h.Graph}
}

// Named is a handle with a new name for its workflow.
type Named struct {
	Handles
	Name string `json:"name,omitempty" jsonschema:"A new name for the workflow."`
}

type draftInput struct {
	Named
	Template string `json:"template,omitempty" jsonschema:"The id of a template to start from, in place of a graph."`
}

type editInput struct {
	Named
	Ops operations `json:"ops,omitempty" jsonschema:"The operations, in order."`
}

type dryRunInput struct {
	Handles
	Request string `json:"request,omitempty" jsonschema:"What the user would ask of the workflow."`
	Inputs  inputs `json:"inputs,omitempty" jsonschema:"Values of its run inputs, by name. The rest get placeholders."`
}

type saveInput struct {
	Named
	Revision int64 `json:"revision,omitempty" jsonschema:"Only with workflow_id and graph: the revision that the graph was made from. Default: the one that you last read or saved."`
	Merge    bool  `json:"merge,omitempty" jsonschema:"After a refusal as outdated: join your change with the newer one."`
}

type searchInput struct {
	Query string `json:"query,omitempty" jsonschema:"Words to look for. None lists everything."`
	Kind  string `json:"kind,omitempty" jsonschema:"node_type, preset, template, agent or model."`
}

func (s *server) addBuilderTools() {
	add(s, tool{"draft_workflow", "Start a draft of a new workflow from a graph or a template, or as a copy, and check it. It is kept even with problems. Saves nothing.\n" + builder.NodesGuide, writes}, s.draftWorkflow)
	add(s, tool{"edit_workflow", "Change a workflow and check the result. A draft_id is edited in place; a workflow_id gives a NEW draft; a graph is only handed back. Saves nothing.\n" + builder.OperationsGuide, writes}, s.editWorkflow)
	add(s, tool{"validate_workflow", "List every problem of a workflow, with its fix. Saving runs the same checks.", reads}, s.validateWorkflow)
	add(s, tool{"dry_run_workflow", "Rehearse a workflow: agents answer with placeholders that fit their schemas, checks pass, reviews are listed and passed. Nothing real runs and nothing is recorded. " +
		"It lists the branches not taken. `problems` are wrong and block a save; `unverifiable` bindings may be right, so do not rewire them or add fallbacks.", reads}, s.dryRunWorkflow)
	add(s, tool{"create_workflow", "Save a draft or a graph as a NEW workflow, or copy a saved one. It is disabled until a person enables it.", writes}, s.createWorkflow)
	add(s, tool{"save_workflow", "Save a draft as the next revision of the workflow that it came from; draft_id is enough. With a graph, workflow_id names the target. " +
		"It is refused, with both changes shown, if the workflow has moved on. The workflow is then disabled until a person enables it.", writes}, s.saveWorkflow)
	add(s, tool{"get_workflow", "Read the graph of a draft or a saved workflow, with any problems.", reads}, s.getWorkflow)
	add(s, tool{"list_workflows", "List the saved workflows, whether each is enabled, and the latest unsaved drafts of agents.", reads}, s.listWorkflows)
	add(s, tool{"search_catalog", "Find node types (with all their keys), presets, templates, agents and models, each with JSON to paste. Do not build on an entry that has cannot_run_here.", reads}, s.searchCatalog)
}

// checked words the answer about a workflow that has been checked and not saved.
func checked(what string, built service.Built) answer {
	a := answer{OK: len(built.Problems) == 0, Message: what, data: abridged(built)}
	handle, save := "the graph", "create_workflow"
	switch {
	case built.DraftID != "":
		handle = fmt.Sprintf("draft_id %q", built.DraftID)
	case built.WorkflowID != "":
		handle = fmt.Sprintf("workflow_id %q", built.WorkflowID)
	}
	if built.WorkflowID != "" {
		save = "save_workflow"
	}
	switch {
	case !a.OK && built.DraftID+built.WorkflowID == "":
		a.Next = "Mend the graph as each problem says. To repair it in small steps, give it to draft_workflow, then call edit_workflow."
	case !a.OK:
		a.Next = "Call edit_workflow with " + handle + " and ops that do what each problem says."
	case built.WorkflowID != "" && !built.Unsaved:
		a.Next = "Nothing is unsaved. To change it, call edit_workflow with " + handle + "."
	default:
		a.Next = "To save it, call " + save + " with " + handle + ". dry_run_workflow shows the path that it takes."
	}
	if a.OK {
		a.Message += " It has no problems."
	} else {
		a.Message += " It has " + counted(len(built.Problems), "problem") + "."
	}
	a.Message += caveats(built)
	return a
}

// abridged keeps one slip in a large graph from filling the agent's context.
func abridged(built service.Built) service.Built {
	for _, list := range []*[]builder.Finding{&built.Problems, &built.Unverifiable, &built.Warnings} {
		*list = (*list)[:min(len(*list), shownFindings)]
	}
	return built
}

func caveats(built service.Built) (text string) {
	if max(len(built.Problems), len(built.Unverifiable), len(built.Warnings)) > shownFindings {
		text += fmt.Sprintf(" Each list shows its first %d.", shownFindings)
	}
	if count := len(built.Unverifiable); count > 0 {
		text += " " + counted(count, "thing") + " could not be verified, which does not block a save."
	}
	if len(built.NotChecked) > 0 {
		text += " Some references were not checked: see not_checked."
	}
	return text
}

// untraced leaves out the dry run's path, which only its own tool shows.
func untraced(built service.Built) service.Built {
	built.Trace = nil
	return built
}

func (s *server) draftWorkflow(ctx context.Context, in draftInput) (answer, error) {
	built, err := s.svc.StartDraft(ctx, service.BuildRequest{Handle: in.handle(), Template: in.Template, Name: in.Name})
	return checked("The new draft "+built.DraftID+" holds the workflow, and is not saved.", untraced(built)), err
}

func (s *server) editWorkflow(ctx context.Context, in editInput) (answer, error) {
	built, err := s.svc.EditGraph(ctx, service.BuildRequest{Handle: in.handle(), Name: in.Name, Ops: in.Ops})
	what := "The edit is in the draft " + built.DraftID + ", and is not saved."
	switch {
	case built.DraftID == "":
		what = "The edit is only in the graph of this answer, and is stored nowhere."
	case strings.TrimSpace(in.DraftID) == "":
		what = "The edit is in the NEW draft " + built.DraftID + ". The saved workflow is as it was."
	}
	return checked(what, untraced(built)), err
}

func (s *server) validateWorkflow(ctx context.Context, in Handles) (answer, error) {
	built, err := s.svc.Assess(ctx, in.handle(), service.RunRequest{})
	return checked("The workflow was checked.", untraced(built)), err
}

func (s *server) getWorkflow(ctx context.Context, in Handles) (answer, error) {
	built, err := s.svc.ReadGraph(ctx, in.handle())
	if built.DraftID == "" {
		s.shown.Store(built.WorkflowID, built.Revision)
	}
	return checked("The workflow is under graph.", untraced(built)), err
}

func (s *server) dryRunWorkflow(ctx context.Context, in dryRunInput) (answer, error) {
	built, err := s.svc.Assess(ctx, in.handle(), service.RunRequest{Request: in.Request, Inputs: in.Inputs.typed()})
	what := "The workflow was not rehearsed."
	if trace := built.Trace; trace != nil {
		what = "The dry run did not reach the end."
		if trace.ReachedEnd {
			what = "The dry run reached the end."
		}
		what += fmt.Sprintf(" It passed %s and left %s untaken.", counted(len(trace.Reviews), "review"), counted(len(trace.NotTaken), "edge"))
	}
	a := checked(what, built)
	a.Next, _, _ = strings.Cut(a.Next, " dry_run_workflow")
	a.data = struct {
		service.Built
		Sandbox bool `json:"sandbox"`
		CanSave bool `json:"can_save"`
	}{abridged(built), true, a.OK}
	a.OK = a.OK && len(built.Unverifiable) == 0 // a silent pass could hide a slip
	return a, err
}

func (s *server) createWorkflow(ctx context.Context, in Named) (answer, error) {
	return s.saved(s.svc.CreateGraph(ctx, service.GraphSave{Handle: in.handle(), Name: in.Name}))
}

func (s *server) saveWorkflow(ctx context.Context, in saveInput) (answer, error) {
	madeFrom := func(workflowID string) int64 {
		shown, _ := s.shown.Load(workflowID)
		revision, _ := shown.(int64)
		return cmp.Or(in.Revision, revision)
	}
	return s.saved(s.svc.SaveGraph(ctx, service.GraphSave{Handle: in.handle(), Name: in.Name, MadeFrom: madeFrom, Merge: in.Merge}))
}

func (s *server) saved(built service.Built, err error) (answer, error) {
	if built.Persisted {
		s.shown.Store(built.WorkflowID, built.Revision)
	}
	a := checked("Nothing was saved.", untraced(built))
	switch a.refused = !built.Persisted; {
	case built.Outdated != nil:
		a.OK = false
		a.Message = fmt.Sprintf("Nothing was saved: the workflow has moved on to revision %d. Your change is kept in the draft %s, and both are under outdated.", built.Revision, built.DraftID)
		a.Next = fmt.Sprintf("They touch the same values. Call edit_workflow with workflow_id %q, make your change again on top of theirs, and save that draft.", built.WorkflowID)
		if built.Outdated.Mergeable {
			a.Next = fmt.Sprintf("They touch different values. To keep both, call save_workflow with draft_id %q and merge: true.", built.DraftID)
		}
	case !built.Persisted:
	case *built.Enabled:
		a.Message = fmt.Sprintf("Revision %d of %q is already this, so it stays enabled.", built.Revision, built.Name)
		a.Next = fmt.Sprintf("To run it, call start_execution with workflow_id %q.", built.WorkflowID)
	default:
		a.Message = fmt.Sprintf("Saved as revision %d of %q (workflow_id %s), which is disabled.", built.Revision, built.Name, built.WorkflowID) + caveats(built)
		a.Next = fmt.Sprintf("Ask the user to look at it and enable it, in Baton's window or with `baton workflows enable %s` in a terminal of their own. No tool can. After that, start_execution runs it.", built.WorkflowID)
	}
	return a, err
}

type listWorkflowsInput struct {
	Query string `json:"query,omitempty" jsonschema:"Part of a workflow's name."`
}

func (s *server) listWorkflows(ctx context.Context, in listWorkflowsInput) (answer, error) {
	workflows, err := s.svc.Workflows(ctx)
	drafts, unlisted := s.svc.AgentDrafts(ctx)
	query := strings.ToLower(strings.TrimSpace(in.Query))
	workflows = slices.DeleteFunc(workflows, func(w service.WorkflowSummary) bool { return !strings.Contains(strings.ToLower(w.Name), query) })
	a := answer{
		OK: true, Message: counted(len(workflows), "saved workflow") + " and " + counted(len(drafts), "unsaved draft") + ".",
		Next: "get_workflow reads one, start_execution runs an enabled one, and draft_workflow starts a new one.",
		data: map[string]any{"workflows": workflows[:min(len(workflows), shownWorkflows)], "drafts": drafts},
	}
	if len(workflows) > shownWorkflows {
		a.Message += fmt.Sprintf(" Only the first %d workflows are shown; a query narrows the list.", shownWorkflows)
	}
	return a, errors.Join(err, unlisted)
}

func (s *server) searchCatalog(ctx context.Context, in searchInput) (answer, error) {
	found, err := s.svc.SearchCatalogue(ctx, in.Query, strings.Fields(strings.ToLower(in.Kind))...)
	a := answer{OK: true, Message: fmt.Sprintf("Found %d.", len(found.Entries)), data: found,
		Next: "Put an entry's `use` in a node. A template can also start a draft (draft_workflow with template), and a built-in one can be run (start_execution with template:ID)."}
	if len(found.Entries) == 0 {
		a.Next = "Search with other words, or with a kind and no query. An agent node with a role of your own can do most things."
	}
	return a, err
}
