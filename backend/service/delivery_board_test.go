package service_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"baton/backend/delivery"
	"baton/backend/service"
	"baton/backend/store"
	"baton/backend/testrig"
)

// accepted makes up a delivery that has ended, with that many dev tasks and as many defects.
func accepted(project string, number, each int) *delivery.Delivery {
	at := time.Now().Add(-time.Duration(number) * time.Hour)
	d := &delivery.Delivery{ID: store.NewID(), Project: project, Number: number, Title: fmt.Sprintf("Add rule n%d to the checkout", number), CreatedAt: at}
	d.Requirement, d.Plan.Tier = d.Title, "medium"
	d.Settle()
	d.Cards[0].Status = delivery.Accepted
	for i := range each {
		for kind, status := range map[string]string{delivery.KindDevTask: delivery.Done, delivery.KindDefect: delivery.Verified} {
			d.Cards = append(d.Cards, delivery.Card{
				Key: fmt.Sprint(kind, "-", i), Kind: kind, Title: "A discount over 100% gives a negative price", Status: status, Column: "completed",
				Assignees: map[string]string{}, UpdatedAt: at,
			})
		}
	}
	return d
}

func TestTheDeliveryBoardCountsWhatItDoesNotShow(t *testing.T) {
	d, ctx := newDesk(t), t.Context()
	project := must(d.OpenProject(ctx, d.project)).Dir
	all := []*delivery.Delivery{accepted(project, 1, 2), accepted("/elsewhere", 2, 2), accepted(project, 3, 2), accepted(project, 4, 2)}
	require.NoError(t, d.PutDeliveries(ctx, all))
	board := func(request service.BoardRequest) (keys []string, types map[string]int) {
		found := must(d.DeliveryBoard(ctx, request))
		for _, card := range found.Cards {
			keys = append(keys, card.Key)
		}
		return keys, found.Types
	}

	keys, types := board(service.BoardRequest{Type: "requirement", Limit: 2})
	require.Equal(t, []string{"req-1", "req-2"}, keys, "the newest of all projects")
	require.Equal(t, map[string]int{"requirement": 4, "dev_task": 8, "defect": 8}, types)
	keys, types = board(service.BoardRequest{Dir: project, Text: "checkout ADD", Limit: 2})
	require.Equal(t, []string{"req-1", "req-3"}, keys)
	require.Equal(t, map[string]int{"requirement": 3}, types)

	must(d.ChangeCard(ctx, service.CardChange{Delivery: all[0].ID, Card: "defect-0", To: delivery.Reopened}))
	require.NoError(t, d.DeleteDelivery(ctx, all[2].ID))
	require.Equal(t, []service.BoardCell{{Type: "defect", Column: "backlog", Count: 1}, {Type: "defect", Column: "completed", Count: 3}},
		must(d.DeliveryBoard(ctx, service.BoardRequest{Dir: project, Type: "defect", Limit: 1})).Cells)
}

// BenchmarkDeliveries reads from 2,000 ended deliveries of 11 cards each, beside 200 whose executions
// wait for a person and 100 that wait to start, with requirements of 32 KB.
func BenchmarkDeliveries(b *testing.B) {
	testrig.Setenv(b, testrig.Env(b, testrig.NewModel(b, nil)))
	d, ctx := newDesk(b), b.Context()
	ended := make([]*delivery.Delivery, 2000)
	for i := range ended {
		ended[i] = accepted(d.project, i+1, 5)
	}
	require.NoError(b, d.PutDeliveries(ctx, ended))
	d.write("go.mod", "module shop\n")
	for i := range 300 {
		request := service.DeliverRequest{Dir: d.project, Requirement: fmt.Sprintln("Fix typo", i) + strings.Repeat("word ", 6500), Confirm: i >= 200}
		request.Tier, request.InPlace = "patch", true
		if started := must(d.Deliver(ctx, request)); !request.Confirm {
			require.Equal(b, "waiting", d.settle(started.Execution, nil).Status)
		}
	}
	for name, text := range map[string]string{"board": "", "search_for_one": "n1234", "search_for_all": "req"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				require.NotEmpty(b, must(d.DeliveryBoard(ctx, service.BoardRequest{Dir: d.project, Text: text, Limit: 20})).Cards)
			}
		})
	}
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			must(d.Delivery(ctx, ended[7].ID))
		}
	})
	b.Run("inbox", func(b *testing.B) {
		for b.Loop() {
			require.Len(b, must(d.Inbox(ctx)), 300)
		}
	})
}
