package guard_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"baton/backend/agent"
	"baton/backend/guard"
)

// attempt plays an agent to a Watch, and keeps what it finds.
type attempt struct {
	*guard.Watch
	calls     int
	reminders []guard.Finding
	stop      guard.Finding
}

func begin(muted ...string) *attempt { return &attempt{Watch: guard.New(guard.Defaults(), muted)} }

func (a *attempt) note(finding *guard.Finding) {
	switch {
	case finding == nil:
	case finding.Stop:
		a.stop = *finding
	default:
		a.reminders = append(a.reminders, *finding)
	}
}

func (a *attempt) send(event agent.Event) { a.note(a.Observe(event)) }
func (a *attempt) think(text string)      { a.send(agent.Event{Kind: agent.Reasoning, Text: text}) }
func (a *attempt) say(text string)        { a.send(agent.Event{Kind: agent.Text, Text: text}) }

func (a *attempt) wait(d time.Duration) {
	for range d / time.Second {
		a.note(a.Pass(time.Second))
	}
}

func (a *attempt) call(tool, arguments string) string {
	a.calls++
	id := fmt.Sprint("call-", a.calls)
	a.send(agent.Event{Kind: agent.ToolCall, Tool: tool, Call: id, Text: arguments})
	return id
}

func (a *attempt) use(tool, arguments string, takes time.Duration, result string) {
	id := a.call(tool, arguments)
	a.wait(takes)
	a.send(agent.Event{Kind: agent.ToolResult, Call: id, Text: result})
}

func (a *attempt) fail(tool, arguments, message string) {
	a.send(agent.Event{Kind: agent.ToolResult, Call: a.call(tool, arguments), Text: message, Failed: true})
}

// until repeats a round until the agent is stopped, and returns how many rounds that took.
func (a *attempt) until(round func(i int)) int {
	rounds := 0
	for ; !a.stop.Stop && rounds < 100_000; rounds++ {
		round(rounds)
	}
	return rounds
}

const musing = "Wait, I should check the configuration once more before I go on to the next step of the plan. "

func TestRepeatedText(t *testing.T) {
	for name, test := range map[string]struct {
		passage string
		rounds  int
	}{
		"ASentence":     {musing, 12},
		"Chinese":       {"等等，我需要再检查一下配置文件，然后才能继续下一步。", 12},
		"OneWord":       {"the ", 190},
		"OneCharacter":  {"好", 190},
		"Punctuation":   {"....", 4100},
		"ALongPassage":  {numbered("Point %d is that this needs more thought. ", 200), 12},
		"ChangingCase":  {musing + strings.ToUpper(musing), 6},
		"BrokenUnicode": {musing + "\xff\xe2", 12},
	} {
		t.Run("Stops"+name, func(t *testing.T) {
			a := begin()
			assert.InEpsilon(t, test.rounds, a.until(func(int) { a.think(test.passage) }), 0.06)
			assert.Equal(t, guard.RepeatedText, a.stop.Guard)
		})
	}
	t.Run("StopsAFewSentencesInAnyOrder", func(t *testing.T) {
		a, random := begin(), rand.New(rand.NewPCG(1, 2))
		sentences := []string{musing, "Actually, let me reconsider the whole approach.\n", "No, that is not right either, so back to the start.\n"}
		assert.Less(t, a.until(func(int) { a.say(sentences[random.IntN(3)]) }), 500)
	})
	t.Run("StopsAtTheSamePlaceHoweverTheStreamIsCut", func(t *testing.T) {
		stream := strings.Repeat("好的，"+musing, 40)
		whole := begin()
		whole.think(stream)
		require.Contains(t, whole.stop.Message, "check the configuration")
		rapid.Check(t, func(t *rapid.T) {
			a := begin()
			for rest := stream; rest != ""; {
				size := min(rapid.IntRange(1, 200).Draw(t, "size"), len(rest))
				a.think(rest[:size])
				rest = rest[size:]
			}
			assert.Equal(t, whole.stop, a.stop)
		})
	})
	t.Run("StaysOnAfterAWriteAndMuchElse", func(t *testing.T) {
		a := begin()
		a.use("write", "a.go", 0, "ok")
		a.use("bash", "go test", 0, "ok")
		a.think(numbered("Line %d of a long and healthy line of thought.\n", 5000))
		assert.Equal(t, 12, a.until(func(int) { a.think(musing) }))
	})
}

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestRepeatedCalls(t *testing.T) {
	t.Run("RemindsAndThenStops", func(t *testing.T) {
		a := begin()
		a.use("write", "a.go", 0, "ok")
		assert.Equal(t, 10, a.until(func(i int) {
			a.think(fmt.Sprint("Look number ", i))
			a.wait(20 * time.Second) // a slow model is not waiting for anything
			a.use("read", `{"path": "a.go"}`, 0, "package a")
		}))
		assert.Equal(t, guard.Finding{
			Guard: guard.RepeatedCalls, Stop: true,
			Message: `The agent called read with “{"path": "a.go"}” 10 times in a row, and got the same result each time.`,
		}, a.stop)
		require.Len(t, a.reminders, 1)
		assert.Contains(t, a.reminders[0].Message, "5 times")
	})
	for length := 2; length <= 6; length++ {
		t.Run(fmt.Sprint("StopsACycleOf", length), func(t *testing.T) {
			a := begin()
			assert.Equal(t, 10*length, a.until(func(i int) { a.use("edit", fmt.Sprint(i%length), 0, "ok") }))
			assert.Contains(t, a.stop.Message, fmt.Sprintf("the same %d calls", length))
			assert.Len(t, a.reminders, 1)
		})
	}
	t.Run("StopsAWaitInWhichNothingEverChanges", func(t *testing.T) {
		a := begin()
		assert.Equal(t, 100, a.until(func(int) { a.use("bash", "sleep 30; status", 30*time.Second, "pending") }))
		assert.Len(t, a.reminders, 1)
	})
	t.Run("StopsABusyLoopWhoseResultHoldsTheTime", func(t *testing.T) {
		a := begin()
		assert.Equal(t, 100, a.until(func(i int) { a.use("bash", "date", 0, fmt.Sprint(i)) }))
		assert.Len(t, a.reminders, 1)
	})
}

