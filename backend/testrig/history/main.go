// Command history fills the data directory of its environment with made-up spending, for the tests
// and benchmarks of the costs page. Usage: history EXECUTIONS DAYS
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"github.com/sqlc-dev/pqtype"

	"baton/backend/paths"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workflow"
)

const attemptsEach = 20

var (
	projects = []string{"shop", "billing", "search", "mobile", "docs-site", "gateway", "订单服务", "reports", "infra", "design-system"}
	models   = []string{"large", "small"}
	stages   = []struct{ node, role string }{
		{"prd", "Product manager"}, {"design", "Designer"}, {"tech", "Architect"}, {"dev[dt-1]", "Developer"}, {"dev[dt-2]", "Developer"},
		{"dev[dt-3]", "Developer"}, {"tests", ""}, {"qa", "QA engineer"}, {"fix", "Developer"}, {"acceptance", "Product manager"},
	}
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: history EXECUTIONS DAYS")
	}
	executions, countErr := strconv.Atoi(os.Args[1])
	days, daysErr := strconv.Atoi(os.Args[2])
	if err := errors.Join(countErr, daysErr); err != nil {
		log.Fatal(err)
	}
	if err := fill(context.Background(), executions, days); err != nil {
		log.Fatal(err)
	}
}

func fill(ctx context.Context, executions, days int) (err error) {
	s, err := store.Open(ctx, paths.User().Data)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	revision, err := s.Queries().Executions(ctx, db.ExecutionsParams{StartedAt: 1 << 62, Limit: 2})
	if err != nil || len(revision) != 1 || !revision[0].Rehearsal { // so that it never spoils a real history
		return errors.Join(err, errors.New("use a scratch home with just one rehearsal, whose revision the made-up executions borrow"))
	}
	random := rand.New(rand.NewPCG(1, 2))
	return s.Write(ctx, func(q *db.Queries) error {
		for i := range executions {
			at := time.Now().AddDate(0, 0, -(executions-1-i)*days/executions).UnixMicro()
			dir := "/code/" + projects[random.IntN(1+random.IntN(len(projects)))]
			execution, err := q.AddExecution(ctx, db.AddExecutionParams{
				ID: store.NewID(), Workflow: revision[0].Workflow, Revision: revision[0].Revision, Name: "Made up",
				Title: fmt.Sprintf("Request %d", i), Dir: dir, Project: dir, StartedAt: at,
			})
			for n := 0; n < attemptsEach && err == nil; n++ {
				err = addAttempt(ctx, q, execution, n, random)
			}
			if err = errors.Join(err, q.MoveExecution(ctx, db.MoveExecutionParams{Seq: execution.Seq, Status: "completed", EndedAt: &at})); err != nil {
				return err
			}
		}
		return nil
	})
}

func addAttempt(ctx context.Context, q *db.Queries, execution db.Execution, n int, random *rand.Rand) error {
	stage := stages[n%len(stages)]
	row := db.AddAttemptParams{ID: store.SpanOf(execution.Seq).Row(n + 1), Node: stage.node, Type: "check", Visit: 1, Try: 1, StartedAt: execution.StartedAt}
	end := db.EndAttemptParams{ID: row.ID, Status: "completed", EndedAt: &execution.StartedAt}
	if stage.role != "" {
		row.Type, row.Role, row.Model = "agent", stage.role, models[random.IntN(len(models))]
		tokens, err := json.Marshal(workflow.Tokens{Input: random.Int64N(60_000), CacheRead: random.Int64N(300_000), Output: random.Int64N(9000)})
		if err != nil {
			return err
		}
		end.Tokens, end.Calls = pqtype.NullRawMessage{RawMessage: tokens, Valid: true}, 1+random.Int64N(30)
	}
	if err := errors.Join(q.AddAttempt(ctx, row), q.EndAttempt(ctx, end)); err != nil {
		return err
	}
	attempt, err := q.AddWork(ctx, db.AddWorkParams{ID: row.ID, Worked: random.Int64N(120e6)})
	if err != nil {
		return err
	}
	spent, _, err := store.Expense(execution, attempt)
	return errors.Join(err, store.Book(ctx, q, spent))
}
