package delivery_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/contract"
	"baton/backend/delivery"
	"baton/backend/engine"
	"baton/backend/library"
	"baton/backend/workflow"
)

func TestTiersUseTheStagesAndRolesThatTeamsName(t *testing.T) {
	source, err := os.ReadFile("triage.yaml")
	require.NoError(t, err)
	_, problems := workflow.LoadPreset(workflow.Source{Text: source}, nil)
	require.Empty(t, problems)

	lib, roles := library.New(t.TempDir()), []string{strings.ToLower(delivery.TriageNode().Identity)}
	for _, tier := range delivery.Tiers {
		text, err := lib.Template(strings.TrimPrefix(delivery.Template(tier), library.TemplatePrefix))
		require.NoError(t, err)
		flow, problems := workflow.Load(workflow.Source{Text: text}, func(_ workflow.Source, ref string) (workflow.Source, error) {
			text, err := lib.Preset(strings.TrimPrefix(ref, workflow.PresetPrefix))
			return workflow.Source{Key: ref, Text: text}, err
		})
		require.Empty(t, problems)
		for _, id := range slices.Concat(delivery.Required, delivery.Plan{Tier: tier, Design: true, Scaffold: true}.Stages()) {
			assert.NotNil(t, flow.Node(id), "%s of %s", id, tier)
		}
		flow.Walk(func(n *workflow.Node) {
			if role := strings.ToLower(n.Identity); n.Type == workflow.Agent && !slices.Contains(roles, role) {
				roles = append(roles, role)
			}
		})
	}
	assert.ElementsMatch(t, delivery.Roles, roles)
}

func TestDecide(t *testing.T) {
	for name, test := range map[string]struct {
		triaged, requirement string // with a requirement, triage has failed
		given                delivery.Options
		byAgent              bool
		want                 string
	}{
		"triage stands":                         {triaged: "lite", want: "lite"},
		"a design lifts it":                     {triaged: "patch", given: delivery.Options{Design: new(true)}, want: "medium"},
		"a person overrides it":                 {triaged: "full", given: delivery.Options{Tier: "lite"}, want: "lite"},
		"an agent's small tier is raised":       {triaged: "full", given: delivery.Options{Tier: "patch"}, byAgent: true, want: "full"},
		"an agent's large tier stands":          {triaged: "full", given: delivery.Options{Tier: "medium"}, byAgent: true, want: "medium"},
		"a word of architecture suggests":       {requirement: "给页面加上持久化", want: "medium"},
		"a word of the interface suggests":      {requirement: "Move the Buttons", want: "lite"},
		"part of another word suggests nothing": {requirement: "Stop the rampage", want: "full"},
	} {
		t.Run(name, func(t *testing.T) {
			d := delivery.Delivery{Requirement: test.requirement, Options: test.given, TriageError: test.requirement}
			if test.triaged != "" {
				d.Triage = &delivery.Triage{Tier: test.triaged, Intent: "requirement"}
			}
			d.Decide(test.byAgent)
			assert.Equal(t, test.want, d.Plan.Tier)
			assert.Equal(t, test.requirement != "", d.Unclear())
		})
	}
}

func TestAnswersOpenTheGateUnlessTriageFailed(t *testing.T) {
	musing := delivery.Delivery{Triage: &delivery.Triage{Intent: "exploration"}}
	assert.True(t, musing.Unclear())
	musing.Options.Answers = "Yes, build it."
	assert.False(t, musing.Unclear())
	assert.True(t, (&delivery.Delivery{TriageError: "no answer", Options: musing.Options}).Unclear())
}

func TestASlugThatIsNotOneNeverReachesAPath(t *testing.T) {
	d := delivery.Delivery{Number: 7, Title: "Fix the ../cart, 购物车 now", Triage: &delivery.Triage{Slug: "../../x"}, CreatedAt: time.Date(2027, 1, 4, 0, 0, 0, 0, time.Local)}
	d.Place("docs/baton")
	assert.Equal(t, "docs/baton/20270104-r7-fix-the-cart", d.Folder)
}