func TestEnvironment(t *testing.T) {
	t.Run("RemindsAtTwoAndStopsAtThreeQuotingTheError", func(t *testing.T) {
		a := begin()
		a.fail("bash", "ls", "sandbox:  no user namespaces")
		assert.Empty(t, a.reminders)
		a.fail("bash", "pwd", "sandbox: no user namespaces\n")
		require.Len(t, a.reminders, 1)
		assert.Zero(t, a.stop)
		a.fail("bash", "id", "sandbox: no user namespaces")
		assert.Equal(t, guard.Environment, a.stop.Guard)
		assert.Contains(t, a.stop.Message, "bash failed 3 times in a row with the same error: “sandbox: no user namespaces”")
	})
	t.Run("IgnoresTheEndOfALongLine", func(t *testing.T) {
		a := begin()
		assert.Equal(t, 3, a.until(func(i int) { a.fail("fetch", "x", fmt.Sprint(musing, musing, "request ", i)) }))
	})
	t.Run("CountsOnlyFailuresInARow", func(t *testing.T) {
		a := begin()
		for i := range 20 {
			a.fail("bash", fmt.Sprint("a", i), "busy")
			a.fail("bash", fmt.Sprint("b", i), "busy")
			a.use("bash", fmt.Sprint("c", i), 0, "ok")
		}
		assert.Zero(t, a.stop)
	})
}

func TestTime(t *testing.T) {
	t.Run("StopsASilentAgent", func(t *testing.T) {
		a := begin()
		a.use("bash", "make", time.Minute, "ok")
		a.say("Half an ans")
		assert.Equal(t, 600, a.until(func(int) {
			a.send(agent.Event{Kind: agent.Notice, Text: "Reconnecting."})
			a.wait(time.Second)
		}))
		assert.Equal(t, guard.Stall, a.stop.Guard)
	})
	t.Run("StopsAToolThatNeverReturns", func(t *testing.T) {
		a := begin()
		a.call("bash", "npm start")
		assert.Equal(t, 120, a.until(func(int) { a.wait(time.Minute) }))
		assert.Equal(t, "The agent has waited 120 min for bash, with no result.", a.stop.Message)
	})
	for name, before := range map[string]func(*attempt){
		"BeforeAnyTool":   func(*attempt) {},
		"RightAfterATool": func(a *attempt) { a.use("bash", "make", time.Hour, "ok") },
		"AfterCallsWithNoResults": func(a *attempt) {
			for range 200 {
				a.call("bash", "x")
			}
		},
	} {
		t.Run("StopsAnAgentThatOnlyThinks"+name, func(t *testing.T) {
			a := begin()
			before(a)
			assert.Equal(t, 15, a.until(func(i int) {
				a.think(fmt.Sprint("Thought ", i))
				a.wait(time.Minute)
			}))
			assert.Equal(t, guard.Idle, a.stop.Guard)
		})
	}
}

