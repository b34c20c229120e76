package config_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"baton/backend/config"
	"baton/backend/workflow"
)

const example = `# My settings

default_agent: qwen # the fast one
agents:
  # Needs a login.
  qwen: {kind: acp, command: [qwen, --acp]}
  mine: {kind: dsh, url: "http://127.0.0.1:3080"}
guards:
  stall_seconds: 60 # flaky network
  idle_seconds: 900
prices:
  # From the price list.
  deepseek-v3.2:
    input: 0.28
    output: 0.42
`

func holding(t *testing.T, text string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "config.yaml"), []byte(text), 0o600))
	return dir
}

func saved(t require.TestingT, dir string) string {
	text, err := os.ReadFile(filepath.Join(dir, "config.yaml"))
	require.NoError(t, err)
	return string(text)
}

func load(t require.TestingT, dir string) config.Config {
	loaded, err := config.Load(dir)
	require.NoError(t, err)
	return loaded
}

func TestLoad(t *testing.T) {
	t.Run("GivesDefaultsForNothing", func(t *testing.T) {
		assert.Equal(t, config.Defaults(), load(t, filepath.Join(t.TempDir(), "missing")))
		for _, text := range []string{"", "# later\n", "---\n", "guards:\nagents:\n---\n"} {
			assert.Equal(t, config.Defaults(), load(t, holding(t, text)), text)
		}
	})
	t.Run("ReadsAFileHoweverItWasSaved", func(t *testing.T) {
		want := config.Defaults()
		want.DefaultAgent, want.Guards.StallSeconds = "qwen", 60
		want.Agents = map[string]config.Agent{"qwen": {Kind: "acp", Command: []string{"qwen", "--acp"}}, "mine": {Kind: "dsh", URL: "http://127.0.0.1:3080"}}
		want.Prices["deepseek-v3.2"] = config.Price{Input: 0.28, Output: 0.42}
		windows := strings.ReplaceAll(example, "\n", " \r\n")
		wide, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(windows)
		require.NoError(t, err)
		for _, text := range []string{example, "\uFEFF" + windows, wide} {
			assert.Equal(t, want, load(t, holding(t, text)))
		}
	})
	for text, want := range map[string]string{
		"currency: EUR\nagnets: {}":                        `config.yaml:2: unknown key "agnets"; did you mean "agents"?`,
		"guards:\n  stall_second: 1":                       `:2: unknown key "guards.stall_second"; did you mean "stall_seconds"?`,
		"prices: {m: {zzz: 1}}":                            "use one of: input, cache_read, cache_write, output",
		"currency: a\ncurrency: b":                         ":2: currency is already set on line 1",
		"guards:\n  stall_seconds: 10m":                    ":2: guards.stall_seconds must be a whole number",
		"guards:\n  stall_seconds: 1.5":                    "must be a whole number",
		"guards:\n  idle_seconds: 0":                       ":2: guards.idle_seconds is 0, but must be from 1 to 604800",
		"guards:\n  remind_failures: 3":                    "less than stop_failures",
		"prices: {m: {input: -1}}":                         "prices.m.input must be zero or more",
		"prices: {m: {input: $1}}":                         "must be a number",
		"default_agent: qwne\nagents: {qwen: {kind: dsh}}": `:1: default_agent is "qwne", which is not under agents; did you mean "qwen"?`,
		"agents:\n  a:":                                    ":2: agents.a needs a kind",
		"agents: {a: {kind: apc}}":                         `agents.a.kind is "apc"`,
		"agents: {a: {kind: acp}}":                         "needs a command",
		"agents: {a: {kind: acp, command: qwen --acp}}":    "must be a list of words",
		"agents: {a: {kind: acp, command: ['']}}":          "must begin with a program",
		"agents: {a: {kind: acp, url: 'http://x'}}":        "only for kind dsh",
		"agents: {a: {kind: dsh, url: 'localhost:1'}}":     "must be an address",
		"agents: {a: {kind: dsh, url: x, command: [dsh]}}": "both a command and a url",
		"agents: {' ': {kind: dsh}}":                       "cannot be empty",
		"```yaml\ncurrency: a\n```":                        "remove the ``` lines",
		"currency:\u00a0a\nagents: {}":                     "non-breaking",
		"- a":                                              "the file must hold lines",
		"guards:\n\tidle_seconds: 1":                       "indent with spaces",
		"currency: a\n---\ncurrency: b":                    "several YAML documents",
		"currency: \xa3":                                   "not UTF-8",
		"# " + strings.Repeat("x", 1<<20):                  "at most 1 MiB",
	} {
		t.Run("Refuses/"+want, func(t *testing.T) {
			_, err := config.Load(holding(t, text))
			var invalid *config.Invalid
			assert.ErrorAs(t, err, &invalid)
			assert.ErrorContains(t, err, want)
		})
	}
}

