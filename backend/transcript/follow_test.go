package transcript_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/agent"
	"baton/backend/transcript"
)

func recorded(t *testing.T, events ...agent.Event) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "attempt.jsonl")
	w := transcript.NewWriter(path)
	for _, event := range events {
		w.Write(event)
	}
	require.NoError(t, w.Close())
	return path
}

func TestFollow(t *testing.T) {
	hello := agent.Event{Kind: agent.Text, Text: "Hello"}

	t.Run("WaitsForAFileThatIsNotThereYet", func(t *testing.T) {
		path := recorded(t)
		w := transcript.NewWriter(path)
		w.Write(hello)
		page, err := transcript.Follow(t.Context(), path, 0)
		require.NoError(t, err)
		require.Equal(t, []agent.Event{hello}, page.Events)
		require.NoError(t, w.Close())
	})

	t.Run("GivesAnEmptyPageWhenItsTimeIsUp", func(t *testing.T) {
		path := recorded(t, hello)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		first, err := transcript.Follow(ctx, path, 0)
		require.NoError(t, err)
		next, err := transcript.Follow(ctx, path, first.End)
		require.NoError(t, err)
		require.Equal(t, transcript.Page{Events: []agent.Event{}, Start: first.End, End: first.End}, next)
	})

	t.Run("SkipsToTheEndOfAFlood", func(t *testing.T) {
		page, err := transcript.Follow(t.Context(), recorded(t, agent.Event{Kind: agent.Reasoning, Text: strings.Repeat("x", 1<<20)}, hello), 0)
		require.NoError(t, err)
		require.Positive(t, page.Start)
		require.Equal(t, hello, page.Events[len(page.Events)-1])
	})
}

func TestFilesListsEachPathOnceAndWhole(t *testing.T) {
	many := make([]string, 3000)
	for i := range many {
		many[i] = fmt.Sprintf("文件/%04d.go", i)
	}
	paths, err := transcript.Files(recorded(t,
		agent.Event{Kind: agent.Files, Text: "b c.go\na.go"},
		agent.Event{Kind: agent.Text, Text: `{"kind":"files","text":"said.go"}`},
		agent.Event{Kind: agent.Files, Text: strings.Join(many, "\n")},
		agent.Event{Kind: agent.Files, Text: "a.go\n"},
	))
	require.NoError(t, err)
	require.Equal(t, append([]string{"a.go", "b c.go"}, many...), paths)
}
