//go:build unix

package service_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/config"
	"baton/backend/service"
	"baton/backend/testrig"
	"baton/backend/workflow/edit"
)

// The browser tests have DSH do the same.
func TestAnACPAgentDrawsWhatIsDescribed(t *testing.T) {
	block := func(ops string) string { return "```ops\n[" + ops + "]\n```\n" }
	model := testrig.NewModel(t, testrig.Script{
		testrig.On("A block was refused", testrig.Say(block(`{"op":"add_edge","from":"tests","to":"end"}`)+"It runs the tests.")),
		testrig.On("Run the tests", testrig.Write("stray.txt", "x"), testrig.Say(
			block(`{"op":"add_node","node":"tests","from":"start","value":{"type":"check","run":"make"}}`)+
				block(`{"op":"add_edge","from":"test","to":"end"}`)+block(`{"op":"remove_node","node":"end"}`)).HeldUntil("drawn")),
	})
	testrig.Setenv(t, testrig.WithQwen(t, testrig.BareEnv(t), model))
	d, ctx := newDesk(t), t.Context()
	settings := must(d.Settings(ctx))
	settings.Agents["qwen"] = config.Agent{Kind: config.KindACP, Command: []string{"qwen", "--acp"}}
	require.NoError(t, d.SaveSettings(ctx, settings))
	id := must(d.OpenDraft(ctx, "new")).ID
	draft := func() *service.Draft { return must(d.SyncDraft(ctx, id, -1)) }

	request := service.DescribeRequest{Draft: id, Text: "Run the tests", Agent: "qwen", Dir: d.project}
	require.NoError(t, d.Describe(ctx, request))
	require.Eventually(t, func() bool { return len(draft().Workflow.Nodes) == 3 }, time.Minute, 20*time.Millisecond, "the change comes before the reply ends")
	require.ErrorContains(t, d.Describe(ctx, request), "already at work")
	shown := must(d.DraftChange(ctx, id))
	model.Release("drawn")
	require.Eventually(t, func() bool { return !d.Description(id).Working }, time.Minute, 20*time.Millisecond)

	assert.Equal(t, service.Description{Said: "It runs the tests."}, d.Description(id))
	stages := must(d.Usage(ctx, service.UsageRequest{Dir: d.project})).Stages
	require.Len(t, stages, 1)
	assert.Equal(t, "describe", stages[0].Name)
	assert.Positive(t, stages[0].Seconds)
	assert.NotEmpty(t, model.Asked(`did you mean "tests"`))
	assert.Empty(t, draft().Workflow.Problems)
	assert.NoFileExists(t, filepath.Join(d.project, "stray.txt"))
	_, err := d.KeepAgentChanges(ctx, id, shown.Version)
	require.ErrorContains(t, err, "has changed since")

	must(d.EditDraft(ctx, service.DraftEdit{Draft: id, Ops: []edit.Op{{Op: "set", Key: "name", Value: []byte("Mine")}}}))
	undone := must(d.UndoAgentChanges(ctx, id))
	assert.Equal(t, "Mine", undone.Workflow.Name, "the person's own edit stays")
	assert.Len(t, undone.Workflow.Nodes, 2)
	assert.False(t, undone.Unkept)
}
