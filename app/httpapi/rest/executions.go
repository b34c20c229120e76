package rest

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"

	"baton/backend/service"
)

const defaultLimit = 500

type Listed struct {
	ExecutionID       string  `json:"executionId"`
	WorkflowID        string  `json:"workflowId"`
	WorkflowName      string  `json:"workflowName"`
	WorkflowVersion   int     `json:"workflowVersion"`
	RunNumber         int     `json:"runNumber"`
	Status            string  `json:"status"`
	StartedAt         string  `json:"startedAt"`
	EndedAt           string  `json:"endedAt,omitempty"`
	UpdatedAt         string  `json:"updatedAt"`
	ParentExecutionID *string `json:"parentExecutionId"`
	ReworkNodeID      *string `json:"reworkNodeId"`
	WorkingDirectory  *string `json:"workingDirectory"`
	UserInput         string  `json:"userInput"`
}

func (s *server) executions(r *http.Request, _ none) ([]Listed, error) {
	ctx, query := r.Context(), r.URL.Query()
	limit, _ := strconv.Atoi(cmp.Or(query.Get("limit"), strconv.Itoa(defaultLimit)))
	if limit < 1 || limit > 10*defaultLimit {
		return nil, invalid("limit must be 1 to %d. For more, give the last executionId of a page as before.", 10*defaultLimit)
	}
	request := service.ListRequest{Limit: limit, Before: query.Get("before"), Workflow: query.Get("workflowId")}
	if saved, err := s.svc.DshWorkflow(ctx, request.Workflow, 0); err == nil {
		request.Workflow = saved.Workflow
	} else if !errors.Is(err, service.ErrNoDshWorkflow) {
		return nil, err
	}
	ranked, err := s.svc.RankedExecutions(ctx, request)
	if err != nil {
		return nil, err
	}
	reviews, err := s.svc.ExecutionInbox(ctx)
	reviewWaits := map[string]bool{}
	for _, review := range reviews {
		reviewWaits[review.Execution] = reviewWaits[review.Execution] || isReview(review.Review)
	}

	list, known := make([]Listed, len(ranked)), map[string]service.DshWorkflow{}
	for i := 0; i < len(ranked) && err == nil; i++ {
		e := ranked[i]
		w, seen := known[e.WorkflowID]
		if !seen {
			w, err = s.svc.DshRevision(ctx, e.WorkflowID, e.Revision)
			known[e.WorkflowID] = w
		}
		list[i] = Listed{
			ExecutionID: e.ID, WorkflowID: w.ID, WorkflowName: e.Workflow, WorkflowVersion: e.Revision, RunNumber: e.Rank,
			Status: statusOf(e.ExecutionSummary, reviewWaits[e.ID]), WorkingDirectory: unlessEmpty(e.Dir), UserInput: e.Request,
			StartedAt: stamp(&e.StartedAt), EndedAt: stamp(e.EndedAt), UpdatedAt: stamp(&e.UpdatedAt),
		}
		if e.Parent != nil {
			list[i].ParentExecutionID, list[i].ReworkNodeID = &e.Parent.Execution, new(w.Names.OriginalNode(e.Parent.Node))
		}
	}
	return list, err
}

type RemovedExecution struct {
	Removed    bool   `json:"removed"`
	WorkflowID string `json:"workflowId"`
}

func (s *server) deleteExecution(r *http.Request, _ none) (RemovedExecution, error) {
	e, err := s.run(r)
	if err != nil {
		return RemovedExecution{}, missing(err)
	}
	if len(e.Reworks) > 0 {
		return RemovedExecution{}, refuse(http.StatusConflict, "Execution %s has the rework %s. Delete that first.", e.ID, e.Reworks[0].ID)
	}
	if e.EndedAt != nil {
		_, _ = s.svc.Wait(r.Context(), e.ID) // its driver may still be tidying up
	}
	return RemovedExecution{true, e.names.Workflow}, refusedAs(http.StatusConflict, s.svc.Delete(r.Context(), []string{e.ID}))
}