func TestWatch(t *testing.T) {
	t.Run("MutesOneGuardAndKeepsTheOthers", func(t *testing.T) {
		a := begin(guard.Environment)
		assert.Equal(t, 10, a.until(func(int) { a.fail("bash", "ls", "denied") }))
		assert.Equal(t, guard.RepeatedCalls, a.stop.Guard)
	})
	t.Run("DoesNotCallSilenceIdlingWhenStallIsMuted", func(t *testing.T) {
		assert.Nil(t, begin(guard.Stall).Pass(time.Hour))
	})
	t.Run("AsksForAStopOnce", func(t *testing.T) {
		a := begin()
		require.NotNil(t, a.Pass(time.Hour))
		assert.Nil(t, a.Pass(time.Hour))
	})
	t.Run("ObeysItsSettings", func(t *testing.T) {
		settings := guard.Defaults()
		settings.RepeatedCalls = 3
		a := &attempt{Watch: guard.New(settings, nil)}
		assert.Equal(t, 3, a.until(func(int) { a.use("read", "a", 0, "x") }))
	})
}

func TestHealthyWorkIsLeftAlone(t *testing.T) {
	for name, work := range map[string]func(*attempt){
		"ALongBuild": func(a *attempt) {
			a.use("bash", "make", 90*time.Minute, "ok")
			a.wait(5 * time.Minute)
			a.say("Built.")
		},
		"ALongBuildBesideAQuickCall": func(a *attempt) {
			a.call("bash", "make")
			a.use("read", "a", 0, "x")
			a.wait(time.Hour)
		},
		"PollingAJob": func(a *attempt) {
			for range 40 {
				a.say(musing)
				a.use("bash", "sleep 30", 30*time.Second, "")
				a.use("job_status", "7", 0, "running")
			}
		},
		"FollowingAJobAllNight": func(a *attempt) {
			for i := range 1000 {
				a.use("job_output", "7", 30*time.Second, fmt.Sprint("step ", i))
			}
		},
		"ATestThatFailsWhileBeingFixed": func(a *attempt) {
			for i := range 30 {
				a.fail("bash", "go test", "--- FAIL: TestCart")
				a.use("edit", fmt.Sprint("try ", i), 0, "ok")
			}
		},
		"TestRunsThatOnlyOpenAlike": func(a *attempt) {
			for i := range 5 {
				a.fail("bash", fmt.Sprint("patch ", i, " && go test"), fmt.Sprint(musing, musing, "\nfailed: ", 5-i))
			}
		},
		"SearchesThatFindNothing": func(a *attempt) {
			for i := range 5 {
				a.fail("grep", fmt.Sprint("name", i), "")
			}
		},
		"ABatchOfCallsThatFailTogether": func(a *attempt) {
			for _, id := range []string{a.call("edit", "a"), a.call("edit", "b"), a.call("edit", "c")} {
				a.send(agent.Event{Kind: agent.ToolResult, Call: id, Text: "read the file first", Failed: true})
			}
		},
		"ALongDocumentWithNoTools": func(a *attempt) {
			for i := range 60 {
				a.say(fmt.Sprint("Chapter ", i))
				a.wait(time.Minute)
			}
		},
		"ALongTable": func(a *attempt) {
			a.say(numbered("| %d | not applicable | not applicable | checked and found to be in good order | yes | yes |\n", 3000))
		},
		"ATruthTable": func(a *attempt) {
			for row := range 1024 {
				a.say(strings.NewReplacer("0", "| false ", "1", "| true  ").Replace(fmt.Sprintf("%010b|\n", row)))
			}
		},
		"RulesAndZeros": func(a *attempt) { a.say(strings.Repeat("─", 400) + strings.Repeat("0, ", 4096)) },
		"GeneratedCodeDraftedAndThenGiven": func(a *attempt) {
			code := numbered("func (s *Store) Get%d() error {\n\tif err := s.open(); err != nil {\n\t\treturn fmt.Errorf(\"open the store: %%w\", err)\n\t}\n\treturn nil\n}\n", 100)
			a.think(code)
			a.say(code)
		},
		"ThisPackagesSource": func(a *attempt) {
			paths, err := filepath.Glob("*.go")
			require.NoError(t, err)
			for _, path := range paths {
				source, err := os.ReadFile(path)
				require.NoError(t, err)
				a.say(string(source))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := begin()
			work(a)
			assert.Zero(t, a.stop)
			assert.Empty(t, a.reminders)
		})
	}
}

func BenchmarkObserve(b *testing.B) {
	b.Run("Text", func(b *testing.B) {
		a, text, at := begin(), numbered("Line %d of a long and healthy line of thought.\n", 100_000), 0
		b.SetBytes(16)
		for b.Loop() {
			a.think(text[at : at+16])
			at = (at + 16) % (len(text) - 16)
		}
	})
	b.Run("ToolCall", func(b *testing.B) {
		a := begin()
		for b.Loop() {
			a.use("read", fmt.Sprint(a.calls), 0, musing)
		}
	})
}
