package service_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/workflow"
)

var gated = chain("", "a: "+agentNode+", review: true", "b: "+agentNode)

func TestAnEdit(t *testing.T) {
	t.Run("IsANewVersionThatTheNextNodeGets", func(t *testing.T) {
		d := newDesk(t)
		waiting := d.rehearse(gated)
		done := d.settle(d.decide(waiting, service.Decision{Action: workflow.Edit, File: d.write("mine.md", "\ufeffmy\r\nwords\r\n")}))
		require.Contains(t, must(d.Attempt(t.Context(), done.ID, 2)).Prompt, "my\nwords")
		require.Equal(t, waiting.Attempts[0].Output, done.Attempts[0].Output, "the original is kept")
		edited := must(d.Artifact(t.Context(), done.ID, service.ArtifactRef{Node: "a"}))
		require.Equal(t, []any{2, "person", "my\nwords\n"}, []any{edited.Version, edited.Author, edited.Text})
		require.Contains(t, must(d.Diff(t.Context(), done.ID, edited.ArtifactRef, 0)).Files[0].Patch, "+words")
	})
	t.Run("CanBeAFolder", func(t *testing.T) {
		d := newDesk(t)
		done := d.settle(d.decide(d.rehearse(gated), service.Decision{Action: workflow.Edit, File: filepath.Dir(d.write("src/main.go", "package main"))}))
		require.Equal(t, workflow.KindCode, must(d.Artifact(t.Context(), done.ID, service.ArtifactRef{Node: "a"})).Kind)
	})
	t.Run("IsRefusedWithTheReviewLeftOpen", func(t *testing.T) {
		d := newDesk(t)
		waiting := d.rehearse(chain("", "a: "+agentNode+", review: true, contract: {schema: {type: object, required: [score]}}"))
		for message, decision := range map[string]service.Decision{
			"score":                  {Text: new(`{"points": 1}`)},
			"is empty":               {File: d.write("empty.json", "\n")},
			"Save it as UTF-8":       {File: d.write("latin.json", "{\"score\": \"caf\xe9\"}")},
			"asks for text":          {File: d.project},
			"nowhere.json":           {File: filepath.Join(d.project, "nowhere.json")},
			"needs its new content":  {},
			"no version 7":           {Version: 7},
			"no artifact named plan": {Text: new("x"), Artifact: "plan"},
		} {
			decision.Action = workflow.Edit
			requireRefusal(t, second(d.decide(waiting, decision)), message)
		}
		requireRefusal(t, second(d.decide(waiting, service.Decision{Action: workflow.Accept, Text: new("x")})), "only with an edit")
		require.Equal(t, waiting, must(d.Execution(t.Context(), waiting.ID)))
	})
}

func TestRestoringAVersion(t *testing.T) {
	d := newDesk(t)
	again := d.settle(d.decide(d.rehearse(gated), service.Decision{Action: workflow.Reject, Reason: "again"}))
	require.Equal(t, []string{"a"}, must(d.Review(t.Context(), again.Waiting[0].ID)).Producers)
	latest := service.ArtifactRef{Node: "a"}

	done := d.settle(d.Restore(t.Context(), again.ID, service.ArtifactRef{Node: "a", Version: 1}))
	require.Equal(t, []any{again.ID, "completed", 3}, []any{done.ID, done.Status, must(d.Artifact(t.Context(), done.ID, latest)).Version})

	rework := d.settle(d.Restore(t.Context(), done.ID, service.ArtifactRef{Node: "a", Version: 2}))
	require.Equal(t, &service.Parent{Execution: done.ID, Node: "a"}, rework.Parent)
	require.Equal(t, 4, must(d.Artifact(t.Context(), rework.ID, latest)).Version)
	require.Equal(t, 3, must(d.Artifact(t.Context(), done.ID, latest)).Version, "an ended execution never changes")
	require.False(t, rework.Attempts[1].Inherited)
}

func TestReworksFormATree(t *testing.T) {
	d := newDesk(t)
	root := d.rehearse(chain("", "a: "+agentNode, "b: "+agentNode))
	rework := func(id, node, reason string) (string, error) {
		return d.Rework(t.Context(), service.ReworkRequest{Execution: id, Node: node, Reason: reason})
	}
	left, right := d.settle(rework(root.ID, "b", "too dull")), d.settle(rework(root.ID, "a", "too short"))
	leaf := d.settle(rework(left.ID, "b", "still dull"))
	require.Equal(t, []service.ExecutionSummary{left.ExecutionSummary, right.ExecutionSummary}, must(d.Execution(t.Context(), root.ID)).Reworks)

	require.Equal(t, []any{"the request", true, root.Attempts[0].Output}, []any{leaf.Request, leaf.Attempts[0].Inherited, leaf.Attempts[0].Output})
	prompt := must(d.Attempt(t.Context(), leaf.ID, 2)).Prompt
	for _, told := range []string{"the request", "too dull", "still dull", strings.TrimSpace(left.Attempts[1].Output)} {
		require.Contains(t, prompt, told)
	}

	requireRefusal(t, second(rework(root.ID, "b", " ")), "needs a reason")
	requireRefusal(t, second(rework(root.ID, "zebra", "x")), "no node")
	requireRefusal(t, second(rework(d.rehearse(gated).ID, "a", "x")), "has not ended")
	requireRefusal(t, second(d.Resume(t.Context(), root.ID)), "has completed")
	requireRefusal(t, d.Pause(t.Context(), root.ID), "has ended")
}

func TestAReviewsTimeout(t *testing.T) {
	timed := func(action string) string {
		return chain("", "a: "+agentNode+", review: {timeout: 1s, on_timeout: "+action+"}")
	}
	t.Run("HoldsEvenIfNoProcessWasThere", func(t *testing.T) {
		t.Parallel()
		d := newDesk(t)
		waiting := d.rehearse(timed("fail"))
		require.NoError(t, d.Close())
		time.Sleep(time.Until(*waiting.Waiting[0].Deadline))
		later := d.another(service.Options{})
		requireRefusal(t, second(later.decide(waiting, service.Decision{Action: workflow.Accept})), "expired")
		require.Equal(t, "failed", must(later.Execution(t.Context(), waiting.ID)).Status)
	})
	t.Run("IsDrivenOnByAProcessThatStays", func(t *testing.T) {
		t.Parallel()
		d := newDesk(t)
		require.NoError(t, d.Close())
		d = d.another(service.Options{Resident: true})
		changes := d.Watch(t.Context())
		id := d.rehearse(timed("reject")).ID
		for change := range changes {
			if len(change.Opened) > 0 && change.Opened[0].ID == id+"-2" {
				break
			}
		}
		require.Equal(t, 2, must(d.Execution(t.Context(), id)).Attempts[1].Visit)
	})
}

func TestWatchHearsOfAnotherProcessesReviewsOnce(t *testing.T) {
	d := newDesk(t)
	d.rehearse(gated)
	changes := d.another(service.Options{}).Watch(t.Context())
	next := func() service.Change {
		for {
			if change := <-changes; len(change.Opened)+len(change.Closed) > 0 {
				return change
			}
		}
	}
	waiting := d.rehearse(gated)
	require.Equal(t, service.Change{Opened: waiting.Waiting, Closed: []string{}}, next())
	d.settle(d.decide(waiting, service.Decision{Action: workflow.Accept}))
	require.Equal(t, service.Change{Opened: []service.Review{}, Closed: []string{waiting.Waiting[0].ID}}, next())
}
