package service_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/service"
)

func (d *desk) errand(path, title string) service.Execution {
	return d.settle(d.Run(d.tb.Context(), service.RunRequest{Workflow: path, Rehearse: true, Request: title}))
}

func titles(executions []service.ExecutionSummary) (list []string) {
	for _, execution := range executions {
		list = append(list, execution.Title)
	}
	return list
}

func TestHistory(t *testing.T) {
	d := newDesk(t)
	plain, gated := d.write("plain.yaml", chain("", "a: "+agentNode)), d.write("gated.yaml", chain("", "a: review: true, "+agentNode))
	for _, title := range []string{"Cart", "修复结账", "100% cart"} {
		d.errand(plain, title)
	}
	d.errand(gated, "Cart review")

	for name, test := range map[string]struct {
		request service.HistoryRequest
		total   int
		titles  []string
	}{
		"GivesAnyStretch":        {service.HistoryRequest{Offset: 1, Limit: 2}, 4, []string{"100% cart", "修复结账"}},
		"SearchesWithoutCase":    {service.HistoryRequest{Text: " CART ", Offset: 1, Limit: 9}, 3, []string{"100% cart", "Cart"}},
		"TakesWildcardsAsText":   {service.HistoryRequest{Text: "%", Limit: 9}, 1, []string{"100% cart"}},
		"SearchesChinese":        {service.HistoryRequest{Text: "结账", Limit: 9}, 1, []string{"修复结账"}},
		"FiltersByStatus":        {service.HistoryRequest{Status: "waiting", Limit: 9}, 1, []string{"Cart review"}},
		"GivesNothingPastTheEnd": {service.HistoryRequest{Text: "cart", Offset: 7, Limit: 9}, 3, nil},
	} {
		t.Run(name, func(t *testing.T) {
			history := must(d.History(t.Context(), test.request))
			assert.Equal(t, test.total, history.Total)
			assert.Equal(t, test.titles, titles(history.Executions))
		})
	}
	t.Run("RefusesAPageWithoutALimit", func(t *testing.T) {
		requireRefusal(t, second(d.History(t.Context(), service.HistoryRequest{})), "from 1 to 1000")
	})
	t.Run("KnowsEachWorkflowsLastResults", func(t *testing.T) {
		assert.Equal(t, []string{"Cart review"}, titles(must(d.LastResults(t.Context(), gated))))
		assert.Empty(t, must(d.LastResults(t.Context(), d.write("unused.yaml", chain("")))))
	})
}

func TestEndingsReportsEachLaterEndOnce(t *testing.T) {
	d := newDesk(t)
	plain, gated := d.write("plain.yaml", chain("", "a: "+agentNode)), d.write("gated.yaml", chain("", "a: review: true, "+agentNode))
	d.errand(plain, "Over before")
	waiting := d.errand(gated, "Begun before")

	endings := must(d.another(service.Options{}).Endings(t.Context()))
	assert.Empty(t, must(endings.Take(t.Context())))
	d.errand(plain, "Between two looks")
	d.errand(gated, "Still waiting")
	require.Equal(t, "completed", d.settle(d.decide(waiting, service.Decision{Action: "accept"})).Status)
	assert.Equal(t, []string{"Begun before", "Between two looks"}, titles(must(endings.Take(t.Context()))))
	assert.Empty(t, must(endings.Take(t.Context())))
}