func TestSave(t *testing.T) {
	t.Run("WritesOnlyWhatDiffersFromTheDefaults", func(t *testing.T) {
		dir, settings := filepath.Join(t.TempDir(), "new"), config.Defaults()
		require.NoError(t, config.Save(dir, settings))
		assert.Empty(t, saved(t, dir))
		settings.Guards.IdleSeconds = 60
		settings.Agents["qwen"] = config.Agent{Kind: "acp", Command: []string{"qwen", "--acp"}}
		require.NoError(t, config.Save(dir, settings))
		assert.Equal(t, "agents:\n  qwen:\n    kind: acp\n    command: [qwen, --acp]\nguards:\n  idle_seconds: 60\n", saved(t, dir))
	})
	t.Run("ChangesOnlyTheLineOfAChangedValue", func(t *testing.T) {
		dir := holding(t, strings.ReplaceAll(example, "\n", "\r\n"))
		settings := load(t, dir)
		settings.Guards.StallSeconds = 90
		require.NoError(t, config.Save(dir, settings))
		assert.Equal(t, strings.Replace(example, ": 60", ": 90", 1), saved(t, dir))
	})
	t.Run("KeepsAFileOfOnlyComments", func(t *testing.T) {
		dir, settings := holding(t, "# currency: CNY\n"), config.Defaults()
		settings.Currency = "EUR"
		require.NoError(t, config.Save(dir, settings))
		assert.Equal(t, "# currency: CNY\n\ncurrency: EUR\n", saved(t, dir))
	})
	t.Run("ChangesOneOfTwoAliases", func(t *testing.T) {
		dir := holding(t, "prices:\n  a: &same {input: 1}\n  b: *same\n")
		settings := load(t, dir)
		settings.Prices["a"] = config.Price{Input: 2}
		require.NoError(t, config.Save(dir, settings))
		assert.Equal(t, settings, load(t, dir))
	})
	t.Run("WritesThroughALink", func(t *testing.T) {
		dir, dotfiles, settings := t.TempDir(), holding(t, ""), config.Defaults()
		require.NoError(t, os.Symlink(filepath.Join(dotfiles, "config.yaml"), filepath.Join(dir, "config.yaml")))
		settings.Currency = "EUR"
		require.NoError(t, config.Save(dir, settings))
		assert.Equal(t, "currency: EUR\n", saved(t, dotfiles))
	})
	t.Run("ChangesNothingWhenItRefuses", func(t *testing.T) {
		var invalid *config.Invalid
		dir, settings := holding(t, example), config.Defaults()
		settings.Prices["m"] = config.Price{Output: math.NaN()}
		assert.ErrorAs(t, config.Save(dir, settings), &invalid)
		assert.Equal(t, example, saved(t, dir))

		dir = holding(t, "agents: [half typed")
		assert.ErrorAs(t, config.Save(dir, config.Defaults()), &invalid)
		assert.Equal(t, "agents: [half typed", saved(t, dir))
	})
	t.Run("KeepsEveryCommentAndValueThroughAnyEdits", func(t *testing.T) {
		dir := t.TempDir()
		word := rapid.SampledFrom([]string{"qwen", "mine", "deepseek-v3.2", "mine.kind", "true", "1.0", "null", "a: #b", "模型", "x\ny", "<<"})
		agents := rapid.Custom(func(t *rapid.T) config.Agent {
			return config.Agent{Kind: "acp", Command: rapid.SliceOfN(word, 1, 2).Draw(t, "command"), Model: word.Draw(t, "model")}
		})
		prices := rapid.SampledFrom([]config.Price{{}, {Input: 3}, {CacheRead: 0.028, Output: 1e-7}})
		rapid.Check(t, func(t *rapid.T) {
			require.NoError(t, os.WriteFile(filepath.Join(dir, "config.yaml"), []byte(example), 0o600))
			for range 2 {
				settings := config.Defaults()
				settings.Agents, settings.Prices = rapid.MapOfN(word, agents, 0, 2).Draw(t, "agents"), rapid.MapOfN(word, prices, 0, 2).Draw(t, "prices")
				settings.Guards.StallSeconds = rapid.SampledFrom([]int{60, 600}).Draw(t, "stall")
				require.NoError(t, config.Save(dir, settings))
				require.Equal(t, settings, load(t, dir))
				for _, comment := range []string{"# My settings", "# the fast one", "# Needs a login.", "# flaky network", "# From the price list."} {
					require.Equal(t, 1, strings.Count(saved(t, dir), comment), saved(t, dir))
				}
			}
		})
	})
}