func TestCardsGetTheSameEventsHoweverSeldomTheyFollow(t *testing.T) {
	at := func(second int) time.Time { return time.Unix(int64(second), 0) }
	bug := func(open bool) []contract.Tracked {
		return []contract.Tracked{{Defect: workflow.Defect{ID: "dt-1", Severity: "P1", Open: open}}}
	}
	attempts := []delivery.Attempt{
		{Node: "dev[dt-1]", Status: engine.Failed}, {Node: "dev[dt-1]"}, {Node: "qa", Defects: bug(true)}, {Node: "fix"},
		{Node: "qa", Defects: bug(true)}, {Node: "fix"}, {Node: "qa", Defects: bug(false)}, {Node: "acceptance", Conditional: true},
	}
	for i := range attempts {
		a := &attempts[i]
		if a.Number, a.StartedAt, a.EndedAt = i+1, at(i), new(at(i+1)); a.Status == "" {
			a.Status = engine.Completed
		}
	}
	follow := func(looks ...int) []delivery.Card {
		d := delivery.Delivery{Number: 1}
		d.Settle()
		for _, upTo := range looks {
			d.Observe(delivery.Record{Seq: 1, Status: engine.Running, Attempts: attempts[:upTo], Nodes: map[string]engine.Status{"dev": engine.Running}})
		}
		return d.Cards[1:]
	}
	cards := follow(8)
	require.Equal(t, cards, follow(1, 1, 2, 3, 4, 5, 6, 7, 8, 8))
	var careers []string
	for _, card := range cards {
		career := card.Key + ":"
		for _, event := range card.Events {
			career += " " + event.To
		}
		careers = append(careers, career)
	}
	require.Equal(t, []string{"dt-1: pending running failed running done", "qa-dt-1: open claimed fixed reopened claimed fixed verified", "COND-0: open"}, careers)
}

func TestPointToMemory(t *testing.T) {
	const block = "<!-- baton:begin -->\nThis project's conventions and stack decisions are in `memory.md`. Read it when you need them.\n<!-- baton:end -->\n"
	for before, after := range map[string]string{
		"":                   block,
		"# Rules":            "# Rules\n\n" + block,
		"# Rules\r\n":        strings.ReplaceAll("# Rules\n\n"+block, "\n", "\r\n"),
		block + "Mine.\n":    block + "Mine.\n",
		"\xff\xfe#\x00R\x00": "\xff\xfe#\x00R\x00",
	} {
		dir, d := t.TempDir(), delivery.Delivery{Memory: "memory.md"}
		read := func() string {
			require.NoError(t, d.PointToMemory(dir))
			text, err := os.ReadFile(filepath.Join(dir, "AGENTS.md"))
			require.NoError(t, err)
			return string(text)
		}
		require.NoError(t, os.WriteFile(filepath.Join(dir, "AGENTS.md"), []byte(before), 0o600))
		assert.Equal(t, before, read(), "there is no memory to point to")
		require.NoError(t, os.WriteFile(filepath.Join(dir, "memory.md"), []byte("x"), 0o600))
		assert.Equal(t, after, read())
	}
}

func TestSuggestCheck(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"make test":     {"Makefile": "all:\r\ntest: all\r\n", "go.mod": ""},
		"go test ./...": {"Makefile": "latest:\n", "go.mod": ""},
		"pnpm test":     {"package.json": "\uFEFF" + `{"scripts": {"test": "vitest"}}`, "pnpm-lock.yaml": ""},
		"":              {"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`},
	} {
		project := fstest.MapFS{}
		for name, text := range files {
			project[name] = &fstest.MapFile{Data: []byte(text)}
		}
		assert.Equal(t, want, delivery.SuggestCheck(project))
	}
}
