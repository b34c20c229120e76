package rehearsal_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/agent"
	"baton/backend/agent/rehearsal"
	"baton/backend/contract"
	"baton/backend/guard"
	"baton/backend/prompt"
	"baton/backend/transcript"
	"baton/backend/workflow"
)

func TestRun(t *testing.T) {
	node := &workflow.Node{Contract: workflow.Contract{Verdict: "docs/verdict.md"}}
	ignore := func(agent.Event) {}

	t.Run("MeetsTheContractAndSpendsNothing", func(t *testing.T) {
		dir := t.TempDir()
		var events []agent.Event
		reply, err := rehearsal.New().Run(t.Context(), agent.Turn{Dir: dir, Node: node}, func(e agent.Event) { events = append(events, e) })
		require.NoError(t, err)
		assert.Equal(t, []agent.Event{{Kind: agent.Usage}}, events)
		result, err := contract.Check(node, contract.Work{Reply: reply, Dir: dir, Written: func(string) bool { return true }})
		require.NoError(t, err)
		assert.Equal(t, workflow.VerdictAccepted, result.Verdict)
	})
	t.Run("WritesNothingOutsideItsDirectory", func(t *testing.T) {
		dir, outside := t.TempDir(), t.TempDir()
		require.NoError(t, os.Symlink(outside, filepath.Join(dir, "docs")))
		_, err := rehearsal.New().Run(t.Context(), agent.Turn{Dir: dir, Node: node}, ignore)
		assert.ErrorContains(t, err, "docs/verdict.md")
		assert.NoFileExists(t, filepath.Join(outside, "verdict.md"))
	})
	t.Run("DoesNothingOnceCancelled", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		dir := t.TempDir()
		_, err := rehearsal.New().Run(ctx, agent.Turn{Dir: dir, Node: node}, ignore)
		assert.ErrorIs(t, err, context.Canceled)
		assert.NoDirExists(t, filepath.Join(dir, "docs"))
	})
}

// BenchmarkAttempt is all that a plain rehearsed node costs outside the engine and the store.
func BenchmarkAttempt(b *testing.B) {
	node := &workflow.Node{Name: "coder", Identity: "Developer", Role: "Solve the request.", Format: workflow.KindMarkdown}
	text, _ := contract.Placeholder(node)
	inputs := []workflow.Input{{Name: "plan", Artifact: workflow.Artifact{Kind: workflow.KindMarkdown, Text: text}}}
	simulated, path := rehearsal.New(), filepath.Join(b.TempDir(), "1.jsonl")
	b.ReportAllocs()
	for b.Loop() {
		built := prompt.Build(prompt.Brief{Node: node, Request: "Fix the cart.", Inputs: inputs})
		watch, record := guard.New(guard.Defaults(), nil), transcript.NewWriter(path)
		reply, _ := simulated.Run(b.Context(), agent.Turn{Node: node, Prompt: built.Text}, func(event agent.Event) {
			record.Write(event)
			watch.Observe(event)
		})
		if _, err := contract.Check(node, contract.Work{Reply: reply}); err != nil || record.Close() != nil {
			b.Fatal(err)
		}
	}
}
