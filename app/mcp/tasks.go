package mcp

import (
	"cmp"
	"context"
	"fmt"

	"baton/backend/service"
	"baton/backend/task"
)

type listTasksInput struct {
	InProject
	Query   string `json:"query,omitempty" jsonschema:"Words of the title, slug or description."`
	Type    string `json:"type,omitempty" jsonschema:"Only tasks of this type."`
	Archive string `json:"archive,omitempty" jsonschema:"YYYY-MM or all: archived tasks, in place of the open ones."`
}

// OfTask names a task.
type OfTask struct {
	Slug string `json:"slug" jsonschema:"From an earlier answer, or from list_tasks."`
	InProject
}

type getTaskInput struct {
	OfTask
	Document string `json:"document,omitempty" jsonschema:"Also give the text of this document of the task, such as prd.md."`
}

type createTaskInput struct {
	Type        string   `json:"type" jsonschema:"feat, issue (a bug), refactor, or card (which runs workflow_id)."`
	Title       string   `json:"title" jsonschema:"One line."`
	Description string   `json:"description,omitempty" jsonschema:"All that its agents need to know."`
	Name        string   `json:"name,omitempty" jsonschema:"The end of its slug. Default: from the title."`
	Mode        string   `json:"mode,omitempty" jsonschema:"standard, or quick for shorter planning."`
	DependsOn   []string `json:"depends_on,omitempty" jsonschema:"Slugs of the tasks that must be completed first."`
	WorkflowID  string   `json:"workflow_id,omitempty" jsonschema:"For a card: a saved workflow, or template:ID."`
	InProject
}

type updateTaskInput struct {
	OfTask
	Title       *string `json:"title,omitempty" jsonschema:"A new title."`
	Description *string `json:"description,omitempty" jsonschema:"A new description."`
}

type writeDocumentInput struct {
	OfTask
	Document string `json:"document" jsonschema:"A name such as prd.md, report.md or notes.md."`
	Content  string `json:"content" jsonschema:"Its whole text."`
}

func (s *server) addTaskTools() {
	add(s, tool{"list_tasks", "List the cards on a project's board, with their stages and what each needs.", reads}, s.listTasks)
	add(s, tool{"get_task", "Read a task: its stage, steps with their evidence, open reviews and documents.", reads}, s.getTask)
	add(s, tool{"create_task", "File a task in a project's backlog. It does not start.", writes}, s.createTask)
	add(s, tool{"update_task", "Change a task's title or description. Its status and steps follow from its execution, and cannot be set.", writes}, s.updateTask)
	add(s, tool{"write_task_document", "Write a Markdown file in the folder of a task that has not started, for its planning to begin from.", writes}, s.writeTaskDocument)
	add(s, tool{"advance_task", "Start or resume a task's execution, up to its next gate. A person approves its plan before any source changes.", steers}, s.advanceTask)
	add(s, tool{"archive_task", "Move a finished task to the archive, if its steps are verified and its files committed.", steers}, s.archiveTask)
}

func (s *server) listTasks(ctx context.Context, in listTasksInput) (answer, error) {
	board, err := s.svc.Board(ctx, service.BoardRequest{Dir: cmp.Or(in.Dir, s.Dir), Text: in.Query, Type: in.Type, Archive: in.Archive, Limit: shownRows})
	type row struct {
		Slug   string `json:"slug"`
		Type   string `json:"type"`
		Title  string `json:"title"`
		Column string `json:"column"`
		Stage  string `json:"stage,omitempty"`
		Needs  string `json:"needs,omitempty"`
	}
	rows := []row{}
	for _, card := range board.Cards {
		rows = append(rows, row{card.Slug, card.Type, card.Title, card.Column, card.Stage, card.Needs})
	}
	return answer{
		OK: true, Message: fmt.Sprintf("%s in %s, the latest change first.", shownOf(len(rows), board.Cells, "task"), cmp.Or(in.Dir, s.Dir)),
		Next: "get_task reads one, by its slug; create_task files a new one; a query narrows this list.", data: map[string]any{"tasks": rows},
	}, err
}

// shownOf says how many of a board's cards a list shows.
func shownOf(shown int, cells []service.BoardCell, noun string) string {
	total := 0
	for _, cell := range cells {
		total += cell.Count
	}
	return fmt.Sprintf("%d of %s", shown, counted(max(total, shown), noun))
}

