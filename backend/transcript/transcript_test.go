package transcript_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"baton/backend/agent"
	"baton/backend/transcript"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func text(words string) agent.Event { return agent.Event{Kind: agent.Text, Text: words} }

func newPath(tb testing.TB) string {
	tb.Helper()
	return filepath.Join(tb.TempDir(), "execution", "1.jsonl")
}

func write(t require.TestingT, path string, events ...agent.Event) {
	writer := transcript.NewWriter(path)
	for _, event := range events {
		writer.Write(event)
	}
	require.NoError(t, writer.Close())
}

func appendRaw(t *testing.T, path, raw string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	require.NoError(t, err)
	_, err = file.WriteString(raw)
	require.NoError(t, err)
	require.NoError(t, file.Close())
}

func tail(t require.TestingT, path string) transcript.Page {
	page, err := transcript.Tail(path)
	require.NoError(t, err)
	return page
}

func said(events []agent.Event) string {
	var all strings.Builder
	for _, event := range events {
		all.WriteString(event.Text)
	}
	return all.String()
}

// bothWays reads a whole transcript's text page by page, from the top and from the bottom.
func bothWays(t require.TestingT, path string) (down, up string) {
	for offset := int64(0); ; {
		page, err := transcript.After(path, offset)
		require.NoError(t, err)
		if page.End == offset {
			break
		}
		down, offset = down+said(page.Events), page.End
	}
	page := tail(t, path)
	for up = said(page.Events); page.Start > 0; up = said(page.Events) + up {
		above, err := transcript.Before(path, page.Start)
		require.NoError(t, err)
		require.Less(t, above.Start, page.Start)
		page = above
	}
	return down, up
}

func TestWriter(t *testing.T) {
	t.Run("MakesNoFileForAccountsAlone", func(t *testing.T) {
		path := newPath(t)
		write(t, path, agent.Event{Kind: agent.Session, Text: "s"}, agent.Event{Kind: agent.Usage}, text(""))
		assert.NoDirExists(t, filepath.Dir(path))
		assert.Equal(t, transcript.Page{Events: []agent.Event{}}, tail(t, path))
	})
	t.Run("JoinsPiecesButNotSeparateEvents", func(t *testing.T) {
		path := newPath(t)
		others := []agent.Event{
			{Kind: agent.ToolCall, Tool: "bash", Call: "1", Text: "ls"}, {Kind: agent.ToolCall, Tool: "bash", Call: "2"},
			{Kind: agent.ToolResult, Call: "1", Text: strings.Repeat("好", 9000), Failed: true},
			{Kind: agent.Notice, Text: "a"}, {Kind: agent.Notice, Text: "b"},
		}
		write(t, path, append([]agent.Event{text("Hel"), text("lo")}, others...)...)
		assert.Equal(t, append([]agent.Event{text("Hello")}, others...), tail(t, path).Events)
	})
	t.Run("ShowsTextWithin50msAndNothingAfterClose", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			path := newPath(t)
			writer, offset := transcript.NewWriter(path), int64(0)
			for _, word := range []string{"one", "two"} {
				writer.Write(text(word))
				time.Sleep(50 * time.Millisecond) // on the test's own clock
				page, err := transcript.After(path, offset)
				require.NoError(t, err)
				assert.Equal(t, []agent.Event{text(word)}, page.Events)
				offset = page.End
			}
			require.NoError(t, writer.Close())
			writer.Write(text("late"))
			require.NoError(t, writer.Close())
			assert.Equal(t, "onetwo", said(tail(t, path).Events))
		})
	})
	t.Run("KeepsACharacterThatArrivesInTwoParts", func(t *testing.T) {
		path, long := newPath(t), strings.Repeat("好", 30_000)
		write(t, path, text(long[:70_000]), text(long[70_000:]), text("\xe5"))
		down, _ := bothWays(t, path)
		assert.Equal(t, long+"\uFFFD", down)
	})
	t.Run("ReportsAFailedWriteAtClose", func(t *testing.T) {
		writer := transcript.NewWriter(t.TempDir())
		writer.Write(text("x"))
		assert.ErrorContains(t, writer.Close(), "write the transcript")
	})
}

func TestPages(t *testing.T) {
	t.Run("HoldEverythingOnceInEitherDirection", func(t *testing.T) {
		path := newPath(t)
		events := rapid.Custom(func(t *rapid.T) agent.Event {
			return agent.Event{
				Kind: rapid.SampledFrom([]agent.EventKind{agent.Text, agent.Reasoning, agent.ToolResult, agent.Notice}).Draw(t, "kind"),
				Text: strings.Repeat(rapid.SampledFrom([]string{"a", "\n", "\x01", "好🙂"}).Draw(t, "piece"), rapid.IntRange(0, 20_000).Draw(t, "times")),
			}
		})
		rapid.Check(t, func(t *rapid.T) {
			require.NoError(t, os.RemoveAll(path))
			written := rapid.SliceOfN(events, 0, 12).Draw(t, "events")
			write(t, path, written...)
			down, up := bothWays(t, path)
			require.Equal(t, said(written), down)
			require.Equal(t, said(written), up)
		})
	})
	t.Run("LeaveAHalfWrittenLineForLater", func(t *testing.T) {
		path := newPath(t)
		write(t, path, text("a"))
		appendRaw(t, path, `{"kind":"text","te`)
		page := tail(t, path)
		assert.Equal(t, "a", said(page.Events))
		appendRaw(t, path, "xt\":\"b\"}\n")
		page, err := transcript.After(path, page.End)
		require.NoError(t, err)
		assert.Equal(t, "b", said(page.Events))
	})
	t.Run("GoOnPastDamage", func(t *testing.T) {
		for _, damage := range []string{`{"kind":"te`, strings.Repeat("\x00", 200_000)} {
			path := newPath(t)
			write(t, path, text("before "))
			appendRaw(t, path, damage)
			write(t, path, text(" after"))
			down, up := bothWays(t, path)
			assert.Regexp(t, "^before .*damaged.* after$", down)
			assert.Regexp(t, "^before .*damaged.* after$", up)
		}
	})
	t.Run("ReadOnlyTheEndOfAHugeFile", func(t *testing.T) {
		path := newPath(t)
		write(t, path, text("first"))
		require.NoError(t, os.Truncate(path, 100<<20))
		write(t, path, text("last"))
		page := tail(t, path)
		assert.Equal(t, "last", said(page.Events))
		assert.Greater(t, page.Start, int64(99<<20))
	})
}

func BenchmarkTailOf100MB(b *testing.B) {
	path := newPath(b)
	writer := transcript.NewWriter(path)
	for range 100 << 10 {
		writer.Write(agent.Event{Kind: agent.Notice, Text: strings.Repeat("word ", 200)})
	}
	require.NoError(b, writer.Close())
	for b.Loop() {
		tail(b, path)
	}
}

func BenchmarkWrite(b *testing.B) {
	writer := transcript.NewWriter(newPath(b))
	for b.Loop() {
		writer.Write(text("token "))
	}
	require.NoError(b, writer.Close())
}