func TestCost(t *testing.T) {
	price := config.Price{Input: 1, CacheRead: 0.1, CacheWrite: 2, Output: 4}
	assert.InDelta(t, 1+0.2+1+1, price.Cost(workflow.Tokens{Input: 1e6, CacheRead: 2e6, CacheWrite: 5e5, Output: 25e4}), 1e-9)
}

func TestTeamsGiveRolesTheirPlayers(t *testing.T) {
	loaded := load(t, holding(t, "teams:\n  quick:\n    roles:\n      triage: {model: flash}\n"))
	assert.Equal(t, workflow.Cast{"triage": {Model: "flash"}}, loaded.Teams["quick"].Roles)
}

func TestKeysAndKindsMayBeInAnyCase(t *testing.T) {
	dir := holding(t, "Agents:\r\n  Qwen: {Kind: ACP, COMMAND: [Qwen]} # mine\r\n")
	loaded := load(t, dir)
	assert.Equal(t, map[string]config.Agent{"Qwen": {Kind: config.KindACP, Command: []string{"Qwen"}}}, loaded.Agents)
	require.NoError(t, config.Save(dir, loaded))
	assert.Equal(t, "agents:\n  Qwen: {kind: acp, command: [Qwen]} # mine\n", saved(t, dir))
}

func TestLimits(t *testing.T) {
	numbered := func(count int, format string) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, format, i+1, i)
		}
		return text.String()
	}
	for name, c := range map[string]struct{ text, says string }{
		"AnAliasBomb":       {"a0: &a0 [x]\n" + numbered(60, "a%d: &a%[1]d [*a%[2]d, *a%[2]d]\n"), "aliases written out"},
		"AnAliasOfItself":   {"guards: &g !!null {a: *g}\n", "aliases written out"},
		"TeamsThatMultiply": {"teams:\n  t: &t\n    roles:\n" + numbered(1000, "      r%d%d: {}\n") + numbered(1000, "  t%d%d: *t\n"), "aliases written out"},
		"TooManyAgents":     {"agents:\n" + numbered(201, "  a%d%d: {kind: dsh}\n"), "at most 200 agents"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := config.Load(holding(t, c.text))
			assert.ErrorContains(t, err, c.says)
		})
	}
}