// withTask finds a task, does something with it, and words the answer about it.
func (s *server) withTask(ctx context.Context, in OfTask, what string, do func(id string) (service.TaskOutcome, error)) (answer, error) {
	id, err := s.svc.FindTask(ctx, cmp.Or(in.Dir, s.Dir), in.Slug)
	if err != nil {
		return answer{}, err
	}
	outcome, err := do(id)
	return aboutTask(what, outcome), err
}

type taskData struct {
	task.Card
	Description string                 `json:"description"`
	Folder      string                 `json:"folder,omitempty"`
	Documents   []service.TaskDocument `json:"documents"`
	Waiting     []waiting              `json:"waiting"`
	Gate        *task.Gate             `json:"gate,omitempty"`
	Document    string                 `json:"document,omitempty"`
}

func aboutTask(what string, outcome service.TaskOutcome) answer {
	t := outcome.Task
	a := answer{
		OK: outcome.Gate == nil, refused: outcome.Gate != nil, Message: fmt.Sprintf("%s%s is in %s.", what, t.Slug, t.Column),
		data: &taskData{Card: t.Card, Description: t.Description, Folder: t.Folder, Documents: t.Documents, Waiting: waitingOf(t.Waiting), Gate: outcome.Gate},
	}
	switch {
	case outcome.Gate != nil:
		a.Message, a.Next = "A gate forbids that: "+outcome.Gate.String(), "Tell the user, unless the remedy is advance_task. No tool opens a gate."
	case t.Archive != "":
		a.Message, a.Next = fmt.Sprintf("%s%s is in the archive, under %s.", what, t.Slug, t.Archive), "There is nothing more to do."
	case len(t.Waiting) > 0 || t.Needs != "" && t.Needs != task.NeedsResume:
		a.Next = "Tell the user that it waits for them, on Baton's board."
	case t.Status == task.Completed:
		a.Next = "If the user wants it off the board, call archive_task."
	case t.ExecutionStatus == "running":
		a.Next = nextFor(t.Execution, t.ExecutionStatus, nil)
	default:
		a.Next = fmt.Sprintf("If the user wants work on it to go ahead, call advance_task with slug %q.", t.Slug)
	}
	return a
}

func unmoved(t service.Task, err error) (service.TaskOutcome, error) {
	return service.TaskOutcome{Task: t}, err
}

func (s *server) getTask(ctx context.Context, in getTaskInput) (answer, error) {
	a, err := s.withTask(ctx, in.OfTask, "", func(id string) (service.TaskOutcome, error) { return unmoved(s.svc.Task(ctx, id)) })
	if data, found := a.data.(*taskData); found && err == nil && in.Document != "" {
		data.Document, err = s.svc.TaskDocument(ctx, data.ID, in.Document)
		data.Document = clip(data.Document)
	}
	return a, err
}

func (s *server) createTask(ctx context.Context, in createTaskInput) (answer, error) {
	outcome, err := unmoved(s.svc.NewTaskForAgent(ctx, service.NewTaskRequest{
		Dir: cmp.Or(in.Dir, s.Dir), Type: in.Type, Title: in.Title, Description: in.Description, Mode: in.Mode, Name: in.Name, Workflow: in.WorkflowID, DependsOn: in.DependsOn,
	}))
	return aboutTask("Filed. ", outcome), err
}

func (s *server) updateTask(ctx context.Context, in updateTaskInput) (answer, error) {
	return s.withTask(ctx, in.OfTask, "Changed. ", func(id string) (service.TaskOutcome, error) {
		return unmoved(s.svc.EditTask(ctx, service.TaskEdit{Task: id, Title: in.Title, Description: in.Description}))
	})
}

func (s *server) writeTaskDocument(ctx context.Context, in writeDocumentInput) (answer, error) {
	return s.withTask(ctx, in.OfTask, "Written. ", func(id string) (service.TaskOutcome, error) {
		return unmoved(s.svc.WriteTaskDocument(ctx, id, in.Document, in.Content))
	})
}

func (s *server) advanceTask(ctx context.Context, in OfTask) (answer, error) {
	return s.withTask(ctx, in, "", func(id string) (service.TaskOutcome, error) { return s.svc.AdvanceTaskForAgent(ctx, id) })
}

func (s *server) archiveTask(ctx context.Context, in OfTask) (answer, error) {
	return s.withTask(ctx, in, "", func(id string) (service.TaskOutcome, error) {
		return s.svc.MoveTask(ctx, service.TaskMove{Task: id, To: task.Archived})
	})
}
