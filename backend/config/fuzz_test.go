package config

import (
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// FuzzConfig holds that settings which are accepted can be saved over their file with a change, and then read as that.
func FuzzConfig(f *testing.F) {
	f.Add("# Mine\ndefault_agent: q # fast\nagents:\n  q: {kind: acp, command: [qwen, --acp]}\n  d: {Kind: DSH, url: 'http://127.0.0.1:1'}\nguards:\n  stall_seconds: 60\n")
	f.Add("currency: EUR\nprices:\n  a: &p {input: 0.28, output: 1}\n  b: *p\nretention: {days: 9}\nbudgets:\ndocuments: {file_kb: 4}\n---\n")
	f.Add("teams:\n  quick:\n    description: |\n      Two\n      lines\n    stages: [prd, dev]\n    roles:\n      triage: {model: m}\n      QA engineer: {agent: dsh}\n")
	f.Add("guards: &g !!null {a: *g}\n")
	f.Fuzz(func(t *testing.T, text string) {
		read := parse(text)
		if len(read.problems) > 0 {
			return
		}
		wanted := read.config
		wanted.Budgets.Visit = 7
		saved, err := read.rewrite(wanted)
		require.NoError(t, err)
		again := parse(string(saved))
		require.Empty(t, again.problems, "%s", saved)
		require.Equal(t, spelled(t, wanted), spelled(t, again.config), "%s", saved)
	})
}

// spelled makes an empty list or map the same as none.
func spelled(t *testing.T, c Config) string {
	text, err := yaml.Marshal(c)
	require.NoError(t, err)
	return string(text)
}
